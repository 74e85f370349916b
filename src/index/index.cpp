#include "index/index.h"

#include <algorithm>
#include <numeric>

#include "base/hash.h"
#include "base/text.h"
#include "changes/tweak.h"
#include "git/project_files.h"
#include "history/szz.h"
#include "history/walk.h"
#include "index/holders.h"

namespace dejabug {
namespace {

constexpr size_t kCommitsPerSave = 1000;
// Larger segments are never rewritten, so that no later run pauses to merge them.
constexpr size_t kMergedSegmentCommits = 1024;

uint64_t origin_of(const Repository& repository) {
  uint64_t origin = hash_bytes(kIndexFormat);
  for (const std::string& commit : repository.boundary_commits()) origin += hash_bytes(commit);
  for (const std::string& graft : repository.grafts()) origin += hash_bytes(graft, 1);
  return origin;
}

std::vector<std::string> ids_of(const History& history, const std::vector<uint32_t>& commits) {
  std::vector<std::string> ids;
  ids.reserve(commits.size());
  for (const uint32_t commit : commits) ids.push_back(history.id(commit));
  return ids;
}

std::vector<Terms> tweak_terms_of(const Changeset& changeset) {
  std::vector<Terms> terms;
  terms.reserve(changeset.functions.size());
  for (const FunctionChange& change : changeset.functions) {
    const bool counts = change.parent == 0 && change.changes_behaviour();
    terms.push_back(counts ? tweak_terms(*change.before, *change.after, telling_edits(change.edits))
                           : Terms());
  }
  return terms;
}

}  // namespace

Index::Index(Sources& sources, const FixRules& rules, const std::vector<std::string>& tips,
             const IndexNeeds& needs)
    : sources_(sources), patience_(needs.patience), file_(sources.repository(), patience_) {
  load();
  if (patience_ == Patience::Wait &&
      (has_gained_blobs(needs.tidy) || is_mostly_unreachable(tips, needs.tidy)))
    start_over();
  const bool is_new = history_.commits().empty();
  if (catalog_.rules != rules.digest()) rejudge(rules);
  add_commits(rules, tips);
  history_.link();
  for (const std::string& tip : tips) tips_.push_back(history_.find_commit(tip));
  if (std::ranges::find(tips_, kNone) != tips_.end()) throw Damaged("a commit is missing");

  Ancestry ancestry(history_);
  std::vector<uint32_t> wanted;
  for (const uint32_t commit : ancestry.move_to(tips_).entered) {
    if (verdict(commit).is_fix()) wanted.push_back(commit);
  }
  std::ranges::sort(wanted);
  learn_missing(wanted, kFixes);
  std::set<uint32_t> corpus;
  if (needs.paper_corpus) {
    corpus.insert(wanted.begin(), wanted.end());
    for (const auto& [inducing, fix] : first_fixes(for_blame(), ancestry)) corpus.insert(inducing);
  }
  for (const std::string& id : needs.more_corpus) {
    if (const uint32_t commit = history_.find_commit(id); commit != kNone && ancestry.contains(commit))
      corpus.insert(commit);
  }
  learn_missing({corpus.begin(), corpus.end()}, kPaperCorpus);
  if (is_new) catalog_.swept_size = size();
  if (unsaved_work_ > 0) save();
  file_.finish_writing();
}

void Index::allow_work(size_t commits) const {
  constexpr size_t kQuickCommits = 100;
  if (patience_ == Patience::GiveUp && commits > kQuickCommits) throw Busy();
}

void Index::load() {
  Records& records = *file_.records;
  const uint64_t origin = origin_of(sources_.repository()) + kinds().digest();
  const bool found = records.visit(RecordKind::Catalog, 0,
                                   [&](std::string_view bytes) { catalog_ = Catalog::parse(bytes, origin); });
  if (found && catalog_.origin != origin) records.clear();
  catalog_.origin = origin;
  if (!catalog_.segment_ends.empty()) history_.reserve(catalog_.segment_ends.back());
  for (size_t segment = 0; segment < catalog_.segment_ends.size(); ++segment) {
    records.visit(RecordKind::Segment, segment, [&](std::string_view bytes) {
      ByteReader reader(bytes);
      history_.read_more(reader);
    });
    if (history_.mark() != catalog_.segment_ends[segment]) throw Damaged("a part of the history is missing");
  }
  history_.validate();
  if (!catalog_.describes(history_)) throw Damaged("the catalog contradicts the history");
  constexpr std::array kKinds = {RecordKind::Postings, RecordKind::HeldTerms, RecordKind::TweakTerms};
  for (size_t i = 0; i < texts_.size(); ++i)
    texts_[i] = std::make_unique<TextIndex>(records, kKinds[i], catalog_.filled_buckets[i]);
}

void Index::start_over() {
  file_.records->clear();
  catalog_ = {};
  history_ = {};
  load();
}

size_t Index::size() const {
  return history_.commits().size() + history_.changes().size() + catalog_.entries.size();
}

// The tables only grow, so dropping commits means building anew. That is done once most of the index is
// waste, and looked into when the index has grown by half: both cost no more than the work that led to them.
bool Index::is_mostly_unreachable(const std::vector<std::string>& tips, bool tidy) {
  if (history_.commits().empty() || (!tidy && 2 * size() < 3 * catalog_.swept_size)) return false;
  std::vector<uint32_t> wanted;
  std::vector<std::string> ids = sources_.repository().reachable_commits();
  ids.insert(ids.end(), tips.begin(), tips.end());
  for (const std::string& id : ids) {
    if (const uint32_t commit = history_.find_commit(id); commit != kNone) wanted.push_back(commit);
  }
  Ancestry reached(history_);
  size_t live = 0;
  for (const uint32_t commit : reached.move_to(wanted).entered)
    live += 1 + history_.commits()[commit].net_changes.end - history_.commits()[commit].changes.begin;
  live += std::ranges::count_if(entries(), [&](const FixEntry& one) { return reached.contains(one.commit); });
  if (std::exchange(catalog_.swept_size, size()) != size()) ++unsaved_work_;
  return 2 * live < size();
}

std::string Index::missing_blobs() const {
  std::string lines;
  file_.records->visit(RecordKind::MissingBlobs, 0,
                       [&](std::string_view bytes) { lines = decompress(bytes); });
  return lines;
}

// A pull in a blobless clone brings a pack, but hardly any old blob. That is no reason to build anew.
bool Index::has_gained_blobs(bool tidy) {
  constexpr size_t kWorthRebuilding = 10;  // One in this many.
  const uint64_t packs = lacks_blobs() ? sources_.repository().packs_digest() : 0;
  if (!lacks_blobs() || (!tidy && catalog_.packs == packs)) return false;
  const std::string lines = missing_blobs();
  const std::vector<std::string_view> ids = split_lines(lines);
  const size_t arrived = sources_.repository().count_present({ids.begin(), ids.end()});
  if (std::exchange(catalog_.packs, packs) != packs) ++unsaved_work_;
  return arrived > 0 && (tidy || arrived * kWorthRebuilding >= ids.size());
}

uint32_t Index::merged_fix(uint32_t merge) const {
  const std::vector<uint32_t> merged = history_.merged_by(merge);
  const auto found = std::ranges::find_if(merged, [&](uint32_t commit) { return verdict(commit).is_fix(); });
  return found == merged.end() ? kNone : *found;
}

// A merge is the fix only where none of its commits is, or the same fix would count twice.
Verdict Index::once_only(uint32_t commit, Verdict verdict) const {
  if (verdict.is_fix() && verdict.listed == 0 && merged_fix(commit) != kNone) verdict.level = Verdict::NoFix;
  return verdict;
}

void Index::rejudge(const FixRules& rules) {
  std::vector<uint32_t> all(history_.commits().size());
  std::iota(all.begin(), all.end(), 0);
  for (const CommitInfo& info : sources_.repository().describe_commits(ids_of(history_, all))) {
    const uint32_t commit = history_.find_commit(info.id);
    catalog_.verdicts[commit] = once_only(commit, rules.judge(info, history_.commits()[commit].shape));
  }
  catalog_.rules = rules.digest();
  ++unsaved_work_;
}

void Index::add_commits(const FixRules& rules, const std::vector<std::string>& tips) {
  const auto is_known = [&](const std::string& id) { return history_.find_commit(id) != kNone; };
  if (std::ranges::all_of(tips, is_known)) return;
  std::vector<CommitInfo> commits = sources_.repository().list_commits(tips, history_.heads());
  std::erase_if(commits, [&](const CommitInfo& info) { return is_known(info.id); });
  allow_work(commits.size());
  std::vector<WalkedCommit> walked;
  walked.reserve(commits.size());
  for (const CommitInfo& info : commits)
    walked.push_back({info.id, info.parents.size() > 1 ? info.parents.front() : ""});
  const std::vector<std::string> boundary = sources_.repository().boundary_commits();
  if (sources_.repository().is_partial())
    sources_.assume_missing(sources_.repository().missing_objects(tips, history_.heads()));

  walk_commits(sources_.repository(), walked, "indexing commits", [&](size_t position, CommitFiles files) {
    const CommitInfo& info = commits[position];
    Changeset own = read_changeset(sources_, kinds(), std::move(files.own), TestFiles::Ignore);
    Changeset net = read_changeset(sources_, kinds(), std::move(files.net), TestFiles::Ignore);
    const Changeset& taught = info.parents.size() > 1 ? net : own;
    CommitShape shape = shape_of(taught, sources_);
    if (info.parents.empty() && std::ranges::find(boundary, info.id) != boundary.end())
      shape.flags |= CommitShape::kBoundary;
    const Verdict verdict = rules.judge(info, shape);
    std::vector<Draft> drafts = verdict.is_fix() ? draft_fixes(taught, kFixes) : std::vector<Draft>();
    std::vector<Terms> tweaks = tweak_terms_of(own);
    return [this, &info, shape, verdict, drafts = std::move(drafts), tweaks = std::move(tweaks),
            own = std::move(own), net = std::move(net)] {
      auto next_version = static_cast<uint32_t>(history_.versions().size());
      const uint32_t commit = history_.add(info, own, net, shape);
      const Range changes = history_.commits()[commit].changes;
      post_versions(own, changes.begin, next_version);
      post_versions(net, changes.end, next_version);
      for (uint32_t i = 0; i < tweaks.size(); ++i) texts_[kOfChanges]->add(changes.begin + i, tweaks[i]);
      catalog_.verdicts.push_back(once_only(commit, verdict));
      catalog_.learned.push_back(0);
      if (catalog_.verdicts.back().is_fix()) learn(commit, kFixes, drafts);
      for (const std::string& blob : own.missing_blobs) unsaved_missing_blobs_ += blob + "\n";
      save_now_and_then();
    };
  });
  sources_.assume_missing({});
}

// Versions are numbered in the order in which changes first name them.
void Index::post_versions(const Changeset& changeset, uint32_t first_change, uint32_t& next_version) {
  for (uint32_t i = 0; i < changeset.functions.size(); ++i) {
    const FunctionChange& code = changeset.functions[i];
    const Change& change = history_.changes()[first_change + i];
    if (change.before == next_version)
      post_held_terms(*texts_[kOfVersions], next_version++, *code.before, nullptr);
    if (change.after == next_version)
      post_held_terms(*texts_[kOfVersions], next_version++, *code.after, code.before.function.get());
  }
}

void Index::learn_missing(const std::vector<uint32_t>& commits, Collection collection) {
  std::vector<uint32_t> missing;
  std::ranges::copy_if(commits, std::back_inserter(missing),
                       [&](uint32_t commit) { return (catalog_.learned[commit] & collection) == 0; });
  allow_work(missing.size());
  const TestFiles test_files = collection == kFixes ? TestFiles::Ignore : TestFiles::Read;
  std::vector<WalkedCommit> walked;
  walked.reserve(missing.size());
  for (const uint32_t commit : missing)
    walked.push_back({history_.id(commit),
                      history_.is_merge(commit) ? history_.id(history_.parents(commit).front()) : ""});
  walk_commits(
      sources_.repository(), walked, "reading past changes", [&](size_t position, CommitFiles files) {
        const Changeset changeset = read_changeset(
            sources_, kinds(), std::move(walked[position].first_parent.empty() ? files.own : files.net),
            test_files);
        return [this, collection, commit = missing[position], drafts = draft_fixes(changeset, collection)] {
          learn(commit, collection, drafts);
          save_now_and_then();
        };
      });
}

std::vector<Index::Draft> Index::draft_fixes(const Changeset& changeset, Collection collection) {
  const bool changes_behaviour = std::ranges::any_of(changeset.functions, &FunctionChange::changes_behaviour);
  // Adding or removing a log line fixes nothing, but changing its text can.
  const auto is_rewording = [](const Edit& edit) { return !edit.removed.empty() && !edit.added.empty(); };
  std::vector<Draft> drafts;
  for (uint32_t ordinal = 0; ordinal < changeset.functions.size(); ++ordinal) {
    const FunctionChange& change = changeset.functions[ordinal];
    PastFix fix{.path = change.path, .after = change.after};
    Terms terms;
    Terms sites;
    if (collection == kFixes) {
      if (change.parent != 0 || (changes_behaviour ? !change.changes_behaviour()
                                                   : std::ranges::none_of(change.edits, is_rewording)))
        continue;
      fix.before = change.before;
      sites = fix_site_terms(*change.before, telling_edits(change.edits));
      terms = body_terms(*change.before);
    } else {
      if (!change.writes_code() || (change.before && change.edits.empty())) continue;
      terms = text_terms(*change.after);
    }
    const FixEntry entry{.ordinal = ordinal,
                         .terms = static_cast<uint16_t>(std::min<size_t>(terms.size(), UINT16_MAX)),
                         .site_terms = static_cast<uint8_t>(std::min<size_t>(sites.size(), UINT8_MAX)),
                         .collection = collection};
    terms.insert(terms.end(), sites.begin(), sites.end());
    if (collection == kFixes) {
      terms.push_back(edit_term(*change.before, *change.after, change.after->name));
      terms.push_back(function_term(change.path, change.after->name));
      std::ranges::copy(fix_phrase_terms(*change.before, *change.after, telling_edits(change.edits)),
                        std::back_inserter(terms));
    }
    drafts.push_back({entry, fix.serialize(), std::move(terms)});
  }
  for (uint32_t ordinal = 0; collection == kFixes && ordinal < changeset.definitions.size(); ++ordinal) {
    const FunctionChange& change = changeset.definitions[ordinal];
    drafts.push_back({{.ordinal = ordinal, .collection = kDefinitions},
                      PastFix{{}, change.path, change.before, change.after}.serialize(),
                      {edit_term(*change.before, *change.after, change.after->name)}});
  }
  return drafts;
}

void Index::learn(uint32_t commit, Collection collection, const std::vector<Draft>& drafts) {
  const Range changes = history_.commits()[commit].net_changes;
  for (const Draft& draft : drafts) {
    const bool is_of_change = draft.entry.collection == kFixes;
    if (is_of_change && draft.entry.ordinal >= changes.size()) throw Damaged("a commit's files have changed");
    const auto number = static_cast<uint32_t>(catalog_.entries.size());
    FixEntry& entry = catalog_.entries.emplace_back(draft.entry);
    entry.commit = commit;
    entry.of_commit = static_cast<uint32_t>(drafts.size());
    entry.change = is_of_change ? changes.begin + entry.ordinal : kNone;
    file_.records->put(RecordKind::FixEntry, number, draft.record);
    texts_[kOfFixes]->add(number, draft.terms);
  }
  catalog_.learned[commit] |= collection;
}

// A save rewrites the inverted index, so saves grow rarer as it grows.
void Index::save_now_and_then() {
  if (++unsaved_work_ >= std::max(kCommitsPerSave, history_.commits().size() / 4)) save();
}

void Index::save() {
  std::vector<History::Mark>& ends = catalog_.segment_ends;
  const auto commits_in = [&](size_t segments) { return segments == 0 ? 0 : ends[segments - 1][0]; };
  const size_t commits = history_.commits().size();
  if (commits > commits_in(ends.size())) {
    // A segment is merged into the new one unless it is larger, which leaves about log2(commits) segments.
    while (!ends.empty() && commits_in(ends.size()) - commits_in(ends.size() - 1) <=
                                std::min(commits - commits_in(ends.size()), kMergedSegmentCommits / 2)) {
      ends.pop_back();
      file_.records->erase(RecordKind::Segment, ends.size());
    }
    ByteWriter segment;
    history_.write_since(ends.empty() ? History::Mark{} : ends.back(), segment);
    file_.records->put(RecordKind::Segment, ends.size(), segment.bytes());
    ends.push_back(history_.mark());
  }
  if (!unsaved_missing_blobs_.empty()) {
    if (!lacks_blobs()) catalog_.packs = sources_.repository().packs_digest();
    file_.records->put(RecordKind::MissingBlobs, 0,
                       compress(missing_blobs() + std::exchange(unsaved_missing_blobs_, "")));
  }
  for (size_t i = 0; i < texts_.size(); ++i) {
    texts_[i]->flush();
    catalog_.filled_buckets[i] = texts_[i]->filled();
  }
  file_.records->put(RecordKind::Catalog, 0, catalog_.serialize());
  file_.records->commit();
  unsaved_work_ = 0;
}

std::shared_ptr<const PastFix> Index::past_fix(uint32_t entry) const {
  return past_fixes_.get(entry, [&] {
    PastFix fix = PastFix::parse(file_.records->get(RecordKind::FixEntry, entry));
    fix.commit.id = history_.id(entries()[entry].commit);
    return fix;
  });
}

BlameSource Index::for_blame() const {
  std::call_once(blame_once_, [&] {
    static const Pattern hash(R"((?m)^\s*([0-9a-fA-F]{40,64}))");
    const std::string text = read_project_file(sources_.repository(), ".git-blame-ignore-revs").value_or("");
    re2::StringPiece rest(text);
    for (std::string id; RE2::FindAndConsume(&rest, hash, &id);)
      blame_ignored_.insert(history_.find_commit(id));
  });
  return {history_, catalog_.verdicts, blame_ignored_};
}

void Index::verify() const {
  for (const std::unique_ptr<TextIndex>& text : texts_) text->verify();
  for (uint32_t entry = 0; entry < entries().size(); ++entry) file_.records->get(RecordKind::FixEntry, entry);
}

}  // namespace dejabug
