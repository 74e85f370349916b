#include "app/shown.h"

#include <algorithm>
#include <map>

#include "app/work_tree.h"
#include "base/hash.h"
#include "base/line_edit.h"
#include "base/text.h"
#include "baseline/findings.h"
#include "baseline/fixes.h"

namespace dejabug {
namespace {

namespace fs = std::filesystem;

constexpr size_t kMostRemembered = 2000;
constexpr std::string_view kListFormat = "dejabug shown 1";

fs::path list_file(const Repository& repository) {
  return repository.state_dir() / "shown";
}

std::string serialize(std::span<const Shown> list) {
  ByteWriter writer;
  writer.put_array(kListFormat);
  writer.put(static_cast<uint32_t>(list.size()));
  for (const Shown& shown : list) {
    for (const std::string* text : {&shown.id, &shown.title, &shown.why_no_edit}) writer.put_array(*text);
    writer.put(static_cast<uint32_t>(shown.entries.size()));
    for (const Baseline::Entry& entry : shown.entries) {
      for (const std::string& text : {entry.path, entry.kind, entry.hash, entry.function.value_or("")})
        writer.put_array(text);
    }
    writer.put(static_cast<uint32_t>(shown.edits.size()));
    for (const Shown::Edit& edit : shown.edits) {
      writer.put_array(edit.path);
      writer.put(edit.file_hash);
      writer.put(edit.bytes);
      writer.put_array(edit.text);
    }
  }
  return fmt::format("{:016x}{}", hash_bytes(writer.bytes()), writer.bytes());
}

// The newest first. Empty if the file is absent, damaged or of another version.
std::vector<Shown> read_list(const Repository& repository) {
  constexpr size_t kChecksumBytes = 16;
  std::error_code ignored;
  const std::string bytes =
      fs::is_regular_file(list_file(repository), ignored) ? read_file(list_file(repository)) : "";
  const std::string_view body = std::string_view(bytes).substr(std::min(bytes.size(), kChecksumBytes));
  if (!bytes.starts_with(fmt::format("{:016x}", hash_bytes(body)))) return {};
  ByteReader reader(body);
  const auto text = [&] { return reader.get_array<std::string>(); };
  if (text() != kListFormat) return {};
  std::vector<Shown> list(reader.get<uint32_t>());
  for (Shown& shown : list) {
    shown = {text(), text(), text()};
    for (auto count = reader.get<uint32_t>(); count > 0; --count)
      shown.entries.push_back({text(), text(), text(), text()});
    for (auto count = reader.get<uint32_t>(); count > 0; --count)
      shown.edits.push_back({text(), reader.get<uint64_t>(), reader.get<Range>(), text()});
  }
  return list;
}

void add_edit(const Place& place, Sources& sources, Shown& shown) {
  const Range bytes = {place.function.offset,
                       static_cast<uint32_t>(place.function.offset + place.function->text.size())};
  const auto overlaps = [&](const Shown::Edit& edit) {
    return edit.path == place.path && edit.bytes.begin < bytes.end && bytes.begin < edit.bytes.end;
  };
  if (place.suggestion && std::ranges::none_of(shown.edits, overlaps)) {
    shown.edits.push_back({place.path,
                           hash_bytes(sources.file(place.object, *place.function->language)->text), bytes,
                           place.suggestion->text});
  } else if (shown.why_no_edit.empty()) {
    shown.why_no_edit =
        fmt::format("{}:{}: {}", place.path, place.start_line,
                    place.suggestion ? "another edit changes the same function" : place.why_no_suggestion);
  }
}

Shown shown_of(const Finding& finding, Rank rank, std::span<const Finding> list, Sources& sources) {
  const Place& place = rank == Rank::Lead ? finding.place_to_look() : finding.place;
  Shown shown{id_of(finding, rank), fmt::format("{} in {} ({}:{})", finding.kind_name(), place.function->name,
                                                place.path, place.start_line)};
  for (const Finding& other : list) {
    const bool is_grouped = rank == Rank::Finding && other.kind == finding.kind &&
                            other.place.start_line == place.start_line && other.place.path == place.path;
    if (is_grouped || &other == &finding) shown.entries.push_back(entry_of(other, rank));
  }
  if (finding.copies.empty()) add_edit(finding.place, sources, shown);
  for (const Place& copy : finding.copies) {
    add_edit(copy, sources, shown);
    // Once the edit is committed as a fix, an audit would ask for it there again.
    shown.entries.push_back(
        entry_of({.place = copy, .fix = PastFix{.before = finding.before, .after = finding.place.function}},
                 Rank::Finding));
  }
  return shown;
}

// An edit to another function of a file stays good once `made` are made in it, the last first.
void keep_up(Shown& shown, const std::vector<const Shown::Edit*>& made, uint64_t new_hash) {
  for (Shown::Edit& edit : shown.edits) {
    const auto overlaps = [&](const Shown::Edit* one) {
      return one->bytes.begin < edit.bytes.end && edit.bytes.begin < one->bytes.end;
    };
    if (edit.path != made.front()->path || edit.file_hash != made.front()->file_hash ||
        std::ranges::any_of(made, overlaps))
      continue;
    edit.file_hash = new_hash;
    for (const Shown::Edit* one : made) {
      const auto growth = static_cast<uint32_t>(one->text.size() - one->bytes.size());
      if (one->bytes.end <= edit.bytes.begin)
        edit.bytes = {edit.bytes.begin + growth, edit.bytes.end + growth};
    }
  }
}

}  // namespace

std::vector<Shown> shown_in(const Report& report, Sources& sources) {
  std::vector<Shown> all;
  for (const auto& [list, rank] : {std::pair(&report.findings, Rank::Finding), {&report.leads, Rank::Lead}}) {
    for (const Finding& finding : std::span(*list).first(std::min(list->size(), kMostRemembered))) {
      Shown shown = shown_of(finding, rank, *list, sources);
      const auto twin = std::ranges::find(all, shown.id, &Shown::id);
      // The same code twice in one function has one id, and needs two entries.
      if (twin != all.end()) std::ranges::move(shown.entries, std::back_inserter(twin->entries));
      if (twin == all.end()) all.push_back(std::move(shown));
    }
  }
  return all;
}

std::vector<Shown> shown_in(std::span<const Weighed> candidates, Sources& sources) {
  std::vector<Shown> all;
  for (const Weighed& one : candidates) {
    // A warning's id is the check's to remember, with all its copies and edits.
    if (one.fate != Weighed::Warning)
      all.push_back(shown_of(one.finding, Rank::Lead, {&one.finding, 1}, sources));
  }
  return all;
}

std::vector<Shown> shown_in(std::span<const FixVerdict> verdicts) {
  std::vector<Shown> all;
  for (const FixVerdict& verdict : verdicts) {
    if (!verdict.is_open()) continue;
    all.push_back(
        {.id = identity_of(verdict.fix),
         .title = std::string(verdict.fix.commit.subject()),
         .why_no_edit = "dejabug missing --fix COMMIT --format patch gives an upstream fix as a patch",
         .entries = {entry_of(verdict)}});
  }
  return all;
}

void remember(const Repository& repository, std::vector<Shown> shown) {
  if (shown.empty()) return;
  try {
    absl::flat_hash_set<std::string> fresh;
    for (const Shown& one : shown) fresh.insert(one.id);
    const std::vector<Shown> known = read_list(repository);
    std::ranges::copy_if(known, std::back_inserter(shown),
                         [&](const Shown& one) { return !fresh.contains(one.id); });
    const std::string bytes = serialize(std::span(shown).first(std::min(shown.size(), kMostRemembered)));
    if (bytes == serialize(known)) return;
    fs::create_directories(repository.state_dir());
    replace_file(list_file(repository), bytes);
  } catch (const std::runtime_error&) {  // NOLINT(bugprone-empty-catch): `find_shown` can do without.
  }
}

Shown find_shown(Project& project, const std::string& id) {
  constexpr size_t kLeastDigits = 6;
  constexpr size_t kLeads = 50;
  if (id.size() < kLeastDigits)
    throw Error("'{}' is no id; a report gives one after each finding's kind", id);
  const ReviewOptions options{.settings = project.settings, .leads = kLeads};
  WorkTree work_tree(project);
  const auto in = [&](const Review& review) { return shown_in(review.report, project.sources); };
  const std::function<std::vector<Shown>()> sources[] = {
      [&] { return read_list(project.repository); },
      [&] { return in(check(project, find_subject(project.repository, "", {}), options)); },
      [&] { return in(check(project, work_tree.subject(), options)); },
      [&] {
        return project.head().empty() || project.repository.is_shallow()
                   ? std::vector<Shown>()
                   : in(check(project, find_subject(project.repository, "HEAD", {}), options));
      },
      [&] { return in(audit(project, work_tree.subject(), options)); }};
  for (const auto& source : sources) {
    for (Shown& shown : source()) {
      if (shown.id.starts_with(lower_case(id).substr(0, shown.id.size()))) return std::move(shown);
    }
  }
  throw Error("no finding has the id {}; run the command that showed it here, and try again", id);
}

bool dismiss(Repository& repository, const Shown& shown, std::string_view reason) {
  std::string line(trim(reason));
  if (line.empty())
    throw Error("give a reason, so that the next reader knows why the finding does not apply");
  std::ranges::replace_if(line, [](char byte) { return byte == '\n' || byte == '\r'; }, ' ');
  const FileLock lock(repository.state_dir() / "baseline-lock");
  Baseline baseline(repository);
  std::vector<Baseline::Entry> present = baseline.entries();
  bool is_new = false;
  for (const Baseline::Entry& entry : shown.entries) {
    if (const auto found = std::ranges::find(present, entry); found != present.end()) {
      present.erase(found);
    } else {
      baseline.add(entry, printable(line));
      is_new = true;
    }
  }
  if (is_new) baseline.save(repository);
  return is_new;
}

void apply(const Repository& repository, const Shown& shown) {
  if (shown.edits.empty()) throw Error("{} has no suggested edit: {}", shown.id, shown.why_no_edit);
  std::map<std::string, std::vector<const Shown::Edit*>> by_file;
  for (const Shown::Edit& edit : shown.edits) by_file[edit.path].push_back(&edit);
  std::vector<std::pair<fs::path, std::string>> results;
  std::vector<Shown> others = read_list(repository);
  for (auto& [path, edits] : by_file) {
    const fs::path file = repository.work_tree() / fs::path(path).relative_path();
    std::error_code ignored;
    if (fs::canonical(file, ignored) != file || !fs::is_regular_file(file))
      throw Error("{} is gone, or is now a link; nothing was changed", path);
    const std::string bytes = read_file(file);
    std::string text = decode_text(bytes);
    if (hash_bytes(text) != edits.front()->file_hash)
      throw Error(
          "{} has changed since {} was found; nothing was changed. dejabug check --worktree looks at it as "
          "it is now",
          path, shown.id);
    if (is_utf16(bytes) || has_bare_cr_ends(bytes))
      throw Error("{} is in UTF-16 or ends its lines in CR, so make the edit by hand", path);
    std::ranges::sort(edits, std::greater(), [](const Shown::Edit* edit) { return edit->bytes.begin; });
    for (const Shown::Edit* edit : edits) text.replace(edit->bytes.begin, edit->bytes.size(), edit->text);
    for (Shown& other : others) keep_up(other, edits, hash_bytes(text));
    results.emplace_back(file, stored_like(bytes, text));
  }
  for (const auto& [file, bytes] : results) replace_file(file, bytes, fs::status(file).permissions());
  remember(repository, std::move(others));
}

}  // namespace dejabug
