// Progress and warnings, on standard error.
#pragma once

#include <string_view>

namespace weft {

void Log(std::string_view line);

// Makes Trace() print. Off at first.
void EnableTrace();
bool TraceEnabled();
void Trace(std::string_view line);

}  // namespace weft
