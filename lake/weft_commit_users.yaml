# PostgreSQL's merge_request_diff_commit_users.
key: [id]
sort_key: [id]
columns:
  id: Int64
  name: String
  email: String
