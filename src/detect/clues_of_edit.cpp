// How fix-like an edit is, and what else its commit does.

#include <algorithm>

#include "base/hash.h"
#include "base/measures.h"
#include "base/pattern.h"
#include "base/text.h"
#include "detect/clues.h"

namespace dejabug {
namespace {

constexpr size_t kMaxTokensRead = 200;

// What a keyword, operator or common constant says of an edit that adds it, in any language.
Clue::Id clue_of_word(const Token& token) {
  static const auto clues = [] {
    absl::flat_hash_map<uint32_t, Clue::Id> found;
    for (const auto& [words, clue] : std::initializer_list<std::pair<std::string_view, Clue::Id>>{
             {"if elif elsif elseif unless guard && || and or ? ?. ?? &.", Clue::kAddsCondition},
             {"return throw raise goto break continue", Clue::kAddsExit},
             {"null NULL nullptr nil None undefined", Clue::kAddsNull},
             {"< > <= >= == != === !== ~= ! not is instanceof isinstance", Clue::kAddsComparison},
             {"+ - / % << >> | += -= ++ -- min max", Clue::kAddsArithmetic},
             {"try catch except rescue finally ensure defer synchronized", Clue::kAddsError},
             {"= := |= &=", Clue::kAddsAssignment},
             {",", Clue::kAddsArgument}}) {
      for (const std::string_view word : words_of(words)) found[fold(hash_bytes(word))] = clue;
    }
    return found;
  }();
  const auto found = clues.find(token.hash);
  return found == clues.end() || token.role == Role::Local ? Clue::kCount : found->second;
}

bool is_condition(const Token* token) {
  return clue_of_word(*token) == Clue::kAddsCondition;
}

uint32_t summed_weight(const TokenList& tokens) {
  uint32_t weight = 0;
  for (const Token* token : tokens) weight += token->weight();
  return weight;
}

ptrdiff_t bytes_of_comments(const Function& function) {
  ptrdiff_t bytes = 0;
  uint32_t end = 0;
  for (const Token& token : function.tokens) {
    if (token.bytes.begin > end + 1)
      bytes += std::ranges::count_if(std::string_view(function.text).substr(end, token.bytes.begin - end),
                                     is_word_byte);
    end = token.bytes.end;
  }
  return bytes;
}

void read_added_tokens(const Pairing& pair, Evidence& evidence) {
  static const Pattern releases(
      "(?i)free|close|release|unlock|dispose|destroy|clean|clear|reset|cancel|decref|unref");
  static const Pattern errors("(?i)err|exception|fail|invalid");
  const TokenList& novel = pair.tweak.novel;
  for (const Token* token : std::span(novel).first(std::min(novel.size(), kMaxTokensRead))) {
    if (const Clue::Id clue = clue_of_word(*token); clue != Clue::kCount) evidence.add(clue, 1);
    evidence.add(Clue::kAddsText, token->role == Role::String);
    evidence.add(Clue::kAddsDeclaration, token->declares);
    if (token->role != Role::Name) continue;
    evidence.add(Clue::kAddsRelease, releases.found_in(pair.after.spelling(*token)));
    evidence.add(Clue::kAddsError, errors.found_in(pair.after.spelling(*token)));
  }
}

void read_changed_statement(const Pairing& pair, Evidence& evidence) {
  const Tweak& tweak = pair.tweak;
  const auto only = [&](std::initializer_list<Role> roles) {
    const auto has_role = [&](const Token* token) {
      return std::ranges::find(roles, token->role) != roles.end();
    };
    return std::ranges::all_of(tweak.gone, has_role) && std::ranges::all_of(tweak.novel, has_role);
  };
  evidence.set(Clue::kOnlySyntax, only({Role::Syntax}));
  evidence.set(Clue::kOnlyNames, only({Role::Name}));
  evidence.set(Clue::kOnlyConstants, only({Role::Constant}));
  evidence.set(Clue::kOnlyLocals, only({Role::Local}));
  evidence.set(Clue::kOnlyText, only({Role::String}));
  evidence.set(Clue::kOnlyTypes, only({Role::Primitive, Role::Syntax}) && !only({Role::Syntax}));
  const auto old_name = std::ranges::find(tweak.gone, Role::Name, &Token::role);
  const auto new_name = std::ranges::find(tweak.novel, Role::Name, &Token::role);
  if (old_name != tweak.gone.end() && new_name != tweak.novel.end())
    evidence.set(Clue::kNamesAlike,
                 word_likeness(pair.before.spelling(**old_name), pair.after.spelling(**new_name)));
  evidence.set(Clue::kInCondition,
               std::ranges::any_of(essential_tokens(pair.before, tweak.removed), is_condition));
  evidence.set(Clue::kInHeader, tweak.old_lead == 0 && pair.before.kind == Function::Callable);
}

void read_rest_of_change(const Pairing& pair, Evidence& evidence) {
  const ChangeFacts& facts = pair.scene.facts;
  const Tweak& tweak = pair.tweak;
  evidence.set(Clue::kSameInChange, facts.tweaked.at(tweak.pattern).size() - 1);
  if (pair.target.is_hidden && std::ranges::count(facts.tweaked.at(tweak.pattern), pair.target.change) > 0)
    evidence.add(Clue::kSameInChange, -1);
  evidence.set(Clue::kFollowsRename, std::ranges::any_of(tweak.gone, [&](const Token* token) {
                 return token->role == Role::Name && facts.renamed_or_removed.contains(token->hash);
               }));
  evidence.set(Clue::kFollowsSignature,
               tweak.callee != nullptr && facts.with_new_parameters.contains(tweak.callee->hash));
  if (tweak.old_lead == kNone) return;
  const Statement& old_code = pair.before.statements[tweak.old_lead];
  evidence.set(Clue::kMovedElsewhere, evidence[Clue::kIsMoved] == 0 && old_code.is_distinctive() &&
                                          facts.written.contains(old_code.key));
}

void read_shape(const CommitShape& shape, Evidence& evidence) {
  evidence.set(Clue::kEditedFunctions, shape.edited_functions);
  evidence.set(Clue::kAddedFunctions, shape.added_functions);
  evidence.set(Clue::kRemovedFunctions, shape.removed_functions);
  evidence.set(Clue::kAddedStatements, shape.added_statements);
  evidence.set(Clue::kRemovedStatements, shape.removed_statements);
  evidence.set(Clue::kTouchesTests, shape.has(CommitShape::kTouchesTests));
  evidence.set(Clue::kLogsFix, shape.has(CommitShape::kLogsFix));
  evidence.set(Clue::kLogsFeature, shape.has(CommitShape::kLogsFeature));
}

void read_reviewed_change(const Pairing& pair, Evidence& evidence) {
  const ChangeFacts& facts = pair.scene.facts;
  const Target& target = pair.target;
  read_shape(facts.shape, evidence);
  const auto in_file = facts.functions_in.find(target.path);
  const int others_in_file =
      (in_file == facts.functions_in.end() ? 0 : in_file->second) - (target.is_hidden ? 1 : 0);
  evidence.set(Clue::kEditedFiles,
               facts.functions_in.size() - (target.is_hidden && others_in_file == 0 ? 1 : 0));
  evidence.set(Clue::kChangedFiles, facts.files - (target.is_hidden && others_in_file == 0 ? 1 : 0));
  evidence.set(Clue::kEditedDefinitions, facts.definitions);
  evidence.set(Clue::kTargetFileEdited, others_in_file > 0);
  evidence.set(Clue::kTargetEdited,
               target.change != nullptr && target.change->changes_behaviour() && !target.is_hidden);
  if (!target.is_hidden || target.change->is_data()) return;
  evidence.add(Clue::kEditedFunctions, -1);
  for (const Edit& edit : facts.edited.at(target.change)->edits) {
    evidence.add(Clue::kAddedStatements, -static_cast<double>(edit.added.size()));
    evidence.add(Clue::kRemovedStatements, -static_cast<double>(edit.removed.size()));
  }
}

void read_fixing_commit(const Pairing& pair, Evidence& evidence) {
  const History& history = pair.scene.history;
  const Change& fix = *pair.precedent.fix;
  read_shape(history.commits()[fix.commit].shape, evidence);
  uint32_t path = kNone;
  for (const Change& change : history.net_changes_of(fix.commit)) {
    if (!change.changes_behaviour()) continue;
    evidence.add(Clue::kEditedFiles, std::exchange(path, change.path) != change.path);
    evidence.add(Clue::kSameInChange, &change != &fix && change.removed_hash == fix.removed_hash &&
                                          change.added_hash == fix.added_hash);
    if (history.string(path) == pair.target.path) evidence.set(Clue::kTargetFileEdited, 1);
  }
  std::vector<uint32_t> parts = history.merged_by(fix.commit);
  parts.push_back(fix.commit);
  const std::vector<const Change*>& past = pair.target.past;
  evidence.set(Clue::kTargetEdited,
               std::ranges::find_first_of(past, parts, {}, &Change::commit) != past.end());
}

}  // namespace

void read_commit(const Pairing& pair, Evidence& evidence) {
  const PastFix& code = *pair.precedent.code;
  double removed = 0;
  for (const Edit& edit : code.edits) {
    removed += edit.removed.size();
    evidence.add(Clue::kAddedStatements, edit.added.size());
  }
  evidence.set(Clue::kTweaks, code.tweaks.size());
  evidence.set(Clue::kEditedShare, ratio(removed, pair.before.all_statements().end));
  evidence.set(Clue::kChangesParameters, changes_parameters(pair.before, pair.after));
  evidence.set(Clue::kAddsComment, bytes_of_comments(pair.after) - bytes_of_comments(pair.before));
  if (const std::optional<Verdict>& verdict = pair.precedent.verdict) {
    const bool is_declared = verdict->level == Verdict::Declared;

    evidence.set(Clue::kFixLevel, static_cast<int>(verdict->level));
    evidence.set(Clue::kSaysRevert, verdict->reverting != 0 && !is_declared);
    evidence.set(Clue::kSaysRefactoring, verdict->refactoring != 0 && !is_declared);
  }
  if (pair.precedent.reviewed != nullptr) {
    read_reviewed_change(pair, evidence);
  } else if (pair.precedent.fix != nullptr) {
    read_fixing_commit(pair, evidence);
  } else {
    // Of another repository's commit, only this function is known.
    evidence.set(Clue::kEditedFunctions, 1);
    evidence.set(Clue::kEditedFiles, 1);
    evidence.set(Clue::kRemovedStatements, removed);
  }
}

void read_edit(const Pairing& pair, Evidence& evidence) {
  const Tweak& tweak = pair.tweak;
  const Edit& edit = pair.precedent.code->edits[tweak.edit];
  evidence.set(Clue::kIsInsertion, tweak.kind == Tweak::Inserted);
  evidence.set(Clue::kIsReplacement, tweak.kind == Tweak::Replaced);
  evidence.set(Clue::kGoneWeight, summed_weight(tweak.gone));
  evidence.set(Clue::kNovelWeight, summed_weight(tweak.novel));
  evidence.set(Clue::kGrowth, ratio(evidence[Clue::kNovelWeight],
                                    evidence[Clue::kNovelWeight] + evidence[Clue::kGoneWeight]));
  evidence.set(Clue::kAddedLines, tweak.added.size());
  evidence.set(Clue::kRemovedLines, tweak.removed.size());
  evidence.set(Clue::kEditSize, edit.removed.size() + edit.added.size());
  evidence.set(Clue::kIsWording, !edit.matters());
  evidence.set(Clue::kRemovesCondition, std::ranges::any_of(tweak.gone, is_condition));
  const Statement& lead = tweak.old_lead != kNone ? pair.before.statements[tweak.old_lead]
                                                  : pair.after.statements[tweak.new_lead];
  evidence.set(Clue::kIsMoved,
               tweak.kind != Tweak::Changed && count_of(pair.before, lead) == count_of(pair.after, lead));
  read_added_tokens(pair, evidence);
  if (tweak.kind == Tweak::Changed) read_changed_statement(pair, evidence);
  if (pair.precedent.reviewed != nullptr) read_rest_of_change(pair, evidence);
}

}  // namespace dejabug
