edge: OWNER
doc: The user is recorded as the group's owner.
owner: to
rules:
  - {from: {User: owner_id}, to: {Group: id}}
