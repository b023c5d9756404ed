edge: REVIEWER
doc: The user is asked to review the merge request.
owner: to
headings: {out: Reviews, in: Reviewers, order: 14}
rules:
  - {source: siphon_merge_request_reviewers, from: {User: user_id}, to: {MergeRequest: merge_request_id}}
