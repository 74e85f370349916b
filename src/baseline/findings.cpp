#include "baseline/findings.h"

#include <algorithm>
#include <map>

#include "base/hash.h"
#include "index/past_fix.h"

namespace dejabug {
namespace {

// Spells out statements with each local as the number of its first appearance.
class CodeWriter {
 public:
  void add(const Function& function, Range statements) {
    for (const Token* token : essential_tokens(function, statements)) {
      const std::string_view spelling = function.spelling(*token);
      if (token->role == Role::Local) {
        text_ += fmt::format("${} ", locals_.try_emplace(spelling, locals_.size()).first->second);
      } else {
        text_.append(spelling == function.short_name() ? "$" : spelling).append(" ");
      }
    }
    text_ += '\n';
  }

  void add_edits(const Function& before, const Function& after) {
    locals_.clear();
    for (const Edit& edit : telling_edits(edits_between(before, after))) {
      add(before, edit.removed);
      add(after, edit.added);
    }
  }

  const std::string& text() const { return text_; }

 private:
  std::string text_;
  std::map<std::string_view, size_t> locals_;
};

// A function that repeats the accepted statement has a new bug, though it still gets a single finding.
size_t repeats_of(const Place& place) {
  const std::vector<Statement>& all = place.function->statements;
  return std::ranges::count(all, all[std::min<size_t>(place.statements.begin, all.size() - 1)].key,
                            &Statement::key);
}

Baseline::Entry entry_of_copy(const Finding& finding, const std::string& identity, const Place& copy) {
  return {copy.path, std::string(finding.kind_name()), name_hash({identity, "copy"}), copy.function->name};
}

std::string first_format_hash(const Finding& finding) {
  return name_hash({finding.kind_name(), finding.place.function->short_name(),
                    finding.kind == Finding::KnownBug ? finding.fix->commit.id : ""});
}

}  // namespace

std::string identity_of(const Finding& finding) {
  const Place& place = finding.place;
  CodeWriter code;
  if (finding.kind == Finding::MissedCopy) {
    code.add_edits(*finding.before, *place.function);
  } else {
    code.add(*place.function, place.statements);
  }
  if (finding.kind == Finding::KnownBug) code.add_edits(*finding.fix->before, *finding.fix->after);
  const size_t repeats = finding.kind == Finding::KnownBug ? repeats_of(place) : 1;
  return fmt::format("{:016x}",
                     hash_bytes(fmt::format("{} {}\n{}", finding.kind_name(), repeats, code.text())));
}

Baseline::Entry entry_of(const Finding& finding, Rank rank) {
  if (rank == Rank::Lead && !finding.copies.empty())
    return entry_of_copy(finding, identity_of(finding), finding.copies.front());
  return {finding.place.path, std::string(finding.kind_name()), identity_of(finding),
          finding.place.function->name};
}

std::string id_of(const Finding& finding, Rank rank) {
  constexpr size_t kDigits = 8;
  const Baseline::Entry entry = entry_of(finding, rank);
  return name_hash({entry.path, entry.hash, entry.function.value_or("")}).substr(0, kDigits);
}

void drop_accepted(Baseline& baseline, const Snapshot& files, Report& report) {
  if (baseline.entries().empty()) return;
  std::multimap<std::string, size_t> unused;
  for (size_t i = 0; i < baseline.entries().size(); ++i) unused.emplace(baseline.entries()[i].hash, i);
  const auto is_home = [](const Baseline::Entry& entry, const Place& place) {
    return entry.path == place.path && (!entry.function || entry.function == place.function->name);
  };
  const auto has_moved = [&](const Baseline::Entry& entry, const Place& /*place*/) {
    return entry.function ? !files.defines(entry.path, *entry.function) : files.file(entry.path) == nullptr;
  };
  const auto drop_where = [&](std::vector<Finding>& findings, const auto& fits) {
    report.ignored += std::erase_if(findings, [&](const Finding& finding) {
      for (const std::string& hash : {identity_of(finding), first_format_hash(finding)}) {
        for (auto [entry, end] = unused.equal_range(hash); entry != end; ++entry) {
          if (!fits(baseline.entries()[entry->second], finding.place)) continue;
          baseline.replace(entry->second, entry_of(finding, Rank::Finding));
          unused.erase(entry);
          return true;
        }
      }
      return false;
    });
  };
  // Returns whether it had copies, and all are accepted.
  const auto drop_copies = [&](Finding& finding) {
    if (finding.copies.empty()) return false;
    const std::string identity = identity_of(finding);
    std::erase_if(finding.copies, [&](const Place& copy) {
      const auto [begin, end] = unused.equal_range(entry_of_copy(finding, identity, copy).hash);
      return std::any_of(begin, end,
                         [&](const auto& entry) { return is_home(baseline.entries()[entry.second], copy); });
    });
    return finding.copies.empty();
  };
  for (std::vector<Finding>* list : {&report.findings, &report.leads}) {
    std::vector<Finding> kept;
    for (Finding& finding : *list) {
      if (!drop_copies(finding)) kept.push_back(std::move(finding));
    }
    report.ignored += list->size() - kept.size();
    *list = std::move(kept);
    drop_where(*list, is_home);
    drop_where(*list, has_moved);
  }
}

size_t accept_warnings(Baseline& baseline, const Report& report) {
  size_t count = 0;
  for (const Finding& finding : report.findings) {
    if (!finding.is_warning()) continue;
    baseline.add(entry_of(finding, Rank::Finding));
    ++count;
  }
  return count;
}

}  // namespace dejabug
