#include "opensearch/http.h"

#include <absl/strings/escaping.h>
#include <absl/strings/str_replace.h>
#include <curl/curl.h>

#include <random>
#include <thread>

#include "base/environment.h"
#include "base/error.h"
#include "base/pattern.h"

namespace dejabug {
namespace {

constexpr size_t kMaxReplyBytes = size_t{128} << 20;

std::string part_of(CURLU* url, CURLUPart part, unsigned flags = 0) {
  char* text = nullptr;
  curl_url_get(url, part, &text, flags);
  const std::unique_ptr<char, void (*)(void*)> owner(text, curl_free);
  return text == nullptr ? "" : text;
}

size_t collect(char* data, size_t /*size*/, size_t count, void* body) {
  return static_cast<std::string*>(body)->append(data, count).size() <= kMaxReplyBytes ? count : 0;
}

}  // namespace

Http::Http(const std::string& address) {
  static const Pattern well_formed(R"(^https?://[^/?#]+(?:/[^/?#]+)*/[a-z0-9][a-z0-9_.-]*$)");
  static const Pattern loopback(R"(^(?:localhost|127\.\d+\.\d+\.\d+|\[::1\])$)");
  curl_global_init(CURL_GLOBAL_DEFAULT);
  const std::unique_ptr<CURLU, void (*)(CURLU*)> url(curl_url(), curl_url_cleanup);
  if (!well_formed.found_in(address) ||
      curl_url_set(url.get(), CURLUPART_URL, address.c_str(), 0) != CURLUE_OK) {
    throw Error("the store's address must have the form https://HOST:PORT/INDEX");
  }
  user_ = environment_or("DEJABUG_STORE_USER", part_of(url.get(), CURLUPART_USER, CURLU_URLDECODE));
  password_ =
      environment_or("DEJABUG_STORE_PASSWORD", part_of(url.get(), CURLUPART_PASSWORD, CURLU_URLDECODE));
  curl_url_set(url.get(), CURLUPART_USER, nullptr, 0);
  curl_url_set(url.get(), CURLUPART_PASSWORD, nullptr, 0);
  address_ = part_of(url.get(), CURLUPART_URL);
  is_local_ = loopback.found_in(part_of(url.get(), CURLUPART_HOST));
  if (!user_.empty() && !address_.starts_with("https:") && !is_local_)
    throw Error("credentials are not sent over plain http; use https");
}

bool back_off(int attempt, std::chrono::steady_clock::time_point deadline) {
  // Random, so that jobs which were refused together do not return together.
  const auto pause = std::chrono::milliseconds(50 + (std::random_device()() % 50)) * (1 << attempt);
  if (std::chrono::steady_clock::now() + pause >= deadline) return false;
  std::this_thread::sleep_for(pause);
  return true;
}

std::string Http::failure_of(const Reply& reply) const {
  constexpr size_t kReasonBytes = 300;
  if (reply.status == 0) return reply.body;
  std::string text = fmt::format("HTTP status {}", reply.status);
  // The first of each is the root cause's. A reply of another form, as from a proxy, could echo the request.
  static const Pattern error_type(R"re("type" ?: ?"([a-z_]{1,60})")re");
  static const Pattern error_reason(R"re("(?:reason|error|[Mm]essage)" ?: ?"((?:[^"\\]|\\.)+)")re");
  if (std::string type; RE2::PartialMatch(reply.body, error_type, &type)) text += ", " + type;
  if (std::string reason; RE2::PartialMatch(reply.body, error_reason, &reason)) {
    const std::string header = user_.empty() ? "" : absl::Base64Escape(user_ + ":" + password_);
    absl::StrReplaceAll({{header, "***"}, {password_, "***"}, {"name=" + user_, "name=***"}, {"\\\"", "\""}},
                        &reason);
    text += ": " + reason.substr(0, kReasonBytes);
  }
  return text;
}

Reply Http::send(const char* method, const std::string& path, const std::string& body,
                 std::chrono::milliseconds timeout) {
  std::shared_ptr<void> handle;
  if (!idle_.try_pop(handle)) handle.reset(curl_easy_init(), curl_easy_cleanup);
  CURL* curl = handle.get();
  curl_easy_reset(curl);
  const std::unique_ptr<curl_slist, void (*)(curl_slist*)> headers(
      curl_slist_append(curl_slist_append(nullptr, "Expect:"), body.ends_with('\n')
                                                                   ? "Content-Type: application/x-ndjson"
                                                                   : "Content-Type: application/json"),
      curl_slist_free_all);
  Reply reply;
  curl_easy_setopt(curl, CURLOPT_URL, (address_ + path).c_str());
  curl_easy_setopt(curl, CURLOPT_CUSTOMREQUEST, method);
  curl_easy_setopt(curl, CURLOPT_HTTPHEADER, headers.get());
  curl_easy_setopt(curl, CURLOPT_TIMEOUT_MS, static_cast<long>(timeout.count()));
  curl_easy_setopt(curl, CURLOPT_NOSIGNAL, 1L);
  curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, collect);
  curl_easy_setopt(curl, CURLOPT_WRITEDATA, &reply.body);
  if (is_local_) curl_easy_setopt(curl, CURLOPT_PROXY, "");
  if (!body.empty()) curl_easy_setopt(curl, CURLOPT_POSTFIELDS, body.c_str());
  if (!user_.empty()) {
    curl_easy_setopt(curl, CURLOPT_USERNAME, user_.c_str());
    curl_easy_setopt(curl, CURLOPT_PASSWORD, password_.c_str());
  }
  if (const std::string authority = environment_or("DEJABUG_STORE_CA"); !authority.empty())
    curl_easy_setopt(curl, CURLOPT_CAINFO, authority.c_str());
  if (const CURLcode result = curl_easy_perform(curl); result != CURLE_OK)
    return {0, curl_easy_strerror(result)};
  curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &reply.status);
  idle_.push(std::move(handle));
  return reply;
}

}  // namespace dejabug
