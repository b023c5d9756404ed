# A label on an item.
key: [id]
sort_key: [traversal_path, target_id, id]
columns:
  id: Int64
  label_id: Int64
  target_id: Int64
  target_type: LowCardinality(String)
  created_at: Time
  updated_at: Time
  namespace_id: Int64
  traversal_path: String = '0/'
