# A merge request that a deployment is the first to bring to its environment.
key: [deployment_id, merge_request_id]
sort_key: [traversal_path, deployment_id, merge_request_id]
columns:
  deployment_id: Int64
  merge_request_id: Int64
  environment_id: Nullable(Int64)
  project_id: Int64
  traversal_path: String = '0/'
