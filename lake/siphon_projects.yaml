# A project.
key: [id]
sort_key: [id]
columns:
  id: Int64
  name: Nullable(String)
  path: Nullable(String)
  description: Nullable(String)
  created_at: Nullable(Time)
  updated_at: Nullable(Time)
  creator_id: Nullable(Int64)
  namespace_id: Int64
  last_activity_at: Nullable(Time)
  visibility_level: Int64
  archived: Bool
  star_count: Int64
  project_namespace_id: Nullable(Int64)
  organization_id: Nullable(Int64)
enums:
  visibility_level: {0: private, 10: internal, 20: public}
