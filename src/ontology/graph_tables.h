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
// The definition that each pipeline's checkpoints were made under.
const VersionedTable& DefinitionTable();

// All of them, the nodes' too.
std::vector<const VersionedTable*> GraphTables(const Ontology& ontology);

// A condition on gl_edge.
Sql IsOfType(const EdgeType& type);

}  // namespace weft
