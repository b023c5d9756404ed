#include <malloc.h>

#include <thread>

#include "base/error.h"
#include "base/json.h"
#include "base/log.h"
#include "base/metrics.h"
#include "dispatch/handler.h"

namespace weft {
namespace {

constexpr Counter kMessages{"gkg_etl_messages_processed_total", "Requests settled, by outcome."};
constexpr std::chrono::seconds kHeartbeat(2), kPauseAfterFailure(1);

class Worker {
 public:
  explicit Worker(const Service& service) : service_(service) {}

  // One request at a time. Every slot but the first takes long work too.
  void RunSlot(bool background_too, const std::stop_token& stop) {
    while (!stop.stop_requested()) {
      try {
        const std::unique_ptr<Delivery> delivery = service_.queue.Take(background_too);
        delivery ? Process(*delivery, stop) : service_.queue.Wait(stop);
      } catch (const std::exception& error) {
        LogFailure("taking a request", error);
        Pause(stop, kPauseAfterFailure);
      }
    }
  }

 private:
  void Process(Delivery& delivery, const std::stop_token& stop) {
    bool more = false;
    std::string outcome;
    {
      // On a timer, since one query can outlast the queue's patience.
      const std::jthread heart([&](const std::stop_token& ended) { Beat(delivery, ended); });
      outcome = Attempt(delivery, stop, more);
    }
    malloc_trim(0);
    kMessages.Add({{"outcome", outcome}});
    const bool retries = outcome == "failed" && delivery.number < service_.max_attempts;
    delivery.Settle(outcome == "done" ? Verdict::kDone : retries ? Verdict::kRetry : Verdict::kTerminate);
    // It goes to the back of the queue at once, instead of waiting for the next cycle.
    if (more) service_.queue.Publish(delivery.message);
  }

  std::string Attempt(const Delivery& delivery, const std::stop_token& stop, bool& more) {
    const std::string doing = "the request " + delivery.message.subject;
    try {
      // A worker's death uses no attempt, but a request that outlives two may be what killed them.
      if (delivery.number > service_.max_attempts + 1) throw BadRecord("it was delivered too often without an answer");
      more = Handle(service_, ReadRequest(delivery.message), stop);
      return "done";
    } catch (const BadRecord& error) {
      LogFailure(doing + " is dropped", error);
      return "poison";
    } catch (const std::exception& error) {
      const auto* known = dynamic_cast<const Error*>(&error);
      if (known != nullptr && known->problem().kind == ErrorKind::kBusy) return "busy";
      LogFailure(doing, error);
      return "failed";
    }
  }

  static void Beat(Delivery& delivery, const std::stop_token& ended) {
    try {
      while (Pause(ended, kHeartbeat)) delivery.KeepAlive();
    } catch (const Error& error) {
      Trace(error.what());  // Another worker gets the request, and waits for this one's lease.
    }
  }

  const Service& service_;
};

}  // namespace

void RunWorker(const Service& service, const std::stop_token& stop) {
  // Each thread's heap would otherwise stay as large as the largest pass that it ever ran. malloc_trim frees only its
  // holes.
  mallopt(M_MMAP_THRESHOLD, 1 << 20);
  mallopt(M_TRIM_THRESHOLD, 1 << 20);
  for (const char* outcome : {"done", "failed", "busy", "poison"}) kMessages.Add({{"outcome", outcome}}, 0);
  Worker worker(service);
  std::vector<std::jthread> slots;
  for (std::int64_t slot = 1; slot < service.concurrency; ++slot)
    slots.emplace_back([&] { worker.RunSlot(true, stop); });
  worker.RunSlot(service.concurrency == 1, stop);
}

}  // namespace weft
