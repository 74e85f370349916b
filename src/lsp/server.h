#pragma once

namespace dejabug {

// Speaks the Language Server Protocol on standard input and output until the editor ends it. Returns whether
// the editor shut it down first, as the protocol asks.
bool serve_editor();

}  // namespace dejabug
