edge: LAST_EDITED_BY
doc: The user last edited the merge request's title or description.
owner: to
headings: {out: Last edited, in: Last editor}
rules:
  - {from: {User: last_edited_by_id}, to: {MergeRequest: id}, at: last_edited_at}
