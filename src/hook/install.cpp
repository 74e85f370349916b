#include "hook/install.h"

#include <algorithm>

#include "base/error.h"
#include "base/files.h"
#include "base/pattern.h"
#include "base/progress.h"
#include "base/self.h"
#include "base/text.h"
#include "hook/block.h"

namespace dejabug {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kNewScript = "#!/bin/sh\n";

// Writing such a file would change another one, or part the two.
bool is_link(const fs::path& file) {
  return fs::is_symlink(file) || (fs::is_regular_file(file) && fs::hard_link_count(file) > 1);
}

void write_keeping_mode(const fs::path& file, const std::string& text) {
  const fs::perms usual = text.starts_with("#!") ? fs::perms{0755} : fs::perms{0644};
  const fs::perms mode = fs::exists(file) ? fs::status(file).permissions() : usual;
  fs::create_directories(file.parent_path());
  replace_file(file, text, mode);
}

std::string without_marked(const fs::path& file) {
  std::string text = text_if_present(file);
  remove_marked(text);
  return text;
}

std::string with_last_lines(std::string text, std::string_view lines) {
  if (!text.empty() && !text.ends_with('\n')) text += '\n';
  return text + marked(lines);
}

// Version 0.1.0 renamed a hook that was not a shell script. One that looks at its own name then did nothing.
bool restore_renamed_hook(const fs::path& hook) {
  const fs::path renamed = hook.string() + ".before-dejabug";
  const bool is_wrapper =
      without_marked(hook) ==
      std::string(kNewScript) + "[ ! -x \"$0.before-dejabug\" ] || exec \"$0.before-dejabug\" \"$@\"\n";
  if (!is_wrapper || !fs::exists(fs::symlink_status(renamed))) return false;
  fs::rename(renamed, hook);
  notice(fmt::format("gave {} its own name back", renamed.string()));
  return true;
}

std::string installed_lefthook_settings(const fs::path& file) {
  const std::string settings = without_marked(file);
  // A second pre-commit key would hide the first, and lines after `---` or a flow mapping would not be read.
  static const Pattern blocks_appending(R"((?m)^["']?pre-commit\b|^(?:\{|\.\.\.)|\n---|\r)");
  if (!is_any(file.extension().string(), {".yml", ".yaml"}) || blocks_appending.found_in(settings))
    refuse_hook(fmt::format("lefthook manages the hooks, and {} has settings of yours", file.string()));
  return with_last_lines(settings,
                         "pre-commit:\n  commands:\n    dejabug:\n      run: |-\n        " + hook_command());
}

// The file's text once dejabug is in it.
std::string installed_text(const Repository& repository, const HookHome& home) {
  const std::string name = home.file.string();
  if (is_link(home.file) || !is_private_to(repository, home.file))
    refuse_hook(name + " is a link, and may serve other hooks or repositories");
  if (home.form == HookHome::LefthookLocal) return installed_lefthook_settings(home.file);
  if (!fs::exists(home.file)) return with_hook_command(std::string(kNewScript));
  const std::string script = without_marked(home.file);
  if (!is_plain_shell(script) || (home.form == HookHome::Program && !script.starts_with("#!")) ||
      (script.empty() && text_if_present(home.file).size() != fs::file_size(home.file)))
    refuse_hook(name + " is not a plain shell script");
  if (home.form == HookHome::Program &&
      (fs::status(home.file).permissions() & fs::perms::owner_exec) == fs::perms::none)
    refuse_hook(name + " is switched off, since it is not executable");
  return with_hook_command(script);
}

bool remove_from(const Repository& repository, const fs::path& file) {
  std::string text = is_link(file) ? "" : text_if_present(file);
  if (!remove_marked(text)) return false;
  if (!is_private_to(repository, file)) {
    throw Error(
        "{} may serve all repositories on this machine; if that is meant, delete its lines from "
        "'dejabug: begin' to 'dejabug: end'",
        file.string());
  }
  if (text.empty() || text == kNewScript) {
    fs::remove(file);
  } else {
    write_keeping_mode(file, text);
  }
  return true;
}

}  // namespace

HookHome install_hook(const Repository& repository) {
  if (is_private_to(repository, git_hook(repository))) restore_renamed_hook(git_hook(repository));
  HookHome home = find_hook_home(repository);
  if (home.form == HookHome::Configured) return home;
  const std::string text = installed_text(repository, home);

  // An earlier installation under another manager would run a second time.
  for (const fs::path& file : possible_hook_files(repository)) {
    if (file != home.file && is_private_to(repository, file)) remove_from(repository, file);
  }
  repository.run({"config", "--local", std::string(kProgramSetting), own_program().string()});
  write_keeping_mode(home.file, text);
  if (const fs::path excluded = repository.common_dir() / "info" / "exclude";
      home.form == HookHome::LefthookLocal && !is_link(excluded))
    write_keeping_mode(excluded, with_last_lines(without_marked(excluded), home.file.filename().string()));
  return home;
}

bool uninstall_hook(const Repository& repository) {
  const fs::path hook = git_hook(repository);
  bool removed = is_private_to(repository, hook) && restore_renamed_hook(hook);
  for (const fs::path& file : possible_hook_files(repository)) removed |= remove_from(repository, file);
  repository.try_run({"config", "--local", "--unset", std::string(kProgramSetting)});
  return removed;
}

}  // namespace dejabug
