#pragma once

#include <string>
#include <vector>

#include "git/project_files.h"
#include "index/index.h"

namespace dejabug {

// What a clone's history can lack, each with advice.
constexpr std::string_view kShallow =
    "this is a shallow clone, so older fixes are unknown; run git fetch --unshallow to get them";
constexpr std::string_view kGrafted =
    "info/grafts alters the history, so fixes may be unknown; run git replace --convert-graft-file, and "
    "dejabug reads the real one";
constexpr std::string_view kPartial =
    "some past files are not in this clone and were skipped; if it is a partial clone, clone again without "
    "--filter, or with git 2.36 or later run git fetch --refetch --no-filter";

// A repository with its settings: what every command on history starts from.
struct Project {
  Project() = default;
  explicit Project(const std::filesystem::path& folder) : repository(folder) {}

  Repository repository;
  Settings settings = read_settings(repository);
  Sources sources{repository, settings};
  bool in_hook = false;  // Then it never waits for an index, and keeps what the history lacks to itself.

  void reload_settings() { settings = read_settings(repository); }

  // Says on standard error what the history lacks.
  std::unique_ptr<Index> open_index(const std::vector<std::string>& tips, IndexNeeds needs = {});
  // For work that cannot start again: the index of HEAD, read through, and rebuilt if it is damaged.
  std::unique_ptr<Index> open_sound_index(const IndexNeeds& needs = {});
  // HEAD, or nothing before the first commit.
  std::vector<std::string> head();
  std::vector<std::string_view> gaps_in(const Index& index) const;
};

}  // namespace dejabug
