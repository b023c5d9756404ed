// A neighbourhood as the text of a diagram. A title is only ever text in it.
#pragma once

#include "query/walks.h"

namespace weft {

std::string DrawMermaid(const NodeCard& centre, const std::vector<Step>& steps);
std::string DrawDot(const NodeCard& centre, const std::vector<Step>& steps);

}  // namespace weft
