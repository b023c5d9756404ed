// Filters, counts and groups the nodes of one type. Every name is checked against the ontology, and every value bound.
#pragma once

#include "query/arguments.h"

namespace weft {

const Parameters& FindParameters();

// `arguments` fit those. Gives {total, rows, more}.
Json Find(NodeReader& nodes, const Json& arguments, std::uint64_t limit);

}  // namespace weft
