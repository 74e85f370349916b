// The baseline, and clones --since.

#include "sandbox.h"

namespace dejabug {
namespace {

// A function that is a clone only of those with the same `flavour`.
std::string summary(std::string_view name, int flavour = 0) {
  const std::array<std::string_view, 2> bodies = {
      "  int total = 0;\n  int best = v[0];\n  for (int i = 0; i <= n; i++) {\n    total += v[i] * k;\n"
      "    if (v[i] > best) best = v[i];\n  }\n  record(\"total\", total, best);\n  int mean = total / n;\n"
      "  store(mean, best, k);\n  return mean + best;\n",
      "  struct node *at = head(v);\n  while (at && at->next != NULL) {\n    unlink_node(at->next, "
      "&pool->free);\n"
      "    at = at->next->next;\n    pool->size -= sizeof(*at);\n  }\n  switch (mode_of(pool, n)) {\n"
      "    case EMPTY: release(pool); break;\n    default: compact(pool, k, NULL);\n  }\n  return !at;\n"};
  return fmt::format("int {}(int *v, int n, int k) {{\n{}}}\n", name, bodies.at(flavour));
}

class Accepting : public Repo {
 protected:
  Strings audited() const { return warnings_in(run_json("dejabug audit --format json")); }

  // The path of each group's first copy.
  Strings groups(const std::string& arguments = "") const {
    Strings paths;
    const Json report = run_json("dejabug clones --format json " + arguments);
    for (const Json& group : report["groups"]) paths.push_back(group["members"][0]["path"]);
    return paths;
  }
};

TEST_F(Accepting, AFindingStaysAcceptedThroughRenamesAndARebase) {
  commit_bug_and_fix();
  commit("Invoices.java", java("Invoices", kBuggy), "Add");
  run("dejabug audit --write-baseline");
  expect_frozen("baseline-2.txt", read(".dejabug-baseline"));
  run("git rm -q Invoices.java");
  commit("billing/Bills.java",
         "\n\n" + java("Bills", replaced(replaced(kBuggy, "page(", "slice("), "from", "first")), "Move");
  EXPECT_THAT(audited(), IsEmpty());
  run("GIT_COMMITTER_DATE=2024-05-01T00:00:00Z git rebase -q --force-rebase --root");
  EXPECT_THAT(audited(), IsEmpty());
  commit("Quotes.java", java("Quotes", kBuggy), "Copy");
  EXPECT_EQ(audited().size(), 1U);
  EXPECT_THAT(failure("sed -i '$d' .dejabug-baseline; dejabug audit"), HasSubstr("cut short"));
}

TEST_F(Accepting, HidesNeitherAnotherBugInTheFunctionNorTheSameBugInAnother) {
  commit_bug_and_fix();
  stage("Invoices.java", java("Invoices", kBuggy));
  run("dejabug check --write-baseline");
  write("a.c", summary("a"));
  commit("b.c", summary("b"), "Add");
  stage("Invoices.java", java("Invoices", std::string(kBuggy) + replaced(kBuggy, "page(", "slice(")));
  EXPECT_THAT(warnings(), ElementsAre("known-bug Invoices.java:10"));

  const std::string bounded = replaced(summary("a"), "i <= n", "i < n");
  run("git reset -q --hard");
  stage("a.c", bounded);
  run("dejabug check --write-baseline; dejabug check --fail-on warning");
  commit("Tune");
  stage("a.c", replaced(bounded, "total / n", "n ? total / n : 0"));
  EXPECT_THAT(warnings(), ElementsAre("missed-copy a.c:9"));
}

TEST_F(Accepting, TheFirstFormatKeepsItsEffectAndIsConvertedAsItIsMet) {
  commit_bug_and_fix();
  commit("Invoices.java", java("Invoices", kBuggy), "Add");
  run("cp \"$SOURCE/tests/fixtures/frozen/baseline-1.txt\" .dejabug-baseline");
  const std::string gates = "dejabug audit --fail-on warning; dejabug clones --fail-on warning";
  run(gates + "; dejabug audit --write-baseline; " + gates);
  EXPECT_THAT(read(".dejabug-baseline"),
              testing::AllOf(HasSubstr("baseline 2\n"), HasSubstr(" in:Invoices.page\n"),
                             HasSubstr("Orders.java clone fd7482ad4440db62\n")));
  run("dejabug clones --write-baseline; " + gates);
  EXPECT_EQ(run("grep -c ' in:' .dejabug-baseline; wc -l < .dejabug-baseline"), "3\n5\n");
}

TEST_F(Accepting, AWriteKeepsCommentsAndWhatItDidNotLookAt) {
  write("src/a.c", summary("a"));
  write("src/c.c", summary("c", 1));
  write("src/d.c", summary("d", 1));
  commit("lib/b.c", summary("b"), "Add");
  run("dejabug clones --write-baseline; sed -i '1a # Why: see PAY-12.\\n' .dejabug-baseline;"
      "sed -i '/in:a$/s/$/  # Ported./; /in:c$/i # About c.' .dejabug-baseline");
  const std::string written = read(".dejabug-baseline");
  for (const std::string command : {"-C src clones", "clones lib", "clones --semantic",
                                    "clones --min-tokens 500", "clones", "audit", "check"}) {
    run("dejabug " + command + " --write-baseline");
    EXPECT_EQ(read(".dejabug-baseline"), written) << command;
  }
  run("rm src/d.c; dejabug clones --write-baseline");
  EXPECT_THAT(read(".dejabug-baseline"), testing::AllOf(HasSubstr("# About c."), HasSubstr("in:a  # Ported."),
                                                        Not(HasSubstr("in:c")), Not(HasSubstr("in:d"))));
}

TEST_F(Accepting, OldClonesMayBeEditedRenamedOrMovedButGainNoCopy) {
  write("a.c", summary("a") + summary("c", 1));
  commit("b.c", summary("b") + summary("d", 1), "Add");
  for (const std::string arguments : {"--since HEAD", ""}) {
    const auto after = [&](const std::string& a, const std::string& b, const std::string& more) {
      write("a.c", a);
      write("b.c", b);
      write("z.c", more);
      return groups(arguments);
    };
    EXPECT_THAT(after(summary("one") + summary("c", 1), summary("two") + summary("d", 1), ""), IsEmpty());
    EXPECT_THAT(
        after(summary("c", 1), replaced(summary("b"), "* k", "* k + 1") + summary("d", 1), summary("moved")),
        IsEmpty());
    EXPECT_THAT(after(summary("a") + summary("c", 1), summary("b") + summary("d", 1), summary("e")),
                ElementsAre("z.c"));
    EXPECT_THAT(after(summary("a") + summary("c", 1), summary("b") + summary("d"), ""), ElementsAre("b.c"))
        << "d changed sides";
    run("git reset -q --hard; rm z.c; dejabug clones --write-baseline");
  }
}

TEST_F(Accepting, SinceCountsFromTheMergeBaseAndPointsAtTheNewCopy) {
  write("a.c", summary("a") + summary("c", 1));
  commit("b.c", summary("b"), "Add");
  run("git branch topic; git rm -q b.c; git commit -qm 'Merge the copies'; git checkout -q topic");
  EXPECT_THAT(groups("--since main"), IsEmpty());
  run("mkdir src; git mv a.c b.c src");
  EXPECT_THAT(groups("src --since main"), IsEmpty());
  write("src/z.c", summary("z", 1));
  EXPECT_THAT(run("dejabug clones --since main --format github"),
              testing::StartsWith("::warning file=src/z.c,"));
}

}  // namespace
}  // namespace dejabug
