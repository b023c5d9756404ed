// Reads the files of ontology/edges.
#pragma once

#include "ontology/node_file.h"

namespace weft {

// Adds to `kinds`, `edges` and `rules`.
struct EdgeReader {
  const Ontology& ontology;
  const std::map<std::string, NodeFile>& node_files;
  std::map<std::string, EdgeKind>& kinds;
  std::deque<EdgeType>& edges;
  std::deque<EdgeRule>& rules;

  void Read(const DataNode& root);

 private:
  const EdgeType& TypeOf(const DataNode& root, const DataNode& rule, const std::string& from, const std::string& to);
  void ReadRule(const DataNode& root, const DataNode& rule);
};

}  // namespace weft
