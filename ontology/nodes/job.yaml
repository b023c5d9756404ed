node: Job
doc: One try of a CI job, a trigger job or an external status.
table: gl_job
source: siphon_p_ci_builds
place: {project: project_id}
card: {title: name, state: status}
properties:
  name: {type: text, doc: Its name in the configuration.}
  status: {type: label, doc: "Running, success, failed and so on."}
  ref: {type: text, doc: The branch or tag it runs for.}
  tag: {type: optional bool, doc: Whether its ref is a tag.}
  allow_failure: {type: bool, doc: Whether its pipeline can pass without it.}
  coverage: {type: text, from: toString(coverage), doc: The percentage of code that its tests covered.}
  environment: {type: text, doc: "The environment it deploys to, as configured."}
  when: {type: label, doc: The condition on which it starts.}
  retried: {type: optional bool, doc: Whether a later try replaced it.}
  failure_reason: {type: optional enum, doc: Why it failed; NULL if it did not.}
  created_at: {type: time, doc: When it was made.}
  started_at: {type: time, doc: When a runner took it.}
  finished_at: {type: time, doc: When it ended.}
  queued_at: {type: time, doc: When it began to wait for a runner.}
  type: {type: label, doc: "GitLab's class for it, such as Ci::Build or Ci::Bridge."}
  runner_id: {type: optional int, doc: The runner that took it.}
  timeout: {type: optional int, doc: The seconds it may run.}
  timeout_source: {type: enum, doc: Which setting gave that limit.}
  exit_code: {type: optional int, doc: What its script exited with.}
  scheduling_type: {type: enum, doc: Whether it waits for its stage or for the jobs it needs.}
  project_id: {type: int, doc: Its project.}
  user_id: {type: optional int, doc: Who started it.}
  upstream_pipeline_id: {type: optional int, doc: The pipeline in another project whose status it mirrors.}
  stage_id: {type: optional int, doc: Its stage.}
  pipeline_id: {type: optional int, from: commit_id, doc: Its pipeline.}
  auto_canceled_by_id: {type: optional int, doc: The newer pipeline that cancelled it.}
