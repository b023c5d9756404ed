#include "base/log.h"

#include <atomic>
#include <cstdio>

#include "base/text.h"

namespace weft {
namespace {

std::atomic<bool> tracing = false;

}  // namespace

void Log(std::string_view line) { std::fputs((Printable(line) + "\n").c_str(), stderr); }

void EnableTrace() { tracing = true; }

bool TraceEnabled() { return tracing; }

void Trace(std::string_view line) {
  if (tracing) Log(line);
}

}  // namespace weft
