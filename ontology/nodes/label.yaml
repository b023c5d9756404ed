node: Label
doc: A label of a project or group.
table: gl_label
source: siphon_labels
place: {project: project_id, namespace: group_id}
# The templates that an administrator keeps belong to neither.
where: project_id IS NOT NULL OR group_id IS NOT NULL
card: {name: title, title: description}
properties:
  title: {type: text, doc: Its text.}
  description: {type: text, doc: What it is for.}
  color: {type: text, doc: "Its colour, such as #dc143c."}
  created_at: {type: time, doc: When it was made.}
  updated_at: {type: time, doc: When it last changed.}
  project_id: {type: optional int, doc: Its project; NULL for a group's.}
  group_id: {type: optional int, doc: Its group; NULL for a project's.}
