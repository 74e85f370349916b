#include "history/fix_evidence.h"

#include <algorithm>
#include <string>

#include "base/pattern.h"

namespace dejabug {
namespace {

constexpr int kRuledOut = -10;
constexpr size_t kSubjectBytes = 250;
constexpr size_t kBodyBytes = 2000;

// Things that people "fix" and that are no bugs, as in "Fix typos".
const std::string kChores =
    R"((?:typos?|spelling|misspell\w*|grammar|wording|javadocs?|docs?|documentation|comments?|whitespace|indent\w*|)"
    R"(formatting|(?:code ?|check)?style|\w*lint\w*|clippy|pmd|findbugs|spotbugs|sonar\w*|(?:compiler? |build )?warnings?|)"
    R"(generics|raw types?|imports?|(?:unit |failing |flaky |broken )?tests?|test ?cases?|build\w*|compil\w+|ci|nits?|naming|merge|rebase|)"
    R"(deprecat\w+|licen[sc]e\w*|examples?|coverage|type hints?|typing|mypy))";

std::string without(const Pattern& pattern, std::string_view text) {
  std::string rest(text);
  RE2::GlobalReplace(&rest, pattern, " ");
  return rest;
}

struct Message {
  std::string subject;
  std::string body;
  bool fixes_chore = false;
  bool closes_issue = false;  // In its subject.

  explicit Message(std::string_view text) {
    static const Pattern trailer(
        R"((?im)^(?:git-svn-id|signed-off-by|co-authored-by|reviewed-by|reviewers|author|change-id):.*$)");
    static const Pattern chore(
        R"((?i)\b(?:fix\w*|correct\w*|silence\w*|avoid\w*):?(?: (?:a|an|the|some|up|more|few|minor|small|several|another|\w+ing|errors? in|for))* (?:\S+ )?)" +
        kChores + R"(\b(?: (?:errors?|failures?|issues?|problems?|bugs?))?|\b)" + kChores +
        R"(:? (?:fix\w*|errors?|failures?|bugs?)\b)");
    const size_t end = std::min({text.find("\n\n"), text.size(), kSubjectBytes});
    fixes_chore = chore.found_in(text.substr(0, end));
    // A squashed pull request ends with its number, whatever it does.
    static const Pattern pull_request(R"(\(#\d+\)\s*$)");
    subject = without(chore, without(pull_request, text.substr(0, end)));
    // "Fixes #1" closes requests for features too.
    static const Pattern closing(R"((?i)\bfix(?:e[sd])?:? +(#\d+))");
    closes_issue = RE2::GlobalReplace(&subject, closing, R"(\1)") > 0;
    body = without(chore, without(trailer, text.substr(end, kBodyBytes)));
  }
};

// The subject's first word, past any issue key or component.
const std::string kLead =
    R"((?i)^(?:\W*[a-z][a-z0-9]+-\d+\W*|\W*#\d+\W*|\[[^\]]*\]\W*|[\w./, -]{1,30}: +|\W+)*)";

int words_evidence(const Message& message) {
  static const Pattern fix(R"((?i)\b(?:(?:bug|hot|re-?)?fix(?:e[sd]|ing)?|bugs?|regressions?|cve-\d+)\b)");
  static const Pattern symptom(
      R"(\b(?:NPEs?|OOM|OOB|UAF|AIOOBE|CCE|[A-Z]\w+(?:Exception|Error))\b|(?i:\b(?:null ?pointer|(?:null|nil)[ -](?:deref\w*|check)|crash\w*|seg\w*fault\w*|panic\w*|leak\w*|)"
      R"(races?|racy|deadlock\w*|hangs?|hanging|stuck|(?:over|under)(?:flow|run|read)\w*|infinite|endless|corrupt\w*|incorrect\w*|wrong\w*|broken?|breaks|)"
      R"(fail(?:s|ed|ing|ure)?|off[- ]by[- ]one|out[- ]of[- ]bounds|use[- ]after[- ]free|double[- ]free|uninitiali[sz]ed|vulnerab\w+|inconsisten\w+|)"
      R"(erroneous\w*|spurious\w*|mistake\w*|accidental\w*|improper\w*|correctly|properly|thread[- ]?safe\w*|lost|loses|forg[oe]t\w*)\b))");
  static const Pattern complaint(
      R"((?i)\b(?:(?:does|do|did|is|are|was|can|could|would|wo|ca|should|will|may)(?: ?not|n'?t)|not|never|should|must|unable|invalid|missing|bad|)"
      R"(ignor(?:es|ed)|throws?|thrown|caus(?:es?|ed|ing)|problems?|errors?|exceptions?|prevent\w*|avoid\w*|ensure\w*|make sure|correct(?:ed|s)?|)"
      R"(handl(?:e|es|ed|ing)|guard|protect|reject|unexpected\w*|always|even (?:if|when)|when|if|twice|negative|empty|null|too (?:many|large|long|early|late))\b)");
  static const Pattern closes_bug(R"((?i)\bfix(?:e[sd])?:? +(?:#\d|http|[a-z]+-\d)|^(?:bug|reported-by):)");
  static const Pattern reporter(R"((?i)\b(?:reported|found|detected)[- ]by\b)");
  int points = 0;
  if (fix.found_in(message.subject)) {
    points += 3;
  } else if (message.closes_issue || closes_bug.found_in(message.body) || fix.found_in(message.body)) {
    points += 1;
  }
  if (symptom.found_in(message.subject)) {
    points += 3;
  } else {
    points += static_cast<int>(complaint.found_in(message.subject)) +
              static_cast<int>(symptom.found_in(message.body));
  }
  return points + static_cast<int>(reporter.found_in(message.body));
}

int purpose_evidence(const Message& message) {
  static const Pattern feature(
      kLead +
      R"((?:add(?:s|ed|ing)?|support\w*|implement\w*|introduc\w+|new|provide|enable|allow|ability|feature|initial|start(?:ed)?|working on|tuned?|expos\w+|extend\w*|)"
      R"(improve\w*|enhance\w*|optimi[sz]\w+|speed|upgrade|update\w*|bump|release|prepare|port|import)\b)");
  static const Pattern safeguard(kLead +
                                 R"(add\w* (?:an? |the )?(?:missing|(?:\S+ ){0,2}(?:check|guard|fix)))");
  static const Pattern chore(
      "(?i)\\b(?:typos?|spelling|javadocs?|whitespace|checkstyle|pmd|findbugs|spotbugs|clippy|rubocop|lint|"
      "warnings?|"
      "performance|unused|unnecessar\\w+|redundant|dead code)\\b");
  // Error types and messages are also just code that gets reworked.
  static const Pattern reworks_errors(
      kLead +
      R"((?:remov\w+|us(?:e[sd]?|ing)|make|made|include|got rid of)\b.*(?-i:[a-z](?:Exception|Error)\b))"
      R"(|(?i)\b(?:better|clearer|friendlier|descriptive|detail\w*|more \w+) (?:\w+ )?(?:error|exception|message)|^\W*(?:warn|log|clarify)\b)");
  int points = reworks_errors.found_in(message.subject) ? -2 : 0;
  if (feature.found_in(message.subject) && !safeguard.found_in(message.subject)) points -= 2;
  if (announces_refactoring(message.subject)) points -= 2;
  if (message.fixes_chore || chore.found_in(message.subject)) points -= 2;
  return points;
}

int diff_evidence(const CommitShape& shape) {
  const int statements = shape.added_statements + shape.removed_statements;
  int points = 0;
  if (shape.has(CommitShape::kLogsFix)) points += 2;
  if (shape.has(CommitShape::kLogsFeature)) points -= 2;
  if (shape.edited_functions <= 4 && shape.added_functions <= 1 && statements <= 40) {
    points += shape.has(CommitShape::kTouchesTests) ? 2 : 1;
  }
  if (shape.added_files > 0 && shape.added_functions > 2) points -= 1;
  if (shape.edited_functions + shape.added_functions > 15) points -= 1;
  if (shape.edited_functions + shape.added_functions > 50) points -= 2;
  if (shape.edited_functions == 0 && !shape.has(CommitShape::kChangesData)) points -= 1;
  return points;
}

}  // namespace

bool changes_product(const CommitShape& shape) {
  return !shape.has(CommitShape::kBoundary) &&
         (shape.added_statements + shape.removed_statements > 0 || shape.has(CommitShape::kChangesData));
}

bool announces_refactoring(std::string_view message) {
  static const Pattern pattern(
      R"((?i)\b(?:refactor\w*|renam\w+|clean(?:ed|ing)?[- ]?ups?|tid[yi]\w*|simplif\w+|reformat\w*|restructur\w+|reorgani[sz]\w+|moderni[sz]\w+|deprecat\w+|cosmetic)\b)");
  static const Pattern lead(
      kLead + R"((?:mov(?:e[sd]?|ing)|extract\w*|inline|split|reuse|replac\w+|convert|migrate|sort)\b)");
  const std::string_view subject = message.substr(0, message.find('\n'));
  return pattern.found_in(subject) || lead.found_in(subject);
}

int fix_evidence(std::string_view text, const CommitShape& shape) {
  static const Pattern other_type(
      R"((?i)^(?:feat|feature|refactor|docs?|style|tests?|chore|perf|build|ci|revert|types|deps|wip)(?:\([^)]*\))?!?:|^(?:fixup|squash)! |)"
      R"(^fix\((?:docs?|tests?|ci|build|lint|style|typos?|types|deps)\))");
  static const Pattern issue(R"(\b[A-Z][A-Z0-9]+-\d+\b|#\d+|(?i:\b(?:bug|issue|pr|bugzilla):? ?\d{2,}))");
  static const Pattern revert(R"(^Revert ")");
  static const Pattern release(
      R"((?i)^(?:tag |release |version )?v?\d+\.\d+(?:\.\d+)?(?: for release)?\W*(?:#\d+\W*)?(?:\n|$))");
  static const Pattern tracker_key(R"(\b[A-Z][A-Z0-9]+-\d+\b|(?i:\b(?:bug|issue|pr|bugzilla)\b))");
  if (!changes_product(shape) || other_type.found_in(text) || revert.found_in(text) || release.found_in(text))
    return kRuledOut;
  const Message message(text);
  const int words = words_evidence(message);
  const bool names_issue = issue.found_in(message.subject);
  // A small change with a test is as often a small feature, and a bare #1 as often a pull request.
  if (words == 0 && !(names_issue && tracker_key.found_in(message.subject)) &&
      !shape.has(CommitShape::kLogsFix))
    return 0;
  return words + static_cast<int>(names_issue) + purpose_evidence(message) + diff_evidence(shape);
}

}  // namespace dejabug
