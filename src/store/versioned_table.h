// A ReplacingMergeTree table, and the one way weft changes one: say which rows should be live, write the difference.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "store/staging.h"

namespace weft {

struct VersionedTable {
  std::string name;
  Columns columns;                    // Without the version and the deleted flag.
  std::vector<std::string> sort_key;  // A row's identity.
  std::string version = "_version";
  std::string deleted = "_deleted";
  std::string extra;                          // More of the column list: indexes, and columns that fill themselves.
  std::map<std::string, std::string> codecs;  // By column.
};

// Creates the database, and the tables and columns that it lacks. Returns how many tables it created or changed.
std::size_t EnsureTables(const Database& database, const std::vector<const VersionedTable*>& tables);

// Takes the place of writing. It is given, for FROM, the rows that differ: the table's columns, and the hashes
// `_wanted` and `_stored`, each 0 where that side has no live row.
using Review = std::function<void(const Sql& differing)>;

struct Comparison {
  Review review;
  bool many_rows = false;  // So that it pays to find by checksums which ones can differ.
};

// Makes the live rows that meet `scope`, a condition on the sort key, equal to the wanted rows, which must all
// meet it. Rows that are already right are not written. Returns the number written, tombstones included.
//
// `select` runs in `source`, which may be another store, and gives the table's columns by name. Empty for no rows.
std::uint64_t Reconcile(const Database& database, const VersionedTable& table, const Sql& scope, Store& source,
                        const Sql& select, const Comparison& comparison = {});
// The blocks have the table's columns; one that they lack takes its type's default. Several sources are read at the
// same time.
std::uint64_t Reconcile(const Database& database, const VersionedTable& table, const Sql& scope,
                        const std::vector<BlockSource>& sources, const Comparison& comparison = {});

// The keys that a table holds within a scope, read once to serve both a caller and the Reconcile that follows.
class StoredKeys {
 public:
  // Visits the columns of each live row's sort key.
  StoredKeys(const Database& database, const VersionedTable& table, const Sql& scope,
             const std::function<void(const Row&)>& visit);

  // As Reconcile, for those of the keys that meet `scope` too. Nothing may have written them since.
  std::uint64_t Reconcile(const Sql& scope, const std::vector<BlockSource>& sources, const Review& review);

  [[nodiscard]] const VersionedTable& table() const { return table_; }

 private:
  Database database_;
  const VersionedTable& table_;
  Staging keys_;
  bool empty_ = true;
};

// For FROM: the live rows that meet `scope`, a condition on the sort key.
Sql LiveRows(const Database& database, const VersionedTable& table, const Sql& scope = "true");

}  // namespace weft
