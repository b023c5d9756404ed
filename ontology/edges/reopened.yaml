edge: REOPENED
doc: The user reopened the item at some time.
pipeline: SystemNote
owner: to
headings: {out: Reopened, in: Who reopened it, order: 18}
notes: {from: [User], to: [MergeRequest, WorkItem]}
rules:
  - {source: siphon_resource_state_events, from: {User: user_id}, to: {WorkItem: issue_id}, where: state = 5}
  - {source: siphon_resource_state_events, from: {User: user_id}, to: {MergeRequest: merge_request_id}, where: state = 5}
