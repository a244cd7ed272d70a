-- name: job_times
SELECT wanted.id, ARRAY(SELECT at FROM run WHERE job_id = wanted.id AND NOT static
                        ORDER BY at DESC LIMIT $2)
FROM unnest($1::bigint[]) wanted (id)

-- name: dataset_times
SELECT wanted.id, ARRAY(SELECT at FROM run_dataset
                        WHERE node_id = wanted.id AND role = 'output' AND status = 'committed'
                        ORDER BY at DESC LIMIT $2)
FROM unnest($1::bigint[]) wanted (id)

-- name: job_hours
SELECT wanted.id, ARRAY(
    SELECT at FROM generate_series(date_trunc('hour', last) - $3::interval, last, '1 hour') hour,
    LATERAL (SELECT at FROM run
             WHERE job_id = wanted.id AND NOT static AND at >= hour AND at < hour + '1 hour'
             ORDER BY at DESC LIMIT 1) latest)
FROM unnest($1::bigint[], $2::timestamptz[]) wanted (id, last)

-- name: dataset_hours
SELECT wanted.id, ARRAY(
    SELECT at FROM generate_series(date_trunc('hour', last) - $3::interval, last, '1 hour') hour,
    LATERAL (SELECT at FROM run_dataset
             WHERE node_id = wanted.id AND role = 'output' AND status = 'committed'
               AND at >= hour AND at < hour + '1 hour'
             ORDER BY at DESC LIMIT 1) latest)
FROM unnest($1::bigint[], $2::timestamptz[]) wanted (id, last)
