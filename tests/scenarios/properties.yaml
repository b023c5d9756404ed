# Every property of every node type. Neighbouring columns have different values, so that none can stand in for another.

- name: the properties of people and places
  kinds: NONE
  steps:
    - add: [shop/api]
      rows:
        siphon_users:
          - {id: 1, username: username, email: email, name: name, first_name: first_name, last_name: last_name,
             created_at: "2024-01-01 00:00:07", updated_at: "2024-01-01 00:00:08", state: blocked, avatar: avatar,
             public_email: public_email, preferred_language: preferred_language, last_activity_on: "2024-02-13",
             private_profile: true, admin: false, auditor: true, external: false, user_type: 17}
        siphon_namespace_details:
          - {namespace_id: 1, description: details}
        siphon_namespaces:
          - {id: 1, name: name, created_at: "2024-01-01 00:00:05", updated_at: "2024-01-01 00:00:06",
             visibility_level: 20}
        siphon_projects:
          - {id: 1, name: name, description: description, created_at: "2024-01-01 00:00:05",
             updated_at: "2024-01-01 00:00:06", visibility_level: 20, archived: true, star_count: 19,
             last_activity_at: "2024-01-01 00:00:10"}
        siphon_ci_runners:
          - {id: 1, runner_type: 3, name: name, description: description, active: true, locked: false,
             run_untagged: true, access_level: 1, maximum_timeout: 19, organization_id: 20,
             created_at: "2024-01-01 00:00:11", contacted_at: "2024-01-01 00:00:12"}
      edges: []
      nodes:
        User:
          - {id: 1, username: username, email: email, name: name, first_name: first_name, last_name: last_name,
             created_at: "2024-01-01 00:00:07", updated_at: "2024-01-01 00:00:08", state: blocked, avatar_url: avatar,
             public_email: public_email, preferred_language: preferred_language, last_activity_on: "2024-02-13",
             private_profile: true, is_admin: false, is_auditor: true, is_external: false, user_type: import_user}
        Group:
          - {id: 1, traversal_path: "1/1/", name: name, created_at: "2024-01-01 00:00:05",
             updated_at: "2024-01-01 00:00:06", visibility_level: public, full_path: shop, description: details}
        Project:
          - {id: 1, traversal_path: "1/1/5001/", name: name, description: description,
             created_at: "2024-01-01 00:00:05", updated_at: "2024-01-01 00:00:06", visibility_level: public,
             archived: true, star_count: 19, last_activity_at: "2024-01-01 00:00:10", full_path: shop/api}
        Runner:
          - {id: 1, runner_type: project_type, name: name, description: description, active: true, locked: false,
             run_untagged: true, access_level: ref_protected, maximum_timeout: 19, organization_id: 20,
             created_at: "2024-01-01 00:00:11", contacted_at: "2024-01-01 00:00:12"}

- name: the properties of items and their changes
  kinds: NONE
  steps:
    - add: [shop/api]
      rows:
        work_items:
          - {id: 1, iid: 12, title: title, description: description, state_id: 2, work_item_type_id: 9,
             confidential: true, due_date: "2024-02-08", start_date: "2024-02-09", weight: 20,
             created_at: "2024-01-01 00:00:11", updated_at: "2024-01-01 00:00:12", closed_at: "2024-01-01 00:00:13",
             project_id: 1, author_id: 25, milestone_id: 26, namespace_id: 27, closed_by_id: 28}
        siphon_merge_request_metrics:
          - {id: 1, merge_request_id: 1, latest_build_started_at: "2024-01-01 00:00:18",
             latest_build_finished_at: "2024-01-01 00:00:19", first_deployed_to_production_at: "2024-01-01 00:00:20",
             merged_at: "2024-01-01 00:00:21", latest_closed_at: "2024-01-01 00:00:22",
             first_comment_at: "2024-01-01 00:00:23", first_commit_at: "2024-01-01 00:00:24",
             last_commit_at: "2024-01-01 00:00:25", diff_size: 36, modified_paths_size: 37, commits_count: 38,
             first_approved_at: "2024-01-01 00:00:29", first_reassigned_at: "2024-01-01 00:00:30", added_lines: 41,
             removed_lines: 42, first_contribution: false, reviewer_first_assigned_at: "2024-01-01 00:00:34",
             latest_closed_by_id: 49}
        merge_requests:
          - {id: 1, iid: 12, title: title, description: description, source_branch: source_branch,
             target_branch: target_branch, state_id: 4, merge_status: merge_status, draft: true, squash: false,
             created_at: "2024-01-01 00:00:11", updated_at: "2024-01-01 00:00:12", merge_commit_sha: merge_commit_sha,
             discussion_locked: true, prepared_at: "2024-01-01 00:00:15", target_project_id: 1, author_id: 45,
             merge_user_id: 46, updated_by_id: 47, last_edited_by_id: 48, milestone_id: 50, source_project_id: 51,
             head_pipeline_id: 52, latest_merge_request_diff_id: 53}
        siphon_notes:
          - {id: 1, note: note, noteable_type: "MergeRequest", noteable_id: 14, line_code: line_code,
             created_at: "2024-01-01 00:00:06", updated_at: "2024-01-01 00:00:07", discussion_id: discussion_id,
             resolved_at: "2024-01-01 00:00:09", internal: true, confidential: false, commit_id: commit_id,
             st_diff: st_diff, project_id: 1, author_id: 25}
        siphon_milestones:
          - {id: 1, iid: 12, title: title, description: description, state: state, due_date: "2024-02-06",
             start_date: "2024-02-07", created_at: "2024-01-01 00:00:08", updated_at: "2024-01-01 00:00:09",
             project_id: 1, group_id: null}
        siphon_labels:
          - {id: 1, title: title, description: description, color: color, created_at: "2024-01-01 00:00:05",
             updated_at: "2024-01-01 00:00:06", project_id: 1, group_id: null}
        siphon_merge_request_diffs:
          - {id: 1, merge_request_id: 12, state: state, base_commit_sha: base_commit_sha,
             head_commit_sha: head_commit_sha, start_commit_sha: start_commit_sha, commits_count: 17, files_count: 18,
             project_id: 1, diff_type: 2, real_size: real_size, stored_externally: true,
             created_at: "2024-01-01 00:00:13", updated_at: "2024-01-01 00:00:14"}
        siphon_merge_request_diff_files:
          - {merge_request_diff_id: 1, too_large: true, new_path: new_path, old_path: old_path, new_file: false,
             renamed_file: true, deleted_file: false, binary: true, generated: false, a_mode: a_mode, b_mode: b_mode,
             relative_order: 2, project_id: 1}
      edges: []
      unresolved: ["mergerequest 1: User 49 missing_user", "workitem 1: User 28 missing_user"]
      nodes:
        WorkItem:
          - {id: 1, traversal_path: "1/1/5001/", iid: 12, title: title, description: description, state: closed,
             work_item_type: ticket, confidential: true, due_date: "2024-02-08", start_date: "2024-02-09", weight: 20,
             created_at: "2024-01-01 00:00:11", updated_at: "2024-01-01 00:00:12", closed_at: "2024-01-01 00:00:13",
             project_id: 1, author_id: 25, milestone_id: 26, namespace_id: 27, closed_by_id: 28}
        MergeRequest:
          - {id: 1, traversal_path: "1/1/5001/", iid: 12, title: title, description: description,
             source_branch: source_branch, target_branch: target_branch, state: locked, merge_status: merge_status,
             draft: true, squash: false, created_at: "2024-01-01 00:00:11", updated_at: "2024-01-01 00:00:12",
             merge_commit_sha: merge_commit_sha, discussion_locked: true, prepared_at: "2024-01-01 00:00:15",
             project_id: 1, latest_build_started_at: "2024-01-01 00:00:18",
             latest_build_finished_at: "2024-01-01 00:00:19", first_deployed_to_production_at: "2024-01-01 00:00:20",
             merged_at: "2024-01-01 00:00:21", latest_closed_at: "2024-01-01 00:00:22",
             first_comment_at: "2024-01-01 00:00:23", first_commit_at: "2024-01-01 00:00:24",
             last_commit_at: "2024-01-01 00:00:25", diff_size: 36, modified_paths_size: 37, commits_count: 38,
             first_approved_at: "2024-01-01 00:00:29", first_reassigned_at: "2024-01-01 00:00:30", added_lines: 41,
             removed_lines: 42, first_contribution: false, reviewer_first_assigned_at: "2024-01-01 00:00:34",
             author_id: 45, merge_user_id: 46, updated_by_id: 47, last_edited_by_id: 48, closed_by_id: 49,
             milestone_id: 50, source_project_id: 51, head_pipeline_id: 52, latest_merge_request_diff_id: 53,
             merged_commit_id: null}
        Note:
          - {id: 1, traversal_path: "1/1/5001/", note: note, noteable_type: "MergeRequest", noteable_id: 14,
             line_code: line_code, created_at: "2024-01-01 00:00:06", updated_at: "2024-01-01 00:00:07",
             discussion_id: discussion_id, resolved_at: "2024-01-01 00:00:09", internal: true, confidential: false,
             commit_id: commit_id, st_diff: st_diff, project_id: 1, author_id: 25}
        Milestone:
          - {id: 1, traversal_path: "1/1/5001/", iid: 12, title: title, description: description, state: state,
             due_date: "2024-02-06", start_date: "2024-02-07", created_at: "2024-01-01 00:00:08",
             updated_at: "2024-01-01 00:00:09", project_id: 1, group_id: null}
        Label:
          - {id: 1, traversal_path: "1/1/5001/", title: title, description: description, color: color,
             created_at: "2024-01-01 00:00:05", updated_at: "2024-01-01 00:00:06", project_id: 1, group_id: null}
        MergeRequestDiff:
          - {id: 1, traversal_path: "1/1/5001/", merge_request_id: 12, state: state, base_commit_sha: base_commit_sha,
             head_commit_sha: head_commit_sha, start_commit_sha: start_commit_sha, commits_count: 17, files_count: 18,
             project_id: 1, diff_type: merge_head, real_size: real_size, stored_externally: true,
             created_at: "2024-01-01 00:00:13", updated_at: "2024-01-01 00:00:14"}
        MergeRequestDiffFile:
          - {id: -1258556100884117145, traversal_path: "1/1/5001/", merge_request_diff_id: 1, too_large: true, new_path: new_path,
             old_path: old_path, new_file: false, renamed_file: true, deleted_file: false, binary: true,
             generated: false, a_mode: a_mode, b_mode: b_mode, merge_request_id: 12, project_id: 1}

- name: the properties of CI and deployments
  kinds: NONE
  steps:
    - add: [shop/api]
      rows:
        siphon_p_ci_pipelines:
          - {id: 1, iid: 12, sha: "abcd1234", ref: ref, status: pending, source: 19, tag: true, duration: 18,
             failure_reason: 30, created_at: "2024-01-01 00:00:10", started_at: "2024-01-01 00:00:11",
             finished_at: "2024-01-01 00:00:12", committed_at: "2024-01-01 00:00:13", updated_at: "2024-01-01 00:00:14",
             before_sha: before_sha, yaml_errors: yaml_errors, protected: false, project_id: 1, user_id: 29,
             merge_request_id: 30, auto_canceled_by_id: 31}
        siphon_p_ci_stages:
          - {id: 1, name: name, status: 12, position: 14, created_at: "2024-01-01 00:00:05",
             updated_at: "2024-01-01 00:00:06", project_id: 1, pipeline_id: 18}
        siphon_p_ci_builds:
          - {id: 1, name: name, status: pending, ref: ref, tag: true, allow_failure: false, coverage: "87.5",
             environment: environment, when: on_failure, retried: true, failure_reason: 1015,
             created_at: "2024-01-01 00:00:12", started_at: "2024-01-01 00:00:13", finished_at: "2024-01-01 00:00:14",
             queued_at: "2024-01-01 00:00:15", type: type, runner_id: 27, timeout: 28, timeout_source: 4, exit_code: 30,
             scheduling_type: 1, project_id: 1, user_id: 33, upstream_pipeline_id: 34, stage_id: 35, commit_id: 36,
             auto_canceled_by_id: 37}
        siphon_environments:
          - {id: 1, project_id: 1, name: name, slug: slug, external_url: external_url,
             environment_type: environment_type, state: stopping, tier: 4, auto_stop_at: "2024-01-01 00:00:09",
             auto_delete_at: "2024-01-01 00:00:10", auto_stop_setting: 1, cluster_agent_id: 22,
             kubernetes_namespace: kubernetes_namespace, flux_resource_path: flux_resource_path,
             description: description, created_at: "2024-01-01 00:00:16", updated_at: "2024-01-01 00:00:17",
             merge_request_id: 28}
        siphon_deployments:
          - {id: 1, iid: 12, project_id: 1, ref: ref, tag: true, sha: "abcd1234", status: 6,
             deployable_type: deployable_type, deployable_id: 19, on_stop: on_stop, archived: false,
             created_at: "2024-01-01 00:00:12", finished_at: "2024-01-01 00:00:13", updated_at: "2024-01-01 00:00:14",
             environment_id: 25, user_id: 26}
      edges: []
      nodes:
        Pipeline:
          - {id: 1, traversal_path: "1/1/5001/", iid: 12, sha: "abcd1234", ref: ref, status: pending,
             source: dependency_management_security_update, tag: true, duration: 18,
             failure_reason: filtered_by_no_pipeline, created_at: "2024-01-01 00:00:10",
             started_at: "2024-01-01 00:00:11", finished_at: "2024-01-01 00:00:12", committed_at: "2024-01-01 00:00:13",
             updated_at: "2024-01-01 00:00:14", before_sha: before_sha, yaml_errors: yaml_errors, protected: false,
             project_id: 1, user_id: 29, merge_request_id: 30, auto_canceled_by_id: 31}
        Stage:
          - {id: 1, traversal_path: "1/1/5001/", name: name, status: canceling, position: 14,
             created_at: "2024-01-01 00:00:05", updated_at: "2024-01-01 00:00:06", project_id: 1, pipeline_id: 18}
        Job:
          - {id: 1, traversal_path: "1/1/5001/", name: name, status: pending, ref: ref, tag: true, allow_failure: false,
             coverage: "87.5", environment: environment, when: on_failure, retried: true,
             failure_reason: job_token_expired, created_at: "2024-01-01 00:00:12", started_at: "2024-01-01 00:00:13",
             finished_at: "2024-01-01 00:00:14", queued_at: "2024-01-01 00:00:15", type: type, runner_id: 27,
             timeout: 28, timeout_source: job_timeout_source, exit_code: 30, scheduling_type: dag, project_id: 1,
             user_id: 33, upstream_pipeline_id: 34, stage_id: 35, pipeline_id: 36, auto_canceled_by_id: 37}
        Environment:
          - {id: 1, traversal_path: "1/1/5001/", project_id: 1, name: name, slug: slug, external_url: external_url,
             environment_type: environment_type, state: stopping, tier: other, auto_stop_at: "2024-01-01 00:00:09",
             auto_delete_at: "2024-01-01 00:00:10", auto_stop_setting: with_action, cluster_agent_id: 22,
             kubernetes_namespace: kubernetes_namespace, flux_resource_path: flux_resource_path,
             description: description, created_at: "2024-01-01 00:00:16", updated_at: "2024-01-01 00:00:17",
             merge_request_id: 28}
        Deployment:
          - {id: 1, traversal_path: "1/1/5001/", iid: 12, project_id: 1, ref: ref, tag: true, sha: "abcd1234",
             status: blocked, deployable_type: deployable_type, deployable_id: 19, on_stop: on_stop, archived: false,
             created_at: "2024-01-01 00:00:12", finished_at: "2024-01-01 00:00:13", updated_at: "2024-01-01 00:00:14",
             environment_id: 25, user_id: 26}

- name: the properties of security
  kinds: NONE
  steps:
    - add: [shop/api]
      rows:
        siphon_vulnerabilities:
          - {id: 1, title: title, description: description, state: 4, severity: 7, report_type: 99,
             resolved_on_default_branch: true, present_on_default_branch: false, created_at: "2024-01-01 00:00:09",
             updated_at: "2024-01-01 00:00:10", detected_at: "2024-01-01 00:00:11", resolved_at: "2024-01-01 00:00:12",
             confirmed_at: "2024-01-01 00:00:13", dismissed_at: "2024-01-01 00:00:14", project_id: 1, finding_id: 26,
             author_id: 27, confirmed_by_id: 28, resolved_by_id: 29, dismissed_by_id: 30}
        siphon_vulnerability_occurrences:
          - {id: 1, uuid: "00000000-0000-0000-0000-000000000002", name: name, description: description,
             solution: solution, cve: cve, location: location, location_fingerprint: location_fingerprint, severity: 7,
             report_type: 99, detection_method: 4, created_at: "2024-01-01 00:00:12", updated_at: "2024-01-01 00:00:13",
             detected_at: "2024-01-01 00:00:14", project_id: 1, scanner_id: 26, vulnerability_id: 27,
             primary_identifier_id: 28}
        siphon_security_findings:
          - {id: 1, uuid: "00000000-0000-0000-0000-000000000002", severity: 7, deduplicated: true,
             overridden_uuid: "00000000-0000-0000-0000-000000000008", project_id: 1, scan_id: 20, scanner_id: 21,
             finding_data: "{\"name\": \"name\", \"description\": \"description\", \"solution\": \"solution\"}"}
        siphon_vulnerability_scanners:
          - {id: 1, external_id: external_id, name: name, vendor: vendor, created_at: "2024-01-01 00:00:05",
             updated_at: "2024-01-01 00:00:06", project_id: 1}
        siphon_vulnerability_identifiers:
          - {id: 1, external_type: external_type, external_id: external_id, name: name, url: url,
             created_at: "2024-01-01 00:00:06", updated_at: "2024-01-01 00:00:07", project_id: 1}
        siphon_security_scans:
          - {id: 1, scan_type: 9, status: 6, latest: true, created_at: "2024-01-01 00:00:05",
             updated_at: "2024-01-01 00:00:06", project_id: 1, pipeline_id: 18, build_id: 19}
      edges: []
      nodes:
        Vulnerability:
          - {id: 1, traversal_path: "1/1/5001/", title: title, description: description, state: confirmed,
             severity: critical, report_type: generic, resolved_on_default_branch: true,
             present_on_default_branch: false, created_at: "2024-01-01 00:00:09", updated_at: "2024-01-01 00:00:10",
             detected_at: "2024-01-01 00:00:11", resolved_at: "2024-01-01 00:00:12",
             confirmed_at: "2024-01-01 00:00:13", dismissed_at: "2024-01-01 00:00:14", project_id: 1, finding_id: 26,
             author_id: 27, confirmed_by_id: 28, resolved_by_id: 29, dismissed_by_id: 30}
        VulnerabilityOccurrence:
          - {id: 1, traversal_path: "1/1/5001/", uuid: "00000000-0000-0000-0000-000000000002", name: name,
             description: description, solution: solution, cve: cve, location: location,
             location_fingerprint: location_fingerprint, severity: critical, report_type: generic,
             detection_method: security_audit, created_at: "2024-01-01 00:00:12", updated_at: "2024-01-01 00:00:13",
             detected_at: "2024-01-01 00:00:14", project_id: 1, scanner_id: 26, vulnerability_id: 27,
             primary_identifier_id: 28}
        Finding:
          - {id: 1, traversal_path: "1/1/5001/", uuid: "00000000-0000-0000-0000-000000000002", severity: critical,
             deduplicated: true, overridden_uuid: "00000000-0000-0000-0000-000000000008", project_id: 1, scan_id: 20,
             scanner_id: 21, name: name, description: description, solution: solution}
        VulnerabilityScanner:
          - {id: 1, traversal_path: "1/1/5001/", external_id: external_id, name: name, vendor: vendor,
             created_at: "2024-01-01 00:00:05", updated_at: "2024-01-01 00:00:06", project_id: 1}
        VulnerabilityIdentifier:
          - {id: 1, traversal_path: "1/1/5001/", external_type: external_type, external_id: external_id, name: name,
             url: url, created_at: "2024-01-01 00:00:06", updated_at: "2024-01-01 00:00:07", project_id: 1}
        SecurityScan:
          - {id: 1, traversal_path: "1/1/5001/", scan_type: sarif, status: purged, latest: true,
             created_at: "2024-01-01 00:00:05", updated_at: "2024-01-01 00:00:06", project_id: 1, pipeline_id: 18,
             build_id: 19}

- name: the properties of packages
  kinds: NONE
  steps:
    - add: [shop/api]
      rows:
        siphon_packages_packages:
          - {id: 1, name: name, version: version, package_type: 15, status: 5, created_at: "2024-01-01 00:00:06",
             updated_at: "2024-01-01 00:00:07", project_id: 1}
        siphon_packages_package_files:
          - {id: 1, file_name: file_name, size: 13, status: 3, created_at: "2024-01-01 00:00:06",
             updated_at: "2024-01-01 00:00:07", project_id: 1,
             file_sha256: "\\x61616161616161616161616161616161616161616161616161616161616161616161616161616161616161616161616161616161616161616161616161616161"}
        siphon_packages_dependencies:
          - {id: 1, name: name, version_pattern: version_pattern, project_id: 1}
        siphon_container_repositories:
          - {id: 1, name: name, status: 2, created_at: "2024-01-01 00:00:04", updated_at: "2024-01-01 00:00:05",
             project_id: 1}
      edges: []
      nodes:
        Package:
          - {id: 1, traversal_path: "1/1/5001/", name: name, version: version, package_type: cargo, status: deprecated,
             created_at: "2024-01-01 00:00:06", updated_at: "2024-01-01 00:00:07", project_id: 1}
        PackageFile:
          - {id: 1, traversal_path: "1/1/5001/", file_name: file_name, size: 13, status: error,
             created_at: "2024-01-01 00:00:06", updated_at: "2024-01-01 00:00:07", project_id: 1,
             file_sha256: aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa}
        Dependency:
          - {id: 1, traversal_path: "1/1/5001/", name: name, version_pattern: version_pattern, project_id: 1}
        ContainerRepository:
          - {id: 1, traversal_path: "1/1/5001/", name: name, status: delete_ongoing, created_at: "2024-01-01 00:00:04",
             updated_at: "2024-01-01 00:00:05", project_id: 1}

- name: the properties of a commit
  kinds: NONE
  steps:
    - add: [shop/api!1]
      rows:
        weft_merge_request_commits:
          - {merge_request_id: shop/api!1, sha: 0badc0de12, title: title, author_name: name, author_email: address,
             authored_at: "2024-01-01 00:00:01"}
      edges: []
      nodes:
        Commit:
          - {id: 1322168731028880606, traversal_path: 1/1/5001/, project_id: 1, sha: 0badc0de12, title: title,
             author_name: name, author_email: address, authored_at: "2024-01-01 00:00:01"}

- name: values that are absent or malformed become NULL or empty, and stop nothing
  kinds: NONE
  steps:
    - add: [shop/api]
      rows:
        siphon_p_ci_builds: [{id: 1, project_id: 1}, {id: 2, project_id: 1, failure_reason: 9999, scheduling_type: 7}]
        siphon_security_findings:
          - {id: 1, project_id: 1, finding_data: '{"name": '}
          - {id: 2, project_id: 1, finding_data: '{"name": null, "solution": "Upgrade"}'}
        siphon_packages_package_files:
          - {id: 1, project_id: 1, file_sha256: '\x6161'}
          - {id: 2, project_id: 1, file_sha256: null}
        siphon_labels: [{id: 1, title: A template of the instance}]
        siphon_merge_request_diff_files: [{merge_request_diff_id: 7, relative_order: 0, project_id: 1}]
      edges: []
      sql:
        SELECT id, failure_reason, scheduling_type FROM gl_job: ['1 \N', 2 unknown unknown]
        SELECT id, name = '', solution FROM gl_finding: [1 1, 2 1 Upgrade]
        SELECT file_sha256 FROM gl_package_file: ['\N', '\N']
        SELECT count() FROM gl_label: ["0"]
        SELECT merge_request_id FROM gl_merge_request_diff_file: ["0"]
    - rows: {siphon_merge_request_diffs: [{id: 7, merge_request_id: 4, project_id: 1}]}
      edges: []
      sql: {SELECT merge_request_id FROM gl_merge_request_diff_file: ["4"]}
