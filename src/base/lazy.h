#pragma once

#include <tbb/collaborative_call_once.h>

#include <memory>
#include <optional>

namespace dejabug {

// A value that is made when it is first asked for. Threads that ask meanwhile help to make it.
template <class Value>
class Lazy {
 public:
  template <class Make>
  const Value& get(const Make& make) const {
    tbb::collaborative_call_once(state_->once, [&] { state_->value.emplace(make()); });
    return *state_->value;  // NOLINT(bugprone-unchecked-optional-access)
  }

 private:
  struct State {
    tbb::collaborative_once_flag once;
    std::optional<Value> value;
  };

  std::unique_ptr<State> state_ = std::make_unique<State>();
};

}  // namespace dejabug
