node: MergeRequestDiff
doc: One version of a merge request's changes.
table: gl_merge_request_diff
source: siphon_merge_request_diffs
place: {project: project_id}
card: {title: "left(head_commit_sha, 10)", state: state}
properties:
  merge_request_id: {type: int, doc: Its merge request.}
  state: {type: text, doc: "Whether GitLab collected all of it, part of it or nothing."}
  base_commit_sha: {type: text, doc: The last commit that both branches share.}
  head_commit_sha: {type: text, doc: The source branch's newest commit in this version.}
  start_commit_sha: {type: text, doc: The target branch's newest commit at the time.}
  commits_count: {type: optional int, doc: The number of its commits.}
  files_count: {type: optional int, doc: The number of files it changes.}
  project_id: {type: int, doc: Its project.}
  diff_type: {type: enum, doc: "A pushed version, or the comparison with a trial merge."}
  real_size: {type: text, doc: "The number of files as GitLab shows it, such as 100+."}
  stored_externally: {type: bool, doc: Whether GitLab keeps its text outside the database.}
  created_at: {type: time, doc: When it was made.}
  updated_at: {type: time, doc: When it last changed.}
