# A vulnerability.
key: [id]
sort_key: [traversal_path, id]
columns:
  id: Int64
  project_id: Int64
  author_id: Int64
  created_at: Nullable(Time)
  updated_at: Nullable(Time)
  title: String
  description: Nullable(String)
  state: Int16 = 1
  severity: Int16
  resolved_by_id: Nullable(Int64)
  resolved_at: Nullable(Time)
  report_type: Int16
  confirmed_by_id: Nullable(Int64)
  confirmed_at: Nullable(Time)
  dismissed_at: Nullable(Time)
  dismissed_by_id: Nullable(Int64)
  resolved_on_default_branch: Bool
  present_on_default_branch: Bool = true
  detected_at: Nullable(Time)
  finding_id: Int64
  traversal_path: String = '0/'
enums:
  state: {1: detected, 2: dismissed, 3: resolved, 4: confirmed}
  severity: {1: info, 2: unknown, 4: low, 5: medium, 6: high, 7: critical}
  report_type: {0: sast, 1: dependency_scanning, 2: container_scanning, 3: dast, 4: secret_detection,
    5: coverage_fuzzing, 6: api_fuzzing, 7: cluster_image_scanning, 8: container_scanning_for_registry, 9: sarif,
    99: generic}
