#pragma once

#include <string>
#include <vector>

#include "git/project_files.h"
#include "index/knowledge.h"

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

  // What the `tips` know, for a change that is made on `base`, which may be empty. The index stays open, and
  // serves later calls about the same commits or their ancestors.
  const Knowledge& recall(const std::string& base, const std::vector<std::string>& tips,
                          const IndexNeeds& needs = {});
  // Runs `work`, which may call `recall`; if it finds the index damaged, once more on a new one.
  void with_sound_index(const std::function<void()>& work);
  // Null unless `recall` keeps one open.
  const Index* kept_index() const { return kept_ ? kept_->index.get() : nullptr; }
  void close_index() { kept_.reset(); }

 private:
  struct Kept {
    explicit Kept(std::unique_ptr<Index> opened);

    std::unique_ptr<Index> index;
    Ancestry covered;
    Knowledge knowledge;
  };

  std::unique_ptr<Kept> kept_;
};

}  // namespace dejabug
