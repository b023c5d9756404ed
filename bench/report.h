// How a benchmark times and prints its result.
#pragma once

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <functional>
#include <stdexcept>
#include <string>
#include <vector>

namespace weft {

constexpr int kRounds = 5;

inline double Seconds(const std::function<void()>& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

inline double Percentile(std::vector<double> values, double share) {
  std::ranges::sort(values);
  return values.at(static_cast<std::size_t>(share * static_cast<double>(values.size() - 1)));
}

inline double MedianSeconds(const std::function<void()>& work, const std::function<void()>& prepare = [] {}) {
  std::vector<double> seconds;
  for (int round = 0; round < kRounds; ++round) {
    prepare();
    seconds.push_back(Seconds(work));
  }
  return Percentile(seconds, 0.5);
}

inline void Report(std::string_view name, const std::string& result, std::string_view criterion, bool met) {
  fmt::print("{:<16} {:<62} {:<28} {}\n", name, result, criterion, met ? "met" : "MISSED");
  std::fflush(stdout);
}

inline void Require(bool holds, const std::string& what) {
  if (!holds) throw std::runtime_error(what);
}

}  // namespace weft
