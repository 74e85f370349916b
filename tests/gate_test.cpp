// Gates in CI: when they refuse to pass, and the manual's recipes.

#include "sandbox.h"

namespace dejabug {
namespace {

class Gate : public Repo {
 protected:
  Gate() {
    commit_bug_and_fix();
    run("git config uploadpack.allowFilter true");
  }

  // A topic branch adds the bug on line 5. Then main adds a line above it, and a bug of its own.
  void diverge() const {
    commit("Invoices.java", "\n" + java("Invoices", ""), "Start invoices");
    run("git checkout -qb topic");
    commit("Invoices.java", "\n" + java("Invoices", kBuggy), "Page invoices");
    run("git checkout -q main");
    write("Quotes.java", java("Quotes", kBuggy));
    commit("Invoices.java", "// Billing.\n\n" + java("Invoices", ""), "Page quotes");
    run("git clone -q . ../ci; cd ../ci; git checkout -q --detach; git merge -q origin/topic");
  }

  // Saves the manual's nth YAML block as ../recipe.yml, and prints a Python expression of it.
  std::string from_recipe(int number, const std::string& expression) const {
    return run(fmt::format(
        "awk '/^```$/ {{ inside = 0 }} inside && n == {} {{ print }} /^```yaml/ {{ inside = 1; ++n }}' "
        "\"$SOURCE/docs/ci.md\" > ../recipe.yml; "
        "/usr/bin/python3 -c 'import yaml; recipe = yaml.safe_load(open(\"../recipe.yml\")); print({})'",
        number, expression));
  }
};

TEST_F(Gate, ExitsWithTwoWhereItHasNothingToGoOn) {
  commit("Invoices.java", java("Invoices", kBuggy), "Page invoices");
  run("for kind in depth=1 depth=2 filter=blob:none filter=tree:0; do git clone -q --$kind file://$PWD "
      "../$kind; done;"
      "git clone -q . ../grafted; git rev-parse HEAD^ > ../grafted/.git/info/grafts");
  for (const auto& [command, cause] : std::vector<std::pair<std::string, std::string>>{
           {"check ..HEAD", "has no base"},
           {"check ...HEAD", "has no base"},
           {"check ''", "it is empty"},
           {"clones --since ''", "it is empty"},
           {"-C ../depth=1 audit", "--unshallow"},
           {"-C ../depth=1 check", "--unshallow"},
           {"-C ../depth=2 check HEAD", "--unshallow"},
           {"-C ../filter=blob:none check HEAD", "without --filter"},
           {"-C ../filter=blob:none audit", "without --filter"},
           {"-C ../filter=tree:0 check HEAD", "clone again without --filter"},
           {"-C ../grafted check HEAD", "--convert-graft-file"}}) {
    EXPECT_THAT(failure("dejabug " + command + " --format sarif --fail-on warning"), HasSubstr(cause));
  }
  run("dejabug -C ../depth=1 audit; dejabug check ..HEAD");
  EXPECT_EQ(
      attempt("cd ../grafted; git replace --convert-graft-file; dejabug check HEAD --fail-on warning").status,
      1);
}

TEST_F(Gate, PassesWithAWholeHistoryOrAShallowOneThatHoldsFixes) {
  commit("Invoices.java", java("Invoices", kFixed), "Page invoices");
  run("dejabug check HEAD~2 --fail-on warning; git clone -q --depth 3 file://$PWD ../cut;"
      "dejabug -C ../cut check HEAD --fail-on warning");
}

TEST_F(Gate, SaysInEveryFormatThatThereWasNothingToCheck) {
  for (const std::string format :
       {"text", "json", "patch", "html", "lines", "sarif", "github", "gitlab", "markdown"}) {
    for (const auto& [range, words] :
         {std::pair("", "nothing is staged"), std::pair("HEAD..HEAD^", "holds no commit")}) {
      const Outcome outcome =
          attempt(fmt::format("dejabug check {} --fail-on warning --format {}", range, format));
      EXPECT_EQ(outcome.status, 0);
      EXPECT_THAT(outcome.err, HasSubstr(words)) << format;
      const bool has_room = format == "json" || format == "html" || format == "sarif" || format == "github" ||
                            format == "markdown";
      EXPECT_EQ(outcome.out.find(words) != std::string::npos, has_room) << format;
    }
  }
}

TEST_F(Gate, TheGitHubRecipeReportsThePullRequestsOwnLines) {
  diverge();
  EXPECT_THAT(from_recipe(1, R"(recipe["jobs"]["dejabug"]["steps"][0]["with"]["ref"])"),
              HasSubstr("pull_request.head.sha"));
  write("../job", from_recipe(1, R"(recipe["jobs"]["dejabug"]["steps"][-1]["run"])"));
  const std::string job = "cd ../ci; export GITHUB_WORKSPACE=$PWD GITHUB_BASE_REF=main; ";
  run(job +
      "git checkout -q origin/main; GITHUB_EVENT_NAME=push bash -e ../job; test -s "
      ".git/dejabug/index.sqlite");
  const Outcome outcome =
      attempt(job + "git checkout -q origin/topic; GITHUB_EVENT_NAME=pull_request bash -e ../job");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.out, testing::AllOf(HasSubstr("file=Invoices.java,line=5,"), Not(HasSubstr("Quotes"))));
  if (attempt("command -v actionlint").status != 0) GTEST_SKIP() << "needs actionlint";
  run("actionlint ../recipe.yml");
}

TEST_F(Gate, TheGitLabRecipeBlamesAMergeRequestOnlyForItsOwnCommits) {
  diverge();
  write("../job", from_recipe(2, R"("\n".join(recipe["dejabug"]["script"]))"));
  const std::string request =
      "cd ../ci; export CI_MERGE_REQUEST_IID=1 CI_MERGE_REQUEST_DIFF_BASE_SHA=$(git rev-parse "
      "origin/main^); ";
  for (const std::string pipeline : {"export CI_MERGE_REQUEST_TARGET_BRANCH_SHA=$(git rev-parse HEAD^1) "
                                     "CI_MERGE_REQUEST_SOURCE_BRANCH_SHA=$(git rev-parse HEAD^2);",
                                     "git checkout -q origin/topic;"}) {
    EXPECT_EQ(attempt(fmt::format("{}{} sh -e ../job", request, pipeline)).status, 1);
    const Json report = parse_json(read("../ci/quality.json"));
    ASSERT_EQ(report.size(), 1U);
    EXPECT_EQ(report[0]["location"]["path"], "Invoices.java");
    EXPECT_EQ(report[0]["location"]["lines"]["begin"], 5);
  }
  EXPECT_EQ(run("cd ../ci; git checkout -q origin/main; sh -e ../job >&2; cat quality.json"), "[]\n");
}

}  // namespace
}  // namespace dejabug
