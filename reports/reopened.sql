-- Issues and merge requests that were closed and then opened again.
-- A row is one of them, with who reopened it, when that first happened, and the requests that had closed it by then.
-- needs: history of closing and reopening | $gl_edge WHERE relationship_kind IN ('CLOSED', 'REOPENED') AND $in(traversal_path)
SELECT items.reference AS reference, title, state, reopened, by,
       arrayStringConcat(arraySort(arrayFilter((name, at) -> ifNull(at <= reopened, false), closers, closed)), ', ') AS had_been_closed_by,
       confidential
FROM (SELECT 'WorkItem' AS type, id, reference, title, state, confidential FROM $issues
      UNION ALL SELECT 'MergeRequest', id, reference, title, state, false FROM $requests) AS items
JOIN (SELECT target_kind, target_id, min(created_at) AS reopened, arrayStringConcat(arraySort(groupArray(account)), ', ') AS by
      FROM $gl_edge AS edges JOIN $actors AS actors ON user_id = source_id
      WHERE relationship_kind = 'REOPENED' AND $in(traversal_path) AND $since(created_at)
      GROUP BY target_kind, target_id) AS events ON events.target_kind = items.type AND events.target_id = items.id
LEFT JOIN (SELECT target_kind, target_id, groupArray(reference) AS closers, groupArray(assumeNotNull(merge_time)) AS closed
           FROM $gl_edge AS edges JOIN (SELECT id, reference, merge_time FROM $requests WHERE merge_time IS NOT NULL) AS merged ON id = source_id
           WHERE relationship_kind = 'CLOSES' AND source_kind = 'MergeRequest'
           GROUP BY target_kind, target_id) AS fixes ON fixes.target_kind = items.type AND fixes.target_id = items.id
ORDER BY reopened DESC, reference
