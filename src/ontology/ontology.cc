#include "ontology/ontology.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <stdexcept>

#include "ontology/node_file.h"

namespace weft {
namespace {

// Reads the files of ontology/edges into `edges` and `rules`.
struct EdgeReader {
  const Ontology& ontology;
  const std::map<std::string, NodeFile>& node_files;
  std::deque<EdgeType>& edges;
  std::deque<EdgeRule>& rules;

  void Read(const DataNode& root) {
    root.AllowOnly({"edge", "doc", "pipeline", "owner", "notes", "rules"});
    if (root["owner"].Text() != "from" && root["owner"].Text() != "to") root["owner"].Reject("owner is from or to");
    for (const DataNode& from : root["notes"]["from"].Items()) {
      for (const DataNode& to : root["notes"]["to"].Items()) TypeOf(root, root, from.Text(), to.Text());
    }
    for (const DataNode& rule : root["rules"].Items()) ReadRule(root, rule);
  }

  const EdgeType& TypeOf(const DataNode& root, const DataNode& rule, const std::string& from, const std::string& to) {
    EdgeType type{root["edge"].Text(), ontology.FindNode(from), ontology.FindNode(to), root["owner"].Text() == "from"};
    if (type.from == nullptr || type.to == nullptr) rule.Reject("no node type is named " + (type.from ? to : from));
    if (type.owner().global()) rule.Reject("an edge's owner needs a place, and " + type.owner().name + " has none");
    type.pipeline = root["pipeline"].TextOr(rule["source"].present() ? type.kind : type.owner().pipeline);
    if (type.other().source.empty() && type.pipeline != type.other().pipeline) {
      rule.Reject(fmt::format("only the pipeline {} can link to a {}", type.other().pipeline, type.other().name));
    }
    const auto same = std::ranges::find_if(edges, [&](const EdgeType& known) {
      return known.kind == type.kind && known.from == type.from && known.to == type.to;
    });
    if (same == edges.end()) return edges.emplace_back(type);
    if (same->pipeline != type.pipeline) rule.Reject("the pipeline " + same->pipeline + " already writes these edges");
    return *same;
  }

  static std::pair<std::string, DataNode> ReadEnd(const DataNode& end) {
    if (end.Entries().size() != 1) end.Reject("an end is written {Type: column}");
    return end.Entries().front();
  }

  void ReadRule(const DataNode& root, const DataNode& rule) {
    rule.AllowOnly({"source", "from", "to", "where", "at", "link_type", "same_place", "describes_commit"});
    const auto [from, from_id] = ReadEnd(rule["from"]);
    const auto [to, to_id] = ReadEnd(rule["to"]);
    const EdgeType& type = TypeOf(root, rule, from, to);
    if (type.owner().source.empty()) rule.Reject("a rule's owner must come from a lake table");
    const Vocabulary vocabulary = rule["source"].present() ? Vocabulary{&ReadSource(rule["source"])}
                                                           : node_files.at(type.owner().name).vocabulary;
    const bool timed = rule["at"].present() || vocabulary.table->FindColumn("created_at") != nullptr;
    const std::string link_type = rule["link_type"].TextOr("");
    rules.push_back({
        .type = &type,
        .link_table = rule["source"].TextOr(""),
        .owner_id = vocabulary.Read(type.owned_by_source ? from_id : to_id),
        .other_id = vocabulary.Read(type.owned_by_source ? to_id : from_id),
        .where = vocabulary.Read(rule["where"], "true"),
        .at = timed ? TimeValue(vocabulary.Read(rule["at"], "created_at")) : "NULL",
        .link_type =
            vocabulary.table->enums.contains(link_type) ? vocabulary.EnumName(rule, link_type) : "'" + link_type + "'",
        .same_place = rule["same_place"].TextOr("") == "true",
        .describes_commit = rule["describes_commit"].TextOr("") == "true",
    });
  }
};

}  // namespace

std::string NodeType::ValueOf(std::string_view property, const std::string& fallback) const {
  const auto found = std::ranges::find(table.columns, property, &ColumnSpec::name);
  return found == table.columns.end() ? fallback : values[found - table.columns.begin()];
}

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
  EdgeReader reader{*this, node_files, edges_, rules_};
  for (const EmbeddedFile& file : files) {
    if (file.path.starts_with("ontology/edges/")) reader.Read(DataNode(file));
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
