edge: HAS_NOTE
doc: The comment is on the item.
owner: to
headings: {out: Comments, in: On}
rules:
  - {from: {MergeRequest: noteable_id}, to: {Note: id}, where: noteable_type = 'MergeRequest'}
  - {from: {WorkItem: noteable_id}, to: {Note: id}, where: "noteable_type IN ('Issue', 'WorkItem', 'Task')"}
  # A legacy epic numbers its ids apart from work items, so an equal id proves nothing outside the note's own group.
  - {from: {WorkItem: noteable_id}, to: {Note: id}, where: noteable_type = 'Epic', same: place}
  - {from: {Vulnerability: noteable_id}, to: {Note: id}, where: noteable_type = 'Vulnerability'}
