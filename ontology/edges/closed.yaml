edge: CLOSED
doc: The user closed the item at some time.
pipeline: SystemNote
owner: to
headings: {out: Closed, in: Who closed it, order: 17}
notes: {from: [User], to: [MergeRequest, WorkItem]}
rules:
  - {from: {User: closed_by_id}, to: {WorkItem: id}, at: closed_at}
  - {from: {User: metrics.latest_closed_by_id}, to: {MergeRequest: id}, at: metrics.latest_closed_at}
  - {source: siphon_resource_state_events, from: {User: user_id}, to: {WorkItem: issue_id}, where: state = 2}
  - {source: siphon_resource_state_events, from: {User: user_id}, to: {MergeRequest: merge_request_id}, where: state = 2}
