// SQL for reading the lake, whoever filled it.
//
// A row is identified by its PostgreSQL key, and its newest version wins whatever its path. FINAL cannot say that,
// since a moved row has two sort keys. Tables and columns that this lake lacks read as empty and as their defaults.
#pragma once

#include <cstdint>
#include <map>
#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "lake/schema.h"
#include "store/store.h"

namespace weft {

// After one time, and up to another if that is given.
struct Window {
  Micros since = 0;
  std::optional<Micros> until;
};

// Which rows to read. An empty condition takes all.
struct RowFilter {
  RowFilter() = default;
  RowFilter(Sql any_condition) : condition(std::move(any_condition)) {}
  RowFilter(const char* any_condition) : condition(any_condition) {}
  RowFilter(std::string_view format, std::initializer_list<Sql> parts) : condition(format, parts) {}

  // All versions of a row agree on its key, which saves a scan.
  static RowFilter OnId(const Sql& id_condition);

  Sql condition;
  bool on_key = false;
};

// Knows the lake's tables as they were when it was made. Thread-safe.
class LakeReader {
 public:
  explicit LakeReader(Database lake);

  [[nodiscard]] Store& store() const { return lake_.store; }
  [[nodiscard]] const std::string& name() const { return lake_.name; }
  [[nodiscard]] bool Exists(std::string_view table) const { return tables_.contains(table); }
  // Versions and tombstones included.
  [[nodiscard]] std::uint64_t Size(std::string_view table) const;

  // Scans the table's keys once, which makes each large read of it cheaper. Returns whether any key repeats.
  bool Survey(std::string_view table);

  // These are for FROM.
  // Every live row.
  Sql Live(std::string_view table);
  // The live rows that meet the filter, at a cost that follows their number.
  Sql Live(std::string_view table, const RowFilter& filter);
  // Every stored version, tombstones too.
  [[nodiscard]] Sql Versions(std::string_view table) const;
  // The versions that reached the lake in that time.
  [[nodiscard]] Sql Arrived(std::string_view table, Window window) const;

  // How many versions each of `tables` gained in the window, for those that gained any.
  [[nodiscard]] std::map<std::string, std::int64_t> CountArrivals(const std::set<std::string>& tables,
                                                                  Window window) const;
  // The times that cut what `tables` gained after `since` into runs of about `rows` versions.
  [[nodiscard]] std::vector<Micros> CutArrivals(const std::set<std::string>& tables, Micros since,
                                                std::int64_t rows) const;

 private:
  struct Found {
    std::uint64_t rows = 0;
    std::set<std::string, std::less<>> columns;
  };

  [[nodiscard]] Sql Newest(const LakeTable& table, const Sql& keys) const;
  [[nodiscard]] Sql RepeatedKeyRanges(const LakeTable& table) const;
  [[nodiscard]] const std::string& WatermarkOf(std::string_view table) const;
  std::optional<bool> Surveyed(std::string_view table);

  Database lake_;
  std::map<std::string, Found, std::less<>> tables_;
  std::mutex mutex_;
  std::map<std::string, bool, std::less<>> repeats_;
};

}  // namespace weft
