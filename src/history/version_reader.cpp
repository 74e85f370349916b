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
  const auto load = [&] {
    const std::string_view path = history.string(change->path);
    const std::vector<PlacedFunction> found =
        instances(history, version, fmt::format("{}:{}", history.id(change->commit), path), path);
    return Loaded{found.empty() ? nullptr : found.front().function};
  };
  return loaded_.get(version, load)->function;
}

}  // namespace dejabug
