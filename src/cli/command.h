#pragma once

#include <functional>
#include <list>
#include <memory>
#include <string>
#include <vector>

namespace CLI {  // NOLINT(readability-identifier-naming)
class App;
}

namespace dejabug {

enum ExitStatus : unsigned char { kRan = 0, kFound = 1, kFailed = 2 };

// What a command says of itself, for the manual and for completions.
struct Description {
  struct Option {
    std::string name;
    std::string help;
    std::vector<std::string> choices;
    bool takes_value = true;
  };

  std::string name;
  std::string summary;
  std::string examples;
  std::vector<Option> options;
  std::list<Description> commands;
};

// One subcommand. It keeps CLI11, which takes long to compile, out of the commands' own files.
// A name without dashes is a positional argument. Targets keep their value as the default.
class Command {
 public:
  Command(CLI::App& app, Description& description, std::function<ExitStatus()>& chosen)
      : app_(app), description_(description), chosen_(chosen) {}

  const Description& description() const { return description_; }

  Command add(const std::string& name, const std::string& summary, const std::string& examples);

  Command& flag(const std::string& name, bool& target, const std::string& help);
  Command& text(const std::string& name, std::string& target, const std::string& help);
  Command& texts(const std::string& name, std::vector<std::string>& target, const std::string& help);
  Command& choice(const std::string& name, std::string& target, const std::vector<std::string>& choices,
                  const std::string& help);
  Command& count(const std::string& name, size_t& target, size_t least, const std::string& help);
  Command& number(const std::string& name, double& target, double least, double most,
                  const std::string& help);
  // Each is about the option added last.
  Command& required();
  // An empty value usually comes from a variable that is unset, and must not pass for the default.
  Command& not_empty();

  // Runs `action` on the parsed `options` if this command is chosen.
  template <class Options>
  void runs(std::shared_ptr<Options> options, ExitStatus (*action)(const Options&)) {
    on_choice([options = std::move(options), action] { return action(*options); });
  }

 private:
  Command& described(Description::Option option);
  void on_choice(std::function<ExitStatus()> action);

  CLI::App& app_;
  Description& description_;
  std::function<ExitStatus()>& chosen_;
};

void add_audit(Command& parent);
void add_check(Command& parent);
void add_clones(Command& parent);
void add_compare(Command& parent);
void add_dismiss(Command& parent);
void add_eval(Command& parent);
void add_explain(Command& parent);
void add_mcp(Command& parent);
void add_hook(Command& parent);
void add_index(Command& parent);
void add_kernel(Command& parent);
void add_lsp(Command& parent);
void add_manual(Command& parent);
void add_missing(Command& parent);
void add_push(Command& parent);
void add_replay(Command& parent);
void add_similar(Command& parent);
void add_fixes(Command& parent);
void add_szz(Command& parent);
void add_train(Command& parent);
void add_tree(Command& parent);

}  // namespace dejabug
