-- name: open
SELECT body FROM alert
WHERE resolved_at IS NULL AND kind = ANY($1::text[])
ORDER BY opened_at DESC, id DESC LIMIT $2 OFFSET $3

-- name: any
SELECT body FROM alert
WHERE kind = ANY($1::text[]) AND (NOT $4 OR resolved_at IS NOT NULL)
ORDER BY opened_at DESC, id DESC LIMIT $2 OFFSET $3

-- name: of_subject
SELECT body FROM alert
WHERE kind = ANY($1::text[]) AND ($4 = 'all' OR ($4 = 'open') = (resolved_at IS NULL))
  AND subject = $5
  AND subject_id = ANY(ARRAY(SELECT id FROM dataset WHERE node_id = $6 AND $5 = 'dataset') || $6::bigint)
ORDER BY opened_at DESC, id DESC LIMIT $2 OFFSET $3

-- name: counts
SELECT kind, count(*) FROM alert WHERE resolved_at IS NULL GROUP BY kind
