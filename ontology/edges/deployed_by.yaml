edge: DEPLOYED_BY
doc: The user started the deployment.
owner: to
headings: {out: Deployed, in: Who deployed it}
rules:
  - {from: {User: user_id}, to: {Deployment: id}}
