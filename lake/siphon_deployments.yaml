# A deployment.
key: [id]
sort_key: [traversal_path, id]
columns:
  id: Int64
  iid: Int64
  project_id: Int64
  environment_id: Int64
  ref: String
  tag: Bool
  sha: String
  user_id: Nullable(Int64)
  deployable_type: String
  created_at: Time
  updated_at: Time
  on_stop: Nullable(String)
  status: Int8
  finished_at: Nullable(Time)
  deployable_id: Nullable(Int64)
  archived: Bool
  traversal_path: String = '0/'
enums:
  status: {0: created, 1: running, 2: success, 3: failed, 4: canceled, 5: skipped, 6: blocked}
