#include <algorithm>
#include <map>
#include <string>

#include "base/pattern.h"
#include "base/text.h"
#include "languages/entries.h"

namespace dejabug {
namespace {

std::string extension_of(std::string_view path) {
  const size_t dot = path.find_last_of("./");
  return dot == std::string_view::npos || path[dot] == '/' ? "" : lower_case(path.substr(dot + 1));
}

const Language* language_with(std::string_view Language::* list, std::string_view word) {
  const auto found =
      std::ranges::find_if(languages(), [&](const Language& one) { return is_listed(one.*list, word); });
  return found == languages().end() ? nullptr : &*found;
}

}  // namespace

std::span<const Language> languages() {
  using namespace entries;
  static const std::vector<Language> table = {
      java(), c(),      cpp(),  c_sharp(), python(), javascript(), typescript(), tsx(), go(),
      rust(), kotlin(), ruby(), php(),     swift(),  scala(),      lua(),        vue()};
  return table;
}

const Language& unknown_script() {
  static const Language script{.name = "script"};
  return script;
}

const Language* language_of_path(std::string_view path) {
  static const auto by_extension = [] {
    std::map<std::string_view, const Language*> found;
    for (const Language& language : languages()) {
      for (const std::string_view extension : words_of(language.extensions)) found[extension] = &language;
    }
    return found;
  }();
  const std::string_view name = path.substr(path.rfind('/') + 1);
  if (name.find('.') != std::string_view::npos) {
    const auto found = by_extension.find(extension_of(name));
    return found == by_extension.end() ? nullptr : found->second;
  }
  if (const Language* named = language_with(&Language::file_names, name)) return named;
  // Names such as README, ChangeLog and Makefile are no scripts, and some are large and change often.
  return !name.empty() && (name[0] < 'A' || name[0] > 'Z') ? &unknown_script() : nullptr;
}

const Language* language_of_text(const Language& expected, std::string_view text) {
  constexpr size_t kHeadBytes = 4000;
  const std::string_view head = text.substr(0, kHeadBytes);
  if (&expected == &unknown_script()) {
    static const Pattern first_line(
        R"(^(?:\xEF\xBB\xBF)?#! *(?:\S*/env +(?:(?:-\S*|\w+=\S*) +)*|\S*/)?([A-Za-z-]+))");
    std::string interpreter;
    RE2::PartialMatch({head.data(), head.size()}, first_line, &interpreter);
    return language_with(&Language::interpreters, interpreter);
  }
  const bool is_dialect =
      !expected.dialect_mark.empty() && cached_pattern(expected.dialect_mark).found_in(head);
  return is_dialect ? language_named(expected.dialect) : &expected;
}

bool is_in_other_language(std::string_view path) {
  return is_listed(
      "adb ads asm astro bash bat clj cljs cob coffee cr d dart elm erl ex exs f f90 fish fs groovy hs hx jl "
      "lisp m ml mm "
      "nim pas pl pm ps1 r rkt s scm sh sol sql sv tcl v vb vhd vim zig zsh",
      extension_of(path));
}

const Language* language_named(std::string_view name) {
  const std::string wanted = lower_case(trim(name));
  const Language* named = language_with(&Language::name, wanted);
  return named != nullptr ? named : language_of_path("." + (wanted == "c#" ? "cs" : wanted));
}

std::string_view Words::header_of(std::string_view name) const {
  const auto found =
      std::ranges::find_if(headers, [&](const Header& header) { return is_listed(header.declares, name); });
  return found == headers.end() ? "" : found->name;
}

}  // namespace dejabug
