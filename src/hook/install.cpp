#include "hook/install.h"

#include <algorithm>
#include <map>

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

std::string with_lefthook_command(const fs::path& file, std::string settings, Hook kind) {
  // A second key would hide the first, and lines after `---` or a flow mapping would not be read.
  const Pattern blocks_appending(fmt::format(R"((?m)^["']?{}\b|^(?:\{{|\.\.\.)|\n---|\r)", name_of(kind)));
  if (!is_any(file.extension().string(), {".yml", ".yaml"}) || blocks_appending.found_in(settings))
    refuse_hook(fmt::format("lefthook manages the hooks, and {} has settings of yours", file.string()));
  return with_last_lines(
      std::move(settings),
      fmt::format("{}:\n  commands:\n    dejabug:\n{}      run: |-\n        {}", name_of(kind),
                  kind == Hook::Push ? "      use_stdin: true\n" : "", hook_command(kind)));
}

// The file's text once dejabug is in it. `planned` holds the texts for the hooks before this one.
std::string installed_text(const Repository& repository, const HookHome& home, Hook kind,
                           const std::map<fs::path, std::string>& planned) {
  const std::string name = home.file.string();
  if (is_link(home.file) || !is_private_to(repository, home.file))
    refuse_hook(name + " is a link, and may serve other hooks or repositories");
  if (home.form == HookHome::LefthookLocal)
    return with_lefthook_command(
        home.file, planned.contains(home.file) ? planned.at(home.file) : without_marked(home.file), kind);
  if (!fs::exists(home.file)) return with_hook_command(std::string(kNewScript), kind);
  const std::string script = without_marked(home.file);
  if (!is_plain_shell(script) || (home.form == HookHome::Program && !script.starts_with("#!")) ||
      (script.empty() && text_if_present(home.file).size() != fs::file_size(home.file)))
    refuse_hook(name + " is not a plain shell script");
  if (home.form == HookHome::Program &&
      (fs::status(home.file).permissions() & fs::perms::owner_exec) == fs::perms::none)
    refuse_hook(name + " is switched off, since it is not executable");
  return with_hook_command(script, kind);
}

bool has_push_hook(const Repository& repository) {
  return std::ranges::any_of(possible_hook_files(repository, Hook::Push), [](const fs::path& file) {
    return text_if_present(file).find(hook_command(Hook::Push)) != std::string::npos;
  });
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

std::vector<HookHome> install_hooks(const Repository& repository, PushHook push) {
  const fs::path commit_hook = git_hook(repository, Hook::Commit);
  if (is_private_to(repository, commit_hook)) restore_renamed_hook(commit_hook);
  std::vector<HookHome> homes;
  std::map<fs::path, std::string> planned;
  for (const Hook kind : kHooks) {
    if (kind == Hook::Push && push == PushHook::AsItIs && !has_push_hook(repository)) continue;
    try {
      const HookHome home = find_hook_home(repository, kind);
      if (home.form != HookHome::Configured)
        planned[home.file] = installed_text(repository, home, kind, planned);
      if (std::ranges::find(homes, home.file, &HookHome::file) == homes.end()) homes.push_back(home);
    } catch (const HookRefused& cause) {
      const std::string advice = fmt::format("{}. Have your {} hook run this command: dejabug {}",
                                             cause.what(), name_of(kind), command_of(kind));
      if (kind != Hook::Merge) throw Error("nothing was installed: {}", advice);
      notice("merges will not be checked: " + advice);
    }
  }
  if (planned.empty()) return homes;

  // An earlier installation under another manager would run a second time.
  for (const Hook kind : kHooks) {
    for (const fs::path& file : possible_hook_files(repository, kind)) {
      if (!planned.contains(file) && is_private_to(repository, file)) remove_from(repository, file);
    }
  }
  repository.run({"config", "--local", std::string(kProgramSetting), own_program().string()});
  for (const auto& [file, text] : planned) write_keeping_mode(file, text);
  const auto personal = std::ranges::find(homes, HookHome::LefthookLocal, &HookHome::form);
  if (const fs::path excluded = repository.common_dir() / "info" / "exclude";
      personal != homes.end() && !is_link(excluded))
    write_keeping_mode(excluded,
                       with_last_lines(without_marked(excluded), personal->file.filename().string()));
  return homes;
}

bool uninstall_hooks(const Repository& repository) {
  const fs::path hook = git_hook(repository, Hook::Commit);
  bool removed = is_private_to(repository, hook) && restore_renamed_hook(hook);
  for (const Hook kind : kHooks) {
    for (const fs::path& file : possible_hook_files(repository, kind))
      removed |= remove_from(repository, file);
  }
  repository.try_run({"config", "--local", "--unset", std::string(kProgramSetting)});
  return removed;
}

}  // namespace dejabug
