-- name: issued_reports
SELECT name, value, author, at, count(*) OVER ()
FROM statement
WHERE topic = 'record' AND subject = 'evidence' AND key_id = $1
  AND author = coalesce($4, author)
ORDER BY at DESC, name
LIMIT $2 OFFSET $3

-- name: analyses
-- Leave out the impact and the DDL, which are large and not shown in a list. An analysis that was
-- saved without a verdict keeps its impact, from which the verdict is worked out.
WITH saved AS (
    SELECT name, subject_id, count(*) OVER () AS total
    FROM statement
    WHERE topic = 'record' AND subject = 'analysis' AND key_id = $1
      AND ($2::text[] IS NULL OR value -> 'nodes' ?| $2) AND at <= $3
    ORDER BY at DESC, name
    LIMIT $4 OFFSET $5
)
SELECT saved.name, key, CASE WHEN value ? 'verdict' THEN value - 'impact' ELSE value END - 'ddl',
       author, at, total
FROM saved JOIN statement USING (subject_id)
WHERE subject = 'analysis' AND topic = 'record' AND jsonb_typeof(value) = 'object' AND at <= $3
ORDER BY at DESC, saved.name
