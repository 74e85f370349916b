#include "clones/corpus.h"

#include <tbb/parallel_for.h>

#include <algorithm>

#include "base/hash.h"
#include "base/limits.h"
#include "base/text.h"
#include "git/project_files.h"
#include "index/index_file.h"
#include "syntax/ignore_comment.h"
#include "syntax/lexer.h"

namespace dejabug {
namespace {

// What one file gives; a record of the index.
struct FilePrints {
  std::vector<Fingerprint> functions;
  std::vector<std::string> problems;
  FileKind kind = FileKind::Product;  // Another if it is left out.
  bool unusable = false;

  std::string serialize(uint64_t stamp) const {
    ByteWriter writer;
    writer.put(stamp);
    writer.put(std::array<uint64_t, 4>{functions.size(), problems.size(), static_cast<uint64_t>(kind),
                                       unusable ? 1U : 0U});
    for (const Fingerprint& print : functions) print.write(writer);
    for (const std::string& problem : problems) writer.put_array(problem);
    return writer.bytes();
  }

  static std::optional<FilePrints> parse(std::string_view bytes, uint64_t stamp) {
    ByteReader reader(bytes);
    if (reader.get<uint64_t>() != stamp) return std::nullopt;
    const auto [functions, problems, kind, unusable] = reader.get<std::array<uint64_t, 4>>();
    FilePrints prints{.kind = static_cast<FileKind>(kind), .unusable = unusable != 0};
    while (prints.functions.size() < functions) prints.functions.push_back(Fingerprint::read(reader));
    while (prints.problems.size() < problems) prints.problems.push_back(reader.get_array<std::string>());
    return prints;
  }
};

FilePrints fingerprint_file(const ListedFile& listed, std::string bytes, const CorpusOptions& options) {
  const SourceFile file = SourceFile::from_bytes(*language_of_path(listed.path), std::move(bytes));
  if (!file.is_code() && listed.origin != ListedFile::Own)
    return {.kind = file.unusable == kNoCode ? FileKind::NoCode : FileKind::OtherLanguage, .unusable = true};
  if (!file.unusable.empty()) return {.problems = {file.unusable}, .unusable = true};
  if (listed.origin != ListedFile::Own && !options.with_foreign && looks_generated(file.text))
    return {.kind = FileKind::Vendored};
  Extraction extraction;
  for (const Member& member : file.outline.members) {
    if (member.may_hold_unit &&
        may_have_tokens(std::string_view(file.text).substr(member.bytes.begin, member.bytes.size()),
                        options.min_tokens))
      extraction.append(extract_member(*file.language, file.text, file.outline, member), member);
  }
  if (doubts_cut(*file.language, extraction)) extraction = file.extract();
  FilePrints prints;
  std::vector<FunctionPointer> to_embed;
  const IgnoreComments comments(file.text);
  for (const PlacedFunction& function : extraction.functions) {
    if (function->tokens.size() < options.min_tokens ||
        comments.cover(function.start_line, function.start_line, "clone"))
      continue;
    prints.functions.push_back(Fingerprint::of(function));
    if (options.embedder.embed) to_embed.push_back(function.function);
  }
  for (const Problem& problem : extraction.problems) prints.problems.push_back(problem.describe());
  if (to_embed.empty()) return prints;
  for (size_t i = 0; Embedding & embedding : options.embedder.embed(to_embed))
    prints.functions[i++].embedding = std::move(embedding);
  return prints;
}

FilePrints read_prints(const ListedFile& listed, const CorpusOptions& options, Repository* repository,
                       Records* records) {
  if (listed.origin == ListedFile::Foreign && !options.with_foreign)
    return {.kind =
                language_of_path(listed.path) == &unknown_script() ? FileKind::NoCode : FileKind::Vendored};
  std::string bytes;
  try {
    bytes = listed.blob.empty()
                ? read_file(listed.path, limits::kFileBytes + 1)
                : repository->read(listed.blob, limits::kFileBytes).value_or(GitObject()).content;
  } catch (const Error& error) {
    return {.problems = {error.what()}, .unusable = true};
  }
  if (records == nullptr) return fingerprint_file(listed, std::move(bytes), options);

  const uint64_t variant =
      mix(mix(options.min_tokens, options.with_foreign ? 1 : 0),
          listed.origin + (options.embedder.embed ? 4 : 0) + (listed.blob.empty() ? 0 : 8));
  const uint64_t key =
      hash_bytes(std::filesystem::absolute(listed.path).lexically_normal().string(), variant);
  const uint64_t stamp = hash_bytes(bytes, hash_bytes(kIndexFormat, options.embedder.digest));
  std::optional<FilePrints> prints;
  records->visit(RecordKind::Fingerprints, key,
                 [&](std::string_view stored) { prints = FilePrints::parse(stored, stamp); });
  if (!prints) {
    prints = fingerprint_file(listed, std::move(bytes), options);
    records->put(RecordKind::Fingerprints, key, prints->serialize(stamp));
  }
  return std::move(*prints);
}

}  // namespace

Surroundings::Surroundings(const std::vector<std::string>& paths) {
  const std::filesystem::path first = std::filesystem::absolute(paths.front());
  repository = Repository::around(std::filesystem::is_directory(first) ? first : first.parent_path());
  if (!repository) return;
  settings = read_settings(*repository);
  here_ = std::filesystem::canonical(std::filesystem::current_path());
}

std::string Surroundings::path_in_repository(const std::string& path) const {
  return repository ? (here_ / path).lexically_normal().lexically_relative(repository->work_tree()).string()
                    : path;
}

Repository& Surroundings::required_repository() const {
  if (!repository) throw Error("that option works only inside a git repository");
  return *repository;
}

Corpus read_corpus(const std::vector<std::string>& paths, const Surroundings& surroundings,
                   const CorpusOptions& options) {
  FileList list = options.revision.empty()
                      ? list_source_files(paths, surroundings.settings,
                                          surroundings.repository ? surroundings.repository->work_tree() : "")
                      : list_past_files(paths, surroundings.settings, surroundings.required_repository(),
                                        options.revision);
  std::vector<FilePrints> prints(list.files.size());
  const auto read_all = [&](Records* records) {
    tbb::parallel_for(size_t{0}, prints.size(), [&](size_t i) {
      prints[i] = read_prints(list.files[i], options, surroundings.repository.get(), records);
    });
  };
  if (surroundings.repository && options.use_index) {
    with_repair(*surroundings.repository, [&] {
      const IndexFile index(*surroundings.repository);
      read_all(index.records.get());
      index.records->commit();
    });
  } else {
    read_all(nullptr);
  }

  Corpus corpus{
      .files = std::move(list.files), .skipped = std::move(list.skipped), .left_out = list.left_out};
  for (uint32_t file = 0; file < prints.size(); ++file) {
    if (prints[file].kind == FileKind::Product) {
      ++corpus.read_files;
    } else {
      corpus.left_out.add(prints[file].kind);
    }
    for (Fingerprint& print : prints[file].functions) corpus.functions.push_back({file, std::move(print)});
    for (std::string& problem : prints[file].problems)
      corpus.skipped.push_back({corpus.files[file].path, std::move(problem)});
  }
  if (options.revision.empty() && std::ranges::all_of(prints, &FilePrints::unusable)) {
    const size_t others = corpus.left_out[FileKind::OtherLanguage];
    if (corpus.skipped.empty())
      throw Error("there is no source file in {}{}", paths.front(),
                  others == 0 ? "" : fmt::format(" but {} in other languages", others));
    throw Error("no source file could be read: {}: {}", corpus.skipped.front().path,
                corpus.skipped.front().reason);
  }
  return corpus;
}

bool Corpus::are_nested(uint32_t a, uint32_t b) const {
  const CorpusFunction& outer = functions[std::min(a, b)];
  const CorpusFunction& inner = functions[std::max(a, b)];
  return outer.file == inner.file && inner.print.facts.nested != 0 &&
         inner.print.facts.end_line <= outer.print.facts.end_line;
}

PlacedFunction load_function(const Corpus& corpus, uint32_t function) {
  const auto& [file, print] = corpus.functions[function];
  const SourceFile source = SourceFile::from_path(corpus.files[file].path);
  const auto is_it = [&facts = print.facts](const PlacedFunction& placed) {
    return placed->content == facts.text && placed.start_line == facts.start_line;
  };
  const std::vector<Member>& members = source.outline.members;
  for (auto member = std::ranges::upper_bound(members, print.facts.start_line, {}, &Member::line);
       member != members.begin();) {
    Extraction extraction;
    --member;
    extraction.append(extract_member(*source.language, source.text, source.outline, *member), *member);
    if (const auto found = std::ranges::find_if(extraction.functions, is_it);
        found != extraction.functions.end())
      return *found;
  }
  const Extraction settled = source.extract();
  if (const auto found = std::ranges::find_if(settled.functions, is_it); found != settled.functions.end())
    return *found;
  throw Error("{} changed while it was being read", corpus.files[file].path);
}

}  // namespace dejabug
