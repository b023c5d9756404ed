# The GitLab instance that the lake holds. Only a lake that weft fills has this row; url is empty until given.
key: [id]
sort_key: [id]
columns:
  id: Int64
  url: String
