-- Merged work that names no issue.
-- A row is a merged request where neither it nor a commit of it closes or mentions an issue, no issue mentions it, and
-- its text has no issue reference, not even to a project outside the graph. Since goes by the merge.
-- needs: merged requests | $gl_merge_request WHERE state = 'merged' AND $in(traversal_path)
-- needs: issues | $gl_work_item
WITH links AS (SELECT * FROM $gl_edge WHERE relationship_kind IN ('CLOSES', 'MENTIONS'))
SELECT reference, title, account AS author, merge_time AS merged
FROM $requests AS requests LEFT JOIN $actors AS actors ON user_id = author_id
WHERE state = 'merged' AND $in(traversal_path) AND $since(merge_time)
  AND NOT match(concat(title, ' ', description), '#[0-9]+\\b|/(issues|work_items)/[0-9]')
  AND id NOT IN (
      SELECT source_id FROM links WHERE source_kind = 'MergeRequest' AND target_kind = 'WorkItem'
      UNION ALL SELECT target_id FROM links WHERE source_kind = 'WorkItem' AND target_kind = 'MergeRequest'
      UNION ALL SELECT source_id FROM $gl_edge WHERE relationship_kind IN ('ADDS_COMMIT', 'MERGED_AT_COMMIT')
                AND target_id IN (SELECT source_id FROM links WHERE source_kind = 'Commit' AND target_kind = 'WorkItem'))
ORDER BY merged DESC, reference
