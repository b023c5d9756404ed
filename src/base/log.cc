#include "base/log.h"

#include <fmt/core.h>

#include <atomic>
#include <cstdio>
#include <map>

#include "base/error.h"
#include "base/pause.h"
#include "base/text.h"
#include "base/time.h"

namespace weft {
namespace {

std::atomic<bool> tracing = false, as_json = false;

std::string JsonLine(std::string_view text) {
  std::string_view level = "info";
  for (const std::string_view known : {"warning", "error"}) {
    if (!text.starts_with(known) || !text.substr(known.size()).starts_with(": ")) continue;
    level = known;
    text.remove_prefix(known.size() + 2);
    break;
  }
  return fmt::format(R"({{"time":"{}","level":"{}","message":{}}})", FormatTime(WallClock(), true), level,
                     JsonString(text));
}

}  // namespace

void Log(std::string_view line) { std::fputs(((as_json ? JsonLine(line) : Printable(line)) + "\n").c_str(), stderr); }

void LogFailure(std::string_view doing, const std::exception& error) {
  static std::mutex mutex;
  static std::map<std::string, Clock::time_point> logged;
  const auto* known = dynamic_cast<const Error*>(&error);
  const Problem problem = known == nullptr ? Problem{.what = error.what()} : known->problem();
  const std::string head = fmt::format("error: {}: {}", doing, problem.what);
  const std::lock_guard lock(mutex);
  std::erase_if(logged, [](const auto& entry) { return Clock::now() - entry.second > std::chrono::minutes(1); });
  if (!logged.emplace(head, Clock::now()).second) return;
  Log(head + (problem.cause.empty() ? "" : "; cause: " + problem.cause) +
      (problem.fix.empty() ? "" : "; fix: " + problem.fix));
}

void LogFatal(const std::string& text) {
  std::fputs(((as_json ? JsonLine("error: " + text) : "error: " + text) + "\n").c_str(), stderr);
}

void EnableJsonLogs() { as_json = true; }

void EnableTrace() { tracing = true; }

bool TraceEnabled() { return tracing; }

void Trace(std::string_view line) {
  if (tracing) Log(line);
}

}  // namespace weft
