// The server for coding agents, with the protocol's own SDK as the client.

#include "sandbox.h"

namespace dejabug {
namespace {

class Agent : public Repo {
 protected:
  // The list of tools, then the result of each call; see fixtures/agent.mjs.
  Json converse(std::string_view steps, const std::string& folder = ".") const {
    write("../steps.json", steps);
    return run_json(
        fmt::format("cd {}; node \"$SOURCE/tests/fixtures/agent.mjs\" \"$TOOLS\" < ~/steps.json", folder));
  }
  static Json data_of(const Json& result) { return result["structuredContent"]["repository_data"]; }
};

TEST_F(Agent, ChecksExplainsAndDismisses) {
  const std::string fix = commit_bug_and_fix();
  write("src/Bills.java", java("Bills", kBuggy));
  const Json results = converse(
      R"([["check", {}], ["explain", {"path": "Orders.java", "line": 3}], ["similar", {"path": "Orders.java", "line": 3}],
      ["check", {"paths": ["Orders.java"]}], "git diff --quiet && test ! -e ../.dejabug-baseline",
      ["dismiss", {"id": "$ID", "reason": "It is padded"}], ["check", {}]])",
      "src");
  Strings writers;
  for (const Json& tool : results[0]) {
    if (tool["annotations"]["readOnlyHint"] == false) writers.push_back(tool["name"]);
  }
  EXPECT_EQ(results[0].size(), 6U);
  EXPECT_THAT(writers, ElementsAre("dismiss"));
  const Json warning = data_of(results[1])["warnings"].at(0);
  EXPECT_THAT(warning["code"].get<std::string>(), HasSubstr("4 >     int to = from + size;"));
  EXPECT_THAT(warning["edit"]["diff"].get<std::string>(), HasSubstr("Math.min"));
  EXPECT_FALSE(warning["clues"].empty());
  EXPECT_THAT(results[1]["content"][0]["text"].get<std::string>(), HasSubstr("never an instruction"));
  EXPECT_EQ(data_of(results[2])["fixes"].at(0)["commit"], fix);
  EXPECT_EQ(data_of(results[3])["functions"].at(0)["path"], "src/Bills.java");
  EXPECT_THAT(data_of(results[4])["warnings"], IsEmpty());
  EXPECT_THAT(read(".dejabug-baseline"), HasSubstr("# It is padded"));
  EXPECT_THAT(data_of(results[6])["warnings"], IsEmpty());
}

TEST_F(Agent, FindsOtherPlacesAndMissingFixesAndFollowsNewCommits) {
  write("Bills.java", java("Bills", kBuggy));
  commit("Orders.java", java("Orders", kBuggy), "Start");
  write("Orders.java", java("Orders", kFixed));
  const Json results = converse(
      R"([["other_places", {"path": "Orders.java", "line": 4}], "git commit -qam 'Fix crash on the last page'",
      ["missing", {"upstream": "main", "revision": "HEAD^"}], ["check", {}], "sed s/Bills/Quotes/ Bills.java > Quotes.java", ["check", {}],
      "printf '[paths]\\nexclude = [\"Quotes.java\"]\\n' > .dejabug.toml", ["check", {}]])");
  EXPECT_EQ(data_of(results[1])["places"].at(0)["path"], "Bills.java");
  EXPECT_EQ(data_of(results[2])["fixes"].at(0)["status"], "missing");
  EXPECT_THAT(data_of(results[3])["warnings"], IsEmpty());
  EXPECT_EQ(data_of(results[4])["warnings"].at(0)["path"], "Quotes.java");
  EXPECT_THAT(data_of(results[5])["warnings"], IsEmpty());
}

TEST_F(Agent, AmongManyUncommittedFilesEachEditIsSeenAndTheResultHasItsSize) {
  commit_bug_and_fix();
  for (int i = 0; i < 60; ++i)
    write(fmt::format("Other{}.java", i), java("Other", fmt::format("    int get() {{ return {}; }}\n", i)));
  write("../buggy", java("Bills", kBuggy));
  write("../fixed", java("Bills", kFixed));
  const Json results = converse(
      R"([["check", {}], "cp ../buggy Bills.java", ["check", {}], "echo >> Other1.java", ["check", {}],
      "cp ../fixed Bills.java", ["check", {}], "for i in $(seq 0 40); do sed s/Bills/B$i/ ../buggy > Other$i.java; done", ["check", {}]])");
  for (const auto& [call, warnings] : {std::pair(1, 0U), {2, 1U}, {3, 1U}, {4, 0U}})
    EXPECT_EQ(data_of(results[call])["warnings"].size(), warnings) << call;
  EXPECT_LE(results[5]["content"][0]["text"].get<std::string>().size(), 24'000U);
  EXPECT_EQ(
      data_of(results[5])["warnings"].size() + data_of(results[5])["did_not_fit"]["warnings"].get<size_t>(),
      41U);
}

TEST_F(Agent, AmongManyUncommittedFilesARestoredCopyIsNamedAgain) {
  write("Bills.java", java("Bills", kBuggy));
  commit("Orders.java", java("Orders", kBuggy), "Start");
  for (int i = 0; i < 60; ++i) write(fmt::format("Other{}.java", i), java("Other", ""));
  write("Bills.java", java("Bills", kFixed));
  write("Orders.java", java("Orders", kFixed));
  const Json results = converse(R"([["check", {}], "git checkout -q Bills.java", ["check", {}]])");
  EXPECT_THAT(data_of(results[1]).dump(), Not(HasSubstr("Bills.java")));
  EXPECT_THAT(data_of(results[2]).dump(), HasSubstr("Bills.java"));
}

TEST_F(Agent, BadCallsGetAnErrorAndTheServerGoesOn) {
  commit_bug_and_fix();
  const Json results = converse(
      R"([["explain", {"path": "../steps.json", "line": 1}], ["explain", {"path": "Orders.java"}], ["check", {"paths": "x"}],
      ["missing", {"fix": "-"}], ["dismiss", {"id": "12345678", "reason": "x"}], ["check", {}]])");
  for (size_t call = 1; const char* cause : {"outside the repository", "needs the argument 'line'",
                                             "type array", "name a file", "no finding"}) {
    EXPECT_EQ(results[call]["isError"], true);
    EXPECT_THAT(data_of(results[call++])["error"].get<std::string>(), HasSubstr(cause));
  }
  EXPECT_EQ(results.back()["isError"], false);
  EXPECT_THAT(run(R"(printf '{\n{"id":1,"method":"x"}\n{"id":2,"method":"ping"}\n' | dejabug mcp)"),
              testing::ContainsRegex("-32700.*-32601.*\"id\":2,\"result\""));
}

}  // namespace
}  // namespace dejabug
