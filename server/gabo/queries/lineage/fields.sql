-- name: version
SELECT at FROM run_dataset WHERE version_id = $1 AND node_id = $2

-- name: job_version
SELECT updated_at FROM run WHERE job_id = $1 AND version = $2 ORDER BY at DESC LIMIT 1

-- name: versions_at
SELECT wanted.id, (
    SELECT version_id FROM (SELECT version_id FROM dataset_version
                            WHERE node_id = wanted.id AND at <= $2 AND status <> 'pending'
                            ORDER BY at DESC FETCH FIRST ROW WITH TIES) last
    ORDER BY version_id DESC LIMIT 1)
FROM unnest($1::bigint[]) wanted (id)

-- name: completed
SELECT key FROM run WHERE key = ANY($1::bigint[]) AND (static OR state = 'COMPLETED')
