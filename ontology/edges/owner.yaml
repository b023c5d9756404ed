edge: OWNER
doc: The user is recorded as the group's owner.
owner: to
headings: {out: Owns, in: Owner}
rules:
  - {from: {User: owner_id}, to: {Group: id}}
