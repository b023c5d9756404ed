# A job. commit_id is its pipeline. The columns that can hold secrets are left out.
key: [id, partition_id]
sort_key: [traversal_path, id, partition_id]
columns:
  id: Int64
  status: LowCardinality(String)
  finished_at: Nullable(Time)
  created_at: Time
  updated_at: Time
  started_at: Nullable(Time)
  name: Nullable(String)
  allow_failure: Bool
  stage_idx: Nullable(Int64)
  tag: Nullable(Bool)
  ref: Nullable(String)
  type: LowCardinality(String)
  environment: LowCardinality(String)
  when: LowCardinality(String)
  queued_at: Nullable(Time)
  retried: Nullable(Bool)
  protected: Nullable(Bool)
  failure_reason: Nullable(Int64)
  scheduled_at: Nullable(Time)
  scheduling_type: Nullable(Int16)
  stage_id: Nullable(Int64)
  partition_id: Int64
  commit_id: Nullable(Int64)
  project_id: Int64
  runner_id: Nullable(Int64)
  upstream_pipeline_id: Nullable(Int64)
  user_id: Nullable(Int64)
  coverage: Nullable(Float64)
  timeout: Nullable(Int64)
  timeout_source: Nullable(Int16)
  exit_code: Nullable(Int16)
  auto_canceled_by_id: Nullable(Int64)
  traversal_path: String = '0/'
enums:
  failure_reason: {1: script_failure, 2: api_failure, 3: stuck_or_timeout_failure, 4: runner_system_failure,
    5: missing_dependency_failure, 6: runner_unsupported, 7: stale_schedule, 8: job_execution_timeout,
    9: archived_failure, 10: unmet_prerequisites, 11: scheduler_failure, 12: data_integrity_failure,
    13: forward_deployment_failure, 14: user_blocked, 15: project_deleted, 16: ci_quota_exceeded,
    17: pipeline_loop_detected, 18: no_matching_runner, 19: trace_size_exceeded, 20: builds_disabled,
    21: environment_creation_failure, 22: deployment_rejected, 23: failed_outdated_deployment_job,
    24: job_execution_server_timeout, 25: stuck_pending_with_matching_runners, 26: stuck_pending_no_matching_runners,
    27: no_updates_running, 28: no_updates_canceling, 29: server_timeout_running, 30: server_timeout_canceling,
    1000: protected_environment_failure, 1001: insufficient_bridge_permissions,
    1002: downstream_bridge_project_not_found, 1003: invalid_bridge_trigger, 1004: upstream_bridge_project_not_found,
    1005: insufficient_upstream_permissions, 1006: bridge_pipeline_is_child_pipeline,
    1007: downstream_pipeline_creation_failed, 1008: secrets_provider_not_found,
    1009: reached_max_descendant_pipelines_depth, 1010: ip_restriction_failure,
    1011: reached_max_pipeline_hierarchy_size, 1012: reached_downstream_pipeline_trigger_rate_limit,
    1013: duo_workflow_not_allowed, 1014: job_router_failure, 1015: job_token_expired}
  scheduling_type: {0: stage, 1: dag}
  timeout_source: {1: unknown_timeout_source, 2: project_timeout_source, 3: runner_timeout_source,
    4: job_timeout_source}
