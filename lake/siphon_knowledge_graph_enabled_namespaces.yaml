# A top-level namespace that is to be indexed.
key: [id]
sort_key: [traversal_path, root_namespace_id, id]
columns:
  id: Int64
  root_namespace_id: Int64
  created_at: Time
  updated_at: Time
  traversal_path: String = '0/'
