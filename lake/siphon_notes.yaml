# A comment or a system note. One on a commit has noteable_id 0.
key: [id]
sort_key: [traversal_path, noteable_type, noteable_id, id]
columns:
  id: Int64
  note: String
  noteable_type: LowCardinality(String)
  author_id: Nullable(Int64)
  created_at: Time
  updated_at: Time
  project_id: Nullable(Int64)
  line_code: Nullable(String)
  commit_id: Nullable(String)
  noteable_id: Int64
  system: Bool
  st_diff: Nullable(String)
  updated_by_id: Nullable(Int64)
  type: LowCardinality(String)
  resolved_at: Nullable(Time)
  resolved_by_id: Nullable(Int64)
  discussion_id: String
  confidential: Bool
  last_edited_at: Nullable(Time)
  internal: Bool
  namespace_id: Nullable(Int64)
  organization_id: Nullable(Int64)
  traversal_path: String = '0/'
