// RecordReader's part for environments and deployments, which only the API gives.

#include "sources/records/record_reader.h"

namespace weft {

void RecordReader::ReadEnvironment(const JsonObject& environment) {
  const auto text = [&](std::string_view key) { return Cell(key, environment.Text(key)); };
  const auto time = [&](std::string_view key) { return Cell(key, environment.Time(key)); };
  const std::string_view name = environment.RequiredText("name");
  const std::size_t slash = name.find('/');
  rows().Add(
      "siphon_environments",
      {{"id", ChildId(project_.id, "environment", name)},
       {"environment_type", slash == std::string_view::npos ? std::nullopt : std::optional(name.substr(0, slash))},
       text("name"),
       text("slug"),
       text("state"),
       text("tier"),
       text("external_url"),
       text("description"),
       text("kubernetes_namespace"),
       text("flux_resource_path"),
       time("created_at"),
       time("updated_at"),
       time("auto_stop_at")});
}

void RecordReader::ReadDeployment(const JsonObject& deployment) {
  const auto text = [&](std::string_view key) { return Cell(key, deployment.Text(key)); };
  const auto time = [&](std::string_view key) { return Cell(key, deployment.Time(key)); };
  const Id id = ChildId(project_.id, "deployment", deployment.RequiredInt("iid"));
  const Id environment = ChildId(project_.id, "environment", deployment.Text("environment").value_or(""));
  rows().Add("siphon_deployments", {{"id", id},
                                    {"iid", deployment.Int("iid")},
                                    {"environment_id", environment},
                                    {"user_id", deployment.Int("user_id")},
                                    {"deployable_id", deployment.Int("job")},
                                    {"deployable_type", deployment.Int("job") ? "CommitStatus" : ""},
                                    text("ref"),
                                    text("sha"),
                                    text("status"),
                                    time("created_at"),
                                    time("updated_at"),
                                    time("finished_at")});
  for (const JsonObject& request : deployment.Objects("merge_requests")) {
    rows().Add("siphon_deployment_merge_requests",
               {{"deployment_id", id},
                {"environment_id", environment},
                {"merge_request_id", ChildId(project_.id, "merge request", request.RequiredInt("iid"))}});
  }
}

}  // namespace weft
