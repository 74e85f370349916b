#include "syntax/function.h"

#include <absl/container/flat_hash_set.h>

#include <algorithm>

#include "base/hash.h"
#include "base/text.h"
#include "syntax/parser.h"

namespace dejabug {
namespace {

constexpr uint64_t kEndSeed = 1;

uint32_t hash_string(std::string_view spelling, const absl::flat_hash_set<uint32_t>& locals) {
  if (spelling.size() >= 2 && spelling.front() == spelling.back())
    spelling = spelling.substr(1, spelling.size() - 2);
  uint64_t hash = 1;
  const char* hashed_to = spelling.data();
  for (const std::string_view word : words_in(spelling)) {
    if (!locals.contains(fold(hash_bytes(word)))) continue;
    hash = hash_bytes({hashed_to, word.data()}, hash);
    hashed_to = word.data() + word.size();
  }
  return fold(hash_bytes({hashed_to, spelling.data() + spelling.size()}, hash));
}

void append_label(std::string& out, std::string_view label) {
  for (const char byte : label) {
    const auto code = static_cast<unsigned char>(byte);
    if (code <= ' ' || code >= 0x7f || byte == '(' || byte == ')' || byte == '%') {
      out += fmt::format("%{:02X}", code);
    } else {
      out += byte;
    }
  }
}

bool is_sound(const Function& function) {
  uint64_t awaited = function.tree.empty() ? 0 : 1;
  for (const TreeNode& node : function.tree) {
    if (awaited == 0 || (node.token != kNone && node.token >= function.tokens.size())) return false;
    awaited = awaited + node.children - 1;
  }
  return awaited == 0 && !function.statements.empty() && !function.statements.front().tokens.empty() &&
         function.statements.back().tokens.end == function.tokens.size() &&
         std::ranges::none_of(function.tokens, [](const Token& token) { return token.bytes.empty(); });
}

// Stored columns hold small, repetitive numbers, which compress well.
template <class Item, class Get>
void put_column(ByteWriter& writer, const std::vector<Item>& items, Get get) {
  std::vector<decltype(get(items[0]))> column;
  column.reserve(items.size());
  for (const Item& item : items) column.push_back(get(item));
  writer.put_array(column);
}

template <class Value, class Item, class Set>
void get_column(ByteReader& reader, std::vector<Item>& items, Set set) {
  const auto column = reader.get_array<std::vector<Value>>();
  items.resize(column.size());
  for (size_t i = 0; i < column.size(); ++i) set(items[i], column[i]);
}

}  // namespace

std::vector<std::string_view> words_in(std::string_view text) {
  std::vector<std::string_view> words;
  for (const auto* at = text.begin(); (at = std::find_if(at, text.end(), is_word_byte)) != text.end();) {
    const auto* end = std::find_if_not(at, text.end(), is_word_byte);
    words.emplace_back(at, end);
    at = end;
  }
  return words;
}

void Function::seal() {
  absl::flat_hash_set<uint32_t> locals;
  content = 0;
  for (Token& token : tokens) {
    const uint64_t hash = hash_bytes(spelling(token));
    token.hash = fold(hash);
    content = mix(content, hash);
    if (token.role == Role::Local) locals.insert(token.hash);
  }
  for (Statement& statement : statements) {
    uint64_t exact = statement.kind == Statement::End ? kEndSeed : 0;
    uint64_t key = exact;
    uint64_t shape = exact;
    statement.weight = 0;
    for (uint32_t i = statement.tokens.begin; i < statement.tokens.end; ++i) {
      Token& token = tokens[i];
      if (token.role == Role::String) token.hash = hash_string(spelling(token), locals);
      if (token.filler) continue;
      exact = mix(exact, token.hash + static_cast<uint64_t>(token.role == Role::Local));
      key = mix(key, token.key());
      shape = mix(shape, token.shape());
      statement.weight += token.weight();
    }
    statement.exact = fold(mix(exact, 0));
    statement.key = fold(mix(key, 0));
    statement.shape = fold(mix(shape, 0));
    content = mix(content, statement.tokens.end);
  }
}

Range Function::token_range(Range statement_range) const {
  const auto start_of = [&](uint32_t index) {
    return index < statements.size() ? statements[index].tokens.begin : static_cast<uint32_t>(tokens.size());
  };
  return {start_of(statement_range.begin), start_of(statement_range.end)};
}

Range Function::line_range(Range statement_range) const {
  const Range covered = token_range(statement_range);
  const Token& last = tokens[std::max(covered.end, 1U) - 1];
  const auto end = static_cast<uint32_t>(last.line + std::ranges::count(spelling(last), '\n') + 1);
  return {covered.empty() ? last.line : tokens[covered.begin].line, end};
}

uint32_t Function::line_count() const {
  return line_range(all_statements()).end;
}

std::vector<uint32_t> Function::hashes(uint32_t Statement::* which) const {
  std::vector<uint32_t> result;
  result.reserve(statements.size());
  for (const Statement& statement : statements) result.push_back(statement.*which);
  return result;
}

std::string_view Function::short_name() const {
  return std::string_view(name).substr(name.rfind('.') + 1);
}

size_t Function::bytes() const {
  return sizeof(Function) + name.size() + text.size() + (tokens.capacity() * sizeof(Token)) +
         (statements.capacity() * sizeof(Statement)) + (tree.capacity() * sizeof(TreeNode));
}

void Function::write(ByteWriter& writer) const {
  writer.put(static_cast<uint8_t>(language - languages().data()));
  writer.put<uint8_t>(kind);
  writer.put<uint8_t>(nested);
  writer.put<uint8_t>(has_errors);
  writer.put_array(name);
  writer.put_array(text);
  uint32_t offset = 0;
  put_column(writer, tokens,
             [&](const Token& t) { return t.bytes.begin - std::exchange(offset, t.bytes.end); });
  put_column(writer, tokens, [](const Token& t) {
    return (t.bytes.size() << 5) | (static_cast<uint32_t>(t.declares) << 4) |
           (static_cast<uint32_t>(t.role) << 1) | static_cast<uint32_t>(t.filler);
  });
  put_column(writer, statements, [](const Statement& s) { return (s.tokens.size() << 2) | s.kind; });
  put_column(writer, tree, [](const TreeNode& n) { return n.type; });
  uint32_t leaf = 0;
  put_column(writer, tree, [&](const TreeNode& n) {
    return n.token == kNone ? n.children << 1 : ((n.token - std::exchange(leaf, n.token)) << 1) | 1;
  });
}

Function Function::read(ByteReader& reader) {
  Function function;
  function.language = &languages()[reader.get<uint8_t>() % languages().size()];
  function.kind = static_cast<Kind>(reader.get<uint8_t>() % (Data + 1));
  function.nested = reader.get<uint8_t>() != 0;
  function.has_errors = reader.get<uint8_t>() != 0;
  reader.append_array(function.name);
  reader.append_array(function.text);
  get_column<uint32_t>(reader, function.tokens, [](Token& t, uint32_t gap) { t.bytes.begin = gap; });
  Token previous{};
  get_column<uint32_t>(reader, function.tokens, [&](Token& t, uint32_t packed) {
    t.bytes.begin += previous.bytes.end;
    t.bytes.end = t.bytes.begin + (packed >> 5);
    t.declares = (packed & 16) != 0;
    if (t.bytes.begin < previous.bytes.end || t.bytes.begin >= t.bytes.end ||
        t.bytes.end > function.text.size())
      throw Damaged("a token lies outside its text");
    t.line =
        previous.line + std::count(&function.text[previous.bytes.begin], &function.text[t.bytes.begin], '\n');
    t.role = static_cast<Role>((packed >> 1) & 7);
    t.filler = (packed & 1) != 0;
    previous = t;
  });
  uint32_t token = 0;
  get_column<uint32_t>(reader, function.statements, [&](Statement& s, uint32_t packed) {
    s.tokens = {token, token + (packed >> 2)};
    s.kind = static_cast<Statement::Kind>(packed & 3);
    token = s.tokens.end;
    if (token > function.tokens.size()) throw Damaged("a statement lies outside its function");
  });
  get_column<uint16_t>(reader, function.tree, [](TreeNode& n, uint16_t type) { n.type = type; });
  uint32_t leaf = 0;
  get_column<uint32_t>(reader, function.tree, [&](TreeNode& n, uint32_t packed) {
    const bool is_leaf = (packed & 1) != 0;
    n.children = is_leaf ? 0 : packed >> 1;
    n.token = is_leaf ? leaf += packed >> 1 : kNone;
  });
  if (!is_sound(function)) throw Damaged("a stored function contradicts itself");
  function.seal();
  return function;
}

std::string to_sexpr(const Function& function) {
  std::string out;
  std::vector<uint32_t> children_left;
  for (const TreeNode& node : function.tree) {
    out += children_left.empty() ? "(" : " (";
    const std::string_view type = type_name(*function.language, node.type);
    append_label(out, type);
    if (node.token != kNone && function.spelling(function.tokens[node.token]) != type) {
      out += ':';
      append_label(out, function.spelling(function.tokens[node.token]));
    }
    children_left.push_back(node.children + 1);
    while (!children_left.empty() && --children_left.back() == 0) {
      out += ')';
      children_left.pop_back();
    }
  }
  return out;
}

}  // namespace dejabug
