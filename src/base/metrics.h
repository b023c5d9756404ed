// The process's instruments, for Prometheus. Until EnableMetrics, recording costs next to nothing.
#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "base/pause.h"

namespace weft {

using Labels = std::map<std::string, std::string>;

struct Counter {
  const char* name;
  const char* help;

  void Add(const Labels& labels, std::uint64_t amount = 1) const;
};

struct Gauge {
  const char* name;
  const char* help;

  void Set(const Labels& labels, double value) const;
};

struct Histogram {
  const char* name;
  const char* help;
  bool fine = false;  // Its buckets run from 5 ms to 1 s, instead of from 25 ms to 60 s.

  void Observe(const Labels& labels, double seconds) const;
};

// Observes its own lifetime.
class Timer {
 public:
  explicit Timer(const Histogram& histogram, Labels labels = {}) : histogram_(histogram), labels_(std::move(labels)) {}
  ~Timer() { histogram_.Observe(labels_, std::chrono::duration<double>(Clock::now() - start_).count()); }

 private:
  const Histogram& histogram_;
  Labels labels_;
  Clock::time_point start_ = Clock::now();
};

void EnableMetrics();
bool MetricsEnabled();
// In Prometheus's text format.
std::string MetricsText();

}  // namespace weft
