# A close, reopening or merge, and what caused it.
key: [id]
sort_key: [traversal_path, id]
columns:
  id: Int64
  user_id: Nullable(Int64)
  issue_id: Nullable(Int64)
  merge_request_id: Nullable(Int64)
  created_at: Time
  state: Int8
  source_commit: Nullable(String)
  source_merge_request_id: Nullable(Int64)
  namespace_id: Int64
  traversal_path: String = '0/'
enums:
  state: {1: opened, 2: closed, 3: merged, 4: locked, 5: reopened}
