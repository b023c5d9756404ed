# A membership, or a request for one. Invitation addresses and tokens are left out.
key: [id]
sort_key: [traversal_path, id]
columns:
  id: Int64
  access_level: Int64
  source_id: Int64
  source_type: String
  user_id: Nullable(Int64)
  type: String
  created_at: Time
  updated_at: Time
  created_by_id: Nullable(Int64)
  requested_at: Nullable(Time)
  expires_at: Nullable(Date32)
  state: Int8
  member_namespace_id: Nullable(Int64)
  traversal_path: String = '0/'
enums:
  access_level: {0: no_access, 5: minimal_access, 10: guest, 15: planner, 20: reporter, 25: security_manager,
    30: developer, 40: maintainer, 50: owner}
