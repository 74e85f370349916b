#include "risk/features.h"

#include <algorithm>

#include "base/hash.h"
#include "base/text.h"
#include "history/lineage.h"

namespace dejabug {
namespace {

constexpr float kSecondsPerDay = 86'400;

// Which count a keyword or operator adds to, in any language.
Feature counter_of(const Token& token) {
  static const auto counters = [] {
    absl::flat_hash_map<uint32_t, Feature> found;
    for (const auto& [spellings, feature] : std::initializer_list<std::pair<std::string_view, Feature>>{
             {Words().branches, kAddedBranches},
             {Words().loop_words, kAddedLoops},
             {"+ - / % << >> >>> | ^ < > <= >= ++ -- += -= [", kAddedOperators}}) {
      for (const std::string_view spelling : words_of(spellings)) found[fold(hash_bytes(spelling))] = feature;
    }
    return found;
  }();
  if (token.role == Role::Constant || token.role == Role::String) return kAddedLiterals;
  if (token.role == Role::Local) return kAddedLocals;
  const auto found = token.role == Role::Syntax ? counters.find(token.hash) : counters.end();
  return found == counters.end() ? kFeatureCount : found->second;
}

// How many blocks enclose each statement, counted from the ends that follow it.
std::vector<uint32_t> ends_ahead(const Function& function) {
  std::vector<uint32_t> depths(function.statements.size());
  uint32_t depth = 0;
  for (size_t index = depths.size(); index-- > 0;) {
    const Statement& statement = function.statements[index];
    const bool opens =
        !statement.tokens.empty() && index + 1 < depths.size() &&
        (function.statements[index + 1].kind == Statement::Bare ||
         function.spelling(function.tokens[statement.tokens.end - 1]).find_first_of("{:") == 0);
    depth = depth + static_cast<uint32_t>(statement.kind == Statement::End) -
            static_cast<uint32_t>(opens && depth > 0);
    depths[index] = depth;
  }
  return depths;
}

}  // namespace

const std::array<std::string_view, kFeatureCount> kFeatureNames = {"added_statements",
                                                                   "added_tokens",
                                                                   "added_branches",
                                                                   "added_loops",
                                                                   "added_operators",
                                                                   "added_literals",
                                                                   "added_locals",
                                                                   "added_depth",
                                                                   "added_names",
                                                                   "repeated_share",
                                                                   "removed_statements",
                                                                   "edits",
                                                                   "is_new",
                                                                   "keeps_behaviour",
                                                                   "copied_share",
                                                                   "statements",
                                                                   "branches",
                                                                   "outside_product",
                                                                   "past_changes",
                                                                   "past_fixes",
                                                                   "days_since_change",
                                                                   "file_changes",
                                                                   "file_fix_share",
                                                                   "file_share_of_changes",
                                                                   "commit_functions",
                                                                   "commit_share",
                                                                   "commit_statements",
                                                                   "commit_touches_tests",
                                                                   "bug_similarity",
                                                                   "bug_margin",
                                                                   "neighbour_similarity"};

FeatureReader::FeatureReader(const Knowledge& knowledge, const Changeset& changeset) : knowledge_(knowledge) {
  for (const FunctionChange& change : changeset.functions) {
    for (const Range range : change.writes_code() ? written_statements(change) : std::vector<Range>()) {
      for (uint32_t index = range.begin; index < range.end; ++index)
        ++written_shapes_[change.after->statements[index].shape];
    }
    if (change.in_tests) {
      of_commit_[kCommitTouchesTests] = 1;
      continue;
    }
    const auto note_removed = [&](Range range) {
      for (uint32_t index = range.begin; index < range.end; ++index)
        removed_keys_.insert(change.before->statements[index].key);
    };
    if (!change.after) note_removed(change.before->all_statements());
    for (const Edit& edit : change.edits) note_removed(edit.removed);
    if (!change.writes_code()) continue;
    ++of_commit_[kCommitFunctions];
    for (const Range range : written_statements(change))
      of_commit_[kCommitStatements] += static_cast<float>(range.size());
  }
}

void FeatureReader::read_history(const FunctionChange& change, Features& features) const {
  const History& history = knowledge_.index().history();
  const uint32_t path = history.find_string(change.old_path);
  const Knowledge::PathTotals totals = knowledge_.totals(path);
  features[kFileChanges] = static_cast<float>(totals.changes);
  features[kFileShareOfChanges] =
      static_cast<float>(totals.changes) / static_cast<float>(knowledge_.commits() + 100);
  features[kFileFixShare] = static_cast<float>(totals.fixes) / static_cast<float>(totals.changes + 10);
  if (!change.before) return;
  for (const Change* past : lineage(knowledge_.base(), history.find_version(change.before->content), path)) {
    if (past->before != kNone && !past->changes_behaviour()) continue;
    if (features[kPastChanges]++ == 0) {
      features[kDaysSinceChange] =
          static_cast<float>(std::max<int64_t>(knowledge_.now() - history.commits()[past->commit].time, 0)) /
          kSecondsPerDay;
    }
    if (past->before != kNone && knowledge_.index().verdict(past->commit).is_fix()) ++features[kPastFixes];
  }
}

void FeatureReader::read_written(const FunctionChange& change, Features& features) const {
  const Function& function = *change.after;
  const std::vector<uint32_t> depths = ends_ahead(function);
  float copied_tokens = 0;
  absl::flat_hash_set<uint32_t> names;
  for (const Range range : written_statements(change)) {
    for (uint32_t index = range.begin; index < range.end; ++index) {
      const Statement& statement = function.statements[index];
      if (statement.kind == Statement::End) continue;
      ++features[kAddedStatements];
      features[kRepeatedShare] += 1 - (1 / written_shapes_.at(statement.shape));
      features[kAddedDepth] = std::max(features[kAddedDepth], static_cast<float>(depths[index]));
      for (const Token& token : function.tokens_of(statement)) {
        if (token.filler) continue;
        ++features[kAddedTokens];
        if (token.role == Role::Name) names.insert(token.hash);
        if (removed_keys_.contains(statement.key)) ++copied_tokens;
        if (const Feature counter = counter_of(token); counter != kFeatureCount) ++features[counter];
      }
    }
  }
  features[kAddedNames] = static_cast<float>(names.size());
  features[kRepeatedShare] /= std::max(features[kAddedStatements], 1.0F);
  features[kCopiedShare] = copied_tokens / std::max(features[kAddedTokens], 1.0F);
}

Features FeatureReader::read(const FunctionChange& change, std::span<const RankedFix> ranked) const {
  const Function& function = *change.after;
  Features features = of_commit_;
  read_written(change, features);
  for (const Edit& edit : change.edits)
    features[kRemovedStatements] += static_cast<float>(edit.removed.size());
  features[kCommitShare] = features[kAddedStatements] / std::max(features[kCommitStatements], 1.0F);
  features[kEdits] = static_cast<float>(change.edits.size());
  features[kIsNew] = change.before ? 0 : 1;
  features[kKeepsBehaviour] = change.before && !change.changes_behaviour() ? 1 : 0;
  features[kStatements] = static_cast<float>(function.statements.size());
  features[kBranches] = static_cast<float>(std::ranges::count(function.tokens, kAddedBranches, counter_of));
  features[kOutsideProduct] = change.in_tests || change.file_kind != FileKind::Product ? 1 : 0;
  if (!change.in_tests) read_history(change, features);

  constexpr size_t kAveraged = 4;
  for (const RankedFix& proposed : ranked.first(std::min(ranked.size(), kAveraged))) {
    features[kNeighbourSimilarity] += static_cast<float>(proposed.buggy_similarity / kAveraged);
  }
  if (!ranked.empty()) {
    features[kBugSimilarity] = static_cast<float>(ranked.front().buggy_similarity);
    features[kBugMargin] =
        static_cast<float>(ranked.front().buggy_similarity - ranked.front().fixed_similarity);
  }
  return features;
}

std::string describe(Feature feature, const Features& features) {
  const auto count = static_cast<size_t>(features[feature]);
  const auto at_least = [&](size_t least, std::string text) { return count >= least ? std::move(text) : ""; };
  switch (feature) {
    case kAddedTokens:
    case kAddedLocals:
    case kAddedStatements:
      return features[kAddedStatements] >= 5
                 ? fmt::format("the change writes {} statements here", features[kAddedStatements])
                 : "";
    case kAddedBranches:
      return at_least(2, fmt::format("it adds {} conditions", count));
    case kAddedLoops:
      return at_least(1, "it adds " + counted(count, "loop"));
    case kAddedOperators:
      return at_least(4, fmt::format("it adds {} uses of arithmetic, indexing or comparison", count));
    case kAddedDepth:
      return at_least(3, fmt::format("new code is nested {} deep", count));
    case kEdits:
      return at_least(3, fmt::format("it edits the function in {} places", count));
    case kBranches:
    case kStatements:
      return features[kStatements] >= 40 ? fmt::format("the function has {} statements and {} conditions",
                                                       features[kStatements], features[kBranches])
                                         : "";
    case kPastFixes:
      return at_least(1, "the function has needed " + counted(count, "fix", "fixes") + " before");
    case kPastChanges:
      return at_least(5, fmt::format("the function has changed at least {} times", count));
    case kFileFixShare:
      return features[feature] >= 0.1
                 ? fmt::format("{:.0f}% of past changes to this file were fixes", 100 * features[feature])
                 : "";
    case kNeighbourSimilarity:
    case kBugSimilarity:
      return features[kBugSimilarity] >= 0.5
                 ? fmt::format("it is {:.0f}% like code that needed a fix", 100 * features[kBugSimilarity])
                 : "";
    default:
      return "";
  }
}

}  // namespace dejabug
