#pragma once

#include <string>

#include "app/hindsight.h"
#include "report/formats.h"

// Each gives one file that needs nothing else. The data goes in as JSON, and page.js shows it as text only.
namespace dejabug {

std::string to_html(const Page& page);

// With a map of duplication by folder.
std::string to_html(const Page& page, const Corpus& corpus, const Clones& clones);

// With a timeline and the lift curve.
std::string to_html(const ReplaySummary& summary, Sources& sources);

}  // namespace dejabug
