edge: DEPLOYED_TO
doc: The deployment brought the merge request to its environment.
owner: to
headings: {out: Shipped by, in: Ships, order: 5}
rules:
  - {source: siphon_deployment_merge_requests, from: {MergeRequest: merge_request_id}, to: {Deployment: deployment_id}}
