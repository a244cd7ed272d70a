-- name: page
-- The log has no index by job, so it is walked by time, within the life of the namespace's jobs.
SELECT body
FROM log
WHERE kind <> 'statement' AND kind = 'run'
  AND at >= (SELECT min(created_at) FROM job WHERE namespace_id = $1)
  AND at <= (SELECT max(updated_at) FROM job WHERE namespace_id = $1)
  AND EXISTS (SELECT FROM run JOIN job ON job.id = run.job_id
              WHERE run.id = log.run_id AND job.namespace_id = $1)
ORDER BY at DESC, seq DESC
LIMIT $2 OFFSET $3
