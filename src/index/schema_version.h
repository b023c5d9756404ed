// Which ontology the graph was built with, and bringing its tables up to another.
#pragma once

#include <cstdint>

#include "ontology/ontology.h"

namespace weft {

struct SchemaState {
  std::int64_t version = 0;  // 0 if none is recorded.
  bool current = false;      // The graph has this ontology's version and tables.
  bool backfilled = false;   // A whole pass has ended since.
};

// Differs between any two ontologies that store different rows, tables or columns.
Id FingerprintOf(const Ontology& ontology);

// Throws a kRefused Error if a later ontology than this one has written the graph.
SchemaState RequireKnownSchema(const Database& graph, const Ontology& ontology);

bool HasAllColumns(const Database& graph, const Ontology& ontology);

struct Migration {
  std::size_t tables_changed = 0;
  bool backfilled = false;
};

// Records the version, then adds the tables and columns that the graph lacks. Call it under the graph's lease.
Migration Migrate(const Database& graph, const Ontology& ontology);
void MarkBackfilled(const Database& graph, const Ontology& ontology);

}  // namespace weft
