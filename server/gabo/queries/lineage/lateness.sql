-- name: job
SELECT wanted.id, ARRAY(
    SELECT ended_at FROM run
    WHERE job_id = wanted.id AND at <= $2 AND state = 'COMPLETED' AND ended_at <= $2
    ORDER BY at DESC LIMIT $3)
FROM unnest($1::bigint[]) wanted (id)

-- name: dataset
SELECT wanted.id, ARRAY(
    SELECT at FROM dataset_version
    WHERE node_id = wanted.id AND at <= $2 AND status = 'committed'
    ORDER BY at DESC LIMIT $3)
FROM unnest($1::bigint[]) wanted (id)
