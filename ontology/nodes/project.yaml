node: Project
doc: A project.
table: gl_project
source: siphon_projects
place: {project: id}
sides:
  route: {source: siphon_routes, match: {source_id: id}, where: source_type = 'Project'}
card: {reference: full_path, title: description}
properties:
  full_path: {type: text, from: "ifNull(route.path, path)", doc: The path from the top-level namespace down.}
  name: {type: text, doc: The display name.}
  description: {type: text, doc: What the project says of itself.}
  created_at: {type: time, doc: When it was made.}
  updated_at: {type: time, doc: When its settings last changed.}
  visibility_level: {type: enum, doc: "Private, internal or public."}
  archived: {type: optional bool, doc: Whether it is read-only.}
  star_count: {type: optional int, doc: How many users starred it.}
  last_activity_at: {type: time, doc: When anything last happened in it.}
