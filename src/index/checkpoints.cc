#include "index/checkpoints.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"
#include "ontology/graph_tables.h"

namespace weft {
namespace {

std::string KeyOf(const Pipeline& pipeline, Id root) {
  return root == kGlobalRoot ? "global." + pipeline.name : fmt::format("ns.{}.{}", root, pipeline.name);
}

Columns WithVersion(Columns columns) {
  columns.push_back({"_version", "DateTime64(6, 'UTC')"});
  columns.push_back({"_deleted", "Bool"});
  return columns;
}

}  // namespace

Checkpoints::Checkpoints(Database graph, Micros watermark)
    : graph_(std::move(graph)),
      watermark_(watermark),
      started_(graph_.store.Now()),
      pending_(WithVersion(CheckpointTable().columns)),
      pending_definitions_(DefinitionTable().columns) {
  // Tombstones are read too, since a new row must outrank them.
  const Sql select("SELECT key, watermark, _version, _deleted, cursor_values NOT IN ('', 'null') FROM {}",
                   {graph_.Table(CheckpointTable().name)});
  graph_.store.ForEachRow(select, [&](const Row& row) {
    Entry* entry = EntryFor(row.View(0));
    if (entry == nullptr || row.Int(2) < entry->version) return;
    *entry = {row.Int(1), row.Int(2), row.Int(3) == 0 && row.Int(1) > 0, row.Int(4) != 0};
  });
  graph_.store.ForEachRow({"SELECT pipeline, fingerprint FROM {}", {LiveRows(graph_, DefinitionTable())}},
                          [&](const Row& row) { pipelines_[row.Text(0)].fingerprint = row.Int(1); });
}

Checkpoints::Entry* Checkpoints::EntryFor(std::string_view key) {
  const std::vector<std::string_view> parts = Split(key, '.');
  const auto progress = [&](std::size_t part) -> Progress& { return pipelines_[std::string(parts[part])]; };
  if (parts.size() == 2 && parts[0] == "global") return &progress(1).roots[kGlobalRoot];
  if (parts.size() == 2 && parts[0] == "dispatch") return &progress(1).dispatch;
  if (parts.size() != 3) return nullptr;
  if (parts[0] == "dispatch" && parts[2] == "writing") return &progress(1).writing;
  const Id root = ParseInteger(parts[1]).value_or(0);
  return parts[0] == "ns" && root > 0 ? &progress(2).roots[root] : nullptr;
}

Plan Checkpoints::PlanFor(const Pipeline& pipeline, Id fingerprint, const Ids& enabled, Id only_root) {
  const std::lock_guard lock(mutex_);
  Progress& progress = pipelines_[pipeline.name];
  if (progress.fingerprint != fingerprint) {
    for (auto& [root, entry] : progress.roots) {
      if (entry.live) Put(KeyOf(pipeline, root), entry, false);
    }
    pending_definitions_[0].Add(pipeline.name);
    pending_definitions_[1].Add(fingerprint);
  }
  // Interrupted writes can have reached any namespace.
  if (pipeline.global() || progress.writing.live) only_root = 0;

  Plan plan{.since = watermark_, .whole = only_root == 0};
  for (const Id root : pipeline.global() ? Ids{kGlobalRoot} : enabled) {
    const Entry& entry = progress.roots[root];
    const bool finished = entry.live && !entry.interrupted && !progress.writing.live;
    const bool covered = progress.dispatch.live && entry.version <= progress.dispatch.version;
    // A root with a row of its own may have had its first load in a pass that left the others out.
    if (root != kGlobalRoot && (!finished || (!covered && only_root != root))) plan.unsettled.push_back(root);
    if (only_root != 0 && only_root != root) continue;
    (finished ? plan.update : plan.rebuild).push_back(root);
    if (finished) plan.since = std::min(plan.since, covered ? progress.dispatch.watermark : entry.watermark);
  }
  for (const auto& [root, entry] : progress.roots) {
    if (entry.live && root != kGlobalRoot && !Contains(enabled, root)) plan.frozen.push_back(root);
  }
  plan.unsettled = Union(plan.unsettled, plan.frozen);
  return plan;
}

void Checkpoints::BeginWriting(const Pipeline& pipeline) {
  const std::lock_guard lock(mutex_);
  Entry& writing = pipelines_[pipeline.name].writing;
  if (writing.live) return;
  Put("dispatch." + pipeline.name + ".writing", writing, true, R"({"c":[]})");
  Flush();
}

void Checkpoints::Finish(const Pipeline& pipeline, const Plan& plan, bool found_changes) {
  const std::lock_guard lock(mutex_);
  Progress& progress = pipelines_[pipeline.name];
  const bool covers = plan.whole && !pipeline.global();
  for (const Id root : plan.rebuild) Put(KeyOf(pipeline, root), progress.roots[root], true);
  for (const Id root : plan.update) {
    if (found_changes || !covers || Contains(plan.unsettled, root))
      Put(KeyOf(pipeline, root), progress.roots[root], true);
  }
  if (progress.writing.live) Put("dispatch." + pipeline.name + ".writing", progress.writing, false);
  if (!covers) return;
  // Without its checkpoint, a namespace that is enabled again is derived whole.
  for (const Id root : plan.frozen) Put(KeyOf(pipeline, root), progress.roots[root], false);
  Put("dispatch." + pipeline.name, progress.dispatch, true);
}

// Rows take the time that the pass began, so one that an operator writes meanwhile outranks them.
// A tombstone comes just before, to leave room for a live row of the same pass.
void Checkpoints::Put(const std::string& key, Entry& entry, bool live, std::string_view cursor) {
  entry = {watermark_, std::max(started_ - (live ? 0 : 1), entry.version + 1), live, !cursor.empty()};
  pending_[0].Add(key);
  pending_[1].Add(watermark_);
  pending_[2].Add(cursor);
  pending_[3].Add(entry.version);
  pending_[4].Add(live ? 0 : 1);
}

void Checkpoints::Save() {
  const std::lock_guard lock(mutex_);
  Flush();
}

// A new definition is recorded only after the checkpoints of the old one are gone.
void Checkpoints::Flush() {
  graph_.store.Insert(graph_.Table(CheckpointTable().name), pending_.columns(), [&] { return pending_.Take(); });
  graph_.store.Insert(graph_.Table(DefinitionTable().name), pending_definitions_.columns(),
                      [&] { return pending_definitions_.Take(); });
}

}  // namespace weft
