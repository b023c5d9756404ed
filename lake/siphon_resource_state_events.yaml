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
  epic_id: Nullable(Int64)
  source_commit: Nullable(String)
  close_after_error_tracking_resolve: Bool
  close_auto_resolve_prometheus_alert: Bool
  source_merge_request_id: Nullable(Int64)
  imported_from: Int8
  namespace_id: Int64
  traversal_path: String = '0/'
enums:
  state: {1: opened, 2: closed, 3: merged, 4: locked, 5: reopened}
