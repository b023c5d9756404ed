# PostgreSQL's merge_request_commits_metadata.
key: [id]
sort_key: [id]
columns:
  id: Int64
  sha: String
  message: String
  commit_author_id: Int64
  authored_date: Nullable(Time)
  committed_date: Nullable(Time)
