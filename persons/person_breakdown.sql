SELECT person_id, kind, full_path AS project, count() AS total
FROM $identity.person_activity AS activity
LEFT JOIN (SELECT traversal_path, full_path FROM $graph.gl_project FINAL
           UNION ALL SELECT traversal_path, full_path FROM $graph.gl_group FINAL) AS places USING (traversal_path)
WHERE person_id IS NOT NULL AND toDate32(at) BETWEEN {since:Date32} AND {until:Date32}
GROUP BY person_id, kind, project
