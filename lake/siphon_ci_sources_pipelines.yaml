# A pipeline, and the job and pipeline that triggered it. project_id is the triggered one's.
key: [id, partition_id]
sort_key: [traversal_path, id, partition_id]
columns:
  id: Int64
  project_id: Nullable(Int64)
  source_project_id: Nullable(Int64)
  source_job_id: Nullable(Int64)
  partition_id: Int64
  pipeline_id: Nullable(Int64)
  source_pipeline_id: Nullable(Int64)
  traversal_path: String = '0/'
