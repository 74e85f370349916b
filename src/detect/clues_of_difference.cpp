// Whether what tells the two places apart bears on the edit.
//
// Many fixes mend a slip of copy and paste, and so make a function less like its sibling: `removeKey` stops
// calling `hasIndex`, which `removeIndex` rightly still calls. The words of names give that away.

#include <algorithm>

#include "base/hash.h"
#include "base/measures.h"
#include "clones/lcs.h"
#include "detect/clues.h"

namespace dejabug {
namespace {

constexpr uint32_t kAround = 5;  // Statements.

using HashedWords = std::vector<uint32_t>;

void add_words(std::string_view text, HashedWords& words) {
  for_each_word_of_name(text, [&](std::string_view word) {
    constexpr char kToLowerCase = 0x20;
    constexpr size_t kStem = 4;  // So that `entity` meets `entities`.
    uint64_t hash = 0;
    for (const char byte : word.substr(0, kStem))
      hash = (hash * 131) + static_cast<unsigned char>(byte | kToLowerCase);
    if (word.size() > 1) words.push_back(fold(mix(hash, 0)));
  });
}

HashedWords sorted(HashedWords words) {
  std::ranges::sort(words);
  words.erase(std::ranges::unique(words).begin(), words.end());
  return words;
}

HashedWords without(const HashedWords& words, const HashedWords& others) {
  HashedWords rest;
  std::ranges::set_difference(words, others, std::back_inserter(rest));
  return rest;
}

// A local that the target has under another name says nothing.
HashedWords words_of_tokens(const Function& function, const TokenList& tokens, const Site& site) {
  HashedWords words;
  for (const Token* token : tokens) {
    const Token* theirs = token->role == Role::Local ? site.counterpart(token->hash) : nullptr;
    if (token->role != Role::Syntax && (theirs == nullptr || theirs->hash == token->hash))
      add_words(function.spelling(*token), words);
  }
  return sorted(std::move(words));
}

HashedWords words_of_texts(std::initializer_list<std::string_view> texts) {
  HashedWords words;
  for (const std::string_view text : texts) add_words(text, words);
  return sorted(std::move(words));
}

// The text of the statements, with the comments before them.
std::string_view text_of(const Function& function, Range statements) {
  const Range tokens = function.token_range(statements);
  if (tokens.empty()) return {};
  const uint32_t begin = tokens.begin == 0 ? 0 : function.tokens[tokens.begin - 1].bytes.end;
  return std::string_view(function.text).substr(begin, function.tokens[tokens.end - 1].bytes.end - begin);
}

void read_words(const Pairing& pair, const Contrast& contrast, Evidence& evidence) {
  const HashedWords old_words = words_of_tokens(pair.before, pair.tweak.gone, pair.spot.site);
  const HashedWords new_words = words_of_tokens(pair.after, pair.tweak.novel, pair.spot.site);
  const HashedWords novel = without(new_words, old_words);
  const HashedWords gone = without(old_words, new_words);
  evidence.set(Clue::kSuitsSourceName, common_part(novel, contrast.source_name).size());
  evidence.set(Clue::kSuitsSourceCode, common_part(novel, contrast.source_code).size());
  evidence.set(Clue::kSuitsTargetName, common_part(gone, contrast.target_name).size());
  evidence.set(Clue::kSuitsTargetCode, common_part(gone, contrast.target_code).size());
  const HashedWords written =
      words_of_texts({text_of(pair.after, pair.precedent.code->edits[pair.tweak.edit].added)});
  evidence.set(Clue::kCommentSuitsSource, common_part(written, contrast.source_name).size());
}

void read_values(const Pairing& pair, const Contrast& contrast, Evidence& evidence) {
  const auto has = [](std::span<const Token> tokens, uint32_t hash) {
    return std::ranges::find(tokens, hash, &Token::hash) != tokens.end();
  };
  constexpr size_t kMaxValues = 16;
  std::vector<uint32_t> ours;
  std::vector<uint32_t> theirs;
  for (const Token* token : pair.tweak.novel.empty() ? pair.tweak.gone : pair.tweak.novel) {
    if ((token->role != Role::Name && token->role != Role::Local) || ours.size() == kMaxValues ||
        std::ranges::count(ours, token->hash) > 0)
      continue;
    const Token* counterpart = pair.spot.site.counterpart(token->hash);
    ours.push_back(token->hash);
    theirs.push_back(counterpart != nullptr ? counterpart->hash : token->hash);
    evidence.add(Clue::kSourceOnlyNames,
                 has(pair.before.tokens, token->hash) && !has(pair.code.tokens, theirs.back()));
  }
  const auto count_users = [&](const Function& function, Range range, const std::vector<uint32_t>& values) {
    return std::ranges::count_if(
        std::span(function.statements).subspan(range.begin, range.size()), [&](const Statement& statement) {
          return std::ranges::any_of(
              values, [&](uint32_t value) { return has(function.tokens_of(statement), value); });
        });
  };
  for (const Hunk& hunk : contrast.hunks)
    evidence.add(Clue::kDiffersInValues,
                 count_users(pair.before, hunk.removed, ours) + count_users(pair.code, hunk.added, theirs));
}

void read_surroundings(const Pairing& pair, Evidence& evidence) {
  const Edit& edit = pair.precedent.code->edits[pair.tweak.edit];
  // Where the whole edit would stand in the target.
  const uint32_t at = pair.spot.site.statements.begin;
  const uint32_t offset = std::min(
      (pair.tweak.kind == Tweak::Inserted ? pair.tweak.removed.begin : pair.spot.anchor) - edit.removed.begin,
      at);
  const Range there = {at - offset,
                       std::min(at - offset + edit.removed.size(), pair.code.all_statements().end)};
  const Range ours = widened(pair.before, edit.removed, kAround);
  const Range theirs = widened(pair.code, there, kAround);
  const Shared shared = shared_tokens(pair, ours, widened(pair.after, edit.added, kAround), theirs);
  evidence.set(Clue::kNearbySimilarity, shared.similarity);
  evidence.set(Clue::kNearerToNewNearby, shared.nearer_to_new);
  const auto count_lone = [](const Function& function, Range range, const Function& other) {
    return std::ranges::count_if(std::span(function.statements).subspan(range.begin, range.size()),
                                 [&](const Statement& statement) { return count_of(other, statement) == 0; });
  };
  evidence.set(Clue::kExtraNearby, count_lone(pair.code, theirs, pair.before));
  evidence.set(Clue::kLackingNearby, count_lone(pair.before, ours, pair.code));
  const auto is_equal = [&](size_t index, size_t target_index) {
    const auto key_at = [](const Function& function, size_t position) {
      return position < function.statements.size() ? function.statements[position].key : 0;
    };
    return key_at(pair.before, index) == key_at(pair.code, target_index) ? 1 : 0;
  };
  evidence.set(Clue::kEditBounds,
               is_equal(edit.removed.begin - 1, there.begin - 1) + is_equal(edit.removed.end, there.end));
  const uint32_t matched = pair.code.statements[pair.spot.matched].key;
  evidence.set(Clue::kIsNewCode, std::ranges::any_of(pair.precedent.code->edits, [&](const Edit& one) {
                 return std::ranges::count(
                            std::span(pair.after.statements).subspan(one.added.begin, one.added.size()),
                            matched, &Statement::key) > 0;
               }));
}

}  // namespace

Contrast::Contrast(const Pairing& pair) {
  const HashedWords source = words_of_texts({pair.after.name, pair.precedent.code->path});
  const HashedWords target = words_of_texts({pair.code.name, pair.target.path});
  const HashedWords source_own = words_of_texts({pair.after.short_name()});
  const HashedWords target_own = words_of_texts({pair.code.short_name()});
  source_name = without(source, target);
  target_name = without(target, source);
  // A word of the class or folder does not hide the same word in the function's own name.
  std::ranges::copy(without(source_own, target_own), std::back_inserter(source_name));
  std::ranges::copy(without(target_own, source_own), std::back_inserter(target_name));
  source_name = sorted(std::move(source_name));
  target_name = sorted(std::move(target_name));
  constexpr size_t kMaxStatements = 400;
  if (pair.before.statements.size() + pair.code.statements.size() > 2 * kMaxStatements) return;
  hunks = diff(pair.before.hashes(&Statement::exact), pair.code.hashes(&Statement::exact));
  HashedWords ours;
  HashedWords theirs;
  for (const Hunk& hunk : hunks) {
    add_words(text_of(pair.before, hunk.removed), ours);
    add_words(text_of(pair.code, hunk.added), theirs);
  }
  ours = sorted(std::move(ours));
  theirs = sorted(std::move(theirs));
  source_code = without(ours, theirs);
  target_code = without(theirs, ours);
  hunks = diff(pair.before.hashes(&Statement::key), pair.code.hashes(&Statement::key));
}

Shared shared_tokens(const Pairing& pair, Range before, Range after, Range target) {
  const auto keys = [](const Function& function, Range range) {
    return hashes_of(essential_tokens(function, range), &Token::key);
  };
  const std::vector<uint32_t> old_keys = keys(pair.before, before);
  const std::vector<uint32_t> new_keys = keys(pair.after, after);
  const std::vector<uint32_t> theirs = keys(pair.code, target);
  const LcsPattern pattern(theirs);
  const auto size = [](const std::vector<uint32_t>& list) { return static_cast<double>(list.size()); };
  const auto distance_to = [&](const std::vector<uint32_t>& ours) {
    return size(ours) + size(theirs) - (2.0 * static_cast<double>(pattern.length_with(ours)));
  };
  const double to_old = distance_to(old_keys);
  double changed = 0;
  for (const Tweak& tweak : pair.precedent.code->tweaks) {
    if (touches(tweak.removed, before))
      changed += static_cast<double>(tweak.gone.size() + tweak.novel.size());
  }
  return {1 - ratio(to_old, size(old_keys) + size(theirs)),
          std::clamp(ratio(to_old - distance_to(new_keys), changed), -1.0, 1.0)};
}

void read_difference(const Pairing& pair, const Contrast& contrast, Evidence& evidence) {
  read_words(pair, contrast, evidence);
  read_values(pair, contrast, evidence);
  read_surroundings(pair, evidence);
}

}  // namespace dejabug
