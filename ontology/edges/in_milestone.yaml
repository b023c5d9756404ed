edge: IN_MILESTONE
doc: The item is planned for the milestone.
owner: from
headings: {out: Milestone, in: Planned}
rules:
  - {from: {MergeRequest: id}, to: {Milestone: milestone_id}}
  - {from: {WorkItem: id}, to: {Milestone: milestone_id}}
