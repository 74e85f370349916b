#include "match/spots.h"

#include <algorithm>

namespace dejabug {
namespace {

constexpr size_t kSpotsOfTweak = 3;
constexpr double kAlike = 0.6;
constexpr double kAlikeInShape = 0.4;
constexpr uint32_t kNearGap = 4;
constexpr double kLeastAroundShort = 14;

ptrdiff_t count_in(const Function& function, uint32_t statement, uint32_t key) {
  return std::ranges::count_if(function.tokens_of(function.statements[statement]),
                               [&](const Token& token) { return !token.filler && token.key() == key; });
}

// Looks for one anchor of one tweak.
class Seeker {
 public:
  Seeker(const Function& before, const Function& after, const Tweak& tweak, uint32_t anchor)
      : before_(before), after_(after), tweak_(tweak), anchor_(anchor), callee_(tweak.callee) {
    for (const Token& token : before.tokens_of(before.statements[anchor])) {
      if (token.role != Role::Name || token.filler) continue;
      names_.push_back(token.hash);
      if (callee_ == nullptr && tweak.kind != Tweak::Changed && is_callee(before, token)) callee_ = &token;
    }
  }

  Fit fit_at(const Function& target, uint32_t at) const {
    const Statement& ours = before_.statements[anchor_];
    const Statement& theirs = target.statements[at];
    if (theirs.key == ours.key) return Fit::Same;
    const auto is_shared_name = [&](const Token& token) {
      return token.role == Role::Name && std::ranges::find(names_, token.hash) != names_.end();
    };
    const bool same_shape = theirs.shape == ours.shape;
    if (!same_shape && !names_.empty() && std::ranges::none_of(target.tokens_of(theirs), is_shared_name))
      return Fit::None;
    if (tweak_.kind == Tweak::Changed) {
      if (!is_on_old_side(target, at)) return Fit::None;
      const TokenList tokens = essential_tokens(target, {at, at + 1});
      if (!std::ranges::search(tokens, tweak_.phrase, {}, &Token::key, &Token::key).empty())
        return Fit::Phrase;
    }
    const auto is_that_call = [&](const Token& token) {
      return token.hash == callee_->hash && is_callee(target, token);
    };
    if (callee_ != nullptr && std::ranges::any_of(target.tokens_of(theirs), is_that_call)) return Fit::Call;
    if (!same_shape && names_.empty()) return Fit::None;
    return likeness(before_, anchor_, target, at) >= (same_shape ? kAlikeInShape : kAlike) ? Fit::Alike
                                                                                           : Fit::None;
  }

  // The gap beside the matched statement, past as many ends of blocks as in the source.
  Range place_at(const Function& target, uint32_t at) const {
    if (tweak_.kind != Tweak::Inserted) return {at, at + 1};
    if (anchor_ >= tweak_.removed.begin) return {at, at};
    ++at;
    for (uint32_t index = anchor_ + 1; index < tweak_.removed.begin && at + 1 < target.statements.size();
         ++index) {
      if (before_.statements[index].kind == Statement::End && target.statements[at].kind == Statement::End)
        ++at;
    }
    return {at, at};
  }

 private:
  // Whether the statement has most of the tokens that went, and lacks most of those that came.
  bool is_on_old_side(const Function& target, uint32_t at) const {
    const auto balance = [&](const TokenList& tokens, const Function& side, uint32_t statement) {
      int weight = 0;
      for (const Token* token : tokens) {
        const ptrdiff_t wanted = count_in(side, statement, token->key());
        const bool tells =
            count_in(before_, anchor_, token->key()) != count_in(after_, tweak_.new_lead, token->key());
        if (tells)
          weight +=
              static_cast<int>(token->weight()) * (count_in(target, at, token->key()) >= wanted ? 1 : -1);
      }
      return weight;
    };
    return target.statements[at].key != after_.statements[tweak_.new_lead].key &&
           balance(tweak_.gone, before_, anchor_) >= 0 && balance(tweak_.novel, after_, tweak_.new_lead) <= 0;
  }

  const Function& before_;
  const Function& after_;
  const Tweak& tweak_;
  uint32_t anchor_;
  const Token* callee_;
  absl::InlinedVector<uint32_t, 16> names_;
};

struct Sighting {
  Fit fit;
  uint32_t neighbours;  // How many of the nearest statements are equal too.
  uint32_t anchor;
  uint32_t matched;
  Range place;
};

uint32_t equal_neighbours(const Function& source, uint32_t anchor, const Function& target, uint32_t at) {
  uint32_t equal = 0;
  for (const int offset : {-3, -2, -1, 1, 2, 3}) {
    const size_t ours = anchor + offset;
    const size_t theirs = at + offset;
    if (ours < source.statements.size() && theirs < target.statements.size() &&
        source.statements[ours].key == target.statements[theirs].key)
      ++equal;
  }
  return equal;
}

bool has_added_code_near(const Function& before, const Function& after, const Tweak& tweak,
                         const Function& target, Range place) {
  if (tweak.kind == Tweak::Changed || tweak.new_lead == kNone) return false;
  const auto count_near = [&](const Function& function, Range range) {
    const uint32_t reach = kNearGap + tweak.added.size();
    const uint32_t begin = range.begin - std::min(range.begin, reach);
    const size_t end = std::min<size_t>(range.end + reach, function.statements.size());
    return std::ranges::count(std::span(function.statements).subspan(begin, end - begin),
                              after.statements[tweak.new_lead].key, &Statement::key);
  };
  return count_near(target, place) > count_near(before, tweak.removed);
}

std::vector<Sighting> sightings_of(const Function& before, const Function& after, const Tweak& tweak,
                                   const Function& target, const std::function<bool(Range)>& admits) {
  std::vector<Sighting> found;
  for (const uint32_t anchor : anchors_of(before, tweak)) {
    const Seeker seeker(before, after, tweak, anchor);
    const bool is_header = anchor == 0 && before.kind == Function::Callable;
    for (uint32_t at = 0; at < (is_header ? 1 : target.statements.size()); ++at) {
      if (target.statements[at].kind == Statement::End ||
          (at == 0 && target.kind == Function::Callable) != is_header)
        continue;
      Fit fit = seeker.fit_at(target, at);
      // Siblings correspond at their start, however their signatures differ.
      if (is_header && tweak.kind == Tweak::Inserted) fit = std::max(fit, Fit::Alike);
      if (fit == Fit::None) continue;
      const Range place = seeker.place_at(target, at);
      if (admits(place) && !has_added_code_near(before, after, tweak, target, place))
        found.push_back({fit, equal_neighbours(before, anchor, target, at), anchor, at, place});
    }
  }
  std::ranges::stable_sort(found, std::greater(), [&](const Sighting& one) {
    return std::pair(static_cast<uint32_t>(one.fit) + one.neighbours, before.statements[one.anchor].weight);
  });
  return found;
}

// Where a tweak only put one local for another, the two sides have one key, and the code around decides.
bool has_new_locals(const Function& before, const Function& after, const Tweak& tweak, const Function& target,
                    const Spot& spot) {
  if (tweak.kind != Tweak::Changed ||
      before.statements[tweak.old_lead].key != after.statements[tweak.new_lead].key)
    return false;
  const TokenSet no_core;
  return spot.site.conflicts || spot.fit != Fit::Same ||
         (target.statements[spot.matched].exact != before.statements[tweak.old_lead].exact &&
          !Aligner(after, tweak.added, no_core, target, Tolerance::Tokens).align_at(spot.matched).conflicts);
}

}  // namespace

bool touches(Range a, Range b) {
  return a.empty() || b.empty() ? a.begin <= b.end && b.begin <= a.end : a.begin < b.end && b.begin < a.end;
}

Range stretch_around(const Spot& spot, std::span<const Spot> spots) {
  constexpr uint32_t kReach = 10;
  const Range own = spot.site.statements;
  Range stretch = own;
  for (const Spot& other : spots) {
    const Range theirs = other.site.statements;
    if (other.tweak != spot.tweak && other.is_firm() && theirs.end + kReach >= own.begin &&
        theirs.begin <= own.end + kReach)
      stretch = {std::min(stretch.begin, theirs.begin), std::max(stretch.end, theirs.end)};
  }
  return stretch;
}

std::vector<uint32_t> anchors_of(const Function& before, const Tweak& tweak) {
  if (tweak.kind != Tweak::Inserted) return {tweak.old_lead};
  const auto is_passed = [&](uint32_t index) {
    const Statement& statement = before.statements[index];
    return statement.kind == Statement::End || is_trace(before, statement);
  };
  std::vector<uint32_t> anchors;
  uint32_t previous = tweak.removed.begin;
  while (previous > 0 && is_passed(previous - 1)) --previous;
  if (previous > 0) anchors.push_back(previous - 1);
  uint32_t next = tweak.removed.begin;
  while (next < before.statements.size() && is_passed(next)) ++next;
  if (next < before.statements.size()) anchors.push_back(next);
  return anchors;
}

std::vector<Spot> find_spots(const Function& before, const Function& after, std::span<const Tweak> tweaks,
                             const Function& target, const std::function<bool(Range)>& admits) {
  const TokenSet no_core;
  std::vector<Spot> spots;
  for (uint32_t number = 0; number < tweaks.size(); ++number) {
    const Tweak& tweak = tweaks[number];
    const std::vector<Sighting> sightings = sightings_of(before, after, tweak, target, admits);
    const size_t first = spots.size();
    for (const Sighting& one : sightings) {
      if (spots.size() - first == kSpotsOfTweak) break;
      const auto is_beside = [&](const Spot& spot) {
        return touches(spot.site.statements,
                       {one.place.begin - std::min(one.place.begin, 1U), one.place.end + 1});
      };
      if (tweak.kind == Tweak::Inserted && std::ranges::any_of(std::span(spots).subspan(first), is_beside))
        continue;
      const Range range = tweak.kind == Tweak::Inserted ? tweak.removed : Range{one.anchor, one.anchor + 1};
      const auto is_rival = [&](const Sighting& other) {
        return other.anchor == one.anchor && other.fit >= one.fit;
      };
      Spot spot{number,
                one.fit,
                one.anchor,
                one.matched,
                static_cast<uint32_t>(std::ranges::count_if(sightings, is_rival) - 1),
                Aligner(before, range, no_core, target, Tolerance::Tokens).align_at(one.place.begin)};
      spot.site.edit = tweak.edit;
      // A short statement such as `else` or `return x` stands everywhere, so the code around it must agree.
      const bool is_chance =
          !before.statements[one.anchor].is_distinctive() && spot.site.evidence < kLeastAroundShort;
      if (!is_chance && !has_new_locals(before, after, tweak, target, spot)) spots.push_back(std::move(spot));
    }
  }
  std::ranges::stable_sort(spots, std::greater(), [](const Spot& spot) {
    return spot.site.evidence * static_cast<double>(spot.fit);
  });
  return spots;
}

}  // namespace dejabug
