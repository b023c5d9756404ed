# A job's security report.
key: [id]
sort_key: [traversal_path, id]
columns:
  id: Int64
  created_at: Time
  updated_at: Time
  build_id: Int64
  scan_type: Int16
  project_id: Int64
  pipeline_id: Nullable(Int64)
  latest: Bool = true
  status: Int16
  traversal_path: String = '0/'
enums:
  scan_type: {1: sast, 2: dependency_scanning, 3: container_scanning, 4: dast, 5: secret_detection, 6: coverage_fuzzing,
    7: api_fuzzing, 8: cluster_image_scanning, 9: sarif}
  status: {0: created, 1: succeeded, 2: job_failed, 3: report_error, 4: preparing, 5: preparation_failed, 6: purged}
