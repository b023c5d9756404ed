#include "query/limits.h"

#include <fmt/core.h>

namespace weft {
namespace {

[[noreturn]] void OnlyReads() { throw std::logic_error("a question may only select"); }

}  // namespace

std::unique_ptr<ByteSource> LimitedStore::Select(const Sql& select) {
  const double seconds = std::chrono::duration<double>(deadline_ - Clock::now()).count();
  if (seconds < 0.001) TooSlow();
  return ForwardingStore::Select({"{} SETTINGS max_execution_time = {}, max_memory_usage = {}",
                                  {select, fmt::format("{:.3f}", seconds), limits_.memory_mib << 20}});
}

void LimitedStore::Render(const UserQuery& /*query*/, const TextSink& /*sink*/) { OnlyReads(); }
std::uint64_t LimitedStore::Run(const Sql& /*statement*/) { OnlyReads(); }
std::uint64_t LimitedStore::Write(const std::string& /*insert*/, std::string /*first*/, const BlockSource& /*rest*/) {
  OnlyReads();
}

void LimitedStore::TooSlow() const {
  throw Error({.what = fmt::format("the question took over {:g} s", static_cast<double>(limits_.time) / kSecond),
               .fix = "ask about less, ask in the terminal, or raise the setting answers.seconds"});
}

void LimitedStore::ExplainIfExceeded(const Error& error) const {
  const auto says = [&](const char* code) { return error.problem().cause.find(code) != std::string::npos; };
  if (says("Timeout exceeded") || says("TOO_SLOW")) TooSlow();
  if (!says("memory limit exceeded") && !says("MEMORY_LIMIT_EXCEEDED")) return;
  throw Error({.what = fmt::format("the question needs over {} MiB of memory", limits_.memory_mib),
               .fix = "ask about less, ask in the terminal, or raise the setting answers.memory_mib"});
}

}  // namespace weft
