#include "lsp/channel.h"

#include "lsp/frames.h"
#include "report/terminal.h"

namespace dejabug {
namespace {

Json error_message(const Json& id, Channel::ErrorCode code, std::string_view text) {
  return {{"id", id}, {"error", {{"code", code}, {"message", text}}}};
}

}  // namespace

void Channel::write(Json message) {
  message["jsonrpc"] = "2.0";
  write_output(to_frame(to_text(message)));
  flush_output();
}

void Channel::send(Json message) {
  const std::scoped_lock lock(mutex_);
  if (!closed_) write(std::move(message));
}

void Channel::reply(const Json& id, Json message) {
  const std::scoped_lock lock(mutex_);
  const auto request = std::ranges::find(open_requests_, id);
  if (request == open_requests_.end() && !id.is_null()) return;
  if (request != open_requests_.end()) open_requests_.erase(request);
  write(std::move(message));
  changed_.notify_all();
}

void Channel::answer(const Json& id, const Json& result) {
  reply(id, {{"id", id}, {"result", result}});
}

void Channel::fail(const Json& id, ErrorCode code, std::string_view text) {
  reply(id, error_message(id, code, text));
}

void Channel::post(Json message) {
  const std::scoped_lock lock(mutex_);
  if (closed_) {
    if (message.contains("id"))
      write(error_message(message["id"], kInvalidRequest, "the server is shut down"));
    return;
  }
  if (message.contains("id")) open_requests_.push_back(message["id"]);
  posted_.push_back(std::move(message));
  changed_.notify_all();
}

std::optional<Json> Channel::take(std::chrono::milliseconds patience) {
  std::unique_lock lock(mutex_);
  if (!changed_.wait_for(lock, patience, [&] { return !posted_.empty(); })) return std::nullopt;
  Json message = std::move(posted_.front());
  posted_.pop_front();
  return message;
}

void Channel::close(std::chrono::milliseconds patience, const std::optional<Json>& id) {
  std::unique_lock lock(mutex_);
  changed_.wait_for(lock, patience, [&] { return open_requests_.empty(); });
  for (const Json& open : std::exchange(open_requests_, {}))
    write(error_message(open, kCancelled, "the server is shutting down"));
  closed_ = true;
  if (id) write({{"id", *id}, {"result", nullptr}});
}

}  // namespace dejabug
