SELECT person_id, kind, count() AS total, uniqExact(toDate32(at)) AS active_days
FROM $identity.person_activity
WHERE person_id IS NOT NULL AND toDate32(at) BETWEEN {since:Date32} AND {until:Date32}
GROUP BY person_id, kind
