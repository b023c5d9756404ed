edge: TRIGGERED
doc: The user started it, or it runs for the merge request.
owner: to
headings: {out: Started, in: Started by}
rules:
  - {from: {User: user_id}, to: {Pipeline: id}}
  - {from: {MergeRequest: merge_request_id}, to: {Pipeline: id}}
  - {from: {User: user_id}, to: {Job: id}}
