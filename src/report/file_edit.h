#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/json.h"
#include "detect/findings.h"

namespace dejabug {

// Whole lines of a file, counted from 0, and their new text, with the file's own line ends.
struct LineEdit {
  std::string path;
  Range lines;
  std::string text;
};

// The lines that a place's suggestion changes. None where they are not UTF-8: JSON could not carry them.
std::vector<LineEdit> line_edits(const Place& place, Sources& sources);

// `suggestion` and `suggestion_range`; empty where there is none, or where it is not UTF-8.
Json suggestion_json(const Place& place);

}  // namespace dejabug
