#include "match/aligner.h"

#include <algorithm>

#include "changes/edit.h"

namespace dejabug {
namespace {

constexpr int kContextStatements = 8;
constexpr int kMaxMisses = 3;
constexpr int kMaxGap = 16;
constexpr double kGapDiscount = 0.75;
constexpr double kLeastShare = 0.5;
constexpr double kCloseShare = 0.6;
constexpr uint32_t kFindableWeight = 5;
constexpr size_t kMaxPlaces = 200;

using LineTokens = absl::InlinedVector<const Token*, 48>;

LineTokens tokens_at(const Function& function, uint32_t statement) {
  LineTokens tokens;
  for (const Token& token : function.tokens_of(function.statements[statement])) {
    if (!token.filler) tokens.push_back(&token);
  }
  return tokens;
}

bool inside(const Function& function, int64_t index) {
  return index >= 0 && index < std::ssize(function.statements);
}

// For each of our tokens, its position among theirs, or kNone.
std::vector<uint32_t> token_partners(const LineTokens& ours, const LineTokens& theirs) {
  return partners(diff(hashes_of(ours, &Token::key), hashes_of(theirs, &Token::key)), ours.size());
}

}  // namespace

const Token* Site::counterpart(uint32_t hash) const {
  const auto* found = std::ranges::find(names, hash, &std::pair<uint32_t, const Token*>::first);
  return found == names.end() ? nullptr : found->second;
}

bool Aligner::same_shape(int64_t index, int64_t at) const {
  return inside(source_, index) && inside(target_, at) &&
         source_.statements[index].shape == target_.statements[at].shape;
}

bool Aligner::is_comparable(int64_t index, int64_t at) const {
  if (same_shape(index, at)) return true;
  if (tolerance_ == Tolerance::Names || !inside(source_, index) || !inside(target_, at)) return false;
  const auto [lighter, heavier] =
      std::minmax(source_.statements[index].weight, target_.statements[at].weight);
  return lighter > 0 && 3 * lighter >= heavier;
}

// Clones correspond at their start, however their signatures differ.
bool Aligner::opens_clone(uint32_t at) const {
  return tolerance_ == Tolerance::Tokens && at == 1 && range_ == Range{1, 1};
}

bool Aligner::may_fit(uint32_t at) const {
  if (opens_clone(at)) return true;
  if (range_.empty())
    return at > 0 && (same_shape(int64_t{range_.begin} - 1, at - 1) || same_shape(range_.begin, at));
  for (uint32_t i = 0; i < range_.size(); ++i) {
    if (!is_comparable(range_.begin + i, at + i)) return false;
  }
  return true;
}

// Notes in the site which names correspond.
Aligner::Agreement Aligner::compare(uint32_t index, uint32_t at, Site& site) const {
  const LineTokens ours = tokens_at(source_, index);
  const LineTokens theirs = tokens_at(target_, at);
  const bool in_step = same_shape(index, at) && ours.size() == theirs.size();
  const std::vector<uint32_t> partner = in_step ? std::vector<uint32_t>() : token_partners(ours, theirs);
  Agreement agreement;
  for (size_t i = 0; i < ours.size(); ++i) {
    const Token& token = *ours[i];
    const Token* other = in_step ? theirs[i] : partner[i] == kNone ? nullptr : theirs[partner[i]];
    if (other == nullptr || token.key() != other->key()) {
      agreement.misses_core |= core_.contains(&token);
    } else {
      agreement.weight += token.weight();
    }
    if (other == nullptr || token.role == Role::Syntax) continue;
    const Token* bound = site.counterpart(token.hash);
    if (bound == nullptr) site.names.emplace_back(token.hash, other);
    agreement.conflicts |= bound != nullptr && token.role == Role::Local && other->role == Role::Local &&
                           bound->hash != other->hash;
  }
  const uint32_t whole = source_.statements[index].weight;
  agreement.share =
      whole == 0 ? 1 : agreement.weight / (in_step ? whole : (whole + target_.statements[at].weight) / 2.0);
  return agreement;
}

// How many statements of the target to pass before one agrees with `index`; negative if none does.
int Aligner::gap_before(int64_t index, int64_t at, int direction) const {
  const Statement& statement = source_.statements[index];
  const int reach = statement.weight >= kFindableWeight ? kMaxGap : 0;
  for (int64_t gap = 0; gap <= reach && inside(target_, at + (gap * direction)); ++gap) {
    if (target_.statements[at + (gap * direction)].key == statement.key) return static_cast<int>(gap);
  }
  if (same_shape(index, at)) return 0;
  // A clone may have a different statement here. Accept it if the next one lines up again.
  return is_comparable(index, at) &&
                 (same_shape(index + direction, at + direction) || (index == 0 && at == 0))
             ? 0
             : -1;
}

void Aligner::extend(Site& site, int64_t index, int64_t at, int direction) const {
  if (!inside(source_, index) && !inside(target_, at)) ++site.adjacent;
  double factor = 1;
  int misses = 0;
  for (int taken = 0; taken < kContextStatements && misses < kMaxMisses && inside(source_, index);
       index += direction) {
    const int gap = gap_before(index, at, direction);
    if (gap != 0) factor *= kGapDiscount;
    if (gap < 0) {
      ++misses;
      continue;
    }
    at += int64_t{gap} * direction;
    const Agreement agreement = compare(index, at, site);
    const double trust = agreement.share == 1 && !agreement.conflicts ? 1 : agreement.share / 2;
    site.evidence += factor * trust * std::max(agreement.weight, 1.0);
    site.adjacent += static_cast<uint32_t>(taken == 0 && factor == 1);
    site.aligned.emplace_back(index, at);
    at += direction;
    ++taken;
  }
}

std::optional<Site> Aligner::site_at(uint32_t at) const {
  // Without context first, which is cheap and rejects most places.
  for (uint32_t i = 0; i < range_.size(); ++i) {
    if (source_.statements[range_.begin + i].key == target_.statements[at + i].key) continue;
    Site unbound;
    const Agreement agreement = compare(range_.begin + i, at + i, unbound);
    // If an edit rewrites several statements, every token counts as changed, and no clone would have them
    // all.
    const bool excused =
        tolerance_ == Tolerance::Tokens && range_.size() > 1 && agreement.share >= kCloseShare;
    if ((agreement.misses_core && !excused) || agreement.share < kLeastShare) return std::nullopt;
  }
  Site site = align_at(at);
  return site.conflicts ? std::nullopt : std::optional(std::move(site));
}

Site Aligner::align_at(uint32_t at) const {
  Site site{.statements = {at, at + range_.size()}};
  extend(site, range_.end, site.statements.end, 1);
  extend(site, int64_t{range_.begin} - 1, int64_t{at} - 1, -1);
  for (uint32_t i = 0; i < range_.size(); ++i) {
    const Agreement agreement = compare(range_.begin + i, at + i, site);
    site.conflicts |= agreement.conflicts;
    site.exact &= agreement.share == 1;
    site.same_shape &= same_shape(range_.begin + i, at + i);
    site.evidence += agreement.weight;
    site.aligned.emplace_back(range_.begin + i, at + i);
  }
  return site;
}

bool Aligner::is_possible(uint32_t at) const {
  if (at + range_.size() > target_.statements.size() || !may_fit(at)) return false;
  if (!range_.empty() || opens_clone(at)) return true;
  // A gap between common statements fits in many places, so it also needs one statement nearby to be equal.
  static constexpr uint32_t kNearby = 3;
  const auto nearby = [](const Function& function, uint32_t gap) {
    const uint32_t begin = gap - std::min(gap, kNearby);
    return std::span(function.statements)
        .subspan(begin, std::min<size_t>(gap + kNearby, function.statements.size()) - begin);
  };
  const auto is_equal = [](const Statement& a, const Statement& b) {
    return a.key == b.key && a.kind != Statement::End;
  };
  const auto theirs = nearby(target_, at);
  return std::ranges::find_first_of(theirs, nearby(source_, range_.begin), is_equal) != theirs.end();
}

std::vector<Site> Aligner::sites() const {
  std::vector<Site> found;
  for (uint32_t at = 0; at + range_.size() <= target_.statements.size() && found.size() < kMaxPlaces; ++at) {
    if (!is_possible(at)) continue;
    if (std::optional<Site> site = site_at(at)) found.push_back(std::move(*site));
  }
  std::ranges::stable_sort(found, std::greater(), &Site::evidence);
  std::vector<Site> distinct;
  for (Site& site : found) {
    const auto overlaps = [&](const Site& better) {
      return std::ranges::find_first_of(site.aligned, better.aligned) != site.aligned.end();
    };
    if (std::ranges::none_of(distinct, overlaps)) distinct.push_back(std::move(site));
  }
  return distinct;
}

}  // namespace dejabug
