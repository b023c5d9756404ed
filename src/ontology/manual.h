// The ontology as a page for people.
#pragma once

#include <string>

#include "ontology/ontology.h"

namespace weft {

// docs/schema.md: a Mermaid diagram, then every edge kind, node type and property.
std::string SchemaMarkdown(const Ontology& ontology);

// The pairs of types that a kind joins, as "User > Note, WorkItem", one line for each set of targets.
std::vector<std::string> EndsOfKind(const Ontology& ontology, const std::string& kind);

}  // namespace weft
