-- One row for each thing that someone did. person_id is NULL where that is unresolved or excluded.
WITH
    people AS (SELECT * FROM $graph.gl_person FINAL),
    actors AS (
        SELECT toString(arrayJoin(user_ids)) AS actor, 'user' AS actor_kind, person_id, excluded FROM people
        UNION ALL
        SELECT arrayJoin(addresses), 'address', person_id, excluded FROM people
    ),
    facts AS (
        -- A commit counts once, in however many forks it is.
        SELECT 'commit' AS kind, 'address' AS actor_kind, any($address(author_email)) AS actor, min(authored_at) AS at,
               min(traversal_path) AS traversal_path
        FROM $graph.gl_commit FINAL WHERE trimBoth(author_email) != '' GROUP BY sha
        UNION ALL
        SELECT transform(concat(toString(relationship_kind), ' ', toString(target_kind)),
                         ['AUTHORED MergeRequest', 'AUTHORED WorkItem', 'AUTHORED Note', 'APPROVED MergeRequest', 'MERGED MergeRequest', 'CLOSED WorkItem'],
                         ['merge_request', 'issue', 'comment', 'approval', 'merge', 'closed_issue'], '') AS kind,
               'user', toString(source_id), created_at, traversal_path
        FROM $graph.gl_edge FINAL WHERE relationship_kind IN ('AUTHORED', 'APPROVED', 'MERGED', 'CLOSED') AND kind != ''
    )
SELECT kind, at, traversal_path, actor_kind, actor,
       if(ifNull(known.excluded, false), NULL, known.person) AS person_id, ifNull(known.excluded, false) AS excluded
FROM facts
LEFT JOIN (SELECT actor, actor_kind, toNullable(person_id) AS person, excluded FROM actors) AS known USING (actor_kind, actor)
