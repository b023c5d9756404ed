#include <fmt/core.h>

#include <algorithm>
#include <random>

#include "base/text.h"
#include "bench/benchmarks.h"
#include "bench/report.h"
#include "bench/synthetic_lake.h"
#include "index/indexer.h"
#include "index/namespaces.h"
#include "index/notes/directory.h"
#include "index/notes/node_index.h"
#include "notes/parser.h"
#include "support/server.h"

namespace weft {
namespace {

constexpr int kBatch = 1000;

void BenchParser(const Database& lake) {
  std::string bodies;
  std::vector<std::pair<Action, std::size_t>> notes;
  lake.store.ForEachRow(
      {"SELECT action, note FROM {} AS n JOIN {} AS m ON note_id = n.id WHERE n.id <= 500000 ORDER BY n.id",
       {lake.Table("siphon_notes"), lake.Table("siphon_system_note_metadata")}},
      [&](const Row& row) {
        notes.emplace_back(FindAction(row.View(0)), row.View(1).size());
        bodies += row.View(1);
      });
  NoteParser parser;
  for (const bool with_actions : {true, false}) {
    std::size_t references = 0;
    const double seconds = MedianSeconds([&] {
      const char* body = bodies.data();
      for (const auto& [action, size] : notes) {
        references += parser.Parse(with_actions ? action : kNoAction, {body, size}).references.size();
        body += size;
      }
    });
    Require(references > notes.size(), "the parser found too few references");
    const double each = seconds / static_cast<double>(notes.size());
    Report(with_actions ? "1 parser" : "  body alone",
           fmt::format("{:.1f} ns a note, {:.1f}M notes/s on one core", each * 1e9, 1e-6 / each), "0.5M notes/s a core",
           1 / each >= 500'000);
  }
}

// Each round starts cold, as a pass does.
void BenchLookups(const Database& database) {
  LakeReader lake(database);
  const Ids enabled = EnabledRoots(lake);
  const Places places(lake, enabled);
  std::minstd_rand random(1);
  std::vector<std::string> paths;
  database.store.ForEachRow({"SELECT path FROM {} WHERE source_type = 'Project'", {database.Table(kRoutes)}},
                            [&](const Row& row) { paths.push_back(row.Text(0)); });
  std::vector<PlaceIndex> found;
  const double routes = MedianSeconds([&] {
    Directory directory(lake, places);
    found.clear();
    for (int i = 0; i < kBatch; ++i) {
      const Reference reference{.kind = RefKind::kMergeRequest, .path = paths[random() % paths.size()]};
      found.push_back(directory.Resolve(0, reference, 0, false).places.at(0));
    }
  });
  Report("2 route lookup", fmt::format("{:.1f} ms for 1,000 paths among {}", routes * 1e3, WithCommas(paths.size())),
         "50 ms a batch", routes <= 0.05);

  const Pass pass{Ontology::Builtin(), lake, database, enabled, places};
  const NodeType& type = pass.ontology.Node("WorkItem");
  const double items = MedianSeconds([&] {
    NodeIndex nodes(pass);
    for (const PlaceIndex place : found) nodes.Want(type, place, static_cast<std::int32_t>(2 + random() % 20));
    nodes.Fetch();
    Require(!nodes.Loaded(type).empty(), "the lookup found nothing");
  });
  Report("3 item lookup",
         fmt::format("{:.1f} ms for 1,000 items among {}", items * 1e3, WithCommas(lake.Size(type.source))),
         "50 ms a batch", items <= 0.05);
}

void BenchPass(Server& server, const Database& graph, std::int64_t notes) {
  long peak_kib = 0;
  const double seconds = MedianSeconds(
      [&] {
        const Outcome run =
            Process({Built("weft"), "--clickhouse", server.url(), "index", "--only", "SystemNote"}).Wait();
        Require(run.status == 0, run.err);
        peak_kib = std::max(peak_kib, run.peak_kib);
      },
      [&] { graph.store.Execute("DROP DATABASE IF EXISTS " + graph.name + " SYNC"); });
  Report("4 whole pass", fmt::format("{:.2f} s for {}, in {} MiB", seconds, Counted(notes, "note"), peak_kib / 1024),
         "10 min for 6.7M notes", seconds <= 600.0 * static_cast<double>(notes) / 6.7e6);
}

void BenchDensity(const Database& lake, const Database& with_notes) {
  const Database without{lake.store, "without_notes"};
  Index(lake, without, {.only = {"SystemNote"}, .notes = {.enabled = false}});
  for (const auto& [name, other, factor] :
       {std::tuple("5 edge density", "WorkItem", 3), std::tuple("", "MergeRequest", 10)}) {
    const auto count = [&, type = other](const Database& graph) {
      return graph.store.SelectInt(
          {"SELECT count() FROM {} FINAL WHERE arraySort([source_kind, target_kind]) = ['MergeRequest', '{}']",
           {graph.Table("gl_edge"), type}});
    };
    const std::int64_t before = count(without), after = count(with_notes);
    Report(name,
           fmt::format("MergeRequest-{}: {} without notes, {} with", other, WithCommas(before), WithCommas(after)),
           fmt::format("{}x as many", factor), after >= factor * std::max<std::int64_t>(before, 1));
  }
}

}  // namespace

void BenchNotes(const Scale& scale) {
  const std::int64_t notes = scale.notes;
  Server server;
  const Database lake{server.store(), "lake"}, graph{server.store(), "graph"};
  FillSyntheticLake(lake, notes);
  fmt::print("The data is synthetic, so edge density reflects the generator's mix. Times are medians of {}.\n\n",
             kRounds);
  BenchParser(lake);
  BenchLookups(lake);
  BenchPass(server, graph, notes);
  BenchDensity(lake, graph);
}

}  // namespace weft
