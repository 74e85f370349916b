// Reads a commit's message, without the words that only look as if they spoke of a bug.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace dejabug {

struct CommitMessage {
  // Of a merge, the title of what it merges stands for the subject.
  CommitMessage(std::string_view text, bool is_merge);

  std::string title;    // The subject as it was written.
  std::string subject;  // Without "fix typos", "fixed-width" and the like.
  std::string body;     // The same, and without trailers.
  bool fixes_chore = false;
  bool closes_issue = false;  // In its subject.
};

// It tells what a commit is for; the rest tells what else was done.
std::string_view first_sentence(std::string_view subject);

// A pattern for what may stand before a subject's first word, such as an issue key or a component.
const std::string& subject_lead();

// Whether the text names a CVE, a GitHub advisory or the like.
bool names_advisory(std::string_view text);
// Their ids, each once.
std::vector<std::string> advisories_in(std::string_view text);

// Whether the message announces a refactoring or a clean-up.
bool announces_refactoring(std::string_view message);

}  // namespace dejabug
