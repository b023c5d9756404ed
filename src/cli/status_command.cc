// weft status: how far indexing has come, what the graph holds, and what was skipped.

#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"
#include "cli/commands.h"
#include "cli/output.h"
#include "cli/source_commands.h"
#include "index/schema_version.h"
#include "query/progress.h"
#include "query/status.h"

namespace weft {
namespace {

constexpr std::size_t kNamespacesShown = 30;

using Rows = std::vector<std::vector<std::string>>;

std::string NameOf(const NamespaceProgress& space) {
  return space.id == 0 ? "global" : std::string(Trim(fmt::format("{} {}", space.id, space.path)));
}

std::string LagOf(const PipelineProgress& pipeline) {
  return pipeline.lag == 0 ? "" : fmt::format("lag {} s", WithCommas(pipeline.lag / kSecond));
}

std::string ProblemText(const NamespaceProgress& space) {
  std::string text = "not indexed: " + space.problem;
  if (space.purged) return text + " (its rows were purged)";
  return space.purge_due ? text + " (frozen until " + FormatTime(*space.purge_due) + ", then purged)" : text;
}

// One row for all pipelines that are in the same state.
void Summarise(const NamespaceProgress& space, Rows& rows) {
  if (!space.problem.empty()) return rows.push_back({NameOf(space), ProblemText(space)});
  std::map<std::string, std::vector<const PipelineProgress*>> by_state;
  for (const PipelineProgress& pipeline : space.pipelines) {
    if (pipeline.state != "no data") by_state[pipeline.state].push_back(&pipeline);
  }
  for (const auto& [state, pipelines] : by_state) {
    std::vector<std::string> names;
    for (const PipelineProgress* pipeline : pipelines) names.push_back(pipeline->pipeline);
    const PipelineProgress& worst = **std::ranges::max_element(pipelines, {}, &PipelineProgress::lag);
    rows.push_back({NameOf(space), Spaced({state, LagOf(worst), by_state.size() == 1 ? "" : Join(names)})});
  }
}

bool IsCurrent(const NamespaceProgress& space) {
  return space.problem.empty() && std::ranges::all_of(space.pipelines, [](const auto& p) {
           return p.state == "current" || p.state == "no data";
         });
}

std::string ProgressText(IndexingProgress progress, bool in_detail) {
  std::ranges::sort(progress.namespaces, {}, [](const auto& space) { return std::pair(IsCurrent(space), space.id); });
  Rows rows;
  std::map<std::string, std::string> errors;
  for (const NamespaceProgress& space : progress.namespaces) {
    if (&space - progress.namespaces.data() < static_cast<std::ptrdiff_t>(kNamespacesShown) &&
        (!in_detail || space.pipelines.empty())) {
      Summarise(space, rows);
    }
    for (const PipelineProgress& p : space.pipelines) {
      if (in_detail)
        rows.push_back({NameOf(space), p.pipeline, p.state, p.watermark == 0 ? "" : FormatTime(p.watermark), LagOf(p)});
      if (!p.last_error.empty()) errors[p.pipeline] = p.last_error;
    }
  }
  std::string text = "Indexing\n" + Columned(rows);
  if (progress.namespaces.size() > kNamespacesShown) {
    text += fmt::format("  and {} more; --json or --namespace ID shows them\n",
                        WithCommas(progress.namespaces.size() - kNamespacesShown));
  }
  if (progress.writer_at_work) text += "  Another weft command is writing now.\n";
  rows.clear();
  for (const auto& [pipeline, error] : errors) rows.push_back({pipeline, error});
  return text + (rows.empty() ? "" : "\nLast errors\n" + Columned(rows));
}

std::string GapsText(const LakeGaps& gaps) {
  std::string text;
  if (!gaps.tables.empty()) {
    text += "\nThe lake lacks these tables, and the rest is indexed without them\n  " + Join(gaps.tables) + "\n";
  }
  Rows rows;
  for (const auto& [table, columns] : gaps.columns) {
    const bool unreadable = std::ranges::count(gaps.unreadable, table) > 0;
    rows.push_back({table, Join(columns) + (unreadable ? "  (so the table is not read)" : "")});
  }
  return text + (rows.empty() ? "" : "\nThe lake lacks these columns, which read as their defaults\n" + Columned(rows));
}

}  // namespace

void RunStatus(Session& session, std::optional<Id> root) {
  const IndexingProgress progress = ReadProgress(session.Lake(), session.GraphToRead(), root);
  if (root)
    return session.json() ? PrintJson({{"namespaces", ProgressJson(progress)}}) : Print(ProgressText(progress, true));
  const GraphSize size = MeasureGraph(session.Graph());
  const Drift drift = MeasureDrift(session.Lake(), session.Graph());
  const LakeGaps gaps = FindGaps(session.Lake());
  const SchemaState schema = RequireKnownSchema(session.Graph(), Ontology::Builtin());
  const bool upgraded = schema.current && schema.backfilled;
  const Json sources = SourcesJson(session);
  if (session.json()) {
    return PrintJson({{"namespaces", ProgressJson(progress)},
                      {"sources", sources},
                      {"writer_at_work", progress.writer_at_work},
                      {"nodes", ToJson(size.nodes)},
                      {"edges", ToJson(size.edges)},
                      {"unresolved", ToJson(size.unresolved)},
                      {"unplaced", ToJson(progress.unplaced)},
                      {"unknown_actions", ToJson(drift.unknown_actions)},
                      {"unknown_wordings", ToJson(drift.unknown_wordings)},
                      {"absent_tables", gaps.tables},
                      {"absent_columns", gaps.columns},
                      {"unreadable_tables", gaps.unreadable},
                      {"schema_version", schema.version},
                      {"backfilled", upgraded}});
  }
  std::string text = ProgressText(progress, false) + Section("Nodes", size.nodes) + Section("Edges", size.edges) +
                     Section("Unresolved references, by reason; --unresolved lists them", size.unresolved) +
                     Section("Rows skipped because the lake lacks their project or namespace", progress.unplaced) +
                     Section("Notes with an action that weft does not know", drift.unknown_actions) +
                     Section("Notes with a wording that weft does not know, by action", drift.unknown_wordings);
  if (session.Lake().TableNames().empty()) {
    text += "\nThere is no lake in the database " + Printable(session.Lake().name) + "; name it with --lake-db.\n";
  } else {
    text += GapsText(gaps);
  }
  if (!upgraded)
    text += fmt::format("\nThe next whole `weft index` finishes schema version {}.\n", Ontology::Builtin().version());
  Print(text + SourcesText(sources));
}

}  // namespace weft
