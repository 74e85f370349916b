#include "patch/visible_names.h"

#include <algorithm>
#include <filesystem>
#include <ranges>

#include "base/hash.h"
#include "base/pattern.h"
#include "base/text.h"

namespace dejabug {
namespace {

using Names = VisibleNames::Names;
using NamesPointer = VisibleNames::NamesPointer;

template <class Test>
bool has_mention(const Names& names, std::string_view name, const Test& test) {
  const auto [first, last] = names.mentions.equal_range(name);
  return std::any_of(first, last, [&](const auto& entry) { return test(entry.second); });
}

template <class Test>
bool has_mention(const std::vector<NamesPointer>& files, std::string_view name, const Test& test) {
  return std::ranges::any_of(files,
                             [&](const NamesPointer& names) { return has_mention(*names, name, test); });
}

bool holds(const PlacedFunction& function, uint32_t offset) {
  return offset >= function.offset && offset - function.offset < function->text.size();
}

bool takes(const Mention& mention, int arguments) {
  return arguments == Mention::kNoCall || mention.arguments == arguments ||
         mention.arguments == Mention::kAnyArguments;
}

// One function's view of its file.
class View {
 public:
  View(const Names& file, const PlacedFunction& function, std::vector<PlacedFunction> functions,
       VisibleNames::Headers headers, std::vector<NamesPointer> witnesses)
      : file_(file),
        words_(function->language->words),
        function_(function),
        functions_(std::move(functions)),
        headers_(std::move(headers)),
        witnesses_(std::move(witnesses)) {}

  bool has(const Need& need) const {
    if (need.is_member) return has_member(need);
    if (is_listed(words_.builtins, need.name) || has_standard(need.name)) return true;
    return (need.only_arguments || is_visible(need.name)) && takes_arguments(need);
  }

  // Whether an import or a private function would be left with no use.
  bool orphans(std::string_view name) const {
    bool is_declared = false;
    const bool is_used = has_mention(file_, name, [&](const Mention& mention) {
      const PlacedFunction* owner = owner_of(mention);
      const bool declares = owner == nullptr || is_own_name(*owner, mention);
      const bool is_private = owner == nullptr
                                  ? mention.previous != words_.macro_word
                                  : words_.has_headers() && (*owner)->text.starts_with(words_.file_private);
      is_declared |= declares && is_private && !mention.is_member;
      return !declares && !holds(function_, mention.offset);
    });
    return is_declared && !is_used && !has_mention(headers_.own, name, [](const Mention&) { return true; });
  }

 private:
  // The outermost function around a mention; null if there is none.
  const PlacedFunction* owner_of(const Mention& mention) const {
    const auto found = std::ranges::find_if(
        functions_, [&](const PlacedFunction& one) { return holds(one, mention.offset); });
    return found == functions_.end() ? nullptr : &*found;
  }

  static bool is_own_name(const PlacedFunction& owner, const Mention& mention) {
    return mention.name == owner->short_name() &&
           mention.offset - owner.offset < owner->tokens[owner->statements.front().tokens.end - 1].bytes.end;
  }

  // The headers of the classes and namespaces around an offset.
  std::string_view container_at(uint32_t offset) const {
    const Outline& outline = file_.file->outline;
    const auto next = std::ranges::upper_bound(outline.members, offset, {},
                                               [](const Member& member) { return member.bytes.begin; });
    const bool is_inside = next != outline.members.begin() && std::prev(next)->bytes.contains(offset);
    return is_inside ? std::string_view(outline.surrounds[std::prev(next)->surround].opening) : "";
  }

  static std::string_view class_of(const Function& function) {
    return std::string_view(function.name).substr(0, function.name.size() - function.short_name().size());
  }

  bool is_in_class(const Mention& mention) const {
    if (const PlacedFunction* owner = owner_of(mention)) return !class_of(**owner).empty();
    if (!container_at(mention.offset).empty()) return true;
    // A class without functions is not cut into members. Other braces hold imports, or the constants of an
    // enum.
    const std::string_view text = file_.file->text;
    if (function_->language->lexis.nesting == Nesting::Indentation)
      return mention.offset > 0 && text[mention.offset - 1] != '\n' && is_any(mention.next, {"=", ":"});
    return mention.bracket == '{' && !is_any(mention.previous, {"{", ","}) &&
           !mention.braces.contains(function_.offset);
  }

  bool is_in_own_class(const Mention& mention) const {
    const PlacedFunction* owner = owner_of(mention);
    if (owner != nullptr) return class_of(*function_).starts_with(class_of(**owner));
    if (function_->language->lexis.nesting != Nesting::Indentation)
      return mention.braces.contains(function_.offset);
    return !container_at(mention.offset).empty() &&
           container_at(function_.offset).starts_with(container_at(mention.offset));
  }

  // Whether the function declares or imports the name for itself, so that its use proves nothing.
  bool is_private_to(const PlacedFunction& owner, std::string_view name) const {
    const auto binds = [&](const Statement& statement) {
      const std::span<const Token> tokens = owner->tokens_of(statement);
      const bool introduces = !tokens.empty() && &statement != owner->statements.data() &&
                              is_listed(words_.binding, owner->spelling(tokens.front()));
      return std::ranges::any_of(tokens, [&](const Token& token) {
        return (introduces || token.role == Role::Local) && owner->spelling(token) == name;
      });
    };
    return std::ranges::any_of(owner->statements, binds);
  }

  bool is_evidence(const Mention& mention) const {
    // `from a import b as c` brings in only c. Java's imports end in the name that they bring.
    const bool is_imported = mention.is_member && mention.next == ";" && owner_of(mention) == nullptr;
    if ((mention.is_member && !is_imported) || mention.is_key || mention.previous == words_.before_module ||
        mention.next == words_.before_alias || holds(function_, mention.offset) ||
        !file_.conditionals.is_there_for(mention.offset, function_.offset))
      return false;
    const PlacedFunction* owner = owner_of(mention);
    // A closure sees only the locals that are declared before it, in a block around it.
    if (owner != nullptr && holds(*owner, function_.offset)) {
      const bool is_around = mention.offset < function_.offset &&
                             (mention.braces.empty() || mention.braces.contains(function_.offset));
      return is_around || words_.function_scope || !is_private_to(*owner, mention.name);
    }
    if (owner != nullptr && is_private_to(*owner, mention.name)) return false;
    if (words_.has_headers() && !words_.bare_members) return owner != nullptr || is_declaration(mention);
    const bool is_definition = owner != nullptr ? is_own_name(*owner, mention) : true;
    if (words_.binds_every_name && !is_definition) return false;
    if (!is_in_class(mention)) return true;
    if (!words_.bare_members) return !is_definition;
    const bool is_type = !is_definition && std::isupper(static_cast<unsigned char>(mention.name[0])) != 0 &&
                         mention.name != upper_case(mention.name);
    return is_type || is_in_own_class(mention);
  }

  // Outside functions, a name in brackets is a parameter or a field, unless it is a constant of an enum.
  bool is_declaration(const Mention& mention) const {
    if (mention.is_member) return false;
    return mention.previous == words_.macro_word || mention.arguments != Mention::kNoCall ||
           mention.bracket == 0 ||
           (mention.bracket == '{' && is_any(mention.previous, {"{", ","}) &&
            is_any(mention.next, {",", "}", "="})) ||
           mention.previous == "}" || mention.name == upper_case(mention.name);
  }

  bool is_visible(std::string_view name) const {
    if (!words_.has_headers())
      return has_mention(file_, name, [&](const Mention& one) { return is_evidence(one); });
    if (has_mention(headers_.own, name, [&](const Mention& one) { return is_declaration(one); })) return true;
    // C reads a file from the top. A later use still counts if the file does not declare the name itself.
    const auto is_later_declaration = [&](const Mention& mention) {
      const PlacedFunction* owner = owner_of(mention);
      return mention.offset > function_.offset && (owner == nullptr || is_own_name(*owner, mention)) &&
             container_at(mention.offset).empty();
    };
    const bool comes_later = has_mention(file_, name, is_later_declaration);
    return has_mention(file_, name, [&](const Mention& mention) {
      return (!comes_later || mention.offset < function_.offset) && is_evidence(mention);
    });
  }

  bool has_standard(std::string_view name) const {
    const std::string_view header = words_.header_of(name);
    if (header.empty()) return false;
    const std::string stem(header.substr(0, header.find('.')));
    if (headers_.others.contains(std::string(header)) || headers_.others.contains("c" + stem)) return true;
    return std::ranges::any_of(file_.mentions, [&](const auto& entry) {
      return !entry.second.is_member && words_.header_of(entry.first) == header &&
             file_.conditionals.is_there_for(entry.second.offset, function_.offset);
    });
  }

  bool takes_arguments(const Need& need) const {
    const auto fits = [&](const Mention& mention) { return takes(mention, need.arguments); };
    if (has_mention(file_, need.name, fits) || has_mention(headers_.own, need.name, fits)) return true;
    const auto is_call = [](const Mention& mention) { return mention.arguments != Mention::kNoCall; };
    const auto declares = [&](const Mention& mention) {
      const PlacedFunction* owner = owner_of(mention);
      return owner != nullptr ? is_own_name(*owner, mention) : words_.has_headers() && is_call(mention);
    };
    return !has_mention(file_, need.name, declares) && !has_mention(headers_.own, need.name, is_call) &&
           has_mention(witnesses_, need.name, fits);
  }

  // Whether a struct declares the name beside the fields that the file uses on the same receiver, if it uses
  // any.
  bool is_field_of_receiver(const Need& need) const {
    std::set<std::string_view> siblings;
    for (const auto& [name, mention] : file_.mentions) {
      if (mention.is_member && mention.receiver == need.receiver) siblings.insert(name);
    }
    const auto declares_it = [&](const Names& names) {
      return has_mention(names, need.name, [&](const Mention& field) {
        const auto is_beside = [&](const Mention& other) {
          return !other.is_member && field.braces.contains(other.offset);
        };
        const bool is_in_struct =
            !field.is_member && field.bracket != 0 && (&names != &file_ || owner_of(field) == nullptr);
        return is_in_struct &&
               (siblings.empty() || std::ranges::any_of(siblings, [&](std::string_view sibling) {
                  return has_mention(names, sibling, is_beside);
                }));
      });
    };
    return declares_it(file_) ||
           std::ranges::any_of(headers_.own, [&](const NamesPointer& names) { return declares_it(*names); });
  }

  bool has_member(const Need& need) const {
    if (is_listed(words_.self, need.receiver)) {
      const auto is_own = [&](const Mention& mention) {
        const PlacedFunction* owner = owner_of(mention);
        const bool names_member = mention.is_member
                                      ? is_listed(words_.self, mention.receiver)
                                      : owner == nullptr || is_own_name(*owner, mention) ||
                                            (words_.bare_members && !is_private_to(*owner, mention.name));
        return names_member && is_in_class(mention) && is_in_own_class(mention);
      };
      return (need.only_arguments || has_mention(file_, need.name, is_own)) && takes_arguments(need);
    }
    const auto is_used_on = [&](std::string_view receiver) {
      return [&need, receiver](const Mention& mention) {
        return mention.is_member && mention.receiver == receiver && takes(mention, need.arguments);
      };
    };
    if (has_mention(file_, need.name, is_used_on(need.receiver)) ||
        has_mention(headers_.own, need.name, is_used_on(need.receiver)))
      return true;
    if (is_listed(words_.builtins, need.receiver) || is_listed(words_.library_members, need.name))
      return true;
    return (!words_.has_headers() || is_field_of_receiver(need)) &&
           has_mention(witnesses_, need.name, is_used_on(need.source_receiver));
  }

  const Names& file_;
  const Words& words_;
  const PlacedFunction& function_;
  std::vector<PlacedFunction> functions_;
  VisibleNames::Headers headers_;
  std::vector<NamesPointer> witnesses_;
};

}  // namespace

VisibleNames::NamesPointer VisibleNames::names_of(const std::shared_ptr<const SourceFile>& file) {
  return names_.get(hash_bytes(file->text, hash_bytes(file->language->name)), [&] {
    Names names{file, {}, Conditionals(*file->language, file->text)};
    for (const Mention& mention : mentions_in(*file->language, file->text))
      names.mentions.emplace(mention.name, mention);
    return names;
  });
}

VisibleNames::Headers VisibleNames::headers_of(const std::string& path, const NamesPointer& names,
                                               uint32_t offset) {
  static const Pattern include(R"((?m)^[ \t]*#[ \t]*include[ \t]*["<]([^">\n]+)[">])");
  constexpr size_t kMaxHeaders = 200;
  Headers headers;
  std::set<std::string> seen = {path};
  std::vector<std::pair<std::string, NamesPointer>> waiting = {{path, names}};
  for (size_t next = 0; next < waiting.size() && next < kMaxHeaders; ++next) {
    const auto [includer, text] = waiting[next];
    re2::StringPiece rest(text->file->text);
    for (re2::StringPiece name; RE2::FindAndConsume(&rest, include, &name);) {
      const auto at = static_cast<uint32_t>(name.data() - text->file->text.data());
      if (!text->conditionals.is_there_for(at, next == 0 ? offset : kNone - 1) || (next == 0 && at > offset))
        continue;
      std::string found =
          (std::filesystem::path(includer).parent_path() / std::string(name)).lexically_normal();
      // Include folders are the build's secret, so a header elsewhere counts only if it is the only one so
      // named.
      const std::vector<std::string> alike = files_.paths_ending(std::filesystem::path(found).filename());
      if (std::ranges::find(alike, found) == alike.end()) {
        const std::vector<std::string> elsewhere = files_.paths_ending(std::string(name));
        found = elsewhere.size() == 1 ? elsewhere.front() : "";
      }
      const std::shared_ptr<const SourceFile> file = found.empty() ? nullptr : files_.file(found);
      if (!file) headers.others.emplace(name);
      if (!file || !seen.insert(found).second) continue;
      waiting.emplace_back(found, headers.own.emplace_back(names_of(file)));
    }
  }
  return headers;
}

bool VisibleNames::allow(const Suggestion& suggestion, const std::string& path,
                         const PlacedFunction& function,
                         const std::vector<std::shared_ptr<const SourceFile>>& witnesses) {
  const std::shared_ptr<const SourceFile> file = files_.file(path);
  // Bytes outside ASCII mean the same in two files only if both are UTF-8.
  if (!file || (!is_ascii(suggestion.added_text) && !(is_utf8(suggestion.added_text) && is_utf8(file->text))))
    return false;
  if (suggestion.needs.empty() && suggestion.dropped_names.empty()) return true;
  const NamesPointer names = names_of(file);
  std::vector<NamesPointer> witness_names;
  for (const std::shared_ptr<const SourceFile>& witness : witnesses) {
    if (witness) witness_names.push_back(names_of(witness));
  }
  // Only the functions that mention one of the names are parsed.
  std::vector<std::string_view> wanted(suggestion.dropped_names.begin(), suggestion.dropped_names.end());
  for (const Need& need : suggestion.needs) wanted.push_back(need.name);
  Extraction extraction;
  for (const Member& member : file->outline.members) {
    const std::string_view text =
        std::string_view(file->text).substr(member.bytes.begin, member.bytes.size());
    if (std::ranges::any_of(wanted,
                            [&](std::string_view name) { return text.find(name) != std::string_view::npos; }))
      files_.sources().extract(*file, member, extraction);
  }
  std::erase_if(extraction.functions,
                [](const PlacedFunction& one) { return one->kind != Function::Callable; });
  const View view(*names, function, std::move(extraction.functions),
                  file->language->words.has_headers() ? headers_of(path, names, function.offset) : Headers(),
                  std::move(witness_names));
  return std::ranges::all_of(suggestion.needs, [&](const Need& need) { return view.has(need); }) &&
         std::ranges::none_of(suggestion.dropped_names,
                              [&](const std::string& name) { return view.orphans(name); });
}

}  // namespace dejabug
