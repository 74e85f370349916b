// Settings and ignore comments.

#include <fmt/format.h>

#include <random>

#include "base/ignore_rules.h"
#include "sandbox.h"

namespace dejabug {
namespace {

class Team : public Repo {
 protected:
  Team() {
    commit_bug_and_fix();
    stage("Invoices.java", java("Invoices", kBuggy));
  }

  size_t clone_groups(const std::string& arguments = "") const {
    return run_json("dejabug clones --format json " + arguments)["groups"].size();
  }
};

TEST_F(Team, SettingsApplyHoweverTheyWereSavedAndNameTheirMistakes) {
  write("../settings", "[paths]\nexclude = ['**/Inv*.java']\n");
  for (const std::string save : {"cat", "sed 's/$/\\r/'", "sed '1s/^/\\xef\\xbb\\xbf/'", "iconv -t UTF-16"}) {
    run(save + " < ../settings > .dejabug.toml");
    EXPECT_THAT(warnings(), IsEmpty()) << save;
  }
  const auto problem = [&](std::string_view text) {
    write(".dejabug.toml", text);
    return failure("dejabug check");
  };
  EXPECT_THAT(
      problem("\n[clones]\nmin-similarty = 0.8"),
      HasSubstr(
          ".dejabug.toml:3: 'clones.min-similarty' is not a setting; did you mean 'clones.min_similarity'?"));
  EXPECT_THAT(problem("exclude = []"), HasSubstr("did you mean 'paths.exclude'?"));
  EXPECT_THAT(problem("[check]\nmin_confidence = 80"), HasSubstr("must be a number from 0.01 to 1"));
  EXPECT_THAT(problem("[fixes]\npatterns = ['(']"), HasSubstr("has a bad pattern"));
}

TEST_F(Team, AnIgnoreCommentSilencesALineAFunctionOrAKind) {
  const auto warnings_with = [&](std::string_view from, const std::string& to) {
    stage("Invoices.java", java("Invoices", replaced(kBuggy, from, to)));
    return warnings().size();
  };
  EXPECT_EQ(warnings_with("+ size;", "+ size; // dejabug:ignore the caller pads the list"), 0U);
  EXPECT_EQ(warnings_with("        int to", "        /* dejabug:ignore known-bug */\n        int to"), 0U);
  EXPECT_EQ(warnings_with("    List<Item> page", "    // dejabug:ignore\n    @Override\n    List<Item> page"),
            0U);
  EXPECT_EQ(check()["ignored"], 1);
  EXPECT_EQ(clone_groups(), 0U);
  EXPECT_EQ(warnings_with("+ size;", "+ size; // dejabug:ignore missed-copy"), 1U);
  EXPECT_EQ(clone_groups(), 1U);
}

TEST_F(Team, ACommitThatTheCloneLacksIsOnlyANotice) {
  write("listed", "4b5c6d7\n");
  write(".dejabug.toml", "[fixes]\nnot_commits = ['3f2a9c1']\ncommits = ['v9.9']\nfiles = ['listed']\n");
  const Outcome outcome = attempt("dejabug check");
  EXPECT_THAT(outcome.out, HasSubstr("[known-bug]"));
  EXPECT_THAT(outcome.err,
              testing::AllOf(HasSubstr("'3f2a9c1'"), HasSubstr("'v9.9'"), HasSubstr("'4b5c6d7'")));
}

TEST_F(Team, ExcludedPathsAreThoseThatGitWouldIgnore) {
  write(".dejabug.toml", "[paths]\nexclude = ['*.java', '!Invoices.java']\n");
  EXPECT_EQ(warnings().size(), 1U);

  const Strings paths = {"a", "b.c", "ab/a", "ab/b.c", "b/a/b.c", "b/a/a", "b/b/a/ab", "b/ab/b/b.c", "!a"};
  write("../paths", fmt::format("{}\n", fmt::join(paths, "\n")));
  std::mt19937 random(1);
  const auto one_of = [&](const Strings& options) { return options[random() % options.size()]; };
  for (int round = 0; round < 150; ++round) {
    Strings lines(1 + (random() % 4));
    for (std::string& line : lines) {
      line = one_of({"", "", "!", "/", "!/", "\\!"});
      for (size_t parts = 1 + (random() % 3); parts-- > 0;)
        line += one_of({"a", "b", "*", "**", "*.c", "a?", "[ab]"}) +
                (parts > 0 ? "/" : one_of({"", "", "/", " "}));
    }
    write(".gitignore", fmt::format("{}\n", fmt::join(lines, "\n")));
    std::string ignored;
    for (const std::string& path : paths) ignored += is_ignored(lines, path) ? path + "\n" : "";
    EXPECT_EQ(ignored, attempt("git check-ignore --no-index --stdin < ../paths").out) << read(".gitignore");
  }
}

}  // namespace
}  // namespace dejabug
