// The man page and shell completions, made from the commands' own descriptions.

#include <absl/strings/str_replace.h>

#include <algorithm>

#include "base/text.h"
#include "cli/command.h"
#include "report/terminal.h"

namespace dejabug {
namespace {

struct ManualOptions {
  const Description* root;
  std::string shell;
  std::string line;
};

std::string roff(const std::string& text) {
  return "\\&" + absl::StrReplaceAll(text, {{"\\", "\\e"}, {"-", "\\-"}, {"'", "\\(aq"}, {"\n", "\n\\&"}}) +
         "\n";
}

std::string options_section(const Description& command) {
  std::string text;
  for (const Description::Option& option : command.options) {
    std::string name = option.name.starts_with('-') ? option.name : upper_case(option.name);
    for (const std::string& choice : option.choices)
      name += (&choice == option.choices.data() ? " " : "|") + choice;
    text += ".TP\n.B " + roff(name) + roff(option.help);
  }
  return text;
}

std::string command_sections(const Description& parent, const std::string& prefix) {
  std::string text;
  for (const Description& command : parent.commands) {
    text += ".SS " + roff(prefix + command.name) + roff(command.summary + ".") + options_section(command);
    if (!command.examples.empty()) text += ".PP\n.nf\n" + roff(command.examples) + ".fi\n";
    text += command_sections(command, prefix + command.name + " ");
  }
  return text;
}

ExitStatus print_manual(const ManualOptions& options) {
  write_output(
      ".TH DEJABUG 1 \"\" \"dejabug " DEJABUG_VERSION
      "\"\n.SH NAME\ndejabug \\- warn when a change repeats a fixed bug\n"
      ".SH SYNOPSIS\n.B dejabug\n[OPTIONS] COMMAND [ARGUMENTS]\n.SH OPTIONS\n" +
      options_section(*options.root) + ".SH COMMANDS\n" + command_sections(*options.root, "") +
      ".SH EXIT STATUS\n0 if it ran, 1 if a finding reached \\-\\-fail\\-on, 2 if it could not run.\n");
  return kRan;
}

// What may stand in place of the line's last word. Nothing leaves the shell to offer files.
std::vector<std::string> candidates(const Description& root, const std::string& line) {
  const Description* command = &root;
  std::vector<std::string_view> words = words_of(line);
  if (words.empty() || line.ends_with(' ')) words.emplace_back();
  for (const std::string_view word : std::span(words).first(words.size() - 1)) {
    const auto inner = std::ranges::find(command->commands, word, &Description::name);
    if (inner != command->commands.end()) command = &*inner;
  }
  std::vector<std::string> found;
  for (const Description::Option& option : command->options) {
    for (const std::string_view name : split(option.name, ',')) {
      if (words.size() > 1 && name == words[words.size() - 2] && option.takes_value) return option.choices;
      if (name.starts_with('-') && words.back().starts_with('-')) found.emplace_back(name);
    }
  }
  for (const Description& inner : command->commands) found.push_back(inner.name);
  return found;
}

ExitStatus print_completion(const ManualOptions& options) {
  if (!options.line.empty()) {
    for (const std::string& word : candidates(*options.root, options.line)) write_output(word + "\n");
  } else if (options.shell == "bash") {
    write_output(R"sh(_dejabug() {
  mapfile -t COMPREPLY < <(compgen -W "$(dejabug completion bash --line "${COMP_LINE:0:COMP_POINT}")" -- "$2")
}
complete -o default -F _dejabug dejabug
)sh");
  } else if (options.shell == "zsh") {
    write_output(R"sh(#compdef dejabug
compadd -- ${(f)"$(dejabug completion zsh --line "${words[1,CURRENT]}")"} || _files
)sh");
  } else {
    write_output("complete -c dejabug -a '(dejabug completion fish --line (commandline -cp))'\n");
  }
  return kRan;
}

}  // namespace

void add_manual(Command& parent) {
  auto options = std::make_shared<ManualOptions>(ManualOptions{&parent.description()});
  parent.add("completion", "Print a shell's completion script", "  source <(dejabug completion bash)")
      .choice("shell", options->shell, {"bash", "zsh", "fish"}, "The shell")
      .required()
      .text("--line", options->line, "Instead, print what may complete this command line")
      .runs(options, print_completion);
  parent.add("man", "Print the manual page", "  dejabug man | man -l -").runs(options, print_manual);
}

}  // namespace dejabug
