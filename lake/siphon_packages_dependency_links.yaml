# A dependency of a package.
key: [id]
sort_key: [traversal_path, id]
columns:
  id: Int64
  package_id: Int64
  dependency_id: Int64
  project_id: Int64
  traversal_path: String = '0/'
