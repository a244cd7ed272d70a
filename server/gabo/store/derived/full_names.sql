-- name: family
WITH RECURSIVE below (id) AS (
    SELECT unnest($1::bigint[])
    UNION
    SELECT job.id FROM below JOIN job ON job.parent_id = below.id
), family (id) AS (
    SELECT id FROM below
    UNION
    SELECT job.parent_id FROM family JOIN job USING (id)
)
SELECT id, parent_id, kind, namespace, name, full_name, simple_name FROM family JOIN job USING (id)

-- name: rename
UPDATE job SET full_id = new.full_id, full_name = new.full_name, simple_name = new.simple_name
FROM unnest($1::bigint[], $2::bigint[], $3::text[], $4::text[])
     AS new (id, full_id, full_name, simple_name)
WHERE job.id = new.id
