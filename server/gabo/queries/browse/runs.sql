-- The lists take: $1 states, $2 namespace, $3 since, $4 until, $5 how many.

-- name: of_job
SELECT run.key
FROM run JOIN job ON job.id = run.job_id
WHERE run.job_id = $6 AND NOT static AND state = ANY($1::text[])
  AND ($2::bigint IS NULL OR job.namespace_id = $2)
  AND at >= coalesce($3::timestamptz, '-infinity') AND at <= coalesce($4::timestamptz, 'infinity')
ORDER BY at DESC, run.id DESC, claim_id DESC
LIMIT $5

-- name: not_completed
SELECT newest.key
FROM unnest($1::text[]) wanted,
LATERAL (
    SELECT run.key, run.at, run.id, run.claim_id
    FROM run JOIN job ON job.id = run.job_id
    WHERE state = wanted AND state <> 'COMPLETED' AND NOT static AND NOT job.hidden
      AND ($6::bigint IS NULL OR run.job_id = $6) AND ($2::bigint IS NULL OR job.namespace_id = $2)
      AND at >= coalesce($3::timestamptz, '-infinity')
      AND at <= coalesce($4::timestamptz, 'infinity')
    ORDER BY at DESC, run.id DESC, claim_id DESC
    LIMIT $5) newest
ORDER BY at DESC, id DESC, claim_id DESC
LIMIT $5

-- name: of_all_jobs
-- The newest N runs belong to the N jobs whose own newest is latest. That spares every event an
-- index over all runs. A job cannot be among them if it was last active before N other runs began.
WITH matching AS NOT MATERIALIZED (
    SELECT key, job_id, at, id, claim_id FROM run
    WHERE NOT static AND state = ANY($1::text[])
      AND at >= coalesce($3::timestamptz, '-infinity')
      AND at <= coalesce($4::timestamptz, 'infinity')
), shown AS NOT MATERIALIZED (
    SELECT id, updated_at FROM job WHERE NOT hidden AND ($2::bigint IS NULL OR namespace_id = $2)
), threshold AS (
    SELECT run.at
    FROM (SELECT id FROM shown ORDER BY updated_at DESC LIMIT $5) job,
    LATERAL (SELECT at FROM matching WHERE job_id = job.id ORDER BY at DESC LIMIT 1) run
    ORDER BY run.at DESC
    OFFSET $5 - 1 LIMIT 1
), busy AS (
    SELECT job.id
    FROM shown job,
    LATERAL (SELECT * FROM matching WHERE job_id = job.id
             ORDER BY at DESC, id DESC, claim_id DESC LIMIT 1) newest
    WHERE job.updated_at >= coalesce((SELECT at FROM threshold), '-infinity')
    ORDER BY newest.at DESC, newest.id DESC, newest.claim_id DESC
    LIMIT $5
)
SELECT run.key
FROM busy,
LATERAL (SELECT * FROM matching WHERE job_id = busy.id
         ORDER BY at DESC, id DESC, claim_id DESC LIMIT $5) run
ORDER BY run.at DESC, run.id DESC, run.claim_id DESC
LIMIT $5

-- name: of_dataset
-- Ordered by the read or write. A run that used two names of the node counts once.
SELECT run.key
FROM run_dataset used
JOIN run ON run.key = used.run_key
JOIN job ON job.id = run.job_id
WHERE used.node_id = $6 AND used.role = $7 AND NOT run.static AND NOT job.hidden
  AND run.state = ANY($1::text[]) AND ($2::bigint IS NULL OR job.namespace_id = $2)
  AND run.at >= coalesce($3::timestamptz, '-infinity')
  AND used.at >= coalesce($3::timestamptz, '-infinity')
  AND run.at <= coalesce($4::timestamptz, 'infinity')
  AND NOT EXISTS (SELECT FROM (SELECT * FROM run_dataset WHERE run_key = run.key OFFSET 0) twin
                  WHERE twin.node_id = $6 AND twin.role = $7 AND twin.dataset_id < used.dataset_id)
ORDER BY used.at DESC, run.id DESC, run.claim_id DESC
LIMIT $5

-- name: of_parent
SELECT run.key
FROM run JOIN job ON job.id = run.job_id
WHERE run.parent_id = (SELECT id FROM run WHERE key = $6) AND NOT static AND NOT job.hidden
  AND state = ANY($1::text[])
  AND ($2::bigint IS NULL OR job.namespace_id = $2)
  AND at >= coalesce($3::timestamptz, '-infinity') AND at <= coalesce($4::timestamptz, 'infinity')
ORDER BY at DESC, run.id DESC, claim_id DESC
LIMIT $5

-- name: rows
SELECT run.key, job.namespace, job.name, run.facts
FROM run JOIN job ON job.id = run.job_id
WHERE run.key = ANY($1::bigint[]) AND NOT job.hidden
ORDER BY run.at, run.id, run.claim_id

-- name: family
-- Where two jobs share a run id, a child belongs to the one that it cites.
SELECT key, placeholder, parent_link, facts,
       (SELECT parent.key FROM run parent
        WHERE parent.id = run.parent_id AND NOT parent.static
        ORDER BY parent.job_id IS DISTINCT FROM run.parent_job_id, parent.at, parent.claim_id
        LIMIT 1) AS parent_key,
       ARRAY(SELECT child.key
             FROM run child JOIN job ON job.id = child.job_id
             WHERE child.parent_id = run.id AND NOT child.static AND NOT job.hidden
               AND NOT EXISTS (SELECT FROM run other
                               WHERE other.id = run.id AND other.job_id <> run.job_id
                                 AND other.job_id = child.parent_job_id)
             ORDER BY child.at, child.id, child.claim_id) AS children
FROM run
WHERE key = ANY($1::bigint[])

-- name: last_on
SELECT DISTINCT ON (node) node, run.id, run.state
FROM unnest($1::bigint[]) node,
     unnest('{input,output}'::text[]) side,
     LATERAL (SELECT run_key, at FROM run_dataset WHERE node_id = node AND role = side
              ORDER BY at DESC LIMIT 1) used
JOIN run ON run.key = used.run_key
ORDER BY node, used.at DESC, run.id
