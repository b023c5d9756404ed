#include "base/metrics.h"

#include <prometheus/counter.h>
#include <prometheus/gauge.h>
#include <prometheus/histogram.h>
#include <prometheus/registry.h>
#include <prometheus/text_serializer.h>

#include <atomic>

namespace weft {
namespace {

std::atomic<bool> enabled = false;

// Registering a name again gives the family that it has.
prometheus::Registry& Registry() {
  static prometheus::Registry registry;
  return registry;
}

}  // namespace

void Counter::Add(const Labels& labels, std::uint64_t amount) const {
  if (!enabled) return;
  prometheus::BuildCounter()
      .Name(name)
      .Help(help)
      .Register(Registry())
      .Add(labels)
      .Increment(static_cast<double>(amount));
}

void Gauge::Set(const Labels& labels, double value) const {
  if (enabled) prometheus::BuildGauge().Name(name).Help(help).Register(Registry()).Add(labels).Set(value);
}

void Histogram::Observe(const Labels& labels, double seconds) const {
  if (!enabled) return;
  const std::vector<double> buckets = fine ? std::vector{0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1.0}
                                           : std::vector{0.025, 0.05, 0.1, 0.25, 0.5, 1.0, 2.5, 5.0, 10.0, 30.0, 60.0};
  prometheus::BuildHistogram().Name(name).Help(help).Register(Registry()).Add(labels, buckets).Observe(seconds);
}

void EnableMetrics() { enabled = true; }

bool MetricsEnabled() { return enabled; }

std::string MetricsText() { return prometheus::TextSerializer().Serialize(Registry().Collect()); }

}  // namespace weft
