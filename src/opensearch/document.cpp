#include "opensearch/document.h"

#include <algorithm>

#include "base/hash.h"
#include "base/pattern.h"
#include "syntax/extract.h"

namespace dejabug {
namespace {

// OpenSearch refuses a query with over 1,024 clauses.
constexpr size_t kMaxTerms = 400;
// How a document says how sure it is that its commit is a fix.
constexpr std::array kTrustByLevel = {0.0, 0.7, 0.9, 1.0};

Json commit_json(const CommitInfo& commit) {
  return {{"id", commit.id}, {"subject", commit.subject()}, {"time", commit.author_time}};
}

CommitInfo commit_from(const Json& json) {
  static const Pattern hash("^[0-9a-f]{40,64}$");
  CommitInfo commit{.id = json.at("id"), .author_time = json.at("time"), .message = json.at("subject")};
  if (!hash.found_in(commit.id)) throw Error("a document names no commit");
  return commit;
}

Json function_json(const PlacedFunction& function) {
  return {{"name", function->name}, {"line", function.start_line}, {"text", function->text}};
}

PlacedFunction function_from(const Json& json, const Language& language) {
  auto function =
      std::make_shared<Function>(*extract_snippet(language, json.at("text").get_ref<const std::string&>()));
  function->name = json.at("name");
  return {std::move(function), std::clamp<uint32_t>(json.at("line"), 1, INT32_MAX)};
}

Json document_of(const PastFix& change, std::string_view kind, const Function& searched, Json shown) {
  shown.update({{"commit", commit_json(change.commit)},
                {"path", change.path},
                {"after", function_json(change.after)}});
  const std::string identity =
      fmt::format("{}\n{}\n{}\n{}", kTermsVersion, change.repository, kind, to_text(shown));
  return {{"key", fmt::format("{:016x}{:016x}", hash_bytes(identity), hash_bytes(identity, 1))},
          {"format", kStoreFormat},
          {"repository", change.repository},
          {"kind", kind},
          {"language", searched.language->name},
          {"edit", fmt::format("{:016x}", mix(searched.content, change.after->content))},
          {"code", searched.text},
          {"shown", std::move(shown)}};
}

}  // namespace

Json index_definition() {
  Json definition = Json::parse(R"({
    "settings": {"analysis": {
      "filter": {"prefixes": {"type": "edge_ngram", "min_gram": 3, "max_gram": 10, "preserve_original": true}},
      "analyzer": {"shingles": {"tokenizer": "standard", "filter": ["lowercase", "shingle"]},
                   "prefixes": {"tokenizer": "standard", "filter": ["lowercase", "prefixes"]}}}},
    "mappings": {"dynamic": "strict", "properties": {
      "key": {"type": "keyword"}, "format": {"type": "integer"}, "repository": {"type": "keyword"},
      "tip_time": {"type": "long"}, "kind": {"type": "keyword"}, "language": {"type": "keyword"}, "edit": {"type": "keyword"},
      "sites": {"type": "keyword", "doc_values": false}, "needed_sites": {"type": "integer"},
      "terms": {"type": "keyword", "doc_values": false},
      "code": {"type": "text", "analyzer": "shingles", "index_options": "freqs",
               "fields": {"prefixes": {"type": "text", "analyzer": "prefixes", "index_options": "freqs"}}},
      "shown": {"type": "object", "enabled": false}}}})");
  definition["mappings"]["_meta"]["dejabug_format"] = kStoreFormat;
  return definition;
}

Json terms_json(const Terms& terms) {
  Json list = Json::array();
  for (const uint32_t term : std::span(terms).first(std::min(terms.size(), kMaxTerms)))
    list.push_back(fmt::format("{:x}", term));
  return list;
}

Json fix_document(const PastFix& change, Verdict::Level level) {
  Json document = document_of(change, "fix", *change.before,
                              {{"before", function_json(change.before)}, {"trust", kTrustByLevel.at(level)}});
  const Terms sites = fix_site_terms(*change.before, change.edits);
  document.update({{"sites", terms_json(sites)},
                   {"needed_sites", needed_site_hits(std::min(sites.size(), kMaxTerms))},
                   {"terms", terms_json(body_terms(*change.before))}});
  return document;
}

Json inducing_document(const PastFix& change, const CommitInfo& fix) {
  return document_of(change, "inducing", *change.after, {{"fix", commit_json(fix)}});
}

OtherRepositories::Hit parse_document(const Json& source) {
  const Language* language = language_named(source.at("language").get<std::string>());
  const Json& shown = source.at("shown");
  if (language == nullptr || source.at("repository").get<std::string>().empty())
    throw Error("a document has no repository or an unknown language");
  PastFix change{commit_from(shown.at("commit")),
                 shown.at("path"),
                 {},
                 function_from(shown.at("after"), *language),
                 source["repository"]};
  if (shown.contains("fix"))
    return {{std::make_shared<PastFix>(
                PastFix{.commit = commit_from(shown["fix"]), .repository = change.repository})},
            change};
  change.before = function_from(shown.at("before"), *language);
  change.compare_sides();
  const double trust = shown.at("trust");
  const auto level =
      std::ranges::count_if(kTrustByLevel, [&](double least) { return least > 0 && trust >= least; });
  return {{.fix = std::make_shared<PastFix>(std::move(change)),
           .verdict = {.level = static_cast<Verdict::Level>(level)}}};
}

}  // namespace dejabug
