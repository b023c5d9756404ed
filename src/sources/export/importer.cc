#include "sources/export/importer.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/error.h"
#include "base/log.h"
#include "base/text.h"
#include "base/url.h"
#include "lake/reader.h"
#include "sources/addresses.h"
#include "sources/export/export_reader.h"
#include "sources/publish.h"
#include "store/lease.h"
#include "store/staging.h"

namespace weft {
namespace {

// What a report counts, and the table of each.
constexpr auto kCounted = std::to_array<std::pair<const char*, const char*>>({
    {"issue", "work_items"},
    {"merge request", "merge_requests"},
    {"note", "siphon_notes"},
    {"state event", "siphon_resource_state_events"},
    {"merge request commit", "weft_merge_request_commits"},
    {"pipeline", "siphon_p_ci_pipelines"},
    {"job", "siphon_p_ci_builds"},
    {"member", "siphon_members"},
});

std::string UrlRoot(const Registry& registry) { return ParseUrl(registry.url()).value_or(Url()).path; }

void InferPath(const PathClues& clues, const Registry& registry, bool renamed, ImportedProject& project) {
  PathClues::Guess guess = clues.Best(UrlRoot(registry));
  const std::string stored = registry.PathOf(project.id);
  std::erase_if(guess.paths, [&](const std::string& path) { return registry.WasAt(project.id, path); });
  const bool names_stored =
      std::erase_if(guess.paths, [&](const std::string& path) { return Lower(path) == Lower(stored); }) > 0;
  if (!stored.empty() && (guess.paths.empty() || (names_stored && !renamed))) {
    if (!guess.paths.empty()) {
      Log(fmt::format("warning: {} also name {}; if {} moved there, repeat with --rename", guess.source,
                      Join(guess.paths), stored));
    }
    project.path = stored;
    project.path_source = "the store";
  } else if (guess.paths.size() == 1) {
    project.path = guess.paths.front();
    project.path_source = guess.source;
  } else {
    throw Error({.what = "cannot tell which project " + project.file + " holds",
                 .cause = guess.paths.empty() ? "exports do not name their project, and no link in this one does"
                                              : fmt::format("{} name several: {}", guess.source, Join(guess.paths)),
                 .fix = "import it by itself with --path GROUP/PROJECT"});
  }
}

ProjectLoad Identify(RecordReader& records, const std::string& given_path, const Registry& registry, bool renamed,
                     ImportedProject& project) {
  project.id = records.project_id();
  project.path = given_path;
  project.path_source = "--path";
  if (given_path.empty()) InferPath(records.clues(), registry, renamed, project);
  if (Lower(UrlRoot(registry) + "/").find(Lower("/" + project.path + "/")) != std::string::npos) {
    throw Error(
        {.what = "--url is the project's address", .fix = "give the instance's, as in https://gitlab.example.com"});
  }
  if (project.id == 0) project.id = registry.ProjectAt(project.path);
  if (project.id == 0) {
    throw Error({.what = "there is nothing to import in " + project.file,
                 .cause = "it has no issue, merge request, pipeline, label or milestone",
                 .fix = "import the project once it has any"});
  }
  ProjectLoad load = records.Finish(project.id, project.path);
  for (const auto& [noun, table] : kCounted) {
    project.counts.emplace_back(noun, load.rows->Count(table));
  }
  project.counts.emplace_back("user", load.users.size());
  return load;
}

std::vector<ProjectLoad> ReadAll(const Database& lake, const ImportOptions& options, Registry& registry,
                                 ImportReport& report) {
  if (!options.path.empty() && options.files.size() > 1) {
    throw Error({.what = "--path names one project, and several files were given",
                 .fix = "import each file that needs --path by itself"});
  }
  if (!options.url.empty()) registry.AdmitUrl(InstanceUrl(options.url), options.renames_confirmed);
  const std::string given_path = options.path.empty() ? "" : GivenPath(options.path, registry.url());
  if (!given_path.empty() && ParentPath(given_path).empty()) {
    throw Error({.what = "--path is not a project's full path", .fix = "write it with its group, as group/project"});
  }
  std::vector<ProjectLoad> loads;
  for (const std::string& file : options.files) {
    ImportedProject& project = report.projects.emplace_back(ImportedProject{.file = file});
    ProjectLoad load = Identify(*ReadExport(file, lake), given_path, registry, options.renames_confirmed, project);
    try {
      registry.Admit(load, options.renames_confirmed);
    } catch (const Error& error) {
      Problem problem = error.problem();
      problem.what = file + ": " + problem.what;
      throw Error(problem);
    }
    // Of two exports of one project, the later argument counts.
    std::erase_if(loads, [&](const ProjectLoad& earlier) { return earlier.id == load.id; });
    if (options.files.size() > 1) load.rows->Shrink();
    loads.push_back(std::move(load));
  }
  return loads;
}

// A row that only moved has a tombstone too, and a live version beside it.
void CountRemovals(const Database& lake, Micros since, ImportReport& report) {
  const LakeReader reader(lake);
  for (const auto& [noun, table] : kCounted) {
    const std::int64_t removed =
        lake.store.SelectInt({"SELECT count() FROM (SELECT 1 FROM {} GROUP BY {} HAVING min(_siphon_deleted))",
                              {reader.Arrived(table, {since}), Join(GetLakeTable(table).key)}});
    if (removed > 0) report.removed.emplace_back(noun, removed);
  }
}

}  // namespace

ImportReport Import(const Database& lake, const Database& graph, const ImportOptions& options) {
  const Lease turn(lake, kPullLease), lease(lake);
  Registry registry(lake);
  registry.RequireOwnGraph(graph);
  Staging::DropLeftovers(lake);
  const bool was_empty = registry.empty();
  ImportReport report{.replaced_demo = registry.holds_demo()};
  std::vector<ProjectLoad> loads;
  try {
    loads = ReadAll(lake, options, registry, report);
  } catch (const Error& error) {
    Problem problem = error.problem();
    problem.state = "nothing was imported; the store is as it was";
    throw Error(problem);
  }
  lease.Confirm();
  if (report.replaced_demo && options.before_removing_demo) options.before_removing_demo();
  if (report.replaced_demo) EmptyLakeAndGraph(lake, graph);
  const Micros start = lake.store.Now();
  report.lake_rows_written = Publish(lake, registry, loads);
  if (report.lake_rows_written > 0 && !was_empty) CountRemovals(lake, start, report);
  return report;
}

}  // namespace weft
