// RecordReader's part for pipelines, stages and jobs.

#include <fmt/core.h>

#include "base/text.h"
#include "sources/records/record_reader.h"

namespace weft {
namespace {

// A merge request's pipeline runs on refs/merge-requests/<iid>/head or /merge.
std::optional<std::int64_t> MergeRequestIidOf(const JsonObject& pipeline) {
  if (const auto iid = pipeline.Object("merge_request").Int("iid")) return iid;
  const std::vector<std::string_view> parts = Split(pipeline.Text("ref").value_or(""), '/');
  return parts.size() == 4 && parts[0] == "refs" && parts[1] == "merge-requests" ? ParseInteger(parts[2])
                                                                                 : std::nullopt;
}

}  // namespace

void RecordReader::ReadPipeline(const JsonObject& pipeline) {
  const Id project = ProjectOf(pipeline, "project_id");
  const std::optional<std::int64_t> iid = pipeline.Int("iid");
  const std::optional<Micros> created_at = pipeline.Time("created_at");
  const Id id = iid ? ChildId(project, "pipeline", *iid)
                    : ChildId(project, "pipeline",
                              fmt::format("{} {} {}", created_at.value_or(0), pipeline.Text("sha").value_or(""),
                                          pipeline.Text("ref").value_or("")));
  // A legacy export can list it under two keys.
  if (!seen_.insert(id).second) return;
  const auto text = [&](std::string_view key) { return Cell(key, pipeline.Text(key)); };
  const auto time = [&](std::string_view key) { return Cell(key, pipeline.Time(key)); };
  const std::optional<std::int64_t> request = MergeRequestIidOf(pipeline);
  // A fork's pipeline can be for a request in another project; 0 where it is not known which.
  const Id target = pipeline.Object("merge_request").Int("target_project_id").value_or(project);
  rows().Add("siphon_p_ci_pipelines",
             {{"id", id},
              {"iid", iid},
              {"user_id", pipeline.Int("user_id")},
              {"duration", pipeline.Int("duration")},
              {"tag", pipeline.Flag("tag")},
              {"protected", pipeline.Flag("protected")},
              {"merge_request_id",
               request && target != 0 ? std::optional(ChildId(target, "merge request", *request)) : std::nullopt},
              text("ref"),
              text("sha"),
              text("before_sha"),
              text("source_sha"),
              text("target_sha"),
              text("status"),
              text("source"),
              text("failure_reason"),
              text("yaml_errors"),
              time("created_at"),
              time("updated_at"),
              time("committed_at"),
              time("started_at"),
              time("finished_at")});
  for (const JsonObject& stage : pipeline.Objects("stages")) {
    const Id stage_id = Unrepeated(ChildId(id, "stage", stage.Text("name").value_or("")));
    rows().Add("siphon_p_ci_stages", {{"id", stage_id},
                                      {"pipeline_id", id},
                                      {"name", stage.Text("name")},
                                      {"status", stage.Text("status")},
                                      {"position", stage.Int("position")},
                                      {"created_at", stage.Time("created_at")},
                                      {"updated_at", stage.Time("updated_at")}});
    ReadJobs(stage, id, stage_id);
  }
  if (pipeline.Objects("stages").empty()) ReadJobs(pipeline, id, std::nullopt);
  for (const JsonObject& note : pipeline.Objects("notes")) ReadNote(note, {project, "Commit"});
}

void RecordReader::ReadJobs(const JsonObject& holder, Id pipeline, std::optional<Id> stage) {
  for (const char* list : {"statuses", "builds", "bridges", "generic_commit_statuses"}) {
    for (const JsonObject& job : holder.Objects(list)) {
      const auto text = [&](std::string_view key) { return Cell(key, job.Text(key)); };
      const auto time = [&](std::string_view key) { return Cell(key, job.Time(key)); };
      const auto flag = [&](std::string_view key) { return Cell(key, job.Flag(key)); };
      const Id id = Unrepeated(JobId(pipeline, job.Time("created_at").value_or(0), job.Text("name").value_or("")));
      if (const JsonObject started = job.Object("weft_started")) {
        rows().Add("siphon_ci_sources_pipelines", {{"id", id},
                                                   {"project_id", started.Int("project")},
                                                   {"pipeline_id", started.Int("pipeline")},
                                                   {"source_project_id", project_.id},
                                                   {"source_pipeline_id", pipeline},
                                                   {"source_job_id", id}});
      }
      rows().Add("siphon_p_ci_builds", {{"id", id},
                                        {"commit_id", pipeline},
                                        {"stage_id", stage},
                                        {"user_id", job.Int("user_id")},
                                        {"stage_idx", job.Int("stage_idx")},
                                        {"coverage", job.Decimal("coverage")},
                                        {"timeout", job.Object("metadata").Int("timeout")},
                                        {"timeout_source", job.Object("metadata").Text("timeout_source")},
                                        text("name"),
                                        text("status"),
                                        text("type"),
                                        text("ref"),
                                        text("environment"),
                                        text("when"),
                                        text("failure_reason"),
                                        text("scheduling_type"),
                                        flag("allow_failure"),
                                        flag("tag"),
                                        flag("retried"),
                                        flag("protected"),
                                        time("created_at"),
                                        time("updated_at"),
                                        time("queued_at"),
                                        time("scheduled_at"),
                                        time("started_at"),
                                        time("finished_at")});
    }
  }
}

}  // namespace weft
