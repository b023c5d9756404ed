# A reviewer of a merge request.
key: [id]
sort_key: [traversal_path, merge_request_id, id]
columns:
  id: Int64
  user_id: Int64
  merge_request_id: Int64
  created_at: Time
  state: Int16
  project_id: Nullable(Int64)
  traversal_path: String = '0/'
