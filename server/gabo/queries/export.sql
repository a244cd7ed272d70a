-- name: end
SELECT coalesce(max(seq), 0) FROM log
