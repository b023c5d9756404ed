-- Jobs that fail and then pass with no change to the code.
-- A row is a job's name in a project. It is flaky on a commit if it failed there and a later try passed, in the same
-- pipeline or another for the same ref. Only commits on which it passed or failed are counted.
-- needs: finished CI jobs | $gl_job WHERE status IN ('success', 'failed') AND $in(traversal_path)
-- chart: project, job, flaky_percent
SELECT _home AS project, job, count() AS commits, countIf(flaked) AS flaky, round(100 * flaky / commits, 1) AS flaky_percent,
       maxIf(last_failure, flaked) AS last_flake
FROM (SELECT path, job, sha, max(flaked_here) AS flaked, maxIf(failed_at, flaked_here) AS last_failure
      FROM (SELECT jobs.traversal_path AS path, jobs.name AS job, pipelines.sha AS sha,
                   countIf(jobs.status = 'failed') > 0 AND countIf(jobs.status = 'success') > 0
                     AND minIf((ifNull(toInt64(jobs.created_at), 0), jobs.id), jobs.status = 'failed')
                       < maxIf((ifNull(toInt64(jobs.created_at), 0), jobs.id), jobs.status = 'success') AS flaked_here,
                   maxIf(jobs.created_at, jobs.status = 'failed') AS failed_at
            FROM $gl_job AS jobs JOIN $gl_pipeline AS pipelines ON pipelines.id = jobs.pipeline_id
            WHERE jobs.status IN ('success', 'failed') AND pipelines.sha != '' AND $in(jobs.traversal_path) AND $since(jobs.created_at)
            GROUP BY path, job, sha, pipelines.ref)
      GROUP BY path, job, sha) AS tries
JOIN $homes AS homes ON _home_path = path
GROUP BY project, job HAVING flaky > 0
ORDER BY flaky DESC, project, job
