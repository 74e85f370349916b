#include "syntax/definition.h"

#include <algorithm>

#include "base/limits.h"
#include "base/text.h"
#include "syntax/lexer.h"
#include "syntax/naming.h"

namespace dejabug {
namespace {

Role role_of_lexeme(std::string_view token) {
  if (token[0] >= '0' && token[0] <= '9') return Role::Constant;
  if (is_word_byte(token[0])) return Role::Name;
  return token.size() > 1 ? Role::String : Role::Syntax;
}

// The word after `define`, or else the last one before the value, type or body.
std::string definition_name(const Function& definition) {
  std::string_view name;
  int depth = 0;
  for (const Token& token : definition.tokens) {
    const std::string_view text = definition.spelling(token);
    if (name == definition.language->words.macro_word) return std::string(text.substr(0, kMaxNameBytes));
    if (depth == 0 && is_any(text, {"=", "{", ":"})) break;
    depth +=
        static_cast<int>(is_any(text, {"(", "[", "<"})) - static_cast<int>(is_any(text, {")", "]", ">"}));
    if (depth == 0 && token.role == Role::Name) name = text;
  }
  return std::string(name.substr(0, kMaxNameBytes));
}

}  // namespace

PlacedFunction read_definition(const Language& language, std::string_view text, const Member& member) {
  auto definition = std::make_shared<Function>(
      Function{.language = &language,
               .text = std::string(text.substr(member.bytes.begin, member.bytes.size())),
               .kind = Function::Data});
  const std::string_view own = definition->text;
  std::vector<Token>& tokens = definition->tokens;
  std::vector<Statement>& statements = definition->statements;
  Lexer lexer(language, own, Lexer::ReadDirectives);
  Token previous{};
  for (std::string_view token = lexer.next(); !token.empty(); token = lexer.next()) {
    if (token == "\\") continue;
    if (tokens.size() == limits::kFunctionTokens || statements.size() == limits::kFunctionStatements)
      return {};
    const Range bytes = {static_cast<uint32_t>(token.data() - own.data()),
                         static_cast<uint32_t>(lexer.position())};
    const auto line =
        static_cast<uint32_t>(previous.line + std::count(&own[previous.bytes.begin], token.data(), '\n'));
    const auto at = static_cast<uint32_t>(tokens.size());
    if (at == 0 || is_any(definition->spelling(previous), {",", ";", "{", "}"}))
      statements.push_back({.tokens = {at, at}});
    statements.back().tokens.end = at + 1;
    previous = tokens.emplace_back(Token{bytes, line, 0, role_of_lexeme(token), is_any(token, {",", ";"})});
  }
  if (tokens.empty()) return {};
  definition->name = definition_name(*definition);
  definition->seal();
  return {std::move(definition), member.line, member.bytes.begin};
}

}  // namespace dejabug
