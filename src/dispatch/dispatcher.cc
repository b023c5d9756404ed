#include <thread>

#include "base/error.h"
#include "base/log.h"
#include "dispatch/requests.h"
#include "dispatch/service.h"
#include "index/instruments.h"
#include "store/lease.h"

namespace weft {
namespace {

constexpr Counter kCycles{"gkg_scheduler_task_runs_total", "Cycles of the dispatcher, by outcome."};
constexpr Counter kPublished{"gkg_scheduler_task_requests_published_total", "Requests that the queue took."};
constexpr Counter kSkipped{"gkg_scheduler_task_requests_skipped_total",
                           "Requests refused because their subject was busy."};
constexpr Gauge kLeads{"weft_dispatcher_leading", "1 in the dispatcher that runs the cycles."};

constexpr std::chrono::seconds kStandbyPause(2);
// The audit takes at most one step in this many cycles, so that it never crowds out following.
constexpr int kCyclesPerAudit = 5;

void ReportLags(const std::map<std::string, Micros>& lags) {
  double worst = 0;
  for (const auto& [pipeline, lag] : lags) {
    const double seconds = static_cast<double>(lag) / kSecond;
    kLag.Set({{"entity", pipeline}}, seconds);
    worst = std::max(worst, seconds);
  }
  kWorstLag.Set({}, worst);
}

// It keeps no state: whatever is refused, lost or fails is still in the next backlog.
void Cycle(const Service& service, bool may_audit) {
  IndexOptions options = service.index;
  options.role = Role::kWorker;
  Backlog backlog = FindBacklog(service.lake, service.graph, options, service.periods);
  if (!may_audit) backlog.to_audit = nullptr;
  ReportLags(backlog.lags);
  for (const Message& message : MessagesFor(backlog, WallClock()))
    (service.queue.Publish(message) ? kPublished : kSkipped).Add({});
}

// Returns when asked to stop. Throws when another leads, or the lead is lost.
void Lead(const Service& service, const std::stop_token& stop) {
  const Lease lead(service.graph, "+dispatcher", {});
  kLeads.Set({}, 1);
  const std::jthread keeper([&](const std::stop_token& ended) {
    for (Clock::duration pause = kStandbyPause; service.upkeep && Pause(ended, pause); pause = std::chrono::minutes(1))
      service.upkeep();
  });
  auto next = Clock::now();
  for (std::int64_t cycle = 0; Pause(stop, next - Clock::now()); ++cycle) {
    lead.Confirm();
    next = Clock::now() + service.interval;
    try {
      Cycle(service, cycle % kCyclesPerAudit == 0);
      kCycles.Add({{"outcome", "success"}});
    } catch (const std::exception& error) {
      kCycles.Add({{"outcome", "error"}});
      LogFailure("dispatching", error);
    }
  }
}

}  // namespace

void RunDispatcher(const Service& service, const std::stop_token& stop) {
  do {
    try {
      Lead(service, stop);
    } catch (const Error& error) {
      if (error.problem().kind != ErrorKind::kBusy) LogFailure("dispatching", error);
    }
    kLeads.Set({}, 0);
  } while (Pause(stop, kStandbyPause));
}

}  // namespace weft
