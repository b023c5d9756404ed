// Reads a file of ontology/nodes.
#pragma once

#include "base/data_file.h"
#include "ontology/expression.h"
#include "ontology/ontology.h"

namespace weft {

struct NodeFile {
  NodeType type;
  Vocabulary vocabulary;  // For the edge rules that read this type's own rows.
};

NodeFile ReadNodeFile(const DataNode& root);

}  // namespace weft
