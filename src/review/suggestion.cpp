#include "review/suggestion.h"

#include <absl/container/flat_hash_set.h>

#include <algorithm>
#include <map>

#include "base/hash.h"
#include "base/pattern.h"
#include "base/text.h"
#include "syntax/extract.h"

namespace dejabug {
namespace {

// Statements of the target to replace with statements of the source's new version.
struct Replacement {
  Range target;
  Range added;
};

bool has_brace(const Function& function, const Statement& statement) {
  if (statement.tokens.empty()) return false;
  const Token& last = function.tokens[statement.tokens.end - 1];
  return last.filler && (function.spelling(last) == "{" || function.spelling(last) == "}");
}

// Where the text that belongs to `token` starts: after the token before, and after any comment on its line.
size_t seam_before(const Function& function, uint32_t token) {
  if (token == 0) return function.tokens.front().bytes.begin;
  const size_t end = function.tokens[token - 1].bytes.end;
  if (token == function.tokens.size()) return end;
  const size_t line_end = function.text.find('\n', end);
  return line_end < function.tokens[token].bytes.begin ? line_end : end;
}

std::string_view indent_of(const Function& function, uint32_t statement) {
  const uint32_t token =
      std::min<uint32_t>(function.statements[statement].tokens.begin, function.tokens.size() - 1);
  const std::string_view text = function.text;
  const size_t line = text.rfind('\n', function.tokens[token].bytes.begin) + 1;
  return text.substr(line, text.find_first_not_of(" \t", line) - line);
}

class Carrier {
 public:
  Carrier(const EditedFunction& source, const Function& target)
      : source_(source), target_(target), old_names_(old_names(source.before, source.after)) {
    for (const Token& token : source.before.tokens) {
      if (token.role == Role::Local) source_locals_.insert(token.hash);
    }
    for (const Token& token : source.after.tokens) {
      if (token.role == Role::Local) new_locals_.insert(token.hash);
    }
    for (const Token& token : target.tokens) {
      if (token.role == Role::Local) target_locals_.insert(token.hash);
    }
  }

  bool place(const Match& match) {
    for (uint32_t edit = 0; edit < source_.edits.size(); ++edit) {
      const auto site = std::ranges::find(match.sites, edit, &Site::edit);
      if (site == match.sites.end() || !site->same_shape || (site->statements.empty() && site->adjacent == 0))
        return false;
      replacements_.push_back({site->statements, source_.edits[edit].added});
      names_.insert(site->names.begin(), site->names.end());
      aligned_.insert(site->aligned.begin(), site->aligned.end());
    }
    bind_distant_locals();
    add_brace_changes();
    std::ranges::stable_sort(replacements_, {},
                             [](const Replacement& r) { return std::pair(r.target.begin, r.target.end); });
    return std::ranges::adjacent_find(replacements_, [](const Replacement& a, const Replacement& b) {
             return a.target.end > b.target.begin || a.added.end > b.added.begin;
           }) == replacements_.end();
  }

  std::optional<std::string> write() {
    static const Pattern directive(R"(\n[ \t]*#[ \t]*(?:if|el|endif))");
    std::string text;
    size_t copied_to = 0;
    for (const Replacement& replacement : replacements_) {
      const Range old_tokens = target_.token_range(replacement.target);
      const size_t begin = seam_before(target_, old_tokens.begin);
      const size_t end = seam_before(target_, old_tokens.end);
      const std::string added =
          reindented(renamed(source_.after.token_range(replacement.added)), replacement);
      if (target_.language->lexis.directives &&
          (directive.found_in(added) || directive.found_in(target_.text.substr(begin, end - begin)))) {
        return std::nullopt;
      }
      text += target_.text.substr(copied_to, begin - copied_to) + added;
      copied_to = end;
    }
    text += target_.text.substr(copied_to);
    return names_resolve_ && parses_as_expected(text) ? std::optional(std::move(text)) : std::nullopt;
  }

 private:
  // Added code may use a variable that was declared far from any site.
  void bind_distant_locals() {
    const Function& before = source_.before;
    const std::vector<uint32_t> partner = partners(
        diff(before.hashes(&Statement::key), target_.hashes(&Statement::key)), before.statements.size());
    for (uint32_t index = 0; index < partner.size(); ++index) {
      if (partner[index] == kNone) continue;
      const auto ours = essential_tokens(before, {index, index + 1});
      const auto theirs = essential_tokens(target_, {partner[index], partner[index] + 1});
      for (size_t i = 0; i < std::min(ours.size(), theirs.size()); ++i) {
        if (ours[i]->role == Role::Local) names_.try_emplace(ours[i]->hash, theirs[i]);
      }
    }
  }

  // Braces make no edit, but an edit may need them.
  void add_brace_changes() {
    std::vector<Hunk> hunks;
    for (const Edit& edit : edits_between(source_.before, source_.after))
      hunks.push_back({edit.removed, edit.added});
    const std::vector<uint32_t> in_after = partners(hunks, source_.before.statements.size());
    for (const auto& [index, at] : aligned_) {
      if (in_after[index] == kNone) continue;
      const bool had = has_brace(source_.before, source_.before.statements[index]);
      if (!had && has_brace(source_.after, source_.after.statements[in_after[index]]) &&
          !has_brace(target_, target_.statements[at])) {
        replacements_.push_back({{at, at + 1}, {in_after[index], in_after[index] + 1}});
      }
    }
  }

  std::string_view name_in_target(std::string_view name, uint32_t hash, bool is_local) {
    const auto renamed = old_names_.find(hash);
    const uint32_t old_hash = is_local && renamed != old_names_.end() ? renamed->second : hash;
    if (const auto bound = names_.find(old_hash); bound != names_.end())
      return target_.spelling(*bound->second);
    // An old local must exist in the target, and a new one must not.
    if (is_local && source_locals_.contains(old_hash) != target_locals_.contains(hash))
      names_resolve_ = false;
    return name;
  }

  std::string renamed(Range tokens) {
    const Function& after = source_.after;
    std::string text;
    const char* copied_to = after.text.data() + seam_before(after, tokens.begin);
    const auto replace = [&](std::string_view name, uint32_t hash, bool is_local) {
      text.append(copied_to, name.data()).append(name_in_target(name, hash, is_local));
      copied_to = name.data() + name.size();
    };
    for (const Token& token : std::span(after.tokens).subspan(tokens.begin, tokens.size())) {
      const std::string_view spelling = after.spelling(token);
      if (token.role == Role::Name && token.filler && spelling == after.short_name()) {
        text.append(copied_to, spelling.data()).append(target_.short_name());
        copied_to = spelling.data() + spelling.size();
      } else if (token.role == Role::String && !names_.contains(token.hash)) {
        for (const std::string_view word : words_in(spelling)) {
          const bool interpolated =
              word.data() > spelling.data() && (word.data()[-1] == '{' || word[0] == '$');
          if (interpolated && new_locals_.contains(fold(hash_bytes(word))))
            replace(word, fold(hash_bytes(word)), true);
        }
      } else if (token.role == Role::String) {
        replace(spelling, token.hash, false);
      } else if (token.role != Role::Syntax && token.role != Role::Constant) {
        replace(spelling, token.hash, token.role == Role::Local);
      }
    }
    return text.append(copied_to, after.text.data() + seam_before(after, tokens.end));
  }

  // Takes the difference in indentation from the nearest pair of statements that correspond.
  std::string reindented(const std::string& text, const Replacement& replacement) const {
    const auto nearest = std::ranges::min_element(aligned_, {}, [&](const auto& pair) {
      const bool is_end = target_.statements[pair.second].kind == Statement::End;
      return std::pair(is_end || pair.second == 0,
                       std::abs((2 * int64_t{pair.second}) - (2 * int64_t{replacement.target.begin}) + 1 -
                                std::min<int64_t>(replacement.target.size(), 1)));
    });
    if (nearest == aligned_.end()) return text;
    const std::string_view from = indent_of(source_.before, nearest->first);
    const std::string_view to = indent_of(target_, nearest->second);
    std::string result;
    for (size_t at = 0; at < text.size(); ++at) {
      result += text[at];
      if (text[at] != '\n' || at + 1 == text.size() || text[at + 1] == '\n') continue;
      const size_t shared =
          std::ranges::mismatch(from, std::string_view(text).substr(at + 1)).in1 - from.begin();
      result += to.substr(0, to.size() - std::min(to.size(), from.size() - shared));
      at += shared;
    }
    return result;
  }

  bool parses_as_expected(const std::string& text) const {
    std::vector<uint32_t> expected;
    uint32_t kept_to = 0;
    const auto keep = [&](const Function& function, Range range) {
      for (uint32_t index = range.begin; index < range.end; ++index)
        expected.push_back(function.statements[index].shape);
    };
    for (const Replacement& replacement : replacements_) {
      keep(target_, {kept_to, replacement.target.begin});
      keep(source_.after, replacement.added);
      kept_to = replacement.target.end;
    }
    keep(target_, {kept_to, static_cast<uint32_t>(target_.statements.size())});
    try {
      const FunctionPointer result = extract_snippet(*target_.language, text);
      // The signature is left out: outside its class, a function may lose or gain a name.
      return (!result->has_errors || target_.has_errors) && text != target_.text &&
             std::ranges::equal(std::span(expected).subspan(1), std::span(result->statements).subspan(1), {},
                                {}, &Statement::shape);
    } catch (const Error&) {
      return false;
    }
  }

  const EditedFunction& source_;
  const Function& target_;
  Renames old_names_;
  absl::flat_hash_set<uint32_t> source_locals_;
  absl::flat_hash_set<uint32_t> new_locals_;
  absl::flat_hash_set<uint32_t> target_locals_;
  std::vector<Replacement> replacements_;
  absl::flat_hash_map<uint32_t, const Token*> names_;
  std::map<uint32_t, uint32_t> aligned_;
  bool names_resolve_ = true;
};

}  // namespace

std::optional<std::string> carry_over(const EditedFunction& source, const Match& match,
                                      const Function& target) {
  Carrier carrier(source, target);
  return carrier.place(match) ? carrier.write() : std::nullopt;
}

}  // namespace dejabug
