# PostgreSQL's merge_request_diff_commits. Newer rows leave the commit's own fields to weft_commits_metadata.
key: [merge_request_diff_id, relative_order]
sort_key: [merge_request_diff_id, relative_order]
id: toInt64(sipHash64(toInt64(merge_request_diff_id), toInt64(relative_order)))
columns:
  merge_request_diff_id: Int64
  relative_order: Int64
  merge_request_commits_metadata_id: Int64
  sha: String
  message: String
  commit_author_id: Int64
  authored_date: Nullable(Time)
  committed_date: Nullable(Time)
