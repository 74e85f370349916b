#pragma once

#include <tbb/concurrent_queue.h>

#include <chrono>
#include <memory>
#include <string>

namespace dejabug {

struct Reply {
  long status = 0;   // 0 if no answer came.
  std::string body;  // Then why not, without the address or credentials.
};

// Sleeps before another attempt, longer for each. Returns false, at once, if it would not wake by `deadline`.
bool back_off(int attempt,
              std::chrono::steady_clock::time_point deadline = std::chrono::steady_clock::time_point::max());

// Requests to one OpenSearch index. Credentials and a private certificate authority come from the
// environment. TLS is verified, and redirects are not followed. Thread-safe.
class Http {
 public:
  // `address` ends with the index's name. Throws Error if it does not, or if it would send credentials
  // unencrypted to another machine.
  explicit Http(const std::string& address);

  // `path` continues the address. A `body` that ends with a newline is sent as JSON lines.
  Reply send(const char* method, const std::string& path, const std::string& body,
             std::chrono::milliseconds timeout);

  // Why a request failed, with the server's own reason, in words that hold no credentials.
  std::string failure_of(const Reply& reply) const;

 private:
  std::string address_;
  std::string user_;
  std::string password_;
  bool is_local_ = false;
  tbb::concurrent_queue<std::shared_ptr<void>> idle_;
};

}  // namespace dejabug
