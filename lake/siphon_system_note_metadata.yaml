# The action of a system note.
key: [id]
sort_key: [note_id, id]
columns:
  id: Int64
  note_id: Int64
  action: LowCardinality(String)
  namespace_id: Nullable(Int64)
  traversal_path: String = '0/'
  created_at: Time
  updated_at: Time
