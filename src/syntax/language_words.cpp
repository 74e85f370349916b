#include "syntax/language_words.h"

#include <algorithm>
#include <map>

#include "base/text.h"

namespace dejabug {
namespace {

Words c_words() {
  return {
      .awaiting = "",
      .yielding = "",
      .jumps = "goto",
      .self = "",
      .binding = "extern typedef enum",
      .restrictions = "",
      .builtins = "NULL __FILE__ __LINE__ __func__",
      .headers =
          {{"assert.h", "assert"},
           {"ctype.h", "isalnum isalpha isdigit islower isprint isspace isupper isxdigit tolower toupper"},
           {"errno.h",
            "errno EACCES EAGAIN EBADF EEXIST EINTR EINVAL EIO ENOENT ENOMEM ENOSYS EPERM EPIPE "
            "ERANGE ETIMEDOUT EWOULDBLOCK"},
           {"limits.h",
            "CHAR_BIT INT_MAX INT_MIN LLONG_MAX LLONG_MIN LONG_MAX LONG_MIN UCHAR_MAX UINT_MAX "
            "ULLONG_MAX ULONG_MAX USHRT_MAX"},
           {"stdbool.h", "bool true false"},
           {"stdint.h",
            "int8_t int16_t int32_t int64_t uint8_t uint16_t uint32_t uint64_t intptr_t uintptr_t "
            "INT32_MAX INT64_MAX SIZE_MAX UINT16_MAX UINT32_MAX UINT64_MAX"},
           {"stdio.h",
            "EOF FILE fclose ferror fflush fgets fopen fprintf fputs fread fwrite perror printf puts "
            "snprintf sprintf stderr stdin stdout vsnprintf"},
           {"stdlib.h",
            "abort abs atoi calloc exit free getenv malloc qsort realloc strtod strtol strtoll strtoul"},
           {"string.h",
            "memchr memcmp memcpy memmove memset strcat strchr strcmp strcpy strerror strlen strncmp "
            "strncpy strrchr strstr"},
           {"unistd.h", "close getpid lseek read unlink write"}},
      .arrow_selects = true};
}

Words cpp_words() {
  Words words = c_words();
  words.awaiting = "co_await";
  words.yielding = "co_yield";
  words.self = "this";
  words.binding = "extern typedef enum using class struct";
  words.restrictions = "static const constexpr noexcept";
  words.builtins = "NULL __FILE__ __LINE__ __func__ static_cast const_cast dynamic_cast reinterpret_cast";
  words.library_members = "back begin c_str clear data empty end front length size";
  std::erase_if(words.headers, [](const Words::Header& header) { return header.name == "stdbool.h"; });
  words.bare_members = true;
  return words;
}

constexpr std::string_view kJavaLang =
    "ArithmeticException AssertionError Boolean Byte CharSequence Character Class ClassCastException Double "
    "Error "
    "Exception Float IllegalArgumentException IllegalStateException IndexOutOfBoundsException Integer "
    "InterruptedException Long Math NullPointerException NumberFormatException Object RuntimeException Short "
    "String "
    "StringBuilder System Thread Throwable UnsupportedOperationException";

Words java_words() {
  return {.modifiers = "static public protected private final synchronized var @ Override",
          .read_only = "final",
          .rights = "throws",
          .builtins = kJavaLang,
          .library_members = "equals getClass getMessage hashCode isEmpty length size toString trim",
          .bare_members = true};
}

Words c_sharp_words() {
  return {.self = "this base",
          .modifiers = "static public protected private internal sealed virtual override var",
          .rights = "unsafe",
          .interpolating = R"(^@?\$)",
          .builtins = "nameof",
          .library_members = "Count Equals GetHashCode GetType Length ToString",
          .bare_members = true,
          .named_arguments = true,
          .keys_are_bare = true};
}

Words python_words() {
  return {
      .jumps = "",
      .self = "self cls",
      .binding = "import from def class async except global nonlocal",
      .restrictions = "",
      .interpolating = R"((?:^|\s)[rR]?[fF][rR]?["'])",
      .builtins =
          "AssertionError AttributeError BaseException Exception ImportError IndexError KeyError "
          "KeyboardInterrupt LookupError NotImplemented NotImplementedError OSError OverflowError "
          "RuntimeError StopIteration SystemExit TypeError UnicodeDecodeError UnicodeEncodeError "
          "UnicodeError ValueError ZeroDivisionError abs all any bool bytearray bytes callable chr dict "
          "enumerate filter float frozenset getattr hasattr hash id int isinstance issubclass iter len list "
          "map max min next object open ord print range repr reversed round set setattr sorted str sum super "
          "tuple type zip",
      .library_members =
          "append copy decode encode endswith extend format get items join keys lower lstrip pop "
          "replace rstrip setdefault split startswith strip update upper values",
      .function_scope = true,
      .binds_every_name = true};
}

Words javascript_words() {
  return {
      .jumps = "break continue",
      .binding = "class function async",
      .interpolating = R"(^`(?s:.*)\$\{)",
      .builtins =
          "Array Boolean Date Error Infinity JSON Map Math NaN Number Object Promise RangeError RegExp Set "
          "String Symbol TypeError clearTimeout console decodeURIComponent encodeURIComponent isNaN "
          "parseFloat parseInt setTimeout",
      .library_members =
          "concat endsWith filter includes indexOf join length map push replace slice split "
          "startsWith toLowerCase toString trim",
      .keys_are_bare = true};
}

Words go_words() {
  return {.awaiting = "",
          .yielding = "",
          .self = "",
          .binding = "type",
          .builtins =
              "_ any append bool byte cap close copy delete error float64 int int32 int64 len make new panic "
              "recover rune string uint uint32 uint64",
          .library_members = "Error String",
          .keys_are_bare = true};
}

Words rust_words() {
  return {
      .early_exit = "?",
      .jumps = "",
      .self = "self Self",
      .binding = "use fn struct enum const static",
      .modifiers = "pub async let",
      .mutable_mark = "mut",
      .rights = "unsafe mut",
      .restrictions = "const",
      .interpolating = R"(\{[A-Za-z_])",
      .builtins =
          "Box Default Err None Ok Option Result Some String Vec assert assert_eq debug_assert drop format "
          "matches panic std unreachable vec",
      .library_members =
          "as_ref clone into is_empty is_none is_some iter len max min to_owned to_string unwrap",
      .keys_are_bare = true};
}

Words kotlin_words() {
  return {.jumps = "",
          .binding = "class fun",
          .modifiers = "public protected private internal override open var",
          .read_only = "val",
          .rights = "suspend",
          .interpolating = R"(\$[{\w])",
          .builtins =
              "Boolean Exception IllegalArgumentException IllegalStateException Int Long String Unit check "
              "emptyList error false it listOf maxOf minOf null require true",
          .library_members = "also apply isEmpty isNotEmpty length let size toString",
          .bare_members = true,
          .named_arguments = true};
}

Words ruby_words() {
  return {.awaiting = "",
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
          .bare_members = true};
}

Words php_words() {
  return {.awaiting = "",
          .jumps = "goto",
          .self = "$this self static parent",
          .binding = "global",
          .interpolating = R"(^(?:"|<<<)(?s:.*)\$\w)",
          .builtins =
              "array_key_exists array_keys array_merge count empty explode implode in_array is_array is_null "
              "is_string isset max min sprintf strlen strpos strtolower substr trim",
          .function_scope = true,
          .arrow_selects = true};
}

}  // namespace

std::string_view Words::header_of(std::string_view name) const {
  const auto found =
      std::ranges::find_if(headers, [&](const Header& header) { return is_listed(header.declares, name); });
  return found == headers.end() ? "" : found->name;
}

Words words_of_language(std::string_view name) {
  static const std::map<std::string_view, Words (*)()> makers = {{"c", c_words},
                                                                 {"cpp", cpp_words},
                                                                 {"java", java_words},
                                                                 {"csharp", c_sharp_words},
                                                                 {"python", python_words},
                                                                 {"go", go_words},
                                                                 {"javascript", javascript_words},
                                                                 {"typescript", javascript_words},
                                                                 {"tsx", javascript_words},
                                                                 {"rust", rust_words},
                                                                 {"kotlin", kotlin_words},
                                                                 {"ruby", ruby_words},
                                                                 {"php", php_words}};
  return makers.at(name)();
}

}  // namespace dejabug
