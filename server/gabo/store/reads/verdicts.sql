-- `{dataset:x}` and `{job:x}` are explained in `visibility.sql`. If a query here comes to depend on
-- another column or table, the triggers in `../access_changes.sql` must note its changes.

-- name: held
-- At most $1 of each kind, in the shape of `affected`.
(SELECT 'dataset', id, namespace, name, name, presence > 0, true FROM dataset d
 WHERE {dataset:d} LIMIT $1)
UNION ALL
(SELECT 'job', id, namespace, name, full_name, kind = 'job', true FROM job j WHERE {job:j} LIMIT $1)

-- name: affected
-- All whose verdict depends on the datasets $1 or the jobs $2, with the former parents $3. The last
-- two columns say whether a text can mention it, and whether it is visible.
WITH RECURSIVE datasets AS MATERIALIZED (
    SELECT unnest($1::bigint[]) AS id UNION SELECT id FROM dataset WHERE node_id = ANY($1)
), changed AS MATERIALIZED (
    SELECT unnest($2::bigint[]) AS id
    UNION
    SELECT job_id FROM datasets, LATERAL (SELECT job_id FROM edge WHERE node_id = id OFFSET 0) used
), below AS (
    SELECT id FROM changed
    UNION
    SELECT child.id FROM below, LATERAL (SELECT id FROM job WHERE parent_id = below.id OFFSET 0) child
), jobs AS (
    SELECT id FROM below
    UNION SELECT (SELECT parent_id FROM job WHERE job.id = changed.id) FROM changed
    UNION SELECT unnest($3::bigint[])
)
SELECT 'dataset', id, namespace, name, name, presence > 0, {dataset:d}
FROM dataset d WHERE id = ANY(ARRAY(SELECT id FROM datasets))
UNION ALL
SELECT 'job', id, namespace, name, full_name, kind = 'job', {job:j}
FROM job j WHERE id = ANY(ARRAY(SELECT id FROM jobs))

-- name: datasets
SELECT d.id, d.node_id, node.namespace, node.name, {dataset:node} AS visible
FROM dataset d JOIN dataset node ON node.id = d.node_id
WHERE d.id = ANY($1::bigint[])

-- name: jobs
-- The jobs that have one of the names $1, as sent or with their parent's.
WITH judged AS MATERIALIZED (
    SELECT id, full_id, name, parent_id, {job:j} AS visible FROM job j
    WHERE id = ANY($1::bigint[] || ARRAY(SELECT id FROM job WHERE full_id = ANY($1) AND full_id <> id))
)
SELECT id, full_id, name, visible,
       -- A task's text can hold the SQL of the queries that it sent.
       visible AND EXISTS (
           SELECT FROM edge
           WHERE edge.job_id = ANY(judged.id || ARRAY(SELECT id FROM job WHERE parent_id = judged.id))
             AND NOT (SELECT {dataset:d} FROM dataset d WHERE d.id = edge.node_id)
           OFFSET 0) AS mixed,
       visible AND parent_id IS NOT NULL AND EXISTS (
           WITH RECURSIVE above (id) AS (
               SELECT judged.parent_id
               UNION
               SELECT (SELECT parent_id FROM job WHERE job.id = above.id) FROM above)
           SELECT FROM above WHERE NOT (SELECT {job:p} FROM job p WHERE p.id = above.id)
       ) AS hides_parent
FROM judged

-- name: jobs_of_runs
SELECT run.id, job.namespace, job.name FROM run JOIN job ON job.id = run.job_id
WHERE run.id = ANY($1::uuid[])

-- name: mentioned
SELECT 'dataset', d.name, {dataset:d} AS visible FROM dataset d
WHERE d.leaf_id = ANY($1::bigint[]) AND d.presence > 0
UNION ALL
SELECT 'job', j.name, {job:j} FROM job j WHERE j.kind = 'job' AND lower(j.name) = ANY($2::text[])
