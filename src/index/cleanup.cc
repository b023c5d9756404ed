#include "index/cleanup.h"

#include <fmt/core.h>

#include "base/error.h"
#include "base/text.h"
#include "index/schema_version.h"
#include "ontology/graph_tables.h"
#include "store/lease.h"

namespace weft {

std::map<std::string, std::uint64_t> Cleanup(const Database& graph) {
  {
    const Lease lease(graph);
    Migrate(graph, Ontology::Builtin());
    Staging::DropLeftovers(graph);
  }
  std::map<std::string, std::uint64_t> removed;
  for (const VersionedTable* table : GraphTables(Ontology::Builtin())) {
    const std::string name = graph.Table(table->name);
    const auto count_dead = [&] {
      return graph.store.SelectInt({"SELECT (SELECT count() FROM {0}) - (SELECT count() FROM {0} FINAL)", {name}});
    };
    if (count_dead() == 0) continue;
    // Nothing may be written meanwhile: a row that landed after its tombstone was gone would stay alive.
    const Lease lease(graph, table == &PersonTable() ? kPersonsLease : "");
    const std::int64_t dead = count_dead();
    if (dead == 0) continue;
    graph.store.Execute(
        {"OPTIMIZE TABLE {} FINAL CLEANUP SETTINGS optimize_throw_if_noop = 1, optimize_skip_merged_partitions = 0",
         {name}});
    // The statement can report success and merge nothing.
    if (const std::int64_t left = count_dead(); left > 0) {
      throw Error({.what = fmt::format("{} still has {} after its cleanup", table->name, Counted(left, "dead row")),
                   .fix = "check that ClickHouse has merges running and free disk space, then run cleanup again"});
    }
    removed[table->name] = dead;
  }
  return removed;
}

}  // namespace weft
