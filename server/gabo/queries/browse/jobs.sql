-- name: page
WITH matching AS NOT MATERIALIZED (
    SELECT id, updated_at, name, run_count
    FROM job
    WHERE NOT hidden
      AND ($1::text[] IS NULL OR kind = ANY($1))
      AND ($2::text[] IS NULL OR latest_state = ANY($2))
      AND ($3::bigint IS NULL OR namespace_id = $3)
      AND ($4::text IS NULL OR name ILIKE $4)
      AND ($5::text IS NULL OR tags_id = ANY($6::bigint[]) OR id IN (
          SELECT subject_id FROM statement WHERE topic = 'tag' AND subject = 'job' AND key[1] = $5))
      AND ($7::text IS NULL OR id = ANY($12::bigint[]) OR id IN (
          SELECT subject_id FROM statement
          WHERE topic = 'owner' AND subject = 'job' AND key[1] = $7))
      AND ($8::bigint IS NULL OR parent_id = $8)
)
SELECT ARRAY(SELECT id FROM matching
             ORDER BY CASE WHEN $9::text = 'updated' THEN updated_at END DESC,
                      CASE WHEN $9 = 'runs' THEN run_count END DESC, name COLLATE "C", id
             LIMIT $10 OFFSET $11),
       (SELECT count(*) FROM matching)

-- name: rows
SELECT job.id, namespace, name, kind, integration, job_type, description, created_at,
       updated_at, run_count, latest_run,
       (SELECT ARRAY[namespace, name] FROM job parent
        WHERE parent.id = job.parent_id AND NOT parent.hidden) AS parent,
       ARRAY(SELECT state FROM run WHERE job_id = job.id AND NOT static
             ORDER BY at DESC, id DESC, claim_id DESC LIMIT $2) AS recent_states
FROM unnest($1::bigint[]) WITH ORDINALITY wanted (id, place)
JOIN job USING (id)
ORDER BY place
