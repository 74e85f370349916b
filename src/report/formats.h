#pragma once

#include <string>
#include <vector>

#include "report/diagnostic.h"

namespace dejabug {

// What every command that reports can be written as.
struct Page {
  std::string command;  // Such as "check".
  std::string summary;
  std::vector<Diagnostic> diagnostics;
  std::vector<Skipped> skipped;
  std::vector<std::string> notices;

  std::string title() const { return "dejabug " + command; }
};

inline const std::vector<std::string> kPageFormats = {"lines", "sarif", "github", "gitlab", "markdown"};

// `format` is one of kPageFormats. Where it has no place for what was skipped, that goes to standard error.
std::string format_page(const Page& page, std::string_view format);

std::string to_sarif(const Page& page);

}  // namespace dejabug
