// The commands that keep the graph: index, reindex, verify, cleanup and migrate.

#include <fmt/core.h>

#include "base/error.h"
#include "base/log.h"
#include "base/text.h"
#include "cli/commands.h"
#include "cli/output.h"
#include "index/cleanup.h"
#include "index/schema_version.h"
#include "persons/log_schema.h"
#include "store/lease.h"

namespace weft {
namespace {

IndexOptions OptionsFor(Session& session, const IndexScope& scope, Depth depth) {
  IndexOptions options = session.index_options();
  options.only = scope.only;
  options.root = scope.root;
  options.depth = depth;
  if (!session.has_own_lake_server()) session.RequireStore();
  return options;
}

void IndexAndPrint(Session& session, const IndexOptions& options) {
  const IndexReport report = IndexAndWarn(session, options);
  Tally written = TallyOf(report.rows_written);
  if (session.json()) {
    return PrintJson({{"namespaces", report.namespaces},
                      {"rows_written", ToJson(written)},
                      {"purged", report.purged},
                      {"unknown_actions", ToJson(TallyOf(report.drift.unknown_actions))},
                      {"unknown_wordings", ToJson(TallyOf(report.drift.unknown_wordings))}});
  }
  std::erase_if(written, [](const auto& pipeline) { return pipeline.second == 0; });
  Print(fmt::format("The graph is up to date in {}. {} written.\n{}", Counted(report.namespaces, "top-level namespace"),
                    Counted(Total(written), "row"), Section("By pipeline", written)));
}

}  // namespace

// One line for each kind of drift, however many notes it covers.
IndexReport IndexAndWarn(Session& session, const IndexOptions& options) {
  IndexReport report = Index(session.Lake(), session.Graph(), options);
  if (report.namespaces == 0) Log("warning: the lake enables no top-level namespace; `weft status` says why");
  for (const Id root : report.purged) Log(fmt::format("Purged the namespace {}, which is no longer enabled.", root));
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

void RunIndex(Session& session, const IndexScope& scope) {
  IndexAndPrint(session, OptionsFor(session, scope, Depth::kFollow));
}

void RunReindex(Session& session, const IndexScope& scope, const std::string& since) {
  const std::optional<Micros> time = ParseTypedTime(since);
  if (!since.empty() && !time)
    throw Error({.what = "--since is not a time", .fix = "write it as 2026-01-31, or 2026-01-31T08:00:00Z"});
  IndexOptions options = OptionsFor(session, scope, time ? Depth::kFollow : Depth::kRebuild);
  options.since = time;
  IndexAndPrint(session, options);
}

void RunVerify(Session& session, const IndexScope& scope, bool repair) {
  IndexOptions options = OptionsFor(session, scope, Depth::kVerify);
  session.GraphToRead();
  const Discrepancies found = Index(session.Lake(), session.Graph(), options).discrepancies;
  Json list = Json::array();
  std::string text;
  std::uint64_t total = 0;
  for (const auto& [what, discrepancy] : found) {
    const auto& [kind, problem] = what;
    total += discrepancy.count;
    list.push_back(
        {{"kind", kind}, {"problem", problem}, {"count", discrepancy.count}, {"examples", discrepancy.examples}});
    text += fmt::format("{}: {} {}\n", Printable(kind), WithCommas(discrepancy.count), problem);
    for (const std::string& example : discrepancy.examples) text += "  " + Printable(example) + "\n";
  }
  options.depth = Depth::kRebuild;
  const bool mends = repair && total > 0;
  const std::uint64_t mended = mends ? Total(TallyOf(Index(session.Lake(), session.Graph(), options).rows_written)) : 0;
  if (mends) text += fmt::format("Repaired: {} written.\n", Counted(mended, "row"));
  if (session.json()) {
    PrintJson({{"differences", list}, {"rows_written", mended}});
  } else {
    Print(total == 0 ? "The graph equals a rebuild from the lake.\n" : text);
  }
  if (total == 0 || repair) return;
  throw Error({.what = "the graph differs from a rebuild in " + Counted(total, "row"),
               .state = "nothing was changed",
               .fix = "run `weft index` if the lake has changed since the last pass, or else `weft verify --repair`"});
}

void RunCleanup(Session& session) {
  const Tally removed = TallyOf(Cleanup(session.ExistingGraph()));
  if (session.json()) return PrintJson({{"rows_removed", ToJson(removed)}});
  Print(fmt::format("Removed {}.\n{}", Counted(Total(removed), "dead row"), Section("By table", removed)));
}

void RunMigrate(Session& session) {
  // A SQLite log is made when it is first needed.
  const Identity identity = session.Persons();
  if (!identity.log.url.empty() || !identity.options.bootstrap_admin_person_id.empty())
    MigrateLog(identity.log, identity.options);
  const Lease lease(session.Graph());
  const std::size_t created = Migrate(lease.database(), Ontology::Builtin()).tables_changed;
  if (session.json()) return PrintJson({{"tables_created", created}});
  Print(created == 0 ? "The graph's tables are up to date.\n"
                     : fmt::format("Created or changed {}.\n", Counted(created, "table")));
}

}  // namespace weft
