-- Something that a user did: opened or merged a request of their own, reviewed one, or closed an issue.
SELECT 'opened' AS deed, ifNull(author_id, 0) AS actor_id, created_at AS at, traversal_path, id AS item_id,
       CAST(NULL AS Nullable(Float64)) AS cycle_hours, CAST(NULL AS Nullable(Int64)) AS merger_id
FROM $gl_merge_request
UNION ALL
SELECT 'merged', ifNull(author_id, 0), merge_time, traversal_path, id, dateDiff('second', created_at, merge_time) / 3600, merger_id
FROM $requests WHERE state = 'merged'
UNION ALL
SELECT 'reviewed', reviewer_id, min(at), traversal_path, request_id, NULL, NULL FROM $reviews GROUP BY reviewer_id, traversal_path, request_id
UNION ALL
SELECT 'closed', source_id, created_at, traversal_path, target_id, NULL, NULL
FROM $gl_edge WHERE relationship_kind = 'CLOSED' AND target_kind = 'WorkItem'
