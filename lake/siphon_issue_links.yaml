# A link between two work items.
key: [id]
sort_key: [traversal_path, source_id, id]
columns:
  id: Int64
  source_id: Int64
  target_id: Int64
  created_at: Time
  updated_at: Time
  link_type: Int8
  namespace_id: Int64
  traversal_path: String = '0/'
enums:
  link_type: {0: relates_to, 1: blocks}
