#include "query/schema.h"

#include <fmt/core.h>

#include "base/error.h"
#include "base/text.h"
#include "ontology/ontology.h"

namespace weft {
namespace {

using Json = nlohmann::ordered_json;

Json NodeJson(const NodeType& node) {
  Json properties = Json::array();
  for (const Property& property : node.properties) {
    properties.push_back({{"name", property.name}, {"type", property.type}, {"doc", property.doc}});
    if (!property.values.empty()) properties.back()["values"] = property.values;
  }
  return {{"name", node.name},       {"doc", node.doc},           {"table", node.table.name},
          {"global", node.global()}, {"pipeline", node.pipeline}, {"properties", properties}};
}

}  // namespace

Json DescribeSchema(const std::string& name) {
  const Ontology& ontology = Ontology::Builtin();
  const std::string wanted = Lower(name);
  const auto picks = [&](const NodeType& node) {
    return wanted.empty() || wanted == Lower(node.name) || wanted == node.table.name || wanted == node.word();
  };
  std::vector<std::string> names;
  Json nodes = Json::array(), edges = Json::array();
  for (const NodeType& node : ontology.nodes()) {
    names.push_back(node.name);
    if (picks(node)) nodes.push_back(NodeJson(node));
  }
  for (const auto& [kind, described] : ontology.kinds()) {
    names.push_back(kind);
    Json variants = Json::array();
    for (const EdgeType& edge : ontology.edges()) {
      if (edge.kind != kind || (wanted != Lower(kind) && !picks(*edge.from) && !picks(*edge.to))) continue;
      variants.push_back({{"from", edge.from->name},
                          {"to", edge.to->name},
                          {"owner", edge.owned_by_source ? "from" : "to"},
                          {"pipeline", edge.pipeline}});
    }
    if (!variants.empty()) edges.push_back({{"kind", kind}, {"doc", described.doc}, {"variants", variants}});
  }
  if (nodes.empty() && edges.empty()) {
    throw Error({.what = fmt::format("no node type or edge kind is named \"{}\"", name),
                 .fix = fmt::format("try the nearest, {}, or give no name for a list", Nearest(name, names))});
  }
  return {{"version", ontology.version()}, {"nodes", nodes}, {"edges", edges}};
}

}  // namespace weft
