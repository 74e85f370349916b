#include <dejabug/dejabug.h>

#include <iostream>

int main() {
  const auto functions =
      dejabug::api::parse_functions("python",
                                    "def total(items):\n    return sum(items)\n"
                                    "def mean(items):\n    return sum(items) / len(items)\n");
  const double similarity = dejabug::api::similarities(functions[0].sexpr, {functions[1].sexpr}).front();
  std::cout << functions[0].name << " and " << functions[1].name << ": " << similarity << "\n";
}
