#include "history/commit_message.h"

#include <algorithm>
#include <array>

#include "base/pattern.h"
#include "base/text.h"

namespace dejabug {
namespace {

constexpr size_t kSubjectBytes = 250;
constexpr size_t kBodyBytes = 2000;

std::string without(const Pattern& pattern, std::string_view text) {
  std::string rest(text);
  RE2::GlobalReplace(&rest, pattern, " ");
  return rest;
}

// Things that people "fix" and that are no bugs, as in "Fix typos".
const Pattern& chore_fix() {
  static const std::string chores =
      R"((?:typos?|spelling|misspell\w*|grammar|wording|javadocs?|docs?|docstrings?|documentation|comments?|whitespace|indent\w*|)"
      R"(formatting|(?:code ?|check)?style|\w*lint\w*|clippy|pmd|findbugs|spotbugs|sonar\w*|(?:compiler? |build )?warnings?|)"
      R"(generics|raw types?|imports?|(?:unit |failing |flaky |broken )?tests?|test ?cases?|build\w*|compil\w+|ci|nits?|naming|names?$|merge|rebase|)"
      R"(deprecat\w+|licen[sc]e\w*|examples?|coverage|typing|mypy|flake8?|pep ?8|review\w*))";
  static const Pattern pattern(
      R"((?i)\b(?:fix\w*|correct\w*|silence\w*|avoid\w*):?(?: (?:a|an|the|some|up|more|few|minor|small|several|another|\w+ing|errors? in|for))* (?:\S+ )?)" +
      chores + R"(\b(?: (?:errors?|failures?|issues?|problems?|bugs?))?|\b)" + chores +
      R"(:? (?:fix\w*|errors?|failures?|bugs?)\b)");
  return pattern;
}

// "A fixed size" and "bug reports" speak of no bug.
std::string without_look_alikes(std::string_view text) {
  static const Pattern pattern(
      R"((?i)\b(?:an?|the|of|with|for|use[sd]?|using|to|at|on|in|adds?|added|supports?|from|non|per|as|into|have|allow)[ -]fixed\b|)"
      R"(\bfixed-[a-z]+\b|\bfixed (?:point|huffman)\b|\bbug ?(?:report|track)\w*|\b(?:crash|error) (?:log|report|handler|dump)s?\b)");
  return without(pattern, text);
}

// "Merge pull request #7 from team/topic" says nothing. The title follows in the body; failing that, the
// branch's name is one.
std::string what_is_merged(std::string_view text) {
  static const Pattern form(
      R"(^(?:Merge pull request #\d+ (?:in \S+ )?from (?:[^/\s]+/)?|Merge (?:remote[- ]\w* ?)?branch '|Merged in |(?:Auto|Rollup) merge of #\d+ - [^:\s]+:)([^\s',]+).*\s*((?s).*))");
  static const Pattern not_a_title(R"(^(?:\* |#? ?Conflicts:|See merge request|[\w-]+-by:))");
  std::string branch;
  std::string rest;
  if (!RE2::PartialMatch({text.data(), text.size()}, form, &branch, &rest)) return std::string(text);
  std::ranges::replace_if(branch, [](char c) { return c == '/' || c == '-' || c == '_'; }, ' ');
  return rest.empty() || not_a_title.found_in(rest) ? branch : rest + "\n\n" + branch;
}

}  // namespace

CommitMessage::CommitMessage(std::string_view text, bool is_merge) {
  static const Pattern trailer(
      R"((?im)^(?:git-svn-id|signed-off-by|co-authored-by|reviewed-by|reviewers|author|change-id):.*$)");
  // The unticked boxes and the hints of a pull request's template, as in "[ ] Bug fix".
  static const Pattern form(R"((?m)^\W*\[ \].*$|(?s:<!--.*?-->))");
  // A squashed pull request ends with its number, whatever it does.
  static const Pattern pull_request(R"((?:\(#\d+\)\s*)+$|^\[PR #\d+\])");
  // "Fixes #1" closes requests for features too.
  static const Pattern closing(R"((?i)\bfix(?:e[sd])?:? +(#\d+))");
  const std::string whole =
      is_merge ? what_is_merged(text) : std::string(text.substr(0, kSubjectBytes + kBodyBytes));
  const size_t end = std::min({whole.find("\n\n"), whole.size(), kSubjectBytes});
  title = whole.substr(0, end);
  // "Fix and test" fixes no test.
  static const Pattern with_test(R"((?i) (?:and|with|plus|&|\+) (?:an? )?(?:unit )?test\w*)");
  subject = without(with_test, without(pull_request, title));
  fixes_chore = chore_fix().found_in(first_sentence(subject));
  subject = without(chore_fix(), without_look_alikes(subject));
  // These look like the keys of issues.
  static const Pattern standard(R"(\b(?:UTF|UCS|SHA|ISO|RFC|PSR|PEP|JSR|AES|CRC|TLS|HTTP)-\d+)");
  subject = without(standard, subject);
  closes_issue = RE2::GlobalReplace(&subject, closing, R"(\1)") > 0;
  body = without(chore_fix(),
                 without_look_alikes(without(form, without(trailer, whole.substr(end, kBodyBytes)))));
}

std::string_view first_sentence(std::string_view subject) {
  constexpr size_t kLeastBytes = 20;  // An issue's key may end with a full stop.
  return subject.substr(0, subject.find(". ", kLeastBytes));
}

const std::string& subject_lead() {
  static const std::string lead =
      R"((?i)^(?:\W*[a-z][a-z0-9]+-\d+\W*|\W*#\d+\W*|\[[^\]]*\]\W*|[\w./, -]{1,30}: +|\W+)*)";
  return lead;
}

bool names_advisory(std::string_view text) {
  static const Pattern role(R"((?i):(?:cve|ghsa):`)");
  return !advisories_in(text).empty() || role.found_in(text);
}

std::vector<std::string> advisories_in(std::string_view text) {
  static const Pattern pattern(
      R"((?i)\b(?:(CVE|RUSTSEC|PYSEC|OSV)[- ](\d{4}-\d+)|(GHSA)-(\w{4}-\w{4}-\w{4}))\b)");
  std::vector<std::string> ids;
  re2::StringPiece rest(text.data(), text.size());
  for (std::array<std::string, 4> parts;
       RE2::FindAndConsume(&rest, pattern, parts.data(), &parts[1], &parts[2], &parts[3]);) {
    const std::string id = upper_case(parts[0] + parts[2]) + "-" + parts[1] + parts[3];
    if (std::ranges::find(ids, id) == ids.end()) ids.push_back(id);
  }
  return ids;
}

bool announces_refactoring(std::string_view message) {
  static const Pattern pattern(
      R"((?i)\b(?:refactor\w*|renam\w+|clean(?:ed|ing)?[- ]?ups?|tid[yi]\w*|simplif\w+|reformat\w*|restructur\w+|reorgani[sz]\w+|moderni[sz]\w+|deprecat\w+|cosmetic)\b)");
  static const Pattern lead(
      subject_lead() +
      R"((?:mov(?:e[sd]?|ing)|extract\w*|inline|split|reuse|replac\w+|convert|migrate|sort)\b)");
  const std::string_view subject = message.substr(0, message.find('\n'));
  return pattern.found_in(subject) || lead.found_in(subject);
}

}  // namespace dejabug
