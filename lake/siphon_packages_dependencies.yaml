# A name and version range that packages need.
key: [id]
sort_key: [traversal_path, id]
columns:
  id: Int64
  name: String
  version_pattern: String
  project_id: Int64
  traversal_path: String = '0/'
