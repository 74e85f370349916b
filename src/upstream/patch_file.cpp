#include "upstream/patch_file.h"

#include <absl/strings/escaping.h>
#include <absl/strings/numbers.h>
#include <absl/time/time.h>

#include "base/error.h"
#include "base/pattern.h"
#include "base/text.h"
#include "history/commit_message.h"

namespace dejabug {
namespace {

// As it follows `---` or `+++`: perhaps quoted, perhaps with a date after a tab.
std::string path_in(std::string_view rest) {
  std::string path(trim(rest.substr(0, rest.find('\t'))));
  if (path.size() > 1 && path.starts_with('"') && path.ends_with('"'))
    absl::CUnescape(path.substr(1, path.size() - 2), &path);
  return path.starts_with("a/") || path.starts_with("b/") ? path.substr(2) : path;
}

// Git writes a subject that is not ASCII in words such as =?UTF-8?q?caf=C3=A9?=.
std::string decoded_subject(std::string subject) {
  static const Pattern between(R"(\?= +=\?[\w-]+\?[qQ]\?)");
  static const Pattern word(R"(^(.*?)=\?[\w-]+\?[qQ]\?([^?]*)\?=(.*)$)");

  static const Pattern tags(R"(^(?:\[[^\]]*PATCH[^\]]*\]\s*)+)");
  RE2::GlobalReplace(&subject, between, "");
  std::string before;
  std::string inside;
  std::string after;
  if (RE2::FullMatch(subject, word, &before, &inside, &after)) {
    std::string bytes;
    for (size_t at = 0; at < inside.size(); ++at) {
      const bool is_escape = inside[at] == '=' && at + 2 < inside.size();
      bytes += is_escape           ? absl::HexStringToBytes(inside.substr(at + 1, 2))
               : inside[at] == '_' ? " "
                                   : inside.substr(at, 1);
      at += is_escape ? 2 : 0;
    }
    subject = before + bytes + after;
  }
  RE2::Replace(&subject, tags, "");
  return subject;
}

class PatchParser {
 public:
  PatchParser(std::string_view text, const std::string& name) : lines_(split_lines(text)), name_(name) {}

  std::vector<UpstreamFix> parse() && {
    static const Pattern start(
        R"(^(?:From ([0-9a-f]{40,64}|\S+) \w{3} \w{3} [ \d]\d \d\d:.*|commit ([0-9a-f]{40,64})(?: .*)?)$)");
    fixes_.emplace_back();
    for (; at_ < lines_.size(); ++at_) {
      const std::string_view line = lines_[at_];
      std::string mailed;
      std::string shown;
      if (RE2::FullMatch({line.data(), line.size()}, start, &mailed, &shown)) {
        start_fix(mailed + shown);
      } else if (line.starts_with("--- ") && at_ + 1 < lines_.size() && lines_[at_ + 1].starts_with("+++ ")) {
        start_file(path_in(line.substr(4)), path_in(lines_[at_ + 1].substr(4)));
        ++at_;
      } else if (line.starts_with("@@@ ") && !path_.empty()) {
        throw Error("{}:{}: this is the combined diff of a merge; make it with git diff MERGE^ MERGE", name_,
                    at_ + 1);
      } else if (line.starts_with("@@ ") && !path_.empty()) {
        read_hunk();
      } else if (in_message_) {
        read_message(line);
      }
    }
    finish_fix();
    if (fixes_.empty()) throw Error("{} holds no hunk of a unified diff", name_);
    return std::move(fixes_);
  }

 private:
  void start_fix(const std::string& id) {
    static const Pattern hash("^[0-9a-f]{40,64}$");
    finish_fix();
    fixes_.emplace_back().commit.id =
        hash.found_in(id) && id.find_first_not_of('0') != std::string::npos ? id : "";
    in_message_ = in_header_ = true;
    has_hunk_ = false;
    path_.clear();
  }

  // A cover letter is no fix.
  void finish_fix() {
    UpstreamFix& fix = fixes_.back();
    fix.commit.message = trim(subject_.empty() ? body_ : decoded_subject(subject_) + "\n\n" + body_);
    if (subject_.empty() && fix.commit.id.empty()) fix.commit.message = name_ + "\n\n" + fix.commit.message;
    fix.advisories = advisories_in(fix.commit.message + "\n" + name_);
    if (!has_hunk_) fixes_.pop_back();
    subject_.clear();
    body_.clear();
  }

  void read_message(std::string_view line) {
    const bool continues_subject = std::exchange(in_subject_, false) && line.starts_with(' ');
    if (trim(line) == "---" || line.starts_with("diff ") || line.starts_with("Index: ")) {
      in_message_ = false;
    } else if (in_header_ && (line.starts_with("Subject: ") || continues_subject)) {
      subject_ += continues_subject ? line : line.substr(line.find(' ') + 1);
      in_subject_ = true;
    } else if (in_header_ && line.starts_with("Date: ")) {
      absl::Time time;
      for (const char* form : {"%a, %d %b %Y %H:%M:%S %z", "%a %b %d %H:%M:%S %Y %z"}) {
        if (absl::ParseTime(form, std::string(trim(line.substr(5))), &time, nullptr))
          fixes_.back().commit.author_time = absl::ToUnixSeconds(time);
      }
    } else if (in_header_ && !line.empty() &&
               (line.find(": ") != std::string_view::npos || line.starts_with(' '))) {
      if (line.starts_with("Description: ")) subject_ = line.substr(line.find(' ') + 1);
    } else {
      in_header_ = false;
      body_.append(trim(line)).append("\n");
    }
  }

  void start_file(const std::string& before, const std::string& after) {
    in_message_ = false;
    path_ = after == "/dev/null" ? before : after;
    // As in `diff -u main.c main.c.new`.
    if (language_of_path(path_) == nullptr && before != "/dev/null") path_ = before;
    if (is_in_other_language(path_)) fixes_.back().unread.push_back({path_, std::string(kNoCode)});
  }

  void read_hunk() {
    static const Pattern header(R"(^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@(.*)$)");
    std::array<uint32_t, 2> starts{};
    std::array<std::string, 2> counts;
    std::string heading;
    std::array<int64_t, 2> left = {1, 1};
    const size_t first = at_ + 1;
    if (!RE2::FullMatch({lines_[at_].data(), lines_[at_].size()}, header, starts.data(), counts.data(),
                        &starts[1], &counts[1], &heading))
      throw Error("{}:{}: expected a hunk's numbers, as in @@ -1,3 +1,4 @@", name_, first);
    for (size_t side = 0; side < 2; ++side) {
      if (!counts[side].empty() && !absl::SimpleAtoi(counts[side], &left[side])) left[side] = INT64_MAX;
    }
    std::array<std::string, 2> sides;
    while (left[0] > 0 || left[1] > 0) {
      // An editor may have taken the blank from an empty line.
      const char mark = ++at_ >= lines_.size() ? '\0' : lines_[at_].empty() ? ' ' : lines_[at_].front();
      if (mark == '\\') continue;
      const std::array<bool, 2> is_on = {mark == ' ' || mark == '-', mark == ' ' || mark == '+'};
      if ((!is_on[0] && !is_on[1]) || (is_on[0] && left[0] == 0) || (is_on[1] && left[1] == 0))
        throw Error("{}:{}: the hunk does not have the lines that its numbers say", name_, first);
      for (size_t side = 0; side < 2; ++side) {
        if (!is_on[side]) continue;
        sides[side].append(lines_[at_].substr(std::min<size_t>(lines_[at_].size(), 1))).append("\n");
        --left[side];
      }
    }
    has_hunk_ = true;
    const Language* language = language_of_path(path_);
    if (language == nullptr || language == &unknown_script()) return;
    std::ranges::move(pieces_of_hunk(path_, sides[0], sides[1], heading, starts),
                      std::back_inserter(fixes_.back().pieces));
  }

  std::vector<std::string_view> lines_;
  const std::string& name_;
  size_t at_ = 0;
  std::vector<UpstreamFix> fixes_;
  std::string subject_;
  std::string body_;
  std::string path_;
  bool in_message_ = true;
  bool in_header_ = true;
  bool in_subject_ = false;
  bool has_hunk_ = false;
};

}  // namespace

std::vector<UpstreamFix> parse_patch(std::string_view text, const std::string& name) {
  return PatchParser(text, name).parse();
}

}  // namespace dejabug
