-- What each person did, by month and across their accounts.
-- A row counts the merge requests they opened, those of theirs that were merged, with the median hours from opening to
-- merge and how many they merged themselves, the requests of others they reviewed, and the issues they closed. Bots are left out.
-- needs: merge requests or closed issues | $contributions WHERE $in(traversal_path)
-- wants: comments on requests or approvals by a second person | $reviews WHERE $in(traversal_path) | reviews
-- wants: record of who closed issues | $gl_edge WHERE relationship_kind = 'CLOSED' AND target_kind = 'WorkItem' AND $in(traversal_path) | closed_issues
-- wants: record of who merged | $gl_edge WHERE relationship_kind = 'MERGED' AND $in(traversal_path) | merged, self_merges
-- note: $match_rate
-- chart: month, name, merge_requests
SELECT formatDateTime(at, '%Y-%m', 'UTC') AS month, any(actors.person_name) AS name,
       arrayStringConcat(arraySort(mapKeys(maxMap(map(actors.account, 0)))), ', ') AS accounts,
       countIf(deed = 'opened') AS merge_requests, countIf(deed = 'merged') AS merged,
       round(quantileExactInclusive(0.5)(deeds.cycle_hours), 1) AS cycle_hours,
       countIf(deed = 'merged' AND mergers.who = sipHash64(actors.person)) AS self_merges,
       arrayUniq(groupArrayIf(item_id, deed = 'reviewed')) AS reviews,
       arrayUniq(groupArrayIf(item_id, deed = 'closed')) AS closed_issues
FROM $contributions AS deeds
JOIN $actors AS actors ON actors.user_id = actor_id
LEFT JOIN (SELECT user_id, sipHash64(person) AS who FROM $actors) AS mergers ON mergers.user_id = merger_id
WHERE NOT actors.is_bot AND at IS NOT NULL AND $in(traversal_path) AND $since(at)
GROUP BY month, actors.person
ORDER BY month DESC, merge_requests DESC, name
