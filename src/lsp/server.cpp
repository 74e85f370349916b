#include "lsp/server.h"

#include <poll.h>
#include <unistd.h>

#include "base/json.h"
#include "base/text.h"
#include "base/uri.h"
#include "lsp/frames.h"
#include "lsp/workspace.h"
#include "report/terminal.h"

namespace dejabug {
namespace {

constexpr int kPauseMilliseconds = 150;
constexpr std::string_view kFileScheme = "file://";

enum ErrorCode : int16_t { kParseError = -32700, kMethodNotFound = -32601, kInvalidParams = -32602 };

void send(Json message) {
  message["jsonrpc"] = "2.0";
  write_output(to_frame(to_text(message)));
  flush_output();
}

void send_error(const Json& id, ErrorCode code, std::string_view text) {
  send({{"id", id}, {"error", {{"code", code}, {"message", text}}}});
}

// Whole lines need no agreement on how columns are counted.
Json range_of(Range lines) {
  return {{"start", {{"line", lines.begin}, {"character", 0}}},
          {"end", {{"line", lines.end}, {"character", 0}}}};
}

Json range_of(const Location& at) {
  return range_of(Range{at.start_line - 1, at.end_line});
}

class Server {
 public:
  bool run() {
    std::string received;
    while (!exiting_) {
      if (const std::optional<std::string> content = take_frame(received)) {
        receive(*content);
        continue;
      }
      // Checks once typing pauses.
      pollfd input{STDIN_FILENO, POLLIN, 0};
      if (stale_ && poll(&input, 1, kPauseMilliseconds) == 0) refresh();
      std::array<char, 1 << 16> block;
      const ssize_t size = read(STDIN_FILENO, block.data(), block.size());
      if (size <= 0) break;
      received.append(block.data(), size);
    }
    return shut_down_;
  }

 private:
  void receive(const std::string& content) {
    Json message;
    try {
      message = parse_json(content);
    } catch (const Error& error) {
      send_error(nullptr, kParseError, error.what());
    }
    if (!message.contains("method")) return;
    try {
      const Json parameters = message.value("params", Json::object());
      message.contains("id") ? answer(message["id"], message["method"], parameters)
                             : note(message["method"], parameters);
    } catch (const Json::exception& error) {
      if (message.contains("id")) send_error(message["id"], kInvalidParams, error.what());
    }
  }

  void answer(const Json& id, const std::string& method, const Json& parameters) {
    Json result;
    if (method == "initialize") {
      result = {{"capabilities",
                 {{"textDocumentSync", {{"openClose", true}, {"change", 1}, {"save", true}}},
                  {"codeActionProvider", true}}},
                {"serverInfo", {{"name", "dejabug"}, {"version", DEJABUG_VERSION}}}};
    } else if (method == "textDocument/codeAction") {
      result = actions(parameters);
    } else if (method == "shutdown") {
      shut_down_ = true;
    } else {
      send_error(id, kMethodNotFound, "unknown method");
      return;
    }
    send({{"id", id}, {"result", result}});
  }

  // Empty for what is not a file.
  static std::string path_of(const Json& parameters) {
    const std::string uri = parameters.at("textDocument").at("uri");
    std::error_code ignored;
    return uri.starts_with(kFileScheme)
               ? std::filesystem::weakly_canonical(decode_path(uri.substr(kFileScheme.size())), ignored)
                     .string()
               : "";
  }

  // As the editor spells it, if it has the file open.
  std::string uri_of(const std::string& path) const {
    return uris_.contains(path) ? uris_.at(path) : std::string(kFileScheme) + encode_path(path);
  }

  void note(const std::string& method, const Json& parameters) {
    exiting_ = method == "exit";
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

  static void publish(const std::string& uri, const Json& diagnostics) {
    send({{"method", "textDocument/publishDiagnostics"},
          {"params", {{"uri", uri}, {"diagnostics", diagnostics}}}});
  }

  Json to_protocol(const Diagnostic& diagnostic) const {
    std::string text = diagnostic.message;
    for (const std::string& detail : diagnostic.details) text += "; " + detail;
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
    diagnostics_.clear();
    try {
      diagnostics_ = workspace_.check_all();
    } catch (const std::runtime_error& error) {
      if (std::exchange(last_error_, error.what()) != error.what()) {
        send({{"method", "window/showMessage"},
              {"params", {{"type", 2}, {"message", "dejabug: " + printable(last_error_)}}}});
      }
    }
    for (const auto& [path, uri] : uris_) {
      Json list = Json::array();
      for (const Diagnostic& diagnostic : diagnostics_) {
        if (diagnostic.location.path == path) list.push_back(to_protocol(diagnostic));
      }
      publish(uri, list);
    }
  }

  Json actions(const Json& parameters) {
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
                      {"kind", "quickfix"},
                      {"diagnostics", Json::array({to_protocol(diagnostic)})},
                      {"edit", {{"changes", changes}}}});
    }
    return list;
  }

  Workspace workspace_;
  std::map<std::string, std::string> uris_;  // Of the open files, by path.
  std::vector<Diagnostic> diagnostics_;
  std::string last_error_;
  bool stale_ = false;
  bool shut_down_ = false;
  bool exiting_ = false;
};

}  // namespace

bool serve_editor() {
  return Server().run();
}

}  // namespace dejabug
