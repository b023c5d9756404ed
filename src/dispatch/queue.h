// Requests on their way from a dispatcher to workers. A subject holds one message until a worker has settled it.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <stop_token>
#include <string>

namespace weft {

struct Message {
  std::string subject;
  std::string payload;
};

// Every subject falls under one of these. The last has the long work, which must never occupy all of a worker.
constexpr auto kLanes = std::to_array<std::string_view>({
    "sdlc.entity.indexing.requested.>",
    "sdlc.global.indexing.requested",
    "sdlc.namespace.indexing.requested.*.*",
    "sdlc.namespace.deletion.requested.*",
    "sdlc.background.requested.>",
});

inline bool IsBackground(const Message& message) { return message.subject.starts_with("sdlc.background."); }

enum class Verdict : std::uint8_t { kDone, kRetry, kTerminate };

// One that is neither settled nor kept alive for 10 s is delivered again. Thread-safe.
class Delivery {
 public:
  virtual ~Delivery() = default;

  virtual void KeepAlive() = 0;
  virtual void Settle(Verdict verdict) = 0;

  Message message;
  std::int64_t number = 1;  // How many times it has been delivered.
};

// Thread-safe. After a call has thrown, the next one starts afresh.
class Queue {
 public:
  virtual ~Queue() = default;

  // False if the subject is busy.
  virtual bool Publish(const Message& message) = 0;
  // Null if there is none now.
  virtual std::unique_ptr<Delivery> Take(bool background_too) = 0;
  // Returns when Take may have something, and after a second at most.
  virtual void Wait(const std::stop_token& stop) = 0;
  // Throws unless it can take requests.
  virtual void Check() = 0;
};

// Within this process.
std::unique_ptr<Queue> OpenLocalQueue();

}  // namespace weft
