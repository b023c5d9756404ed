-- A work item, with its `home` and `reference`.
SELECT *, _home AS home, concat(_home, '#', toString(ifNull(iid, 0))) AS reference
FROM $gl_work_item AS items JOIN $homes AS homes ON _home_path = traversal_path
