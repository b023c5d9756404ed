# An environment.
key: [id]
sort_key: [traversal_path, id]
columns:
  id: Int64
  project_id: Int64
  name: String
  created_at: Time
  updated_at: Time
  external_url: Nullable(String)
  environment_type: Nullable(String)
  state: String = 'available'
  slug: String
  auto_stop_at: Nullable(Time)
  auto_delete_at: Nullable(Time)
  tier: Nullable(Int8)
  merge_request_id: Nullable(Int64)
  cluster_agent_id: Nullable(Int64)
  kubernetes_namespace: Nullable(String)
  flux_resource_path: Nullable(String)
  description: Nullable(String)
  auto_stop_setting: Int8
  traversal_path: String = '0/'
enums:
  tier: {0: production, 1: staging, 2: testing, 3: development, 4: other}
  auto_stop_setting: {0: always, 1: with_action}
