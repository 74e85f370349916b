#include "syntax/pieces.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/hash.h"
#include "base/text.h"
#include "syntax/lexer.h"

namespace dejabug {
namespace {

constexpr size_t kLeastCutBytes = 2000;
constexpr uint32_t kLeastPieceBytes = 500;
constexpr size_t kMaxBlockDepth = 64;
// After so many parses of one piece, braces that hold no statements are put back with all inside them.
constexpr int kMaxRetries = 3;

// Whole statements of a block, without those of the pieces inside.
struct Piece {
  Range bytes;
  std::vector<Piece> holes;

  uint32_t own_bytes() const {
    uint32_t size = bytes.size();
    for (const Piece& hole : holes) size -= hole.bytes.size();
    return size;
  }
};

struct OpenBlock {
  std::vector<Piece> parts;  // Several in a long switch.
  int depth;
  bool is_data;
};

void close_block(OpenBlock block, std::vector<Piece>& outer_holes) {
  const bool is_cut =
      !block.is_data && (block.parts.size() > 1 || block.parts.front().own_bytes() >= kLeastPieceBytes);
  for (Piece& part : block.parts) {
    if (is_cut) {
      outer_holes.push_back(std::move(part));
    } else {
      std::ranges::move(part.holes, std::back_inserter(outer_holes));
    }
  }
}

// It has no holes if the braces do not balance.
Piece cut_into_pieces(const Language& language, std::string_view text) {
  Piece whole{{0, static_cast<uint32_t>(text.size())}};
  std::vector<OpenBlock> open = {{{whole}, 0, true}};
  Lexer lexer(language, text);
  std::string_view previous;
  for (std::string_view token; !(token = lexer.next()).empty(); previous = token) {
    const auto at = static_cast<uint32_t>(token.data() - text.data());
    if (token == "{") {
      if (open.size() == kMaxBlockDepth) return whole;
      open.push_back(
          {{Piece{{at + 1, at + 1}}}, lexer.depth(), is_listed(language.words.before_table, previous)});
    } else if (token == "}") {
      if (open.size() == 1) return whole;
      OpenBlock block = std::move(open.back());
      open.pop_back();
      block.parts.back().bytes.end = at;
      close_block(std::move(block), open.back().parts.back().holes);
    } else if (token == language.words.case_label && open.size() > 1 && lexer.depth() == open.back().depth &&
               is_any(previous, {";", "}"})) {
      // The label decides, so that an edit moves no other cut.
      if (hash_bytes(text.substr(at, text.substr(at, 100).find(':'))) % 4 != 0) continue;
      open.back().parts.back().bytes.end = at;
      open.back().parts.push_back({{at, at}});
    }
  }
  return open.size() == 1 && !lexer.is_lost() ? open.front().parts.front() : whole;
}

class Joiner {
 public:
  Joiner(const Language& language, std::string_view text, PieceCache* cache)
      : language_(language),
        text_(text),
        cache_(cache),
        opening_(fmt::format("{}{}{{", language.lexis.preamble, language.lexis.function_header)) {
    const auto empty = parsed(opening_ + "}\n");
    block_type_ = empty->nodes[empty->nodes.back().parent].type;
  }

  std::optional<SyntaxTree> join(Piece whole) && {
    if (!add(std::move(whole), kNone)) return std::nullopt;
    std::vector<SyntaxNode>& nodes = tree_.nodes;
    for (size_t index = nodes.size(); index-- > 1;)
      nodes[nodes[index].parent].end = std::max(nodes[nodes[index].parent].end, nodes[index].end);
    uint32_t line = 0;
    uint32_t counted_to = 0;
    for (SyntaxNode& node : nodes) {
      while (counted_to < node.bytes.begin) line += static_cast<uint32_t>(text_[counted_to++] == '\n');
      node.line = line;
    }
    return std::move(tree_);
  }

 private:
  // A piece's own text, parsed.
  struct Skeleton {
    std::string text;
    std::vector<uint32_t> gaps;  // Where each hole was.
    PieceCache::Pointer tree;
  };

  // It has no nodes if the parser gave up.
  PieceCache::Pointer parsed(const std::string& text) const {
    const auto make = [&] { return parse(language_, text).value_or(SyntaxTree()); };
    return cache_ != nullptr ? cache_->get(hash_bytes(text, hash_bytes(language_.name)), make)
                             : std::make_shared<SyntaxTree>(make());
  }

  Skeleton skeleton_of(const Piece& piece, bool is_inner) const {
    Skeleton skeleton{is_inner ? opening_ : ""};
    uint32_t copied_to = piece.bytes.begin;
    for (const Piece& hole : piece.holes) {
      skeleton.text += text_.substr(copied_to, hole.bytes.begin - copied_to);
      skeleton.gaps.push_back(static_cast<uint32_t>(skeleton.text.size()));
      copied_to = hole.bytes.end;
    }
    skeleton.text.append(text_.substr(copied_to, piece.bytes.end - copied_to)).append(is_inner ? "}\n" : "");
    skeleton.tree = parsed(skeleton.text);
    return skeleton;
  }

  // The block of statements whose closing brace stands at `offset`, or kNone.
  uint32_t block_closed_at(const SyntaxTree& tree, size_t offset) const {
    const auto brace = std::ranges::partition_point(
        tree.nodes, [&](const SyntaxNode& node) { return node.bytes.begin < offset; });
    const bool closes = brace != tree.nodes.end() && brace->bytes.begin == offset && brace->parent != kNone &&
                        tree.nodes[brace->parent].type == block_type_ &&
                        tree.nodes[brace->parent].bytes.end == offset + 1;
    return closes ? brace->parent : kNone;
  }

  // Puts back the holes that turn out to be no blocks of statements.
  Skeleton settled(Piece& piece, bool is_inner) const {
    for (int retries = 0;; ++retries) {
      Skeleton skeleton = skeleton_of(piece, is_inner);
      const auto is_block = [&](uint32_t gap) { return block_closed_at(*skeleton.tree, gap) != kNone; };
      if (std::ranges::all_of(skeleton.gaps, is_block)) return skeleton;
      for (size_t i = 0; Piece & hole : std::exchange(piece.holes, {})) {
        if (is_block(skeleton.gaps[i++]) && retries < 2 * kMaxRetries) {
          piece.holes.push_back(std::move(hole));
        } else if (retries < kMaxRetries) {
          std::ranges::move(hole.holes, std::back_inserter(piece.holes));
        }
      }
    }
  }

  // Adds the piece's statements as children of `parent`. Their `end` and `line` are left to `join`.
  bool add(Piece piece, uint32_t parent) {
    const bool is_inner = parent != kNone;
    const Skeleton skeleton = settled(piece, is_inner);
    const std::vector<SyntaxNode>& nodes = skeleton.tree->nodes;
    const uint32_t block = is_inner ? block_closed_at(*skeleton.tree, skeleton.text.size() - 2) : kNone;
    if (nodes.empty() || (is_inner && (block == kNone || nodes[block].bytes.begin != opening_.size() - 1)))
      return false;
    tree_.errors += skeleton.tree->errors;
    if (is_inner) tree_.nodes[parent].traits |= nodes[block].traits;

    // What to add to an offset of the skeleton that lies past so many holes.
    std::vector<uint32_t> shifts = {piece.bytes.begin -
                                    static_cast<uint32_t>(is_inner ? opening_.size() : 0)};
    for (const Piece& hole : piece.holes) shifts.push_back(shifts.back() + hole.bytes.size());
    std::vector<uint32_t> joined(nodes.size(), parent);
    const Range taken =
        is_inner ? Range{block + 2, nodes[block].end - 1} : Range{0, static_cast<uint32_t>(nodes.size())};
    for (uint32_t index = taken.begin, hole = 0; index < taken.end; ++index) {
      SyntaxNode node = nodes[index];
      if (node.parent != kNone) node.parent = joined[node.parent];
      for (; hole < skeleton.gaps.size() && skeleton.gaps[hole] <= node.bytes.begin; ++hole) {
        if (!add(std::move(piece.holes[hole]), node.parent)) return false;
      }
      const auto passed =
          std::lower_bound(skeleton.gaps.begin() + hole, skeleton.gaps.end(), node.bytes.end) -
          skeleton.gaps.begin();
      node.bytes = {node.bytes.begin + shifts[hole], node.bytes.end + shifts[passed]};
      joined[index] = static_cast<uint32_t>(tree_.nodes.size());
      node.end = joined[index] + 1;
      tree_.nodes.push_back(node);
    }
    return true;
  }

  const Language& language_;
  std::string_view text_;
  PieceCache* cache_;
  std::string opening_;
  uint16_t block_type_ = 0;
  SyntaxTree tree_;
};

}  // namespace

std::optional<SyntaxTree> parse_in_pieces(const Language& language, std::string_view text,
                                          PieceCache* cache) {
  if (language.lexis.function_header.empty() || text.size() < kLeastCutBytes) return parse(language, text);
  Piece whole = cut_into_pieces(language, text);
  if (whole.holes.empty()) return parse(language, text);
  std::optional<SyntaxTree> tree = Joiner(language, text, cache).join(std::move(whole));
  // Without macros to explain it, an error may come from a cut inside a literal that the lexer misread.
  return tree && (tree->errors == 0 || language.lexis.macros) ? std::move(tree) : parse(language, text);
}

}  // namespace dejabug
