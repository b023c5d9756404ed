# A former full path of a project or namespace. created_at is when it stopped being the current one.
key: [id]
sort_key: [traversal_path, source_type, source_id, id]
columns:
  id: Int64
  source_id: Int64
  source_type: LowCardinality(String)
  path: String
  created_at: Time
  updated_at: Time
  namespace_id: Int64
  traversal_path: String = '0/'
