// Which of GitLab's tables and columns are replicated. The lake's schema is the allow-list.
#pragma once

#include "lake/schema.h"
#include "sources/postgres/connection.h"

namespace weft {

constexpr const char* kPublication = "weft";

// A table's problem is the first of these, or starts with the second, or says which columns it lacks.
constexpr const char* kAbsent = "absent";
constexpr const char* kSkipped = "skipped: ";

struct SourceTable {
  const LakeTable* lake = nullptr;
  std::string name;
  std::vector<std::string> columns;  // Empty if the table is skipped.
  std::vector<std::uint32_t> types;
  std::string problem;    // Why, or what it lacks.
  std::string signature;  // Changes whenever the stream may have missed anything of it.
  bool published = false;

  [[nodiscard]] std::string ColumnList() const;
};

// The lake's tables that have a table of PostgreSQL's. Those that say where things are come first.
std::vector<const LakeTable*> ReplicatedTables();

// "main", "ci" or "sec".
std::string DatabaseOf(const LakeTable& table);

// Differs between any two databases.
std::string SourceOf(Postgres& postgres);

std::vector<SourceTable> ReadCatalog(Postgres& postgres, const std::vector<const LakeTable*>& tables);

// Makes the publication send exactly those columns. Returns false if it already did.
bool UpdatePublication(Postgres& postgres, const std::vector<SourceTable>& tables);

}  // namespace weft
