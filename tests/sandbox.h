#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.h"
#include "base/json.h"

namespace dejabug {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

using Strings = std::vector<std::string>;

struct Outcome {
  int status;
  std::string out;
  std::string err;
};

// A scratch folder in which shell commands find the built dejabug, and git has no user settings.
class Sandbox : public testing::Test {
 protected:
  Sandbox();
  ~Sandbox() override;

  Outcome attempt(const std::string& command) const;
  // Standard output; the test fails unless the command succeeds.
  std::string run(const std::string& command) const;
  Json run_json(const std::string& command) const { return parse_json(run(command)); }
  // Standard error; the test fails unless the command exits with 2.
  std::string failure(const std::string& command) const;

  void write(const std::string& path, std::string_view content) const;
  std::string read(const std::string& path) const;

 private:
  std::filesystem::path root_;
};

// A sandbox whose folder is a git repository.
class Repo : public Sandbox {
 protected:
  Repo();

  void stage(const std::string& path, std::string_view content) const;
  // Each returns the new commit's hash.
  std::string commit(const std::string& message) const;
  std::string commit(const std::string& path, std::string_view content, const std::string& message) const;
  // Commits Orders.java with kBuggy, then fixes it.
  std::string commit_bug_and_fix() const;

  Json check(const std::string& arguments = "") const {
    return run_json("dejabug check --format json " + arguments);
  }
  // Each as "kind path:line".
  Strings warnings(const std::string& arguments = "") const;
  Strings leads(const std::string& arguments = "") const;
};

Strings warnings_in(const Json& report);
Strings leads_in(const Json& report);

// A Java class around some members.
std::string java(std::string_view name, std::string_view members);
std::string replaced(std::string_view text, std::string_view from, std::string_view to);

constexpr std::string_view kBuggy = R"(    List<Item> page(List<Item> items, int number, int size) {
        int from = number * size;
        int to = from + size;
        metrics.count("pages", number);
        return new ArrayList<>(items.subList(from, to));
    }
)";
const std::string kFixed = replaced(kBuggy, "from + size;", "Math.min(from + size, items.size());");

// Compares with the file of that name in tests/fixtures. With UPDATE_SNAPSHOTS=1, writes it instead.
void expect_snapshot(const std::string& name, const std::string& actual);

// As `expect_snapshot`, for a format that users have stored. Nothing rewrites such a file.
void expect_frozen(const std::string& name, const std::string& actual);

}  // namespace dejabug
