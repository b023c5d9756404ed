edge: HAS_FILE
doc: That version changes the file.
owner: to
headings: {out: Files, in: Changed in}
rules:
  - {from: {MergeRequestDiff: merge_request_diff_id}, to: {MergeRequestDiffFile: id}}
