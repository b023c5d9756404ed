#include "sources/api/pulled.h"

#include <fmt/core.h>

#include "base/error.h"
#include "lake/reader.h"
#include "sources/publish.h"
#include "sources/records/record_reader.h"
#include "store/lease.h"

namespace weft {
namespace {

constexpr const char* kItems = "weft_pulled_items";
constexpr const char* kStates = "weft_pulls";

bool IsSurrounding(const std::string& table) {
  return table == "siphon_members" || table == "siphon_labels" || table == "siphon_milestones" ||
         table == "siphon_environments";
}

// The item that a row hangs on; empty for a table that no pull fills.
Sql OwnerIn(const std::string& table) {
  static const std::map<std::string, const char*> owners = {
      {"work_items", "id"},
      {"merge_requests", "id"},
      {"siphon_p_ci_pipelines", "id"},
      {"siphon_deployments", "id"},
      {"siphon_issue_assignees", "issue_id"},
      {"siphon_notes", "noteable_id"},
      {"siphon_label_links", "target_id"},
      {"siphon_resource_state_events", "issue_id, merge_request_id"},
      {"siphon_issue_links", "source_id"},
      {"siphon_p_ci_stages", "pipeline_id"},
      {"siphon_p_ci_builds", "commit_id"},
      {"siphon_ci_sources_pipelines", "source_pipeline_id"},
      {"siphon_deployment_merge_requests", "deployment_id"}};
  if (owners.contains(table)) return {"coalesce({}, 0)", {owners.at(table)}};
  return GetLakeTable(table).FindColumn("merge_request_id") == nullptr ? "" : "merge_request_id";
}

ProjectLoad Read(const Database& lake, const RemoteProject& project, const std::vector<const ApiRecords*>& all) {
  RecordReader reader(lake, project.id);
  JsonParser parser;
  for (const ApiRecords* fetched : all) {
    for (const auto& [relation, record] : fetched->records) {
      try {
        reader.Read(relation, parser.Parse(record.dump()));
      } catch (const BadRecord& bad) {
        throw Error({.what = fmt::format("cannot read entry {} of the {} of {}", NumberOf(At(record, "iid")), relation,
                                         project.path),
                     .cause = bad.what(),
                     .fix = "see whether a newer weft knows this GitLab's version"});
      }
    }
  }
  return reader.Finish(project.id, project.path);
}

}  // namespace

std::string PulledProject::WhyUnreadable(const RemoteProject& project, const ApiRecords& fetched) const try {
  Read(lake_, project, {&fetched});
  return "";
} catch (const Error& error) {
  return error.problem().what + ": " + error.problem().cause;
}

std::map<Id, PulledItem> PulledProject::ReadItems() const {
  std::map<Id, PulledItem> items;
  lake_.store.ForEachRow({"SELECT id, list, number, gitlab_id, digest, fetched_at FROM {}",
                          {LakeReader(lake_).Live(kItems, {"project_id = {}", {project_}})}},
                         [&](const Row& row) {
                           items[row.Int(0)] = {row.Int(0), row.Text(1), row.Int(2),
                                                row.Int(3), row.Int(4),  row.Int(5)};
                         });
  return items;
}

std::map<Id, std::map<std::string, ListState>> PulledProject::ReadStates(const Database& lake) {
  std::map<Id, std::map<std::string, ListState>> states;
  lake.store.ForEachRow(
      {"SELECT project_id, list, watermark, listed_at, mark, problem FROM {}", {LakeReader(lake).Live(kStates)}},
      [&](const Row& row) { states[row.Int(0)][row.Text(1)] = {row.Int(2), row.Int(3), row.Int(4), row.Text(5)}; });
  return states;
}

std::map<Id, Id> PulledProject::ReadMergeRequests(const Database& lake) {
  std::map<Id, Id> ids;
  lake.store.ForEachRow({"SELECT gitlab_id, id FROM {} WHERE list = 'merge requests'", {LakeReader(lake).Live(kItems)}},
                        [&](const Row& row) { ids[row.Int(0)] = row.Int(1); });
  return ids;
}

std::uint64_t PulledProject::Store(const RemoteProject& project, const std::string& url, const ApiRecords& surroundings,
                                   const std::vector<FetchedItem>& items, bool renames_confirmed) {
  const Lease lease(lake_);
  const ApiRecords itself = Describe(project);
  std::vector<const ApiRecords*> all = {&itself, &surroundings};
  for (const auto& [item, fetched] : items) all.push_back(&fetched);
  ProjectLoad load = Read(lake_, project, all);
  Registry registry(lake_);
  registry.AdmitUrl(url, renames_confirmed);
  registry.Admit(load, renames_confirmed);

  // An item counts as not stored from before its first row changes until after its last, and one that goes stays
  // listed.
  LakeWriter record(lake_);
  const auto note_items = [&](bool done) {
    std::vector<Id> ids;
    for (const auto& [item, fetched] : items) {
      ids.push_back(item.id);
      if (done && fetched.complete && fetched.records.empty()) continue;
      record.Add(kItems, {{"id", item.id},
                          {"project_id", project_},
                          {"list", item.list},
                          {"number", item.number},
                          {"gitlab_id", item.gitlab_id},
                          {"digest", done && fetched.complete ? item.digest : 0},
                          {"fetched_at", done ? item.fetched_at : 0}});
    }
    if (!ids.empty()) record.Replace(kItems, {"project_id = {} AND id IN {}", {project_, Sql::Set(ToIds(ids))}});
  };
  note_items(false);
  std::uint64_t written = registry.Publish();
  written += PublishPart(lake_, load, [&](const std::string& table) -> Sql {
    if (IsSurrounding(table)) return surroundings.unread.contains(table) ? "" : "true";
    std::vector<Id> owners;
    for (const auto& [item, fetched] : items) {
      if (!fetched.unread.contains(table)) owners.push_back(item.id);
    }
    return owners.empty() || OwnerIn(table).empty() ? "" : Sql("{} IN {}", {OwnerIn(table), Sql::Set(ToIds(owners))});
  });
  for (const char* table : {"siphon_labels", "siphon_milestones"}) {
    if (surroundings.unread.contains(table)) continue;
    for (const Id id : load.group_row_ids[table])
      record.Add(kPulledGroupRows, {{"project_id", project_}, {"lake_table", table}, {"id", id}});
    record.Replace(kPulledGroupRows, {"project_id = {} AND lake_table = '{}'", {project_, table}});
  }
  note_items(true);
  return written;
}

std::uint64_t PulledProject::Sweep(const RemoteProject& project) {
  const Lease lease(lake_);
  const ApiRecords itself = Describe(project);
  ProjectLoad load = Read(lake_, project, {&itself});
  std::vector<Id> pulled;
  for (const auto& [id, item] : ReadItems()) pulled.push_back(id);
  return PublishPart(lake_, load, [&](const std::string& table) -> Sql {
    if (IsSurrounding(table)) return "";
    return OwnerIn(table).empty() ? "true" : Sql("{} NOT IN {}", {OwnerIn(table), Sql::Set(pulled)});
  });
}

void PulledProject::Save(const std::map<std::string, ListState>& lists) {
  const Lease lease(lake_);
  LakeWriter rows(lake_);
  for (const auto& [list, state] : lists) {
    rows.Add(kStates, {{"project_id", project_},
                       {"list", list},
                       {"watermark", state.watermark},
                       {"listed_at", state.listed_at},
                       {"mark", state.mark},
                       {"problem", state.problem}});
  }
  rows.Replace(kStates, {"project_id = {}", {project_}});
}

}  // namespace weft
