// The commands that write: demo, import, index and migrate.

#include <fmt/core.h>

#include "base/log.h"
#include "base/text.h"
#include "cli/commands.h"
#include "cli/output.h"
#include "index/indexer.h"
#include "ontology/graph_tables.h"
#include "query/status.h"
#include "sources/demo/demo.h"
#include "store/lease.h"

namespace weft {
namespace {

constexpr std::uint64_t kMissingProjectsShown = 5;

Tally TallyOf(const std::map<std::string, std::uint64_t>& counts) { return {counts.begin(), counts.end()}; }

// One line for each kind of drift, however many notes it covers.
IndexReport IndexAndWarn(Session& session, const IndexOptions& options) {
  IndexReport report = Index(session.Lake(), session.Graph(), options);
  if (report.namespaces == 0) Log("warning: the lake enables no top-level namespace, so only users were indexed");
  for (const auto& [what, counts] : {std::pair("an action", &report.drift.unknown_actions),
                                     std::pair("a wording", &report.drift.unknown_wordings)}) {
    std::vector<std::string> parts;
    for (const auto& [action, count] : *counts) {
      if (parts.size() < 10) parts.push_back(fmt::format("{} ({})", action, WithCommas(count)));
    }
    if (parts.empty()) continue;
    Log(fmt::format("{} with {} that weft does not know gave no edge: {}", Counted(Total(TallyOf(*counts)), "note"),
                    what, Join(parts)));
  }
  return report;
}

std::string Summary(const GraphSize& size) {
  return fmt::format("The graph has {} and {}, with {}.\n", Counted(Total(size.nodes), "node"),
                     Counted(Total(size.edges), "edge"), Counted(Total(size.unresolved), "unresolved reference"));
}

}  // namespace

void RunDemo(Session& session) {
  const IndexOptions options{.notes = session.note_options()};
  const Demo demo = LoadDemo(session.Lake());
  IndexAndWarn(session, options);
  if (session.json()) return RunShow(session, demo.issue, kLinksPerGroup);
  Print(fmt::format("Generated a made-up organisation with {}. {}\n", Counted(demo.projects, "project"),
                    Summary(MeasureGraph(session.Graph()))));
  RunShow(session, demo.issue, kLinksPerGroup);
  Print(
      fmt::format("\nTry next:\n"
                  "  {0} show {1}\n"
                  "  {0} show @api-dev\n"
                  "  {0} sql 'SELECT relationship_kind, count() FROM gl_edge GROUP BY 1 ORDER BY 2 DESC'\n"
                  "\nThen your own project, which replaces the demo:\n"
                  "  {0} import YOUR_EXPORT.tar.gz\n",
                  session.CommandLine(), ShellQuoted(demo.merge_request)));
}

void RunImport(Session& session, const ImportOptions& options) {
  const IndexOptions index{.notes = session.note_options()};
  const ImportReport report = Import(session.Lake(), session.Graph(), options);
  if (report.replaced_demo) Log("Removed the demo organisation.");
  const IndexReport indexed = IndexAndWarn(session, index);
  const Database graph = session.Graph();
  const Tally missing = MissingProjects(graph, kMissingProjectsShown);
  Json projects = Json::array();
  std::string text;
  for (const ImportedProject& project : report.projects) {
    Json& entry = projects.emplace_back(Json{{"file", project.file}, {"id", project.id}, {"path", project.path}});
    std::vector<std::string> counts;
    for (const auto& [noun, count] : project.counts) {
      entry[ReplaceAll(noun, " ", "_") + "s"] = count;
      counts.push_back(Counted(count, noun));
    }
    text += fmt::format("Imported {} (project {}; path from {})\n  {}\n", project.path, project.id, project.path_source,
                        Join(counts));
  }
  if (session.json()) {
    return PrintJson({{"projects", projects},
                      {"lake_rows_written", report.lake_rows_written},
                      {"graph_rows_written", Total(TallyOf(indexed.rows_written))},
                      {"missing_projects", ToJson(missing)}});
  }
  if (report.lake_rows_written == 0) text += "Nothing changed since the last import.\n";
  text += Summary(MeasureGraph(graph));
  text += fmt::format("\nTry next:\n  {} show {}\n", session.CommandLine(),
                      ShellQuoted(BusiestItem(graph, report.projects.back().id).value_or(report.projects.back().path)));
  Print(text + Section("Notes refer most to these projects, which are not imported:", missing));
}

void RunIndex(Session& session, IndexOptions options) {
  options.notes = session.note_options();
  if (!session.has_own_lake_server()) session.RequireStore();
  const IndexReport report = IndexAndWarn(session, options);
  Tally written = TallyOf(report.rows_written);
  if (session.json()) {
    return PrintJson({{"namespaces", report.namespaces},
                      {"rows_written", ToJson(written)},
                      {"unknown_actions", ToJson(TallyOf(report.drift.unknown_actions))},
                      {"unknown_wordings", ToJson(TallyOf(report.drift.unknown_wordings))}});
  }
  std::erase_if(written, [](const auto& pipeline) { return pipeline.second == 0; });
  Print(fmt::format("The graph is up to date in {}. {} written.\n{}", Counted(report.namespaces, "top-level namespace"),
                    Counted(Total(written), "row"), Section("By pipeline", written)));
}

void RunMigrate(Session& session) {
  const Lease lease(session.Graph());
  const std::size_t created = EnsureTables(session.Graph(), GraphTables(Ontology::Builtin()));
  if (session.json()) return PrintJson({{"tables_created", created}});
  Print(created == 0 ? "The graph's tables are up to date.\n"
                     : fmt::format("Created {}.\n", Counted(created, "table")));
}

}  // namespace weft
