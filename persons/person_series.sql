SELECT person_id, kind,
       multiIf({step:String} = 'month', toStartOfMonth(at), {step:String} = 'week', toMonday(at), toDate(at)) AS period, count() AS total
FROM $identity.person_activity
WHERE person_id IS NOT NULL AND toDate32(at) BETWEEN {since:Date32} AND {until:Date32}
GROUP BY person_id, kind, period
