-- How long closed issues took from opening to a merge, and to production.
-- A row is a project, with median days. An issue is linked only if a merged request closes it, and shipped once each such
-- request is in a successful production deployment. Nothing is guessed from dates: the rest are unknown. Since goes by the closing.
-- needs: closed issues | $gl_work_item WHERE state = 'closed' AND $in(traversal_path)
-- wants: deployments | $gl_deployment | shipped, shipping_unknown
-- chart: project, days_to_merge
WITH
    released AS (
        SELECT request_id, min(coalesce(finished_at, created_at)) AS release_time
        FROM $shipments AS shipments JOIN $gl_deployment AS deployments ON id = deployment_id
        WHERE status = 'success' AND environment_id IN (SELECT id FROM $gl_environment WHERE tier = 'production')
        GROUP BY request_id),
    fixes AS (
        SELECT target_id AS issue_id, max(merge_time) AS last_merge, if(count(release_time) = count(), max(release_time), NULL) AS last_release
        FROM (SELECT source_id, target_id FROM $gl_edge
              WHERE relationship_kind = 'CLOSES' AND source_kind = 'MergeRequest' AND target_kind = 'WorkItem') AS closings
        JOIN (SELECT id, merge_time FROM $requests WHERE merge_time IS NOT NULL) AS merged ON id = source_id
        LEFT JOIN released ON request_id = source_id
        GROUP BY issue_id),
    (at -> dateDiff('second', created_at, at) / 86400) AS days
SELECT home AS project, count() AS closed_issues, count(last_merge) AS linked, closed_issues - linked AS unknown,
       round(quantileExactInclusive(0.5)(days(last_merge)), 1) AS days_to_merge,
       count(last_release) AS shipped, closed_issues - shipped AS shipping_unknown,
       round(quantileExactInclusive(0.5)(days(last_release)), 1) AS days_to_production
FROM $issues AS issues LEFT JOIN fixes ON issue_id = id
WHERE state = 'closed' AND $in(traversal_path) AND $since(closed_at)
GROUP BY project
ORDER BY closed_issues DESC, project
