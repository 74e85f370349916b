#include "opensearch/store_writer.h"

#include <fmt/format.h>

#include "base/error.h"
#include "opensearch/document.h"

namespace dejabug {
namespace {

using namespace std::chrono_literals;

constexpr int kAttempts = 8;
constexpr size_t kBulkBytes = 4 << 20;
constexpr size_t kPageSize = 5000;

bool may_pass(long status) {
  return status == 0 || status == 429 || status >= 500;
}

}  // namespace

Json StoreWriter::request(const char* method, const std::string& path, const std::string& body,
                          std::string_view tolerated) {
  for (int attempt = 1;; ++attempt) {
    const Reply reply = http_.send(method, path, body, 120s);
    if (reply.status == 200)
      return in_context("the shared store's reply", [&] { return parse_json(reply.body); });
    const std::string failure = http_.failure_of(reply);
    if (!tolerated.empty() && failure.find(tolerated) != std::string::npos) return nullptr;
    if (!may_pass(reply.status) || attempt == kAttempts) throw Error("the shared store failed: {}", failure);
    back_off(attempt);
  }
}

void StoreWriter::prepare() {
  Json indexes = request("GET", "/_mapping", "", "HTTP status 404");
  if (indexes.is_null()) {
    // Another job may create it first.
    request("PUT", "", to_text(index_definition()), "resource_already_exists_exception");
    indexes = request("GET", "/_mapping");
  }
  for (const Json& index : indexes) {
    const Json format = index.value("/mappings/_meta/dejabug_format"_json_pointer, Json());
    if (format.is_null()) throw Error("that index was not made by dejabug; name another");
    if (format != kStoreFormat)
      throw Error("the shared store has format {}, and this version writes format {}", to_text(format),
                  kStoreFormat);
  }
}

void StoreWriter::refresh() {
  request("POST", "/_refresh");
}

std::map<std::string, int64_t> StoreWriter::list(const std::string& repository) {
  refresh();
  std::map<std::string, int64_t> found;
  Json search = {{"size", kPageSize},
                 {"_source", false},
                 {"query", {{"term", {{"repository", repository}}}}},
                 {"sort", {"key", "tip_time"}}};
  while (true) {
    const Json hits =
        request("POST", "/_search?allow_partial_search_results=false", to_text(search)).at("hits").at("hits");
    const size_t before = found.size();
    for (const Json& hit : hits) found[hit.at("sort").at(0)] = hit["sort"].at(1);
    if (hits.size() < kPageSize || found.size() == before) return found;
    search["search_after"] = hits.back()["sort"];
  }
}

void StoreWriter::bulk(std::vector<std::string> actions) {
  for (int attempt = 1; !actions.empty(); ++attempt) {
    const Json items = request("POST", "/_bulk", fmt::format("{}", fmt::join(actions, ""))).at("items");
    if (items.size() != actions.size())
      throw Error("the shared store answered for {} of {} documents", items.size(), actions.size());
    std::vector<std::string> refused;
    for (size_t i = 0; i < actions.size(); ++i) {
      const Json& item = items.at(i).contains("create") ? items[i]["create"] : items[i].at("delete");
      const long status = item.at("status");
      const bool was_done_already = status == 409 || (status == 404 && !item.contains("error"));
      if (status < 300 || was_done_already) continue;
      if (!may_pass(status) || attempt == kAttempts)
        throw Error("the shared store refused a document: {}", http_.failure_of({status, to_text(item)}));
      refused.push_back(std::move(actions[i]));
    }
    actions = std::move(refused);
    if (!actions.empty()) back_off(attempt);
  }
}

void StoreWriter::add(const std::vector<Json>& documents) {
  std::vector<std::string> actions;
  size_t bytes = 0;
  for (const Json& document : documents) {
    bytes +=
        actions
            .emplace_back(to_text({{"create", {{"_id", document["key"]}}}}) + "\n" + to_text(document) + "\n")
            .size();
    if (bytes < kBulkBytes) continue;
    bulk(std::exchange(actions, {}));
    bytes = 0;
  }
  bulk(std::move(actions));
}

void StoreWriter::erase(const std::vector<std::string>& keys) {
  std::vector<std::string> actions;
  for (const std::string& key : keys) {
    actions.push_back(to_text({{"delete", {{"_id", key}}}}) + "\n");
    if (actions.size() == kPageSize) bulk(std::exchange(actions, {}));
  }
  bulk(std::move(actions));
}

}  // namespace dejabug
