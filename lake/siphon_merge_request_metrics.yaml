# A merge request's times, size, merger and closer.
key: [id]
sort_key: [traversal_path, merge_request_id, id]
columns:
  id: Int64
  merge_request_id: Int64
  latest_build_started_at: Nullable(Time)
  latest_build_finished_at: Nullable(Time)
  first_deployed_to_production_at: Nullable(Time)
  merged_at: Nullable(Time)
  merged_by_id: Nullable(Int64)
  latest_closed_by_id: Nullable(Int64)
  latest_closed_at: Nullable(Time)
  first_comment_at: Nullable(Time)
  first_commit_at: Nullable(Time)
  last_commit_at: Nullable(Time)
  diff_size: Nullable(Int64)
  modified_paths_size: Nullable(Int64)
  commits_count: Nullable(Int64)
  first_approved_at: Nullable(Time)
  first_reassigned_at: Nullable(Time)
  added_lines: Nullable(Int64)
  removed_lines: Nullable(Int64)
  target_project_id: Nullable(Int64)
  first_contribution: Bool
  pipeline_id: Nullable(Int64)
  reviewer_first_assigned_at: Nullable(Time)
  created_at: Time
  updated_at: Time
  traversal_path: String = '0/'
