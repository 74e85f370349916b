// Also libFuzzer's entry point; see scripts/fuzz.
#include "readers.h"

#include <algorithm>
#include <cstdlib>

#include "base/files.h"
#include "base/text.h"
#include "baseline/baseline.h"
#include "clones/measure.h"
#include "history/ancestry.h"
#include "history/issues.h"
#include "index/catalog.h"
#include "index/past_fix.h"
#include "index/records.h"
#include "kernel/kernel.h"
#include "lsp/frames.h"
#include "mcp/messages.h"
#include "patch/suggestion.h"
#include "syntax/definition.h"
#include "tbcnn/model.h"
#include "tbcnn/tensor_file.h"
#include "upstream/backport.h"
#include "upstream/osv.h"
#include "upstream/patch_file.h"

namespace dejabug {
namespace {

using namespace std::string_literals;

PlacedFunction sample_function(std::string_view condition) {
  return {extract_snippet(*language_named("c"),
                          fmt::format("int f(int a) {{\n  if ({}) g(a, \"a\");\n  return a;\n}}", condition)),
          1};
}

template <auto read>
void read_git(const std::string& bytes) {
  std::string copy = bytes + '\n';
  GitOutput output(File(fmemopen(copy.data(), copy.size(), "r"), std::fclose));
  read(output);
}

Model small_model() {
  Model model;
  model.passes.emplace(Pass::Detect, Architecture{.embedding = 1, .width = 1, .hidden = {2}});
  return model;
}

void use_model(const std::string& bytes) {
  static const NodeTree tree = node_tree(*sample_function("a"));
  Model::parse(bytes).predict(std::array{&tree, &tree}, std::array{Pair{0, 1}});
}

// Under a right checksum, so that what lies behind it is reached.
void use_model_description(const std::string& bytes) {
  static Model model = small_model();
  std::vector<std::pair<std::string, const Matrix*>> tensors;
  for (const Parameter* parameter : model.passes.at(Pass::Detect).parameters())
    tensors.emplace_back("pass1." + parameter->name, &parameter->values);
  use_model(write_tensors(parse_json(bytes), tensors));
}

void use_past_fix(const std::string& bytes) {
  const PastFix fix = PastFix::parse(compress(bytes));
  to_sexpr(*fix.after);
  if (!fix.before) return;
  const EditedFunction source = {*fix.before, *fix.after, fix.edits};
  carry_over(source, match_edits(source, *fix.before), *fix.before);
}

std::string sample_history() {
  History history;
  const FunctionChange change{"a.c", "a.c", sample_function("a"), sample_function("!a"),
                              edits_between(*sample_function("a"), *sample_function("!a"))};
  history.add({.id = std::string(40, 'a')}, {}, {}, {});
  history.add({.id = std::string(40, 'b'), .parents = {std::string(40, 'a')}}, {.functions = {change}}, {},
              {});
  ByteWriter writer;
  history.write_since({}, writer);
  return writer.bytes();
}

void use_history(const std::string& bytes) {
  History history;
  ByteReader reader(bytes);
  history.read_more(reader);
  history.validate();
  history.link();
  Ancestry ancestry(history);
  for (uint32_t commit = 0; commit < history.commits().size(); ++commit)
    ancestry.move_to(history.parents(commit));
  for (const Change& change : history.changes()) {
    if (change.after != kNone)
      ancestry.producer(change.after, history.find_string(history.string(change.path)), kNone);
  }
}

std::string sample_fingerprint() {
  ByteWriter writer;
  Fingerprint::of(sample_function("a")).write(writer);
  return writer.bytes();
}

void use_fingerprint(const std::string& bytes) {
  static const Fingerprint other = Fingerprint::of(sample_function("a < 1"));
  ByteReader reader(bytes);
  const Fingerprint print = Fingerprint::read(reader);
  Yardstick(print).measure(other);
  shared_text(print, other);
}

constexpr std::string_view kSamplePatch =
    R"(From 1111111111111111111111111111111111111111 Mon Sep 17 00:00:00 2001
Date: Tue, 2 Jan 2024 03:04:05 +0000
Subject: [PATCH] =?UTF-8?q?Fix_caf=C3=A9?=

---
--- "a/a.c"
+++ b/a.c
@@ -1,3 +1,4 @@ int f(int a)
 int f(int a) {
-  if (a) g(a, "a");
+  if (!a) return 0;
+  g(a, "a");
   return a;
)";

void use_patch(const std::string& bytes) {
  static const AtomTree tree({{"a.c", [] {
                                 return std::make_shared<SourceFile>(SourceFile::from_bytes(
                                     *language_named("c"), sample_function("a")->text));
                               }}});
  for (UpstreamFix& fix : parse_patch(bytes, "a.patch")) {
    FixVerdict verdict{std::move(fix)};
    FilesBefore unknown;
    judge_fix(verdict, tree, unknown, {});
    add_repeats(verdict, tree);
    Backport().add(verdict);
  }
}

// The first byte chooses the language.
void use_source(const std::string& bytes) {
  if (bytes.empty()) return;
  const Language& language = languages()[static_cast<unsigned char>(bytes[0]) % languages().size()];
  const SourceFile file = SourceFile::from_bytes(language, bytes.substr(1));
  std::vector<PlacedFunction> functions = file.extract().functions;
  for (const PlacedFunction& function : functions) Fingerprint::of(function);
  for (const Member& member : file.outline.members)
    functions.push_back(read_definition(language, file.text, member));
  for (const PlacedFunction& function : functions) {
    // What was parsed must also read back from the index.
    try {
      if (function) PastFix::parse(PastFix{.after = function}.serialize());
    } catch (const Damaged&) {
      std::abort();
    }
  }
}

void use_frames(const std::string& bytes) {
  for (std::string received = bytes; const std::optional<std::string> content = take_frame(received);)
    parse_json(*content);
}

const std::vector<Reader> kReaders = {
    {"s-expression", [] { return "(a (b (c) (d)) (b (c)))"s; },
     [](const std::string& bytes) {
       compare_trees(parse_sexpr(bytes), parse_sexpr("(a (b (c)))"), {.kind = KernelKind::Ptk});
     }},
    {"git-diff", [] { return "::100644 100644 100644 a b c MM\0a.c\0:000000 100755 0 d A\0b.c\0"s; },
     read_git<read_changes>},
    {"git-commits", [] { return "commit a\nb c\n1\n2\nFix it\n\0\n"s; }, read_git<read_commits>},
    {"git-tree", [] { return "100644 blob a\ta.c\0"s; }, read_git<read_tree>},
    {"model", [] { return small_model().serialize(); }, use_model},
    {"model-description", [] { return to_text(TensorFile(small_model().serialize()).description()); },
     use_model_description},
    {"past-fix",
     [] { return decompress(PastFix{{}, "a.c", sample_function("a"), sample_function("!a")}.serialize()); },
     use_past_fix},
    {"history", sample_history, use_history},
    {"catalog", [] { return Catalog{.verdicts = {{}}, .entries = {{}}}.serialize(); },
     [](const std::string& bytes) { Catalog::parse(bytes, 0).describes(History()); }},
    {"fingerprint", sample_fingerprint, use_fingerprint},
    {"lsp-frames", [] { return to_frame("{}") + to_frame("[1]"); }, use_frames},
    {"issues",
     [] { return "Issue key;Issue Type;Resolution;Created\nA-1;Bug;\"Fixed\";20/May/02 11:25 AM\n"s; },
     [](const std::string& bytes) {
       std::vector<std::string> notices;
       parse_issues(decode_text(bytes), "issues", notices);
     }},
    {"settings", [] { return "[paths]\nexclude = [\"a/**/b\"]\n[check]\nmin_confidence = 0.7\n"s; },
     [](const std::string& bytes) { Settings::parse(bytes).excludes("a/x/b"); }},
    {"baseline", [] { return "dejabug baseline 2\n# Why\na%20b.c known-bug 0123456789abcdef in:f\nend\n"s; },
     [](const std::string& bytes) { Baseline(std::optional(bytes)).text(); }},
    {"patch", [] { return std::string(kSamplePatch); }, use_patch},
    {"osv",
     [] {
       return std::string(
           R"({"id":"A-1","aliases":["B-2"],"affected":[{"ranges":[{"type":"GIT","events":[{"fixed":"abcdef1"}]}]}]})");
     },
     [](const std::string& bytes) { parse_osv(bytes); }},
    {"mcp",
     [] {
       return std::string(
           R"([{"id":1,"method":"initialize","params":{"protocolVersion":"x"}},{"id":2,"method":"tools/call","params":{"name":"check","_meta":{"progressToken":1}}}])");
     },
     [](const std::string& bytes) {
       answer_agent(bytes, [](const std::string&, const Json& arguments, const Json&) { return arguments; });
     }},
    {"source", [] { return '\2' + read_file(DEJABUG_SOURCE "/tests/fixtures/forms/forms.cpp"); }, use_source},
};

const Reader* fuzzed_reader = nullptr;

}  // namespace

std::span<const Reader> readers() {
  return kReaders;
}

bool Reader::accepts(const std::string& bytes) const {
  try {
    read(bytes);
    return true;
  } catch (const Error&) {
    return false;
  }
}

// NOLINTBEGIN(readability-identifier-naming)

// The first argument is the corpus, a folder named after the reader. Without one, it lists the readers.
extern "C" int LLVMFuzzerInitialize(const int* count, char*** arguments) {
  const std::filesystem::path corpus = *count > 1 ? (*arguments)[1] : "";
  const auto found = std::ranges::find(kReaders, corpus.filename().string(), &Reader::name);
  if (found == kReaders.end()) {
    for (const Reader& reader : kReaders) fmt::print("{}\n", reader.name);
    std::exit(0);
  }
  fuzzed_reader = &*found;
  std::filesystem::create_directories(corpus);
  replace_file(corpus / "sample", found->sample());
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) {
  fuzzed_reader->accepts({data, size});
  return 0;
}

// NOLINTEND(readability-identifier-naming)

}  // namespace dejabug
