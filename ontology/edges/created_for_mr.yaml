edge: CREATED_FOR_MR
doc: The environment was made to review the merge request.
owner: from
headings: {out: Made for, in: Review environments}
rules:
  - {from: {Environment: id}, to: {MergeRequest: merge_request_id}}
