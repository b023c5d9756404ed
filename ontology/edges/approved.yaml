edge: APPROVED
doc: The user approved the merge request.
owner: to
headings: {out: Approved, in: Approvers, order: 15}
rules:
  - {source: siphon_approvals, from: {User: user_id}, to: {MergeRequest: merge_request_id}}
