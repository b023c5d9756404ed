// The lake's notes and rows behind an edge.
#pragma once

#include "query/edges.h"

namespace weft {

struct Proof {
  std::string table;
  Id row = 0;
  bool is_note = false;
  std::string text;  // A note's body, or the columns of a row that make the edge.
  NodeCard on;       // What the note is on.
  NodeCard author;   // Has no id where the lake names none.
  Micros at = 0;
  bool confidential = false;
};

struct ProvedEdge {
  Edge edge;
  std::vector<Proof> proofs;  // Oldest first. Notes that ended the link for a time are among them.
};

// Every edge between the two, in either direction.
std::vector<ProvedEdge> ExplainEdges(const Database& lake, NodeReader& nodes, const NodeCard& a, const NodeCard& b);

}  // namespace weft
