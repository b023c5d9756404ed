edge: HAS_LATEST_DIFF
doc: The target is the merge request's newest version.
owner: from
headings: {out: Latest version, in: Latest version of}
rules:
  - {from: {MergeRequest: id}, to: {MergeRequestDiff: latest_merge_request_diff_id}}
