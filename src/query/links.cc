#include "query/links.h"

#include "index/notes/unresolved.h"
#include "ontology/commit_id.h"
#include "ontology/graph_tables.h"

namespace weft {
namespace {

// Fills in cards that have only a type and an id.
void Describe(const Database& graph, const std::vector<NodeCard*>& cards) {
  std::map<std::string, std::vector<Id>> ids;
  for (const NodeCard* card : cards) ids[card->type].push_back(card->id);
  std::map<std::string, std::map<Id, NodeCard>> described;
  for (auto& [type, of_type] : ids) described[type] = DescribeNodes(graph, type, ToIds(std::move(of_type)));
  for (NodeCard* card : cards) {
    const auto found = described[card->type].find(card->id);
    if (found != described[card->type].end()) *card = found->second;
    if (card->reference.empty()) card->reference = card->type + " " + std::to_string(card->id);
  }
}

// Unresolved references file a commit under the id of its first eight digits, which a twin does not have.
Sql OwnerIdOf(const Database& graph, const NodeCard& node) {
  if (node.type != "Commit" || node.id < kFirstTwinId) return node.id;
  return {"(SELECT any({}) FROM {})",
          {CommitIdSql("project_id", "sha"),
           LiveRows(graph, Ontology::Builtin().Node(node.type).table, {"id = {}", {node.id}})}};
}

}  // namespace

std::vector<LinkGroup> LinksOf(const Database& graph, const NodeCard& node, std::uint64_t limit) {
  const Sql is_source("(source_id = {} AND source_kind = {})", {node.id, Sql::Value(node.type)});
  const Sql is_target("(target_id = {} AND target_kind = {})", {node.id, Sql::Value(node.type)});
  const Sql select(
      "SELECT relationship_kind, {0} AS outgoing, count() OVER (PARTITION BY relationship_kind, outgoing), "
      "if(outgoing, target_kind, source_kind) AS type, if(outgoing, target_id, source_id) AS id, link_types, "
      "created_at FROM {1} ORDER BY relationship_kind, outgoing, created_at, type DESC, id "
      "LIMIT {2} BY relationship_kind, outgoing",
      {is_source, LiveRows(graph, EdgeTable(), Sql::Any({is_source, is_target})), limit});
  std::vector<LinkGroup> groups;
  graph.store.ForEachRow(select, [&](const Row& row) {
    const bool outgoing = row.Int(1) != 0;
    if (groups.empty() || groups.back().kind != row.View(0) || groups.back().outgoing != outgoing) {
      groups.push_back({row.Text(0), outgoing, static_cast<std::uint64_t>(row.Int(2))});
    }
    groups.back().links.push_back({{row.Text(3), row.Int(4)}, row.block[5].Texts(row.index), row.Int(6) * kSecond});
  });
  std::vector<NodeCard*> cards;
  for (LinkGroup& group : groups) {
    for (Link& link : group.links) cards.push_back(&link.node);
  }
  Describe(graph, cards);
  return groups;
}

std::vector<UnresolvedReference> UnresolvedOf(const Database& graph, const NodeCard* owner, std::uint64_t limit) {
  const Sql scope = owner == nullptr
                        ? "true"
                        : Sql("owner_id = {} AND owner_kind = {}", {OwnerIdOf(graph, *owner), Sql::Value(owner->type)});
  std::vector<UnresolvedReference> references;
  graph.store.ForEachRow(
      {"SELECT owner_kind, owner_id, note_id, relationship_kind, link_type, reference, reason, wanted_path, created_at "
       "FROM {} ORDER BY traversal_path, created_at, owner_id, note_id, reference LIMIT {}",
       {LiveRows(graph, UnresolvedTable(), scope), limit}},
      [&](const Row& row) {
        references.push_back({owner != nullptr ? *owner : NodeCard{row.Text(0), row.Int(1)}, row.Int(2), row.Text(3),
                              row.Text(4), row.Text(5), row.Text(6), row.Text(7), row.Int(8) * kSecond});
      });
  if (owner != nullptr) return references;
  std::vector<NodeCard*> cards;
  cards.reserve(references.size());
  for (UnresolvedReference& reference : references) cards.push_back(&reference.owner);
  Describe(graph, cards);
  return references;
}

Tally MissingProjects(const Database& graph, std::uint64_t limit) {
  return SelectTally(graph.store,
                     {"SELECT min(wanted_path) AS path, count() AS wanted FROM {} WHERE reason = '{}' AND "
                      "position(wanted_path, '/') > 0 GROUP BY lower(wanted_path) ORDER BY wanted DESC, path LIMIT {}",
                      {LiveRows(graph, UnresolvedTable()), reason::kMissingProject, limit}});
}

std::optional<std::string> BusiestItem(const Database& graph, Id project) {
  const Sql in_project(
      "traversal_path IN (SELECT traversal_path FROM {}) AND relationship_kind IN ('MENTIONS', 'CLOSES') "
      "AND target_kind != 'Commit'",
      {LiveRows(graph, Ontology::Builtin().Node("Project").table, {"id = {}", {project}})});
  NodeCard busiest;
  graph.store.ForEachRow({"SELECT target_kind, target_id FROM {} GROUP BY ALL ORDER BY count() DESC, target_id LIMIT 1",
                          {LiveRows(graph, EdgeTable(), in_project)}},
                         [&](const Row& row) { busiest = {row.Text(0), row.Int(1)}; });
  if (busiest.type.empty()) return std::nullopt;
  Describe(graph, {&busiest});
  return busiest.reference;
}

Tally SelectTally(Store& store, const Sql& select) {
  Tally tally;
  store.ForEachRow(select, [&](const Row& row) { tally.emplace_back(row.Text(0), row.Int(1)); });
  return tally;
}

}  // namespace weft
