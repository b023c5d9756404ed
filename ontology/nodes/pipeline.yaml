node: Pipeline
doc: One run of a project's CI.
table: gl_pipeline
source: siphon_p_ci_pipelines
place: {project: project_id}
card: {name: "ifNull(iid, id)", title: ref, state: status}
properties:
  iid: {type: optional int, doc: Its number within the project.}
  sha: {type: text, doc: The commit it runs on.}
  ref: {type: text, doc: "The branch, tag or merge request ref it runs for."}
  status: {type: label, doc: "Running, success, failed and so on."}
  source: {type: enum, doc: "What started it: a push, a schedule, a merge request and so on."}
  tag: {type: bool, doc: Whether its ref is a tag.}
  duration: {type: optional int, doc: "The seconds it ran, without waiting."}
  failure_reason: {type: optional enum, doc: Why it could not run; NULL if it could.}
  created_at: {type: time, doc: When it was made.}
  started_at: {type: time, doc: When its first job started.}
  finished_at: {type: time, doc: When it ended.}
  committed_at: {type: time, doc: When its commit was made.}
  updated_at: {type: time, doc: When it last changed.}
  before_sha: {type: text, doc: What its ref pointed to before the push.}
  yaml_errors: {type: text, doc: What was wrong with its configuration.}
  protected: {type: optional bool, doc: Whether its ref is protected.}
  project_id: {type: int, doc: Its project.}
  user_id: {type: optional int, doc: Who started it.}
  merge_request_id: {type: optional int, doc: The merge request it runs for.}
  auto_canceled_by_id: {type: optional int, doc: The newer pipeline that cancelled it.}
