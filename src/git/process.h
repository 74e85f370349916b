#pragma once

#include <sys/types.h>

#include <cstdio>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace dejabug {

using Arguments = std::vector<std::string>;

using File = std::unique_ptr<FILE, int (*)(FILE*)>;

// What git prints, read a field at a time.
class GitOutput {
 public:
  explicit GitOutput(File output = {nullptr, std::fclose}) : output_(std::move(output)) {}
  GitOutput(const GitOutput&) = delete;
  GitOutput& operator=(const GitOutput&) = delete;
  virtual ~GitOutput() { std::free(field_); }

  // Up to the delimiter, which is dropped. Empty at the end of the output. The view lasts until the next
  // read.
  std::optional<std::string_view> read_until(char delimiter);
  // Fewer bytes only at the end of the output.
  std::string read(size_t count);
  std::string read_rest();
  // Call at the end of the output. Throws Error, with git's own message, unless git succeeded.
  virtual void finish() {}

 protected:
  void read_from(File output) { output_ = std::move(output); }

 private:
  File output_;
  char* field_ = nullptr;
  size_t field_capacity_ = 0;
};

// Where git is run.
struct GitLocation {
  std::filesystem::path folder;
  // In a hook, GIT_DIR and GIT_INDEX_FILE name the repository that is committed to. Another must not see
  // them.
  bool follows_environment = false;
};

// A running `git`, cut off from the network, hooks and the user's locale. It is started with posix_spawn:
// a fork from many threads is slow in a large process, and leaks one child's pipes into another.
class GitProcess : public GitOutput {
 public:
  // With `input`, git reads that and then the end of its input. Without, use `write`.
  GitProcess(const GitLocation& location, const Arguments& arguments, std::optional<std::string_view> input);
  ~GitProcess() override;

  void write(std::string_view request);
  // Waits for the exit status.
  int wait();
  void finish() override;

 private:
  std::string command_;
  File input_{nullptr, std::fclose};
  File errors_{nullptr, std::fclose};
  pid_t pid_ = 0;
  int status_ = 0;
};

}  // namespace dejabug
