# A stage of a pipeline.
key: [id, partition_id]
sort_key: [traversal_path, id, partition_id]
columns:
  id: Int64
  project_id: Int64
  created_at: Time
  updated_at: Time
  name: Nullable(String)
  status: Nullable(Int64)
  position: Nullable(Int64)
  partition_id: Int64
  pipeline_id: Nullable(Int64)
  traversal_path: String = '0/'
enums:
  status: {0: created, 1: pending, 2: running, 3: success, 4: failed, 5: canceled, 6: skipped, 7: manual,
    8: scheduled, 9: preparing, 10: waiting_for_resource, 11: waiting_for_callback, 12: canceling}
