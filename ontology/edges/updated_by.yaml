edge: UPDATED_BY
doc: The user last changed the merge request.
owner: to
headings: {out: Last updated, in: Who last updated it}
rules:
  - {from: {User: updated_by_id}, to: {MergeRequest: id}, at: updated_at}
