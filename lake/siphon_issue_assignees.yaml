# An assignee of a work item.
key: [issue_id, user_id]
sort_key: [traversal_path, issue_id, user_id]
columns:
  user_id: Int64
  issue_id: Int64
  namespace_id: Int64
  traversal_path: String = '0/'
