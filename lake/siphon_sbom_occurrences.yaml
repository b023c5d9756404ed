# A component in a project's bill of materials.
key: [id]
sort_key: [traversal_path, id]
columns:
  id: Int64
  component_version_id: Nullable(Int64)
  project_id: Int64
  package_manager: Nullable(String)
  component_name: Nullable(String)
  traversal_path: String = '0/'
