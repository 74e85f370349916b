#include "history/fix_evidence.h"

#include <fmt/format.h>

#include "base/text.h"
#include "history/commit_message.h"
#include "history/fix_words.h"

namespace dejabug {
namespace {

constexpr int kWideFunctions = 15;

class Weigher {
 public:
  Weigher(const CommitMessage& message, const CommitShape& shape) : message_(message), shape_(shape) {}

  FixEvidence weigh(bool is_merge) && {
    static const Pattern issue(R"((\b[A-Z][A-Z0-9]+-\d+\b|#\d+|(?i:\b(?:bug|issue|pr|bugzilla):? ?\d{2,})))");
    static const Pattern tracker_key(R"(\b[A-Z][A-Z0-9]+-\d+\b|(?i:\b(?:bug|issue|pr|bugzilla)\b))");
    if (is_merge && functions() > kWideFunctions) return {{{0, "it merges too much to be one fix"}}};
    weigh_advisory();
    if (evidence_.clues.empty() && is_ruled_out()) return std::move(evidence_);
    weigh_words();
    // A small change with a test is as often a small feature, and a bare #1 as often a pull request.
    if (evidence_.clues.empty() && !shape_.has(CommitShape::kLogsFix) &&
        !(issue.found_in(message_.subject) && tracker_key.found_in(message_.subject)))
      return {{{0, "nothing in its message or change log speaks of a bug"}}};
    quote(1, "it names", issue, message_.subject);
    weigh_purpose();
    weigh_diff();
    return std::move(evidence_);
  }

 private:
  int functions() const { return shape_.edited_functions + shape_.added_functions; }

  bool note(bool holds, int points, std::string_view text) {
    if (holds) evidence_.clues.push_back({points, std::string(text)});
    return holds;
  }

  bool quote(int points, std::string_view place, const Pattern& pattern, const std::string& text) {
    std::string found;
    if (!pattern.found_in(text) || !RE2::PartialMatch(text, pattern, &found)) return false;
    return note(true, points, fmt::format("{} '{}'", place, fmt::join(split_lines(trim(found)), " ")));
  }

  bool subject_says(int points, const Pattern& pattern) {
    return quote(points, "its subject says", pattern, message_.subject);
  }
  bool body_says(int points, const Pattern& pattern) {
    return quote(points, "its body says", pattern, message_.body);
  }

  void weigh_advisory() {
    if (note(names_advisory(message_.title), 5, "its subject names a security advisory") ||
        note(shape_.has(CommitShape::kLogsAdvisory), 4, "its change log entry names a security advisory") ||
        fix_words::other_label().found_in(message_.title))
      return;
    note(names_advisory(message_.body), 4, "its body names a security advisory");
  }

  bool is_ruled_out() {
    static const Pattern release(
        R"((?i)^(?:tag |release |version )?v?\d+\.\d+(?:\.\d+)?(?: for release)?\W*(?:#\d+\W*)?(?:\n|$))");
    static const Pattern types(
        R"((?i)\b(?:typ(?:e|ing)[- ]?(?:annotations?|hint\w*|def(?:inition)?s|stubs?)|typings?|mypy|pyright|phpstan|psalm|return annotations?|)"
        R"((?:fix\w*|correct\w*):? (?:\w+ )?(?:types|annotations?)(?:$| for| of| in| on)))");
    // In a tool that reads annotations, they are also the cause of real bugs.
    static const Pattern fails_at_run_time(R"((?i)crash|panic|exception|run-?time|\b(?:when|with)\b)");
    return note(shape_.has(CommitShape::kOnlyExamples), 0, "it only changes examples or build scripts") ||
           quote(0, "it is labelled", fix_words::other_label(), message_.title) ||
           note(release.found_in(message_.title), 0, "it is a release") ||
           note(types.found_in(message_.title) && !fails_at_run_time.found_in(message_.title), 0,
                "it is about type annotations");
  }

  void weigh_words() {
    static const Pattern reporter(R"((?i)\b((?:reported|found|detected)[- ]by)\b)");
    if (!subject_says(3, fix_words::fix()) && !note(message_.closes_issue, 1, "it closes an issue"))
      body_says(1, fix_words::fix());
    // "Add AbortError" names a type, and no symptom.
    const bool adds = fix_words::feature().found_in(message_.subject);
    if (!subject_says(adds ? 2 : 3, fix_words::symptom())) {
      is_faint_ = !subject_says(2, fix_words::misbehaviour()) && !subject_says(1, fix_words::complaint()) &&
                  subject_says(1, fix_words::faint_hint());
      is_faint_ |= body_says(1, fix_words::symptom());
    }
    is_faint_ |= body_says(1, fix_words::story());
    body_says(1, reporter);
    note(message_.body.find("(cherry picked from commit") != std::string::npos, 1, "it is a backport");
  }

  void weigh_purpose() {
    static const Pattern safeguard(subject_lead() +
                                   R"(add\w* (?:an? |the )?(?:missing|(?:\S+ ){0,2}(?:check|guard|fix)))");
    // Error types and messages are also just code that gets reworked.
    static const Pattern reworks_errors(
        subject_lead() +
        R"((?:remov\w+|us(?:e[sd]?|ing)|make|made|include|got rid of)\b.*(?-i:[a-z](?:Exception|Error)\b))"
        R"(|(?i)\b(?:better|clearer|friendlier|descriptive|detail\w*|more \w+) (?:\w+ )?(?:error|exception|message)|^(?:[\w./-]{1,30}: +|\W*)(?:warn|log|clarify|test|document) )");
    note(reworks_errors.found_in(message_.subject), -2, "it reworks errors or messages");
    if (!safeguard.found_in(message_.subject))
      quote(-2, "it starts with", fix_words::feature(), message_.subject);
    const std::string purpose(first_sentence(message_.subject));
    note(announces_refactoring(purpose), -2, "it announces a refactoring");
    if (!note(message_.fixes_chore, -2, "it fixes a test, the build, a typo or the like"))
      quote(-2, "its subject says", fix_words::chore(), purpose);
  }

  void weigh_diff() {
    note(shape_.has(CommitShape::kLogsFix), 2, "the change log lists it as a fix");
    note(shape_.has(CommitShape::kLogsFeature), -2, "the change log lists it as no fix");
    if (shape_.edited_functions <= 4 && shape_.added_functions <= 1 &&
        shape_.added_statements + shape_.removed_statements <= 40) {
      if (!note(shape_.has(CommitShape::kTouchesTests) && (!is_faint_ || evidence_.clues.size() > 1), 2,
                "it is small and has a test"))
        note(true, 1, "it is small");
    }
    note(shape_.has(CommitShape::kOnlyRenames), -2, "it only renames");
    note(shape_.has(CommitShape::kOnlyProse), -2, "it only rewords text");
    note(shape_.added_files > 0 && shape_.added_functions > 2, -1, "it adds files");
    note(functions() > kWideFunctions, functions() > 50 ? -3 : -1, "it changes many functions");
    note(shape_.edited_functions == 0 && !shape_.has(CommitShape::kChangesData), -1,
         "it only adds or removes functions");
  }

  const CommitMessage& message_;
  const CommitShape& shape_;
  FixEvidence evidence_;
  bool is_faint_ = false;  // One of the clues is too weak to stand alone.
};

}  // namespace

int FixEvidence::points() const {
  int sum = 0;
  for (const Clue& clue : clues) sum += clue.points;
  return sum;
}

std::string FixEvidence::describe() const {
  if (clues.size() == 1 && points() == 0) return clues.front().text;
  std::vector<std::string> parts;
  parts.reserve(clues.size());
  for (const Clue& clue : clues) parts.push_back(fmt::format("{} ({:+})", clue.text, clue.points));
  return fmt::format("{}{}", fmt::join(parts, ", "),
                     points() < kFixEvidence ? fmt::format("; a fix needs {}", kFixEvidence) : "");
}

bool changes_product(const CommitShape& shape) {
  return shape.added_statements + shape.removed_statements > 0 || shape.has(CommitShape::kChangesData);
}

FixEvidence fix_evidence(std::string_view message, bool is_merge, const CommitShape& shape) {
  return Weigher(CommitMessage(message, is_merge), shape).weigh(is_merge);
}

}  // namespace dejabug
