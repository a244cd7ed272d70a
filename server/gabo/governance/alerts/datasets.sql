-- name: datasets
SELECT node.id, node.namespace, node.name, node.dropped_at,
       node.life_from IS NULL AND node.dropped_at > node.created_at + interval '1 day',
       written.at, written.job_id, written.origin,
       greatest(written.at, (SELECT max(at) FROM dataset name
                             JOIN table_change ON dataset_id = name.id
                             WHERE name.node_id = node.id AND column_name IS NOT NULL),
                (SELECT at FROM run_dataset
                 WHERE node_id = node.id AND schema_rank > 0 AND schema_rank = 2
                 ORDER BY at DESC LIMIT 1))
FROM dataset node
LEFT JOIN LATERAL (
    SELECT write.at, run.job_id, run.origin
    FROM (SELECT at, run_key FROM run_dataset
          WHERE node_id = node.id AND role = 'output' AND status = 'committed'
          ORDER BY at DESC LIMIT 1) write
    JOIN run ON run.key = write.run_key
) written ON true
WHERE node.id = ANY($1::bigint[]) AND node.id = node.node_id AND node.known
  AND NOT node.hidden AND NOT node.temporary

-- name: idle_writers
-- The datasets whose last writer has completed no run since.
SELECT node FROM unnest($1::bigint[], $2::bigint[], $3::timestamptz[]) AS last (node, job, at)
JOIN job ON job.id = last.job AND NOT job.hidden
WHERE NOT EXISTS (
    SELECT FROM run WHERE job_id = last.job AND run.at > last.at AND state = 'COMPLETED'
                      AND NOT static)

-- name: relied_on
-- A query that ran once or twice was somebody looking, and a test is not a consumer.
SELECT id FROM unnest($1::bigint[]) AS wanted (id)
WHERE EXISTS (
    SELECT FROM edge JOIN job ON job.id = edge.job_id
    WHERE edge.node_id = wanted.id AND role = 'input' AND current AND NOT job.hidden
      AND job.job_type IS DISTINCT FROM 'TEST'
      AND (job.kind = 'job' OR job.run_count >= 3)
      AND (edge.last_seen > $2 OR job.run_count = 0))
