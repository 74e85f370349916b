#include "report/formats.h"

#include <absl/strings/str_replace.h>

#include "base/json.h"
#include "base/text.h"
#include "report/review_text.h"

namespace dejabug {
namespace {

// GitHub refuses a comment of over 65,536 characters.
constexpr size_t kMarkdownBytes = 55'000;

std::string to_lines(const Page& page) {
  std::string text;
  const auto add = [&](const Location& at, std::string_view level, const std::string& message) {
    text += printable(fmt::format("{}:{}:1: {}: {}", at.path, at.start_line, level, message)) + "\n";
  };
  for (const Diagnostic& diagnostic : page.diagnostics) {
    add(diagnostic.location, diagnostic.is_warning ? "warning" : "note",
        fmt::format("{} [{}]", diagnostic.full_message(), diagnostic.rule));
    for (const Location& other : diagnostic.related) add(other, "note", other.label);
  }
  return text;
}

std::string to_github(const Page& page) {
  std::string text;
  for (const std::string& remark : page.notices)
    text +=
        fmt::format("::notice title=dejabug::{}\n", absl::StrReplaceAll(printable(remark), {{"%", "%25"}}));
  for (const Diagnostic& diagnostic : page.diagnostics) {
    const Location& at = diagnostic.location;
    const std::string path = absl::StrReplaceAll(
        at.path, {{"%", "%25"}, {"\r", "%0D"}, {"\n", "%0A"}, {":", "%3A"}, {",", "%2C"}});
    text +=
        fmt::format("::{} file={},line={},endLine={},title=dejabug {}::{}\n",
                    diagnostic.is_warning ? "warning" : "notice", printable(path), at.start_line, at.end_line,
                    diagnostic.rule, absl::StrReplaceAll(diagnostic.full_message(), {{"%", "%25"}}));
  }
  return text;
}

std::string to_gitlab(const Page& page) {
  Json issues = Json::array();
  for (const Diagnostic& diagnostic : page.diagnostics) {
    const Location& at = diagnostic.location;
    const char* severity = diagnostic.rule == "clone" ? "minor" : "major";
    issues.push_back(
        {{"description", diagnostic.full_message()},
         {"check_name", diagnostic.rule},
         {"fingerprint", diagnostic.fingerprint},
         {"severity", diagnostic.is_warning ? severity : "info"},
         {"location", {{"path", at.path}, {"lines", {{"begin", at.start_line}, {"end", at.end_line}}}}}});
  }
  return to_text(issues, 2) + "\n";
}

// Nothing inside a fence is markup, a link or a mention, so all of the repository's text goes there.
std::string fenced(const std::string& lines) {
  std::string fence = "```";
  while (lines.find(fence) != std::string::npos) fence += fence;
  return fmt::format("{0}diff\n{1}{0}\n\n", fence, lines);
}

std::string to_markdown(const Diagnostic& diagnostic) {
  const auto plain = [](const std::string& line) { return "# " + printable(line) + "\n"; };
  std::string lines = plain(
      fmt::format("{}:{}: {}", diagnostic.location.path, diagnostic.location.start_line, diagnostic.message));
  for (const std::string& detail : diagnostic.details) lines += plain(detail);
  if (!diagnostic.id.empty()) lines += plain("id " + diagnostic.id);
  for (const Location& other : diagnostic.related)
    lines += plain(fmt::format("{}:{}: {}", other.path, other.start_line, other.label));
  if (diagnostic.tag == "lead") return fenced(lines);
  for (const Panel& panel : diagnostic.panels) {
    lines += fmt::format("\n@@ {} @@\n", printable(panel.title));
    for (const Panel::Row& row : panel.rows) {
      lines +=
          row.mark == ExcerptLine::Gap
              ? "  ...\n"
              : fmt::format("{} {}\n", row.mark == ExcerptLine::Focus ? '!' : static_cast<char>(row.mark),
                            row.text);
    }
  }
  return fmt::format("**{}** ({})\n\n{}", diagnostic.is_warning ? "Warning" : "Note", diagnostic.rule,
                     fenced(lines));
}

std::string to_markdown(const Page& page) {
  std::string text = fmt::format("### {}\n\n{}\n\n", page.title(), page.summary);
  for (const std::string& remark : page.notices) text += fenced("# " + printable(remark) + "\n");
  size_t shown = 0;
  for (; shown < page.diagnostics.size(); ++shown) {
    const std::string entry = to_markdown(page.diagnostics[shown]);
    if (text.size() + entry.size() > kMarkdownBytes) break;
    text += entry;
  }
  if (shown < page.diagnostics.size())
    text += fmt::format("{} more did not fit here.\n\n", page.diagnostics.size() - shown);
  if (!page.skipped.empty())
    text += fmt::format("Skipped code in {}; `--format json` lists them.\n",
                        counted(page.skipped.size(), "place"));
  return text;
}

}  // namespace

std::string format_page(const Page& page, std::string_view format) {
  if (format == "sarif") return to_sarif(page);
  if (format == "markdown") return to_markdown(page);
  notice_skipped(page.skipped);
  if (format == "gitlab") return to_gitlab(page);
  return format == "github" ? to_github(page) : to_lines(page);
}

}  // namespace dejabug
