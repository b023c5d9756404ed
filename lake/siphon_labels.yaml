# A label of a project or group.
key: [id]
sort_key: [traversal_path, id]
columns:
  id: Int64
  title: String
  color: String
  project_id: Nullable(Int64)
  created_at: Time
  updated_at: Time
  template: Nullable(Bool) = false
  description: String
  type: LowCardinality(String)
  group_id: Nullable(Int64)
  archived: Bool
  organization_id: Nullable(Int64)
  traversal_path: String = '0/'
