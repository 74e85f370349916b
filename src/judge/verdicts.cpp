#include "judge/verdicts.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <map>
#include <set>

#include "judge/judge.h"
#include "judge/plain_copy.h"
#include "judge/pruning.h"
#include "match/matcher.h"

namespace dejabug {
namespace {

// Past the leads that are shown, this many are counted.
constexpr size_t kCountedLeads = 7;

using FunctionKey = std::pair<std::string, uint64_t>;  // A path, and the hash of the content.

FunctionKey key_of(const Place& place) {
  return {place.path, place.function->content};
}

bool takes_fix_out(const Candidate& candidate) {
  return candidate.evidence[Clue::kIsFixedFunction] > 0 && candidate.target->change != nullptr &&
         candidate.target->change->before;
}

// Whether the project has taken the fix, or this part of it, back on purpose.
bool is_withdrawn(const Knowledge& knowledge, const Candidate& candidate) {
  const Change* fix = candidate.precedent->fix;
  const Range added = candidate.precedent->code->edits[candidate.tweak().edit].added;
  return fix != nullptr && (knowledge.was_reverted(*fix) ||
                            std::ranges::any_of(knowledge.reverted_parts(*fix),
                                                [&](Range part) { return touches(added, part); }));
}

// Each place of the target's code in its file. Empty if the file is not for review.
std::vector<Place> places_of(const Verdicts& verdicts, const Target& target) {
  const std::string object = verdicts.files.object_of(target.path);
  if (object.empty() || !is_reviewed(verdicts.files.kinds().of_path(target.path))) return {};
  if (target.change != nullptr) return {Place::whole(target.path, object, target.change->after)};
  std::vector<Place> places;
  for (const PlacedFunction& placed :
       target.placed
           ? std::vector{target.placed}
           : verdicts.versions.instances(verdicts.scene.history, target.version, object, target.path))
    places.push_back(Place::whole(target.path, object, placed));
  return places;
}

// Points the place at the candidate's statements. Where the whole edit fits there, a warning gets a
// suggestion.
void aim(const Knowledge& knowledge, const Candidate& candidate, bool is_warning, Place& place) {
  const PastFix& code = *candidate.precedent->code;
  const Function& target = *place.function;

  std::vector<Edit> edits = code.edits;
  if (!candidate.is_of_past_fix() && code.before->kind == Function::Callable)
    std::erase_if(edits, [](const Edit& edit) { return edit.removed.contains(0); });
  const EditedFunction source = {*code.before, *code.after, edits};
  const Match match =
      match_edits(source, target, candidate.is_of_past_fix() ? Tolerance::Names : Tolerance::Tokens);
  const auto site = std::ranges::find_if(match.sites, [&](const Site& one) {
    return edits[one.edit].added == code.edits[candidate.tweak().edit].added &&
           touches(one.statements, candidate.statements);
  });
  const bool fits = match.on_old_side() && site != match.sites.end();
  place.narrow_to(shown_statements(fits ? *site : Site{.statements = candidate.statements}, target));
  place.tweak = candidate.tweak().identity;
  place.tweak_statement = candidate.statements.begin;
  if (!is_warning) {
    place.why_no_suggestion = "only a warning comes with an edit";
    // Its statements stay those that a warning would have, since the baseline goes by them.
    const Range lines = target.line_range(shown_statements({.statements = candidate.stretch}, target));
    place.start_line = place.function.start_line + lines.begin;
    place.end_line = place.function.start_line + lines.end - 1;
    return;
  }
  const Change* fix = candidate.precedent->fix;
  if (!fits || (fix != nullptr && !knowledge.reverted_parts(*fix).empty())) {
    place.why_no_suggestion = "only a part of the edit fits here";
  } else if (!candidate.is_of_past_fix() && changes_parameters(*code.before, *code.after)) {
    place.why_no_suggestion = "the edit changes the function's parameters";
  } else if (!candidate.is_of_past_fix() && match.new_share > 0) {
    place.why_no_suggestion = "this code has a part of the edit already";
  } else {
    place.suggestion = carry_over(source, match, target, &*site);
    place.why_no_suggestion = "the edit does not carry over to this code's names and layout";
  }
}

// One for each place of the target.
std::vector<Finding> findings_of(const Verdicts& verdicts, const Candidate& candidate, bool is_warning) {
  std::vector<Finding> findings;

  const PastFix& code = *candidate.precedent->code;
  for (Place& place : places_of(verdicts, *candidate.target)) {
    aim(verdicts.scene.knowledge, candidate, is_warning, place);
    Finding finding{.confidence = candidate.probability,
                    .reasons = Judge::shipped().reasons(candidate.evidence),
                    .evidence = std::make_shared<Evidence>(candidate.evidence)};
    if (candidate.is_of_past_fix()) {
      finding.place = std::move(place);
      finding.fix = code;
      if (takes_fix_out(candidate)) finding.loss = Finding::Undone;
    } else {
      finding.kind = Finding::MissedCopy;
      finding.place = Place::whole(code.path, verdicts.files.object_of(code.path), code.after);
      finding.place.narrow_to(
          shown_statements({.statements = code.edits[candidate.tweak().edit].added}, *code.after));
      finding.before = code.before;
      finding.copies.push_back(std::move(place));
    }
    findings.push_back(std::move(finding));
  }
  return findings;
}

std::vector<Finding> unless_withdrawn(const Verdicts& verdicts, const Candidate& candidate, bool is_warning) {
  return is_withdrawn(verdicts.scene.knowledge, candidate) ? std::vector<Finding>()
                                                           : findings_of(verdicts, candidate, is_warning);
}

// Whether the report shows them, or the baseline accepts them, is not known yet.
void add_weighed(const Verdicts& verdicts, const Candidate& candidate, bool is_warning,
                 const Silencer& silencer, Report& report) {
  for (Finding& finding : findings_of(verdicts, candidate, is_warning)) {
    const Weighed::Fate fate = is_withdrawn(verdicts.scene.knowledge, candidate) ? Weighed::Withdrawn
                               : silencer.silences(finding)                      ? Weighed::Ignored
                               : candidate.probability < verdicts.lead_threshold ? Weighed::Unlikely
                                                                                 : Weighed::Outranked;
    report.weighed.push_back({std::move(finding), fate});
  }
}

// Decides, most likely first, which findings say something that the report does not say yet.
class Collector {
 public:
  explicit Collector(Report& report) : report_(report) {
    for (const std::vector<Finding>* list : {&report.findings, &report.leads}) {
      for (const Finding& finding : *list) {
        if (finding.kind == Finding::KnownBug) is_news(finding);
      }
    }
  }

  // If an edit brings back a known bug, it should not be asked for in the copies too.
  bool is_in_doubt(const Candidate& candidate) const {
    const PastFix& code = *candidate.precedent->code;
    return !candidate.is_of_past_fix() && with_known_bug_.contains({code.path, code.after->content});
  }

  // One lead to a function is enough, unless it has the whole old code of another fix too.
  bool covers(const Candidate& candidate) const {
    const FunctionKey target(candidate.target->path, candidate.target->code->content);
    return repeats_old_code(candidate.evidence)
               ? fixes_.contains({target, candidate.precedent->code->commit.id})
               : named_.contains(target);
  }

  void add_warning(Finding finding) {
    if (!is_news(finding)) return;
    if (finding.kind == Finding::MissedCopy) {
      const auto [position, is_new] = by_source_.try_emplace(
          {finding.place.path, finding.place.function.offset}, report_.findings.size());
      if (!is_new) {
        report_.findings[position->second].copies.push_back(std::move(finding.copies.front()));
        return;
      }
    }
    report_.findings.push_back(std::move(finding));
  }

  void add_lead(Finding finding) {
    const Place& place = finding.place_to_look();
    named_.insert(key_of(place));
    const bool is_new_line = lines_.emplace(place.path, place.start_line).second;
    if (finding.fix ? is_new_fix(finding) : is_new_line) report_.leads.push_back(std::move(finding));
  }

 private:
  // A nested function's code is also that of the function around it, one copy may lack an edit that was made
  // in several functions, and a fix that was cherry-picked is there twice. Each is said once.
  bool is_news(const Finding& finding) {
    const Place& place = finding.place_to_look();
    named_.insert(key_of(place));
    const bool is_new_line = lines_.emplace(place.path, place.start_line).second;
    if (finding.kind == Finding::MissedCopy) {
      // One suggestion makes all of an edit, so a second spot in that function adds nothing to it.
      const std::tuple function(place.path, place.function.offset, finding.before->content);
      const bool is_covered = patched_.contains(function);
      if (place.suggestion) patched_.insert(function);
      return is_new_line && !is_covered;
    }
    with_known_bug_.insert(key_of(place));
    return is_new_fix(finding);
  }

  bool is_new_fix(const Finding& finding) {
    const Place& place = finding.place;
    const PastFix& fix = *finding.fix;
    fixes_.emplace(key_of(place), fix.commit.id);
    const uint32_t edit = edit_term(*fix.before, *fix.after, fix.before->name);
    const bool is_new_edit = edits_.emplace(place.path, place.function.offset, edit).second;
    const bool is_new_commit = commits_.emplace(place.path, place.start_line, fix.commit.id).second;
    return is_new_edit && is_new_commit;
  }

  Report& report_;
  std::set<FunctionKey> named_;
  std::set<FunctionKey> with_known_bug_;
  std::set<std::pair<FunctionKey, std::string>> fixes_;
  std::set<std::pair<std::string, uint32_t>> lines_;
  std::set<std::tuple<std::string, uint32_t, uint64_t>> patched_;
  std::set<std::tuple<std::string, uint32_t, uint32_t>> edits_;
  std::set<std::tuple<std::string, uint32_t, std::string>> commits_;
  std::map<std::pair<std::string, uint32_t>, size_t> by_source_;
};

}  // namespace

bool is_in_focus(const Candidate& candidate, const std::optional<Focus>& focus) {
  const auto is_it = [&](const std::string& path, const Function& code) {
    return focus && path == focus->path && code.content == focus->content;
  };
  const PastFix& source = *candidate.precedent->code;
  return is_it(candidate.target->path, *candidate.target->code) ||
         (!candidate.is_of_past_fix() && is_it(source.path, *source.after));
}

void Verdicts::add_to(Report& report, std::vector<Candidate> candidates) const {
  const auto is_warning = [&](const Candidate& candidate) {
    // Whether an author means to take a fix out is for the circumstances to say; see undoing.h.
    return candidate.probability >= settings.min_confidence && !takes_fix_out(candidate);
  };
  const Silencer silencer(files.sources(), settings);
  for (const Candidate& candidate : candidates) {
    if (is_in_focus(candidate, focus)) add_weighed(*this, candidate, is_warning(candidate), silencer, report);
  }
  std::erase_if(candidates, [&](const Candidate& one) { return !is_warning(one) && leads == 0; });
  std::ranges::stable_sort(candidates, std::greater(), [&](const Candidate& one) {
    return std::tuple(is_warning(one), is_warning(one) && one.is_of_past_fix(), one.probability);
  });
  const auto warnings = static_cast<size_t>(std::ranges::count_if(candidates, is_warning));
  std::vector<std::vector<Finding>> of_warnings(warnings);
  tbb::parallel_for(size_t{0}, warnings,
                    [&](size_t i) { of_warnings[i] = unless_withdrawn(*this, candidates[i], true); });

  Collector collector(report);
  bool has_warning = std::ranges::any_of(report.findings, &Finding::is_warning);
  for (size_t i = 0; i < candidates.size() && (i < warnings || report.leads.size() < leads + kCountedLeads);
       ++i) {
    const bool is_first = report.leads.empty() && !has_warning;
    if (i >= warnings && candidates[i].probability < lead_threshold * (is_first ? 1 : kShareOfFurtherLeads))
      break;
    if (collector.is_in_doubt(candidates[i]) || (i >= warnings && collector.covers(candidates[i]))) continue;
    for (Finding& finding :
         i < warnings ? std::move(of_warnings[i]) : unless_withdrawn(*this, candidates[i], false)) {
      if (i < warnings) {
        collector.add_warning(std::move(finding));
        has_warning = true;
      } else if (!silencer.silences(finding)) {
        collector.add_lead(std::move(finding));
      }
    }
  }
  std::ranges::stable_sort(report.leads, std::greater(), &Finding::confidence);
}

}  // namespace dejabug
