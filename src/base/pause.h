// Waiting that a request to stop cuts short.
#pragma once

#include <chrono>
#include <condition_variable>
#include <mutex>
#include <stop_token>

namespace weft {

using Clock = std::chrono::steady_clock;

// Returns false if it was asked to stop.
inline bool Pause(const std::stop_token& stop, Clock::duration time) {
  std::mutex mutex;
  std::unique_lock lock(mutex);
  return !std::condition_variable_any().wait_for(lock, stop, time, [&] { return stop.stop_requested(); });
}

}  // namespace weft
