edge: HAS_LABEL
doc: The item carries the label now.
owner: from
headings: {out: Labels, in: Label of}
rules:
  - source: siphon_label_links
    from: {WorkItem: target_id}
    to: {Label: label_id}
    where: target_type IN ('Issue', 'WorkItem')
  - source: siphon_label_links
    from: {MergeRequest: target_id}
    to: {Label: label_id}
    where: target_type = 'MergeRequest'
