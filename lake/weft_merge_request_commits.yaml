# A commit in the latest version of a merge request.
key: [merge_request_id, sha]
sort_key: [traversal_path, merge_request_id, sha]
columns:
  merge_request_id: Int64
  sha: String
  relative_order: Int64
  title: String
  author_name: String
  author_email: String
  authored_at: Nullable(Time)
  committed_at: Nullable(Time)
  project_id: Int64
  traversal_path: String = '0/'
