// The language server, driven by a script. formats_test.cpp drives it with a real editor.

#include "lsp/frames.h"
#include "sandbox.h"

namespace dejabug {
namespace {

class Editor : public Repo {
 protected:
  Editor() { commit_bug_and_fix(); }

  void say(const std::string& method, const Json& parameters, const Json& id = nullptr) {
    Json message = {{"jsonrpc", "2.0"}, {"method", method}, {"params", parameters}};
    if (!id.is_null()) message["id"] = id;
    script_ += to_frame(to_text(message));
  }

  void open(const std::string& uri) {
    say("textDocument/didOpen", {{"textDocument", {{"uri", uri}, {"text", java("A", kBuggy)}}}});
  }

  void ask_for_actions(const std::string& uri, const std::string& id, const Json& context = Json::object()) {
    say("textDocument/codeAction",
        {{"textDocument", {{"uri", uri}}},
         {"range", {{"start", {{"line", 3}}}, {"end", {{"line", 3}}}}},
         {"context", context}},
        id);
  }

  // Sends the script, waits until the server has written `awaited`, and shuts it down.
  void converse(const std::string& awaited, const std::string& setup = "") {
    write("../first", std::exchange(script_, ""));
    say("shutdown", nullptr, "bye");
    say("exit", nullptr);
    write("../last", script_);
    received_ = run(setup + "touch ../replies; { cat ../first; for i in $(seq 600); do grep -qF '" + awaited +
                    "' ../replies && break; sleep 0.1; done; cat ../last; } | timeout 100 dejabug lsp > "
                    "../replies; cat ../replies");
  }

  std::vector<Json> received(const char* key, const std::string& value) const {
    std::vector<Json> found;
    for (std::string rest = received_; const std::optional<std::string> content = take_frame(rest);) {
      if (const Json message = parse_json(*content); message.value(key, Json()) == value)
        found.push_back(message);
    }
    return found;
  }

  std::string here() const { return run("printf %s \"$PWD\""); }

 private:
  std::string script_;
  std::string received_;
};

TEST_F(Editor, ReadsEveryFormOfFileAddressAndOffersOnlyTheKindsAskedFor) {
  for (const std::string start : {"file:", "file://", "file://localhost"}) {
    const std::string uri = fmt::format("{}{}/A{}.java", start, here(), start.size());
    open(uri);
    ask_for_actions(uri, "on save", {{"only", {"source.fixAll"}}});
    ask_for_actions(uri, "quick", {{"only", {"refactor", "quickfix"}}});
  }
  ask_for_actions("file://elsewhere" + here() + "/A5.java", "remote");
  converse("remote");
  ASSERT_EQ(received("id", "quick").size(), 3U);
  for (const Json& reply : received("id", "quick")) EXPECT_EQ(reply["result"].size(), 1U);
  for (const Json& reply : received("id", "on save")) EXPECT_THAT(reply["result"], IsEmpty());
  EXPECT_THAT(received("id", "remote").at(0)["result"], IsEmpty());
}

TEST_F(Editor, OneRepositorysBadSettingsLeaveAnothersDiagnostics) {
  run("git init -q ../bad; echo nonsense > ../bad/.dejabug.toml");
  open("file://" + here() + "/../bad/A.java");
  open("file://" + here() + "/A.java");
  ask_for_actions("file://" + here() + "/A.java", "actions");
  converse("actions");
  EXPECT_EQ(received("id", "actions").at(0)["result"].size(), 1U);
  EXPECT_THAT(to_text(received("method", "window/showMessage").at(0)), HasSubstr("/bad: .dejabug.toml:1"));
}

TEST_F(Editor, ShowsProgressAndShutsDownWhileItIndexes) {
  for (int i = 0; i < 40; ++i) commit("Idle");
  // This git lists the first commits' changes late, and the others' never.
  write("../slow/git",
        "#!/bin/bash\nPATH=${PATH#*:}\n[[ $* == *diff-tree*--stdin* ]] || exec git \"$@\"\n"
        "sleep 1; head -30 | git \"$@\"; while kill -0 $PPID; do sleep 0.1; done\n");
  say("initialize", {{"capabilities", {{"window", {{"workDoneProgress", true}}}}}}, "hello");
  open("file://" + here() + "/A.java");
  ask_for_actions("file://" + here() + "/A.java", "actions");
  converse("$/progress", "chmod +x ../slow/git; PATH=$HOME/slow:$PATH; ");
  EXPECT_EQ(received("method", "window/workDoneProgress/create").size(), 1U);
  EXPECT_EQ(received("method", "$/progress").at(0)["params"]["value"]["title"], "dejabug: indexing commits");
  EXPECT_EQ(received("id", "actions").at(0)["error"]["code"], -32800);
  EXPECT_TRUE(received("id", "bye").at(0).contains("result"));
}

}  // namespace
}  // namespace dejabug
