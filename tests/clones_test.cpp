#include <rapidcheck.h>

#include <set>

#include "base/text.h"
#include "clones/measure.h"
#include "clones/search.h"
#include "sandbox.h"

namespace dejabug {
namespace {

constexpr std::string_view kCopyFile = R"(    long copy(File source, File target) throws IOException {
        InputStream in = new FileInputStream(source);
        OutputStream out = new FileOutputStream(target, true);
        byte[] buffer = new byte[4096];
        long total = 0;
        int count;
        while ((count = in.read(buffer)) > 0) {
            out.write(buffer, 0, count);
            total += count;
        }
        if (total != source.length()) throw new IOException("short copy of " + source);
        target.setLastModified(source.lastModified());
        listeners.forEach(Listener::copied);
        in.close();
        return total;
    }
)";

uint32_t below(uint32_t end) {
  return *rc::gen::resize(100, rc::gen::inRange(0U, end));
}

size_t naive_lcs(const std::vector<uint32_t>& a, const std::vector<uint32_t>& b) {
  std::vector<std::vector<size_t>> table(a.size() + 1, std::vector<size_t>(b.size() + 1));
  for (size_t i = 0; i < a.size(); ++i) {
    for (size_t j = 0; j < b.size(); ++j)
      table[i + 1][j + 1] = a[i] == b[j] ? table[i][j] + 1 : std::max(table[i][j + 1], table[i + 1][j]);
  }
  return table.back().back();
}

class CloneSearch : public Sandbox {
 protected:
  // Each group as its type and its members' paths.
  Strings groups(const std::string& arguments = "") const {
    Strings found;
    const Json report = run_json("dejabug clones --format json " + arguments);
    for (const Json& group : report["groups"]) {
      found.push_back(group["type"]);
      for (const Json& member : group["members"]) found.back() += " " + member["path"].get<std::string>();
    }
    return found;
  }

  Json verdict(std::string_view a, std::string_view b, std::string_view language = "java") const {
    write("pair", to_text({{"language", language}, {"a", a}, {"b", b}}));
    return run_json("dejabug compare --pairs pair");
  }
};

TEST(Lcs, EqualsTheTextbookTable) {
  EXPECT_TRUE(rc::check([] {
    const uint32_t alphabet = 1 + below(150);
    std::vector<uint32_t> a(below(300));
    std::vector<uint32_t> b(below(100));
    for (std::vector<uint32_t>* sequence : {&a, &b})
      std::ranges::generate(*sequence, [&] { return below(alphabet); });
    RC_ASSERT(LcsPattern(a).length_with(b) == naive_lcs(a, b));
  }));
}

TEST(Search, FindsExactlyThePairsThatComparingAllWould) {
  EXPECT_TRUE(rc::check([] {
    const double least = 0.5 + (0.1 * below(5));
    std::vector<Fingerprint> prints(20);
    std::vector<const Fingerprint*> pointers;
    for (Fingerprint& print : prints) {
      if (!pointers.empty()) print = *pointers[below(pointers.size())];
      for (uint32_t edits = 1 + below(4); edits > 0; --edits)
        print.lines.insert(print.lines.begin() + below(print.lines.size() + 1), {.shape = below(8)});
      print.tokens.clear();
      for (const Line& line : print.lines)
        print.tokens.insert(print.tokens.end(), 1 + (line.shape % 3), line.shape);
      print.facts.shape = pointers.size();
      pointers.push_back(&print);
    }
    std::vector<std::pair<uint32_t, uint32_t>> expected;
    for (uint32_t a = 0; a < prints.size(); ++a) {
      for (uint32_t b = a + 1; b < prints.size(); ++b) {
        if (Yardstick(prints[a]).measure(prints[b]).similarity >= least) expected.emplace_back(a, b);
      }
    }
    std::vector<std::pair<uint32_t, uint32_t>> found;
    for (const Edge& edge : similar_pairs(pointers, least)) found.emplace_back(edge.a, edge.b);
    RC_ASSERT(found == expected);
  }));
}

TEST_F(CloneSearch, TypesFollowTheirDefinitions) {
  const auto type_of = [&](const std::string& other) { return verdict(kCopyFile, other)["type"]; };
  EXPECT_EQ(type_of(replaced(replaced(kCopyFile, "\n", " "), "throw new", "/* rare */\nthrow new")), "T1");
  EXPECT_EQ(type_of(replaced(replaced(kCopyFile, "total", "sum"), "4096", "8192")), "T2");
  EXPECT_EQ(type_of(replaced(kCopyFile, "in.close();", "in.close(); out.close();")), "VST3");
  EXPECT_EQ(type_of(replaced(kCopyFile, "in.close();", "a(); b(); c(); d();")), "ST3");
  EXPECT_EQ(type_of(replaced(kCopyFile, "in.close();", "a(); b(); c(); d(); e(); f(); g(); h(); i();")),
            "MT3");
  const Json unrelated = verdict(kCopyFile, kBuggy);
  EXPECT_EQ(unrelated["type"], "WT3/4");
  EXPECT_EQ(unrelated["clone"], false);
  EXPECT_EQ(verdict("def f(a):\n  if a: return 1\n  return 2",
                    "def f(a):\n    if a:\n        return 1\n\n    return 2", "python")["type"],
            "T1");
  EXPECT_EQ(verdict("int g; int f() { return 1; } int h() { return g; }",
                    "int x; int y() { return 2; } int z() { return x; }", "c")["type"],
            "T2");
}

TEST_F(CloneSearch, AreGroupedRankedAndShownWithTheirDifferences) {
  write("A.java", java("A", kCopyFile));
  write("B.java", java("B", replaced(kCopyFile, "in.close();", "in.close();\n        out.close();")));
  write("C.java", java("C", std::string(kBuggy)));
  write("D.java", java("D", std::string(kBuggy)));
  const std::string in_tests =
      replaced(kCopyFile, "long total = 0;",
               "a(); b(1); c(2, 3); d.e(); f.g(4); h.i(5, 6); j = 7; k += 8; long total = l();");
  write("test/E.java", java("E", in_tests + in_tests));
  EXPECT_THAT(groups("--tests"),
              ElementsAre("VST3 A.java B.java", "T1 C.java D.java", "T1 test/E.java test/E.java"));
  EXPECT_THAT(groups(), ElementsAre("VST3 A.java B.java", "T1 C.java D.java"));
  EXPECT_THAT(run("dejabug clones"), HasSubstr("Tests and examples have 1 more"));
  EXPECT_THAT(groups("test"), ElementsAre("T1 test/E.java test/E.java"));
  expect_snapshot("clones.txt", run("dejabug clones --limit 2"));
  EXPECT_EQ(run("dejabug clones A.java B.java --format bigcloneeval"), "work,A.java,2,17,work,B.java,2,18\n");
  EXPECT_THAT(groups("A.java B.java --min-similarity 0.99"), Not(testing::Contains("VST3 A.java B.java")));
}

TEST_F(CloneSearch, UnrelatedFunctionsAreNotChainedThroughAThird) {
  const auto body = [](int from) {
    std::string text = "    void f(int a) {\n";
    for (int i = from; i < from + 10; ++i)
      text += fmt::format("        step(a{});\n", replaced(std::string(i + 1, '+'), "+", " + a"));
    return text + "    }\n";
  };
  for (int i = 0; i < 3; ++i) write(fmt::format("{}.java", i), java("A", body(2 * i)));
  const std::string pairs = run("dejabug clones --all --format bigcloneeval");
  EXPECT_EQ(split_lines(pairs).size(), 2U) << pairs;
  EXPECT_EQ(run_json("dejabug clones --all --format json")["groups"].at(0)["members"].size(), 2U);
}

TEST_F(CloneSearch, FindsABlockInsideOtherwiseDifferentFunctions) {
  std::string other_work;
  for (int i = 0; i < 20; ++i)
    other_work +=
        fmt::format("        step{}(source{});\n", i, replaced(std::string(i + 1, '+'), "+", ", 1 + a"));
  write("A.java", java("A", kCopyFile));
  write("B.java", java("B", replaced(kCopyFile, "        return total;", other_work + "        return 0;")));
  const Json group = run_json("dejabug clones --format json")["groups"].at(0);
  EXPECT_EQ(group["block"], true);
  EXPECT_EQ(group["members"][1]["end_line"], 15);
}

TEST_F(CloneSearch, NoiseIsHiddenCountedAndShownOnRequest) {
  std::string table = "    void fill() {\n";
  for (int i = 0; i < 20; ++i) table += fmt::format("        names.put({}, \"name\");\n", i);
  const std::string overload = replaced(kCopyFile, "File target)", "File target, int limit)");
  write("Tables.java", java("Tables", table + "    }\n" + table + "    }\n"));
  write("Overloads.java", java("Overloads", overload + replaced(overload, "int limit", "double limit")));
  write("Made.java", "// Code generated by protoc. DO NOT EDIT.\n" +
                         java("Made", std::string(kBuggy) + std::string(kBuggy)));
  write("vendor/Lib.java", java("Lib", kBuggy));
  std::string preamble;
  for (int i = 0; i < 30; ++i)
    preamble += fmt::format("// Clause {0} of the licence.\nimport shop.part{0}.Part;\n", i);
  for (const char* path : {"First.java", "Second.java"}) write(path, preamble + java("Empty", ""));
  EXPECT_THAT(groups(), IsEmpty());
  EXPECT_THAT(
      run("dejabug clones"),
      HasSubstr(
          "Hidden: 1 group of accessors, overloads or look-alikes, 2 tables, 2 generated or vendored files"));
  EXPECT_EQ(groups("--all").size(), 3U);
}

TEST_F(CloneSearch, MinifiedFilesAreHiddenWhateverTheirName) {
  std::string line;
  for (int i = 0; i < 100; ++i)
    line += "function f(a,b){for(var c=0;c<a.length;c++){if(a[c]>b){g(a,c);b=h(b)+1}else{k(c)}}return b}";
  write("bundle.js", line);
  EXPECT_THAT(run("dejabug clones"), HasSubstr("No clones in 0 files"));
  EXPECT_EQ(groups("--all").size(), 1U);
}

TEST_F(CloneSearch, APairFileReadsTheSameHoweverItWasSaved) {
  write("pairs", to_text({{"language", "java"}, {"a", kBuggy}, {"b", kFixed}}) + "\n");
  const std::string expected = run("dejabug compare --pairs pairs");
  EXPECT_THAT(expected, HasSubstr(R"("clone":true)"));
  for (const std::string save :
       {"sed 's/$/\\r/'", "sed '1s/^/\\xef\\xbb\\xbf/'", "iconv -t UTF-16", "head -c -1", "sed G", "gzip"})
    EXPECT_EQ(run(save + " < pairs | dejabug compare --pairs -"), expected) << save;
}

TEST_F(CloneSearch, HonoursIgnoreRulesAttributesSettingsAndLinks) {
  for (const char* path : {"A.java", "out/B.java", "out/Keep.java", "C.java", "D.java", "made/E.java",
                           "vendor/F.java", "old/G.java"})
    write(path, java("A", kCopyFile));
  write(".gitignore", "out/*\n!out/Keep.java\n");
  write(".gitattributes", "made/** linguist-generated\nvendor/** -linguist-vendored\n");
  write(".dejabug.toml", "[paths]\nexclude = ['old/']\n");
  run("git init -q; echo C.java > .git/info/exclude; echo D.java > ../ignored; git config core.excludesFile "
      "~/ignored; ln -s A.java Link.java; ln -s . loop");
  EXPECT_THAT(groups(), ElementsAre("T1 A.java out/Keep.java vendor/F.java"));
  EXPECT_THAT(groups(". loop Link.java"), ElementsAre("T1 A.java out/Keep.java vendor/F.java"));
}

TEST_F(CloneSearch, ASecondRunSeesEditsAndEqualsOneWithoutTheIndex) {
  write("A.java", java("A", kCopyFile));
  write("B.java", java("B", kCopyFile));
  run("git init -q");
  EXPECT_THAT(groups(), ElementsAre("T1 A.java B.java"));
  write("B.java", java("B", replaced(kCopyFile, "4096", "8192")));
  EXPECT_THAT(groups(), ElementsAre("T2 A.java B.java"));
  EXPECT_EQ(run("test -s .git/dejabug/index.sqlite; dejabug clones"), run("dejabug clones --no-index"));
}

TEST_F(CloneSearch, TenThousandCopiesAreOneGroup) {
  std::string members;
  for (int i = 0; i < 10'000; ++i) members += kBuggy;
  write("A.java", java("A", members));
  EXPECT_THAT(run("dejabug clones"), HasSubstr("10000 copies of a function of 6 lines, T1"));
}

TEST_F(CloneSearch, CompareTakesALineOrAName) {
  write("A.java", java("A", std::string(kBuggy) + std::string(kCopyFile)));
  write("B.java", java("B", kFixed));
  expect_snapshot("compare.txt", run("dejabug compare A.java:page B.java:4"));
  EXPECT_THAT(failure("dejabug compare A.java B.java"),
              HasSubstr("could be A.page at line 2, A.copy at line 8"));
  EXPECT_THAT(failure("dejabug compare A.java:1 B.java"), HasSubstr("no function at A.java:1"));
}

TEST_F(Repo, SimilarRanksTheTreeOrThePast) {
  commit_bug_and_fix();
  write("Files.java", java("Files", kCopyFile));
  write("Invoices.java", java("Invoices", replaced(kFixed, "items", "rows")));
  const Json nearest = run_json("dejabug similar Orders.java:3 --format json")["functions"].at(0);
  EXPECT_EQ(nearest["function"], "Invoices.page");
  EXPECT_EQ(nearest["type"], "T2");
  const Json past =
      run_json("dejabug similar Orders.java:3 --history --kernel sstk --format json")["functions"];
  ASSERT_EQ(past.size(), 1U);
  EXPECT_EQ(past[0]["commit"], trim(run("git rev-parse HEAD^")));
}

}  // namespace
}  // namespace dejabug
