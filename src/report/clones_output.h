#pragma once

#include <string>

#include "base/json.h"
#include "clones/groups.h"
#include "report/terminal.h"

namespace dejabug {

// A fragment's place and name.
struct Copy {
  const std::string& path;
  const std::string& function;
  uint32_t start_line;
  uint32_t end_line;

  Copy(const Corpus& corpus, const Fragment& fragment);
};

// Such as "3 copies of 40 lines, ST3 (0.82)".
std::string describe(const CloneGroup& group);

// The member to show beside the first: one that differs from it, if any does.
const Fragment& contrasting_member(const Corpus& corpus, const CloneGroup& group);

// The fragment's lines, read again from its file.
std::string text_of(const Corpus& corpus, const Fragment& fragment);

// What was searched, found and hidden.
std::string tally(const Corpus& corpus, const Clones& clones);

// Shows the first `limit` groups, each with where its copies differ.
void show_clones(Terminal& out, const Corpus& corpus, const Clones& clones, size_t limit);

Json to_json(const Corpus& corpus, const Clones& clones);

// One line of BigCloneEval's input.
std::string to_bigcloneeval(const Corpus& corpus, const Fragment& a, const Fragment& b);

}  // namespace dejabug
