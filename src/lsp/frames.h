#pragma once

#include <optional>
#include <string>

namespace dejabug {

// Takes the first whole message of the Language Server Protocol off `received`, and returns its content.
// Throws Error if its header is malformed or it is too large.
std::optional<std::string> take_frame(std::string& received);

std::string to_frame(const std::string& content);

}  // namespace dejabug
