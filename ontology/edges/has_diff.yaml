edge: HAS_DIFF
doc: The target is a version of the merge request.
owner: to
headings: {out: Versions, in: Version of}
rules:
  - {from: {MergeRequest: merge_request_id}, to: {MergeRequestDiff: id}}
