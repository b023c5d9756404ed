# A work item's parent.
key: [id]
sort_key: [traversal_path, work_item_parent_id, id]
columns:
  id: Int64
  work_item_id: Int64
  work_item_parent_id: Int64
  created_at: Time
  updated_at: Time
  namespace_id: Int64
  traversal_path: String = '0/'
