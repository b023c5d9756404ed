-- Which projects refer to which.
-- A row counts the links from one project's issues, requests and commits to another's: mentions, closings and related
-- issues. Projects that notes name and the graph lacks are counted too. Either end may be in scope.
-- needs: references between items | (SELECT traversal_path FROM $gl_edge WHERE relationship_kind IN ('MENTIONS', 'CLOSES', 'RELATED_TO') UNION ALL SELECT traversal_path FROM $unresolved_references)
-- chart: source, target, links
SELECT source, target, sum(edges) AS links, sumIf(edges, kind = 'MENTIONS') AS mentions, sumIf(edges, kind = 'CLOSES') AS closings,
       sumIf(edges, kind = 'RELATED_TO') AS relations, toBool(min(known)) AS both_in_graph
FROM (
    -- An edge has its owner's path, so only its other end is looked up, among the commits that mention or close anything.
    SELECT if(outgoing, own._home, other._home) AS source, if(outgoing, other._home, own._home) AS target,
           toString(relationship_kind) AS kind, true AS known, edges
    FROM (SELECT own_place, other_place, relationship_kind, outgoing, count() AS edges
          FROM (SELECT _place AS own_place, relationship_kind, relationship_kind = 'RELATED_TO' AS outgoing,
                       if(outgoing, target_id, source_id) AS other_id,
                       toUInt8(indexOf(['WorkItem', 'MergeRequest', 'Commit'], if(outgoing, target_kind, source_kind))) AS other_type
                FROM $gl_edge AS stored JOIN $homes AS homes ON _home_path = traversal_path
                WHERE relationship_kind IN ('MENTIONS', 'CLOSES', 'RELATED_TO') AND $since(created_at)) AS linking
          ANY LEFT JOIN (SELECT other_type, other_id, _place AS other_place
                FROM (SELECT toUInt8(1) AS other_type, id AS other_id, traversal_path FROM $gl_work_item
                      UNION ALL SELECT 2, id, traversal_path FROM $gl_merge_request
                      UNION ALL SELECT 3, id, traversal_path FROM $gl_commit
                      WHERE id IN (SELECT source_id FROM $gl_edge WHERE relationship_kind IN ('MENTIONS', 'CLOSES') AND source_kind = 'Commit')) AS nodes
                JOIN $homes AS homes ON _home_path = traversal_path) AS ends USING (other_id, other_type)
          WHERE other_place != 0 AND other_place != own_place GROUP BY ALL) AS pairs
    JOIN $homes AS own ON own._place = own_place
    JOIN $homes AS other ON other._place = other_place
    WHERE $in(own._home_path) OR $in(other._home_path)
    UNION ALL
    SELECT wanted_path, _home, relationship_kind, false, 1
    FROM (SELECT DISTINCT traversal_path, owner_kind, owner_id, reference, wanted_path, relationship_kind FROM $unresolved_references
          WHERE reason IN ('missing_project', 'missing_group') AND relationship_kind IN ('MENTIONS', 'CLOSES', 'RELATED_TO')
            AND $in(traversal_path) AND $since(created_at)) AS outside
    JOIN $homes AS homes ON _home_path = traversal_path)
GROUP BY source, target
ORDER BY links DESC, source, target
