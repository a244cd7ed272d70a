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
SELECT node.id, gone.at, (
    SELECT change.run_key FROM dataset name JOIN table_change change ON change.dataset_id = name.id
    WHERE name.node_id = node.id AND change.action = 'drop' AND change.at = gone.at LIMIT 1)
FROM unnest($1::bigint[], $2::timestamptz[]) wanted (id, earlier_drop)
JOIN dataset node USING (id),
LATERAL (SELECT coalesce(earlier_drop, node.dropped_at)) gone (at)
WHERE gone.at <= $3
  AND NOT (EXISTS (
      SELECT FROM run_dataset
      WHERE node_id = node.id AND role = 'output' AND lifecycle = 'CREATE'
        AND at BETWEEN gone.at - interval '1 hour' AND gone.at
  ) AND EXISTS (
      SELECT FROM dataset name JOIN table_change change ON change.dataset_id = name.id
      WHERE name.node_id = node.id AND change.action = 'drop' AND change.at < gone.at))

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
