-- name: jobs
SELECT job.id, namespace, name, parent_id,
       kind = 'pipeline' OR coalesce(job_type IN ('QUERY', 'SQL'), false) AS is_query,
       coalesce(processing_type IN ('STREAMING', 'SERVICE'), false) AS is_endless,
       ARRAY(SELECT (key, id, at, ended_at, state, placeholder, origin, parent_id IS NOT NULL)
             FROM run WHERE job_id = job.id AND NOT static
             ORDER BY at DESC, id DESC LIMIT $2) AS runs
FROM job
WHERE id = ANY($1::bigint[]) AND NOT hidden AND kind <> 'read'

-- name: last_done
SELECT job.id, CASE WHEN processing_type IN ('STREAMING', 'SERVICE')
    THEN (SELECT updated_at FROM run WHERE key = job.latest_run)
    ELSE (SELECT ended_at FROM run WHERE job_id = job.id AND state = 'COMPLETED' AND NOT static
          ORDER BY at DESC LIMIT 1) END
FROM job WHERE id = ANY($1::bigint[])

-- name: circumstances
-- A task that is its job's latest run has an alert of its own, which says more than its DAG's.
SELECT run.key, run.facts,
       EXISTS (SELECT FROM run child JOIN job ON job.id = child.job_id
               WHERE child.parent_id = run.id AND child.state = run.state
                 AND job.latest_run = child.key AND job.kind = 'job' AND NOT job.hidden
                 AND job.id <> run.job_id
                 AND coalesce(job.job_type, '') NOT IN ('QUERY', 'SQL')
                 AND coalesce(job.processing_type, '') NOT IN ('STREAMING', 'SERVICE')),
       EXISTS (SELECT FROM run parent WHERE parent.id = run.parent_id
                 AND parent.ended_at IS NOT NULL),
       ARRAY(SELECT node_id FROM run_dataset WHERE run_key = run.key AND role = 'input')
FROM run WHERE key = ANY($1::bigint[])
