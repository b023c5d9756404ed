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

// Reading or sorting this few rows is quicker than asking which of them need it.
constexpr std::uint64_t kSmallTable = 50'000;

// After one time, and up to another if that is given.
struct Window {
  Micros since = 0;
  std::optional<Micros> until;
  std::vector<std::pair<Micros, Micros>> spans;  // If any are given, only within these, ends included.
};

struct Arrival {
  Window window;
  std::int64_t versions = 0;
};

// By table, for those that gained any versions.
using Arrivals = std::map<std::string, Arrival>;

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
  // The declared columns that a present table lacks. One that lacks its key or its version reads as empty.
  [[nodiscard]] std::vector<std::string> AbsentColumns(std::string_view table) const;
  [[nodiscard]] bool Unreadable(std::string_view table) const;
  // Whether the column is in the table's sort key here, so that no merge loses a value that a row once had.
  [[nodiscard]] bool KeepsFormerValues(std::string_view table, std::string_view column) const;
  // Versions and tombstones included.
  [[nodiscard]] std::uint64_t Size(std::string_view table) const;

  // Scans the table's keys once, which makes each large read of it cheaper.
  void Survey(std::string_view table);

  // These are for FROM.
  // Every live row.
  Sql Live(std::string_view table);
  // The live rows that meet the filter, at a cost that follows their number.
  Sql Live(std::string_view table, const RowFilter& filter);
  // Every stored version, tombstones too.
  [[nodiscard]] Sql Versions(std::string_view table) const;
  // The versions that reached the lake in that time.
  [[nodiscard]] Sql Arrived(std::string_view table, const Window& window) const;

  // The column that says when a version reached the lake.
  [[nodiscard]] const std::string& WatermarkOf(std::string_view table) const;
  [[nodiscard]] Arrivals CountArrivals(const std::set<std::string>& tables, const Window& window) const;
  // The times that cut what `tables` gained after `since` into runs of about `rows` versions.
  [[nodiscard]] std::vector<Micros> CutArrivals(const std::set<std::string>& tables, Micros since,
                                                std::int64_t rows) const;

 private:
  struct Found {
    std::uint64_t rows = 0;
    std::set<std::string, std::less<>> columns;
    std::set<std::string, std::less<>> sort_key;
    std::mutex surveying;
  };

  [[nodiscard]] Sql Newest(const LakeTable& table, const Sql& keys) const;
  [[nodiscard]] Sql FindRepeats(const LakeTable& table) const;
  std::optional<Sql> Surveyed(std::string_view table);

  Database lake_;
  std::map<std::string, Found, std::less<>> tables_;
  std::mutex mutex_;
  std::map<std::string, Sql, std::less<>> repeats_;
};

}  // namespace weft
