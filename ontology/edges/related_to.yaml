edge: RELATED_TO
doc: The items are linked. It starts at the blocker (`blocks`), else at the lower project id and iid (`relates_to`).
pipeline: SystemNote
owner: from
headings: {out: Related to or blocking, in: Related to or blocked by, order: 2}
notes: {from: [WorkItem], to: [WorkItem]}
rules:
  - {source: siphon_issue_links, from: {WorkItem: source_id}, to: {WorkItem: target_id}, link_type: link_type}
