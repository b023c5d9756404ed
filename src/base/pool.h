// Keeps idle connections for reuse.
#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <vector>

namespace weft {

// Thread-safe. It must outlive what it lends.
template <class T>
class Pool {
 public:
  explicit Pool(std::function<std::unique_ptr<T>()> open) : open_(std::move(open)) {}

  // Dropping the pointer gives the connection back.
  std::shared_ptr<T> Borrow() {
    std::unique_ptr<T> item = TakeIdle();
    if (!item) item = open_();
    return {item.release(), [this](T* returned) {
              const std::lock_guard lock(mutex_);
              idle_.emplace_back(returned);
            }};
  }

 private:
  std::unique_ptr<T> TakeIdle() {
    const std::lock_guard lock(mutex_);
    if (idle_.empty()) return nullptr;
    std::unique_ptr<T> item = std::move(idle_.back());
    idle_.pop_back();
    return item;
  }

  std::function<std::unique_ptr<T>()> open_;
  std::mutex mutex_;
  std::vector<std::unique_ptr<T>> idle_;
};

}  // namespace weft
