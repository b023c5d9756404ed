#include "query/status.h"

#include <algorithm>

#include "index/jobs.h"
#include "index/notes/action_index.h"
#include "index/notes/unresolved.h"
#include "ontology/graph_tables.h"

namespace weft {
namespace {

Tally CountBy(Store& store, const Sql& column, const Sql& rows, const Sql& condition = "true") {
  return SelectTally(store, {"SELECT {0}, count() FROM {1} WHERE {2} GROUP BY {0} ORDER BY count() DESC, {0}",
                             {column, rows, condition}});
}

}  // namespace

GraphSize MeasureGraph(const Database& graph) {
  std::vector<Sql> counts;
  const std::vector<std::string> tables = graph.TableNames();
  for (const NodeType& node : Ontology::Builtin().nodes()) {
    if (std::ranges::count(tables, node.table.name) == 0) continue;
    counts.push_back({"SELECT '{}' AS type, count() AS nodes FROM {}", {node.name, LiveRows(graph, node.table)}});
  }
  return {SelectTally(graph.store, {"SELECT * FROM ({}) WHERE nodes > 0 ORDER BY nodes DESC, type",
                                    {Sql::Join(counts, " UNION ALL ")}}),
          CountBy(graph.store, "relationship_kind", LiveRows(graph, EdgeTable())),
          CountBy(graph.store, "reason", LiveRows(graph, UnresolvedTable()))};
}

Drift MeasureDrift(const Database& lake, const Database& graph) {
  std::vector<std::string> known = {""};
  for (const KnownAction& action : KnownActions()) known.emplace_back(action.name);
  LakeReader reader(lake);
  return {CountBy(lake.store, "action", reader.Live(kNoteMetadata), {"action NOT IN {}", {Sql::Set(known)}}),
          CountBy(graph.store, "reference", LiveRows(graph, UnresolvedTable()),
                  {"reason = '{}'", {reason::kUnknownWording}})};
}

LakeGaps FindGaps(const Database& lake) {
  const LakeReader reader(lake);
  std::set<std::string> wanted = {kEnrolments};
  for (const Pipeline& pipeline : Ontology::Builtin().pipelines()) wanted.merge(TablesReadBy(pipeline));
  // weft's own sources make a table when they first have rows for it.
  const bool own = reader.Exists("weft_instance");
  LakeGaps gaps;
  for (const std::string& table : wanted) {
    if (!reader.Exists(table) && !own) gaps.tables.push_back(table);
    if (reader.Unreadable(table)) gaps.unreadable.push_back(table);
    if (auto absent = reader.AbsentColumns(table); !absent.empty()) gaps.columns[table] = std::move(absent);
  }
  return gaps;
}

}  // namespace weft
