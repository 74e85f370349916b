#include "baseline/clones.h"

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>

#include <algorithm>
#include <map>
#include <set>

#include "base/hash.h"

namespace dejabug {
namespace {

using Home = std::pair<std::string, std::string>;  // A path from the root, and a function's name.

uint64_t code_of(const Corpus& corpus, const Fragment& copy) {
  uint64_t hash = 0;
  for (const Line& line : corpus.functions[copy.function].print.lines) {
    if (line.number >= copy.start_line && line.number <= copy.end_line) hash = mix(hash, line.key);
  }
  return mix(hash, 0);
}

std::string_view short_name_of(std::string_view function) {
  return function.substr(function.rfind('.') + 1);
}

// Gives each copy of each group the entry that accepts it, if there is one. No entry serves twice.
class EntryMatcher {
 public:
  EntryMatcher(const Baseline& baseline, const CloneFindings& found)
      : entries_(baseline.entries()), found_(found), used_(entries_.size()) {
    for (const ListedFile& file : found.corpus.files)
      paths_.push_back(found.surroundings.path_in_repository(file.path));
    searched_.insert(paths_.begin(), paths_.end());
    for (uint32_t function = 0; function < found.corpus.functions.size(); ++function)
      homes_.insert(home_of({function}));
    for (uint32_t i = 0; i < entries_.size(); ++i) {
      const Baseline::Entry& entry = entries_[i];
      if (entry.kind != (entry.function ? found.kind : "clone")) continue;
      by_hash_[entry.hash].push_back(i);
      if (!entry.function) continue;
      by_home_[{entry.path, *entry.function}].push_back(i);
      if (is_vacant(entry)) vacant_by_name_[short_name_of(*entry.function)].push_back(i);
    }
    const std::vector<CloneGroup>& groups = found.clones.groups;
    for (const CloneGroup& group : groups) matches_.emplace_back(group.members.size(), kNone);
    // Groups that have not changed choose first, so that a new one cannot take their entries.
    for (size_t i = 0; i < groups.size(); ++i) settle(i, {identity_of(found.corpus, groups[i])});
    for (size_t i = 0; i < groups.size(); ++i) {
      if (!is_accepted(i)) settle(i, related_hashes(groups[i]));
      if (!is_accepted(i)) settle_by_name(i);
    }
  }

  const std::vector<uint32_t>& matches(size_t group) const { return matches_[group]; }
  bool is_accepted(size_t group) const { return std::ranges::count(matches_[group], kNone) == 0; }

  Home home_of(const Fragment& copy) const {
    const CorpusFunction& function = found_.corpus.functions[copy.function];
    return {paths_[function.file], function.print.name};
  }

  bool was_looked_at(const std::string& path) const {
    return searched_.contains(path) ||
           !std::filesystem::exists(found_.surroundings.repository->work_tree() / path);
  }

  bool was_searched(const std::string& path) const { return searched_.contains(path); }

 private:
  bool is_vacant(const Baseline::Entry& entry) const {
    if (!entry.function) return !was_searched(entry.path) && was_looked_at(entry.path);
    return !homes_.contains(Home(entry.path, *entry.function)) && was_looked_at(entry.path);
  }

  std::set<std::string> related_hashes(const CloneGroup& group) {
    std::set<std::string> hashes;
    for (const Fragment& copy : group.members) {
      const Home home = home_of(copy);
      const std::vector<uint32_t>& own = by_home_[home];
      for (const uint32_t entry :
           own.empty() ? vacant_by_name_[short_name_of(found_.corpus.functions[copy.function].print.name)]
                       : own)
        hashes.insert(entries_[entry].hash);
    }
    return hashes;
  }

  // A copy takes the entry of its own function, or else one whose function is gone.
  std::vector<uint32_t> assign(const CloneGroup& group, const std::string& hash) {
    std::multimap<Home, uint32_t> free;
    for (const uint32_t entry : by_hash_[hash]) {
      if (!used_[entry] && entries_[entry].function)
        free.emplace(Home(entries_[entry].path, *entries_[entry].function), entry);
    }
    std::vector<uint32_t> chosen;
    for (const Fragment& copy : group.members) {
      const auto own = free.extract(home_of(copy));
      chosen.push_back(own ? own.mapped() : kNone);
    }
    std::erase_if(free, [&](const auto& entry) { return !is_vacant(entries_[entry.second]); });
    for (uint32_t& entry : chosen) {
      if (entry == kNone && !free.empty()) entry = free.extract(free.begin()).mapped();
    }
    return chosen;
  }

  void settle(size_t group, const std::set<std::string>& hashes) {
    for (const std::string& hash : hashes) {
      std::vector<uint32_t> chosen = assign(found_.clones.groups[group], hash);
      if (std::ranges::count(chosen, kNone) < std::ranges::count(matches_[group], kNone))
        matches_[group] = std::move(chosen);
    }
    if (!is_accepted(group)) return;
    for (const uint32_t entry : matches_[group]) used_[entry] = true;
  }

  // Format 1 knew no groups: any entry of a function's name accepts a copy.
  void settle_by_name(size_t group) {
    for (size_t i = 0; i < matches_[group].size(); ++i) {
      const Home home = home_of(found_.clones.groups[group].members[i]);
      uint32_t& chosen = matches_[group][i];
      if (chosen != kNone) continue;
      for (const uint32_t entry : by_hash_[name_hash({"clone", short_name_of(home.second)})]) {
        if (!used_[entry] &&
            (entries_[entry].path == home.first || (chosen == kNone && is_vacant(entries_[entry]))))
          chosen = entry;
      }
      if (chosen != kNone) used_[chosen] = true;
    }
  }

  const std::vector<Baseline::Entry>& entries_;
  const CloneFindings& found_;
  std::vector<std::string> paths_;
  absl::flat_hash_set<std::string> searched_;
  absl::flat_hash_set<Home> homes_;
  std::map<std::string, std::vector<uint32_t>> by_hash_;
  std::map<Home, std::vector<uint32_t>> by_home_;
  std::map<std::string_view, std::vector<uint32_t>> vacant_by_name_;
  std::vector<bool> used_;
  std::vector<std::vector<uint32_t>> matches_;
};

}  // namespace

std::string identity_of(const Corpus& corpus, const CloneGroup& group) {
  uint64_t sum = 0;
  for (const Fragment& copy : group.members) sum += code_of(corpus, copy);
  return fmt::format("{:016x}", sum);
}

void drop_accepted(const Baseline& baseline, const CloneFindings& found) {
  if (baseline.entries().empty()) return;
  const EntryMatcher matcher(baseline, found);
  std::vector<CloneGroup> kept;
  for (size_t i = 0; i < found.clones.groups.size(); ++i) {
    if (matcher.is_accepted(i)) continue;
    std::vector<Fragment>& members = kept.emplace_back(std::move(found.clones.groups[i])).members;
    const auto first_new =
        members.begin() + (std::ranges::find(matcher.matches(i), kNone) - matcher.matches(i).begin());
    std::rotate(members.begin(), first_new, first_new + 1);
  }
  found.clones.accepted_groups += found.clones.groups.size() - kept.size();
  found.clones.groups = std::move(kept);
}

void drop_older(const CloneFindings& past, const CloneFindings& found) {
  Baseline written;
  accept_groups(written, past, StaleGroups::Keep);
  const auto whole_code = [](const Corpus& corpus, uint32_t function) {
    return code_of(corpus, Fragment::whole(corpus, function));
  };
  absl::flat_hash_map<uint64_t, int> gained;
  absl::flat_hash_set<Home> old_homes;
  absl::flat_hash_set<std::string_view> old_names;
  for (uint32_t i = 0; i < past.corpus.functions.size(); ++i) {
    --gained[whole_code(past.corpus, i)];
    old_names.insert(past.corpus.functions[i].print.name);
    old_homes.emplace(past.corpus.files[past.corpus.functions[i].file].path,
                      past.corpus.functions[i].print.name);
  }
  for (uint32_t i = 0; i < found.corpus.functions.size(); ++i) ++gained[whole_code(found.corpus, i)];
  const auto is_old_code = [&](const Fragment& copy) {
    return gained[whole_code(found.corpus, copy.function)] <= 0;
  };
  // Deleting one copy can regroup others that nobody touched.
  found.clones.accepted_groups += std::erase_if(found.clones.groups, [&](const CloneGroup& group) {
    return std::ranges::all_of(group.members, is_old_code);
  });
  // Where the whole group is new, no entry tells which copy came last.
  for (CloneGroup& group : found.clones.groups) {
    std::ranges::stable_sort(group.members, {}, [&](const Fragment& copy) {
      const CorpusFunction& function = found.corpus.functions[copy.function];
      return std::tuple(is_old_code(copy),
                        old_homes.contains(Home(found.corpus.files[function.file].path, function.print.name)),
                        old_names.contains(function.print.name));
    });
  }
  drop_accepted(Baseline(written.text()), found);
}

void accept_groups(Baseline& baseline, const CloneFindings& found, StaleGroups stale) {
  const Baseline before = baseline;
  const std::vector<Baseline::Entry>& old = before.entries();
  const EntryMatcher matcher(before, found);
  // A group with a copy that this search did not see must stay whole.
  std::set<std::string> partly_unseen;
  std::set<std::string> partly_searched;
  for (const Baseline::Entry& entry : old) {
    if (!matcher.was_looked_at(entry.path)) partly_unseen.insert(entry.hash);
    if (matcher.was_searched(entry.path)) partly_searched.insert(entry.hash);
  }
  std::vector<bool> renewed(old.size());
  for (size_t i = 0; i < found.clones.groups.size(); ++i) {
    const CloneGroup& group = found.clones.groups[i];
    const auto is_renewable = [&](uint32_t entry) {
      return entry != kNone && !renewed[entry] &&
             (!old[entry].function ||
              (stale == StaleGroups::Erase && !partly_unseen.contains(old[entry].hash)));
    };
    if (matcher.is_accepted(i) && !std::ranges::all_of(matcher.matches(i), is_renewable)) continue;
    const std::string hash = identity_of(found.corpus, group);
    for (size_t member = 0; member < group.members.size(); ++member) {
      auto [path, function] = matcher.home_of(group.members[member]);
      Baseline::Entry entry{std::move(path), std::string(found.kind), hash, std::move(function)};
      if (const uint32_t match = matcher.matches(i)[member]; is_renewable(match)) {
        baseline.replace(match, std::move(entry));
        renewed[match] = true;
      } else {
        baseline.add(std::move(entry));
      }
    }
  }
  for (size_t i = 0; stale == StaleGroups::Erase && i < old.size(); ++i) {
    if (!renewed[i] && old[i].function && old[i].kind == found.kind &&
        partly_searched.contains(old[i].hash) && !partly_unseen.contains(old[i].hash))
      baseline.erase(i);
  }
}

}  // namespace dejabug
