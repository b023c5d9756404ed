// What a dispatcher and a worker are given. Each runs until it is asked to stop, and outlives any failure.
#pragma once

#include <stop_token>

#include "base/pause.h"
#include "dispatch/queue.h"
#include "index/backlog.h"

namespace weft {

struct Service {
  Database lake, graph;
  Queue& queue;
  IndexOptions index;
  Periods periods;
  Clock::duration interval = std::chrono::seconds(10);
  std::int64_t concurrency = 3;   // How many requests a worker has at once.
  std::int64_t max_attempts = 1;  // After that a failed request waits for the next cycle.
  // What the leading dispatcher does beside its cycles, about once a minute. It must not throw.
  std::function<void()> upkeep;
};

// Publishes the backlog each interval. Of several dispatchers on one graph, one does so and the others stand by.
void RunDispatcher(const Service& service, const std::stop_token& stop);

// Ends the requests that it has begun before it returns.
void RunWorker(const Service& service, const std::stop_token& stop);

}  // namespace weft
