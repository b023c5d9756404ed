edge: MERGED_AT_COMMIT
doc: Merging the request put this commit on the target branch.
pipeline: SystemNote
owner: from
headings: {out: Merged as, in: Merge commit of, order: 7}
notes: {from: [MergeRequest], to: [Commit]}
rules:
  - {from: {MergeRequest: id}, to: {Commit: merge_sha}, at: metrics.merged_at, where: state_id = 3}
