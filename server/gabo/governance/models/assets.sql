-- name: jobs
SELECT id FROM job WHERE job_type = ANY($1::text[]) AND NOT hidden

-- name: names
-- Packed facts are either compressed or hold the facet's name as it is.
SELECT node_id, facts FROM dataset
WHERE known AND NOT hidden AND ($1::bigint[] IS NULL OR node_id = ANY($1))
  AND (position('datasetType'::bytea IN facts) > 0 OR substring(facts FOR 4) = '\x28b52ffd')
