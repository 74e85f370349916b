#pragma once

namespace dejabug {

// Speaks the Language Server Protocol on standard input and output, and ends the process when the editor ends
// the connection. The exit status is 0 if the editor shut it down first, as the protocol asks, and else 1.
[[noreturn]] void serve_editor();

}  // namespace dejabug
