-- name: lock
SELECT pg_advisory_xact_lock(hashtext('gabo alerts'))

-- name: enrol_all
INSERT INTO watch (subject_id, subject, due_at)
SELECT id, 'job', $1::timestamptz FROM job WHERE kind <> 'read' AND NOT hidden
UNION ALL
SELECT id, 'dataset', $1 FROM dataset WHERE id = node_id AND known AND NOT hidden
ON CONFLICT (subject_id, subject) DO NOTHING

-- name: page
SELECT max(seq), count(*) FROM (SELECT seq FROM log WHERE seq > $1 ORDER BY seq LIMIT $2) page

-- name: note_events
-- History that is being loaded waits, so that it is judged whole, unless it may end an alert.
-- Failures go to the front.
WITH heard AS MATERIALIZED (
    SELECT coalesce(run_id, digest) AS id, max(at) AS at FROM log
    WHERE seq > $1 AND seq <= $2 AND kind <> 'statement' GROUP BY 1
), runs AS MATERIALIZED (
    SELECT run.key, run.job_id, run.parent_job_id, job.kind,
           CASE WHEN heard.at < $3::timestamptz - $4::interval THEN $3 + $5::interval
                WHEN run.state = 'FAILED' THEN $3 - interval '1 day'
                ELSE $3 END AS due_at
    FROM heard JOIN run USING (id) LEFT JOIN job ON job.id = run.job_id
    WHERE job.kind IS DISTINCT FROM 'read'
), touched (id, subject, due_at) AS (
    SELECT job_id, 'job', due_at FROM runs WHERE job_id IS NOT NULL
    UNION ALL
    SELECT parent_job_id, 'job', due_at FROM runs WHERE parent_job_id IS NOT NULL
    UNION ALL
    SELECT node_id, 'dataset', due_at
    FROM runs JOIN run_dataset ON run_key = runs.key LEFT JOIN job ON job.id = runs.job_id
    WHERE role = 'output' OR checked OR job.job_type = 'TEST'
       OR runs.kind = 'job' AND NOT EXISTS (
           SELECT FROM run_dataset other WHERE other.run_key = runs.key AND other.role = 'output')
    UNION ALL
    SELECT dataset.node_id, 'dataset', due_at
    FROM runs JOIN table_change change ON run_key = runs.key
    JOIN dataset ON dataset.id = change.dataset_id
)
INSERT INTO watch (subject_id, subject, due_at)
SELECT id, subject, least(min(due_at), (SELECT $3 FROM alert WHERE subject_id = touched.id
                                          AND subject = touched.subject AND resolved_at IS NULL
                                        LIMIT 1))
FROM touched GROUP BY 1, 2
ON CONFLICT (subject_id, subject) DO UPDATE SET due_at = excluded.due_at
WHERE excluded.due_at < watch.due_at

-- name: statements
SELECT body FROM log WHERE kind = 'statement' AND seq > $1 AND seq <= $2

-- name: note_names
INSERT INTO watch (subject_id, subject, due_at)
SELECT id, subject, $2 FROM (
    SELECT node_id, 'dataset' FROM dataset WHERE id = ANY($1::bigint[])
    UNION
    SELECT id, 'job' FROM job WHERE id = ANY($1::bigint[]) OR full_id = ANY($1::bigint[])
) named (id, subject)
ON CONFLICT (subject_id, subject) DO UPDATE SET due_at = least(watch.due_at, excluded.due_at)

-- name: due
SELECT subject, subject_id, columns FROM watch WHERE due_at <= $1 ORDER BY due_at LIMIT $2

-- name: postpone
INSERT INTO watch (subject_id, subject, due_at, columns)
SELECT * FROM unnest($1::bigint[], $2::text[], $3::timestamptz[], $4::bytea[])
ON CONFLICT (subject_id, subject) DO UPDATE
SET due_at = excluded.due_at, columns = coalesce(excluded.columns, watch.columns)

-- name: forget
DELETE FROM watch WHERE subject = $1 AND subject_id = ANY($2::bigint[])

-- name: accept_schema
UPDATE watch SET columns = NULL, due_at = least(due_at, $2)
WHERE subject = 'dataset' AND subject_id = $1

-- name: follow_merges
-- A rename or a symlink can give a dataset another node id. Its open alerts go with it.
WITH merged AS (
    SELECT id AS old_id, node_id FROM dataset WHERE id = ANY($1::bigint[]) AND node_id <> id
), moved AS (
    UPDATE alert SET subject_id = move.node_id
    FROM (SELECT DISTINCT ON (node_id, kind) id, node_id
          FROM merged JOIN alert ON (subject_id, subject) = (old_id, 'dataset')
          WHERE resolved_at IS NULL ORDER BY node_id, kind, opened_at) move
    WHERE alert.id = move.id AND NOT EXISTS (
        SELECT FROM alert other
        WHERE (other.subject_id, other.subject, other.kind) = (move.node_id, 'dataset', alert.kind)
          AND other.resolved_at IS NULL)
)
INSERT INTO watch (subject_id, subject, due_at, columns)
SELECT DISTINCT ON (node_id) node_id, 'dataset', $2::timestamptz, columns
FROM merged JOIN watch ON (subject_id, subject) = (old_id, 'dataset')
ON CONFLICT (subject_id, subject) DO UPDATE SET due_at = least(watch.due_at, excluded.due_at)

-- name: absorbed
SELECT name.id FROM dataset name
JOIN watch ON (subject_id, subject) = (name.id, 'dataset')
WHERE name.node_id = ANY($1::bigint[]) AND name.id <> name.node_id
