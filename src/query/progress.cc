#include "query/progress.h"

#include <fmt/core.h>

#include <array>

#include "index/jobs.h"
#include "index/notes/directory.h"
#include "ontology/extraction.h"
#include "store/lease.h"

namespace weft {
namespace {

// The checks of a namespace that is not being indexed, in the order to make them.
std::string ProblemOf(LakeReader& lake, Id root, bool enrolled, const std::string& path) {
  if (!lake.Exists(kEnrolments)) return fmt::format("the lake has no table {}", kEnrolments);
  if (!enrolled) return fmt::format("{} has no live row for it; enable it in GitLab", kEnrolments);
  if (path.empty())
    return fmt::format("it is enrolled, but {} has no live row for it; check that Siphon replicates namespaces",
                       kNamespacePaths);
  return fmt::format("its path is {}, not <organization>/{}/; enable its top-level group instead", path, root);
}

Tally CountUnplaced(LakeReader& lake) {
  const Sql known("(SELECT id FROM {0} WHERE {2} UNION ALL SELECT -id FROM {1} WHERE {2})",
                  {lake.Live(kProjectPaths), lake.Live(kNamespacePaths), "traversal_path != '0/'"});
  Tally unplaced;
  for (const NodeType& type : Ontology::Builtin().nodes()) {
    if (type.place.empty() || lake.Size(type.source) == 0) continue;
    const auto count = lake.store().SelectInt(
        {"SELECT count() {} AND {} NOT IN {}", {FromNodeRows(lake, type, {}, ""), type.place, known}});
    if (count > 0) unplaced.emplace_back(type.name, count);
  }
  return unplaced;
}

class ProgressReader {
 public:
  ProgressReader(const Database& lake, const Database& graph)
      : now_(lake.store.Now()), lake_(lake), checkpoints_(graph, now_) {}

  LakeReader& lake() { return lake_; }

  std::vector<PipelineProgress> Of(Id root) {
    std::vector<PipelineProgress> all;
    for (const Pipeline& pipeline : Ontology::Builtin().pipelines()) {
      if (pipeline.global() != (root == kGlobalRoot)) continue;
      if (checkpoints_.FingerprintOf(pipeline) == 0 && !HasInput(lake_, pipeline)) {
        all.push_back({pipeline.name, "no data"});
        continue;
      }
      const Progress progress = checkpoints_.ProgressOf(pipeline, root);
      const bool behind = progress.state == Progress::State::kFinished && ChangedSince(pipeline, progress.watermark);
      static constexpr std::array kStates = {"not started", "loading", "corrupt cursor", "current", "loading"};
      all.push_back({pipeline.name, behind ? "behind" : kStates[static_cast<int>(progress.state)], progress.watermark,
                     behind || (progress.state != Progress::State::kFinished && progress.watermark != 0)
                         ? now_ - progress.watermark
                         : 0,
                     checkpoints_.LastErrorOf(pipeline)});
    }
    return all;
  }

 private:
  bool ChangedSince(const Pipeline& pipeline, Micros watermark) {
    const auto [known, is_new] = changed_.try_emplace({&pipeline, watermark});
    if (!is_new) return known->second;
    return known->second = !lake_.CountArrivals(TablesReadBy(pipeline), {watermark}).empty();
  }

  Micros now_;
  LakeReader lake_;
  Checkpoints checkpoints_;
  std::map<std::pair<const Pipeline*, Micros>, bool> changed_;
};

}  // namespace

IndexingProgress ReadProgress(const Database& lake_database, const Database& graph, std::optional<Id> root) {
  ProgressReader reader(lake_database, graph);
  LakeReader& lake = reader.lake();
  const Ids enabled = EnabledRoots(lake);
  const Ids enrolled = lake.store().SelectIds({"SELECT root_namespace_id FROM {}", {lake.Live(kEnrolments)}});
  Ids remembered;
  for (const auto& [id, state] : ReadNamespaceStates(graph)) remembered.push_back(id);
  const Ids roots = root ? Ids{*root} : Union(enrolled, remembered);
  const auto texts = [&](const Sql& select) {
    std::map<Id, std::string> found;
    lake.store().ForEachRow(select, [&](const Row& row) { found[row.Int(0)] = row.View(1); });
    return found;
  };
  auto paths =
      texts({"SELECT id, traversal_path FROM {}", {lake.Live(kNamespacePaths, {"id IN {}", {Sql::Set(roots)}})}});
  auto names = texts({"SELECT source_id, path FROM {}",
                      {lake.Live(kRoutes, {"source_type = 'Namespace' AND source_id IN {}", {Sql::Set(roots)}})}});
  const std::map<Id, Purge> purges = ReadPurges(graph);

  IndexingProgress progress{.writer_at_work = Lease::IsHeld(graph), .unplaced = CountUnplaced(lake)};
  if (!root) progress.namespaces.push_back({.pipelines = reader.Of(kGlobalRoot)});
  for (const Id id : roots) {
    NamespaceProgress& entry = progress.namespaces.emplace_back(NamespaceProgress{id, names[id]});
    if (Contains(enabled, id)) {
      entry.pipelines = reader.Of(id);
      continue;
    }
    entry.problem = ProblemOf(lake, id, Contains(enrolled, id), paths[id]);
    if (const auto purge = purges.find(id); purge != purges.end()) {
      entry.purge_due = purge->second.due;
      entry.purged = purge->second.done;
    }
  }
  return progress;
}

}  // namespace weft
