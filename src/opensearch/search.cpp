#include "opensearch/search.h"

#include "base/environment.h"
#include "base/hash.h"
#include "base/pattern.h"
#include "base/progress.h"
#include "base/text.h"
#include "opensearch/document.h"

namespace dejabug {

std::string repository_name(const Repository& repository) {
  if (std::string name = environment_or("DEJABUG_REPOSITORY"); !name.empty()) return name;
  // The host is left out, and any credentials with it, so that ssh and https clones agree.
  static const Pattern remote(
      R"(^(?:[a-z+]+://[^/]+/|[^/:]+:)(?:[^@]*@[^/]*/)?/?([^?#@]+?)(?:\.git)?/?(?:[?#].*)?$)");
  std::string name;
  if (RE2::PartialMatch(std::string(trim(repository.try_run({"config", "remote.origin.url"}).value_or(""))),
                        remote, &name))
    return name;
  return repository.name();
}

Json SharedSearch::search_for(const Question& question, Wanted wanted) const {
  const auto equals = [](const char* field, const Json& value) { return Json{{"term", {{field, value}}}}; };
  Json query = {{"filter", Json::array({equals("format", kStoreFormat)})},
                {"must_not", equals("repository", own_name_)}};
  if (wanted == Wanted::Fixes) query["filter"].push_back(equals("kind", "fix"));
  if (retrieval_ == Retrieval::MoreLikeThis || wanted != Wanted::Fixes) {
    query["must"]["more_like_this"] = {{"fields", {"code", "code.prefixes"}},
                                       {"like", question.function->text},
                                       {"min_term_freq", 1},
                                       {"min_doc_freq", 1}};
  } else {
    query["must"]["terms_set"]["sites"] = {
        {"terms", terms_json(site_terms(*question.function, question.written, kQueryReach))},
        {"minimum_should_match_field", "needed_sites"}};
    for (const Json& term : terms_json(body_terms(*question.function)))
      query["should"].push_back(equals("terms", term));
  }
  // Forks hold the same edits, and would crowd out the rest.
  return {{"size", kCandidates},
          {"track_total_hits", false},
          {"_source", {"repository", "language", "shown"}},
          {"collapse", {{"field", "edit"}}},
          {"query", {{"bool", std::move(query)}}}};
}

// A busy server refuses the whole request, or single searches in it, with 429.
Reply SharedSearch::send_patiently(const std::string& request) {
  using std::chrono::milliseconds;
  static const Pattern refused_search(R"([{,]\s*"status" ?: ?429\b)");
  const auto deadline = std::chrono::steady_clock::now() + timeout_;
  for (int attempt = 0;; ++attempt) {
    const auto left = std::chrono::ceil<milliseconds>(deadline - std::chrono::steady_clock::now());
    Reply reply = http_.send("POST", "/_msearch", request, std::max(left, milliseconds(1)));
    const bool is_busy = reply.status == 429 || (reply.status == 200 && refused_search.found_in(reply.body));
    if (!is_busy || !back_off(attempt, deadline)) return reply;
  }
}

// Keeps what is usable of a partial answer, and then throws.
void SharedSearch::read_reply(const Reply& reply, std::vector<std::vector<Hit>>& lists) {
  if (reply.status != 200) throw Error("{}", http_.failure_of(reply));
  const Json responses = parse_json(reply.body).at("responses");
  std::string problem = responses.size() == lists.size() ? "" : "it answered only in part";
  for (size_t i = 0; i < std::min(responses.size(), lists.size()); ++i) {
    const Json& response = responses.at(i);
    if (response.contains("error")) {
      problem = http_.failure_of({response.value("status", 500), to_text(response["error"])});
      continue;
    }
    if (response.at("timed_out") == true || response.at("_shards").at("failed") != 0)
      problem = "it answered only in part";
    for (const Json& found : response.at("hits").at("hits")) {
      if (lists[i].size() == kCandidates) break;
      const Json& source = found.at("_source");
      try {
        lists[i].push_back(
            parsed_.get(hash_bytes(to_text(source)), [&] { return Parsed{parse_document(source)}; })->hit);
      } catch (const Error& error) {
        problem = error.what();
      }
    }
  }
  if (!problem.empty()) throw Error("{}", problem);
}

std::vector<std::vector<OtherRepositories::Hit>> SharedSearch::ask(std::span<const Question> questions,
                                                                   Wanted wanted) {
  std::vector<std::vector<Hit>> lists(questions.size());
  if (questions.empty() || failed_) return lists;
  std::string request;
  for (const Question& question : questions) request += "{}\n" + to_text(search_for(question, wanted)) + "\n";
  const auto give_up = [&](std::string_view cause) {
    if (!failed_.exchange(true))
      notice(fmt::format("the shared store failed ({}), so findings from other repositories may be missing",
                         cause));
  };
  try {
    read_reply(send_patiently(request), lists);
  } catch (const Error& error) {
    give_up(error.what());
  } catch (const Json::exception&) {
    give_up("its reply is malformed");
  }
  return lists;
}

}  // namespace dejabug
