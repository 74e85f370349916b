#pragma once

#include <string>

#include "base/json.h"
#include "detect/findings.h"

namespace dejabug {

Json to_json(const LeftOut& left_out);
Json to_json(const Report& report);
Json to_json(const std::vector<Skipped>& skipped);

Json lines_json(const std::string& path, const std::string& function, uint32_t start_line, uint32_t end_line);

// To six decimals, which is beyond any score's meaning and keeps output short.
double rounded(double value);

}  // namespace dejabug
