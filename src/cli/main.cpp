#include <tbb/global_control.h>
#include <tbb/info.h>
#include <tbb/task_arena.h>

#include <CLI/CLI.hpp>
#include <csignal>
#include <filesystem>

#include "base/error.h"
#include "base/progress.h"
#include "cli/command.h"
#include "report/terminal.h"

namespace dejabug {

Command Command::add(const std::string& name, const std::string& summary, const std::string& examples) {
  return {*app_.add_subcommand(name, summary)->footer(examples.empty() ? "" : "Examples:\n" + examples),
          description_.commands.emplace_back(Description{name, summary, examples}), chosen_};
}

Command& Command::flag(const std::string& name, bool& target, const std::string& help) {
  app_.add_flag(name, target, help);
  return described({name, help, {}, false});
}

Command& Command::text(const std::string& name, std::string& target, const std::string& help) {
  app_.add_option(name, target, help)->capture_default_str();
  return described({name, help});
}

Command& Command::texts(const std::string& name, std::vector<std::string>& target, const std::string& help) {
  app_.add_option(name, target, help)->allow_extra_args(!name.starts_with('-'));
  return described({name, help});
}

Command& Command::choice(const std::string& name, std::string& target,
                         const std::vector<std::string>& choices, const std::string& help) {
  app_.add_option(name, target, help)->check(CLI::IsMember(choices))->capture_default_str()->type_name("");
  return described({name, help, choices});
}

Command& Command::count(const std::string& name, size_t& target, size_t least, const std::string& help) {
  CLI::Option* option = app_.add_option(name, target, help)
                            ->check(CLI::Range(least, size_t{1'000'000'000}).description(""))
                            ->type_name("N");
  if (target >= least) option->capture_default_str();
  return described({name, help});
}

Command& Command::number(const std::string& name, double& target, double least, double most,
                         const std::string& help) {
  CLI::Option* option =
      app_.add_option(name, target, help)->check(CLI::Range(least, most).description(""))->type_name("X");
  if (target >= least) option->capture_default_str();
  return described({name, help});
}

Command& Command::described(Description::Option option) {
  description_.options.push_back(std::move(option));
  return *this;
}

Command& Command::required() {
  app_.get_options().back()->required();
  return *this;
}

Command& Command::not_empty() {
  app_.get_options().back()->check(
      [](const std::string& value) { return value.empty() ? "it is empty; is a variable unset?" : ""; });
  return *this;
}

void Command::on_choice(std::function<ExitStatus()> action) {
  app_.callback([&chosen = chosen_, action = std::move(action)] { chosen = action; });
}

namespace {

constexpr size_t kMostThreads = 1024;

int run(int argc, char** argv) {
  CLI::App app("Warns when a change repeats a bug that this repository has fixed, or leaves a copy unfixed.",
               "dejabug");
  app.set_version_flag("--version", "dejabug " DEJABUG_VERSION);
  app.require_subcommand(0, 1);
  std::function<ExitStatus()> chosen;
  Description description;
  Command root(app, description, chosen);
  std::vector<std::string> folders;
  size_t threads = 0;
  root.texts("-C", folders, "Run as if started in this folder")
      .count("-j,--threads", threads, 1, "Use this many threads; by default one for each core");
  for (const auto add : {add_check,  add_explain, add_dismiss, add_hook,  add_audit, add_missing, add_replay,
                         add_clones, add_compare, add_similar, add_index, add_push,  add_fixes,   add_szz,
                         add_tree,   add_kernel,  add_train,   add_eval,  add_lsp,   add_mcp,     add_manual})
    add(root);
  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {
    return app.exit(request);
  } catch (const CLI::ParseError& error) {
    throw Error("{}; see dejabug {}--help", error.what(),
                app.get_subcommands().empty() ? "" : app.get_subcommands().front()->get_name() + " ");
  }
  if (!chosen) {
    std::fputs(app.help().c_str(), stderr);
    return kFailed;
  }
  // As in git, every path on the command line is then read from there. No other code moves the process.
  for (const std::string& folder : folders) {
    std::error_code failure;
    if (!folder.empty()) std::filesystem::current_path(folder, failure);
    if (failure) throw Error("cannot change to {}: {}", folder, failure.message());
  }
  const int workers =
      threads > 0 ? static_cast<int>(std::min(threads, kMostThreads)) : tbb::info::default_concurrency();
  const tbb::global_control limit(tbb::global_control::max_allowed_parallelism, workers);
  const ExitStatus status = tbb::task_arena(workers).execute(chosen);
  flush_output();
  return status;
}

}  // namespace
}  // namespace dejabug

int main(int argc, char** argv) {
  // A git process that ends early must give an error message, and a full disk too.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  try {
    return dejabug::run(argc, argv);
  } catch (const dejabug::ClosedPipe&) {
    std::signal(SIGPIPE, SIG_DFL);
    std::raise(SIGPIPE);
  } catch (const std::bad_alloc&) {
    std::fputs("dejabug: error: out of memory\n", stderr);
  } catch (const std::exception& error) {
    dejabug::notice(std::string("error: ") + error.what());
  }
  return dejabug::kFailed;
}
