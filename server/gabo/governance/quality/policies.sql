-- name: all
SELECT count(*) OVER () AS total, * FROM statement
WHERE topic = 'policy' AND subject IN ('dataset', 'job')
ORDER BY namespace, name, subject, key
LIMIT $1 OFFSET $2
