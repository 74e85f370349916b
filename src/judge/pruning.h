#pragma once

#include <map>
#include <vector>

#include "base/settings.h"
#include "detect/findings.h"
#include "syntax/ignore_comment.h"

namespace dejabug {

// Knows what the settings and ignore comments silence. The arguments must outlive it.
class Silencer {
 public:
  Silencer(Sources& sources, const Settings& settings) : sources_(sources), settings_(settings) {}

  // At its own place, or at any copy.
  bool silences(const Finding& finding) const;
  // Takes such findings and copies out, and counts those with a comment.
  void prune(Report& report) const;

 private:
  struct File {
    std::shared_ptr<const SourceFile> source;
    IgnoreComments comments{source->text};
  };

  bool has_comment(const Place& place, const Finding& finding) const;

  Sources& sources_;
  const Settings& settings_;
  mutable std::map<std::string, File> files_;  // By object.
};

// Keeps the three highest risk notes. With a note on every function, none would stand out.
void keep_riskiest(std::vector<Finding>& findings);

}  // namespace dejabug
