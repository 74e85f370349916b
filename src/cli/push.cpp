#include "app/push.h"

#include "base/text.h"
#include "cli/store_options.h"
#include "report/terminal.h"

namespace dejabug {
namespace {

struct PushOptions {
  StoreOptions store;
  std::string remove;
  bool force = false;
};

ExitStatus run(const PushOptions& options) {
  if (options.store.address().empty()) throw Error("name the shared store with --store or DEJABUG_STORE");
  StoreWriter store(options.store.address());
  std::string name = options.remove;
  Pushed pushed;
  if (name.empty()) {
    Project project;
    name = repository_name(project.repository);
    pushed = push(project, store, name, options.force ? Rewind::Allow : Rewind::Refuse);
  } else {
    pushed = remove_repository(store, name);
  }
  write_output(printable(name) +
               (pushed.behind
                    ? ": the store has a push from a later commit, so nothing changed; --force rewinds it.\n"
                    : fmt::format(": {} added, {} removed, {} unchanged.\n", pushed.added, pushed.removed,
                                  pushed.kept)));
  return kRan;
}

}  // namespace

void add_push(Command& parent) {
  auto options = std::make_shared<PushOptions>();
  Command command =
      parent.add("push", "Send this repository's fixes to a store that other repositories can ask",
                 "  dejabug push --store https://search.example.com:9200/dejabug\n"
                 "  dejabug push --remove team/old-service");
  options->store.add_address_to(command);
  command.text("--remove", options->remove, "Instead, take the repository of this name out of the store")
      .flag("--force", options->force,
            "Push even if that takes out fixes from a later commit, or from files that this clone lacks")
      .runs(options, run);
}

}  // namespace dejabug
