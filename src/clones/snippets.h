#pragma once

#include "base/json.h"
#include "base/text.h"
#include "syntax/extract.h"

namespace dejabug {

// The code under `key` of an object that also names its "language".
inline PlacedFunction snippet_in(const Json& object, const char* key) {
  const std::string name = object.at("language");
  const Language* language = language_named(name);
  if (language == nullptr) throw Error("unknown language '{}'", name);
  return {in_context(key, [&] { return extract_snippet(*language, decode_text(object.at(key))); }), 1};
}

}  // namespace dejabug
