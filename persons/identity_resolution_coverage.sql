-- How much activity has a person, weighted by activity. Excluded accounts count on neither side.
SELECT if(actor_kind = 'address', 'gitlab-commit-email', 'gitlab') AS source_key,
       countIf(NOT excluded) AS observation_rows,
       countIf(NOT excluded AND person_id IS NULL) AS unresolved_rows,
       uniqExactIf(actor, NOT excluded AND person_id IS NULL) AS unresolved_people,
       round(100 * (observation_rows - unresolved_rows) / nullIf(observation_rows, 0), 1) AS match_rate_pct,
       countIf(excluded) AS excluded_rows
FROM $identity.person_activity
GROUP BY source_key
