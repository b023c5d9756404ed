# Where a project is now.
key: [id]
sort_key: [id]
version: version
deleted: deleted
columns:
  id: Int64
  traversal_path: String = '0/'
