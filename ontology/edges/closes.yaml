edge: CLOSES
doc: The source closed the target (`closed`), or says that it will once merged (`declared`).
pipeline: SystemNote
owner: to
headings: {out: "Closes, or is to close", in: "Closed, or to be closed, by", order: 1}
notes: {from: [Commit, MergeRequest], to: [MergeRequest, WorkItem]}
rules:
  - source: siphon_merge_requests_closing_issues
    from: {MergeRequest: merge_request_id}
    to: {WorkItem: issue_id}
    where: link_type = 0
    link_type: declared
  - source: siphon_resource_state_events
    from: {MergeRequest: source_merge_request_id}
    to: {WorkItem: issue_id}
    where: state = 2
    link_type: closed
  - source: siphon_resource_state_events
    from: {MergeRequest: source_merge_request_id}
    to: {MergeRequest: merge_request_id}
    where: state = 2
    link_type: closed
  - source: siphon_resource_state_events
    from: {Commit: source_commit}
    to: {WorkItem: issue_id}
    where: state = 2
    link_type: closed
  - source: siphon_resource_state_events
    from: {Commit: source_commit}
    to: {MergeRequest: merge_request_id}
    where: state = 2
    link_type: closed
