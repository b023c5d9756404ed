-- A comment on, or approval of, a merge request, by a human who is not its author under any account.
SELECT request_id, acts.user_id AS reviewer_id, at, is_approval, acts.traversal_path AS traversal_path
FROM (SELECT assumeNotNull(noteable_id) AS request_id, ifNull(author_id, 0) AS user_id, created_at AS at,
             false AS is_approval, traversal_path
      FROM $gl_note WHERE noteable_type = 'MergeRequest'
      UNION ALL
      SELECT target_id, source_id, created_at, true, traversal_path FROM $gl_edge WHERE relationship_kind = 'APPROVED') AS acts
JOIN $actors AS reviewers ON reviewers.user_id = acts.user_id
JOIN (SELECT id, sipHash64(person) AS author FROM $gl_merge_request AS r LEFT JOIN $actors AS a ON user_id = author_id) AS authors ON authors.id = request_id
WHERE NOT reviewers.is_bot AND sipHash64(reviewers.person) != author
