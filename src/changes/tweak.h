// Cuts an edit into the smallest parts that can be looked for elsewhere.
//
// A whole edit is seldom repeated: its second making shares one changed line or one added guard with the
// first, and little else.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "changes/edit.h"

namespace dejabug {

using TokenList = std::vector<const Token*>;

// The functions must outlive it.
struct Tweak {
  enum Kind : uint8_t {
    Changed,   // One statement became a similar one.
    Replaced,  // Some statements went; `added` holds whatever took their place.
    Inserted,
  };

  Kind kind = Changed;
  uint32_t edit = 0;
  Range removed;  // Statements. For an insertion, the empty gap.
  Range added;
  uint32_t old_lead = kNone;  // The statement that says most on each side; kNone where there is none.
  uint32_t new_lead = kNone;
  TokenList gone;
  TokenList novel;
  TokenList phrase;  // Of a changed statement, the old tokens around the change, out to a name.
  // Of a changed statement, the name of the innermost call around the change. May be null.
  const Token* callee = nullptr;
  uint32_t identity = 0;  // The same wherever the tweak is made.
  uint32_t pattern = 0;   // As `identity`, but it tells `<` to `<=` at one call from that at another.
  uint32_t reverse = 0;   // The pattern of the tweak that takes it back.
};

// Logging counts only in edits that change nothing else.
std::vector<Tweak> tweaks_of(const Function& before, const Function& after, std::span<const Edit> edits);

// At most 24, the smallest: a function with more was rewritten, and only its small parts recur.
std::vector<Tweak> fewest_tweaks(std::vector<Tweak> tweaks);

// The identities and patterns under which history remembers the tweaks; sorted and distinct. Each statement
// that they add or remove has one, so that a guard is still known when it comes with other code.
std::vector<uint32_t> tweak_terms(const Function& before, const Function& after, std::span<const Edit> edits);

// From 0 to 1: the weight of the tokens that two statements share, in any order.
double likeness(const Function& a, uint32_t in_a, const Function& b, uint32_t in_b);

bool is_callee(const Function& function, const Token& token);

}  // namespace dejabug
