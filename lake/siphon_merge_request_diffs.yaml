# A version of a merge request's changes.
key: [id]
sort_key: [traversal_path, merge_request_id, id]
columns:
  id: Int64
  state: Nullable(String)
  merge_request_id: Int64
  created_at: Time
  updated_at: Time
  base_commit_sha: Nullable(String)
  real_size: Nullable(String)
  head_commit_sha: Nullable(String)
  start_commit_sha: Nullable(String)
  commits_count: Nullable(Int64)
  stored_externally: Bool
  files_count: Nullable(Int16)
  diff_type: Int8 = 1
  project_id: Int64
  traversal_path: String = '0/'
enums:
  diff_type: {1: regular, 2: merge_head}
