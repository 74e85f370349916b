#include "changes/edit.h"

#include <algorithm>

#include "base/hash.h"
#include "base/pattern.h"

namespace dejabug {
namespace {

std::vector<uint32_t> hashes_under(const Function& function, const Renames& renames) {
  std::vector<uint32_t> hashes;
  hashes.reserve(function.statements.size());
  for (const Statement& statement : function.statements) {
    uint64_t hash = statement.key;
    for (const Token& token : function.tokens_of(statement)) {
      if (token.role != Role::Local || token.filler) continue;
      const auto renamed = renames.find(token.hash);
      hash = mix(hash, renamed == renames.end() ? token.hash : renamed->second);
    }
    hashes.push_back(fold(mix(hash, 0)));
  }
  return hashes;
}

std::string_view head_of(const Function& function, const Statement& statement) {
  if (statement.tokens.empty()) return {};
  const uint32_t begin = function.tokens[statement.tokens.begin].bytes.begin;
  return std::string_view(function.text)
      .substr(begin, function.tokens[statement.tokens.end - 1].bytes.end - begin);
}

bool reports_error(const Function& function, const Statement& statement) {
  static const Pattern pattern(
      R"((?i)^[^"'`]*(?:throw|raise|exception|err|fail|panic|bail|expect|warn|context|require|check))");
  return pattern.found_in(head_of(function, statement));
}

// Statements other than traces, and other than the ends of blocks that a trace opened.
std::vector<uint32_t> without_traces(const Function& function, Range statements) {
  std::vector<uint32_t> kept;
  int open_traces = 0;
  for (uint32_t index = statements.begin; index < statements.end; ++index) {
    const Statement& statement = function.statements[index];
    if (is_trace(function, statement)) {
      open_traces += static_cast<int>(head_of(function, statement).starts_with("if"));
    } else if (statement.kind == Statement::End && open_traces > 0) {
      --open_traces;
    } else {
      kept.push_back(index);
    }
  }
  return kept;
}

EditKind kind_of(const Function& before, const Function& after, const Hunk& hunk) {
  const std::vector<uint32_t> removed = without_traces(before, hunk.removed);
  const std::vector<uint32_t> added = without_traces(after, hunk.added);
  if (removed.size() != added.size()) return EditKind::Code;
  EditKind kind = EditKind::Wording;
  for (size_t i = 0; i < removed.size(); ++i) {
    const Statement& old_statement = before.statements[removed[i]];
    const Statement& new_statement = after.statements[added[i]];
    const auto old_tokens = essential_tokens(before, {removed[i], removed[i] + 1});
    const auto new_tokens = essential_tokens(after, {added[i], added[i] + 1});
    if (old_statement.shape != new_statement.shape || old_tokens.size() != new_tokens.size())
      return EditKind::Code;
    if (old_statement.key == new_statement.key && old_statement.exact != new_statement.exact)
      return EditKind::Code;
    for (size_t t = 0; t < old_tokens.size(); ++t) {
      if (old_tokens[t]->key() == new_tokens[t]->key()) continue;
      const auto both_are = [&](Role role) {
        return old_tokens[t]->role == role && new_tokens[t]->role == role;
      };
      if (both_are(Role::Name)) {
        kind = EditKind::Names;
      } else if (!both_are(Role::String) || !reports_error(after, new_statement) ||
                 after.spelling(*new_tokens[t]).find(' ') == std::string_view::npos) {
        return EditKind::Code;
      }
    }
  }
  return kind;
}

}  // namespace

// A local's old name is the one that stood where it first appears.
Renames old_names(const Function& before, const Function& after) {
  const std::vector<uint32_t> partner =
      partners(diff(after.hashes(&Statement::key), before.hashes(&Statement::key)), after.statements.size());
  Renames renames;
  for (uint32_t index = 0; index < partner.size(); ++index) {
    std::vector<const Token*> old_tokens;
    if (partner[index] != kNone && before.statements[partner[index]].exact != after.statements[index].exact) {
      old_tokens = essential_tokens(before, {partner[index], partner[index] + 1});
    }
    size_t position = 0;
    for (const Token& token : after.tokens_of(after.statements[index])) {
      if (token.filler) continue;
      if (token.role == Role::Local) {
        renames.try_emplace(token.hash,
                            position < old_tokens.size() ? old_tokens[position]->hash : token.hash);
      }
      ++position;
    }
  }
  erase_if(renames, [](const auto& rename) { return rename.first == rename.second; });
  return renames;
}

std::vector<Edit> edits_between(const Function& before, const Function& after) {
  std::vector<Edit> edits;
  for (Hunk hunk : diff(hashes_under(before, {}), hashes_under(after, old_names(before, after)))) {
    // A change of signature is an edit of its own.
    if (before.kind == Function::Callable && hunk.removed.contains(0) && hunk.added.contains(0) &&
        hunk.removed.size() + hunk.added.size() > 2) {
      edits.push_back({{0, 1}, {0, 1}, kind_of(before, after, {{0, 1}, {0, 1}})});
      hunk.removed.begin = hunk.added.begin = 1;
    }
    edits.push_back({hunk.removed, hunk.added, kind_of(before, after, hunk)});
  }
  return edits;
}

bool changes_parameters(const Function& before, const Function& after) {
  const auto count = [](const Function& function) {
    return std::ranges::count(function.tokens_of(function.statements.front()), Role::Local, &Token::role);
  };
  return before.kind == Function::Callable && count(before) != count(after);
}

bool is_trace(const Language& language, std::string_view statement) {
  // A name alone proves little: `wal_log_flush()` and `log.append(entry)` do real work. So a call must name a
  // level, or be given a text.
  static const std::string level =
      "(?i:trace|debug|dbg|verbose|fine(?:r|st)?|info(?:rmation)?|notice|warn(?:ing)?|err(?:or)?|severe|"
      "exception|critical)";
  static const std::string logger =
      R"((?:this\.|self\.|\$this->|[$@_]|\w+\.|get)?(?i:log|logger|logging|console|tracing|slog)(?:\(\))?(?:\.|::|->))";
  static const Pattern pattern(
      "^(?:" + logger + "(?:(?i:log)?" + level + R"((?:f|ln|w)?!?[\s(]|(?i:log|print\w*|[vdiwe])\()|)" +
      R"((?:debug|trace|info|infof|warn|log)!?\s*\(?[^"'`]*["'`]|(?:\w+_)?(?i:log|debug|trace|trc|dbg)(?:_\w+|[A-Z]*)\s*\([^"]*"|)" +
      R"((?:\w+_)?(?i:log_?)?(?i:debug|trace|trc|dbg)[A-Z]*\s*\(|(?:\w+_)?(?i:log)_?)" + level +
      R"(\s*\(|(?:debug_)?assert\w*\b|[A-Z_]*ASSERT\w*\s*\(|)" +
      R"(if\s*\(\s*[\w.()]+\.is(?:Trace|Debug|Info|Warn|Error)Enabled\(\)\s*\)))");
  return pattern.found_in(statement) || cached_pattern(language.words.prints).found_in(statement);
}

bool is_trace(const Function& function, const Statement& statement) {
  const bool is_header = function.kind == Function::Callable && &statement == function.statements.data();
  return !is_header && is_trace(*function.language, head_of(function, statement));
}

std::vector<const Token*> essential_tokens(const Function& function, Range statements) {
  std::vector<const Token*> tokens;
  const Range range = function.token_range(statements);
  for (uint32_t index = range.begin; index < range.end; ++index) {
    if (!function.tokens[index].filler) tokens.push_back(&function.tokens[index]);
  }
  return tokens;
}

}  // namespace dejabug
