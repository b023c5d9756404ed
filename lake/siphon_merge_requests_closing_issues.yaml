# A merge request that closes a work item once merged. Some lakes have link_type, to tell mentions apart.
key: [id]
sort_key: [traversal_path, issue_id, id]
columns:
  id: Int64
  merge_request_id: Int64
  issue_id: Int64
  created_at: Time
  updated_at: Time
  from_mr_description: Bool = true
  project_id: Int64
  link_type: Int8
  traversal_path: String = '0/'
enums:
  link_type: {0: closes, 1: mentioned, 2: related}
