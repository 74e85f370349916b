#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "history/fix_rules.h"
#include "history/history.h"

namespace dejabug {

// Past fixes belong to one of three collections, which share the inverted index.
enum Collection : uint8_t {
  kFixes = 1,        // Each function that a fix edited, before and after.
  kPaperCorpus = 2,  // Each function that a fixing or inducing commit wrote, tests included.
  kDefinitions = 4,  // Each constant, table, type or macro that a fix edited. Learned along with kFixes.
};

// A past fix's row in the catalog: all but its code, which is a record under the same number.
struct FixEntry {
  uint32_t commit;
  uint32_t change;     // kNone outside kFixes.
  uint32_t ordinal;    // Among its commit's functions.
  uint32_t of_commit;  // How many past fixes were learned from its commit at once.
  uint16_t terms;      // Body or text terms.
  uint8_t site_terms;
  Collection collection;
};

// The index's root record: what all its other records are, and what they were derived from.
struct Catalog {
  uint64_t origin = 0;  // Hash of the program, the kinds of files, and where history is cut or grafted.
  uint64_t packs = 0;  // Hash of the pack list when missing blobs were last looked for; 0 if none is missing.
  uint64_t swept_size = 0;  // The index's size when unreachable commits were last counted.
  uint64_t rules = 0;       // The digest that `verdicts` were reached under.
  std::vector<History::Mark> segment_ends;
  std::vector<Verdict> verdicts;  // By commit.
  std::vector<uint8_t> learned;   // By commit, the collections that hold its past fixes.
  std::vector<FixEntry> entries;
  std::array<std::vector<uint8_t>, 3> filled_buckets;  // Of each inverted index.

  std::string serialize() const {
    ByteWriter writer;
    for (const uint64_t value : {origin, packs, swept_size, rules}) writer.put(value);
    const auto put_all = [&](const auto&... arrays) { (writer.put_array(arrays), ...); };
    put_all(segment_ends, verdicts, learned, entries, filled_buckets[0], filled_buckets[1],
            filled_buckets[2]);
    return writer.bytes();
  }

  bool describes(const History& history) const {
    const size_t commits = history.commits().size();
    return verdicts.size() == commits && learned.size() == commits &&
           std::ranges::all_of(entries, [&](const FixEntry& entry) {
             return entry.commit < commits &&
                    (entry.collection != kFixes || entry.change < history.changes().size());
           });
  }

  // An empty catalog if the bytes have another origin, whose layout is unknown.
  static Catalog parse(std::string_view bytes, uint64_t origin) {
    ByteReader reader(bytes);
    Catalog catalog;
    if (reader.get<uint64_t>() != origin) return catalog;
    catalog.origin = origin;
    catalog.packs = reader.get<uint64_t>();
    catalog.swept_size = reader.get<uint64_t>();
    catalog.rules = reader.get<uint64_t>();
    const auto get_all = [&](auto&... arrays) { (reader.append_array(arrays), ...); };
    get_all(catalog.segment_ends, catalog.verdicts, catalog.learned, catalog.entries,
            catalog.filled_buckets[0], catalog.filled_buckets[1], catalog.filled_buckets[2]);
    return catalog;
  }
};

}  // namespace dejabug
