-- name: tables
SELECT name.id, name.node_id, name.namespace, name.name, name.rule_id
FROM dataset name
WHERE name.leaf_id = ANY($1::bigint[]) AND name.known AND NOT name.hidden AND name.presence > 0

-- name: ended_queries
SELECT DISTINCT query_token FROM run WHERE query_token = ANY($1::bigint[]) AND ended_at IS NOT NULL

-- name: scanned_jobs
SELECT job.name, job.facts FROM job JOIN run ON run.key = job.current_run
WHERE job.namespace_id = $1 AND NOT job.hidden AND run.origin = 'static'
