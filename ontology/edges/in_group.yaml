edge: IN_GROUP
doc: It belongs to a group and to no project.
owner: from
headings: {out: Group, in: Holds}
rules:
  - {from: {WorkItem: id}, to: {Group: namespace_id}, where: project_id IS NULL}
  - {from: {Milestone: id}, to: {Group: group_id}}
  - {from: {Label: id}, to: {Group: group_id}}
