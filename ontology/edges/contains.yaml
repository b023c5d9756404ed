edge: CONTAINS
doc: The source is the target's parent now.
owner: to
headings: {out: Contains, in: Inside, order: 11}
rules:
  - {from: {Group: parent_id}, to: {Group: id}}
  - {from: {Group: namespace_id}, to: {Project: id}}
  - {source: siphon_work_item_parent_links, from: {WorkItem: work_item_parent_id}, to: {WorkItem: work_item_id}}
