-- name: jobs
SELECT id, namespace, name, full_name, kind, description, updated_at, latest_state,
       sql_id, tags_id
FROM job
WHERE id = ANY($1::bigint[])
