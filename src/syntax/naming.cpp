#include "syntax/naming.h"

#include <absl/strings/str_replace.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "base/text.h"
#include "syntax/function.h"
#include "syntax/preprocess.h"

namespace dejabug {
namespace {

std::string without_type_arguments(const Words& words, std::string_view name) {
  std::string plain;
  for (size_t at = 0, depth = 0; at < name.size(); ++at) {
    if (name.substr(at).starts_with(words.operator_word) && depth == 0) return plain.append(name.substr(at));
    if (name[at] == '<' && at > 0 && (depth > 0 || is_word_byte(name[at - 1]))) ++depth;
    if (depth == 0) plain += name[at];
    if (name[at] == '>' && depth > 0) --depth;
  }
  return plain;
}

std::string tidy_name(const Words& words, std::string_view written) {
  const std::string plain = without_type_arguments(words, written.substr(0, 4 * kMaxNameBytes));
  std::string_view name = plain;
  const size_t parameters =
      name.starts_with(std::string(words.operator_word) + "()") ? name.find(')') + 1 : name.find('(');
  name = name.substr(0, std::min(parameters, kMaxNameBytes));
  std::string tidied = absl::StrReplaceAll({name.data(), name.size()},
                                           {{"::", "."},
                                            {":", name.starts_with('"') || name.starts_with(':') ? ":" : "."},
                                            {",", "."},
                                            {".prototype", ""},
                                            {" ", name.starts_with('"') ? " " : ""},
                                            {"\t", ""},
                                            {"\n", ""},
                                            {"\"", ""},
                                            {"'", ""}});
  return tidied.erase(0, tidied.find_first_not_of("*&"));
}

}  // namespace

std::string_view Namer::spelling(uint32_t index) const {
  return index == kNone ? "" : text_.substr(nodes_[index].bytes.begin, nodes_[index].bytes.size());
}

// As C writes it, inside a declarator.
std::string Namer::declared_name(uint32_t index) const {
  uint32_t name = index;
  while (tree_.child(name, Field::Declarator) != kNone &&
         (name == index || !spelling(name).starts_with(language_.words.operator_word)))
    name = tree_.child(name, Field::Declarator);
  if (name == index) return "";
  // A macro that stands for the whole header has the name as its one argument: a list of five nodes.
  const uint32_t list = nodes_[name].end;
  const bool is_macro = name == index + 2 && looks_like_macro(spelling(name)) && list < nodes_.size() &&
                        nodes_[list].end == list + 5;
  const uint32_t argument = spelling(name).starts_with('(') ? name : is_macro ? list : kNone;
  const uint32_t inner = tree_.first_within(argument, kVariable | kName);
  return tidy_name(language_.words, spelling(inner != kNone ? inner : name));
}

std::string Namer::accessor_name(uint32_t index) const {
  std::string_view keyword = language_.words.getter;
  for (uint32_t part = index + 1; part < nodes_[index].end; part = nodes_[part].end) {
    if (is_listed(language_.words.other_accessors, spelling(part))) keyword = spelling(part);
  }
  uint32_t owner = nodes_[index].parent;
  if (!nodes_[owner].is(kData | kScope) && nodes_[owner].parent != kNone &&
      nodes_[nodes_[owner].parent].is(kData))
    owner = nodes_[owner].parent;
  const uint32_t binder = tree_.first_within(owner, kBinder);
  const uint32_t named = binder < index ? binder : nodes_[owner].is(kData) ? owner : kNone;
  const uint32_t property = nodes_[owner].is(kScope) ? kNone : tree_.first_within(named, kVariable);
  return property == kNone ? std::string(keyword) : fmt::format("{}.{}", spelling(property), keyword);
}

std::string Namer::own_name(uint32_t index) const {
  if (nodes_[index].is(kAccessor)) return accessor_name(index);
  if (const uint32_t name = tree_.child(index, Field::Name); name != kNone) {
    const std::string_view receiver =
        spelling(tree_.first_within(tree_.child(index, Field::Receiver), kName));
    return tidy_name(language_.words,
                     receiver.empty() ? spelling(name) : fmt::format("{}.{}", receiver, spelling(name)));
  }
  if (nodes_[index].is(kClosure)) return "";
  if (std::string name = declared_name(index); !name.empty()) return name;
  if (nodes_[index].is(kScope))
    return tidy_name(language_.words, spelling(tree_.first_within(tree_.child(index, Field::Type), kName)));
  for (uint32_t part = index + 1; part < nodes_[index].end; part = nodes_[part].end) {
    if (is_listed(language_.words.own_names, spelling(part))) return std::string(spelling(part));
  }
  return std::string(type_name(language_, nodes_[index].type));
}

std::string Namer::data_name(uint32_t index) const {
  uint32_t name = kNone;
  for (uint32_t part = index; part < nodes_[index].end && spelling(part) != "="; ++part) {
    if (nodes_[part].field == Field::Type || nodes_[part].is(kFiller) ||
        (name != kNone && is_any(spelling(part), {"[", ":"}))) {
      if (name != kNone) break;
      part = nodes_[part].end - 1;
    } else if (nodes_[part].is(kVariable | kName)) {
      name = part;
    }
  }
  return tidy_name(language_.words, spelling(name));
}

std::string Namer::assigned_name(uint32_t index) const {
  while (nodes_[index].parent != kNone && nodes_[nodes_[index].parent].bytes == nodes_[index].bytes)
    index = nodes_[index].parent;
  const uint32_t parent = nodes_[index].parent;
  if (parent == kNone || !(spelling(index - 1).ends_with('=') || spelling(index - 1) == ":")) return "";
  for (const Field field : {Field::Name, Field::Target, Field::Key, Field::Declarator, Field::Pattern}) {
    if (const uint32_t name = tree_.child(parent, field); name < index)
      return tidy_name(language_.words, spelling(name));
  }
  if (nodes_[parent + 1].is(kPattern) && nodes_[parent + 1].end == index - 1)
    return tidy_name(language_.words, spelling(parent + 1));
  const uint32_t variable = tree_.first_within(parent, kVariable);
  return variable < index && spelling(index - 1) == "=" ? tidy_name(language_.words, spelling(variable)) : "";
}

std::string Namer::name_from_context(uint32_t index) const {
  constexpr int kLevels = 4;
  constexpr size_t kWords = 12;
  uint32_t call = index;
  for (int level = 0; level < kLevels; ++level) {
    const uint32_t parent = nodes_[call].parent;
    if (parent == 0 || parent == kNone || nodes_[parent].is(kBlock | kList | kScope)) break;
    call = parent;
    if (std::string name = assigned_name(call); !name.empty()) return name;
  }
  // As in `val size by lazy { }`.
  if (const uint32_t binder = tree_.first_within(call, kBinder);
      binder < index && nodes_[binder].end <= index && nodes_[binder].parent == call)
    return tidy_name(language_.words, spelling(tree_.first_within(binder, kVariable)));
  const std::string_view before =
      text_.substr(nodes_[call].bytes.begin,
                   std::min<size_t>(nodes_[index].bytes.begin - nodes_[call].bytes.begin, kMaxNameBytes));
  const std::string_view callee(before.begin(), std::ranges::find_if(before, [](char byte) {
                                  return !is_word_byte(byte) && byte != '.';
                                }));
  std::vector<std::string_view> words = words_in(before.substr(callee.size()));
  words.resize(std::min(words.size(), kWords));
  return callee.empty() ? "" : fmt::format("{}({})", callee, fmt::join(words, " "));
}

}  // namespace dejabug
