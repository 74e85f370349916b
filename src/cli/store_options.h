#pragma once

#include <cstdlib>
#include <memory>
#include <string>

#include "base/environment.h"
#include "cli/command.h"
#include "opensearch/search.h"

namespace dejabug {

// The address never comes from a file of the repository. Help shows no default, which may hold credentials.
struct StoreOptions {
  std::string given_address;
  std::string retrieval = "statements";
  double timeout = 2;

  void add_address_to(Command& command) {
    command.text("--store", given_address,
                 "A shared OpenSearch index, as https://HOST:PORT/INDEX; by default $DEJABUG_STORE");
  }

  void add_to(Command& command) {
    add_address_to(command);
    command
        .choice("--retrieval", retrieval, {"statements", "more-like-this"},
                "How the shared store finds candidates; the second is the paper's way")
        .number("--store-timeout", timeout, 0.1, 600, "Seconds to wait for the shared store");
  }

  std::string address() const {
    return given_address.empty() ? environment_or("DEJABUG_STORE") : given_address;
  }

  // Null without an address.
  std::shared_ptr<OtherRepositories> open(const Repository& repository) const {
    if (address().empty()) return nullptr;
    return std::make_shared<SharedSearch>(
        address(), repository_name(repository),
        retrieval == "statements" ? Retrieval::Statements : Retrieval::MoreLikeThis,
        std::chrono::milliseconds(static_cast<int>(1000 * timeout)));
  }
};

}  // namespace dejabug
