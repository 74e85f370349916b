#include "languages/entries.h"

extern "C" const TSLanguage* tree_sitter_c();

namespace dejabug::entries {

Language c() {
  return {
      "c",
      "c",
      tree_sitter_c,
      {.containers = "extern",
       .quotes = {kOneLineString, kCharacter},
       .directives = true,
       .macros = true,
       .function_header = "void f()",
       // The stars in an old-style `char *f(a) int a; {`.
       .unreadable = R"((\*[\s*]*)\w+\s*\(\s*\w+(?:\s*,\s*\w+)*\s*\)\s*(?:[A-Za-z_][^;{}=]*;\s*)+\{)"},
      {.functions = "function_definition",
       .blocks = "compound_statement",
       .lists = "case_statement labeled_statement",
       .variables = "identifier",
       .names = "type_identifier field_identifier statement_identifier",
       .primitives = "primitive_type sized_type_specifier",
       .constants = "number_literal char_literal true false null",
       .strings = "string_literal concatenated_string",
       .binders = "declaration parameter_declaration",
       .patterns = "init_declarator pointer_declarator array_declarator",
       .fillers = "const inline register",
       .data = "declaration"},
      {.awaiting = "",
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
       .arrow_selects = true,
       .prints =
           R"(^(?:(?:printf|printk|puts)\s*\(|fprintf\s*\(\s*stderr|std::c(?:out|err|log)\b|\w*(?i:assert)\w*\s*\())"}};
}

}  // namespace dejabug::entries
