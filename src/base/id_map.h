// A map from ids to small values. Most ids count up from 1, and those index an array; only the rest are hashed.
#pragma once

#include <absl/container/flat_hash_map.h>

#include <algorithm>
#include <span>
#include <vector>

#include "base/ids.h"

namespace weft {

template <class Value, Value kAbsent>
class IdMap {
 public:
  // About how many ids will be added, if they come in no order.
  void Expect(std::size_t count) { expected_ = count; }

  // Valid until the next call.
  Value& operator[](Id id) {
    ++count_;
    return static_cast<std::size_t>(id) < array_.size() ? array_[id] : Beyond(id);
  }

  [[nodiscard]] Value Find(Id id) const {
    return static_cast<std::size_t>(id) < array_.size() ? array_[id] : FindHashed(id);
  }

  // The values of the ids from 0, as far as the array goes.
  [[nodiscard]] std::span<const Value> lowest() const { return array_; }

 private:
  // The array may take as much memory as hashing would.
  static constexpr std::size_t kSlotsPerId = 16 / sizeof(Value);

  // Kept out of line, so that the two above are inlined and their cache misses overlap.
  [[nodiscard, gnu::noinline]] Value FindHashed(Id id) const {
    const auto found = hashed_.find(id);
    return found == hashed_.end() ? kAbsent : found->second;
  }
  [[gnu::noinline]] Value& Beyond(Id id) {
    return Reach(id) ? array_[id] : hashed_.try_emplace(id, kAbsent).first->second;
  }

  bool Reach(Id id) {
    if (static_cast<std::size_t>(id) >= std::max(count_, expected_) * kSlotsPerId) return false;
    const std::size_t size = std::max({static_cast<std::size_t>(id) + 1, array_.size() * 3 / 2, expected_ * 9 / 8});
    array_.reserve(size);
    array_.resize(size, kAbsent);
    absl::erase_if(hashed_, [&](const auto& entry) {
      if (static_cast<std::size_t>(entry.first) >= array_.size()) return false;
      array_[entry.first] = entry.second;
      return true;
    });
    return true;
  }

  std::vector<Value> array_;
  absl::flat_hash_map<Id, Value> hashed_;
  std::size_t count_ = 0, expected_ = 0;
};

}  // namespace weft
