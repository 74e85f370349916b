#include "upstream/commit_reading.h"

#include "history/walk.h"

namespace dejabug {

void read_and_judge(Sources& upstream, const std::vector<FixVerdict*>& verdicts,
                    const std::function<void(size_t, FilesBefore&)>& judge) {
  std::vector<WalkedCommit> walked;
  walked.reserve(verdicts.size());
  for (const FixVerdict* verdict : verdicts) {
    const CommitInfo& commit = verdict->fix.commit;
    walked.push_back({commit.id, commit.parents.size() > 1 ? commit.parents.front() : ""});
  }
  walk_commits(upstream.repository(), walked, "comparing fixes",
               [&](size_t position, const CommitFiles& files) {
                 UpstreamFix& fix = verdicts[position]->fix;
                 read_pieces(fix, upstream, fix.commit.parents.size() > 1 ? files.net : files.own);
                 FilesBefore before(upstream, fix.commit.parents.empty() ? "" : fix.commit.parents.front());
                 judge(position, before);
                 return [] {};
               });
}

}  // namespace dejabug
