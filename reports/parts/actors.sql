-- A user, with a `person` that all accounts of one human share. A bot is one by its type, or by `weft persons exclude`.
SELECT id AS user_id, if(username = '', concat('user:', toString(id)), concat('@', username)) AS account,
       _person != '' AS matched, if(matched AND NOT _excluded, _person, account) AS person,
       multiIf(_name != '', _name, name != '', name, account) AS person_name,
       _excluded OR user_type NOT IN ('human', 'placeholder', 'import_user', 'ghost') AS is_bot
FROM $gl_user AS users
LEFT JOIN (SELECT arrayJoin(user_ids) AS _user, toString(person_id) AS _person, name AS _name, excluded AS _excluded
           FROM $gl_person) AS persons ON _user = id
