// The whole graph as files: one for each node type, one of edges and one of persons.
#pragma once

#include "query/tally.h"

namespace weft {

struct TableExport {
  std::string folder;  // Must be new or empty, so that no file of an earlier export stays among these.
  bool parquet = false;
  bool with_confidential = false;
};

// Returns the rows of each file. A table without rows gives none.
Tally ExportTables(const Database& graph, const TableExport& options);

}  // namespace weft
