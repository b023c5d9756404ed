edge: ADDS_COMMIT
doc: The commit is, or once was, part of the merge request.
pipeline: SystemNote
owner: from
headings: {out: Adds, in: Added by, order: 6}
notes: {from: [MergeRequest], to: [Commit]}
rules:
  - source: weft_merge_request_commits
    from: {MergeRequest: merge_request_id}
    to: {Commit: sha}
    at: committed_at
    describes_commit: true
