#include "ontology/manual.h"

#include <fmt/core.h>

#include <set>

#include "base/text.h"

namespace weft {
namespace {

// Nearly everything joins these, which would hide the rest.
bool IsHub(const NodeType& type) { return type.name == "User" || type.name == "Project" || type.name == "Group"; }

std::string Diagram(const Ontology& ontology) {
  std::map<std::pair<std::string, std::string>, std::vector<std::string>> kinds;
  for (const EdgeType& edge : ontology.edges()) {
    if (!IsHub(*edge.from) && !IsHub(*edge.to)) kinds[{edge.from->name, edge.to->name}].push_back(edge.kind);
  }
  std::string text = "```mermaid\nflowchart LR\n";
  for (const auto& [ends, names] : kinds) {
    text += fmt::format("  {} -->|{}| {}\n", ends.first, Join(names, "<br>"), ends.second);
  }
  return text + "```\n";
}

// The pairs of types that a kind joins, as "User > Note, WorkItem", one line for each set of targets.
std::vector<std::string> EndsOfKind(const Ontology& ontology, const std::string& kind) {
  std::map<std::string, std::set<std::string>> targets;
  for (const EdgeType& edge : ontology.edges()) {
    if (edge.kind == kind) targets[edge.from->name].insert(edge.to->name);
  }
  std::map<std::set<std::string>, std::vector<std::string>> sources;
  for (const auto& [from, to] : targets) sources[to].push_back(from);
  std::vector<std::string> lines;
  lines.reserve(sources.size());
  for (const auto& [to, from] : sources) lines.push_back(Join(from) + " > " + Join({to.begin(), to.end()}));
  return lines;
}

std::string EdgeTableText(const Ontology& ontology) {
  std::string text = "| Kind | Joins | Meaning |\n|---|---|---|\n";
  for (const auto& [name, kind] : ontology.kinds()) {
    text += fmt::format("| {} | {} | {} |\n", name, ReplaceAll(Join(EndsOfKind(ontology, name), "<br>"), " > ", " → "),
                        kind.doc);
  }
  return text;
}

std::string NodeText(const NodeType& node) {
  std::string text =
      fmt::format("\n### {}\n\n{} Its table is `{}`{}.\n\n| Property | Type | Meaning |\n|---|---|---|\n", node.name,
                  node.doc, node.table.name, node.source.empty() ? "" : ", from `" + node.source + "`");
  for (const Property& property : node.properties) {
    text += fmt::format("| `{}` | {} | {}{} |\n", property.name, property.type, property.doc,
                        property.values.empty() ? "" : " `" + Join(property.values, "`, `") + "`");
  }
  return text;
}

}  // namespace

std::string SchemaMarkdown(const Ontology& ontology) {
  std::string text = fmt::format(
      "# Schema\n\nSchema version {}. `weft schema --markdown` writes this page from the files in `ontology/`.\n"
      "[The graph](graph.md) has the rules that hold for all tables.\n\n"
      "The diagram leaves out users, projects and groups, which nearly everything joins.\n\n{}\n## Edges\n\n{}\n## "
      "Nodes\n\n"
      "Each has an `id`, and all but users and runners a `traversal_path`.\n",
      ontology.version(), Diagram(ontology), EdgeTableText(ontology));
  for (const NodeType& node : ontology.nodes()) text += NodeText(node);
  return text;
}

}  // namespace weft
