# A pipeline.
key: [id, partition_id]
sort_key: [traversal_path, id, partition_id]
columns:
  id: Int64
  ref: Nullable(String)
  sha: Nullable(String)
  before_sha: Nullable(String)
  created_at: Time
  updated_at: Time
  tag: Nullable(Bool) = false
  committed_at: Nullable(Time)
  project_id: Int64
  status: LowCardinality(String)
  started_at: Nullable(Time)
  finished_at: Nullable(Time)
  duration: Nullable(Int64)
  user_id: Nullable(Int64)
  source: Nullable(Int64)
  protected: Nullable(Bool)
  failure_reason: Nullable(Int64)
  iid: Nullable(Int64)
  merge_request_id: Nullable(Int64)
  source_sha: Nullable(String)
  target_sha: Nullable(String)
  partition_id: Int64
  auto_canceled_by_id: Nullable(Int64)
  yaml_errors: Nullable(String)
  traversal_path: String = '0/'
enums:
  source: {0: unknown, 1: push, 2: web, 3: trigger, 4: schedule, 5: api, 6: external, 7: pipeline, 8: chat, 9: webide,
    10: merge_request_event, 11: external_pull_request_event, 12: parent_pipeline, 13: ondemand_dast_scan,
    14: ondemand_dast_validation, 15: security_orchestration_policy, 16: container_registry_push, 17: duo_workflow,
    18: pipeline_execution_policy_schedule, 19: dependency_management_security_update}
  failure_reason: {0: unknown_failure, 1: config_error, 2: external_validation_failure, 3: user_not_verified,
    21: size_limit_exceeded, 22: job_activity_limit_exceeded, 23: deployments_limit_exceeded, 25: project_deleted,
    26: filtered_by_rules, 27: filtered_by_workflow_rules, 28: composite_identity_forbidden,
    29: pipeline_ref_creation_failure, 30: filtered_by_no_pipeline}
