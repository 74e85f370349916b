#pragma once

#include <string>

#include "app/hindsight.h"
#include "report/formats.h"

// Each gives one file that needs nothing else. The data goes in as JSON, and the scripts in page/ show it as
// text only.
namespace dejabug {

// What a page is of, in one line: the repository, the commit and its date. Without a `commit`, it is of the
// files on top of HEAD. `repository` may be null.
std::string origin_of(Repository* repository, const std::optional<std::string>& commit);

std::string to_html(const Page& page, const std::string& origin);

// With a map of duplication by folder.
std::string to_html(const Page& page, const std::string& origin, const Corpus& corpus, const Clones& clones);

// With a timeline and the lift curve.
std::string to_html(const ReplaySummary& summary, Sources& sources, const std::string& origin);

}  // namespace dejabug
