# A merge request.
key: [id]
sort_key: [traversal_path, id]
columns:
  id: Int64
  target_branch: String
  source_branch: String
  source_project_id: Nullable(Int64)
  author_id: Nullable(Int64)
  title: String
  created_at: Time
  updated_at: Time
  milestone_id: Nullable(Int64)
  merge_status: LowCardinality(String) = 'unchecked'
  target_project_id: Int64
  iid: Int64
  description: String
  updated_by_id: Nullable(Int64)
  merge_user_id: Nullable(Int64)
  merge_commit_sha: Nullable(String)
  squash: Bool
  last_edited_at: Nullable(Time)
  last_edited_by_id: Nullable(Int64)
  discussion_locked: Nullable(Bool)
  latest_merge_request_diff_id: Nullable(Int64)
  state_id: Int16 = 1
  squash_commit_sha: Nullable(String)
  draft: Bool
  prepared_at: Nullable(Time)
  merged_commit_sha: Nullable(String)
  head_pipeline_id: Nullable(Int64)
  traversal_path: String = '0/'
enums:
  state_id: {1: opened, 2: closed, 3: merged, 4: locked}
