edge: IN_GROUP
doc: The item belongs to a group and to no project.
owner: from
rules:
  - {from: {WorkItem: id}, to: {Group: namespace_id}, where: project_id IS NULL}
