# An issue that a merge request's text says it closes. Kept for the day that issue's project is imported.
key: [id]
sort_key: [traversal_path, id]
columns:
  id: Int64
  merge_request_id: Int64
  origin: String  # Scheme and host, if the reference is a URL.
  path: String
  iid: Int64
  from_description: Bool
  created_at: Time
  updated_at: Time  # The text was written no later than this.
  project_id: Int64
  traversal_path: String = '0/'
