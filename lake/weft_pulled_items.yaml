# An issue, merge request, pipeline or deployment that `weft pull` has stored with all that hangs on it.
key: [id]
sort_key: [project_id, id]
columns:
  id: Int64
  project_id: Int64
  list: String
  number: Int64  # What its address ends in.
  gitlab_id: Int64
  digest: Int64  # Of its entry in the list; 0 if a part could not be read.
  fetched_at: Time
