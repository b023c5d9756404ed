#include "index/checkpoints.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/json.h"
#include "base/text.h"
#include "ontology/graph_tables.h"

namespace weft {
namespace {

using State = Progress::State;

// As a watermark: the row is a tombstone.
constexpr Micros kForgotten = 0;

// A path is digits and slashes, so it needs no escaping.
std::string CursorAt(const std::string& path) { return fmt::format(R"({{"c":["{}"]}})", path); }

std::string PartName(std::size_t part, std::size_t count) { return fmt::format("p{}of{}", part, count); }

// `c` is the key that a load has reached. With `f`, the run was following changes instead, and has those up to that
// time. With `p`, the load is split into parts that start at those paths.
Progress ReadCursor(const std::string& text, Micros watermark) {
  try {
    JsonParser parser;
    const JsonObject cursor = parser.Parse(text);
    const std::vector<std::string_view> key = cursor.Texts("c"), starts = cursor.Texts("p");
    if (const std::optional<Micros> from = cursor.Time("f")) return {State::kFinished, *from};
    if (key.empty()) return {State::kCorrupt};
    Progress progress{starts.empty() ? State::kLoading : State::kSplit, watermark,
                      std::string(key.front().ends_with('/') ? key.front() : ""), starts.size()};
    for (std::size_t i = 0; i < starts.size(); ++i) {
      progress.parts[i] = {std::string(starts[i]), std::string(i + 1 < starts.size() ? starts[i + 1] : "")};
    }
    return progress;
  } catch (const BadRecord&) {
    return {State::kCorrupt};
  }
}

std::string Packed(const Ids& ids) { return {reinterpret_cast<const char*>(ids.data()), ids.size() * sizeof(Id)}; }

Ids Unpacked(const std::string& bytes) {
  std::vector<Id> ids(bytes.size() / sizeof(Id));
  bytes.copy(reinterpret_cast<char*>(ids.data()), ids.size() * sizeof(Id));
  return ToIds(std::move(ids));
}

Columns WithVersion(Columns columns) {
  columns.push_back({"_version", "DateTime64(6, 'UTC')"});
  columns.push_back({"_deleted", "Bool"});
  return columns;
}

}  // namespace

std::string KeyOf(const Pipeline& pipeline, Id root) {
  return root == kGlobalRoot ? "global." + pipeline.name : fmt::format("ns.{}.{}", root, pipeline.name);
}

Checkpoints::Checkpoints(Database graph, Micros watermark, const std::string& only)
    : graph_(std::move(graph)),
      watermark_(watermark),
      version_(graph_.store.Now()),
      pending_(WithVersion(CheckpointTable().columns)) {
  // Tombstones are read too, since a new row must outrank them.
  const Sql select("SELECT key, watermark, _version, _deleted, cursor_values FROM {} WHERE position(key, '{}') > 0",
                   {graph_.Table(CheckpointTable().name), "." + only});
  graph_.store.ForEachRow(select, [&](const Row& row) {
    Entry* entry = EntryFor(row.View(0));
    if (entry == nullptr || row.Int(2) < entry->version) return;
    const bool live = row.Int(3) == 0 && row.Int(1) > 0;
    *entry = {row.Int(1), row.Int(2), live, live, row.View(4) == "null" ? "" : row.Text(4)};
  });
  graph_.store.ForEachRow({"SELECT pipeline, fingerprint, last_error, finished_at, finished_batches FROM {}",
                           {LiveRows(graph_, PipelineTable(), {"startsWith(pipeline, '{}')", {only}})}},
                          [&](const Row& row) {
                            Record& record = pipelines_[row.Text(0)];
                            record.fingerprint = row.Int(1);
                            record.last_error = row.View(2);
                            record.finished_at = row.Int(3);
                            record.finished_batches = row.View(4);
                          });
}

Checkpoints::Entry* Checkpoints::EntryFor(std::string_view key) {
  const std::vector<std::string_view> words = Split(key, '.');
  const Id root = words.size() > 2 && words[0] == "ns" ? ParseInteger(words[1]).value_or(0) : 0;
  if (root <= 0 && words.size() != 2) return nullptr;
  const std::string_view name = words[root > 0 ? 2 : 1];
  auto found = pipelines_.find(name);
  if (found == pipelines_.end()) found = pipelines_.emplace(name, Record()).first;
  Record& record = found->second;
  if (root > 0) return words.size() == 3 ? &record.roots[root] : &record.parts[root][std::string(words[3])];
  if (words[0] == "global") return &record.roots[kGlobalRoot];
  return words[0] == "dispatch" ? &record.dispatch : words[0] == "task" ? &record.task : nullptr;
}

Progress Checkpoints::Interpret(const Record& record, Id root) {
  const auto found = record.roots.find(root);
  if (found == record.roots.end() || !found->second.live) return {};
  const Entry& entry = found->second;
  if (entry.cursor.empty()) {
    const bool covered = record.dispatch.live && entry.version <= record.dispatch.version;
    return {State::kFinished, covered ? record.dispatch.watermark : entry.watermark};
  }
  Progress progress = ReadCursor(entry.cursor, entry.watermark);
  if (progress.state != State::kSplit || !record.parts.contains(root)) return progress;
  for (std::size_t part = 0; part < progress.part_count; ++part) {
    const auto own = record.parts.at(root).find(PartName(part, progress.part_count));
    // A part's row counts only for the load that has its watermark.
    if (own == record.parts.at(root).end() || !own->second.live || own->second.watermark != entry.watermark) continue;
    std::string& start = progress.parts[part].start;
    start = std::max(start, ReadCursor(own->second.cursor, 0).cursor);
    if (own->second.cursor.empty()) progress.parts.erase(part);
  }
  return progress.parts.empty() ? Progress{State::kFinished, entry.watermark} : progress;
}

Progress Checkpoints::ProgressOf(const Pipeline& pipeline, Id root) {
  const std::lock_guard lock(mutex_);
  return Interpret(pipelines_[pipeline.name], root);
}

std::string Checkpoints::LastErrorOf(const Pipeline& pipeline) {
  const std::lock_guard lock(mutex_);
  return pipelines_[pipeline.name].last_error;
}

Id Checkpoints::FingerprintOf(const Pipeline& pipeline) {
  const std::lock_guard lock(mutex_);
  return pipelines_[pipeline.name].fingerprint;
}

Progress Checkpoints::TaskOf(const std::string& name) {
  const std::lock_guard lock(mutex_);
  const Entry& entry = pipelines_[name].task;
  if (!entry.live) return {};
  return {.watermark = entry.watermark, .cursor = entry.cursor.empty() ? "" : ReadCursor(entry.cursor, 0).cursor};
}

void Checkpoints::RecordTask(const std::string& name, Micros began, const std::string& cursor) {
  const std::lock_guard lock(mutex_);
  Put("task." + name, pipelines_[name].task, began, cursor.empty() ? "" : CursorAt(cursor));
}

Plan Checkpoints::PlanFor(const Pipeline& pipeline, Id fingerprint, const NamespaceStates& namespaces,
                          const IndexOptions& options) {
  const std::lock_guard lock(mutex_);
  Record& record = pipelines_[pipeline.name];
  if (std::exchange(record.fingerprint, fingerprint) != fingerprint) {
    for (auto& [root, entry] : record.roots) {
      if (entry.live) Put(KeyOf(pipeline, root), entry, kForgotten);
    }
    record.finished_batches.clear();
    pending_records_[pipeline.name] = &record;
  }
  static const NamespaceStates global = {{kGlobalRoot, {.enabled = true}}};
  Plan plan{.since = watermark_, .whole = !options.root};
  for (const auto& [root, state] : pipeline.global() ? global : namespaces) {
    if (!state.enabled || (root != kGlobalRoot && options.root.value_or(root) != root)) continue;
    const Progress progress = Interpret(record, root);
    if (progress.state == State::kCorrupt) plan.corrupt.push_back(root);
    const bool left_to_workers = progress.state == State::kSplit && options.role != Role::kCommand;
    const bool usable = progress.state == State::kFinished || !progress.cursor.empty() || left_to_workers;
    // One that was frozen meanwhile has missed changes.
    if (!usable || state.changed_at > progress.watermark || options.depth != Depth::kFollow) {
      plan.rebuild.push_back(root);
      if (progress.state != State::kNew) Put(KeyOf(pipeline, root), record.roots[root], watermark_, CursorAt(""));
      continue;
    }
    if (left_to_workers) {
      plan.split[root] = progress;
      continue;
    }
    if (progress.state == State::kLoading) plan.resume[root] = progress.cursor;
    plan.update.push_back(root);
    plan.since = std::min(plan.since, progress.watermark);
  }
  for (const auto& [root, state] : pipeline.global() ? global : namespaces) {
    if (state.changed_at > plan.since) plan.switched.push_back(root);
  }
  if (record.finished_at <= plan.since && !options.since) {
    plan.finished_at = record.finished_at;
    plan.finished = Unpacked(record.finished_batches);
  }
  plan.since = std::min(plan.since - options.overlap, options.since.value_or(INT64_MAX));
  return plan;
}

// A resumed root keeps the watermark that its load began with, until the changes since are followed too.
void Checkpoints::Advance(const Pipeline& pipeline, const Plan& plan, const Range& range) {
  const std::lock_guard lock(mutex_);
  for (const Id root : range.roots) {
    Entry& entry = pipelines_[pipeline.name].roots[root];
    ForgetParts(pipeline, root);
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

// The first part has no lower bound.
void Checkpoints::SplitLoad(const Pipeline& pipeline, Id root, const std::vector<std::string>& starts) {
  const std::lock_guard lock(mutex_);
  ForgetParts(pipeline, root);
  Put(KeyOf(pipeline, root), pipelines_[pipeline.name].roots[root], watermark_,
      fmt::format(R"({{"c":[""],"p":["{}{}"]}})", starts.empty() ? "" : R"(",")", Join(starts, R"(",")")));
}

void Checkpoints::AdvancePart(const Pipeline& pipeline, Id root, const Progress& load, std::size_t part,
                              const Range& range) {
  const std::lock_guard lock(mutex_);
  const std::string name = PartName(part, load.part_count);
  Put(KeyOf(pipeline, root) + "." + name, pipelines_[pipeline.name].parts[root][name], load.watermark,
      range.next_path.empty() ? "" : CursorAt(range.next_path));
}

void Checkpoints::ForgetParts(const Pipeline& pipeline, Id root) {
  auto& parts = pipelines_[pipeline.name].parts;
  if (!parts.contains(root)) return;
  for (auto& [name, entry] : parts[root]) {
    if (entry.live) Put(KeyOf(pipeline, root) + "." + name, entry, kForgotten);
  }
}

void Checkpoints::Finish(const Pipeline& pipeline, const Plan& plan, std::optional<Micros> refresh,
                         const Ids& batches) {
  const std::lock_guard lock(mutex_);
  Record& record = pipelines_[pipeline.name];
  const bool covers = plan.whole && !pipeline.global();
  for (const Id root : plan.update) {
    Entry& entry = record.roots[root];
    const bool own_row_counts = !covers || entry.version > record.dispatch.version || !entry.cursor.empty();
    if (own_row_counts || (refresh && entry.watermark <= watermark_ - *refresh))
      Put(KeyOf(pipeline, root), entry, watermark_);
    ForgetParts(pipeline, root);
  }
  if (covers) Put("dispatch." + pipeline.name, record.dispatch, watermark_);
  const bool same = record.finished_batches == Packed(batches) && record.finished_at == plan.finished_at;
  if (std::exchange(record.last_error, "").empty() && (same || batches.empty())) return;
  record.finished_at = watermark_;
  record.finished_batches = Packed(batches);
  pending_records_[pipeline.name] = &record;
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
  if (entry.stored && (key.starts_with("ns.") || key.starts_with("global."))) replaced_.push_back(key);
  entry = {watermark, std::max(version_, entry.version + 1), watermark != kForgotten, entry.stored, cursor};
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
  const std::string table = graph_.Table(CheckpointTable().name);
  if (replaced_.empty()) {
    graph_.store.Insert(table, pending_.columns(), [&] { return pending_.Take(); });
  } else {
    // A row that an operator deleted during the pass must stay deleted, even if ClickHouse has not yet carried that
    // out.
    graph_.store.Execute(
        {"INSERT INTO {0} ({1}) SELECT * FROM {2} WHERE key NOT IN {3} OR key IN (SELECT key FROM {0}) "
         "SETTINGS apply_mutations_on_fly = 1",
         {table, ColumnNames(pending_.columns()), Sql::Table(pending_), Sql::Set(std::exchange(replaced_, {}))}});
  }
  broken_ = false;
  BlockWriter records(PipelineTable().columns);
  for (const auto& [name, record] : std::exchange(pending_records_, {})) {
    records[0].Add(name);
    records[1].Add(record->fingerprint);
    records[2].Add(record->last_error);
    records[3].Add(record->finished_at);
    records[4].Add(record->finished_batches);
  }
  graph_.store.Insert(graph_.Table(PipelineTable().name), records.columns(), [&] { return records.Take(); });
}

}  // namespace weft
