#pragma once

#include <sys/types.h>

#include <cstdio>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace dejabug {

using Arguments = std::vector<std::string>;

// A running `git`, cut off from the network, hooks and the user's locale. It is started with posix_spawn:
// a fork from many threads is slow in a large process, and leaks one child's pipes into another.
class GitProcess {
 public:
  // With `input`, git reads that and then the end of its input. Without, use `write`.
  GitProcess(const Arguments& arguments, std::optional<std::string_view> input);
  GitProcess(const GitProcess&) = delete;
  GitProcess& operator=(const GitProcess&) = delete;
  ~GitProcess();

  void write(std::string_view request);

  // Up to the delimiter, which is dropped. Empty at the end of the output. The view lasts until the next
  // read.
  std::optional<std::string_view> read_until(char delimiter);
  // Fewer bytes only at the end of the output.
  std::string read(size_t count);
  std::string read_rest();

  // Waits for the exit status.
  int wait();
  // Throws Error, with git's own message, unless it succeeded.
  void finish();

 private:
  using File = std::unique_ptr<FILE, int (*)(FILE*)>;

  std::string command_;
  File input_{nullptr, std::fclose};
  File output_{nullptr, std::fclose};
  File errors_{nullptr, std::fclose};
  pid_t pid_ = 0;
  int status_ = 0;
  char* field_ = nullptr;
  size_t field_capacity_ = 0;
};

// Git's whole output. `git` throws Error if it fails; `try_git` returns nothing.
std::string git(const Arguments& arguments, std::string_view input = "");
std::optional<std::string> try_git(const Arguments& arguments, std::string_view input = "");

}  // namespace dejabug
