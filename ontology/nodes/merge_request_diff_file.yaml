node: MergeRequestDiffFile
doc: A file that one version of a merge request changes. Its text is not stored.
table: gl_merge_request_diff_file
source: siphon_merge_request_diff_files
place: {project: project_id}
sides:
  version: {source: siphon_merge_request_diffs, match: {id: merge_request_diff_id}}
card: {title: "if(new_path = '', old_path, new_path)"}
properties:
  merge_request_id:
    {type: int, from: version.merge_request_id, doc: Its merge request; 0 while the lake lacks its version.}
  merge_request_diff_id: {type: int, doc: Its version.}
  project_id: {type: int, from: project_id, doc: Its project.}
  too_large: {type: bool, doc: Whether the change is too big for GitLab to show.}
  new_path: {type: text, doc: Its path after the change.}
  old_path: {type: text, doc: Its path before the change.}
  new_file: {type: bool, doc: Whether the change adds it.}
  renamed_file: {type: bool, doc: Whether the change moves it.}
  deleted_file: {type: bool, doc: Whether the change removes it.}
  binary: {type: optional bool, doc: Whether it is not text.}
  generated: {type: optional bool, doc: Whether a tool wrote it.}
  a_mode: {type: text, doc: Its Git mode before the change.}
  b_mode: {type: text, doc: Its Git mode after the change.}
