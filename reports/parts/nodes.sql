-- A work item, merge request or commit, with its `home`.
SELECT type, id, traversal_path, _home AS home
FROM (SELECT 'WorkItem' AS type, id, traversal_path FROM $gl_work_item
      UNION ALL SELECT 'MergeRequest', id, traversal_path FROM $gl_merge_request
      UNION ALL SELECT 'Commit', id, traversal_path FROM $gl_commit) AS nodes
JOIN $homes AS homes ON _home_path = traversal_path
