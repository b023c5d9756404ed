node: Runner
doc: An agent that runs jobs.
table: gl_runner
source: siphon_ci_runners
card: {title: description, state: runner_type}
properties:
  runner_type: {type: enum, doc: "Whether it serves the instance, a group or some projects."}
  name: {type: text, doc: The name that its program reports.}
  description: {type: text, doc: What its owner calls it.}
  active: {type: bool, doc: Whether it takes new jobs.}
  locked: {type: bool, doc: Whether it is closed to further projects.}
  run_untagged: {type: bool, doc: Whether it takes jobs that have no tags.}
  access_level: {type: enum, doc: Whether it runs only for protected refs.}
  maximum_timeout: {type: optional int, doc: The most seconds it gives a job.}
  organization_id: {type: optional int, doc: Its organisation.}
  created_at: {type: time, doc: When it was made.}
  contacted_at: {type: time, doc: When it last asked for work.}
