-- Which projects refer to which.
-- A row counts the links from one project's issues, requests and commits to another's: mentions, closings and related
-- issues. Projects that notes name and the graph lacks are counted too. Either end may be in scope.
-- needs: references between items | (SELECT traversal_path FROM $gl_edge WHERE relationship_kind IN ('MENTIONS', 'CLOSES', 'RELATED_TO') UNION ALL SELECT traversal_path FROM $unresolved_references)
-- chart: source, target, links
SELECT source, target, count() AS links, countIf(kind = 'MENTIONS') AS mentions, countIf(kind = 'CLOSES') AS closings,
       countIf(kind = 'RELATED_TO') AS relations, toBool(min(known)) AS both_in_graph
FROM (
    SELECT a.home AS source, b.home AS target, toString(relationship_kind) AS kind, true AS known
    FROM (SELECT * FROM $gl_edge WHERE relationship_kind IN ('MENTIONS', 'CLOSES', 'RELATED_TO') AND $since(created_at)) AS edges
    JOIN $nodes AS a ON a.type = source_kind AND a.id = source_id
    JOIN $nodes AS b ON b.type = target_kind AND b.id = target_id
    WHERE a.home != b.home AND ($in(a.traversal_path) OR $in(b.traversal_path))
    UNION ALL
    SELECT wanted_path, _home, relationship_kind, false
    FROM (SELECT DISTINCT traversal_path, owner_kind, owner_id, reference, wanted_path, relationship_kind FROM $unresolved_references
          WHERE reason IN ('missing_project', 'missing_group') AND relationship_kind IN ('MENTIONS', 'CLOSES', 'RELATED_TO')
            AND $in(traversal_path) AND $since(created_at)) AS outside
    JOIN $homes AS homes ON _home_path = traversal_path)
GROUP BY source, target
ORDER BY links DESC, source, target
