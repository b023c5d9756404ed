node: WorkItem
doc: An issue, task, epic or other work item.
table: gl_work_item
source: work_items
place: {project: project_id, namespace: namespace_id}
card: {reference: "concat(_home, '#', toString(iid))", title: title, state: state, confidential: confidential}
properties:
  iid: {type: optional int, doc: "The number after the #."}
  title: {type: text, doc: The title.}
  description: {type: text, doc: The Markdown text.}
  state: {type: enum, from: state_id, doc: Opened or closed.}
  work_item_type: {type: enum, from: work_item_type_id, doc: "Issue, task, epic and so on."}
  confidential: {type: bool, doc: Whether only members can see it.}
  due_date: {type: date, doc: The day it is due.}
  start_date: {type: date, doc: The day work is to start.}
  weight: {type: optional int, doc: Its estimated size.}
  created_at: {type: time, doc: When it was opened.}
  updated_at: {type: time, doc: When it last changed.}
  closed_at: {type: time, doc: When it was closed.}
  project_id: {type: optional int, doc: Its project; NULL for an item of a group.}
  author_id: {type: optional int, doc: Who opened it.}
  milestone_id: {type: optional int, doc: Its milestone.}
  namespace_id: {type: int, doc: "Its group, or its project's own namespace."}
  closed_by_id: {type: optional int, doc: Who closed it.}
