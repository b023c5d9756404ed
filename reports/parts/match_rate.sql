-- A sentence on how much of the contributions of humans belongs to a person.
SELECT concat('Match rate: ', toString(countIf(matched)), ' of ', toString(count()), ' contributions (',
              toString(round(100 * countIf(matched) / count(), 1)), '%) belong to a person. The rest count by account, ',
              'or not at all where the source names no user.')
FROM $contributions AS deeds LEFT JOIN $actors AS actors ON user_id = actor_id
WHERE $in(traversal_path) AND $since(at) AND NOT is_bot
HAVING count() > 0
