edge: MENTIONS
doc: The source refers to the target. The link types say how.
pipeline: SystemNote
owner: to
headings: {out: Mentions, in: Mentioned in, order: 3}
notes: {from: [Commit, MergeRequest, WorkItem], to: [Commit, MergeRequest, WorkItem]}
