edge: ASSIGNED
doc: The user is assigned to the item.
owner: to
headings: {out: Assigned to, in: Assignees, order: 13}
rules:
  - {source: siphon_merge_request_assignees, from: {User: user_id}, to: {MergeRequest: merge_request_id}}
  - {source: siphon_issue_assignees, from: {User: user_id}, to: {WorkItem: issue_id}}
