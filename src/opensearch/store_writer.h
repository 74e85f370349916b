#pragma once

#include <map>
#include <string>
#include <vector>

#include "base/json.h"
#include "opensearch/http.h"

namespace dejabug {

// Changes the shared store. Every step may be repeated, so each is retried, with growing pauses, while the
// server is busy or a node is away. Throws Error once that fails.
class StoreWriter {
 public:
  explicit StoreWriter(const std::string& address) : http_(address) {}

  // Creates the index if need be, and checks that it is dejabug's and of this format.
  void prepare();

  // The repository's documents by key, each with the time of the commit that it was pushed from.
  std::map<std::string, int64_t> list(const std::string& repository);

  void add(const std::vector<Json>& documents);
  void erase(const std::vector<std::string>& keys);
  // Makes the changes visible to searches.
  void refresh();

 private:
  // A failure whose description holds `tolerated` gives null.
  Json request(const char* method, const std::string& path, const std::string& body = "",
               std::string_view tolerated = "");
  void bulk(std::vector<std::string> actions);

  Http http_;
};

}  // namespace dejabug
