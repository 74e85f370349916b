#include "history/version_reader.h"

namespace dejabug {

std::vector<PlacedFunction> VersionReader::instances(const History& history, uint32_t version,
                                                     const std::string& object, std::string_view path) {
  const Version& wanted = history.versions()[version];
  std::vector<PlacedFunction> found =
      sources_.functions(*sources_.file(object, *language_of_path(path)), history.string(wanted.name))
          .functions;
  std::erase_if(found, [&](const PlacedFunction& placed) { return placed->content != wanted.content; });
  return found;
}

FunctionPointer VersionReader::code(const Ancestry& ancestry, uint32_t version) {
  const History& history = ancestry.history();
  const Change* change = ancestry.producer(version, kNone, kNone);
  if (change == nullptr) return nullptr;
  return code_in(history, version, history.id(change->commit), history.string(change->path));
}

FunctionPointer VersionReader::code_in(const History& history, uint32_t version, const std::string& commit,
                                       std::string_view path) {
  const auto load = [&] {
    const std::vector<PlacedFunction> found =
        instances(history, version, fmt::format("{}:{}", commit, path), path);
    return Loaded{found.empty() ? nullptr : found.front().function};
  };
  return loaded_.get(version, load)->function;
}

}  // namespace dejabug
