// The text between tokens: blanks, and remarks, which are comments and directives. A carried edit takes its
// blanks from the source, in the target's indentation, and leaves every remark of the target where it is.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "syntax/function.h"

namespace dejabug {

// The text before a token; after the last one if `token` is their number.
std::string_view gap_before(const Function& function, uint32_t token);

bool has_remark(std::string_view gap);
bool has_directive(const Function& function, std::string_view gap);
bool has_conditional(const Function& function, std::string_view gap);
inline bool breaks_line(std::string_view gap) {
  return gap.find('\n') != std::string_view::npos;
}

// All remarks, without blanks.
std::string remarks_of(const Function& function);

// In columns, of the line that holds the token.
int indentation_at(const Function& function, uint32_t token);

// Writes gaps for a target. The functions must outlive it.
class Layout {
 public:
  Layout(const Function& source, const Function& target);

  // From now on, these two indentations correspond.
  void anchor(int in_source, int in_target);

  // A gap of the source, without its remarks.
  std::string from_source(std::string_view gap) const;
  // A gap of the target, moved as far as code moved in the source.
  std::string shifted(std::string_view gap, int source_columns) const;

  // Each gives nothing where a remark would be lost or would change its meaning.

  // For a gap of the target that the source changed from `old_gap` to `new_gap`.
  std::optional<std::string> changed(std::string_view gap, std::string_view old_gap,
                                     std::string_view new_gap) const;
  // A gap of the target with code put into it, which has `before` and `after` around it in the source.
  std::optional<std::string> filled(std::string_view gap, std::string_view before, std::string_view code,
                                    std::string_view after) const;
  // The gaps of the target on both sides of deleted code, as one. The source has `new_gap` there.
  std::optional<std::string> joined(std::string_view before, std::string_view after,
                                    std::string_view new_gap) const;

 private:
  std::string indent(int columns) const;
  std::string with_indentation_of(std::string_view gap, std::string_view source_gap) const;

  const Function& target_;
  int source_step_;
  int target_step_;
  bool uses_tabs_;
  int source_anchor_ = 0;
  int target_anchor_ = 0;
};

}  // namespace dejabug
