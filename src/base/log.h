// Progress and warnings, on standard error.
#pragma once

#include <exception>
#include <string>
#include <string_view>

namespace weft {

// A line can start with "warning: " or "error: ".
void Log(std::string_view line);
// For a failure that a long-lived process survives. The same one is logged at most once a minute.
void LogFailure(std::string_view doing, const std::exception& error);
// Why the process ends. It can have several lines, which must be printable.
void LogFatal(const std::string& text);

// Makes each line a JSON object with time, level and message.
void EnableJsonLogs();

// Makes Trace() print. Off at first.
void EnableTrace();
bool TraceEnabled();
void Trace(std::string_view line);

}  // namespace weft
