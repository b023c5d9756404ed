// Organisation's part for packages and vulnerabilities.

#include <fmt/core.h>

#include "sources/demo/organisation.h"

namespace weft {

void Organisation::Publish(Handle project, const std::string& package, const std::string& version) {
  LakeWriter& rows = *projects_[project].rows;
  const Id id = NewId(), pipeline = deliveries_[project].last_pipeline;
  const Cell created("created_at", now_), updated("updated_at", now_);
  rows.Add("siphon_packages_packages",
           {{"id", id}, {"name", package}, {"version", version}, {"package_type", "npm"}, created, updated});
  rows.Add("siphon_packages_build_infos", {{"id", id}, {"package_id", id}, {"pipeline_id", pipeline}});
  rows.Add("siphon_packages_package_files", {{"id", id},
                                             {"package_id", id},
                                             {"file_name", fmt::format("{}-{}.tgz", package, version)},
                                             {"size", 48'213},
                                             created,
                                             updated});
  rows.Add("siphon_packages_package_file_build_infos",
           {{"id", id}, {"package_file_id", id}, {"pipeline_id", pipeline}});
  const auto [dependency, is_first] = Once(project, "registry");
  rows.Add("siphon_packages_dependency_links", {{"id", id}, {"package_id", id}, {"dependency_id", dependency}});
  if (!is_first) return;
  rows.Add("siphon_packages_dependencies", {{"id", dependency}, {"name", "acme-money"}, {"version_pattern", "^2.0"}});
  rows.Add("siphon_container_repositories", {{"id", id}, {"name", "server"}, created, updated});
}

// One id serves in every table.
void Organisation::FindVulnerability(Handle project, const std::string& title, const std::string& package,
                                     const std::string& version, Handle fix) {
  LakeWriter& rows = *projects_[project].rows;
  const Id id = NewId();
  const std::string uuid = fmt::format("00000000-0000-5000-8000-{:012}", id);
  const Cell key("id", id), created("created_at", now_), updated("updated_at", now_), severity("severity", "high"),
      report("report_type", "dependency_scanning");
  rows.Add(
      "siphon_vulnerability_scanners",
      {key, {"external_id", "dependency-check"}, {"name", "Dependency check"}, {"vendor", "Acme"}, created, updated});
  rows.Add("siphon_vulnerability_identifiers",
           {key, {"external_type", "cwe"}, {"external_id", "532"}, {"name", "CWE-532"}, created, updated});
  rows.Add("siphon_security_scans", {key,
                                     {"scan_type", "dependency_scanning"},
                                     {"status", "succeeded"},
                                     {"pipeline_id", deliveries_[project].last_pipeline},
                                     {"build_id", deliveries_[project].last_job},
                                     created,
                                     updated});
  rows.Add("siphon_security_findings", {key,
                                        {"scan_id", id},
                                        {"scanner_id", id},
                                        {"uuid", uuid},
                                        severity,
                                        {"finding_data", fmt::format(R"({{"name": "{}"}})", title)}});
  rows.Add("siphon_vulnerabilities", {key,
                                      {"title", title},
                                      {"finding_id", id},
                                      {"state", "confirmed"},
                                      {"author_id", UserId(items_[fix].author)},
                                      {"confirmed_by_id", UserId(items_[fix].author)},
                                      {"confirmed_at", now_},
                                      {"detected_at", now_},
                                      severity,
                                      report,
                                      created,
                                      updated});
  rows.Add("siphon_vulnerability_occurrences", {key,
                                                {"name", title},
                                                {"uuid", uuid},
                                                {"vulnerability_id", id},
                                                {"scanner_id", id},
                                                {"primary_identifier_id", id},
                                                severity,
                                                report,
                                                created,
                                                updated});
  rows.Add("siphon_vulnerability_merge_request_links",
           {key, {"vulnerability_id", id}, {"merge_request_id", items_[fix].id}, created});
  rows.Add("siphon_sbom_component_versions", {key, {"version", version}});
  rows.Add("siphon_sbom_occurrences",
           {key, {"component_version_id", id}, {"component_name", package}, {"package_manager", "npm"}});
  rows.Add("siphon_sbom_occurrences_vulnerabilities",
           {key, {"sbom_occurrence_id", id}, {"vulnerability_id", id}, created});
}

}  // namespace weft
