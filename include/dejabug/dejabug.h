// Functions as trees, and tree kernels. Both calls are thread-safe, and throw std::runtime_error on bad
// input.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#pragma GCC visibility push(default)
namespace dejabug::api {

struct FunctionTree {
  std::string name;
  unsigned start_line;
  unsigned end_line;
  std::string sexpr;  // As `dejabug tree` prints it.
};

// `language` is a name such as "java", or a file extension.
std::vector<FunctionTree> parse_functions(std::string_view language, std::string_view source);

enum class TreeKernel : unsigned char { Subtree, SubsetTree, PartialTree };

// The normalised kernel, from 0 to 1, of one s-expression with each of the others.
std::vector<double> similarities(std::string_view query, const std::vector<std::string>& others,
                                 TreeKernel kernel = TreeKernel::PartialTree, double lambda = 0.4,
                                 double mu = 0.4);

}  // namespace dejabug::api
#pragma GCC visibility pop
