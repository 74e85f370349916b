#pragma once

#include <atomic>
#include <memory>
#include <string>

#include "base/cache.h"
#include "base/json.h"
#include "detect/other_repositories.h"
#include "opensearch/http.h"

namespace dejabug {

enum class Retrieval : uint8_t {
  Statements,    // By the terms that the embedded index uses.
  MoreLikeThis,  // The paper's: shingles and edge n-grams of the text.
};

// Asks the store with one request for all questions. After a failure it stops asking.
class SharedSearch : public OtherRepositories {
 public:
  SharedSearch(const std::string& address, std::string own_name, Retrieval retrieval,
               std::chrono::milliseconds timeout)
      : http_(address), own_name_(std::move(own_name)), retrieval_(retrieval), timeout_(timeout) {}

  bool has_failed() const override { return failed_; }
  std::vector<std::vector<Hit>> ask(std::span<const Question> questions, Wanted wanted) override;

 private:
  struct Parsed {
    Hit hit;
    size_t bytes() const { return hit.inducing ? hit.inducing->after->bytes() : hit.proposed.fix->bytes(); }
  };

  Json search_for(const Question& question, Wanted wanted) const;
  Reply send_patiently(const std::string& request);
  void read_reply(const Reply& reply, std::vector<std::vector<Hit>>& lists);

  Http http_;
  std::string own_name_;
  Retrieval retrieval_;
  std::chrono::milliseconds timeout_;
  std::atomic<bool> failed_ = false;
  Cache<Parsed> parsed_{128 << 20};
};

// What the store calls this repository: DEJABUG_REPOSITORY, or else origin's path, or else the folder's name.
std::string repository_name(const Repository& repository);

}  // namespace dejabug
