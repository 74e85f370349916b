#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "base/settings.h"
#include "clones/file_list.h"
#include "clones/fingerprint.h"

namespace dejabug {

// The repository that holds the first of some paths, if any, and its settings.
struct Surroundings {
  explicit Surroundings(const std::vector<std::string>& paths);

  // A path from the working directory, as a path from the repository's root.
  std::string path_in_repository(const std::string& path) const;

  // Throws Error outside one.
  Repository& required_repository() const;

  std::unique_ptr<Repository> repository;
  Settings settings;

 private:
  std::filesystem::path here_;
};

struct CorpusFunction {
  uint32_t file;
  Fingerprint print;
};

// The functions of a source tree.
struct Corpus {
  std::vector<ListedFile> files;
  std::vector<CorpusFunction> functions;  // By file, then line.
  std::vector<Skipped> skipped;
  LeftOut left_out;  // Generated files count as vendored.
  size_t read_files = 0;

  // Whether one function stands inside the other.
  bool are_nested(uint32_t a, uint32_t b) const;
};

struct Embedder {
  uint64_t digest = 0;  // Differs whenever the embeddings might.
  std::function<std::vector<Embedding>(std::span<const FunctionPointer>)> embed;
};

struct CorpusOptions {
  size_t min_tokens = 0;
  bool with_foreign = false;
  bool use_index = true;  // Keep fingerprints in the repository's index, and parse only what changed.
  Embedder embedder;
  std::string revision;  // If not empty, the files are read from this commit.
};

// Throws Error if no source file could be read.
Corpus read_corpus(const std::vector<std::string>& paths, const Surroundings& surroundings,
                   const CorpusOptions& options);

// Parses the function again. Throws Error if its file has changed.
PlacedFunction load_function(const Corpus& corpus, uint32_t function);

}  // namespace dejabug
