-- On how many days a person did a thing once, twice, and so on.
SELECT person_id, kind, per_day, count() AS days
FROM (SELECT person_id, kind, count() AS per_day FROM $identity.person_activity
      WHERE person_id IS NOT NULL AND toDate32(at) BETWEEN {since:Date32} AND {until:Date32}
      GROUP BY person_id, kind, toDate32(at))
GROUP BY person_id, kind, per_day
