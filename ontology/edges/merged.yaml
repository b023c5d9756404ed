edge: MERGED
doc: The user merged the merge request. Only a merged request has one.
pipeline: SystemNote
owner: to
headings: {out: Merged, in: Who merged it, order: 16}
notes: {from: [User], to: [MergeRequest]}
rules:
  - {from: {User: "ifNull(metrics.merged_by_id, merge_user_id)"}, to: {MergeRequest: id}, at: metrics.merged_at}
  - {source: siphon_resource_state_events, from: {User: user_id}, to: {MergeRequest: merge_request_id}, where: state = 3}
