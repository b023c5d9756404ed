#include "query/links.h"

#include <algorithm>

#include "index/notes/unresolved.h"
#include "ontology/commit_id.h"
#include "ontology/graph_tables.h"
#include "query/edges.h"

namespace weft {
namespace {

// Unresolved references file a commit under the id of its first eight digits, which a twin does not have.
Sql OwnerIdOf(const Database& graph, const NodeCard& node) {
  if (node.type != "Commit" || node.id < kFirstTwinId) return node.id;
  return {"(SELECT any({}) FROM {})",
          {CommitIdSql("project_id", "sha"),
           LiveRows(graph, Ontology::Builtin().Node(node.type).table, {"id = {}", {node.id}})}};
}

}  // namespace

std::vector<LinkGroup> LinksOf(NodeReader& nodes, const NodeCard& node, const LinkFilter& filter) {
  const Sql select(
      "SELECT relationship_kind, source_id = {} AND source_kind = '{}' AS outgoing, "
      "count() OVER (PARTITION BY relationship_kind, outgoing), if(outgoing, target_kind, source_kind) AS type, "
      "if(outgoing, target_id, source_id) AS id, link_types, created_at, traversal_path FROM {} WHERE {} "
      "ORDER BY relationship_kind, outgoing, created_at, type DESC, id LIMIT {}, {} BY relationship_kind, outgoing",
      {node.id, node.type, EdgesAround(nodes, {node}, EdgeTypesOf(filter.kinds)),
       filter.outgoing ? Sql("outgoing = {}", {*filter.outgoing}) : "true", filter.offset, filter.limit});
  std::vector<LinkGroup> groups;
  nodes.graph().store.ForEachRow(select, [&](const Row& row) {
    const bool outgoing = row.Int(1) != 0;
    const EdgeType* type = outgoing ? FindEdgeType(row.View(0), node.type, row.View(3))
                                    : FindEdgeType(row.View(0), row.View(3), node.type);
    if (type == nullptr) return;
    if (groups.empty() || groups.back().kind != row.View(0) || groups.back().outgoing != outgoing) {
      groups.push_back({row.Text(0), outgoing, static_cast<std::uint64_t>(row.Int(2))});
    }
    const NodeCard other{
        .type = row.Text(3), .id = row.Int(4), .path = type->owned_by_source != outgoing ? row.Text(7) : ""};
    groups.back().links.push_back({other, row.block[5].Texts(row.index), row.Int(6) * kSecond});
  });
  std::ranges::sort(groups, {}, [](const LinkGroup& g) {
    return std::tie(Ontology::Builtin().kinds().at(g.kind).order, g.kind, g.outgoing);
  });
  std::vector<NodeCard*> cards;
  for (LinkGroup& group : groups) {
    for (Link& link : group.links) cards.push_back(&link.node);
  }
  nodes.Describe(cards);
  return groups;
}

std::vector<UnresolvedReference> UnresolvedOf(const Database& graph, const NodeCard* owner, std::uint64_t limit) {
  const Sql scope = owner == nullptr ? "true"
                                     : Sql("{} AND owner_kind = {} AND owner_id = {}",
                                           {owner->path.empty() ? "true" : InPaths({owner->path}),
                                            Sql::Value(owner->type), OwnerIdOf(graph, *owner)});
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
  NodeReader(graph).Describe(cards);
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
  NodeReader(graph).Describe({&busiest});
  return busiest.reference;
}

}  // namespace weft
