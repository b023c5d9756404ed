#include "index/checkpoints.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/json.h"
#include "base/log.h"
#include "base/text.h"
#include "ontology/graph_tables.h"

namespace weft {
namespace {

using State = Progress::State;

// As a watermark: the row is a tombstone.
constexpr Micros kForgotten = 0;

std::string KeyOf(const Pipeline& pipeline, Id root) {
  return root == kGlobalRoot ? "global." + pipeline.name : fmt::format("ns.{}.{}", root, pipeline.name);
}

// A path is digits and slashes, so it needs no escaping.
std::string CursorAt(const std::string& path) { return fmt::format(R"({{"c":["{}"]}})", path); }

// `c` is the key that a load has reached. With `f`, the run was following changes instead, and has those up to that
// time.
Progress ReadCursor(const std::string& text, Micros watermark) {
  try {
    JsonParser parser;
    const JsonObject cursor = parser.Parse(text);
    const std::vector<std::string_view> key = cursor.Texts("c");
    if (const std::optional<Micros> from = cursor.Time("f")) return {State::kFinished, *from};
    if (!key.empty()) return {State::kLoading, watermark, std::string(key.front().ends_with('/') ? key.front() : "")};
    return {State::kCorrupt};
  } catch (const BadRecord&) {
    return {State::kCorrupt};
  }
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
      version_(graph_.store.Now()),
      pending_(WithVersion(CheckpointTable().columns)) {
  // Tombstones are read too, since a new row must outrank them.
  const Sql select("SELECT key, watermark, _version, _deleted, cursor_values FROM {}",
                   {graph_.Table(CheckpointTable().name)});
  graph_.store.ForEachRow(select, [&](const Row& row) {
    Entry* entry = EntryFor(row.View(0));
    if (entry == nullptr || row.Int(2) < entry->version) return;
    *entry = {row.Int(1), row.Int(2), row.Int(3) == 0 && row.Int(1) > 0, row.View(4) == "null" ? "" : row.Text(4)};
  });
  graph_.store.ForEachRow({"SELECT pipeline, fingerprint, last_error FROM {}", {LiveRows(graph_, PipelineTable())}},
                          [&](const Row& row) {
                            Record& record = pipelines_[row.Text(0)];
                            record.fingerprint = row.Int(1);
                            record.last_error = row.View(2);
                          });
}

Checkpoints::Entry* Checkpoints::EntryFor(std::string_view key) {
  const std::size_t dot = key.rfind('.');
  if (dot == std::string_view::npos) return nullptr;
  const std::string_view scope = key.substr(0, dot), name = key.substr(dot + 1);
  auto found = pipelines_.find(name);
  if (found == pipelines_.end()) found = pipelines_.emplace(name, Record()).first;
  if (scope == "dispatch") return &found->second.dispatch;
  if (scope == "global") return &found->second.roots[kGlobalRoot];
  const Id root = scope.starts_with("ns.") ? ParseInteger(scope.substr(3)).value_or(0) : 0;
  return root > 0 ? &found->second.roots[root] : nullptr;
}

Progress Checkpoints::Interpret(const Record& record, Id root) {
  const auto found = record.roots.find(root);
  if (found == record.roots.end() || !found->second.live) return {};
  const Entry& entry = found->second;
  if (!entry.cursor.empty()) return ReadCursor(entry.cursor, entry.watermark);
  const bool covered = record.dispatch.live && entry.version <= record.dispatch.version;
  return {State::kFinished, covered ? record.dispatch.watermark : entry.watermark};
}

Progress Checkpoints::ProgressOf(const Pipeline& pipeline, Id root) {
  const std::lock_guard lock(mutex_);
  return Interpret(pipelines_[pipeline.name], root);
}

std::string Checkpoints::LastErrorOf(const Pipeline& pipeline) {
  const std::lock_guard lock(mutex_);
  return pipelines_[pipeline.name].last_error;
}

bool Checkpoints::HasRun(const Pipeline& pipeline) {
  const std::lock_guard lock(mutex_);
  return pipelines_[pipeline.name].fingerprint != 0;
}

Plan Checkpoints::PlanFor(const Pipeline& pipeline, Id fingerprint, const NamespaceStates& namespaces,
                          const IndexOptions& options) {
  const std::lock_guard lock(mutex_);
  Record& record = pipelines_[pipeline.name];
  if (std::exchange(record.fingerprint, fingerprint) != fingerprint) {
    for (auto& [root, entry] : record.roots) {
      if (entry.live) Put(KeyOf(pipeline, root), entry, kForgotten);
    }
    pending_records_[pipeline.name] = &record;
  }
  static const NamespaceStates global = {{kGlobalRoot, {.enabled = true}}};
  Plan plan{.since = watermark_, .whole = !options.root};
  for (const auto& [root, state] : pipeline.global() ? global : namespaces) {
    if (!state.enabled || (root != kGlobalRoot && options.root.value_or(root) != root)) continue;
    const Progress progress = Interpret(record, root);
    if (progress.state == State::kCorrupt) {
      Log(fmt::format("warning: the checkpoint {} has a corrupt cursor; deriving its rows again",
                      KeyOf(pipeline, root)));
    }
    const bool usable = progress.state == State::kFinished || !progress.cursor.empty();
    // One that was frozen meanwhile has missed changes.
    if (!usable || state.changed_at > progress.watermark || options.depth != Depth::kFollow) {
      plan.rebuild.push_back(root);
      if (progress.state != State::kNew) Put(KeyOf(pipeline, root), record.roots[root], watermark_, CursorAt(""));
      continue;
    }
    if (progress.state == State::kLoading) plan.resume[root] = progress.cursor;
    plan.update.push_back(root);
    plan.since = std::min(plan.since, progress.watermark);
  }
  for (const auto& [root, state] : pipeline.global() ? global : namespaces) {
    if (state.changed_at > plan.since) plan.switched.push_back(root);
  }
  plan.since = std::min(plan.since - options.overlap, options.since.value_or(INT64_MAX));
  return plan;
}

// A resumed root keeps the watermark that its load began with, until the changes since are followed too.
void Checkpoints::Advance(const Pipeline& pipeline, const Plan& plan, const Range& range) {
  const std::lock_guard lock(mutex_);
  for (const Id root : range.roots) {
    Entry& entry = pipelines_[pipeline.name].roots[root];
    Put(KeyOf(pipeline, root), entry, plan.resume.contains(root) ? entry.watermark : watermark_,
        range.unfinished != 0 && root == range.unfinished ? CursorAt(range.next_path) : "");
  }
}

void Checkpoints::AdvanceWindow(const Pipeline& pipeline, const Plan& plan, Micros followed) {
  const std::lock_guard lock(mutex_);
  Record& record = pipelines_[pipeline.name];
  const std::string cursor = fmt::format(R"({{"c":[],"f":"{}"}})", FormatTime(followed, true));
  for (const Id root : plan.update) {
    if (followed > Interpret(record, root).watermark)
      Put(KeyOf(pipeline, root), record.roots[root], watermark_, cursor);
  }
}

void Checkpoints::Finish(const Pipeline& pipeline, const Plan& plan, bool found_changes) {
  const std::lock_guard lock(mutex_);
  Record& record = pipelines_[pipeline.name];
  const bool covers = plan.whole && !pipeline.global();
  for (const Id root : plan.update) {
    Entry& entry = record.roots[root];
    const bool own_row_counts = !covers || entry.version > record.dispatch.version || !entry.cursor.empty();
    if (found_changes || own_row_counts) Put(KeyOf(pipeline, root), entry, watermark_);
  }
  if (covers) Put("dispatch." + pipeline.name, record.dispatch, watermark_);
  if (!std::exchange(record.last_error, "").empty()) pending_records_[pipeline.name] = &record;
}

void Checkpoints::Fail(const Pipeline& pipeline, const std::string& error) {
  const std::lock_guard lock(mutex_);
  Record& record = pipelines_[pipeline.name];
  record.last_error = FormatTime(watermark_) + ": " + error;
  pending_records_[pipeline.name] = &record;
}

// Versions count on from the time that the pass began, so a row that an operator writes meanwhile outranks them.
void Checkpoints::Put(const std::string& key, Entry& entry, Micros watermark, const std::string& cursor) {
  if (entry.version == version_) ++version_;
  entry = {watermark, std::max(version_, entry.version + 1), watermark != kForgotten, cursor};
  pending_[0].Add(key);
  pending_[1].Add(watermark);
  pending_[2].Add(cursor);
  pending_[3].Add(entry.version);
  pending_[4].Add(entry.live ? 0 : 1);
}

// A new definition is recorded only after the checkpoints of the old one are gone.
void Checkpoints::Save() {
  const std::lock_guard lock(mutex_);
  if (broken_) return;
  // Rows that were lost must not be covered by later ones.
  broken_ = true;
  graph_.store.Insert(graph_.Table(CheckpointTable().name), pending_.columns(), [&] { return pending_.Take(); });
  broken_ = false;
  BlockWriter records(PipelineTable().columns);
  for (const auto& [name, record] : std::exchange(pending_records_, {})) {
    records[0].Add(name);
    records[1].Add(record->fingerprint);
    records[2].Add(record->last_error);
  }
  graph_.store.Insert(graph_.Table(PipelineTable().name), records.columns(), [&] { return records.Take(); });
}

}  // namespace weft
