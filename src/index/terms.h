// What the inverted indexes are searched by. The kinds of terms never collide but by chance.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "changes/edit.h"

namespace dejabug {

// Sorted and distinct.
using Terms = std::vector<uint32_t>;

// Terms of past fixes.

// The statements in some ranges, and `reach` neighbours on each side.
Terms site_terms(const Function& function, std::span<const Range> ranges, uint32_t reach);
Terms fix_site_terms(const Function& before, std::span<const Edit> edits);
// Each name in some ranges of statements, with the two tokens after it.
Terms phrase_terms(const Function& function, std::span<const Range> ranges);
// For each statement that the edits changed, the phrase term nearest to the change.
Terms fix_phrase_terms(const Function& before, const Function& after, std::span<const Edit> edits);
// All distinctive statements.
Terms body_terms(const Function& function);
// Stands for all that changed between two versions of a named function, whatever else it holds.
uint32_t edit_term(const Function& before, const Function& after, std::string_view name);
uint32_t function_term(std::string_view path, std::string_view name);
// Names and pairs of names, for the paper's retrieval by text.
Terms text_terms(const Function& function);

// Terms of versions: what a function holds.

uint32_t statement_term(const Statement& statement);
uint32_t name_term(const Token& name);
uint32_t name_term(std::string_view name);
// The statements and names that `function` holds and `other` does not. `other` may be null.
Terms terms_only_in(const Function& function, const Function* other);

}  // namespace dejabug
