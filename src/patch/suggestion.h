// A suggested edit is right, or it is not offered. `carry_over` checks all that the function itself can tell;
// what it needs of the code around it is then for `VisibleNames` to confirm.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "match/matcher.h"
#include "syntax/mentions.h"

namespace dejabug {

// A name that an edit brings into a function, or calls in a new way.
struct Need {
  std::string name;
  bool is_member = false;
  std::string receiver;
  std::string source_receiver;  // What the edited function calls it.
  int arguments = Mention::kNoCall;
  bool only_arguments = false;  // The function uses the name already.
};

struct Suggestion {
  std::string text;  // Of the whole function, with the edit made.
  std::string added_text;
  std::vector<Need> needs;
  std::vector<std::string> dropped_names;  // The function no longer uses them.
  // Of the file, once the suggestion is confirmed.
  uint32_t column = 0;  // The bytes before the function on its first line.
  std::string_view line_end = "\n";
};

// The source's edits made in the target, in the target's own names and layout. Nothing unless all of them
// carry over. Where an edit has several sites, `shown` is the one to take.
std::optional<Suggestion> carry_over(const EditedFunction& source, const Match& match, const Function& target,
                                     const Site* shown = nullptr);

// The edit that gives `current`, a function or a definition, the code of `earlier` again.
std::optional<Suggestion> take_back(const Function& current, const Function& earlier);

}  // namespace dejabug
