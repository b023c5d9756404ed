-- A member who did none counts as 0.
SELECT seats.member AS person_id, ifNull(done.total, 0) AS total, count() OVER () AS peers,
       quantileExactInclusive(0.25)(total) OVER () AS lower_quartile,
       quantileExactInclusive(0.5)(total) OVER () AS median,
       quantileExactInclusive(0.75)(total) OVER () AS upper_quartile
FROM (SELECT person_id AS member FROM $identity.person_cohorts WHERE cohort = {cohort:String}) AS seats
LEFT JOIN (SELECT assumeNotNull(person_id) AS doer, count() AS total FROM $identity.person_activity
           WHERE kind = {kind:String} AND person_id IS NOT NULL AND toDate32(at) BETWEEN {since:Date32} AND {until:Date32}
           GROUP BY doer) AS done ON done.doer = seats.member
