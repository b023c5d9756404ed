# The full path of a project or namespace.
key: [id]
sort_key: [traversal_path, source_type, source_id, id]
columns:
  id: Int64
  source_id: Int64
  source_type: LowCardinality(String)
  path: String
  created_at: Time
  updated_at: Time
  name: String
  namespace_id: Int64
  traversal_path: String = '0/'
