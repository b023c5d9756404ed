# A group, a personal namespace, or a project's own namespace.
key: [id]
sort_key: [id]
columns:
  id: Int64
  name: String
  path: String
  owner_id: Nullable(Int64)
  created_at: Nullable(Time)
  updated_at: Nullable(Time)
  type: LowCardinality(String) = 'User'
  description: String
  visibility_level: Int64 = 20
  parent_id: Nullable(Int64)
  traversal_ids: Array(Int64)
  organization_id: Int64
  state: Int8
enums:
  visibility_level: {0: private, 10: internal, 20: public}
