edge: AUTHORED
doc: The user wrote it.
owner: to
rules:
  - {from: {User: author_id}, to: {MergeRequest: id}}
  - {from: {User: author_id}, to: {Note: id}}
  - {from: {User: author_id}, to: {WorkItem: id}}
