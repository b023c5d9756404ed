# A vulnerability of a component that a project uses.
key: [id]
sort_key: [traversal_path, id]
columns:
  id: Int64
  sbom_occurrence_id: Int64
  vulnerability_id: Int64
  created_at: Time
  project_id: Nullable(Int64)
  traversal_path: String = '0/'
