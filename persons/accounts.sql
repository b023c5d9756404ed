-- Each account's current binding.
SELECT insight_source_type AS source, insight_source_id AS source_id, trimBoth(ifNull(value_effective, '')) AS account,
       argMax(person_id, (created_at, id)) AS person,
       argMax(ifNull(reason, ''), (created_at, id)) AS why,
       max(created_at) AS bound_at
FROM $log
WHERE insight_tenant_id = $tenant AND value_type = 'id' AND account != ''
GROUP BY source, source_id, account
