#include "upstream/verdict.h"

#include <algorithm>
#include <map>

#include "base/hash.h"
#include "base/text.h"

namespace dejabug {
namespace {

// The parts of a fix by their state.
struct Tally {
  std::array<double, 4> weights{};
  std::array<size_t, 4> counts{};
  double exact_old = 0;
  double written_new = 0;
  size_t parts = 0;

  double operator[](PartReading::State state) const { return weights[state]; }
  double total() const { return weights[0] + weights[1] + weights[2] + weights[3]; }
  std::string some(PartReading::State state) const {
    if (parts == 1) return "its edit";
    if (parts == 2 && counts[state] == 2) return "both its edits";
    return counts[state] == parts ? fmt::format("all {} of its edits", parts)
                                  : fmt::format("{} of its {} edits", counts[state], parts);
  }
};

// A long edit counts for more than a short one, but not in proportion.
double weight_of(const Part& part) {
  constexpr uint32_t kLong = 80;
  return 1 + (2.0 * std::min(part.before.edited + part.after.edited, kLong) / kLong);
}

Tally tally_of(const FixVerdict& verdict) {
  Tally tally;
  verdict.for_each_counted([&](const Part& part, const PartReading& reading) {
    tally.weights[reading.state] += weight_of(part);
    ++tally.counts[reading.state];
    ++tally.parts;
    if (reading.state == PartReading::Old && reading.is_exact) tally.exact_old += weight_of(part);
    if (reading.state == PartReading::New && part.writes_lines()) tally.written_new += weight_of(part);
  });
  return tally;
}

bool is_moved(AtomSpan added, const UpstreamFix& fix) {
  return std::ranges::any_of(fix.pieces, [&](const Piece& piece) {
    return std::ranges::any_of(piece.parts, [&](const Part& part) {
      return std::ranges::equal(slice_of(piece.before.atoms, part.before.atoms), added, {}, &Atom::hash,
                                &Atom::hash);
    });
  });
}

// A new function may stand anywhere in its file, so it is also looked for without its neighbours.
void find_added_members(const UpstreamFix& fix, const Piece& piece, const AtomTree& tree, Reading& reading) {
  for (size_t i = 0; i < piece.parts.size(); ++i) {
    const Part& part = piece.parts[i];
    if (!part.is_support || part.before.edited > 0 || piece.in_one_member ||
        reading.parts[i].state == PartReading::New)
      continue;
    const AtomSpan added = slice_of(piece.after.atoms, part.after.atoms);
    const Reading found = is_moved(added, fix) ? Reading() : find_addition(added, piece.path, tree);
    if (found.file != nullptr)
      reading.parts[i] = {.state = PartReading::New,
                          .atoms = found.file == reading.file ? found.extent : Range()};
  }
}

// Stops counting the parts that the base, like the code examined, no longer has as the fix left them.
void drop_rewritten(FixVerdict& verdict, const AtomTree& base, FilesBefore& upstream) {
  for (size_t number = 0; number < verdict.readings.size(); ++number) {
    std::vector<PartReading> there;
    for (size_t i = 0; PartReading & part : verdict.readings[number].parts) {
      if (part.counts && part.state != PartReading::New) {
        if (there.empty()) there = find_counterpart(verdict.fix.pieces[number], base, upstream).parts;
        part.counts = there[i].state == PartReading::New;
      }
      ++i;
    }
  }
}

// Stops counting the parts whose old code upstream has again. Returns whether that is so of the whole fix.
bool drop_undone(FixVerdict& verdict, FilesBefore& upstream, const Hearsay& hearsay) {
  const bool is_doubted = hearsay.is_for_it() || tally_of(verdict).written_new > 0;
  std::vector<PartReading*> undone;
  for (size_t number = 0; number < verdict.readings.size(); ++number) {
    std::vector<PartReading> there;
    for (size_t i = 0; PartReading & part : verdict.readings[number].parts) {
      if (part.state == PartReading::Old) {
        if (there.empty())
          there = find_counterpart(verdict.fix.pieces[number], *hearsay.latest, upstream).parts;
        if (there[i].state == PartReading::Old && (there[i].is_exact || is_doubted)) {
          undone.push_back(&part);
        } else if (!is_doubted && (part.counts || there[i].state == PartReading::New)) {
          return false;  // Upstream has only reworked the fix.
        }
      }
      ++i;
    }
  }
  if (!is_doubted) return std::ranges::any_of(undone, &PartReading::counts);
  for (PartReading* part : undone) part->counts = false;
  return false;
}

void decide_by_code(FixVerdict& verdict, const Tally& tally) {
  using enum PartReading::State;
  constexpr double kLeastOld = 0.25;
  // Code that is not here at all, such as a newer module, says less against the old code that is.
  if (tally[Old] >= kLeastOld * (tally.total() - (tally.exact_old > 0 ? tally[Gone] / 2 : 0))) {
    if (tally.written_new == 0) {
      verdict.decide(FixVerdict::Missing, fmt::format("the old code of {} is here", tally.some(Old)));
    } else {
      verdict.decide(FixVerdict::Partial, fmt::format("the old code of {} is here, and the new code of {}",
                                                      tally.some(Old), tally.counts[New]));
    }
  } else if (tally[New] > 0 && tally[New] >= tally[Old] + tally[Other] &&
             (tally.written_new > 0 || tally[New] > tally[Gone])) {
    verdict.decide(FixVerdict::Present, fmt::format("the new code of {} is here", tally.some(New)));
  } else if (tally[Gone] >= 2 * (tally[Old] + tally[Other])) {
    verdict.decide(FixVerdict::Absent, fmt::format("the code of {} is not here", tally.some(Gone)));
  } else {
    verdict.decide(FixVerdict::Unknown, tally[Old] > 0
                                            ? fmt::format("the old code of only {} is here", tally.some(Old))
                                            : "the code here is neither the old nor the new");
  }
}

// History is overruled only by the old code itself.
void weigh_hearsay(FixVerdict& verdict, const Tally& tally, const Hearsay& hearsay) {
  using enum PartReading::State;
  const bool is_plainly_lacked =
      verdict.is_lacked() && 2 * tally.exact_old >= tally[Old] && tally[Old] >= tally[New];
  const bool is_all_gone = tally.parts > 0 && tally.counts[Gone] == tally.parts;
  if (!hearsay.is_for_it() || verdict.status == FixVerdict::Present || is_all_gone) return;
  // What the base has and the code lacks was lost since.
  if (is_plainly_lacked || (hearsay.base != nullptr && verdict.is_lacked())) {
    if (!hearsay.of_history.empty()) verdict.reason += ", though " + hearsay.of_history;
  } else {
    verdict.decide(FixVerdict::Present, hearsay.reason() + ", and the code has changed since");
  }
}

// For each piece, how much of the fix it is, together with the pieces that make the same edit.
std::vector<double> shares_of_edits(const std::vector<Piece>& pieces) {
  std::vector<uint64_t> edits;
  std::map<uint64_t, double> weights;
  double total = 0;
  for (const Piece& piece : pieces) {
    uint64_t& edit = edits.emplace_back();
    for (const Piece::Passage* side : {&piece.before, &piece.after}) {
      for (size_t at = 0; at < side->atoms.size(); ++at) {
        if (side->edited[at]) edit = mix(edit, side->atoms[at].kind == Atom::Name ? 0 : side->atoms[at].hash);
      }
    }
    for (const Part& part : piece.parts) {
      weights[edit] += part.is_support ? 0 : weight_of(part);
      total += part.is_support ? 0 : weight_of(part);
    }
  }
  std::vector<double> shares;
  shares.reserve(edits.size());
  for (const uint64_t edit : edits) shares.push_back(weights[edit] / std::max(total, 1.0));
  return shares;
}

}  // namespace

void judge_fix(FixVerdict& verdict, const AtomTree& tree, FilesBefore& upstream, const Hearsay& hearsay) {
  const UpstreamFix& fix = verdict.fix;
  const bool has_more_than_support = std::ranges::any_of(
      fix.pieces, [](const Piece& piece) { return !std::ranges::all_of(piece.parts, &Part::is_support); });
  for (const Piece& piece : fix.pieces) {
    Reading& reading = verdict.readings.emplace_back(find_counterpart(piece, tree, upstream));
    for (Reading& copy : find_other_copies(piece, tree, upstream, reading)) {
      // A copy that has the fix must not hide one that lacks it.
      if (!reading.has_old_code()) std::swap(reading, copy);
      if (copy.has_old_code()) verdict.copies.emplace_back(verdict.readings.size() - 1, std::move(copy));
    }
    find_added_members(fix, piece, tree, reading);
    for (size_t i = 0; i < piece.parts.size(); ++i)
      reading.parts[i].counts = !has_more_than_support || !piece.parts[i].is_support;
  }
  if (hearsay.base != nullptr) drop_rewritten(verdict, *hearsay.base, upstream);
  const bool is_undone = hearsay.latest != nullptr && drop_undone(verdict, upstream, hearsay);
  const Tally tally = tally_of(verdict);
  verdict.old_share = tally[PartReading::Old] / std::max(tally.total() - tally[PartReading::New], 1.0);
  const std::string unread =
      fix.unread.empty()
          ? ""
          : fmt::format("{} was not compared: {}", fix.unread.front().path, fix.unread.front().reason);
  // A project seldom takes a security fix back without saying so. More likely it has mended the cause
  // elsewhere.
  if (is_undone && !fix.is_for_security()) {
    verdict.decide(FixVerdict::Unknown, "its old code is here, but upstream has that again too");
    verdict.is_reverted = true;
  } else if (tally.parts > 0) {
    decide_by_code(verdict, tally);
  } else {
    verdict.decide(FixVerdict::Unknown,
                   unread.empty() ? "it changes only comments, layout or files that are no code" : unread);
  }
  if (tally.parts > 0 && !unread.empty()) verdict.reason += "; " + unread;
  weigh_hearsay(verdict, tally, hearsay);
}

void add_repeats(FixVerdict& verdict, const AtomTree& tree) {
  const auto is_in_fixed_function = [&](const Reading& repeat) {
    return std::ranges::any_of(verdict.readings, [&](const Reading& own) {
      if (own.file != repeat.file) return false;
      // Where a file is not cut into functions, all of it is one member.
      const Range member = own.file->segment_around(own.extent.begin);
      const Range taken = own.file->members.size() > 1
                              ? Range{member.begin, std::max(member.end, own.extent.end)}
                              : own.extent;
      return taken.begin < repeat.extent.end && repeat.extent.begin < taken.end;
    });
  };
  const std::vector<double> shares = shares_of_edits(verdict.fix.pieces);
  for (size_t i = 0; i < verdict.readings.size(); ++i) {
    // One step of a larger change, such as passing a new argument on, is not the bug.
    if (shares[i] < 0.5 || std::ranges::all_of(verdict.fix.pieces[i].parts, &Part::is_support)) continue;
    for (Reading& repeat : find_repeats(verdict.fix.pieces[i], tree)) {
      if (!is_in_fixed_function(repeat)) verdict.repeats.emplace_back(i, std::move(repeat));
    }
  }
  if (verdict.repeats.empty()) return;
  if (!verdict.is_lacked())
    verdict.status = verdict.status == FixVerdict::Present ? FixVerdict::Partial : FixVerdict::Missing;
  verdict.reason += "; its old code stands in other functions";
}

}  // namespace dejabug
