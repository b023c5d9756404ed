#include "ontology/ontology.h"

#include <algorithm>
#include <map>
#include <stdexcept>

#include "ontology/edge_file.h"

namespace weft {

Ontology::Ontology(std::span<const EmbeddedFile> files) {
  std::map<std::string, NodeFile> node_files;
  for (const EmbeddedFile& file : files) {
    if (!file.path.starts_with("ontology/nodes/")) continue;
    const DataNode root(file);
    if (!node_files.emplace(root["node"].Text(), ReadNodeFile(root)).second) root.Reject("this type is declared twice");
  }
  for (auto& [name, file] : node_files) {
    file.type.rank = nodes_.size();
    nodes_.push_back(file.type);
  }
  EdgeReader reader{*this, node_files, kinds_, edges_, rules_};
  for (const EmbeddedFile& file : files) {
    if (file.path.starts_with("ontology/edges/")) reader.Read(DataNode(file));
    if (file.path != "ontology/versions.yaml") continue;
    for (const DataNode& fingerprint : DataNode(file).Items()) fingerprints_.push_back(fingerprint.Integer());
  }

  std::map<std::string, Pipeline> pipelines;
  for (const NodeType& node : nodes_) pipelines[node.pipeline].node = &node;
  for (const EdgeType& edge : edges_) pipelines[edge.pipeline].edges.push_back(&edge);
  for (const EdgeRule& rule : rules_) pipelines[rule.type->pipeline].rules.push_back(&rule);
  for (auto& [name, pipeline] : pipelines) {
    pipeline.name = name;
    pipelines_.push_back(std::move(pipeline));
  }
}

const Ontology& Ontology::Builtin() {
  static const Ontology ontology(EmbeddedFiles());
  return ontology;
}

const NodeType* Ontology::FindNode(std::string_view name) const {
  const auto found = std::ranges::find(nodes_, name, &NodeType::name);
  return found == nodes_.end() ? nullptr : &*found;
}

const NodeType& Ontology::Node(std::string_view name) const {
  if (const NodeType* node = FindNode(name)) return *node;
  throw std::logic_error("no node type " + std::string(name));
}

}  // namespace weft
