#include "base/parallel.h"

#include <algorithm>
#include <atomic>
#include <exception>
#include <thread>

namespace weft {

void RunTogether(const std::vector<std::function<void()>>& jobs, std::size_t width) {
  std::vector<std::exception_ptr> failures(jobs.size());
  std::atomic<std::size_t> next = 0;
  const auto work = [&] {
    for (std::size_t job = 0; (job = next++) < jobs.size();) {
      try {
        jobs[job]();
      } catch (...) {
        failures[job] = std::current_exception();
      }
    }
  };
  {
    std::vector<std::jthread> helpers;
    for (std::size_t i = 1; i < std::min(width, jobs.size()); ++i) helpers.emplace_back(work);
    work();
  }
  for (const std::exception_ptr& failure : failures) {
    if (failure) std::rethrow_exception(failure);
  }
}

}  // namespace weft
