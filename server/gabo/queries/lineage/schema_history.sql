-- name: written
-- The writes whose schema differs from the one before. Names alone count only where no write has
-- types. One write from before $2 gives the schema to compare with.
SELECT wanted.id, turn.at, turn.run_key, turn.schema_id, job.integration
FROM unnest($1::bigint[]) wanted (id),
LATERAL (SELECT max(schema_rank) AS rank FROM run_dataset
         WHERE node_id = wanted.id AND schema_rank > 0) best,
LATERAL (
    SELECT at, run_key, schema_id, lag(schema_id) OVER (ORDER BY at, schema_id DESC) AS earlier
    FROM run_dataset
    WHERE node_id = wanted.id AND schema_rank > 0 AND schema_rank = best.rank AND at <= $3
      AND at >= coalesce((SELECT max(at) FROM run_dataset
                          WHERE node_id = wanted.id AND schema_rank > 0
                            AND schema_rank = best.rank AND at < $2), $2)
) turn
JOIN run ON run.key = turn.run_key
LEFT JOIN job ON job.id = run.job_id
WHERE turn.schema_id IS DISTINCT FROM turn.earlier
ORDER BY turn.at, turn.schema_id DESC

-- name: read
-- A read may list only some columns, so it is compared with the same job's read before it.
SELECT wanted.id, turn.at, turn.run_key, turn.schema_id, turn.earlier
FROM unnest($1::bigint[]) wanted (id),
LATERAL (
    SELECT recent.at, run_key, schema_id,
           lag(schema_id) OVER (PARTITION BY job_id ORDER BY recent.at, schema_id) AS earlier
    FROM (SELECT * FROM run_dataset WHERE node_id = wanted.id AND role = 'input' AND at <= $2
          ORDER BY at DESC LIMIT $3) recent
    JOIN run ON run.key = recent.run_key
    WHERE schema_id IS NOT NULL
) turn
WHERE turn.schema_id IS DISTINCT FROM turn.earlier
ORDER BY turn.at, turn.schema_id

-- name: altered
SELECT dataset.node_id, change.run_key, change.at, change.action, change.column_name,
       change.new_column, change.column_type
FROM dataset JOIN table_change change ON change.dataset_id = dataset.id
WHERE dataset.node_id = ANY($1::bigint[]) AND change.column_name IS NOT NULL AND change.at <= $2
ORDER BY change.at, change.position
