-- Chains and cycles of open issues that block each other.
-- A chain is the longest way from an open issue that nothing open blocks to one that blocks nothing further. A cycle
-- can never be finished in order. Either is listed if any of its issues is in scope, and is followed for 50 links.
-- needs: links between issues | $gl_edge WHERE relationship_kind = 'RELATED_TO'
-- chart: first, issues
WITH RECURSIVE
    open AS (SELECT id, reference, title, confidential, $in(traversal_path) AND $since(created_at) AS wanted FROM $issues WHERE state = 'opened'),
    blocks AS (SELECT source_id, target_id FROM $gl_edge WHERE relationship_kind = 'RELATED_TO' AND has(link_types, 'blocks')
               AND source_id IN (SELECT id FROM open) AND target_id IN (SELECT id FROM open)),
    -- Keeping one way of each length between two issues stops their number from exploding.
    ways AS (
        SELECT source_id AS head, target_id AS tail, [source_id, target_id] AS way FROM blocks
        UNION ALL
        SELECT w.head, b.target_id, min(arrayPushBack(w.way, b.target_id))
        FROM ways AS w JOIN blocks AS b ON b.source_id = w.tail
        WHERE w.head != w.tail AND length(w.way) <= 50 AND NOT has(arrayPopFront(w.way), b.target_id)
        GROUP BY w.head, b.target_id),
    found AS (
        SELECT 'cycle' AS kind, min(way) AS ids FROM ways WHERE head = tail GROUP BY arraySort(arrayPopFront(way))
        UNION ALL
        SELECT 'chain', argMax(way, length(way)) FROM ways
        WHERE head NOT IN (SELECT target_id FROM blocks)
          AND (tail NOT IN (SELECT source_id FROM blocks) OR tail IN (SELECT head FROM ways WHERE head = tail) AND way[-2] NOT IN (SELECT head FROM ways WHERE head = tail))
        GROUP BY head, tail)
SELECT kind, uniqExact(id) AS issues, argMin(reference, position) AS first, argMin(open.title, position) AS title,
       arrayStringConcat(arraySort((name, at) -> at, groupArray(reference), groupArray(position)), ' > ') AS chain,
       max(open.confidential) AS confidential
FROM (SELECT kind, ids, member, position FROM found ARRAY JOIN ids AS member, arrayEnumerate(ids) AS position) AS members
JOIN open ON id = member
GROUP BY kind, ids HAVING max(wanted)
ORDER BY kind DESC, issues DESC, chain
