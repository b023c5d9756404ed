#include "index/notes/stored_rows.h"

#include <algorithm>

#include "ontology/commit_id.h"
#include "ontology/graph_tables.h"

namespace weft {

void StoredRows::LoadTwins() {
  const Sql twins = LiveRows(pass_.graph, pipeline_.node->table, {"id >= {}", {kFirstTwinId}});
  pass_.graph.store.ForEachRow({"SELECT id, project_id, sha FROM {}", {twins}}, [&](const Row& row) {
    family_of_twin_[row.Int(0)] = FamilyOf(CommitId(row.Int(1), ShaPrefix(row.View(2))));
  });
}

bool StoredRows::LearnTwins(const IdPairs& families_and_ids) {
  const std::size_t before = family_of_twin_.size();
  for (const auto& [family, id] : families_and_ids) {
    if (id >= kFirstTwinId) family_of_twin_[id] = family;
  }
  return family_of_twin_.size() > before;
}

NodeSets StoredRows::WithFamilies(NodeSets owners) const {
  std::vector<Id> families;
  for (const auto& [twin, family] : family_of_twin_) {
    if (Contains(IdsOf(owners, *pipeline_.node), FamilyOf(twin))) families.push_back(family);
  }
  Merge(owners, *pipeline_.node, ToIds(std::move(families)));
  return owners;
}

Id StoredRows::KeyOf(const NodeType& type, Id id) const {
  if (!type.is_commit()) return id;
  const auto twin = family_of_twin_.find(id);
  return twin == family_of_twin_.end() ? FamilyOf(id) : twin->second;
}

// A twin's id has a family key of its own, which no other commit shares.
Ids StoredRows::WithTwins(const NodeType& type, const Ids& keys) const {
  std::vector<Id> twins;
  for (const auto& [twin, family] : family_of_twin_) {
    if (type.is_commit() && Contains(keys, family)) twins.push_back(FamilyOf(twin));
  }
  return Union(keys, ToIds(std::move(twins)));
}

NodeSets StoredRows::WithTwins(NodeSets owners) const {
  for (auto& [type, ids] : owners) ids = WithTwins(*type, ids);
  return owners;
}

// For each type, makes the condition that a column holds the id of one of the nodes.
StoredRows::Matchers StoredRows::MatchersOf(const NodeSets& nodes) const {
  Matchers matchers;
  for (const auto& [type, ids] : nodes) {
    matchers[type] = [commits = type->is_commit(), set = Sql::Set(WithTwins(*type, ids))](const Sql& column) {
      return Sql("{} IN {}", {commits ? FamilySql(column) : column, set});
    };
  }
  return matchers;
}

Sql StoredRows::EdgesTouching(const NodeSets& nodes, bool as_owner) const {
  const Matchers matchers = MatchersOf(nodes);
  // Each set is tested once a column, however many types of edge share it.
  std::map<std::pair<const NodeType*, std::string>, std::vector<const EdgeType*>> types_by_end;
  for (const EdgeType* type : pipeline_.edges) {
    if (as_owner || type->is_relation()) types_by_end[{&type->owner(), type->owner_column()}].push_back(type);
    if (!as_owner || type->is_relation()) types_by_end[{&type->other(), type->other_column()}].push_back(type);
  }
  std::vector<Sql> touching;
  std::vector<const EdgeType*> all_types;
  std::map<std::string, std::set<std::string>> columns_by_kind;
  std::map<bool, Ids> ids_by_commit;
  for (const auto& [end, types] : types_by_end) {
    const auto& [type, column] = end;
    if (!matchers.contains(type)) continue;
    touching.push_back(Sql::All({matchers.at(type)(column), IsOfTypes(types)}));
    all_types.insert(all_types.end(), types.begin(), types.end());
    for (const EdgeType* edge : types) {
      if (!edge->is_relation()) columns_by_kind[edge->kind].insert(column);
    }
    ids_by_commit[type->is_commit()] = Union(ids_by_commit[type->is_commit()], WithTwins(*type, nodes.at(type)));
  }
  // Looking an id up costs more than all else, and most kinds have only one end that matters.
  std::vector<Sql> by_source = {"''"}, one_ended = {"''"}, candidates;
  for (const auto& [kind, columns] : columns_by_kind) {
    if (columns.size() == 1) one_ended.emplace_back("'" + kind + "'");
    if (columns.contains("source_id")) by_source.emplace_back("'" + kind + "'");
  }
  const Sql end("if(relationship_kind IN ({}), source_id, target_id)", {Sql::Join(by_source, ", ")});
  for (const auto& [commits, ids] : ids_by_commit)
    candidates.push_back(Sql::SoughtIn(commits ? FamilySql(end) : end, ids));
  candidates.push_back({"relationship_kind NOT IN ({})", {Sql::Join(one_ended, ", ")}});
  // The engine tests each condition only on the edges that pass those before it.
  return Sql::All({IsOfKinds(all_types), Sql::Any(candidates), Sql::Any(touching)});
}

Sql StoredRows::EdgesOf(const NodeSets* owners) const {
  if (owners != nullptr) return EdgesTouching(*owners, true);
  return IsOfTypes(pipeline_.edges);
}

Sql StoredRows::UnresolvedOf(const NodeSets* owners) const {
  if (owners == nullptr) return "true";
  std::vector<Sql> owned;
  for (const auto& [type, matches] : MatchersOf(*owners)) {
    owned.push_back({"owner_kind = '{}' AND {}", {type->name, matches("owner_id")}});
  }
  return Sql::Any(owned);
}

Sql StoredRows::EndedOf(const NodeSets* owners) const {
  if (owners == nullptr) return "true";
  return {"(source_id IN {0} OR target_id IN {0})", {Sql::Set(IdsOf(*owners, pass_.ontology.Node("WorkItem")))}};
}

Sql StoredRows::CommitsOf(const Ids& families) const {
  return Sql::SoughtIn(FamilySql("id"), WithTwins(*pipeline_.node, families));
}

// Takes the columns of gl_edge's sort key.
void StoredRows::VisitEdge(const Row& row, const EdgeVisitor& visit) const {
  const EdgeType& type = **std::ranges::find_if(pipeline_.edges, [&](const EdgeType* t) {
    return t->kind == row.View(1) && t->from->name == row.View(4) && t->to->name == row.View(5);
  });
  const auto [owner, other] = type.owned_by_source ? std::pair(2, 3) : std::pair(3, 2);
  visit(type, KeyOf(type.owner(), row.Int(owner)), KeyOf(type.other(), row.Int(other)));
}

// Also those that are gone but not yet merged away, since telling them apart would double the cost.
void StoredRows::ForEachEdge(const Sql& condition, const EdgeVisitor& visit) const {
  pass_.graph.store.ForEachRow(
      {"SELECT 0, relationship_kind, source_id, target_id, source_kind, target_kind FROM {} PREWHERE {} "
       "WHERE NOT _deleted",
       {pass_.graph.Table(EdgeTable().name), condition}},
      [&](const Row& row) { VisitEdge(row, visit); });
}

// The tie's family is 0 unless the reference wants a Commit.
void StoredRows::ForEachUnresolved(const Sql& key_condition, const Sql& condition,
                                   const std::function<void(const Tie&)>& visit) const {
  const Sql select("SELECT DISTINCT owner_kind, owner_id, if(wanted_kind = 'Commit', {}, 0) FROM {} WHERE {}",
                   {FamilySql("wanted_id"), LiveRows(pass_.graph, UnresolvedTable(), key_condition), condition});
  pass_.graph.store.ForEachRow(select, [&](const Row& row) {
    if (const NodeType* type = pass_.ontology.FindNode(row.View(0)))
      visit({type, KeyOf(*type, row.Int(1)), row.Int(2)});
  });
}

Ids EndsOf(const IdPairs& pairs) {
  std::vector<Id> ends;
  for (const auto& [first, second] : pairs) ends.insert(ends.end(), {first, second});
  return ToIds(std::move(ends));
}

IdPairs StoredRows::Ended(const Sql& condition) const {
  IdPairs pairs;
  pass_.graph.store.ForEachRow({"SELECT least(source_id, target_id), greatest(source_id, target_id) FROM {}",
                                {LiveRows(pass_.graph, EndedRelationTable(), condition)}},
                               [&](const Row& row) { pairs.emplace_back(row.Int(0), row.Int(1)); });
  return pairs;
}

void StoredRows::AddEnded(const Sql& condition, NodeSets& items) const {
  for (const Id item : EndsOf(Ended(condition))) items[&pass_.ontology.Node("WorkItem")].push_back(item);
}

StoredRows::Named StoredRows::NamedBy(const NodeSets& owners) const {
  IdPairs relations = Ended(EndedOf(&owners));
  std::vector<Id> families;
  const EdgeVisitor visit = [&](const EdgeType& type, Id owner, Id other) {
    if (type.is_relation()) relations.emplace_back(std::minmax(owner, other));
    if (type.other().is_commit()) families.push_back(other);
  };
  auto edges = std::make_unique<StoredKeys>(pass_.graph, EdgeTable(), EdgesOf(&owners),
                                            [&](const Row& row) { VisitEdge(row, visit); });
  ForEachUnresolved(UnresolvedOf(&owners), "wanted_kind = 'Commit' AND wanted_id != 0",
                    [&](const Tie& tie) { families.push_back(tie.family); });
  return {ToIds(std::move(families)), std::move(relations), std::move(edges)};
}

NodeSets StoredRows::Naming(const NodeSets& ends) const {
  NodeSets owners;
  if (ends.empty()) return owners;
  ForEachEdge(EdgesTouching(ends, false), [&](const EdgeType& type, Id owner, Id other) {
    owners[&type.owner()].push_back(owner);
    if (type.is_relation()) owners[&type.other()].push_back(other);
  });
  AddEnded(EndedOf(&ends), owners);
  return Sorted(std::move(owners));
}

std::vector<StoredRows::Tie> StoredRows::EdgesTo(const Ids& families) const {
  std::vector<Tie> ties;
  if (families.empty()) return ties;
  ForEachEdge(EdgesTouching({{pipeline_.node, families}}, false),
              [&](const EdgeType& type, Id owner, Id family) { ties.push_back({&type.owner(), owner, family}); });
  return ties;
}

std::vector<StoredRows::Tie> StoredRows::UnresolvedTo(const Ids& families) const {
  std::vector<Tie> ties;
  if (families.empty()) return ties;
  ForEachUnresolved("true", {"wanted_kind = 'Commit' AND {} IN {}", {FamilySql("wanted_id"), Sql::Set(families)}},
                    [&](const Tie& tie) { ties.push_back(tie); });
  return ties;
}

NodeSets StoredRows::Waiting(const Sql& condition) const {
  NodeSets owners;
  ForEachUnresolved("true", condition, [&](const Tie& tie) { owners[tie.type].push_back(tie.owner); });
  return Sorted(std::move(owners));
}

NodeSets StoredRows::OwnersUnder(const Sql& paths) const {
  NodeSets owners;
  ForEachEdge(Sql::All({paths, EdgesOf(nullptr)}),
              [&](const EdgeType& type, Id owner, Id /*other*/) { owners[&type.owner()].push_back(owner); });
  ForEachUnresolved(paths, "true", [&](const Tie& tie) { owners[tie.type].push_back(tie.owner); });
  AddEnded(paths, owners);
  for (const auto& [family, id] : Commits(paths).families_and_ids) owners[pipeline_.node].push_back(family);
  return Sorted(std::move(owners));
}

StoredRows::Found StoredRows::Commits(const Sql& condition) const {
  Found found;
  found.keys = std::make_unique<StoredKeys>(pass_.graph, pipeline_.node->table, condition, [&](const Row& row) {
    found.families_and_ids.emplace_back(KeyOf(*pipeline_.node, row.Int(2)), row.Int(2));
  });
  return found;
}

Ids StoredRows::Contested(const Found& stored, const BlockSource& draft) const {
  std::vector<Id> held, differing;
  for (const auto& [family, id] : stored.families_and_ids) held.push_back(family);
  if (held.empty()) return {};
  stored.keys->Reconcile("true", {draft}, [&](const Sql& rows) {
    const Sql select("SELECT if(_wanted = 0, id, {}) FROM {}", {CommitIdSql("project_id", "sha"), rows});
    for (const Id id : pass_.graph.store.SelectIds(select)) differing.push_back(KeyOf(*pipeline_.node, id));
  });
  return Intersection(ToIds(std::move(held)), ToIds(std::move(differing)));
}

}  // namespace weft
