-- Who writes and reviews each project.
-- A row is one of a project's ten most active people, by their merged requests plus the requests they reviewed, and
-- then by commits. A commit address that is nobody's yet is listed by its author's name. Bots are left out.
-- needs: merge requests | $gl_merge_request WHERE $in(traversal_path)
-- wants: comments on requests or approvals by a second person | $reviews WHERE $in(traversal_path) | reviews
-- wants: authors of commits | $gl_commit WHERE author_email != '' AND $in(traversal_path) | commits
-- chart: project, name, merged_requests
SELECT _home AS project, any(person_name) AS name, arrayStringConcat(arraySort(groupUniqArrayIf(account, account != '')), ', ') AS accounts,
       countIf(deed = 'merged') AS merged_requests, uniqExactIf(item_id, deed = 'reviewed') AS reviews,
       countIf(deed = 'committed') AS commits, toDate(max(at)) AS last_active
FROM (
    SELECT deed, item_id, at, traversal_path, person, person_name, account
    FROM $contributions AS deeds JOIN $actors AS actors ON user_id = actor_id
    WHERE deed IN ('merged', 'reviewed') AND NOT is_bot
    UNION ALL
    SELECT 'committed', id, authored_at, traversal_path, if(_person = '', $address(author_email), _person), if(_name = '', author_name, _name), ''
    FROM $gl_commit AS written
    LEFT JOIN (SELECT arrayJoin(addresses) AS _address, toString(person_id) AS _person, name AS _name, excluded FROM $gl_person) AS persons
      ON _address = $address(author_email)
    WHERE author_email != '' AND NOT excluded) AS work
JOIN $homes AS homes ON _home_path = traversal_path
WHERE $in(traversal_path) AND $since(at)
GROUP BY project, person
ORDER BY project, merged_requests + reviews DESC, commits DESC, name
LIMIT 10 BY project
