node: Deployment
doc: One attempt to put a commit in an environment.
table: gl_deployment
source: siphon_deployments
place: {project: project_id}
card: {name: iid, title: ref, state: status}
properties:
  iid: {type: int, doc: Its number within the project.}
  project_id: {type: int, doc: Its project.}
  ref: {type: text, doc: The branch or tag it deploys.}
  tag: {type: bool, doc: Whether its ref is a tag.}
  sha: {type: text, doc: The commit it deploys.}
  status: {type: enum, doc: "Running, success, failed and so on."}
  deployable_type: {type: text, doc: GitLab's class for what carried it out.}
  deployable_id: {type: optional int, doc: The job that carried it out.}
  on_stop: {type: text, doc: The name of the job that takes it down.}
  archived: {type: bool, doc: Whether GitLab has dropped its Git ref.}
  created_at: {type: time, doc: When it was made.}
  finished_at: {type: time, doc: When it ended.}
  updated_at: {type: time, doc: When it last changed.}
  environment_id: {type: int, doc: Where it deploys to.}
  user_id: {type: optional int, doc: Who started it.}
