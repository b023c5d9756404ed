// Rows on their way into a table, which SQL can read before anything is changed.
#pragma once

#include <string>

#include "store/store.h"

namespace weft {

// A few rows stay in memory and travel with the query. More go to a scratch table, dropped with this object.
class Staging {
 public:
  // Of the scratch tables' names.
  static constexpr std::string_view kPrefix = "weft_staging_";

  Staging(Database database, Columns columns);
  ~Staging();
  Staging(const Staging&) = delete;
  Staging& operator=(const Staging&) = delete;

  void Add(std::string_view block);
  void AddAll(const BlockSource& blocks);
  // The answer to `select`, whose columns must be these.
  void AddAll(Store& source, const Sql& select);
  // Keeps in memory only what is too small to be worth a table.
  void Shrink();
  // For FROM.
  Sql Rows();

  // Removes what a killed process left. Call it under the database's lease.
  static void DropLeftovers(const Database& database);

 private:
  void Spill(const BlockSource& more = nullptr);

  Database database_;
  Columns columns_;
  std::string held_;
  std::string scratch_;
};

}  // namespace weft
