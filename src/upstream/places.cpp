#include "upstream/places.h"

#include <algorithm>

#include "syntax/outside.h"

namespace dejabug {
namespace {

FixPlace place_of(const AtomFile& file, Range atoms, Units& units) {
  constexpr uint32_t kContextLines = 3;
  constexpr uint32_t kMostLines = 30;
  const auto [start, end] = file.lines_of(atoms);
  const PlacedFunction unit = units.at(file, start);
  const Range shown = widened({start - 1, std::min(end, start + kMostLines)}, kContextLines,
                              {0, static_cast<uint32_t>(file.lines.size() - 1)});
  return {.path = file.path,
          .function = unit ? unit->name : std::string(kTopLevel),
          .start_line = start,
          .end_line = end,
          .code = file.source->text.substr(file.lines[shown.begin],
                                           file.lines[shown.end] - file.lines[shown.begin]),
          .code_line = shown.begin + 1};
}

}  // namespace

std::vector<FixPlace> places_of(const FixVerdict& verdict, Units& units) {
  std::vector<FixPlace> places;
  const auto is_shown = [&](const PartReading& part) {
    if (!part.counts || part.atoms.empty()) return false;
    if (verdict.status == FixVerdict::Unknown)
      return part.state == PartReading::Old || part.state == PartReading::Other;
    return verdict.status != FixVerdict::Absent &&
           part.state == (verdict.is_lacked() ? PartReading::Old : PartReading::New);
  };
  const auto add = [&](const Reading& reading, bool is_repeat) {
    for (const PartReading& part : reading.parts) {
      if (!is_shown(part)) continue;
      FixPlace place = place_of(*reading.file, part.atoms, units);
      place.is_repeat = is_repeat;
      const auto is_beside = [&](const FixPlace& other) {
        return other.path == place.path && other.function == place.function &&
               std::max(other.start_line, place.start_line) - std::min(other.start_line, place.start_line) <
                   10;
      };
      if (std::ranges::none_of(places, is_beside)) places.push_back(std::move(place));
    }
  };
  for (const Reading& reading : verdict.readings) add(reading, false);
  for (const auto& [piece, reading] : verdict.copies) add(reading, false);
  for (const auto& [piece, reading] : verdict.repeats) add(reading, true);
  return places.empty() && verdict.follows != nullptr ? places_of(*verdict.follows, units) : places;
}

}  // namespace dejabug
