-- name: used
SELECT facts, created_at, updated_at FROM dataset WHERE created_at IS NOT NULL ORDER BY updated_at, id

-- name: defined
SELECT name, value ->> 'type', value ->> 'connectionUrl', value ->> 'description', first_at, at
FROM statement
WHERE topic = 'definition' AND subject = 'source'
