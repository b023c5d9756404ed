# A repository of container images.
key: [id]
sort_key: [traversal_path, id]
columns:
  id: Int64
  project_id: Int64
  name: String
  created_at: Time
  updated_at: Time
  status: Nullable(Int16)
  traversal_path: String = '0/'
enums:
  status: {0: delete_scheduled, 1: delete_failed, 2: delete_ongoing}
