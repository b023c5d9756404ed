# A milestone of a project or group.
key: [id]
sort_key: [traversal_path, id]
columns:
  id: Int64
  title: String
  project_id: Nullable(Int64)
  description: String
  due_date: Nullable(Date32)
  created_at: Time
  updated_at: Time
  state: LowCardinality(String)
  iid: Int64
  start_date: Nullable(Date32)
  group_id: Nullable(Int64)
  traversal_path: String = '0/'
