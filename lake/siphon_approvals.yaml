# An approval of a merge request.
key: [id]
sort_key: [traversal_path, merge_request_id, id]
columns:
  id: Int64
  merge_request_id: Int64
  user_id: Int64
  created_at: Time
  updated_at: Time
  project_id: Int64
  traversal_path: String = '0/'
