#include "changes/file_kinds.h"

#include <algorithm>

#include "base/hash.h"
#include "base/ignore_rules.h"
#include "base/pattern.h"
#include "base/text.h"

namespace dejabug {
namespace {

constexpr size_t kHeadBytes = 3000;
constexpr size_t kMinifiedLineBytes = 400;

bool is_test_path(std::string_view path) {
  static const Pattern pattern(
      R"((?:^|/)(?:(?i:tests?|testsuite|testing|specs?|__tests__|testdata|fixtures|bench(?:es|marks?|suite)?|e2e|jmh)|[\w.]+(?:Tests?|Specs)|[\w-]+[-_]tests?|(?:[\w-]+[-_])?test-\w+)/|)"
      R"((?:^|/)(?:test[_-][^/]*|Test[A-Z][^/]*|tests?\.\w+|conftest\.py)$|(?:[_.-](?:tests?|spec|unittest)|\w(?:Tests?|TestCase)|[a-z0-9]IT)\.\w+$)");
  return pattern.found_in(path);
}

bool is_example_path(std::string_view path) {
  static const Pattern pattern(
      R"((?i)(?:^|/)(?:(?:examples?|samples?|demos?|docs?|buildSrc)/|)"
      R"((?:setup\.py|Rakefile|Gemfile|Package(?:@[\w.-]+)?\.swift|(?:Grunt|gulp)file\.js|[^/]*\.(?:gradle\.kts|gemspec|sbt|config\.[cm]?[jt]s))$)|)"
      R"(^project/[^/]*\.scala$)");
  // In a Java package such as com/example, the word says nothing about the file.
  return pattern.found_in(path) && path.find("com/example/") == std::string_view::npos &&
         path.find("org/example/") == std::string_view::npos;
}

bool is_vendored_path(std::string_view path) {
  static const Pattern pattern(
      R"((?i)(?:^|/)(?:vendor|vendored|_vendor|third[_-]?party|3rd[_-]?party|node_modules|bower_components|site-packages|generated|generated-sources|dist)/|)"
      R"(^(?:deps|external|extern)/|[.-]min\.js$|\.pb\.(?:go|cc|h)$|_pb2(?:_grpc)?\.py$|\.(?:designer|generated|g)\.cs$)");
  return pattern.found_in(path);
}

std::optional<bool> setting_of(std::string_view line, const std::string& attribute) {
  std::optional<bool> value;
  for (const std::string_view word : words_of(line)) {
    if (word == attribute || word == attribute + "=true") value = true;
    if (word == "-" + attribute || word == attribute + "=false") value = false;
  }
  return value;
}

}  // namespace

bool looks_generated(std::string_view text) {
  // The comments at the top, and the lines that may stand before them.
  static const Pattern header(
      R"(^((?:\s+|(?s:/\*.*?\*/|""".*?"""|<!--.*?-->)|(?://|#|--|<\?php|package |['"]use strict).*)*))");
  static const Pattern sure_mark(
      R"((?im)^\W*(?:@generated|<auto-?generated|code generated .* do not edit|a bison parser, made by|)"
      R"((?:note: |warning: )?this (?:file|class|code|source)\w* (?:is|was|has been) (?:an? )?(?:auto\w*|mechanically|machine|programmatically)?[- ]?generated|)"
      R"(auto\w*[- ]?generated (?:by|from|code|file)\b|generated automatically|do not (?:edit|modify)\W*$|)"
      R"(generated (?:by|from|with)\b.*(?:\d\.\d|do not (?:edit|modify)|compiler|generator|(?:tool|script)\b|\.(?:py|pl|sh|y|jjt?|g4?|proto)\b)))");
  const std::string_view start = text.substr(0, 8 * kHeadBytes);
  // Most files have enough lines in their first few bytes, which saves counting the rest.
  const auto lacks_lines = [&](std::string_view part) {
    return start.size() > kMinifiedLineBytes * (std::ranges::count(part, '\n') + 5);
  };
  if (lacks_lines(start.substr(0, kHeadBytes)) && lacks_lines(start)) return true;
  // How webpack and browserify start a bundle.
  static const Pattern bundle(
      R"((?m)^(?:\(function webpackUniversalModuleDefinition\(|/\*{6}/ \(.*// webpackBootstrap|[(!].*\(\{1:\[function\(require,module,exports\)))");
  if (bundle.found_in(text.substr(0, kHeadBytes))) return true;
  std::string comments;
  return sure_mark.found_in(text.substr(0, kHeadBytes)) &&
         RE2::PartialMatch({start.data(), start.size()}, header, &comments) && sure_mark.found_in(comments);
}

bool is_in_test_module(std::string_view function_name) {
  return function_name.starts_with("tests.") || function_name.starts_with("test.");
}

const FileKinds::Rules& FileKinds::rules_in(const std::string& folder) const {
  const std::scoped_lock lock(mutex_);
  const auto [entry, is_new] = rules_.try_emplace(folder);
  if (!is_new) return entry->second;
  static const Pattern rule(R"re((?m)^[ \t]*(?:"([^"]*)"|([^#\s]\S*))[ \t](.*linguist-.*))re");
  std::string text = reader_(folder + ".gitattributes");
  if (text.starts_with(kByteOrderMark)) text.erase(0, kByteOrderMark.size());
  re2::StringPiece rest(text);
  for (std::string quoted, plain, line; RE2::FindAndConsume(&rest, rule, &quoted, &plain, &line);) {
    std::ranges::replace_if(line, [](char c) { return c == '\t' || c == '\r'; }, ' ');
    entry->second.push_back(
        {quoted + plain, {setting_of(line, "linguist-generated"), setting_of(line, "linguist-vendored")}});
  }
  return entry->second;
}

// As in git, a deeper file and a later line win.
FileKinds::Attributes FileKinds::attributes_of(const std::string& path) const {
  Attributes found;
  for (size_t start = 0; reader_ && !path.starts_with("..");) {
    for (const auto& [pattern, set] : rules_in(path.substr(0, start))) {
      if (!matches_attribute_pattern(pattern, std::string_view(path).substr(start))) continue;
      found = {set.generated ? set.generated : found.generated, set.vendored ? set.vendored : found.vendored};
    }
    start = path.find('/', start) + 1;
    if (start == 0) break;
  }
  return found;
}

FileKind FileKinds::of_path(const std::string& path, size_t guessed_bytes) const {
  if (language_of_path(path) == nullptr)
    return is_in_other_language(path) && !settings_.excludes(path) ? FileKind::OtherLanguage
                                                                   : FileKind::NoCode;
  if (reader_ && settings_.excludes(path)) return FileKind::Excluded;
  if (is_ignored(settings_.product, path)) return FileKind::Product;
  if (is_ignored(settings_.generated, path)) return FileKind::Generated;
  if (is_ignored(settings_.vendored, path)) return FileKind::Vendored;
  if (is_ignored(settings_.tests, path)) return FileKind::Test;
  const Attributes attributes = attributes_of(path);
  if (attributes.generated.value_or(false)) return FileKind::Generated;
  if (attributes.vendored.value_or(false)) return FileKind::Vendored;
  const std::string_view part =
      std::string_view(path).substr(path.size() - std::min(guessed_bytes, path.size()));
  const bool is_foreign = !attributes.generated && !attributes.vendored && is_vendored_path(part);
  if (is_test_path(part)) return is_foreign ? FileKind::Vendored : FileKind::Test;
  return is_foreign              ? FileKind::LikelyVendored
         : is_example_path(part) ? FileKind::Example
                                 : FileKind::Product;
}

bool FileKinds::is_of_tests(const std::string& path) const {
  return !is_ignored(settings_.product, path) && (is_ignored(settings_.tests, path) || is_test_path(path));
}

bool FileKinds::is_surely_written(const std::string& path) const {
  return is_ignored(settings_.product, path) || attributes_of(path).generated == false;
}

FileKind FileKinds::of_file(const std::string& path, FileKind by_path, const SourceFile& file) const {
  if (!file.is_code()) return file.unusable == kOtherScript ? FileKind::OtherLanguage : FileKind::NoCode;
  return looks_generated(file.text) && !is_surely_written(path) ? FileKind::Generated : by_path;
}

uint64_t FileKinds::digest() const {
  uint64_t digest = 0;
  for (const std::vector<std::string>* lines :
       {&settings_.product, &settings_.tests, &settings_.generated, &settings_.vendored}) {
    for (const std::string& line : *lines) digest = hash_bytes(line, digest);
    digest = mix(digest, 1);
  }
  return digest;
}

}  // namespace dejabug
