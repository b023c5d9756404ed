edge: CREATOR
doc: The user made the project.
owner: to
headings: {out: Made, in: Who made it}
rules:
  - {from: {User: creator_id}, to: {Project: id}}
