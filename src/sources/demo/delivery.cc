// Organisation's part for versions, pipelines and deployments.

#include <fmt/core.h>

#include "base/text.h"
#include "sources/demo/organisation.h"

namespace weft {
namespace {

constexpr Id kRunner = 1;
constexpr Micros kJobTime = 3 * kMinute;

}  // namespace

void Organisation::AddVersion(Handle request, const std::string& sha) {
  Item& item = items_[request];
  item.latest_diff = NewId();
  RowsOf(request).Add("siphon_merge_request_diffs", {{"id", item.latest_diff},
                                                     {"merge_request_id", item.id},
                                                     {"state", "collected"},
                                                     {"head_commit_sha", sha},
                                                     {"files_count", 2},
                                                     {"created_at", now_},
                                                     {"updated_at", now_}});
  const std::string topic = Lower(item.title.substr(item.title.rfind(' ') + 1));
  for (const int file : {0, 1}) {
    const std::string path = file == 0 ? fmt::format("app/{}.rb", topic) : fmt::format("spec/{}_spec.rb", topic);
    RowsOf(request).Add("siphon_merge_request_diff_files", {{"merge_request_diff_id", item.latest_diff},
                                                            {"relative_order", file},
                                                            {"old_path", path},
                                                            {"new_path", path},
                                                            {"a_mode", "100644"},
                                                            {"b_mode", "100644"}});
  }
}

Id Organisation::RunJob(Handle project, Handle user, Id stage, const char* name, bool passes, Micros start) {
  const Id id = NewId();
  projects_[project].rows->Add("siphon_p_ci_builds",
                               {{"id", id},
                                {"commit_id", deliveries_[project].last_pipeline},
                                {"stage_id", stage},
                                {"name", name},
                                {"type", "Ci::Build"},
                                {"status", passes ? "success" : "failed"},
                                {"failure_reason", passes ? std::nullopt : std::optional("script_failure")},
                                {"retried", !passes},
                                {"user_id", UserId(user)},
                                {"runner_id", kRunner},
                                {"created_at", start},
                                {"updated_at", start + kJobTime},
                                {"started_at", start},
                                {"finished_at", start + kJobTime}});
  return deliveries_[project].last_job = id;
}

// Every third one has a test that fails once and passes when retried.
Id Organisation::RunPipeline(Handle project, Handle user, const std::string& sha, const char* source,
                             std::optional<Handle> request) {
  if (Once(0, "runner").second) {
    projects_[0].group_rows->Add("siphon_ci_runners", {{"id", kRunner},
                                                       {"runner_type", "instance_type"},
                                                       {"description", "Shared Linux runner"},
                                                       {"created_at", now_}});
    projects_[0].group_row_ids["siphon_ci_runners"] = {kRunner};
  }
  LakeWriter& rows = *projects_[project].rows;
  Delivery& delivery = deliveries_[project];
  const Id id = delivery.last_pipeline = NewId();
  const bool flaky = ++delivery.pipelines % 3 == 0;
  Micros end = now_;
  for (const int position : {0, 1}) {
    const Id stage = NewId();
    rows.Add("siphon_p_ci_stages", {{"id", stage},
                                    {"pipeline_id", id},
                                    {"name", position == 0 ? "build" : "test"},
                                    {"status", "success"},
                                    {"position", position},
                                    {"created_at", now_},
                                    {"updated_at", now_}});
    if (flaky && position == 1)
      RunJob(project, user, stage, "browser-tests", false, std::exchange(end, end + kJobTime));
    RunJob(project, user, stage, position == 0 ? "compile" : "browser-tests", true, std::exchange(end, end + kJobTime));
  }
  rows.Add("siphon_p_ci_pipelines",
           {{"id", id},
            {"iid", delivery.pipelines},
            {"sha", sha},
            {"ref", request ? fmt::format("refs/merge-requests/{}/head", items_[*request].iid) : "main"},
            {"merge_request_id", request ? std::optional(items_[*request].id) : std::nullopt},
            {"source", source},
            {"status", "success"},
            {"user_id", UserId(user)},
            {"duration", (end - now_) / kSecond},
            {"created_at", now_},
            {"updated_at", end},
            {"started_at", now_},
            {"finished_at", end}});
  return id;
}

void Organisation::Trigger(Handle upstream, Handle downstream, Handle user) {
  const Delivery source = deliveries_[upstream];
  const Id pipeline = RunPipeline(downstream, user, deliveries_[downstream].head, "pipeline", std::nullopt);
  projects_[downstream].rows->Add("siphon_ci_sources_pipelines", {{"id", NewId()},
                                                                  {"pipeline_id", pipeline},
                                                                  {"source_pipeline_id", source.last_pipeline},
                                                                  {"source_job_id", source.last_job},
                                                                  {"source_project_id", projects_[upstream].id}});
}

void Organisation::Deploy(Handle project, Handle user) {
  LakeWriter& rows = *projects_[project].rows;
  Delivery& delivery = deliveries_[project];
  if (delivery.undeployed.empty()) return;
  if (delivery.environment == 0) {
    delivery.environment = NewId();
    rows.Add("siphon_environments", {{"id", delivery.environment},
                                     {"name", "production"},
                                     {"slug", "production"},
                                     {"tier", "production"},
                                     {"created_at", now_},
                                     {"updated_at", now_}});
  }
  const Id id = NewId();
  rows.Add("siphon_deployments", {{"id", id},
                                  {"iid", ++delivery.deployments},
                                  {"environment_id", delivery.environment},
                                  {"ref", "main"},
                                  {"sha", delivery.head},
                                  {"status", "success"},
                                  {"user_id", UserId(user)},
                                  {"created_at", now_},
                                  {"updated_at", now_ + kJobTime},
                                  {"finished_at", now_ + kJobTime}});
  for (const Handle request : std::exchange(delivery.undeployed, {})) {
    rows.Add(
        "siphon_deployment_merge_requests",
        {{"deployment_id", id}, {"merge_request_id", items_[request].id}, {"environment_id", delivery.environment}});
  }
}

}  // namespace weft
