#include "patch/suggestion.h"

#include <algorithm>
#include <set>

#include "base/text.h"
#include "patch/fit.h"
#include "patch/layout.h"
#include "syntax/extract.h"

namespace dejabug {
namespace {

using Aligned = std::map<uint32_t, uint32_t>;

bool has_brace(const Function& function, uint32_t statement) {
  const Range tokens = function.statements[statement].tokens;
  return !tokens.empty() && function.tokens[tokens.end - 1].filler &&
         is_any(function.spelling(function.tokens[tokens.end - 1]), {"{", "}"});
}

std::string declaring_words(const Function& function, uint32_t statement) {
  std::string text;
  for (const Token& token : function.tokens_of(function.statements[statement])) {
    if (token.declares) return text;
    if (token.filler) text.append(function.spelling(token)).append(" ");
  }
  return "";
}

// New braces, or `let` for `const`, make no edit of their own, but an edit may need them.
void add_filler_changes(const EditedFunction& source, const Function& target, const Aligned& aligned,
                        std::vector<Replacement>& replacements) {
  std::vector<Hunk> hunks;
  for (const Edit& edit : edits_between(source.before, source.after))
    hunks.push_back({edit.removed, edit.added});
  const std::vector<uint32_t> in_after = partners(hunks, source.before.statements.size());
  for (const auto& [ours, theirs] : aligned) {
    const uint32_t later = in_after[ours];
    if (later == kNone || ours == 0) continue;
    const bool gains_brace =
        !has_brace(source.before, ours) && has_brace(source.after, later) && !has_brace(target, theirs);
    const std::string words = declaring_words(source.before, ours);
    if (gains_brace ||
        (words != declaring_words(source.after, later) && words == declaring_words(target, theirs)))
      replacements.push_back({{ours, ours + 1}, {later, later + 1}, {theirs, theirs + 1}});
  }
}

// Null unless the text parses into just the tokens and statements that were meant, with every remark kept.
std::unique_ptr<Function> parse_as_meant(const EditedFunction& source, const Function& target,
                                         std::span<const Replacement> replacements, const Merged& merged) {
  std::vector<uint32_t> expected;
  const auto expect = [&](const Function& function, Range range) {
    for (uint32_t index = range.begin; index < range.end; ++index)
      expected.push_back(function.statements[index].shape);
  };
  uint32_t kept_to = 0;
  for (const Replacement& replacement : replacements) {
    expect(target, {kept_to, replacement.target.begin});
    expect(source.after, replacement.added);
    kept_to = replacement.target.end;
  }
  expect(target, {kept_to, target.all_statements().end});
  std::unique_ptr<Function> result;
  try {
    const FunctionPointer parsed = extract_again(target, merged.text);
    if (!parsed) return nullptr;
    result = std::make_unique<Function>(*parsed);
  } catch (const Error&) {
    return nullptr;
  }
  result->name = target.name;
  // The signature is left out: outside its class, a function may lose or gain a name.
  const bool is_as_meant =
      (!result->has_errors || target.has_errors) && result->text == merged.text &&
      result->tokens.size() == merged.origins.size() && remarks_of(*result) == remarks_of(target) &&
      std::ranges::equal(std::span(expected).subspan(1), std::span(result->statements).subspan(1), {}, {},
                         &Statement::shape);
  return is_as_meant ? std::move(result) : nullptr;
}

// Null if no token starts there.
const Token* token_at(const Function& function, uint32_t offset) {
  const auto found =
      std::ranges::lower_bound(function.tokens, offset, {}, [](const Token& t) { return t.bytes.begin; });
  return found != function.tokens.end() && found->bytes.begin == offset ? &*found : nullptr;
}

// Those that refer to something outside the function.
std::vector<Mention> outward_mentions(const Function& function) {
  const Words& words = function.language->words;
  std::vector<Mention> mentions = mentions_in(*function.language, function.text);
  std::erase_if(mentions, [&](const Mention& mention) {
    const Token* token = token_at(function, mention.offset);
    const bool is_own_name = mention.name == function.short_name() && token != nullptr && token->filler;
    if (token == nullptr || is_own_name) return true;
    const bool is_label = (mention.next == ":" && is_any(mention.previous, {";", "{", "}"})) ||
                          is_listed(words.jumps, mention.previous);
    return token->role == Role::Name ? mention.is_key || is_label || is_listed(words.self, mention.name)
                                     : token->role == Role::Local || words.header_of(mention.name).empty();
  });
  return mentions;
}

// Fills in what `result` uses and `target` does not, and the reverse. `source_receiver` names a mention's
// receiver.
template <class Receiver>
void compare_names(const Function& target, const Function& result, const Receiver& source_receiver,
                   Suggestion& suggestion) {
  const auto name_of = [](const Mention& mention) {
    return std::tuple(mention.name, mention.is_member, mention.receiver);
  };
  std::map<decltype(name_of({})), std::set<int>> known;
  std::set<std::string_view> dropped;
  for (const Mention& mention : outward_mentions(target)) {
    known[name_of(mention)].insert(mention.arguments);
    if (!mention.is_member) dropped.insert(mention.name);
  }
  for (const Mention& mention : outward_mentions(result)) {
    dropped.erase(mention.name);
    const auto found = known.find(name_of(mention));
    if (found != known.end() &&
        (mention.arguments == Mention::kNoCall || found->second.contains(mention.arguments)))
      continue;
    suggestion.needs.push_back({std::string(mention.name), mention.is_member, std::string(mention.receiver),
                                std::string(source_receiver(mention)), mention.arguments,
                                found != known.end()});
  }
  suggestion.dropped_names = {dropped.begin(), dropped.end()};
}

std::optional<Suggestion> suggest(const EditedFunction& source, const Function& target,
                                  std::vector<Replacement> replacements, const Aligned& aligned) {
  add_filler_changes(source, target, aligned, replacements);
  std::ranges::stable_sort(replacements, {}, [](const Replacement& r) {
    return std::tuple(r.target.begin, r.target.end, r.added.begin);
  });
  const auto overlap = [](const Replacement& a, const Replacement& b) {
    return a.target.end > b.target.begin || a.added.end > b.added.begin;
  };
  if (std::ranges::adjacent_find(replacements, overlap) != replacements.end()) return std::nullopt;
  const std::optional<Merged> merged = merge_tokens(source, target, replacements, aligned);
  if (!merged || merged->text == target.text) return std::nullopt;
  const std::unique_ptr<Function> result = parse_as_meant(source, target, replacements, *merged);
  if (!result || !fits(source, target, *result, merged->origins)) return std::nullopt;

  Suggestion suggestion{merged->text};
  for (size_t i = 0; i < merged->origins.size(); ++i) {
    if (merged->origins[i].is_added) suggestion.added_text += result->spelling(result->tokens[i]);
  }
  const std::vector<Mention> in_source = mentions_in(*source.after.language, source.after.text);
  const auto source_receiver = [&](const Mention& mention) {
    const auto [origin, is_added] =
        merged->origins[token_at(*result, mention.offset) - result->tokens.data()];
    const auto found =
        is_added ? std::ranges::find(in_source, source.after.tokens[origin].bytes.begin, &Mention::offset)
                 : std::ranges::find(in_source, mention.name, &Mention::name);
    // A member that the target alone has, or that the edit renamed, has no witness in the source.
    return found != in_source.end() && found->name == mention.name ? found->receiver : mention.receiver;
  };
  compare_names(target, *result, source_receiver, suggestion);
  return suggestion;
}

}  // namespace

std::optional<Suggestion> carry_over(const EditedFunction& source, const Match& match, const Function& target,
                                     const Site* shown) {
  std::vector<Replacement> replacements;
  Aligned aligned;
  for (uint32_t edit = 0; edit < source.edits.size(); ++edit) {
    const auto best = std::ranges::find(match.sites, edit, &Site::edit);
    if (best == match.sites.end()) return std::nullopt;
    const Site& site = shown != nullptr && shown->edit == edit ? *shown : *best;
    if (!site.same_shape || (site.statements.empty() && site.adjacent == 0)) return std::nullopt;
    replacements.push_back({source.edits[edit].removed, source.edits[edit].added, site.statements});
    aligned.insert(site.aligned.begin(), site.aligned.end());
  }
  return suggest(source, target, std::move(replacements), aligned);
}

std::optional<Suggestion> take_back(const Function& current, const Function& earlier) {
  if (current.tree.empty()) {
    if (remarks_of(current) != remarks_of(earlier)) return std::nullopt;
    Suggestion suggestion{earlier.text};
    compare_names(current, earlier, [](const Mention& mention) { return mention.receiver; }, suggestion);
    return suggestion;
  }
  const std::vector<Edit> edits = edits_between(current, earlier);
  std::vector<Replacement> replacements;
  replacements.reserve(edits.size());
  for (const Edit& edit : edits) replacements.push_back({edit.removed, edit.added, edit.removed});
  Aligned aligned;
  for (uint32_t statement = 0; statement < current.statements.size(); ++statement)
    aligned[statement] = statement;
  return suggest({current, earlier, edits}, current, std::move(replacements), aligned);
}

}  // namespace dejabug
