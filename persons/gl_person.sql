-- The one rule of resolution. An account belongs to the person it is bound to. An address belongs to a person if every
-- bound account that ever had it is that person's or is excluded. A commit address that a seed linked follows its users.
WITH
    accounts AS ($accounts),
    claims AS (
        SELECT $address(value) AS address, person, source = 'gitlab-commit-email' AND NOT startsWith(why, 'operator-') AS linked
        FROM $identity.identity_inputs AS input
        JOIN accounts ON source = insight_source_type AND source_id = insight_source_id AND account = trimBoth(source_account_id)
        WHERE insight_tenant_id = $tenant AND value_type = 'email' AND operation_type = 'UPSERT'
        UNION ALL
        -- An address can be bound before any commit has it.
        SELECT $address(account), person, NOT startsWith(why, 'operator-') FROM accounts WHERE source = 'gitlab-commit-email'
    ),
    addresses AS (
        SELECT address, if(min(linked), groupUniqArrayIf(person, person != $excluded),
                           groupUniqArrayIf(person, person != $excluded AND NOT linked)) AS people
        FROM claims WHERE address != '' GROUP BY address HAVING length(people) <= 1
    ),
    -- Of sources that disagree on a department, none is preferred.
    departments AS (
        SELECT person_id AS person, if(uniqExact(latest) = 1, any(latest), '') AS department
        FROM (SELECT person_id, argMax(ifNull(value_effective, ''), (created_at, id)) AS latest FROM $log
              WHERE insight_tenant_id = $tenant AND value_type = 'department'
              GROUP BY person_id, insight_source_type, insight_source_id HAVING latest != '')
        GROUP BY person
    ),
    parts AS (
        SELECT person, user.id AS user_id, '' AS address, if(user.name != '', user.name, user.username) AS known_as
        FROM accounts JOIN (SELECT id, name, username FROM $graph.gl_user FINAL) AS user ON user.id = toInt64OrZero(account)
        WHERE source = 'gitlab' AND source_id = $instance
        UNION ALL
        SELECT if(empty(people), $excluded, people[1]), 0, address, '' FROM addresses
    )
SELECT person AS person_id,
       arraySort(groupArrayIf(user_id, user_id != 0)) AS user_ids,
       arraySort(groupArrayIf(address, address != '')) AS addresses,
       person = $excluded AS excluded,
       multiIf(excluded, '', countIf(known_as != '') > 0, argMinIf(known_as, user_id, known_as != ''),
               notEmpty(addresses), addresses[1], concat('user:', toString(user_ids[1]))) AS name,
       any(departments.department) AS department
FROM parts LEFT JOIN departments USING (person)
GROUP BY person
