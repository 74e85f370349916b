#pragma once

#include <chrono>
#include <condition_variable>
#include <deque>
#include <mutex>
#include <optional>

#include "base/json.h"

namespace dejabug {

// The messages between the thread that reads from the editor and the thread that works. Thread-safe.
class Channel {
 public:
  enum ErrorCode : int32_t {
    kParseError = -32700,
    kInvalidRequest = -32600,
    kMethodNotFound = -32601,
    kInvalidParams = -32602,
    kCancelled = -32800,
  };

  // Each writes to the editor. A request is answered once; a later answer to it is dropped.
  void send(Json message);
  void answer(const Json& id, const Json& result);
  void fail(const Json& id, ErrorCode code, std::string_view text);

  void post(Json message);
  // The next message that was posted; nothing if none comes within `patience`.
  std::optional<Json> take(std::chrono::milliseconds patience);

  // Waits that long for open requests to be answered, fails the rest, answers the request `id`, and falls
  // silent.
  void close(std::chrono::milliseconds patience, const std::optional<Json>& id);

 private:
  static void write(Json message);
  void reply(const Json& id, Json message);

  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<Json> posted_;
  std::vector<Json> open_requests_;
  bool closed_ = false;
};

}  // namespace dejabug
