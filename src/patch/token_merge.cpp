#include "patch/token_merge.h"

#include <algorithm>

#include "base/hash.h"
#include "base/text.h"
#include "patch/bindings.h"
#include "patch/layout.h"
#include "syntax/anatomy.h"

namespace dejabug {
namespace {

template <class Hash>
std::vector<uint32_t> token_hashes(const Function& function, Range tokens, const Hash& hash) {
  std::vector<uint32_t> hashes;
  for (const Token& token : std::span(function.tokens).subspan(tokens.begin, tokens.size()))
    hashes.push_back(fold(mix(0, hash(token))));
  return hashes;
}

class Merger {
 public:
  Merger(const EditedFunction& source, const Function& target, const std::map<uint32_t, uint32_t>& aligned)
      : old_(source.before),
        new_(source.after),
        target_(target),
        aligned_(aligned),
        bindings_(source, target, aligned),
        layout_(source.after, target),
        old_anatomy_(old_),
        new_anatomy_(new_) {}

  bool apply(const Replacement& replacement) {
    const Range removed = old_.token_range(replacement.removed);
    const Range added = new_.token_range(replacement.added);
    const Range theirs = target_.token_range(replacement.target);
    const std::vector<uint32_t> counterparts = counterparts_of(removed, theirs);
    if (calls_another(removed, counterparts)) return false;
    anchor_near(replacement);
    const std::vector<Hunk> hunks = diff(
        token_hashes(old_, removed, [&](const Token& token) { return bindings_.identity_of_old(token); }),
        token_hashes(new_, added, [&](const Token& token) { return bindings_.identity_of_new(token); }));
    for (const Hunk& hunk : hunks) {
      const Range gone = {removed.begin + hunk.removed.begin, removed.begin + hunk.removed.end};
      const Range come = {added.begin + hunk.added.begin, added.begin + hunk.added.end};
      const std::optional<Range> there = place_of(hunk.removed, counterparts, theirs);
      if (!there || there->begin < next_ ||
          !removes_the_same(gone, *there, std::span(counterparts).subspan(hunk.removed.begin)) ||
          has_already(come, removed, counterparts) || !replace(gone, come, *there))
        return false;
    }
    // Python has no token for the end of a block, so moving one is only a change of indentation.
    if (hunks.empty()) keep_until(theirs.begin);
    if (hunks.empty()) follow_nesting(removed.begin, added.begin);
    return true;
  }

  Merged finish() && {
    keep_until(static_cast<uint32_t>(target_.tokens.size()));
    merged_.text += pending_gap_.value_or("");
    return std::move(merged_);
  }

 private:
  // For each old token, the target's, or kNone. Only fillers can be on one side alone.
  std::vector<uint32_t> counterparts_of(Range ours, Range theirs) const {
    const auto shape = [](const Token& token) { return token.filler ? token.hash + 1 : token.shape(); };
    std::vector<uint32_t> found =
        partners(diff(token_hashes(old_, ours, shape), token_hashes(target_, theirs, shape)), ours.size());
    for (uint32_t& token : found) token += token == kNone ? 0 : theirs.begin;
    return found;
  }

  static std::optional<Range> place_of(Range hunk, std::span<const uint32_t> counterparts, Range theirs) {
    Range found = {kNone, 0};
    for (const uint32_t token : counterparts.subspan(hunk.begin, hunk.size())) {
      if (token != kNone) found = {std::min(found.begin, token), token + 1};
    }
    if (found.begin != kNone) return found;
    const uint32_t after_previous = hunk.begin == 0 ? theirs.begin : counterparts[hunk.begin - 1] + 1;
    const uint32_t at_next = hunk.end == counterparts.size() ? theirs.end : counterparts[hunk.end];
    // Where the target has a token of its own just here, the code could go on either side of it.
    if (after_previous == at_next || (hunk.begin > 0 && after_previous == 0 && at_next != kNone))
      return Range{at_next, at_next};
    return at_next == kNone && after_previous > 0 ? std::optional(Range{after_previous, after_previous})
                                                  : std::nullopt;
  }

  bool removes_the_same(Range gone, Range there, std::span<const uint32_t> counterparts) const {
    for (uint32_t i = 0; i < gone.size(); ++i) {
      const Token& old = old_.tokens[gone.begin + i];
      if (counterparts[i] == kNone ? !old.filler
                                   : !bindings_.stands_for(target_.tokens[counterparts[i]], old))
        return false;
    }
    const auto removed = counterparts.first(gone.size());
    for (uint32_t token = there.begin; token < there.end; ++token) {
      const bool is_own = std::ranges::find(removed, token) == removed.end();
      if ((is_own && is_word_byte(target_.spelling(target_.tokens[token])[0])) ||
          (token > there.begin && has_remark(gap_before(target_, token))))
        return false;
    }
    return true;
  }

  // What is right for the arguments or the result of one function says little about another's.
  bool calls_another(Range removed, std::span<const uint32_t> counterparts) const {
    for (uint32_t i = 0; i + 1 < removed.size(); ++i) {
      const Token& old = old_.tokens[removed.begin + i];
      if (old.role == Role::Name && !old.filler && old_.spelling(old_.tokens[removed.begin + i + 1]) == "(" &&
          counterparts[i] != kNone && target_.tokens[counterparts[i]].hash != old.hash)
        return true;
    }
    return false;
  }

  // As when the fix adds the key 'b' beside 'a', and the target has 'b' in the place of 'a'.
  bool has_already(Range come, Range removed, std::span<const uint32_t> counterparts) const {
    for (uint32_t i = 0; i < removed.size(); ++i) {
      const Token* theirs = counterparts[i] == kNone ? nullptr : &target_.tokens[counterparts[i]];
      const auto added = std::span(new_.tokens).subspan(come.begin, come.size());
      if (theirs != nullptr && theirs->role != Role::Local &&
          theirs->hash != old_.tokens[removed.begin + i].hash &&
          std::ranges::find(added, theirs->hash, &Token::hash) != added.end())
        return true;
    }
    return false;
  }

  void anchor_near(const Replacement& replacement) {
    const auto nearest = std::ranges::min_element(aligned_, {}, [&](const auto& pair) {
      const bool is_weak = target_.statements[pair.second].kind == Statement::End || pair.second == 0;
      const int64_t middle = (2 * int64_t{replacement.target.begin}) - (replacement.target.empty() ? 1 : 0);
      return std::pair(is_weak, std::abs((2 * int64_t{pair.second}) - middle));
    });
    const auto [ours, theirs] = nearest == aligned_.end() ? std::pair<const uint32_t, uint32_t>() : *nearest;
    layout_.anchor(indentation_at(old_, old_.statements[ours].tokens.begin),
                   indentation_at(target_, target_.statements[theirs].tokens.begin));
  }

  std::optional<std::string> code_of(Range come) const {
    std::string code;
    for (uint32_t token = come.begin; token < come.end; ++token) {
      const std::optional<std::string_view> spelling = bindings_.spelling_of_new(token);
      if (!spelling || (token > come.begin && has_directive(new_, gap_before(new_, token))))
        return std::nullopt;
      if (token > come.begin) code += layout_.from_source(gap_before(new_, token));
      code += *spelling;
    }
    return code;
  }

  // The text that takes the place of the target's tokens and of the gaps around them.
  std::optional<std::string> text_for(Range gone, Range come, Range there) {
    const std::string before = take_gap(there.begin);
    const std::string_view after = gap_before(target_, there.end);
    const std::string_view new_before = gap_before(new_, come.begin);
    const std::string_view new_after = gap_before(new_, come.end);
    const std::optional<std::string> code = code_of(come);
    // Directives are not carried over, and the code that the fix put under one may be wrong without it.
    const auto adds_directive = [&](std::string_view new_gap, uint32_t old_token) {
      return has_directive(new_, new_gap) && !has_directive(old_, gap_before(old_, old_token));
    };
    if (!code || adds_directive(new_before, gone.begin) || adds_directive(new_after, gone.end))
      return std::nullopt;
    if (come.empty())
      return there.empty() ? before : layout_.joined(before, layout_.shifted(after, shift_), new_before);
    if (there.empty()) {
      if (has_conditional(new_, new_before) || has_conditional(new_, new_after)) return std::nullopt;
      return layout_.filled(before, new_before, *code, new_after);
    }
    const auto opening =
        layout_.changed(gap_or(before, there.begin), gap_before(old_, gone.begin), new_before);
    const auto closing = layout_.changed(after, gap_before(old_, gone.end), new_after);
    return opening && closing ? std::optional(*opening + *code + *closing) : std::nullopt;
  }

  // `changed` makes the shift itself, so it wants the target's own gap unless an edit just before wrote one.
  std::string_view gap_or(const std::string& taken, uint32_t token) const {
    return follows_edit_ ? std::string_view(taken) : gap_before(target_, token);
  }

  bool replace(Range gone, Range come, Range there) {
    keep_until(there.begin);
    follows_edit_ = pending_gap_.has_value();
    const std::optional<std::string> text = text_for(gone, come, there);
    if (!text) return false;
    // The gap at its end is held back, since the next edit may start there.
    const size_t gap = come.empty() ? 0 : end_of_code(*text, come);
    merged_.text += text->substr(0, gap);
    pending_gap_ = text->substr(gap);
    for (uint32_t token = come.begin; token < come.end; ++token) merged_.origins.push_back({token, true});
    next_ = there.end;
    follow_nesting(gone.end, come.end);
    return true;
  }

  size_t end_of_code(const std::string& text, Range come) const {
    const std::string code = code_of(come).value_or("");
    const size_t last_blank = text.find_last_not_of(" \t\n") + 1;
    return std::string_view(text).substr(0, last_blank).ends_with(code) ? last_blank : text.size();
  }

  // Code that the edit wraps in a block, or takes out of one, is indented anew up to the next edit.
  void follow_nesting(uint32_t old_token, uint32_t new_token) {
    const auto is_inside = [&] { return old_token < old_.tokens.size() && new_token < new_.tokens.size(); };
    while (is_inside() && !breaks_line(gap_before(old_, old_token))) ++old_token, ++new_token;
    const bool nests =
        is_inside() && old_anatomy_.blocks_around(old_token) != new_anatomy_.blocks_around(new_token);
    shift_ = nests ? indentation_at(new_, new_token) - indentation_at(old_, old_token) : 0;
  }

  std::string take_gap(uint32_t token) {
    return pending_gap_ ? *std::exchange(pending_gap_, std::nullopt)
                        : layout_.shifted(gap_before(target_, token), shift_);
  }

  void keep_until(uint32_t end) {
    for (; next_ < end; ++next_) {
      merged_.text.append(take_gap(next_)).append(target_.spelling(target_.tokens[next_]));
      merged_.origins.push_back({next_, false});
    }
  }

  const Function& old_;
  const Function& new_;
  const Function& target_;
  const std::map<uint32_t, uint32_t>& aligned_;
  Bindings bindings_;
  Layout layout_;
  Anatomy old_anatomy_;
  Anatomy new_anatomy_;
  Merged merged_;
  uint32_t next_ = 0;                       // The target's first token that is not yet dealt with.
  std::optional<std::string> pending_gap_;  // What stands before it, if an edit has decided that.
  bool follows_edit_ = false;
  int shift_ = 0;
};

}  // namespace

std::optional<Merged> merge_tokens(const EditedFunction& source, const Function& target,
                                   std::span<const Replacement> replacements,
                                   const std::map<uint32_t, uint32_t>& aligned) {
  Merger merger(source, target, aligned);
  if (!std::ranges::all_of(replacements, [&](const Replacement& one) { return merger.apply(one); }))
    return std::nullopt;
  return std::move(merger).finish();
}

}  // namespace dejabug
