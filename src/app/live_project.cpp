#include "app/live_project.h"

#include <algorithm>
#include <set>

#include "base/hash.h"
#include "base/text.h"

namespace dejabug {
namespace {

namespace fs = std::filesystem;

constexpr size_t kMostFilesAtOnce = 50;

std::string stamp_of(const fs::path& file) {
  std::error_code ignored;
  return fmt::format("{}:{} ", fs::last_write_time(file, ignored).time_since_epoch().count(),
                     fs::file_size(file, ignored));
}

// Puts what is known of the other files around a report on those at `paths`.
Report with_others(Report fresh, Report old, const std::vector<std::string>& paths, size_t leads) {
  const auto keep = [&](auto& from, auto& into, const auto& path_of) {
    for (auto& item : from) {
      if (!std::ranges::binary_search(paths, path_of(item))) into.push_back(std::move(item));
    }
  };
  const auto edited_file = [](const Finding& finding) -> const std::string& { return finding.place.path; };
  const auto own_file = [](const auto& item) -> const std::string& { return item.path; };
  keep(old.findings, fresh.findings, edited_file);
  keep(old.leads, fresh.leads, edited_file);
  keep(old.functions, fresh.functions, own_file);
  keep(old.skipped, fresh.skipped, own_file);
  // The latest edit's leads stay first.
  keep_leads(fresh, leads);
  fresh.left_out = old.left_out;
  return fresh;
}

}  // namespace

std::string LiveProject::settings_stamp() const {
  const Repository& repository = project_.repository;
  std::string stamp =
      stamp_of(repository.work_tree() / kSettingsFile) + stamp_of(repository.common_dir() / "shallow");
  for (const fs::path& file : files_behind_rules(repository, project_.settings)) stamp += stamp_of(file);
  return stamp;
}

LiveProject::Visit::Visit(LiveProject& live) : project(live.project_) {
  if (live.settings_stamp() == live.stamp_) return;
  project.close_index();
  project.reload_settings();
  live.stamp_ = live.settings_stamp();
  live.indexed_base_.clear();
}

LiveProject::Visit::~Visit() {
  if (project.kept_index() != nullptr && project.kept_index()->is_exclusive()) project.close_index();
}

Subject LiveProject::subject(const Buffers& buffers) {
  Subject subject = work_tree_.subject(buffers);
  if (subject.base != indexed_base_) {
    project_.sources.set_memory(Sources::Memory::Large);
    project_.with_sound_index([&] { project_.recall(subject.base, subject.tips); });
    project_.sources.set_memory(Sources::Memory::Small);
    indexed_base_ = subject.base;
  }
  return subject;
}

// Sorted.
std::vector<std::string> LiveProject::stale_paths(const FileChanges& files) const {
  FileChanges differing;
  std::ranges::set_symmetric_difference(files, last_->files, std::back_inserter(differing),
                                        [](const FileChange& a, const FileChange& b) {
                                          return std::tie(a.path, a.new_blob) < std::tie(b.path, b.new_blob);
                                        });
  std::set<std::string> edited;
  for (const FileChange& change : differing) edited.insert(change.path);
  std::set<std::string> stale = edited;
  for (const auto& [from, to] : related_) {
    if (edited.contains(from) || edited.contains(to)) stale.insert({from, to});
  }
  return {stale.begin(), stale.end()};
}

const Report& LiveProject::check(const Buffers& buffers, std::optional<size_t> leads) {
  Subject change = subject(buffers);
  const std::string baseline =
      read_project_file(project_.repository, std::string(kBaselineFile)).value_or("");
  const std::string occasion =
      fmt::format("{} {} {} {}", change.base, stamp_, hash_bytes(baseline), leads.value_or(SIZE_MAX));
  const bool is_comparable = last_ && last_->occasion == occasion;
  const std::vector<std::string> stale =
      is_comparable ? stale_paths(change.files) : std::vector<std::string>();
  if (is_comparable && stale.empty()) return last_->report;
  // A file that is back as in HEAD may again be a copy of any edit, and attributes bear on every file.
  const auto bears_on_all = [&](const std::string& path) {
    const auto is_in = [&](const FileChanges& files) {
      return std::ranges::binary_search(files, path, {}, &FileChange::path);
    };
    return path.ends_with(".gitattributes") || (is_in(last_->files) && !is_in(change.files));
  };
  if (change.files.size() > kMostFilesAtOnce && stale.size() <= kMostFilesAtOnce &&
      std::ranges::none_of(stale, bears_on_all))
    change.paths = stale;
  const ReviewOptions options{.settings = project_.settings, .leads = leads};
  std::optional<Verdict> old = std::exchange(last_, std::nullopt);
  Report report = dejabug::check(project_, change, options).report;
  if (!is_comparable) related_.clear();
  related_.merge(report.moves);
  for (const std::vector<Finding>* list : {&report.findings, &report.leads}) {
    for (const Finding& finding : *list) {
      for (const Place& copy : finding.copies) related_.emplace(finding.place.path, copy.path);
    }
  }
  if (old && !change.paths.empty())
    report = with_others(std::move(report), std::move(old->report), stale, options.shown_leads());
  return last_.emplace(occasion, std::move(change.files), std::move(report)).report;
}

}  // namespace dejabug
