-- name: last_reads
SELECT wanted.id, (SELECT max(at) FROM run_dataset WHERE node_id = wanted.id AND role = 'input')
FROM unnest($1::bigint[]) wanted (id)

-- name: reads
SELECT dataset.node_id, usage.job_id, usage.schema_id, usage.user_name, usage.reads, usage.last_at
FROM dataset,
LATERAL (SELECT * FROM usage WHERE dataset_id = dataset.id OFFSET 0) usage
JOIN job ON job.id = usage.job_id
WHERE dataset.node_id = ANY($1::bigint[]) AND NOT job.hidden
  AND ($2::timestamptz IS NULL OR usage.last_at >= $2)

-- name: tables_like
SELECT DISTINCT name.node_id
FROM dataset name JOIN dataset node ON node.id = name.node_id
WHERE name.name ILIKE ANY($1::text[]) AND ($2::text IS NULL OR name.namespace = $2)
  AND name.known AND NOT name.hidden AND name.presence > 0 AND node.dropped_at IS NULL
ORDER BY name.node_id
LIMIT $3

-- name: dataset_facts
SELECT node.id, node.namespace,
       ARRAY(SELECT facts FROM dataset WHERE node_id = node.id AND updated_at IS NOT NULL
             ORDER BY updated_at DESC, id LIMIT 20)
FROM dataset node
WHERE node.id = ANY($1::bigint[])

-- name: latest_runs
SELECT DISTINCT id, unnest(ARRAY[current_run, pending_run, latest_run])
FROM job WHERE id = ANY($1::bigint[])

-- name: last_seq
SELECT coalesce(max(seq), 0) FROM log
