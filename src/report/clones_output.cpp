#include "report/clones_output.h"

#include <absl/strings/str_replace.h>

#include "base/text.h"
#include "report/review_json.h"
#include "report/review_text.h"
#include "report/wording.h"

namespace dejabug {
namespace {

constexpr size_t kListedMembers = 6;
constexpr size_t kContrastLines = 12;
constexpr std::array<std::string_view, 6> kNoiseNames = {
    "", "trivial", "table", "boilerplate", "primitive overload", "same shape only"};

std::string csv_cell(const std::string& text) {
  return text.find_first_of(",\"\r\n") == std::string::npos
             ? text
             : '"' + absl::StrReplaceAll(text, {{"\"", "\"\""}}) + '"';
}

void show_group(Terminal& out, const Corpus& corpus, const CloneGroup& group) {
  const Fragment& first = group.members.front();
  const Fragment& second = contrasting_member(corpus, group);
  const bool differs = group.type != CloneType::T1;
  out.line(describe(group), Terminal::Bold);
  for (const Fragment& member : group.members) {
    if (&member - &first >= static_cast<ptrdiff_t>(kListedMembers) && &member != &second) continue;
    const Copy copy(corpus, member);
    if (differs && (&member == &first || &member == &second)) {
      out.say(&member == &first ? "  - " : "  + ", &member == &first ? Terminal::Red : Terminal::Green);
    } else {
      out.say("    ");
    }
    out.say(fmt::format("{}:{}-{}  ", copy.path, copy.start_line, copy.end_line))
        .line(copy.function, Terminal::Cyan);
  }
  if (group.members.size() > kListedMembers) out.line("    ...", Terminal::Dim);
  if (differs) {
    const std::string first_text = text_of(corpus, first);
    const std::string second_text = text_of(corpus, second);
    out.show(tidy(diff_excerpt({first_text, first.start_line}, {second_text, second.start_line}, 0),
                  kContrastLines));
  }
  out.line();
}

}  // namespace

Copy::Copy(const Corpus& corpus, const Fragment& fragment)
    : path(corpus.files[corpus.functions[fragment.function].file].path),
      function(corpus.functions[fragment.function].print.name),
      start_line(fragment.start_line),
      end_line(fragment.end_line) {}

std::string describe(const CloneGroup& group) {
  const Fragment& first = group.members.front();
  std::string text =
      fmt::format("{} copies of a {} of {}, {}", group.members.size(), group.is_block ? "block" : "function",
                  counted(first.end_line - first.start_line + 1, "line"), name_of(group.type));
  if (group.type > CloneType::T2) text += fmt::format(" ({:.2f})", std::floor(100 * group.similarity) / 100);
  if (group.is_of_tests) text += ", in tests";
  return group.noise == Noise::None
             ? text
             : fmt::format("{} [{}]", text, kNoiseNames[static_cast<size_t>(group.noise)]);
}

const Fragment& contrasting_member(const Corpus& corpus, const CloneGroup& group) {
  const auto text = [&](const Fragment& member) {
    return corpus.functions[member.function].print.facts.text;
  };
  const auto found = std::ranges::find_if(
      group.members, [&](const Fragment& member) { return text(member) != text(group.members.front()); });
  return found == group.members.end() ? group.members[1] : *found;
}

std::string text_of(const Corpus& corpus, const Fragment& fragment) {
  const std::string file = read_text(Copy(corpus, fragment).path);
  const std::vector<std::string_view> lines = split_lines(file);
  if (fragment.end_line > lines.size()) return "";
  return {lines[fragment.start_line - 1].begin(), lines[fragment.end_line - 1].end()};
}

void show_clones(Terminal& out, const Corpus& corpus, const Clones& clones, size_t limit) {
  const size_t shown = std::min(limit, clones.groups.size());
  for (const CloneGroup& group : std::span(clones.groups).first(shown)) show_group(out, corpus, group);
  show_skipped(out, corpus.skipped);
  if (shown < clones.groups.size())
    out.line(fmt::format("These are the first {}; --limit shows more.", shown));
  out.line(tally(corpus, clones));
}

std::string tally(const Corpus& corpus, const Clones& clones) {
  std::string text = fmt::format(
      "{} in {}{}.", clones.groups.empty() ? "No clones" : counted(clones.groups.size(), "group"),
      counted(corpus.read_files, "file"),
      clones.accepted_groups > 0 ? fmt::format(", beside {} known before", clones.accepted_groups) : "");
  if (clones.test_groups > 0)
    text +=
        clones.hides_tests
            ? fmt::format(" Tests and examples have {} more; --tests shows them.", clones.test_groups)
            : fmt::format(" Of those, {} in tests and examples.", counted(clones.test_groups, "is", "are"));
  LeftOut for_good = corpus.left_out;
  for_good.files.erase(FileKind::Vendored);
  text += describe(for_good);
  if (clones.hidden_groups + clones.hidden_tables + corpus.left_out[FileKind::Vendored] == 0) return text;
  return text + fmt::format(" Hidden: {} of accessors, overloads or look-alikes, {}, {}; --all shows them.",
                            counted(clones.hidden_groups, "group"), counted(clones.hidden_tables, "table"),
                            counted(corpus.left_out[FileKind::Vendored], "generated or vendored file"));
}

Json to_json(const Corpus& corpus, const Clones& clones) {
  Json groups = Json::array();
  for (const CloneGroup& group : clones.groups) {
    Json& json = groups.emplace_back(Json{{"type", name_of(group.type)},
                                          {"similarity", rounded(group.similarity)},
                                          {"block", group.is_block},
                                          {"tests", group.is_of_tests}});
    if (group.noise != Noise::None) json["noise"] = kNoiseNames[static_cast<size_t>(group.noise)];
    Json& members = json["members"];
    for (const Fragment& member : group.members) {
      const Copy copy(corpus, member);
      members.push_back(lines_json(copy.path, copy.function, copy.start_line, copy.end_line));
    }
  }
  return {{"groups", std::move(groups)},
          {"skipped", to_json(corpus.skipped)},
          {"left_out", to_json(corpus.left_out)},
          {"hidden",
           {{"groups", clones.hidden_groups},
            {"tests", clones.hides_tests ? clones.test_groups : 0},
            {"tables", clones.hidden_tables},
            {"files", corpus.left_out[FileKind::Vendored]}}}};
}

std::string to_bigcloneeval(const Corpus& corpus, const Fragment& a, const Fragment& b) {
  const auto cells = [&](const Fragment& fragment) {
    static const std::filesystem::path here = std::filesystem::current_path();
    const std::filesystem::path path = (here / Copy(corpus, fragment).path).lexically_normal();
    return fmt::format("{},{},{},{}", csv_cell(path.parent_path().filename()), csv_cell(path.filename()),
                       fragment.start_line, fragment.end_line);
  };
  return fmt::format("{},{}\n", cells(a), cells(b));
}

}  // namespace dejabug
