# A namespace's description.
key: [namespace_id]
sort_key: [traversal_path, namespace_id]
columns:
  namespace_id: Int64
  created_at: Nullable(Time)
  updated_at: Nullable(Time)
  description: Nullable(String)
  creator_id: Nullable(Int64)
  traversal_path: String = '0/'
