#pragma once

#include <cstdlib>
#include <string>

namespace dejabug {

// An empty variable counts as unset.
inline std::string environment_or(const char* name, std::string otherwise = "") {
  const char* value = std::getenv(name);
  return value == nullptr || *value == '\0' ? std::move(otherwise) : value;
}

}  // namespace dejabug
