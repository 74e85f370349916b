#include "base/settings.h"

#include <fmt/format.h>
#include <toml++/toml.h>

#include <algorithm>
#include <variant>

#include "base/diff.h"
#include "base/error.h"
#include "base/ignore_rules.h"
#include "base/pattern.h"

namespace dejabug {
namespace {

using Strings = std::vector<std::string>;

struct Number {
  double Settings::* member;
  double least;
  double most;
};

struct Key {
  std::string_view name;
  std::variant<Strings Settings::*, std::string Settings::*, Number> target;
};

const std::vector<Key>& keys() {
  static const std::vector<Key> table = {
      {"paths.exclude", &Settings::exclude},
      {"paths.product", &Settings::product},
      {"paths.tests", &Settings::tests},
      {"paths.generated", &Settings::generated},
      {"paths.vendored", &Settings::vendored},
      {"fixes.patterns", &Settings::fix_patterns},
      {"fixes.not_patterns", &Settings::not_fix_patterns},
      {"fixes.commits", &Settings::fix_commits},
      {"fixes.not_commits", &Settings::not_fix_commits},
      {"fixes.files", &Settings::fix_files},
      {"fixes.issues", &Settings::issue_files},
      {"check.min_confidence", Number{&Settings::min_confidence, 0.01, 1}},
      {"check.leads", Number{&Settings::leads, 0, 1000}},
      {"check.risk_threshold", Number{&Settings::risk_threshold, 0.01, 1}},
      {"hook.fail_on", &Settings::hook_fail_on},
      {"clones.min_similarity", Number{&Settings::min_similarity, 0.5, 1}},
      {"clones.min_tokens", Number{&Settings::min_tokens, 10, 100'000}},
  };
  return table;
}

size_t distance(std::string_view a, std::string_view b) {
  size_t total = 0;
  for (const Hunk& hunk :
       diff(std::vector<uint32_t>(a.begin(), a.end()), std::vector<uint32_t>(b.begin(), b.end()))) {
    total += hunk.removed.size() + hunk.added.size();
  }
  return total;
}

// The last part counts most, since a key may be in the wrong table.
std::string_view nearest_key(std::string_view name) {
  const auto last_part = [](std::string_view key) { return key.substr(key.rfind('.') + 1); };
  return std::ranges::min(keys(), {},
                          [&](const Key& key) {
                            return distance(name, key.name) +
                                   (2 * distance(last_part(name), last_part(key.name)));
                          })
      .name;
}

[[noreturn]] void reject(const toml::node& value, std::string_view name, std::string_view problem) {
  throw Error("{}:{}: '{}' {}", kSettingsFile, value.source().begin.line, name, problem);
}

Strings strings_of(const toml::node& value, std::string_view name) {
  if (value.is_string()) return {value.as_string()->get()};
  if (!value.is_array()) reject(value, name, "must be a list of strings");
  Strings strings;
  for (const toml::node& element : *value.as_array()) {
    if (!element.is_string()) reject(element, name, "must be a list of strings");
    strings.push_back(element.as_string()->get());
    if (!name.ends_with("patterns")) continue;
    if (const Pattern pattern(strings.back()); !pattern.ok())
      reject(element, name, "has a bad pattern: " + pattern.error());
  }
  return strings;
}

void assign(Settings& settings, const std::string& name, const toml::node& value) {
  const auto key = std::ranges::find(keys(), name, &Key::name);
  if (key == keys().end())
    reject(value, name, fmt::format("is not a setting; did you mean '{}'?", nearest_key(name)));
  if (const auto* list = std::get_if<Strings Settings::*>(&key->target)) {
    settings.** list = strings_of(value, name);
  } else if (const auto* text = std::get_if<std::string Settings::*>(&key->target)) {
    settings.** text = value.value_or(std::string());
    if (std::ranges::find(kFailLevels, settings.**text) == kFailLevels.end()) {
      reject(value, name, fmt::format("must be one of {}", fmt::join(kFailLevels, ", ")));
    }
  } else {
    const auto [member, least, most] = std::get<Number>(key->target);
    settings.*member = value.is_number() ? value.value_or(least - 1) : least - 1;
    if (!(settings.*member >= least && settings.*member <= most)) {
      reject(value, name, fmt::format("must be a number from {} to {}", least, most));
    }
  }
}

}  // namespace

Settings Settings::parse(std::string_view text) {
  toml::table document;
  try {
    document = toml::parse(text);
  } catch (const toml::parse_error& error) {
    throw Error("{}:{}: {}", kSettingsFile, error.source().begin.line, error.description());
  }
  Settings settings;
  for (const auto& [section, content] : document) {
    if (!content.is_table()) assign(settings, std::string(section.str()), content);
    if (!content.is_table()) continue;
    for (const auto& [key, value] : *content.as_table())
      assign(settings, fmt::format("{}.{}", section.str(), key.str()), value);
  }
  return settings;
}

bool Settings::excludes(const std::string& path) const {
  return is_ignored(exclude, path);
}

}  // namespace dejabug
