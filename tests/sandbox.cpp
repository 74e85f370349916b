#include "sandbox.h"

#include <absl/strings/str_replace.h>
#include <sys/wait.h>

#include <cstdlib>
#include <fstream>

#include "base/error.h"
#include "base/text.h"

namespace dejabug {

namespace fs = std::filesystem;

namespace {

Strings places_in(const Json& findings) {
  Strings found;
  for (const Json& finding : findings) {
    if (finding["kind"] == "risk") continue;
    found.push_back(fmt::format("{} {}:{}", finding["kind"].get<std::string>(),
                                finding["path"].get<std::string>(), finding["start_line"].get<int>()));
  }
  return found;
}

}  // namespace

Sandbox::Sandbox() {
  std::string pattern = (fs::temp_directory_path() / "dejabug-test-XXXXXX").string();
  if (mkdtemp(pattern.data()) == nullptr) throw Error("cannot make {}", pattern);
  root_ = fs::canonical(pattern);
  fs::create_directory(root_ / "work");
}

Sandbox::~Sandbox() {
  std::error_code ignored;
  fs::remove_all(root_, ignored);
}

Outcome Sandbox::attempt(const std::string& command) const {
  std::ofstream(root_ / "script") << fmt::format(
      "unset ${{!GIT_@}} ${{!DEJABUG_@}} XDG_CONFIG_HOME NO_COLOR CI\n"
      "export HOME='{0}' PATH='{1}':'{1}/test-tools/node_modules/.bin':'{1}/test-tools/conda/bin':$PATH "
      "SOURCE='{2}' TOOLS='{1}/test-tools' GIT_CONFIG_NOSYSTEM=1 GIT_CEILING_DIRECTORIES='{0}' "
      "GIT_EDITOR=true\n"
      "export GIT_{{AUTHOR,COMMITTER}}_NAME=test GIT_{{AUTHOR,COMMITTER}}_EMAIL=test@example.invalid\n"
      "export GIT_{{AUTHOR,COMMITTER}}_DATE=2024-03-02T12:00:00Z\n"
      "set -e -o pipefail\ncd '{0}/work'\n{3}\n",
      root_.string(), fs::path(DEJABUG_BINARY).parent_path().string(), DEJABUG_SOURCE, command);
  const int status =
      std::system(fmt::format("bash '{0}/script' </dev/null >'{0}/out' 2>'{0}/err'", root_.string()).c_str());
  return {WEXITSTATUS(status), read_file(root_ / "out"), read_file(root_ / "err")};
}

std::string Sandbox::run(const std::string& command) const {
  const Outcome outcome = attempt(command);
  EXPECT_EQ(outcome.status, 0) << command << "\n" << outcome.out << outcome.err;
  return outcome.out;
}

std::string Sandbox::failure(const std::string& command) const {
  const Outcome outcome = attempt(command);
  EXPECT_EQ(outcome.status, 2) << command << "\n" << outcome.out << outcome.err;
  return outcome.err;
}

void Sandbox::write(const std::string& path, std::string_view content) const {
  fs::create_directories((root_ / "work" / path).parent_path());
  std::ofstream(root_ / "work" / path, std::ios::binary) << content;
}

std::string Sandbox::read(const std::string& path) const {
  return read_file(root_ / "work" / path);
}

Repo::Repo() {
  run("git init -q -b main");
}

void Repo::stage(const std::string& path, std::string_view content) const {
  write(path, content);
  run("git add -A");
}

std::string Repo::commit(const std::string& message) const {
  write("../message", message);
  return std::string(trim(run("git add -A; git commit -q --allow-empty -F ../message; git rev-parse HEAD")));
}

std::string Repo::commit(const std::string& path, std::string_view content,
                         const std::string& message) const {
  write(path, content);
  return commit(message);
}

std::string Repo::commit_bug_and_fix() const {
  commit("Orders.java", java("Orders", kBuggy), "Show orders a page at a time");
  return commit("Orders.java", java("Orders", kFixed), "Fix crash on the last page");
}

Strings Repo::warnings(const std::string& arguments) const {
  return warnings_in(check(arguments));
}

Strings Repo::leads(const std::string& arguments) const {
  return leads_in(check(arguments));
}

Strings warnings_in(const Json& report) {
  return places_in(report.at("findings"));
}

Strings leads_in(const Json& report) {
  return places_in(report.at("leads"));
}

std::string java(std::string_view name, std::string_view members) {
  return fmt::format("class {} {{\n{}}}\n", name, members);
}

std::string replaced(std::string_view text, std::string_view from, std::string_view to) {
  if (text.find(from) == std::string_view::npos) throw Error("the test's text lacks '{}'", from);
  return absl::StrReplaceAll(std::string(text), {{std::string(from), std::string(to)}});
}

void expect_snapshot(const std::string& name, const std::string& actual) {
  const fs::path path = fs::path(DEJABUG_SOURCE) / "tests" / "fixtures" / name;
  if (std::getenv("UPDATE_SNAPSHOTS") != nullptr) std::ofstream(path, std::ios::binary) << actual;
  EXPECT_EQ(actual, read_file(path)) << "If this is intended, run UPDATE_SNAPSHOTS=1 scripts/test";
}

void expect_frozen(const std::string& name, const std::string& actual) {
  EXPECT_EQ(actual, read_file(fs::path(DEJABUG_SOURCE) / "tests" / "fixtures" / "frozen" / name))
      << "Users keep this format. A change needs a new format number, and a migration";
}

}  // namespace dejabug
