# A runner. Its token is left out.
key: [id, runner_type]
sort_key: [id, runner_type]
columns:
  id: Int64
  created_at: Time
  contacted_at: Nullable(Time)
  access_level: Int64
  maximum_timeout: Nullable(Int64)
  runner_type: Int16
  active: Bool = true
  run_untagged: Bool = true
  locked: Bool
  name: Nullable(String)
  description: String
  organization_id: Nullable(Int64)
enums:
  runner_type: {1: instance_type, 2: group_type, 3: project_type}
  access_level: {0: not_protected, 1: ref_protected}
