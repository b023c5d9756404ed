-- Every account of the inputs, with its binding, in the order of the address that groups it.
WITH
    inputs AS (
        SELECT insight_source_type AS source, insight_source_id AS source_id, trimBoth(ifNull(source_account_id, '')) AS account,
               value_type, ifNull(value, '') AS given, value_field_name, operation_type = 'UPSERT' AS upsert, _synced_at,
               if(value_type = 'email' AND upsert, $address(value), '') AS email
        FROM $identity.identity_inputs FINAL WHERE insight_tenant_id = $tenant AND account != ''
    ),
    -- An address that two accounts of one source have had shows nothing about either.
    shared AS (SELECT email FROM inputs WHERE email != '' GROUP BY email, source, source_id HAVING uniqExact(account) > 1),
    known AS (
        SELECT source, source_id, account,
               argMaxIf(email, (_synced_at, value_field_name = 'email', email), email != '' AND email NOT IN shared) AS address,
               NOT argMax(upsert, (_synced_at, upsert)) AS closed,
               countIf(value_type = 'id' AND upsert AND given != '') > 0 AS states_id,
               argMaxIf(given, _synced_at, value_type = 'account_kind') = 'bot' AS is_bot
        FROM inputs GROUP BY source, source_id, account
    ),
    accounts AS ($accounts),
    named AS (
        SELECT $address(value_effective) AS address, argMax(person_id, (created_at, id)) AS named_person
        FROM $log WHERE insight_tenant_id = $tenant AND value_type = 'email' AND address != '' GROUP BY address
    )
SELECT known.source, toString(known.source_id), known.account, known.address, closed, states_id, is_bot,
       toString(accounts.person), accounts.why, accounts.bound_at, toString(named.named_person)
FROM known
LEFT JOIN accounts ON accounts.source = known.source AND accounts.source_id = known.source_id AND accounts.account = known.account
LEFT JOIN named ON named.address = known.address
ORDER BY known.address, known.source, known.account
