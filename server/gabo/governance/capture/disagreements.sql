-- name: candidates
-- Datasets that two methods say are written, or that only code does. Reads are jobs with no writes.
SELECT node.id
FROM (SELECT node_id FROM edge JOIN job ON job.id = edge.job_id
      WHERE role = 'output' AND current AND NOT job.hidden
      GROUP BY node_id
      HAVING count(DISTINCT origin) > 1 OR bool_or(origin = 'static')) written
JOIN dataset node ON node.id = written.node_id
WHERE NOT node.hidden AND NOT node.temporary AND node.dropped_at IS NULL
ORDER BY node.namespace, node.name
LIMIT $1 OFFSET $2

-- name: lines
SELECT DISTINCT mapping_id, source.node_id, source_field, target_field, type
FROM column_edge JOIN dataset source ON source.id = source_id
WHERE mapping_id = ANY($1::bigint[]) AND source_field IS NOT NULL AND target_field IS NOT NULL
