// Findings and clone groups in the one form that the formats for CI, editors and browsers are made from.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "clones/groups.h"
#include "detect/findings.h"
#include "report/excerpt.h"
#include "report/file_edit.h"

namespace dejabug {

struct Location {
  std::string path;
  uint32_t start_line = 1;
  uint32_t end_line = 1;
  std::string label;
};

// A titled piece of code that owns its text.
struct Panel {
  struct Row {
    ExcerptLine::Mark mark;
    uint32_t old_number;
    uint32_t new_number;
    std::string text;
  };

  std::string title;
  std::vector<Row> rows;
  bool side_by_side = false;

  Panel(std::string heading, const Excerpt& excerpt, bool two_sides = false);
};

struct Diagnostic {
  std::string rule;  // A finding's kind, or "clone".
  std::string tag;   // What a reader would filter by: the kind, or a clone's type.
  bool is_warning = true;
  Location location;
  std::string message;
  std::vector<std::string> details;
  std::vector<Location> related;
  std::vector<LineEdit> edits;
  std::vector<Panel> panels;
  std::string id;  // For `dismiss`; empty where there is none.
  // Only for a page:
  std::string patch;
  std::string why_no_patch;
  std::vector<std::string> texts;  // Of a clone group, the code at each place.
  std::string fingerprint;         // Survives moved lines and renamed files; unique within a report.

  // The message, its details and related places, on one line.
  std::string full_message() const;
};

enum class Audience : uint8_t { Program, Browser };

std::vector<Diagnostic> diagnostics_of(const Report& report, Sources& sources,
                                       Audience audience = Audience::Program);

// Turns a corpus path into the one to show.
using ShownPath = std::function<std::string(const std::string&)>;

// The first `with_panels` get a diff of two copies. For a browser, all get the texts of all.
std::vector<Diagnostic> diagnostics_of(const Corpus& corpus, const Clones& clones, size_t with_panels,
                                       const ShownPath& shown_path, Audience audience);

}  // namespace dejabug
