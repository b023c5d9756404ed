// What the lake remembers of replication, and the versions that its rows take.
#pragma once

#include <map>

#include "store/store.h"

namespace weft {

// A row of weft_replication.
struct LedgerEntry {
  std::string source, slot;
  std::uint64_t position = 0;
  Micros saved_at = 0;
  std::int64_t retained_bytes = 0;
  std::string problem;
};

class Ledger {
 public:
  explicit Ledger(Database lake);

  LedgerEntry& operator[](const std::string& name) { return entries_[name]; }
  [[nodiscard]] const std::map<std::string, LedgerEntry>& entries() const { return entries_; }
  void Save();

  // Above every version given before, in this process or another, whatever any clock does.
  Micros NextVersion() {
    if (++version_ > reserved_) Reserve();
    return version_;
  }

 private:
  void Reserve();

  Database lake_;
  std::map<std::string, LedgerEntry> entries_;
  Micros version_ = 0, reserved_ = 0;
};

}  // namespace weft
