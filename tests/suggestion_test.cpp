// A suggested edit is right, or it is not offered.

#include "sandbox.h"

namespace dejabug {
namespace {

constexpr std::string_view kLoad = R"(int load(const char *name, int n) {
    int r = 0;
    char *buf = malloc(n + 1);
    memcpy(buf, name, n);
    buf[n] = 0;
    r = atoi(buf);
    free(buf);
    return r;
}
)";

constexpr std::string_view kFetch = R"(def fetch(session, url, size):
    request = build_request(url, size)
    reply = session.send(request)
    record_metrics("fetch", reply.status)
    return decode_body(reply.body, size)
)";

constexpr std::string_view kRender = R"(function render(view, size) {
  const frame = openFrame(view, size);
  const tiles = splitTiles(frame, TILE_SIZE);
  paintTiles(tiles, frame.palette);
  return closeFrame(frame, tiles);
}
)";

constexpr std::string_view kNone = "no suggestion";

class Suggesting : public Repo {
 protected:
  // The target once a fix from `buggy` to `fixed` is patched into it, or kNone. It must get a warning.
  std::string patched(const std::string& extension, std::string_view buggy, std::string_view fixed,
                      std::string_view target) const {
    run("git read-tree --empty; git clean -qfd -e '*.h'; git update-ref -d HEAD");
    write(".dejabug.toml", "[check]\nmin_confidence = 0.01\n");
    commit("old." + extension, buggy, "Add");
    commit("old." + extension, fixed, "Fix a crash on bad input");
    stage("new." + extension, target);
    EXPECT_THAT(warnings(), testing::Contains(testing::StartsWith("known-bug new."))) << fixed << target;
    run("dejabug check --format patch | git apply --allow-empty");
    const std::string result = read("new." + extension);
    return result == target ? std::string(kNone) : result;
  }

  // With `line` put in before the memcpy, and `above` before the function.
  std::string guarded(std::string_view line, std::string_view target, std::string_view above = "") const {
    const std::string buggy = std::string(above) + std::string(kLoad);
    return patched("c", buggy, with_guard(buggy, line), target);
  }

  static std::string with_guard(std::string_view code, std::string_view line) {
    return replaced(code, "    memcpy", fmt::format("    {}\n    memcpy", line));
  }
};

TEST_F(Suggesting, KeepsEveryCommentAndDirectiveWhereItBelongs) {
  const std::string target =
      replaced(kLoad, "    buf[n] = 0;",
               "    /* RFC 1035. */\n#pragma omp critical\n    buf[ n ] /* end */ = 0; // NOLINT");
  EXPECT_EQ(patched("c", kLoad, replaced(kLoad, "buf[n] = 0;", "buf[n] = '\\0' + 1; // Why."), target),
            replaced(target, "= 0; //", "= '\\0' + 1; //"));
  const std::string around =
      replaced(kLoad, "1);\n    memcpy", "1); // Freed below.\n#define BIAS 3\n    // Copy.\n    memcpy");
  EXPECT_EQ(guarded("if (!buf) return -1;", around),
            replaced(around, "below.\n", "below.\n    if (!buf) return -1;\n"));
  const std::string above = replaced(kLoad, "    free(buf);", "    // Done.\n    free(buf); // Ours.");
  EXPECT_THAT(patched("c", kLoad, replaced(kLoad, "    free(buf);\n", ""), above),
              testing::AllOf(HasSubstr("// Done.\n    // Ours.\n    return"), Not(HasSubstr("free"))));
  EXPECT_EQ(patched("c", kLoad, replaced(kLoad, "    free(buf);\n", ""),
                    replaced(kLoad, "    free(", "#pragma omp single\n    free(")),
            kNone);
}

TEST_F(Suggesting, UndoingAFixDoesNotTakeBackNewComments) {
  commit_bug_and_fix();
  stage("Orders.java", java("Orders", replaced(kBuggy, "number);", "number); // Billing reads this.")));
  run("dejabug check --format patch | git apply");
  EXPECT_EQ(read("Orders.java"),
            java("Orders", replaced(kFixed, "number);", "number); // Billing reads this.")));
}

TEST_F(Suggesting, FollowsTheTargetsIndentationAlsoInCodeThatItWraps) {
  const std::string fixed =
      replaced(kFetch, "    reply = session.send(request)\n    record_metrics(\"fetch\", reply.status)\n",
               "    with session.lock:\n        reply = session.send(request)\n        "
               "record_metrics(\"fetch\", reply.status)\n");
  const auto adapted = [](std::string_view code) {
    return replaced(replaced(code, "    ", "\t"), "request", "call");
  };
  const auto own_callee = [&](std::string_view code) {
    return replaced(adapted(code), "build_call", "build_request");
  };
  EXPECT_EQ(patched("py", kFetch, fixed, own_callee(kFetch)), own_callee(fixed));
}

TEST_F(Suggesting, NeedsEachNameToBeVisible) {
  const std::string oom = "static void oom(int n) {}\n";
  EXPECT_EQ(guarded("if (!buf) oom(n);", kLoad, oom), kNone);
  EXPECT_EQ(guarded("if (!buf) oom(n);", std::string(kLoad) + oom, oom), kNone) << "declared too late";
  EXPECT_EQ(guarded("if (!buf) oom(n);", "#ifdef SMALL\n" + oom + "#endif\n" + std::string(kLoad), oom),
            kNone);
  EXPECT_EQ(guarded("if (!buf) oom(n);", "void oom(void);\n" + std::string(kLoad), oom), kNone)
      << "other arguments";
  EXPECT_EQ(guarded("if (!buf) oom(n);", oom + std::string(kLoad), oom),
            with_guard(oom + std::string(kLoad), "if (!buf) oom(n);"));
  EXPECT_EQ(guarded("if (n > INT_MAX - 1) return r;", kLoad), kNone);
  EXPECT_NE(guarded("if (n > INT_MAX - 1) return r;", "#include <limits.h>\n" + std::string(kLoad)), kNone);

  write("include/state.h",
        "#ifndef STATE_H\n#define STATE_H\nextern struct state { int failures; } state;\n#endif\n");
  const std::string including = "#include \"state.h\"\n" + std::string(kLoad);
  EXPECT_NE(guarded("if (!buf) state.failures++;", including), kNone);
  EXPECT_EQ(guarded("if (!buf) state.retries++;", including), kNone);
  EXPECT_EQ(guarded("if (!buf) state.retries++;",
                    "struct job { int retries; };\n" + including + "int f() { return state.failures; }\n"),
            kNone);
}

TEST_F(Suggesting, NeedsImportsAndMembersOfTheSameClass) {
  const std::string fixed = replaced(kFetch, "(url, size)\n    reply", "(quote(url), size)\n    reply");
  EXPECT_EQ(patched("py", kFetch, fixed, kFetch), kNone);
  EXPECT_EQ(
      patched("py", kFetch, fixed,
              "def other():\n    from urllib import quote\n    return quote(1)\n" + std::string(kFetch)),
      kNone);
  EXPECT_EQ(patched("py", kFetch, fixed, "from urllib import quote\n" + std::string(kFetch)),
            "from urllib import quote\n" + fixed);
  EXPECT_EQ(patched("py", fixed, kFetch, "from urllib import quote\n" + fixed), kNone)
      << "the import would be unused";

  const std::string capped = replaced(kBuggy, "from + size;", "Math.min(from + size, limit);");
  const std::string field = "    int limit;\n";
  EXPECT_EQ(
      patched("java", java("A", kBuggy), java("A", field + capped), java("B", kBuggy) + java("C", field)),
      kNone);
  EXPECT_EQ(
      patched("java", java("A", kBuggy), java("A", field + capped), java("B", field + std::string(kBuggy))),
      java("B", field + capped));
}

TEST_F(Suggesting, NeedsLabelsLoopsAndResultsThatFit) {
  const std::string labelled = replaced(kLoad, "    return r;", "out:\n    return r;");
  EXPECT_EQ(patched("c", labelled, with_guard(labelled, "if (!buf) goto out;"), kLoad), kNone);
  EXPECT_NE(patched("c", labelled, with_guard(labelled, "if (!buf) goto out;"), labelled), kNone);
  EXPECT_EQ(guarded("if (!buf) return -1;",
                    replaced(replaced(kLoad, "int load", "void load"), "return r", "keep(r)")),
            kNone);
  EXPECT_EQ(guarded("if (!buf) return -1;", replaced(kLoad, "int load", "size_t load")), kNone);
  const std::string looping = replaced(replaced(kLoad, "    char *buf", "    while (n--) {\n    char *buf"),
                                       "    return", "    }\n    return");
  EXPECT_EQ(patched("c", looping, with_guard(looping, "if (!buf) continue;"), kLoad), kNone);
  EXPECT_NE(patched("c", looping, with_guard(looping, "if (!buf) continue;"), looping), kNone);

  const std::string waiting = "async " + std::string(kRender);
  EXPECT_EQ(patched("js", waiting, replaced(waiting, "  paintTiles", "  await paintTiles"), kRender), kNone);
  EXPECT_NE(patched("js", waiting, replaced(waiting, "  paintTiles", "  await paintTiles"), waiting), kNone);
}

TEST_F(Suggesting, NeitherCapturesANameNorDeclaresOneOutOfReach) {
  const std::string fixed = replaced(kLoad, "    char *buf = malloc(n + 1);",
                                     "    size_t size = (size_t)n + 1;\n    char *buf = malloc(size);");
  EXPECT_EQ(patched("c", kLoad, fixed, replaced(kLoad, "name", "text")), replaced(fixed, "name", "text"));
  EXPECT_EQ(patched("c", kLoad, fixed, "int size;\n" + replaced(kLoad, "return r;", "return r * size;")),
            kNone);
  EXPECT_EQ(patched("c", kLoad, fixed, replaced(kLoad, "name", "size")), kNone);
  EXPECT_EQ(
      guarded("if (n > most) return r;", "int most;\n" + replaced(kLoad, "name", "most"), "int most;\n"),
      kNone);

  const std::string two_places =
      replaced(with_guard(kLoad, "int saved = n;"), "atoi(buf);", "atoi(buf) + saved;");
  EXPECT_EQ(patched("c", kLoad, two_places,
                    replaced(replaced(kLoad, "    char *buf", "#if HEAP\n    char *buf"), "    buf[n]",
                             "#endif\n    buf[n]")),
            kNone);
}

TEST_F(Suggesting, ChecksTheTypesOfTheLocalsThatItUses) {
  const std::string buggy = replaced(kLoad, "const char *name", "struct job *name");
  const std::string types = "struct job { int id; };\nstruct tag { int size; };\n";
  const std::string fixed = with_guard(buggy, "if (name->id < 0) return r;");
  EXPECT_EQ(patched("c", buggy, fixed, types + replaced(buggy, "job", "tag")), kNone);
  EXPECT_EQ(patched("c", buggy, fixed, types + buggy), types + fixed);

  EXPECT_EQ(guarded("free(buf + 1);", replaced(kLoad, "char *buf", "const char *buf")), kNone);

  const std::string wider = replaced(kLoad, "int r = 0", "long r = 0");
  EXPECT_EQ(patched("c", kLoad, wider, replaced(kLoad, "    free", "    scan(buf, &r);\n    free")), kNone);
  EXPECT_EQ(patched("c", kLoad, replaced(kLoad, "name, n);", "name, n - 1);"),
                    replaced(kLoad, "memcpy", "wmemcpy")),
            kNone);

  const std::string reassigned = replaced(kRender, "  paintTiles", "  if (!tiles) tiles = [];\n  paintTiles");
  const std::string with_let = replaced(reassigned, "const tiles", "let tiles");
  EXPECT_EQ(patched("js", kRender, with_let, kRender), with_let);
  EXPECT_EQ(patched("js", replaced(kRender, "const tiles", "let tiles"), with_let, kRender), kNone);
}

TEST_F(Suggesting, RenamesAVariableButNeverAKeyOrAnInterpolation) {
  const std::string named = replaced(kFetch, "send(request)", "send(request, size=size)");
  EXPECT_EQ(patched("py", kFetch, named, replaced(kFetch, "size", "count")),
            replaced(replaced(named, "size", "count"), "count=", "size="));
  const std::string raising = replaced(
      kFetch, "    reply =", "    if not request:\n        raise ValueError(f\"bad {url}\")\n    reply =");
  EXPECT_EQ(patched("py", kFetch, raising, replaced(kFetch, "url", "address")), kNone);
  EXPECT_EQ(patched("py", kFetch, raising, replaced(kFetch, "size", "count")),
            replaced(raising, "size", "count"));
  const std::string shorthand = replaced(kRender, "frame.palette)", "frame.palette, {size})");
  EXPECT_EQ(patched("js", kRender, shorthand, replaced(kRender, "size", "count")), kNone);
  EXPECT_EQ(patched("js", kRender, shorthand, replaced(kRender, "view", "page")),
            replaced(shorthand, "view", "page"));
}

TEST_F(Suggesting, NeverMixesEncodings) {
  const auto with_message = [&](std::string_view message, std::string_view comment) {
    return guarded(fmt::format("if (!buf) return puts(\"{}\");", message),
                   fmt::format("#include <stdio.h>\n/* {} */\n{}", comment, kLoad));
  };
  EXPECT_EQ(with_message("zu gro\xdf", "Größe"), kNone);
  EXPECT_EQ(with_message("zu groß", "Gr\xf6\xdf"), kNone);
  EXPECT_NE(with_message("zu groß", "Größe"), kNone);
  EXPECT_NE(with_message("too big", "Gr\xf6\xdf"), kNone);
}

TEST_F(Suggesting, JsonAndSarifCarryTheRangeAndTheFilesLineEnds) {
  commit_bug_and_fix();
  const auto saved = [](std::string_view member) {
    return replaced("\n/* é */ class A {" + std::string(member) + "}\n", "\n", "\r\n");
  };
  stage("A.java", saved(kBuggy));
  const Json finding = check()["findings"][0];
  EXPECT_EQ(finding["suggestion_range"],
            Json({{"start_line", 2}, {"start_column", 23}, {"end_line", 7}, {"end_column", 5}}));
  EXPECT_EQ("    " + finding["suggestion"].get<std::string>() + "\r\n", replaced(kFixed, "\n", "\r\n"));
  const std::string sarif = "dejabug check --format sarif";
  EXPECT_THAT(run(sarif), HasSubstr(R"(items.size());\r\n")"));

  stage("A.java", java("A", replaced(kBuggy, "+ size;", "+ size; // Gr\xf6\xdf")));
  EXPECT_FALSE(check()["findings"][0].contains("suggestion"));
  EXPECT_THAT(run(sarif), Not(HasSubstr("insertedContent")));
  EXPECT_THAT(run("dejabug check --format patch"), HasSubstr("items.size()); // Gr\xf6\xdf"));
}

}  // namespace
}  // namespace dejabug
