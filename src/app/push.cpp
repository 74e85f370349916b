#include "app/push.h"

#include <tbb/parallel_for.h>

#include <set>

#include "app/replay.h"
#include "history/szz.h"
#include "opensearch/document.h"

namespace dejabug {
namespace {

// A past fix, or a change that a fix blames.
struct Item {
  uint32_t fix;
  uint32_t entry = kNone;
  const Change* inducing = nullptr;
};

std::vector<Item> items_of(const Knowledge& knowledge) {
  const Index& index = knowledge.index();
  const History& history = index.history();
  std::vector<Item> items;
  std::set<uint32_t> fixes;
  for (uint32_t number = 0; number < index.entries().size(); ++number) {
    const FixEntry& entry = index.entries()[number];
    if (entry.collection != kFixes || !knowledge.is_known_fix(entry.commit) ||
        knowledge.was_reverted(history.changes()[entry.change]))
      continue;
    items.push_back({entry.commit, number});
    fixes.insert(entry.commit);
  }
  Szz szz(index.for_blame());
  std::set<uint32_t> blamed;
  for (const uint32_t fix : commits_in_order(index)) {
    const uint32_t inducing = fixes.contains(fix) ? szz.inducing_commit(fix) : kNone;
    for (const Suspect& suspect : inducing == kNone ? std::vector<Suspect>() : szz.suspects(fix)) {
      const Change& change = history.changes()[suspect.change];
      if (change.commit == inducing && blamed.insert(suspect.change).second)
        items.push_back({fix, kNone, &change});
    }
  }
  return items;
}

std::vector<Json> documents_of(Project& project, const Index& index, const std::string& name) {
  const History& history = index.history();
  Knowledge knowledge(index);
  knowledge.move_to({}, index.tips());
  const std::vector<Item> items = items_of(knowledge);
  std::vector<std::array<CommitInfo, 2>> commits;
  std::vector<CommitInfo*> undescribed;
  commits.reserve(items.size());
  for (const Item& item : items) {
    commits.push_back({CommitInfo{history.id(item.fix)},
                       CommitInfo{history.id(item.inducing != nullptr ? item.inducing->commit : item.fix)}});
    for (CommitInfo& commit : commits.back()) undescribed.push_back(&commit);
  }
  project.repository.describe(undescribed);

  VersionReader versions(project.sources);
  std::vector<Json> documents(items.size());
  tbb::parallel_for(size_t{0}, items.size(), [&](size_t i) {
    const auto& [fixing, own] = commits[i];
    if (const Change* change = items[i].inducing) {
      const std::string path(history.string(change->path));
      const std::vector<PlacedFunction> found =
          versions.instances(history, change->after, own.id + ":" + path, path);
      if (!found.empty() && !project.settings.excludes(path))
        documents[i] = inducing_document({own, path, {}, found.front(), name}, fixing);
    } else if (const auto fix = index.past_fix(items[i].entry); !project.settings.excludes(fix->path)) {
      documents[i] = fix_document({fixing, fix->path, fix->before, fix->after, name, fix->edits},
                                  index.verdict(items[i].fix).level);
    }
  });
  std::erase(documents, nullptr);
  return documents;
}

void erase_and_publish(StoreWriter& store, const std::map<std::string, int64_t>& listed) {
  std::vector<std::string> keys;
  keys.reserve(listed.size());
  for (const auto& [key, time] : listed) keys.push_back(key);
  store.erase(keys);
  store.refresh();
}

}  // namespace

Pushed push(Project& project, StoreWriter& store, const std::string& name, Rewind rewind) {
  if (project.repository.is_shallow())
    throw Error("a shallow clone would take older fixes out of the store; run git fetch --unshallow");
  if (!project.repository.grafts().empty())
    throw Error("info/grafts could take fixes out of the store; run git replace --convert-graft-file");
  const std::string head = project.repository.resolve("HEAD");
  const int64_t tip_time = project.repository.describe_commits({head}).at(0).time;
  std::vector<Json> documents;
  with_repair(project.repository, [&] {
    const std::unique_ptr<Index> index = project.open_index({head});
    if (index->lacks_blobs() && rewind == Rewind::Refuse)
      throw Error("the fixes in those files would be taken out of the store; fetch them, or use --force");
    documents = documents_of(project, *index, name);
  });
  store.prepare();
  std::map<std::string, int64_t> stale = store.list(name);
  // A CI job may run late, and must not undo the work of one for a newer commit.
  if (rewind == Rewind::Refuse &&
      std::ranges::any_of(stale, [&](const auto& entry) { return entry.second > tip_time; }))
    return {.behind = true};
  const size_t kept =
      std::erase_if(documents, [&](const Json& document) { return stale.erase(document["key"]) > 0; });
  for (Json& document : documents) document["tip_time"] = tip_time;
  store.add(documents);
  erase_and_publish(store, stale);
  return {documents.size(), stale.size(), kept};
}

Pushed remove_repository(StoreWriter& store, const std::string& name) {
  store.prepare();
  const std::map<std::string, int64_t> listed = store.list(name);
  erase_and_publish(store, listed);
  return {.removed = listed.size()};
}

}  // namespace dejabug
