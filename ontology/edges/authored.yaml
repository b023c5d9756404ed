edge: AUTHORED
doc: The user wrote it.
owner: to
headings: {out: Wrote, in: Author, order: 12}
rules:
  - {from: {User: author_id}, to: {MergeRequest: id}}
  - {from: {User: author_id}, to: {Note: id}}
  - {from: {User: author_id}, to: {WorkItem: id}}
  - {from: {User: author_id}, to: {Vulnerability: id}}
