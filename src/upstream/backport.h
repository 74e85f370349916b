// Makes upstream's fixes in the files that were examined, in memory, one after the other.
//
// A fix is made whole or not at all. Each of its parts must find its old lines, atom for atom, and afterwards
// the file must have the atoms that were intended.
#pragma once

#include <map>
#include <memory>
#include <string>

#include "upstream/verdict.h"

namespace dejabug {

class Backport {
 public:
  using Files = std::map<std::string, std::shared_ptr<const AtomFile>>;

  // False, with nothing changed, if it does not carry over.
  bool add(const FixVerdict& verdict);

  // The files that have changed, by path.
  const Files& files() const { return files_; }

 private:
  Files files_;
};

}  // namespace dejabug
