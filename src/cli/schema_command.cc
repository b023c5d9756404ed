// weft schema: what the graph can hold.

#include <fmt/core.h>

#include "base/text.h"
#include "cli/answer_text.h"
#include "cli/commands.h"
#include "cli/output.h"
#include "ontology/manual.h"
#include "query/schema.h"

namespace weft {
namespace {

using Rows = std::vector<std::vector<std::string>>;

std::string Overview(const Json& schema) {
  Rows nodes, edges;
  for (const Json& node : schema["nodes"]) nodes.push_back({node["name"], node["table"], node["doc"]});
  for (const Json& edge : schema["edges"]) edges.push_back({edge["kind"], edge["doc"]});
  return fmt::format(
      "Nodes\n{}\nEdges, in gl_edge\n{}\n`weft schema NAME` gives a node's properties or an edge's ends.\n",
      Columned(nodes), Columned(edges));
}

std::string NodeText(const Json& node) {
  Rows rows;
  for (const Json& property : node["properties"]) {
    const std::string values = Join(property.value("values", std::vector<std::string>()));
    rows.push_back(
        {property["name"], property["type"], Spaced({property["doc"], values.empty() ? "" : "[" + values + "]"})});
  }
  return fmt::format("{}\n\nProperties, besides id{}\n{}\nEdges\n", Spaced({node["name"], node["table"], node["doc"]}),
                     node["global"] == true ? "" : " and traversal_path", Columned(rows));
}

std::string Details(const Json& schema) {
  Rows rows;
  for (const Json& edge : schema["edges"]) {
    for (const Json& variant : edge["variants"]) {
      rows.push_back({variant["from"], edge["kind"], variant["to"], schema["nodes"].empty() ? "" : edge["doc"]});
    }
  }
  const std::string head = schema["nodes"].empty()
                               ? Spaced({schema["edges"][0]["kind"], schema["edges"][0]["doc"]}) + "\n"
                               : NodeText(schema["nodes"][0]);
  return head + Columned(rows);
}

}  // namespace

std::string SchemaText(const Json& schema) { return schema["nodes"].size() > 1 ? Overview(schema) : Details(schema); }

void RunSchema(Session& session, const std::string& name, bool markdown) {
  if (markdown) return Print(SchemaMarkdown(Ontology::Builtin()));
  const Json schema = DescribeSchema(name);
  if (session.json()) return PrintJson(schema);
  Print(SchemaText(schema));
}

}  // namespace weft
