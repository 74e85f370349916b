// What the shared store holds. Code is stored as text and parsed again on arrival, so a document stays
// readable in every later version and a reply is no more trusted than any source file.
#pragma once

#include <string>

#include "base/json.h"
#include "detect/other_repositories.h"

namespace dejabug {

// Of the mapping. Raising it needs a migration.
constexpr int kStoreFormat = 1;
// Raise it when terms are hashed differently; each repository's next push then replaces its documents.
constexpr int kTermsVersion = 1;

// The body that creates the index. Shards and replicas are left to OpenSearch's defaults and templates.
Json index_definition();

// `change.commit` is the fix. Both have a "key" that is equal only for the same content.
Json fix_document(const PastFix& change, Verdict::Level level);
Json inducing_document(const PastFix& change, const CommitInfo& fix);

// Throws Error or Json::exception if the document is malformed.
OtherRepositories::Hit parse_document(const Json& source);

Json terms_json(const Terms& terms);

}  // namespace dejabug
