edge: IN_ENVIRONMENT
doc: The deployment goes to the environment.
owner: from
headings: {out: Environment, in: Deployments, order: 10}
rules:
  - {from: {Deployment: id}, to: {Environment: environment_id}}
