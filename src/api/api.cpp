#include "dejabug/dejabug.h"
#include "kernel/kernel.h"
#include "syntax/source_file.h"

namespace dejabug::api {

std::vector<FunctionTree> parse_functions(std::string_view language, std::string_view source) {
  const Language* known = language_named(language);
  if (known == nullptr) throw Error("unknown language '{}'", language);
  const SourceFile file = SourceFile::from_bytes(*known, std::string(source));
  if (!file.unusable.empty()) throw Error("cannot use the source: {}", file.unusable);
  std::vector<FunctionTree> trees;
  for (const PlacedFunction& function : file.extract().functions) {
    trees.push_back({function->name, function.start_line, function.end_line(), to_sexpr(*function)});
  }
  return trees;
}

std::vector<double> similarities(std::string_view query, const std::vector<std::string>& others,
                                 TreeKernel kernel, double lambda, double mu) {
  Forest forest({static_cast<KernelKind>(kernel), lambda, mu});
  std::vector<TreeId> trees;
  trees.reserve(others.size());
  for (const std::string& other : others) trees.push_back(forest.add(parse_sexpr(other)));
  const TreeId wanted = forest.add(parse_sexpr(query));
  std::vector<double> values;
  for (const KernelValue& value : Kernel(forest).compare(wanted, trees)) values.push_back(value.normalized);
  return values;
}

}  // namespace dejabug::api
