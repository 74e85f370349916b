#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "base/cache.h"
#include "history/szz.h"
#include "index/catalog.h"
#include "index/index_file.h"
#include "index/past_fix.h"
#include "index/text_index.h"

namespace dejabug {

// What a caller needs of an index, beside the past fixes of fixes.
struct IndexNeeds {
  bool paper_corpus = false;             // Of the commits that SZZ calls fixing or inducing.
  std::vector<std::string> more_corpus;  // Other commits to hold in that corpus, if the tips reach them.
  Patience patience = Patience::Wait;    // With GiveUp, more than a moment's work throws Busy.
  bool tidy =
      false;  // Look now for commits that are gone and blobs that have come, whether or not it is due.
};

// What dejabug knows of a repository's past. It may hold any branch; `Ancestry` picks what counts.
// Work is saved in transactions as it goes, so an interrupted run resumes. Any call may throw Damaged.
// Thread-safe once constructed.
class Index {
 public:
  // Brings the index up to date for all that `tips` reach.
  Index(Sources& sources, const FixRules& rules, const std::vector<std::string>& tips,
        const IndexNeeds& needs = {});

  const History& history() const { return history_; }
  // The numbers of the constructor's `tips`.
  const std::vector<uint32_t>& tips() const { return tips_; }
  const Verdict& verdict(uint32_t commit) const { return catalog_.verdicts[commit]; }
  // A fix among the commits that a merge brings, or kNone.
  uint32_t merged_fix(uint32_t merge) const;
  std::span<const FixEntry> entries() const { return catalog_.entries; }
  // From terms to past fixes; to versions, for `Holders`; and from `tweak_terms` to the changes that made
  // them.
  const TextIndex& text() const { return *texts_[kOfFixes]; }
  const TextIndex& held_terms() const { return *texts_[kOfVersions]; }
  const TextIndex& tweaks() const { return *texts_[kOfChanges]; }
  std::shared_ptr<const PastFix> past_fix(uint32_t entry) const;
  BlameSource for_blame() const;
  const FileKinds& kinds() const { return sources_.kinds(); }
  // Whether no other process can use the index until this object is gone.
  bool is_exclusive() const { return file_.records->is_exclusive(); }
  bool lacks_blobs() const { return catalog_.packs != 0; }

  // Reads every record, so that damage shows before any output is written.
  void verify() const;

 private:
  enum Text : uint8_t { kOfFixes, kOfVersions, kOfChanges };

  // A past fix made ready on a worker thread.
  struct Draft {
    FixEntry entry;
    std::string record;
    Terms terms;
  };

  static std::vector<Draft> draft_fixes(const Changeset& changeset, Collection collection);

  void load();
  void start_over();
  size_t size() const;
  bool is_mostly_unreachable(const std::vector<std::string>& tips, bool tidy);
  bool has_gained_blobs(bool tidy);
  std::string missing_blobs() const;
  Verdict once_only(uint32_t commit, Verdict verdict) const;
  void rejudge(const FixRules& rules);
  void add_commits(const FixRules& rules, const std::vector<std::string>& tips);
  void post_versions(const Changeset& changeset, uint32_t first_change, uint32_t& next_version);
  void learn_missing(const std::vector<uint32_t>& commits, Collection collection);
  void learn(uint32_t commit, Collection collection, const std::vector<Draft>& drafts);
  void save_now_and_then();
  void save();

  void allow_work(size_t commits) const;

  Sources& sources_;
  Patience patience_;
  IndexFile file_;
  Catalog catalog_;
  History history_;
  std::array<std::unique_ptr<TextIndex>, 3> texts_;
  std::vector<uint32_t> tips_;
  size_t unsaved_work_ = 0;
  std::string unsaved_missing_blobs_;  // One a line.
  mutable std::once_flag blame_once_;
  mutable std::set<uint32_t> blame_ignored_;
  mutable Cache<PastFix> past_fixes_{256 << 20};
};

}  // namespace dejabug
