# A row of weft_closing_references that gives no closing row, and why.
key: [id]
sort_key: [traversal_path, id]
columns:
  id: Int64
  merge_request_id: Int64
  reference: String
  reason: String
  wanted_path: String
  created_at: Time
  traversal_path: String = '0/'
