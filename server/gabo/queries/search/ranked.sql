-- name: candidates
-- The first $4 entries by tier ($1) and standing; one may come again in a later tier. A few
-- matches are ranked in one pass. Of many, only the best tiers are read. The order is the same.
-- Only the page is checked for being hidden, so an id may come back null.
WITH entry AS NOT MATERIALIZED (
    SELECT subject, subject_id, standing, words FROM search_entry
    WHERE kind = ANY($2::text[]) AND ($3::bigint IS NULL OR namespace_id = $3)
), tier AS MATERIALIZED (
    SELECT place, text::tsquery AS query FROM unnest($1::text[]) WITH ORDINALITY tier (text, place)
), few AS MATERIALIZED (
    SELECT * FROM entry WHERE words @@ ($1[cardinality($1)])::tsquery LIMIT 200
)
SELECT subject,
       CASE subject
           WHEN 'job' THEN (SELECT id FROM job WHERE id = subject_id AND NOT hidden)
           ELSE (SELECT node_id FROM dataset
                 WHERE id = subject_id AND known AND NOT hidden AND presence > 0)
       END
FROM (
    (SELECT subject, subject_id, standing,
            (SELECT place FROM tier WHERE words @@ query LIMIT 1) AS place
     FROM few
     WHERE (SELECT count(*) FROM few) < 200
     ORDER BY place, standing, subject_id, subject
     LIMIT $4)
    UNION ALL
    (SELECT best.*, place
     FROM tier,
     LATERAL (SELECT subject, subject_id, standing FROM entry WHERE words @@ query
              ORDER BY standing, subject_id, subject LIMIT $4) best
     WHERE (SELECT count(*) FROM few) = 200
     LIMIT $4)
) found
ORDER BY place, standing, subject_id, subject

-- name: in_use
SELECT word FROM unnest($1::text[]) word
WHERE EXISTS (SELECT FROM search_entry WHERE words @@ ('''' || word || '''' || $2::text)::tsquery
              OFFSET 0)

-- name: jobs_in_scope
SELECT id FROM job
WHERE id = ANY($1::bigint[]) AND NOT hidden AND kind = ANY($2::text[])
  AND ($3::text IS NULL OR namespace = $3)
