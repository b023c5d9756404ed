edge: MENTIONS
doc: The source refers to the target. The link types say how.
pipeline: SystemNote
owner: to
notes: {from: [Commit, MergeRequest, WorkItem], to: [Commit, MergeRequest, WorkItem]}
