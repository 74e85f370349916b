// The words by which a commit's message speaks of a bug. The first group of each pattern is what a reader is
// shown.
#pragma once

#include "base/pattern.h"

namespace dejabug::fix_words {

// "Fix" and "bug", in the common languages of commit messages and in gitmoji.
const Pattern& fix();
// What users saw: "crash", "wrong".
const Pattern& symptom();
// Words that fixes use more than other commits do: "missing", "should".
const Pattern& complaint();
// How a bug or its remedy is described: "does not close", "ensure".
const Pattern& misbehaviour();
// Words that features use too: "when", "error".
const Pattern& faint_hint();
// How a body tells of a bug: "could cause", "introduced in".
const Pattern& story();
// A first word such as "add" or "improve".
const Pattern& feature();
// Work on the code's looks or speed: "typo", "unused".
const Pattern& chore();
// A label such as "feat:" or its gitmoji.
const Pattern& other_label();

}  // namespace dejabug::fix_words
