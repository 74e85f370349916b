#include "git/project_files.h"

#include "base/error.h"
#include "base/text.h"

namespace dejabug {

std::optional<std::string> read_project_file(Repository& repository, const std::string& path) {
  constexpr size_t kMaxBytes = size_t{256} << 20;
  const std::filesystem::path& root = repository.work_tree();
  if (!root.empty() && std::filesystem::exists(root / path)) {
    const std::filesystem::path inside = std::filesystem::canonical(root / path).lexically_relative(root);
    if (inside.empty() || *inside.begin() == ".." || *inside.begin() == ".git")
      throw Error("{} leads outside the project", path);
    return read_text(root / inside);
  }
  // A sparse checkout may leave out files in folders, but keeps those at the root.
  if (!root.empty() && path.find('/') == std::string::npos) return std::nullopt;
  std::optional<GitObject> blob =
      repository.read("HEAD:" + std::filesystem::path(path).lexically_normal().string(), kMaxBytes);
  if (blob && blob->size > kMaxBytes) throw Error("{} is larger than {} MB", path, kMaxBytes >> 20);
  return blob ? std::optional(decode_text(std::move(blob->content))) : std::nullopt;
}

std::string read_named_file(Repository& repository, const std::string& path) {
  std::optional<std::string> text = read_project_file(repository, path);
  if (!text) throw Error("{} names {}, which does not exist", kSettingsFile, path);
  return std::move(*text);
}

Settings read_settings(Repository& repository) {
  return Settings::parse(read_project_file(repository, std::string(kSettingsFile)).value_or(""));
}

}  // namespace dejabug
