node: Stage
doc: A group of a pipeline's jobs that can run together.
table: gl_stage
source: siphon_p_ci_stages
place: {project: project_id}
card: {title: name, state: status}
properties:
  name: {type: text, doc: "Its name, such as test."}
  status: {type: enum, doc: "Running, success, failed and so on."}
  position: {type: optional int, doc: Its place in the pipeline's order.}
  created_at: {type: time, doc: When it was made.}
  updated_at: {type: time, doc: When it last changed.}
  project_id: {type: int, doc: Its project.}
  pipeline_id: {type: optional int, doc: Its pipeline.}
