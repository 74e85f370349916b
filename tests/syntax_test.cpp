#include <fmt/ranges.h>

#include <algorithm>
#include <random>

#include "base/text.h"
#include "changes/edit.h"
#include "sandbox.h"
#include "syntax/parser.h"
#include "syntax/pieces.h"
#include "syntax/source_file.h"

namespace dejabug {
namespace {

std::string fixture(const Language& language) {
  return read_text(
      fmt::format("{}/tests/fixtures/sample.{}", DEJABUG_SOURCE, words_of(language.extensions).front()));
}

// One statement a line, with locals marked $ and fillers ~.
std::string layout(const Extraction& extraction) {
  std::string text;
  for (const PlacedFunction& function : extraction.functions) {
    text += fmt::format("{} {}-{}\n", function->name, function.start_line, function.end_line());
    for (const Statement& statement : function->statements) {
      text += statement.kind == Statement::End ? "  end" : " ";
      for (const Token& token : function->tokens_of(statement)) {
        text += fmt::format(" {}{}{}", token.role == Role::Local ? "$" : "", token.filler ? "~" : "",
                            trim(function->spelling(token)));
      }
      text += '\n';
    }
  }
  return text;
}

std::vector<EditKind> edit_kinds(std::string_view language, std::string_view before, std::string_view after) {
  std::vector<EditKind> kinds;
  for (const Edit& edit : edits_between(*extract_snippet(*language_named(language), before),
                                        *extract_snippet(*language_named(language), after))) {
    kinds.push_back(edit.kind);
  }
  return kinds;
}

TEST(Syntax, TheTableNamesOnlyRealNodeTypes) {
  for (const Language& language : languages())
    EXPECT_THAT(unknown_node_types(language), IsEmpty()) << language.name;
}

TEST(Syntax, FindsEachLanguagesFunctionsStatementsAndLocals) {
  for (const Language& language : languages()) {
    const Extraction extraction = SourceFile::from_bytes(language, fixture(language)).extract();
    EXPECT_THAT(extraction.problems, IsEmpty()) << language.name;
    expect_snapshot(fmt::format("sample.{}.txt", words_of(language.extensions).front()), layout(extraction));
  }
}

TEST(Syntax, ParsingByMemberEqualsParsingTheWholeFile) {
  std::mt19937 random(1);
  for (const Language& language : languages()) {
    const std::string original = fixture(language);
    for (int round = 0; round < 20; ++round) {
      std::string text;
      for (const std::string_view line : split_lines(original)) {
        text += std::string(line) + "\n";
        if (round == 0 || random() % 4 != 0 || line.ends_with('\\')) continue;
        text += language.lexis.dash_comments ? "--" : language.lexis.slash_comments ? "//" : "#";
        text += " } \" ' {\n";
      }
      ASSERT_EQ(layout(extract_all(language, text, outline_of(language, text))),
                layout(extract_all(language, text, whole_outline(language, text))))
          << text;
    }
  }
}

TEST_F(Sandbox, FindsFunctionsInEachLanguagesEverydayForms) {
  const Outcome outcome = attempt("cd $SOURCE/tests/fixtures/forms; LC_ALL=C; dejabug tree * | grep -v '^('");
  expect_snapshot("forms.txt", outcome.out);
  EXPECT_EQ(outcome.err, "");
}

// Nested blocks, switches and literals, in a syntax that several languages share.
std::string random_statements(std::mt19937& random, int depth, std::string_view table) {
  std::string text;
  for (size_t count = 1 + (random() % 8); count > 0; --count) {
    const auto inner = [&] { return random_statements(random, depth - 1, table); };
    const size_t kind = depth == 0 ? 0 : random() % 6;
    if (kind == 1) text += fmt::format("if (a < {}) {{\n{}}} else ", random() % 100, inner());
    if (kind == 1 || kind == 2) text += fmt::format("while (b) {{ // }}\n{}}}\n", inner());
    if (kind == 3) text += fmt::format("switch (a) {{\ncase {}:\n{}", random() % 100, inner());
    if (kind == 3) text += fmt::format("case {}:\n{}default: break;\n}}\n", random() % 100, inner());
    if (kind == 4) text += fmt::format("{} {{{}}};\n", table, fmt::join(Strings(60, "element"), ", "));
    text += fmt::format("a = call(\"{{\", {});\n", random() % 100);
  }
  return text;
}

TEST(Syntax, ParsingInPiecesEqualsParsingAtOnce) {
  const auto described = [](const std::optional<SyntaxTree>& tree) {
    std::vector<std::array<uint32_t, 8>> rows;
    for (const SyntaxNode& node : tree.value().nodes)
      rows.push_back({node.bytes.begin, node.bytes.end, node.line, node.parent, node.end, node.traits,
                      node.type, static_cast<uint32_t>(node.field)});
    return rows;
  };
  std::mt19937 random(1);
  PieceCache cache(1 << 20);
  for (const auto& [name, table] : {std::pair("c", "int t[] ="),
                                    {"cpp", "List t"},
                                    {"java", "t = new int[]"},
                                    {"javascript", "t = a ||"}}) {
    const Language& language = *language_named(name);
    for (int round = 0; round < 10; ++round) {
      const std::string text =
          fmt::format("{} {{\n{}}}\n", language.lexis.function_header, random_statements(random, 3, table));
      ASSERT_EQ(parse(language, text)->errors, 0U) << text;
      ASSERT_TRUE(described(parse_in_pieces(language, text, &cache)) == described(parse(language, text)))
          << text;
    }
  }
}

TEST(Syntax, SplitsEveryLanguageThatHasRulesForIt) {
  for (const Language& language : languages()) {
    if (language.lexis.nesting == Nesting::Uncut) continue;
    const std::string text = fixture(language);
    const Outline outline = outline_of(language, text);
    ASSERT_THAT(outline.members, Not(IsEmpty()));
    EXPECT_LT(outline.members.front().bytes.size(), text.size()) << language.name;
  }
}

TEST(Syntax, AStoredFunctionReadsBackTheSame) {
  for (const Language& language : languages()) {
    for (const PlacedFunction& function :
         SourceFile::from_bytes(language, fixture(language)).extract().functions) {
      ByteWriter writer;
      function->write(writer);
      ByteReader reader(writer.bytes());
      const Function copy = Function::read(reader);
      EXPECT_EQ(to_sexpr(copy), to_sexpr(*function));
      EXPECT_EQ(copy.hashes(&Statement::exact), function->hashes(&Statement::exact));
      EXPECT_EQ(copy.line_count(), function->line_count());
    }
  }
}

TEST(Edits, CosmeticChangesAreNone) {
  const std::string before =
      "int f(List items) { int n = 0; if (items == null) return n; return (n + this.size); }";
  for (const char* after : {"int f(List items) {\n int n = 0; // none\n if (items == null) {\n return n;\n "
                            "}\n return (n + this.size); }",
                            "public int g(final List<Item> all) { int count = 0; if (all == null) return "
                            "count; return count + size; }"}) {
    EXPECT_THAT(edit_kinds("java", before, after), IsEmpty()) << after;
  }
}

TEST(Edits, TellsCodeFromNamesAndWording) {
  const std::string before =
      R"(int f(int a, int b) { log.info("a"); if (a < 0) throw new Bad("a is bad"); return min(a, b) - a; })";
  EXPECT_THAT(edit_kinds("java", before, replaced(before, "- a", "- b")), ElementsAre(EditKind::Code));
  EXPECT_THAT(edit_kinds("java", before, replaced(before, "min", "max")), ElementsAre(EditKind::Names));
  EXPECT_THAT(edit_kinds("java", before, replaced(before, "is bad", "is negative")),
              ElementsAre(EditKind::Wording));
  EXPECT_THAT(edit_kinds("java", before, replaced(before, R"(log.info("a");)", "")),
              ElementsAre(EditKind::Wording));
  EXPECT_THAT(edit_kinds("c", "int f(int a) { return (a + 1) * 2; }", "int f(int a) { return a + 1 * 2; }"),
              ElementsAre(EditKind::Code));
}

TEST(Edits, IndentationCountsWhereItNests) {
  EXPECT_THAT(
      edit_kinds("python", "def f(a):\n  if a:\n    g()\n    h()\n", "def f(a):\n  if a:\n    g()\n  h()\n"),
      Not(IsEmpty()));
}

TEST_F(Sandbox, TreePrintsSExpressions) {
  write("a.c", "int half(int n) { return n % 2 ? -1 : (n / 2); /* even */ }");
  EXPECT_EQ(run("dejabug tree a.c"),
            "; half a.c:1-1\n(function_definition (primitive_type:int) (function_declarator "
            "(identifier:half) (parameter_list "
            "(parameter_declaration (primitive_type:int) (identifier:n)))) (compound_statement "
            "(return_statement (conditional_expression "
            "(binary_expression (identifier:n) (%25) (number_literal:2)) (?) (number_literal:-1) "
            "(binary_expression (identifier:n) (/) "
            "(number_literal:2))))))\n");
  EXPECT_THAT(failure("dejabug tree missing.c"), HasSubstr("cannot read missing.c"));
  EXPECT_THAT(failure("touch notes.txt; dejabug tree notes.txt"), HasSubstr("not in a language"));
}

}  // namespace
}  // namespace dejabug
