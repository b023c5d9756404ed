// The ontology as a page for people.
#pragma once

#include <string>

#include "ontology/ontology.h"

namespace weft {

// docs/schema.md: a Mermaid diagram, then every edge kind, node type and property.
std::string SchemaMarkdown(const Ontology& ontology);

}  // namespace weft
