#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace dejabug {

// The path of the running program.
std::filesystem::path own_program();

// Starts it again with these arguments, so that it outlives this process and holds none of its streams.
// Returns whether it started.
bool run_self_in_background(std::vector<std::string> arguments);

}  // namespace dejabug
