#include "index/lost_tables.h"

#include "ontology/graph_tables.h"
#include "store/block_writer.h"

namespace weft {

void FindLostTables(std::vector<Job>& jobs, const LakeReader& lake, const Database& graph) {
  const VersionedTable& table = FilledTablesTable();
  std::set<std::string> filled;
  graph.store.ForEachRow({"SELECT name FROM {}", {graph.Table(table.name)}},
                         [&](const Row& row) { filled.insert(row.Text(0)); });
  BlockWriter added(table.columns);
  for (Job& job : jobs) {
    for (const std::string& name : job.tables) {
      if (lake.Size(name) == 0 && filled.contains(name)) job.lost.insert(name);
      if (lake.Size(name) > 0 && filled.insert(name).second) added[0].Add(name);
    }
  }
  graph.store.Insert(graph.Table(table.name), table.columns, [&] { return added.Take(); });
}

}  // namespace weft
