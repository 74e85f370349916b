#include "clones/fingerprint.h"

#include <algorithm>

#include "base/hash.h"
#include "clones/fingerprint_noise.h"

namespace dejabug {
namespace {

enum Blinded : uint16_t { kName = 1, kLiteral };

// As in BigCloneBench, keywords stay, primitive types and null among them, and truth values pass for names.
uint16_t blinded(const Function& function, const Token& token) {
  if (token.role == Role::Name || token.role == Role::Local) return kName;
  if (token.role == Role::String) return kLiteral;
  if (token.role == Role::Constant) {
    const char first = function.text[token.bytes.begin];
    if (std::isalpha(static_cast<unsigned char>(first)) == 0) return kLiteral;
    if (first != 'n' && first != 'N') return kName;
  }
  return static_cast<uint16_t>(token.hash);
}

class LineWriter {
 public:
  LineWriter(const PlacedFunction& function, Fingerprint& print) : function_(function), print_(print) {}

  void add(const Token& token) {
    if (count_++ == 0) number_ = function_.start_line + token.line;
    const uint16_t symbol = blinded(*function_, token);
    print_.tokens.push_back(symbol);
    print_.facts.shape = mix(print_.facts.shape, symbol);
    shape_ = mix(shape_, symbol);
    text_ = mix(text_, token.hash);
    if (!token.filler) key_ = mix(key_, token.key());
  }

  void end_line() {
    if (count_ == 0) return;
    print_.lines.push_back({fold(mix(shape_, 0)), fold(mix(key_, 0)), number_,
                            static_cast<uint16_t>(fold(text_)),
                            static_cast<uint16_t>(std::min<uint32_t>(count_, UINT16_MAX))});
    print_.facts.shape = mix(print_.facts.shape, 0);
    shape_ = key_ = text_ = count_ = 0;
  }

 private:
  const PlacedFunction& function_;
  Fingerprint& print_;
  uint64_t shape_ = 0;
  uint64_t key_ = 0;
  uint64_t text_ = 0;
  uint32_t count_ = 0;
  uint32_t number_ = 0;
};

}  // namespace

Fingerprint Fingerprint::of(const PlacedFunction& function) {
  Fingerprint print{.facts = {.text = function->content,
                              .start_line = function.start_line,
                              .end_line = function.end_line(),
                              .noise = noise_of(*function),
                              .nested = static_cast<uint8_t>(function->nested)},
                    .name = function->name};
  std::tie(print.facts.stem, print.facts.primitives) = stem_and_primitives(*function);
  print.tokens.reserve(function->tokens.size());
  LineWriter writer(function, print);
  bool after_brace = false;
  for (const Statement& statement : function->statements) {
    const std::span<const Token> tokens = function->tokens_of(statement);
    if (statement.kind != Statement::Sequel || !after_brace) writer.end_line();
    after_brace = statement.kind == Statement::End && !tokens.empty();
    for (const Token& token : tokens) {
      // That printer gives the brace of a `for` loop a line of its own.
      if (&token == &tokens.back() && token.filler && function->spelling(token) == "{" &&
          function->spelling(tokens.front()) == function->language->words.for_word)
        writer.end_line();
      writer.add(token);
    }
    // Where only indentation ends a block, the end still belongs to the function's shape.
    if (tokens.empty()) print.facts.shape = mix(print.facts.shape, 1);
  }
  writer.end_line();
  return print;
}

std::vector<uint32_t> Fingerprint::line_hashes(uint32_t Line::* which) const {
  std::vector<uint32_t> hashes;
  hashes.reserve(lines.size());
  for (const Line& line : lines) hashes.push_back(line.*which);
  return hashes;
}

void Fingerprint::write(ByteWriter& writer) const {
  writer.put(facts);
  writer.put_array(name);
  writer.put_array(tokens);
  writer.put_array(lines);
  writer.put_array(embedding);
}

Fingerprint Fingerprint::read(ByteReader& reader) {
  Fingerprint print{reader.get<Facts>()};
  reader.append_array(print.name);
  reader.append_array(print.tokens);
  reader.append_array(print.lines);
  reader.append_array(print.embedding);
  return print;
}

}  // namespace dejabug
