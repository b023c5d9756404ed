-- How long merge requests wait for review, approval and merging.
-- A row is a project, with median hours from opening. A review is the first comment or approval by a human other than
-- the author. Requests by bots, and what bots say or approve, are left out. Since goes by the opening.
-- needs: merge requests | $gl_merge_request WHERE $in(traversal_path)
-- wants: comments on requests or approvals by a second person | $reviews WHERE $in(traversal_path) | reviewed, merged_unreviewed
-- wants: approvals | $gl_edge WHERE relationship_kind = 'APPROVED' AND $in(traversal_path) | approved
-- chart: project, hours_to_review
WITH (at -> dateDiff('second', created_at, at) / 3600) AS hours
SELECT home AS project, count() AS requests,
       count(first_review) AS reviewed, round(quantileExactInclusive(0.5)(hours(first_review)), 1) AS hours_to_review,
       round(quantileExactInclusive(0.9)(hours(first_review)), 1) AS p90_hours_to_review,
       count(first_approval) AS approved, round(quantileExactInclusive(0.5)(hours(first_approval)), 1) AS hours_to_approval,
       countIf(state = 'merged') AS merged, round(quantileExactInclusive(0.5)(hours(merge_time)), 1) AS hours_to_merge,
       countIf(state = 'merged' AND NOT ifNull(first_review <= ifNull(merge_time, first_review), false)) AS merged_unreviewed
FROM $requests AS r
LEFT JOIN (SELECT request_id, min(at) AS first_review, min(if(is_approval, at, NULL)) AS first_approval
           FROM $reviews GROUP BY request_id) AS firsts ON request_id = id
WHERE $in(traversal_path) AND $since(created_at) AND ifNull(author_id, 0) NOT IN (SELECT user_id FROM $actors WHERE is_bot)
GROUP BY project
ORDER BY requests DESC, project
