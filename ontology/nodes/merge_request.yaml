node: MergeRequest
doc: A merge request. It lives in its target project.
table: gl_merge_request
source: merge_requests
place: {project: target_project_id}
sides:
  metrics: {source: siphon_merge_request_metrics, match: {merge_request_id: id}}
terms:
  # PostgreSQL's bytea arrives as \x and hex digits. One column's bytes are the SHA's text, another's the SHA itself.
  merge_sha: >-
    if(state_id = 3, arrayFirst(_sha -> _sha != '', arrayMap(_sha -> lower(if(isValidUTF8(_sha), _sha, hex(_sha))), [
      ifNull(if(startsWith(merged_commit_sha, '\\x'), unhex(substring(merged_commit_sha, 3)), merged_commit_sha), ''),
      ifNull(merge_commit_sha, ''),
      ifNull(multiIf(startsWith(squash_commit_sha, '\\x'), substring(squash_commit_sha, 3),
                     match(squash_commit_sha, '^[0-9a-fA-F]{40,64}$'), squash_commit_sha, hex(squash_commit_sha)), '')])), '')
card: {reference: "concat(_home, '!', toString(iid))", title: title, state: state}
properties:
  iid: {type: optional int, doc: "The number after the !."}
  title: {type: text, doc: The title.}
  description: {type: text, doc: The Markdown text.}
  source_branch: {type: text, doc: The branch with the changes.}
  target_branch: {type: text, doc: The branch they go into.}
  state: {type: enum, from: state_id, doc: "Opened, closed, merged or locked."}
  merge_status: {type: label, doc: Whether GitLab found that it can be merged.}
  draft: {type: bool, doc: Whether it is marked as not ready.}
  squash: {type: bool, doc: Whether its commits merge as one.}
  created_at: {type: time, doc: When it was opened.}
  updated_at: {type: time, doc: When it last changed.}
  merge_commit_sha: {type: text, doc: "The merge commit, where merging made one."}
  discussion_locked: {type: optional bool, doc: Whether only members can comment.}
  prepared_at: {type: time, doc: When GitLab finished setting it up.}
  project_id: {type: int, from: target_project_id, doc: Its target project.}
  merged_commit_id: {type: commit, from: merge_sha, doc: The Commit that merging put on the target branch.}
  latest_build_started_at: {type: time, from: metrics.latest_build_started_at, doc: When its last pipeline started.}
  latest_build_finished_at: {type: time, from: metrics.latest_build_finished_at, doc: When its last pipeline ended.}
  first_deployed_to_production_at:
    {type: time, from: metrics.first_deployed_to_production_at, doc: When it first reached production.}
  merged_at: {type: time, from: metrics.merged_at, doc: When it was merged.}
  latest_closed_at: {type: time, from: metrics.latest_closed_at, doc: When it was last closed.}
  first_comment_at: {type: time, from: metrics.first_comment_at, doc: When it was first commented on.}
  first_commit_at: {type: time, from: metrics.first_commit_at, doc: The time of its oldest commit.}
  last_commit_at: {type: time, from: metrics.last_commit_at, doc: The time of its newest commit.}
  diff_size: {type: optional int, from: metrics.diff_size, doc: The number of lines in its diff.}
  modified_paths_size: {type: optional int, from: metrics.modified_paths_size, doc: The number of files it changes.}
  commits_count: {type: optional int, from: metrics.commits_count, doc: The number of its commits.}
  first_approved_at: {type: time, from: metrics.first_approved_at, doc: When it was first approved.}
  first_reassigned_at: {type: time, from: metrics.first_reassigned_at, doc: When its assignee first changed.}
  added_lines: {type: optional int, from: metrics.added_lines, doc: The number of lines it adds.}
  removed_lines: {type: optional int, from: metrics.removed_lines, doc: The number of lines it removes.}
  first_contribution: {type: bool, from: metrics.first_contribution, doc: Whether it is its author's first here.}
  reviewer_first_assigned_at:
    {type: time, from: metrics.reviewer_first_assigned_at, doc: When a review was first asked for.}
  author_id: {type: optional int, doc: Who opened it.}
  merge_user_id: {type: optional int, doc: Who merged it or set it to merge automatically.}
  updated_by_id: {type: optional int, doc: Who last changed it.}
  last_edited_by_id: {type: optional int, doc: Who last edited its title or description.}
  closed_by_id: {type: optional int, from: metrics.latest_closed_by_id, doc: Who last closed it.}
  milestone_id: {type: optional int, doc: Its milestone.}
  source_project_id: {type: optional int, doc: The project or fork that has its source branch.}
  head_pipeline_id: {type: optional int, doc: The pipeline of its newest commit.}
  latest_merge_request_diff_id: {type: optional int, doc: Its newest version.}
