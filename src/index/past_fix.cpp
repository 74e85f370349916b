#include "index/past_fix.h"

#include <algorithm>

#include "base/hash.h"
#include "index/records.h"

namespace dejabug {
namespace {

enum Salt : uint8_t { kSite = 1, kBody, kText, kEdit };

Terms distinct(Terms terms) {
  std::ranges::sort(terms);
  terms.erase(std::ranges::unique(terms).begin(), terms.end());
  return terms;
}

}  // namespace

std::string PastFix::serialize() const {
  ByteWriter writer;
  writer.put_array(path);
  for (const PlacedFunction* placed : {&after, &before}) {
    writer.put(*placed ? placed->start_line : 0);
    if (*placed) (*placed)->write(writer);
  }
  return compress(writer.bytes());
}

PastFix PastFix::parse(std::string_view bytes) {
  const std::string plain = decompress(bytes);
  ByteReader reader(plain);
  PastFix fix{.path = reader.get_array<std::string>()};
  for (PlacedFunction* placed : {&fix.after, &fix.before}) {
    placed->start_line = reader.get<uint32_t>();
    if (placed->start_line > 0) placed->function = std::make_shared<Function>(Function::read(reader));
  }
  if (!fix.after) throw Damaged("a stored fix has no code");
  if (fix.before) fix.edits = telling_edits(edits_between(*fix.before, *fix.after));
  return fix;
}

std::vector<Edit> telling_edits(const std::vector<Edit>& edits) {
  std::vector<Edit> telling;
  std::ranges::copy_if(edits, std::back_inserter(telling), &Edit::matters);
  return telling.empty() ? edits : telling;
}

Terms site_terms(const Function& function, std::span<const Range> ranges, uint32_t reach) {
  Terms terms;
  const auto take = [&](uint32_t index) -> uint32_t {
    const Statement& statement = function.statements[index];
    if (statement.kind == Statement::End) return 0;
    terms.push_back(fold(mix(kSite, statement.key)));
    return 1;
  };
  for (const Range range : ranges) {
    for (uint32_t index = range.begin; index < range.end; ++index) take(index);
    for (uint32_t index = range.begin, taken = 0; index > 0 && taken < reach;) taken += take(--index);
    for (uint32_t index = range.end, taken = 0; index < function.statements.size() && taken < reach;)
      taken += take(index++);
  }
  return distinct(std::move(terms));
}

Terms fix_site_terms(const Function& before, std::span<const Edit> edits) {
  std::vector<Range> removed;
  for (const Edit& edit : edits) removed.push_back(edit.removed);
  return site_terms(before, removed, 1);
}

Terms body_terms(const Function& function) {
  Terms terms;
  for (const Statement& statement : function.statements) {
    if (statement.is_distinctive()) terms.push_back(fold(mix(kBody, statement.key)));
  }
  return distinct(std::move(terms));
}

uint32_t edit_term(const Function& before, const Function& after, std::string_view name) {
  // A difference of sums needs no diff, which could choose other statements in the other direction.
  const auto sum = [](const Function& function) {
    uint64_t total = 0;
    for (const Statement& statement : function.statements) total += mix(0, statement.key);
    return total;
  };
  const uint64_t net = sum(after) - sum(before);
  return fold(mix(hash_bytes(name, kEdit), net != 0 ? net : after.content - before.content));
}

Terms text_terms(const Function& function) {
  Terms terms;
  uint64_t previous = 0;
  for (const Token& token : function.tokens) {
    if (token.role == Role::Syntax) continue;
    const uint64_t word = mix(kText, token.hash);
    terms.push_back(fold(word));
    terms.push_back(fold(mix(word, std::exchange(previous, token.hash))));
  }
  return distinct(std::move(terms));
}

}  // namespace dejabug
