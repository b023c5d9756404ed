// What one question from HTTP or MCP may cost.
#pragma once

#include "base/error.h"
#include "base/pause.h"
#include "store/store.h"

namespace weft {

struct Limits {
  Micros time = 20 * kSecond;  // For all of its queries together.
  std::int64_t memory_mib = 1024;
  std::int64_t rows = 1000;
};

// Reads only, and only until the deadline.
class LimitedStore : public ForwardingStore {
 public:
  LimitedStore(Store& inner, const Limits& limits)
      : ForwardingStore(inner), limits_(limits), deadline_(Clock::now() + std::chrono::microseconds(limits.time)) {}

  std::unique_ptr<ByteSource> Select(const Sql& select) override;
  void Render(const UserQuery& query, const TextSink& sink) override;

  // Throws in the user's terms if `error` says that a limit was met.
  void ExplainIfExceeded(const Error& error) const;

 protected:
  std::uint64_t Run(const Sql& statement) override;
  std::uint64_t Write(const std::string& insert, std::string first, const BlockSource& rest) override;

 private:
  [[noreturn]] void TooSlow() const;

  Limits limits_;
  Clock::time_point deadline_;
};

}  // namespace weft
