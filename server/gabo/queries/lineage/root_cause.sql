-- name: failures
-- Jobs whose last run to end did not complete. A query's task can fail before the query is sent.
WITH wanted (id, stands_for) AS (
    SELECT id, id FROM unnest($1::bigint[]) id
    UNION
    SELECT parent_id, id FROM job WHERE id = ANY($1::bigint[]) AND kind <> 'job'
)
SELECT wanted.id, wanted.stands_for, last.key, last.ended_at
FROM wanted,
LATERAL (SELECT key, state, ended_at FROM run
         WHERE job_id = wanted.id AND at <= $2 AND NOT static AND ended_at <= $2
         ORDER BY at DESC, id DESC, claim_id DESC LIMIT 1) last
WHERE last.state <> 'COMPLETED'
ORDER BY wanted.id <> wanted.stands_for, last.ended_at, wanted.id, wanted.stands_for

-- name: drops
-- A table that is made again and again, and dropped soon after each time, is a work table.
SELECT node.id, node.dropped_at, (
    SELECT change.run_key FROM dataset name JOIN table_change change ON change.dataset_id = name.id
    WHERE name.node_id = node.id AND change.action = 'drop' AND change.at = node.dropped_at LIMIT 1)
FROM dataset node
WHERE node.id = ANY($1::bigint[]) AND node.dropped_at <= $2
  AND NOT (node.life_from IS NOT NULL AND EXISTS (
      SELECT FROM run_dataset
      WHERE node_id = node.id AND role = 'output' AND lifecycle = 'CREATE'
        AND at BETWEEN node.dropped_at - interval '1 hour' AND node.dropped_at))

-- name: checks
SELECT wanted.id, checked.at, checked.run_key, blob.content
FROM unnest($1::bigint[]) wanted (id),
LATERAL (SELECT * FROM run_dataset
         WHERE node_id = wanted.id AND checked AND at BETWEEN $2 AND $3
         ORDER BY at DESC LIMIT 200) checked
JOIN run ON run.key = checked.run_key
JOIN blob ON blob.id = ANY(checked.facet_ids || checked.io_facet_ids)
WHERE blob.name IN ('dataQualityAssertions', 'greatExpectations_assertions')
ORDER BY checked.at, run.id, blob.id
