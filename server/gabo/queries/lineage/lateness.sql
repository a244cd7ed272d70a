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

-- name: last_job
-- A stream never completes, so its last sign of life counts.
SELECT job.id, CASE WHEN processing_type IN ('STREAMING', 'SERVICE')
    THEN (SELECT least(updated_at, $2) FROM run WHERE job_id = job.id AND at <= $2 AND NOT static
          ORDER BY at DESC LIMIT 1)
    ELSE (SELECT ended_at FROM run
          WHERE job_id = job.id AND at <= $2 AND state = 'COMPLETED' AND ended_at <= $2
            AND NOT static
          ORDER BY at DESC LIMIT 1) END
FROM job WHERE id = ANY($1::bigint[])

-- name: last_dataset
SELECT wanted.id, (SELECT at FROM dataset_version
                   WHERE node_id = wanted.id AND at <= $2 AND status = 'committed'
                   ORDER BY at DESC LIMIT 1)
FROM unnest($1::bigint[]) wanted (id)

-- name: running
SELECT wanted.id, last.at
FROM unnest($1::bigint[]) wanted (id),
LATERAL (SELECT at, ended_at, placeholder FROM run
         WHERE job_id = wanted.id AND at <= $2 AND NOT static
         ORDER BY at DESC, id DESC, claim_id DESC LIMIT 1) last
WHERE coalesce(last.ended_at, 'infinity') > $2 AND NOT last.placeholder
