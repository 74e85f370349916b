#include "clones/fingerprint_noise.h"

#include <absl/container/flat_hash_map.h>

#include <algorithm>

#include "base/hash.h"
#include "base/text.h"

namespace dejabug {
namespace {

constexpr size_t kTrivialStatements = 3;
constexpr size_t kTableRows = 8;

uint16_t primitive_bit(std::string_view word) {
  static const auto bits = [] {
    absl::flat_hash_map<std::string_view, uint16_t> found;
    uint16_t bit = 1;
    for (const std::string_view spellings :
         {"int integer ints i32 int32", "long longs i64 int64", "short shorts i16 int16",
          "byte bytes i8 int8 u8 uint8 sbyte", "char chars character", "float floats f32 float32 single",
          "double doubles f64 float64", "boolean bool", "uint u32 uint32", "ulong u64 uint64",
          "ushort u16 uint16", "decimal", "object obj ref reference"}) {
      for (const std::string_view spelling : words_of(spellings)) found[spelling] = bit;
      bit <<= 1;
    }
    return found;
  }();
  const auto found = bits.find(lower_case(word));
  return found == bits.end() ? 0 : found->second;
}

// Splits at capitals and at anything but letters and digits.
template <class Visit>
void for_each_part(std::string_view name, const Visit& visit) {
  const auto is = [&](int (*test)(int), size_t i) {
    return i < name.size() && test(static_cast<unsigned char>(name[i])) != 0;
  };
  for (size_t begin = 0; begin < name.size();) {
    size_t end = begin + 1;
    while (is(std::isalnum, begin) && (is(std::islower, end) || is(std::isdigit, end))) ++end;
    visit(name.substr(begin, end - begin));
    begin = end;
  }
}

bool is_table(const Function& function, std::span<const Statement> body) {
  const auto literals = std::ranges::count_if(
      function.tokens, [](const Token& t) { return t.role == Role::Constant || t.role == Role::String; });
  if (literals >= 12 && 4 * literals >= std::ssize(function.tokens)) return true;
  // Rows: statements whose shape keeps coming back.
  absl::flat_hash_map<uint32_t, size_t> counts;
  size_t all = 0;
  for (const Statement& statement : body) {
    if (statement.kind == Statement::End) continue;
    ++counts[statement.shape];
    ++all;
  }
  size_t rows = 0;
  for (const auto& [shape, count] : counts) rows += count >= 4 ? count : 0;
  return rows >= kTableRows && 10 * rows >= 7 * all;
}

}  // namespace

Noise noise_of(const Function& function) {
  if (function.kind == Function::Data) return Noise::Table;
  const std::span<const Statement> body = std::span(function.statements).subspan(1);
  const auto is_code = [](const Statement& statement) {
    return statement.kind != Statement::End && statement.weight > 0;
  };
  const auto only_stores = [](const Statement& statement) { return statement.weight <= 11; };
  const bool branches = std::ranges::count(body, Statement::End, &Statement::kind) > 1;
  const auto statements = static_cast<size_t>(std::ranges::count_if(body, is_code));
  const bool is_small = function.tokens.size() < 150;
  if (is_small && (statements <= kTrivialStatements || (!branches && std::ranges::all_of(body, only_stores))))
    return Noise::Trivial;
  static const std::vector<std::string_view> conventions = words_of(
      "equals Equals hashCode GetHashCode __eq__ __hash__ operator== clone readObject writeObject finalize");
  if (std::ranges::find(conventions, function.short_name()) != conventions.end()) return Noise::Boilerplate;
  return is_table(function, body) ? Noise::Table : Noise::None;
}

std::pair<uint32_t, uint16_t> stem_and_primitives(const Function& function) {
  uint16_t primitives = 0;
  for_each_part(function.name, [&](std::string_view part) { primitives |= primitive_bit(part); });
  uint64_t stem = 0;
  for_each_part(function.short_name(), [&](std::string_view part) {
    stem = primitive_bit(part) != 0 ? stem : hash_bytes(part, stem);
  });
  for (const Token& token : function.tokens_of(function.statements.front())) {
    if (token.role == Role::Primitive || token.role == Role::Name) {
      for_each_part(function.spelling(token),
                    [&](std::string_view part) { primitives |= primitive_bit(part); });
    }
  }
  return {fold(stem), primitives};
}

}  // namespace dejabug
