#include "languages/entries.h"

extern "C" const TSLanguage* tree_sitter_ruby();

namespace dejabug::entries {

Language ruby() {
  return {
      "ruby",
      "rb rake gemspec ru",
      tree_sitter_ruby,
      {.nesting = Nesting::Indentation,
       .containers = "class module",
       .quotes = {{"<<~", "", Quote::HereDocument},
                  {"<<-", "", Quote::HereDocument},
                  {"<<", "", Quote::HereDocument},
                  {"%", "", Quote::Bracketed},
                  {"\"", "\"", Quote::ManyLines, "#{"},
                  {"`", "`", Quote::OneLine, "#{"},
                  {"'", "'", Quote::ManyLines}},
       .slash_comments = false,
       .hash_comments = true,
       .regex_literals = true,
       .too_hard = "=begin __END__",
       .block_end = "end",
       .scripting = Scripting::AlsoInClasses,
       .definers = "class def module private protected public require require_relative"},
      {.functions = "method singleton_method",
       .closures = "lambda do_block block",
       .scopes = "class module",
       .blocks = "body_statement block_body then else do begin ensure",
       .lists = "case",
       .variables = "identifier",
       .names = "constant instance_variable class_variable global_variable simple_symbol hash_key_symbol",
       .constants = "integer float character true false nil regex",
       .strings = "string heredoc_body delimited_symbol subshell",
       .binders = "method_parameters block_parameters lambda_parameters assignment for exception_variable",
       .patterns = "optional_parameter keyword_parameter splat_parameter hash_splat_parameter "
                   "block_parameter destructured_parameter left_assignment_list"},
      {.awaiting = "",
       .loop_exits = "break next",
       .jumps = "",
       .self = "self",
       .interpolating = R"(#\{)",
       .builtins =
           "ArgumentError Array File Float Hash Integer RuntimeError StandardError String Symbol Time "
           "TypeError block_given raise",
       .library_members =
           "compact dup each empty freeze is_a length map nil respond_to size strip to_i to_s to_sym",
       .function_scope = true,
       .bare_members = true,
       .continuations = "end else elsif when in rescue ensure",
       .access_labels = "private protected public",
       .opens_body = "def",
       .opens_block = "do",
       .closure_marks = R"(\bdo\b|->|\{ *\|)",
       .prints = R"(^(?:puts|p|pp|print|warn)\s*[("'])"},
      "Rakefile Gemfile Guardfile Vagrantfile Capfile Podfile Fastfile",
      "ruby jruby"};
}

}  // namespace dejabug::entries
