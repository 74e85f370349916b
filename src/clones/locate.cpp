#include "clones/locate.h"

#include <absl/strings/numbers.h>
#include <absl/strings/str_replace.h>

#include <filesystem>

#include "syntax/source_file.h"

namespace dejabug {
namespace {

std::string choices(const std::vector<PlacedFunction>& functions) {
  constexpr size_t kListed = 8;
  std::string text;
  for (size_t i = 0; i < std::min(functions.size(), kListed); ++i) {
    text += fmt::format("{}{} at line {}", i == 0 ? "" : ", ", functions[i]->name, functions[i].start_line);
  }
  return functions.empty() ? "none" : text + (functions.size() > kListed ? ", ..." : "");
}

}  // namespace

LocatedFunction locate_function(const std::string& specifier) {
  // A path or a name may hold colons too.
  size_t colon = specifier.size();
  while (colon != std::string::npos && colon > 0 &&
         !std::filesystem::is_regular_file(specifier.substr(0, colon)))
    colon = specifier.rfind(':', colon - 1);
  if (colon == std::string::npos || colon == 0)
    throw Error("no file for '{}'; write FILE:LINE or FILE:NAME", specifier);
  const std::string path = specifier.substr(0, colon);
  const std::string name =
      absl::StrReplaceAll(specifier.substr(std::min(colon + 1, specifier.size())), {{"::", "."}});
  uint32_t line = 0;
  const bool by_line = absl::SimpleAtoi(name, &line);

  const std::vector<PlacedFunction> all = SourceFile::from_path(path).extract().functions;
  std::vector<PlacedFunction> found;
  for (const PlacedFunction& function : all) {
    const bool holds_line = line >= function.start_line && line <= function.end_line();
    const bool has_name = name.empty() ? !function->nested && function->kind == Function::Callable
                                       : function->name == name || function->name.ends_with("." + name);
    if (by_line ? holds_line : has_name) found.push_back(function);
  }
  if (found.empty()) throw Error("no function at {}; the file has {}", specifier, choices(all));
  if (found.size() > 1 && !by_line) throw Error("{} could be {}; write FILE:LINE", specifier, choices(found));
  return {path, found.back()};
}

}  // namespace dejabug
