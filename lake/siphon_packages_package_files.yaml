# A file of a package.
key: [id]
sort_key: [traversal_path, id]
columns:
  id: Int64
  package_id: Int64
  created_at: Time
  updated_at: Time
  size: Nullable(Int64)
  file_name: String
  file_sha256: Nullable(String)
  status: Int16
  project_id: Int64
  traversal_path: String = '0/'
enums:
  status: {0: default, 1: pending_destruction, 2: processing, 3: error}
