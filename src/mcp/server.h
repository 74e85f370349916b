#pragma once

namespace dejabug {

// Speaks the Model Context Protocol on standard input and output, one JSON message a line, until the input
// ends.
void serve_agent();

}  // namespace dejabug
