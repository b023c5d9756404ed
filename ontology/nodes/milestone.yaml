node: Milestone
doc: A goal or period that items are planned for.
table: gl_milestone
source: siphon_milestones
place: {project: project_id, namespace: group_id}
card: {name: "ifNull(iid, id)", title: title, state: state}
properties:
  iid: {type: optional int, doc: Its number within its project or group.}
  title: {type: text, doc: The title.}
  description: {type: text, doc: The Markdown text.}
  state: {type: text, doc: Active or closed.}
  due_date: {type: date, doc: The day it is due.}
  start_date: {type: date, doc: The day it starts.}
  created_at: {type: time, doc: When it was made.}
  updated_at: {type: time, doc: When it last changed.}
  project_id: {type: optional int, doc: Its project; NULL for a group's.}
  group_id: {type: optional int, doc: Its group; NULL for a project's.}
