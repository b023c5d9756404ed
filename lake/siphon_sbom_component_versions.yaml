# A version of a component, shared by the whole organisation.
key: [id]
sort_key: [traversal_path, id]
columns:
  id: Int64
  version: String
  traversal_path: String = '0/'
