#include "git/process.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstring>

#include "base/error.h"
#include "base/text.h"

namespace dejabug {
namespace {

constexpr int kPipeBytes = 1 << 20;

File adopt(int descriptor, const char* mode) {
  File file(fdopen(descriptor, mode), std::fclose);
  if (!file) throw Error("cannot start git: {}", std::strerror(errno));
  return file;
}

// Git can read or fill it at its own pace, so neither side waits for the other.
File memory_file(std::string_view content) {
  File file = adopt(memfd_create("git", MFD_CLOEXEC), "w+");
  std::fwrite(content.data(), 1, content.size(), file.get());
  std::fseek(file.get(), 0, SEEK_SET);
  return file;
}

// The reading end, then the writing end.
std::pair<File, File> make_pipe() {
  std::array<int, 2> ends = {-1, -1};
  if (pipe2(ends.data(), O_CLOEXEC) == 0) fcntl(ends[0], F_SETPIPE_SZ, kPipeBytes);
  return {adopt(ends[0], "r"), adopt(ends[1], "w")};
}

std::vector<char*> pointers_to(Arguments& strings) {
  std::vector<char*> pointers;
  for (std::string& text : strings) pointers.push_back(text.data());
  pointers.push_back(nullptr);
  return pointers;
}

// Settings may come first, each after a -c.
std::string command_in(const Arguments& arguments) {
  size_t at = 0;
  while (arguments.at(at) == "-c") at += 2;
  return arguments[at];
}

Arguments git_environment(const GitLocation& location) {
  constexpr std::string_view kOfOneRepository =
      "GIT_DIR GIT_WORK_TREE GIT_INDEX_FILE GIT_COMMON_DIR GIT_OBJECT_DIRECTORY "
      "GIT_ALTERNATE_OBJECT_DIRECTORIES "
      "GIT_PREFIX GIT_GRAFT_FILE GIT_SHALLOW_FILE";
  Arguments variables = {"LC_ALL=C",
                         "GIT_NO_LAZY_FETCH=1",
                         "GIT_ALLOW_PROTOCOL=none",
                         "GIT_OPTIONAL_LOCKS=0",
                         "GIT_NO_REPLACE_OBJECTS=1",
                         "GIT_LITERAL_PATHSPECS=0"};
  const size_t own = variables.size();
  for (char** variable = environ; *variable != nullptr; ++variable) {
    const std::string_view name(*variable, std::strcspn(*variable, "="));
    if (!location.follows_environment && is_listed(kOfOneRepository, name)) continue;
    const auto sets_name = [&](const std::string& set) {
      return set.starts_with(name) && set[name.size()] == '=';
    };
    if (std::none_of(variables.begin(), variables.begin() + static_cast<ptrdiff_t>(own), sets_name))
      variables.emplace_back(*variable);
  }
  return variables;
}

}  // namespace

GitProcess::GitProcess(const GitLocation& location, const Arguments& arguments,
                       std::optional<std::string_view> input)
    : command_(command_in(arguments)), errors_(memory_file("")) {
  File child_input(nullptr, std::fclose);
  if (input) {
    child_input = memory_file(*input);
  } else {
    std::tie(child_input, input_) = make_pipe();
  }
  auto [output, child_output] = make_pipe();
  read_from(std::move(output));

  Arguments command = {"git",
                       "-C",
                       location.folder.string(),
                       "-c",
                       "core.fsmonitor=false",
                       "-c",
                       "core.warnAmbiguousRefs=false",
                       "-c",
                       "advice.graftFileDeprecated=false"};
  command.insert(command.end(), arguments.begin(), arguments.end());
  Arguments environment = git_environment(location);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, fileno(child_input.get()), STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, fileno(child_output.get()), STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, fileno(errors_.get()), STDERR_FILENO);
  const int failure = posix_spawnp(&pid_, "git", &actions, nullptr, pointers_to(command).data(),
                                   pointers_to(environment).data());
  posix_spawn_file_actions_destroy(&actions);
  if (failure != 0) throw Error("cannot run git: {}. Is it installed?", std::strerror(failure));
}

GitProcess::~GitProcess() {
  if (pid_ != 0) kill(pid_, SIGKILL);
  wait();
}

void GitProcess::write(std::string_view request) {
  std::fwrite(request.data(), 1, request.size(), input_.get());
  std::fflush(input_.get());
}

std::optional<std::string_view> GitOutput::read_until(char delimiter) {
  const ssize_t length = getdelim(&field_, &field_capacity_, delimiter, output_.get());
  if (length <= 0 || field_[length - 1] != delimiter) return std::nullopt;
  return std::string_view(field_, length - 1);
}

std::string GitOutput::read(size_t count) {
  std::string bytes(count, '\0');
  bytes.resize(std::fread(bytes.data(), 1, count, output_.get()));
  return bytes;
}

std::string GitOutput::read_rest() {
  std::string bytes;
  for (std::string block; !(block = read(1 << 16)).empty();) bytes += block;
  return bytes;
}

int GitProcess::wait() {
  input_.reset();
  if (pid_ != 0) waitpid(std::exchange(pid_, 0), &status_, 0);
  return WIFEXITED(status_) ? WEXITSTATUS(status_) : -1;
}

void GitProcess::finish() {
  if (wait() == 0) return;
  std::string message(1000, '\0');
  std::fseek(errors_.get(), 0, SEEK_SET);
  message.resize(std::fread(message.data(), 1, message.size(), errors_.get()));
  std::ranges::replace(message, '\n', ' ');
  if (message.find("from promisor remote") != std::string::npos ||
      message.find("' not allowed") != std::string::npos) {
    throw Error(
        "this partial clone lacks past folders, as after --filter=tree:0, and dejabug never fetches; clone "
        "again without --filter");
  }
  throw Error("git {} failed: {}", command_, trim(message));
}

}  // namespace dejabug
