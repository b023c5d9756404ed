# A label or milestone of a group, which GitLab listed for a pulled project.
key: [project_id, lake_table, id]
sort_key: [project_id, lake_table, id]
columns:
  project_id: Int64
  lake_table: String
  id: Int64
