#include "lsp/server.h"

#include <unistd.h>

#include <thread>

#include "base/json.h"
#include "base/progress.h"
#include "base/text.h"
#include "base/uri.h"
#include "lsp/channel.h"
#include "lsp/frames.h"
#include "lsp/workspace.h"

namespace dejabug {
namespace {

using namespace std::chrono_literals;

constexpr std::string_view kQuickFix = "quickfix";

// Whole lines need no agreement on how columns are counted.
Json range_of(Range lines) {
  return {{"start", {{"line", lines.begin}, {"character", 0}}},
          {"end", {{"line", lines.end}, {"character", 0}}}};
}

Json range_of(const Location& at) {
  return range_of(Range{at.start_line - 1, at.end_line});
}

// Answers the editor's messages in order, and checks once typing pauses.
class Server {
 public:
  explicit Server(Channel& channel) : channel_(channel) {}

  [[noreturn]] void run() {
    while (true) {
      if (const std::optional<Json> message = channel_.take(stale_ ? 150ms : 1h)) {
        receive(*message);
      } else if (stale_) {
        refresh();
      }
    }
  }

 private:
  void receive(const Json& message) {
    try {
      const Json parameters = message.value("params", Json::object());
      message.contains("id") ? answer(message["id"], message["method"], parameters)
                             : note(message["method"], parameters);
    } catch (const std::exception& error) {
      if (message.contains("id")) channel_.fail(message["id"], Channel::kInvalidParams, error.what());
    }
  }

  void show_progress(const std::string& activity, size_t done, size_t total) {
    Json value = {{"kind", "report"}};
    if (progress_token_.empty()) {
      progress_token_ = fmt::format("dejabug-{}", ++progress_count_);
      channel_.send({{"id", progress_token_},
                     {"method", "window/workDoneProgress/create"},
                     {"params", {{"token", progress_token_}}}});
      value = {{"kind", "begin"}, {"title", "dejabug: " + activity}};
    }
    value.update({{"message", fmt::format("{}/{}", done, total)}, {"percentage", 100 * done / total}});
    if (done == total) value = {{"kind", "end"}};
    channel_.send({{"method", "$/progress"}, {"params", {{"token", progress_token_}, {"value", value}}}});
    if (done == total) progress_token_.clear();
  }

  void answer(const Json& id, const std::string& method, const Json& parameters) {
    Json result;
    if (method == "initialize") {
      if (parameters.value("/capabilities/window/workDoneProgress"_json_pointer, Json()) == true)
        listen_to_progress([this](const auto&... report) { show_progress(report...); });
      result = {{"capabilities",
                 {{"textDocumentSync", {{"openClose", true}, {"change", 1}, {"save", true}}},
                  {"codeActionProvider", {{"codeActionKinds", Json::array({kQuickFix})}}}}},
                {"serverInfo", {{"name", "dejabug"}, {"version", DEJABUG_VERSION}}}};
    } else if (method == "textDocument/codeAction") {
      result = actions(parameters);
    } else {
      channel_.fail(id, Channel::kMethodNotFound, "unknown method");
    }
    channel_.answer(id, result);
  }

  // Empty for what is not a file.
  static std::string path_of(const Json& parameters) {
    const std::string path = path_of_file_uri(parameters.at("textDocument").at("uri"));
    std::error_code ignored;
    return path.empty() ? "" : std::filesystem::weakly_canonical(path, ignored).string();
  }

  // As the editor spells it, if it has the file open.
  std::string uri_of(const std::string& path) const {
    return uris_.contains(path) ? uris_.at(path) : "file://" + encode_path(path);
  }

  void note(const std::string& method, const Json& parameters) {
    const std::string path = method.starts_with("textDocument/did") ? path_of(parameters) : "";
    if (path.empty()) return;
    stale_ = true;
    if (method == "textDocument/didOpen") {
      uris_[path] = parameters["textDocument"]["uri"];
      workspace_.set(path, parameters["textDocument"].at("text"));
    } else if (method == "textDocument/didChange") {
      for (const Json& change : parameters.at("contentChanges")) workspace_.set(path, change.at("text"));
    } else if (method == "textDocument/didClose") {
      publish(uri_of(path), Json::array());
      uris_.erase(path);
      workspace_.close(path);
    }
  }

  void publish(const std::string& uri, const Json& diagnostics) {
    channel_.send({{"method", "textDocument/publishDiagnostics"},
                   {"params", {{"uri", uri}, {"diagnostics", diagnostics}}}});
  }

  Json to_protocol(const Diagnostic& diagnostic) const {
    std::string text = diagnostic.message;
    for (const std::string& detail : diagnostic.details) text += "; " + detail;
    text += "; id " + diagnostic.id;
    Json related = Json::array();
    for (const Location& other : diagnostic.related) {
      related.push_back({{"location", {{"uri", uri_of(other.path)}, {"range", range_of(other)}}},
                         {"message", other.label}});
    }
    return {{"range", range_of(diagnostic.location)},
            {"severity", diagnostic.is_warning ? 2 : 3},
            {"code", diagnostic.rule},
            {"source", "dejabug"},
            {"message", printable(text)},
            {"relatedInformation", related}};
  }

  void refresh() {
    stale_ = false;
    Workspace::Outcome outcome = workspace_.check_all();
    for (const auto& [root, error] : outcome.errors) {
      if (errors_[root] == error) continue;
      channel_.send(
          {{"method", "window/showMessage"},
           {"params",
            {{"type", 2}, {"message", printable(fmt::format("dejabug, in {}: {}", root.string(), error))}}}});
    }
    errors_ = std::move(outcome.errors);
    diagnostics_ = std::move(outcome.diagnostics);
    for (const auto& [path, uri] : uris_) {
      Json list = Json::array();
      for (const Diagnostic& diagnostic : diagnostics_) {
        if (diagnostic.location.path == path) list.push_back(to_protocol(diagnostic));
      }
      publish(uri, list);
    }
  }

  Json actions(const Json& parameters) {
    // An editor asks for kinds such as source.fixAll on saving, and applies whatever it gets.
    const Json only = parameters.value("/context/only"_json_pointer, Json());
    if (only.is_array() &&
        std::ranges::none_of(only, [](const Json& kind) { return kind == kQuickFix || kind == Json(""); }))
      return Json::array();
    if (stale_) refresh();
    const std::string path = path_of(parameters);
    const uint32_t first = parameters.at("range").at("start").at("line");
    const uint32_t last = parameters["range"].at("end").at("line");
    Json list = Json::array();
    for (const Diagnostic& diagnostic : diagnostics_) {
      const Location& at = diagnostic.location;
      if (diagnostic.edits.empty() || at.path != path || at.end_line <= first || at.start_line > last + 1)
        continue;
      Json changes;
      for (const LineEdit& edit : diagnostic.edits)
        changes[uri_of(edit.path)].push_back({{"range", range_of(edit.lines)}, {"newText", edit.text}});
      list.push_back({{"title", diagnostic.related.empty() ? "Make the past fix's edit here"
                                                           : "Make the same edit in the copies"},
                      {"kind", kQuickFix},
                      {"diagnostics", Json::array({to_protocol(diagnostic)})},
                      {"edit", {{"changes", changes}}}});
    }
    return list;
  }

  Channel& channel_;
  Workspace workspace_;
  std::map<std::string, std::string> uris_;  // Of the open files, by path.
  std::vector<Diagnostic> diagnostics_;
  std::map<std::filesystem::path, std::string> errors_;
  std::string progress_token_;
  size_t progress_count_ = 0;
  bool stale_ = false;
};

// Returns whether the editor shut the server down before it ended the connection.
bool read_editor(Channel& channel) {
  constexpr auto kLastAnswers = 1s;
  bool shut_down = false;
  std::string received;
  std::array<char, 1 << 16> block;
  for (ssize_t size = 0; (size = read(STDIN_FILENO, block.data(), block.size())) > 0;) {
    received.append(block.data(), size);
    while (const std::optional<std::string> content = take_frame(received)) {
      Json message;
      try {
        message = parse_json(*content);
      } catch (const Error& error) {
        channel.fail(nullptr, Channel::kParseError, error.what());
      }
      if (!message.contains("method")) continue;
      if (message["method"] == "exit") return shut_down;
      if (message["method"] == "shutdown" && message.contains("id")) {
        channel.close(kLastAnswers, message["id"]);
        shut_down = true;
      } else {
        channel.post(std::move(message));
      }
    }
  }
  channel.close(kLastAnswers, std::nullopt);
  return shut_down;
}

// The index survives a kill, so nothing waits for a check that is under way.
[[noreturn]] void end_process_after(const std::function<int()>& work) {
  try {
    std::_Exit(work());
  } catch (const std::exception& error) {
    notice(fmt::format("error: {}", error.what()));
    std::_Exit(2);
  }
}

}  // namespace

// Reading has a thread of its own, so that `shutdown` is answered during a first index of minutes.
void serve_editor() {
  Channel channel;
  std::thread([&] { end_process_after([&] { return read_editor(channel) ? 0 : 1; }); }).detach();
  end_process_after([&]() -> int { Server(channel).run(); });
}

}  // namespace dejabug
