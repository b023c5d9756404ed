#include "index/missing_ends.h"

#include "ontology/graph_tables.h"

namespace weft {

Sql MissingEnds::Scope(const NodeType& type, const Ids& ids, const Ids& roots) const {
  return {"pipeline = '{}' AND kind = '{}' AND {} AND {}",
          {pipeline_.name, type.name, Sql::In("id", ids), Sql::In("namespace_id", roots)}};
}

// Only ever adds, so the scope to compare with is empty.
void MissingEnds::Record(const Selection& selection, const NamedEnds& ends) const {
  if (ends.missing.empty()) return;
  Reconcile(pass_.graph, MissingEndTable(), "false", pass_.lake.store(),
            {"SELECT DISTINCT '{}' AS pipeline, _kind AS kind, _id AS id, {} AS namespace_id FROM ({})",
             {pipeline_.name, RootOfPath("_path"), SelectWaitingOwners(pass_.lake, pipeline_, selection, ends)}});
}

Ids MissingEnds::CameOrWent(const NodeType& type, const Ids& changed, const Ids& roots) {
  if (changed.empty()) return {};
  const Ids existing = pass_.lake.store().SelectIds(
      {"SELECT id {}", {FromExisting(pass_.lake, type, Sql::In("id", changed), pass_.places.TableOfAll())}});
  const Ids arrived = pass_.graph.store.SelectIds(
      {"SELECT id FROM {}", {LiveRows(pass_.graph, MissingEndTable(), Scope(type, existing, roots))}});
  Merge(arrivals_, type, arrived);
  return Union(arrived, Difference(changed, existing));
}

void MissingEnds::ForgetArrivals(const Ids& roots, const NodeSets& still_missing) {
  std::vector<Sql> scopes;
  for (const auto& [type, ids] : Without(std::exchange(arrivals_, {}), still_missing)) {
    scopes.push_back(Scope(*type, ids, roots));
  }
  if (!scopes.empty()) Reconcile(pass_.graph, MissingEndTable(), Sql::Any(scopes), {});
}

}  // namespace weft
