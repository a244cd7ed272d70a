-- name: page
SELECT name, value, author, at, count(*) OVER ()
FROM statement
WHERE topic = 'record' AND subject = 'evidence' AND key_id = $1
ORDER BY at DESC, name
LIMIT $2 OFFSET $3
