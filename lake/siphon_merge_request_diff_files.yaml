# A file in a version of a merge request's diff. The diff's text is left out.
key: [merge_request_diff_id, relative_order]
id: toInt64(sipHash64(toInt64(merge_request_diff_id), toInt64(relative_order)))
sort_key: [traversal_path, merge_request_diff_id, relative_order]
columns:
  merge_request_diff_id: Int64
  relative_order: Int64
  new_file: Bool
  renamed_file: Bool
  deleted_file: Bool
  too_large: Bool
  a_mode: String
  b_mode: String
  new_path: Nullable(String)
  old_path: String
  binary: Nullable(Bool)
  generated: Nullable(Bool)
  project_id: Nullable(Int64)
  traversal_path: String = '0/'
