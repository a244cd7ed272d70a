-- name: jobs
SELECT id FROM job WHERE job_type = ANY($1::text[]) AND NOT hidden

-- name: names
-- Facts either hold the facet's name as it is, or are packed: their first byte is then a format.
SELECT node_id, facts FROM dataset
WHERE known AND NOT hidden AND ($1::bigint[] IS NULL OR node_id = ANY($1))
  AND (position('datasetType'::bytea IN facts) > 0 OR get_byte(facts, 0) < 32)
