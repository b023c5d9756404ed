// The graph database's tables, besides one for each node type.
#pragma once

#include <string>
#include <vector>

#include "ontology/ontology.h"

namespace weft {

const VersionedTable& EdgeTable();
// References that give no edge yet, with the reason.
const VersionedTable& UnresolvedTable();
// Pairs of work items whose latest note unlinks them. It lets a pass find one from the other.
const VersionedTable& EndedRelationTable();
const VersionedTable& CheckpointTable();
// The definition that each pipeline's checkpoints were made under, its last error, and the overlap it has finished.
const VersionedTable& PipelineTable();
// Whether each top-level namespace is enabled, and since when.
const VersionedTable& NamespaceTable();
const VersionedTable& PurgeTable();
// Every owner that each link row has had, since the lake can merge away the version that says so.
const VersionedTable& LinkOwnerTable();
// The owners to derive again if the writes under way are cut short.
const VersionedTable& PendingOwnerTable();
// The highest id of a note that a stored row may depend on.
const VersionedTable& HighestNoteTable();
// The lake's tables that a pass has seen rows in.
const VersionedTable& FilledTablesTable();
// The nodes that a pipeline's rows name in each top-level namespace, and that did not exist.
const VersionedTable& MissingEndTable();
// People, as the persons log resolves them. The lake does not decide its rows.
const VersionedTable& PersonTable();
// The scope of its writer's lease: apart from indexing, which never writes it and can run for long.
constexpr const char* kPersonsLease = "+persons";
// The versions of the ontology that the graph has been built with.
const VersionedTable& SchemaVersionTable();

// Those whose rows are a function of the lake; those of them whose rows have a path; and all.
std::vector<const VersionedTable*> DerivedTables(const Ontology& ontology);
std::vector<const VersionedTable*> PlacedTables(const Ontology& ontology);
std::vector<const VersionedTable*> GraphTables(const Ontology& ontology);

// A condition on gl_edge.
Sql IsOfType(const EdgeType& type);
// A quick test that the edges of these types pass, and few others.
Sql IsOfKinds(const std::vector<const EdgeType*>& types);
// The same as Sql::Any of IsOfType, behind that test.
Sql IsOfTypes(const std::vector<const EdgeType*>& types);

}  // namespace weft
