# One result of a security scan.
key: [id, partition_number]
sort_key: [traversal_path, id, partition_number]
columns:
  id: Int64
  scan_id: Int64
  scanner_id: Int64
  severity: Int16
  deduplicated: Bool
  uuid: UUID
  overridden_uuid: Nullable(UUID)
  partition_number: Int64 = 1
  finding_data: String = '{}'
  project_id: Nullable(Int64)
  traversal_path: String = '0/'
enums:
  severity: {1: info, 2: unknown, 4: low, 5: medium, 6: high, 7: critical}
