#include <algorithm>
#include <list>
#include <set>

#include "base/pause.h"
#include "dispatch/queue.h"

namespace weft {
namespace {

class LocalQueue : public Queue {
 public:
  bool Publish(const Message& message) override {
    const std::lock_guard lock(mutex_);
    if (!busy_.insert(message.subject).second) return false;
    Add(message, 1);
    return true;
  }

  std::unique_ptr<Delivery> Take(bool background_too) override {
    const std::lock_guard lock(mutex_);
    const auto next =
        std::ranges::find_if(waiting_, [&](const auto& d) { return background_too || !IsBackground(d->message); });
    seen_ = added_;
    if (next == waiting_.end()) return nullptr;
    std::unique_ptr<Delivery> taken = std::move(*next);
    waiting_.erase(next);
    return taken;
  }

  void Wait(const std::stop_token& stop) override {
    std::unique_lock lock(mutex_);
    bell_.wait_for(lock, stop, std::chrono::seconds(1), [&, seen = seen_] { return added_ != seen; });
  }

  void Check() override {}

 private:
  struct Taken : Delivery {
    explicit Taken(LocalQueue& from) : queue(from) {}

    void KeepAlive() override {}
    void Settle(Verdict verdict) override {
      const std::lock_guard lock(queue.mutex_);
      if (verdict == Verdict::kRetry) return queue.Add(message, number + 1);
      queue.busy_.erase(message.subject);
    }

    LocalQueue& queue;
  };

  void Add(const Message& message, std::int64_t number) {
    Delivery& delivery = *waiting_.emplace_back(std::make_unique<Taken>(*this));
    delivery.message = message;
    delivery.number = number;
    ++added_;
    bell_.notify_all();
  }

  std::mutex mutex_;
  std::condition_variable_any bell_;
  std::set<std::string> busy_;
  std::list<std::unique_ptr<Delivery>> waiting_;
  std::uint64_t added_ = 0, seen_ = 0;
};

}  // namespace

std::unique_ptr<Queue> OpenLocalQueue() { return std::make_unique<LocalQueue>(); }

}  // namespace weft
