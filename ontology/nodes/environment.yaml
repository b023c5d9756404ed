node: Environment
doc: A place that a project deploys to.
table: gl_environment
source: siphon_environments
place: {project: project_id}
card: {name: name, title: tier, state: state}
properties:
  project_id: {type: int, doc: Its project.}
  name: {type: text, doc: "Its name, such as review/fix-cart."}
  slug: {type: text, doc: Its name in a form fit for host names.}
  external_url: {type: text, doc: Where it is served.}
  environment_type: {type: text, doc: The part of its name before the slash.}
  state: {type: label, doc: "Available, stopping or stopped."}
  tier: {type: enum, doc: "Production, staging, testing, development or other."}
  auto_stop_at: {type: time, doc: When GitLab is to stop it.}
  auto_delete_at: {type: time, doc: When GitLab is to delete it.}
  auto_stop_setting: {type: enum, doc: "Whether it stops with its branch always, or only if it has a stop job."}
  cluster_agent_id: {type: optional int, doc: The Kubernetes agent that serves it.}
  kubernetes_namespace: {type: text, doc: Its namespace in that cluster.}
  flux_resource_path: {type: text, doc: The Flux resource that syncs it.}
  description: {type: text, doc: What the project says of it.}
  created_at: {type: time, doc: When it was made.}
  updated_at: {type: time, doc: When it last changed.}
  merge_request_id: {type: optional int, doc: The merge request it was made to review.}
