#include "query/edges.h"

#include <algorithm>

#include "ontology/graph_tables.h"
#include "query/edge_directory.h"

namespace weft {
namespace {

// The nodes at one end of some edge types.
struct Ends {
  std::set<const EdgeType*> types;
  std::map<std::string, std::vector<Id>> ids;  // By node type.
  std::vector<std::string> paths;

  [[nodiscard]] Sql Kinds() const { return IsOfKinds({types.begin(), types.end()}); }
  [[nodiscard]] Sql AnyId(const char* end) const {
    std::vector<Id> all;
    for (const auto& [type, of_type] : ids) all.insert(all.end(), of_type.begin(), of_type.end());
    return IsAmong(end, std::move(all));
  }
  [[nodiscard]] Sql Exactly(const char* end) const {
    std::vector<Sql> each;
    for (const auto& [type, of_type] : ids)
      each.push_back({"{}_kind = '{}' AND {}", {end, type, ids.size() == 1 ? "true" : IsAmong(end, of_type)}});
    return Sql::Any(each);
  }
  // A comparison is several times quicker than a set.
  static Sql IsAmong(const char* end, std::vector<Id> values) {
    const Ids sorted = ToIds(std::move(values));
    if (sorted.size() > 4) return {"{}_id IN {}", {end, Sql::Set(sorted)}};
    std::vector<Sql> each;
    for (const Id id : sorted) each.push_back({"{}_id = {}", {end, id}});
    return Sql::Any(each);
  }
};

Ends Gather(const std::vector<NodeCard>& nodes, const EdgeTypes& types, bool as_source, bool placed) {
  Ends ends;
  for (const NodeCard& node : nodes) {
    bool takes_part = false;
    for (const EdgeType* type : types) {
      if ((as_source ? type->from : type->to)->name != node.type) continue;
      if ((type->owned_by_source == as_source && !node.path.empty()) != placed) continue;
      ends.types.insert(type);
      takes_part = true;
    }
    if (!takes_part) continue;
    ends.ids[node.type].push_back(node.id);
    ends.paths.push_back(node.path);
  }
  return ends;
}

// Nothing known, where looking up would not pay.
EdgeDirectory::Hints HintsFor(const NodeReader& reader, const std::vector<NodeCard>& nodes) {
  constexpr std::size_t kMostLookups = 2000;
  const bool covered = std::ranges::all_of(nodes, EdgeDirectory::Covers, &NodeCard::type);
  if (reader.directory() == nullptr || !covered || nodes.size() > kMostLookups) return {.has_all_parts = false};
  std::vector<Id> ids(nodes.size());
  std::ranges::transform(nodes, ids.begin(), &NodeCard::id);
  return reader.directory()->Find(reader.graph().store, ids);
}

}  // namespace

bool IsHub(const std::string& type) {
  static const std::set<std::string> hubs = {"User", "Project", "Group", "Label", "Milestone", "Runner", "Environment"};
  return hubs.contains(type);
}

EdgeTypes EdgeTypesOf(const std::set<std::string>& kinds) {
  EdgeTypes types;
  for (const EdgeType& type : Ontology::Builtin().edges()) {
    if (kinds.empty() || kinds.contains(type.kind)) types.push_back(&type);
  }
  return types;
}

const EdgeType* FindEdgeType(std::string_view kind, std::string_view from, std::string_view to) {
  for (const EdgeType& type : Ontology::Builtin().edges()) {
    if (type.kind == kind && type.from->name == from && type.to->name == to) return &type;
  }
  return nullptr;
}

Sql EdgesAround(const NodeReader& reader, const std::vector<NodeCard>& nodes, const EdgeTypes& types,
                const NodeCard* other) {
  const Sql versions(
      "SELECT traversal_path, relationship_kind, source_id, target_id, source_kind, target_kind, link_types AS _types, "
      "created_at AS _time, _version, _deleted AS _gone FROM {} PREWHERE ",
      {reader.graph().Table(EdgeTable().name)});
  const EdgeDirectory::Hints hints = HintsFor(reader, nodes);
  std::vector<Sql> known;
  for (const std::string& part : hints.parts) known.push_back(Sql::Value(part));
  const Sql in_other_parts = known.empty() ? "true" : Sql("_part NOT IN ({})", {Sql::Join(known, ", ")});
  std::vector<Sql> selects, lookups;
  for (const bool as_source : {true, false}) {
    const char* end = as_source ? "source" : "target";
    const Sql far = other == nullptr ? "true"
                                     : Sql("{0}_id = {1} AND {0}_kind = '{2}'",
                                           {as_source ? "target" : "source", other->id, other->type});
    if (const Ends own = Gather(nodes, types, as_source, true); !own.types.empty())
      lookups.push_back(Sql::All({InPaths(own.paths), own.AnyId(end), own.Kinds(), own.Exactly(end), far}));
    const Ends rest = Gather(nodes, types, as_source, false);
    if (rest.types.empty()) continue;
    if (!hints.paths.empty())
      lookups.push_back(Sql::All({InPaths(hints.paths), rest.AnyId(end), rest.Kinds(), rest.Exactly(end), far}));
    if (hints.has_all_parts) continue;
    // The kind goes first, since it is the smallest column and often rules out whole blocks.
    selects.push_back({"{}{} AND {} WHERE {} AND {} AND {}",
                       {versions, rest.Kinds(), rest.AnyId(end), in_other_parts, rest.Exactly(end), far}});
  }
  if (!lookups.empty() || selects.empty()) selects.push_back({"{}{}", {versions, Sql::Any(lookups)}});
  // FINAL would merge every block that the scan touches. Grouping the few versions found gives the same rows.
  return {
      "(SELECT traversal_path, relationship_kind, source_id, target_id, source_kind, target_kind, "
      "argMax(_types, _version) AS link_types, argMax(ifNull(toInt64(_time), 0), _version) AS created_at FROM ({}) "
      "GROUP BY {} HAVING NOT argMax(_gone, _version))",
      {Sql::Join(selects, " UNION ALL "), Sql::Join({EdgeTable().sort_key.begin(), EdgeTable().sort_key.end()}, ", ")}};
}

std::vector<Edge> ReadEdges(const Database& graph, const Sql& edges, std::uint64_t limit) {
  std::vector<Edge> read;
  graph.store.ForEachRow(
      {"SELECT relationship_kind, source_kind, source_id, target_kind, target_id, link_types, created_at, "
       "traversal_path FROM {} ORDER BY created_at, 1, 2, 3, 4, 5 LIMIT {}",
       {edges, limit}},
      [&](const Row& row) {
        const EdgeType* type = FindEdgeType(row.View(0), row.View(1), row.View(3));
        if (type == nullptr) return;
        Edge& edge = read.emplace_back(Edge{type,
                                            {row.Text(1), row.Int(2)},
                                            {row.Text(3), row.Int(4)},
                                            row.block[5].Texts(row.index),
                                            row.Int(6) * kSecond});
        (type->owned_by_source ? edge.source : edge.target).path = row.Text(7);
      });
  return read;
}

void DescribeEnds(NodeReader& nodes, std::vector<Edge>& edges) {
  std::vector<NodeCard*> cards;
  for (Edge& edge : edges) cards.insert(cards.end(), {&edge.source, &edge.target});
  nodes.Describe(cards);
}

}  // namespace weft
