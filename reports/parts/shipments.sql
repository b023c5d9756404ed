-- A merge request and a deployment that GitLab says has it, or that deploys the commit it was merged as.
SELECT source_id AS request_id, target_id AS deployment_id FROM $gl_edge WHERE relationship_kind = 'DEPLOYED_TO'
UNION DISTINCT
SELECT merges.source_id, deployed.source_id
FROM (SELECT source_id, target_id FROM $gl_edge WHERE relationship_kind = 'MERGED_AT_COMMIT') AS merges
JOIN (SELECT source_id, target_id FROM $gl_edge WHERE relationship_kind = 'AT_COMMIT' AND source_kind = 'Deployment') AS deployed
  ON deployed.target_id = merges.target_id
