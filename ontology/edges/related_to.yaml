edge: RELATED_TO
doc: The items are linked. It starts at the blocker (`blocks`), else at the lower project id and iid (`relates_to`).
pipeline: SystemNote
owner: from
notes: {from: [WorkItem], to: [WorkItem]}
rules:
  - {source: siphon_issue_links, from: {WorkItem: source_id}, to: {WorkItem: target_id}, link_type: link_type}
