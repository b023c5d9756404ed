-- A person has one seat in a cohort. A group's has the members of the group and of everything in it.
SELECT DISTINCT concat('group:', groups.full_path) AS cohort, members.person_id AS person_id
FROM (SELECT source_id, toInt64OrZero(arrayJoin(arraySlice(splitByChar('/', traversal_path), 2, -1))) AS above
      FROM $graph.gl_edge FINAL WHERE relationship_kind = 'MEMBER_OF') AS seats
JOIN (SELECT id, full_path FROM $graph.gl_group FINAL) AS groups ON groups.id = seats.above
JOIN (SELECT arrayJoin(user_ids) AS user_id, person_id FROM $graph.gl_person FINAL WHERE NOT excluded) AS members
    ON members.user_id = seats.source_id
UNION ALL
SELECT concat('department:', department), person_id FROM $graph.gl_person FINAL WHERE department != '' AND NOT excluded
