#include "upstream/osv.h"

#include <algorithm>

#include "base/error.h"
#include "base/json.h"
#include "base/pattern.h"
#include "base/text.h"

namespace dejabug {
namespace {

// Empty where the field is absent, or of another type.
std::span<const Json> list_in(const Json& object, const char* key) {
  const auto found = object.find(key);
  return found != object.end() && found->is_array() ? found->get_ref<const Json::array_t&>()
                                                    : std::span<const Json>();
}

std::string text_in(const Json& object, const char* key) {
  const auto found = object.find(key);
  return found != object.end() && found->is_string() ? found->get<std::string>() : "";
}

Advisory advisory_of(const Json& record) {
  static const Pattern hash("^([0-9a-f]{7,64})$");
  static const Pattern link(R"((?:/commits?/|[?;&](?:id|h)=|/\+/)([0-9a-f]{7,64})\b)");
  Advisory advisory{{text_in(record, "id")}};
  if (advisory.ids.front().empty()) throw Error("this is no OSV record: it has no id");
  for (const Json& alias : list_in(record, "aliases")) {
    if (alias.is_string()) advisory.ids.push_back(alias);
  }
  const auto add = [&](const std::string& text, const Pattern& form) {
    if (std::string id; RE2::PartialMatch(lower_case(text), form, &id)) advisory.commits.push_back(id);
  };
  for (const Json& reference : list_in(record, "references")) {
    if (text_in(reference, "type") == "FIX") add(text_in(reference, "url"), link);
  }
  for (const Json& affected : list_in(record, "affected")) {
    for (const Json& range : list_in(affected, "ranges")) {
      if (text_in(range, "type") != "GIT") continue;
      for (const Json& event : list_in(range, "events")) add(text_in(event, "fixed"), hash);
    }
  }
  return advisory;
}

}  // namespace

std::vector<Advisory> parse_osv(std::string_view json) {
  const Json root = parse_json(json);
  const std::span<const Json> records = root.is_array()          ? root.get_ref<const Json::array_t&>()
                                        : root.contains("vulns") ? list_in(root, "vulns")
                                                                 : std::span(&root, 1);
  std::vector<Advisory> advisories;
  for (const Json& record : records) {
    if (text_in(record, "withdrawn").empty()) advisories.push_back(advisory_of(record));
  }
  return advisories;
}

std::vector<Advisory> read_osv(const std::filesystem::path& path) {
  namespace fs = std::filesystem;
  std::vector<fs::path> files;
  if (fs::is_directory(path)) {
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(path)) {
      if (entry.is_regular_file() && lower_case(entry.path().extension().string()) == ".json")
        files.push_back(entry);
    }
    if (files.empty()) throw Error("{} holds no .json file", path.string());
  } else {
    files.push_back(path);
  }
  std::ranges::sort(files);
  std::vector<Advisory> advisories;
  for (const fs::path& file : files) {
    const std::string text = read_text(file);
    if (text.starts_with("PK\3\4"))
      throw Error("{} is a zip file; unpack it and name the folder", file.string());
    std::ranges::move(in_context(file.string(), [&] { return parse_osv(text); }),
                      std::back_inserter(advisories));
  }
  return advisories;
}

}  // namespace dejabug
