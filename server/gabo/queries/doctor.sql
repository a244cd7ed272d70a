-- name: namesakes
-- Names whose last two dotted parts also end the name of another node.
WITH named AS (
    SELECT id, node_id, namespace, name,
           split_part(folded, '.', -2) || '.' || split_part(folded, '.', -1) AS tail
    FROM dataset, lower(translate(name, '"`[]', '')) AS folded
    WHERE presence >= 2 AND NOT hidden AND NOT temporary
), shared AS (
    SELECT *, min(node_id) OVER alike <> max(node_id) OVER alike AS has_namesake
    FROM named
    WINDOW alike AS (PARTITION BY tail COLLATE "C")
)
SELECT namespace, name, node_id,
       ARRAY(SELECT lower(name) FROM dataset_column WHERE dataset_id = chosen.id) AS columns
FROM (SELECT * FROM shared WHERE has_namesake ORDER BY tail COLLATE "C", id LIMIT $1) chosen

-- name: copies
SELECT DISTINCT source.node_id AS source, target.node_id AS target
FROM edge target
JOIN edge source ON source.job_id = target.job_id AND source.role = 'input'
WHERE target.role = 'output' AND target.node_id = ANY($1::bigint[])
  AND source.node_id = ANY($1::bigint[])

-- name: ambiguous_changes
SELECT run.id AS run_id, change.at, change.action, change.namespace, change.name, change.candidates
FROM table_change change
JOIN run ON run.key = change.run_key
WHERE NOT change.exact AND change.dataset_id IS NULL AND cardinality(change.candidates) > 1
ORDER BY change.at DESC, run.id, change.position
LIMIT $1

-- name: shared_run_ids
SELECT run.id, array_agg(job.namespace) AS namespaces, array_agg(job.name) AS names
FROM run
JOIN job ON job.id = run.job_id
WHERE NOT run.placeholder AND run.id IN (
    SELECT recent.id
    FROM (SELECT id, key FROM run ORDER BY key DESC LIMIT $1) recent
    WHERE EXISTS (SELECT FROM run other WHERE other.id = recent.id AND other.key <> recent.key OFFSET 0)
)
GROUP BY run.id
HAVING count(*) > 1
ORDER BY max(run.at) DESC, run.id
LIMIT $2

-- name: failed_events
SELECT failure.seq, log.run_id, log.received_at, failure.error
FROM failure
JOIN log USING (seq)
ORDER BY failure.seq DESC
LIMIT $1
