node: ContainerRepository
doc: A repository of images in a project's container registry.
table: gl_container_repository
source: siphon_container_repositories
place: {project: project_id}
card: {title: name, state: status}
properties:
  name: {type: text, doc: Its path below the project's; empty for the project's own.}
  status: {type: enum, doc: How far its deletion has come; empty if none is asked for.}
  created_at: {type: time, doc: When it was made.}
  updated_at: {type: time, doc: When it last changed.}
  project_id: {type: int, doc: Its project.}
