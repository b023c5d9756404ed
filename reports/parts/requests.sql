-- A merge request, with its `home`, its `reference`, and when and by whom it was merged, where that is known.
SELECT *, _home AS home, concat(_home, '!', toString(ifNull(iid, 0))) AS reference,
       if(state = 'merged', coalesce(merged_at, _merged), NULL) AS merge_time, _merger AS merger_id
FROM $gl_merge_request AS requests
JOIN $homes AS homes ON _home_path = traversal_path
LEFT JOIN (SELECT target_id AS _request, min(created_at) AS _merged, toNullable(argMin(source_id, ifNull(toInt64(created_at), 0))) AS _merger
           FROM $gl_edge WHERE relationship_kind = 'MERGED' GROUP BY target_id) AS merges ON _request = id
