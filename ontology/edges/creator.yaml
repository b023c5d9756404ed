edge: CREATOR
doc: The user made the project.
owner: to
rules:
  - {from: {User: creator_id}, to: {Project: id}}
