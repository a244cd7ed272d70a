-- name: candidates
-- Only the page is checked for being hidden, so an id may come back null.
SELECT subject,
       CASE subject
           WHEN 'job' THEN (SELECT id FROM job WHERE id = subject_id AND NOT hidden)
           ELSE (SELECT node_id FROM dataset
                 WHERE id = subject_id AND known AND NOT hidden AND presence > 0)
       END
FROM (
    SELECT subject, subject_id, standing,
           CASE WHEN words @@ $4::tsquery
                THEN CASE WHEN words @@ $2::tsquery THEN 0
                          WHEN words @@ $3::tsquery THEN 1
                          ELSE 2 END
                WHEN words @@ $5::tsquery THEN 3
                WHEN words @@ $6::tsquery THEN 4
                WHEN words @@ $7::tsquery THEN 5
                ELSE 6 END AS tier
    FROM search_entry
    WHERE words @@ $1::tsquery AND kind = ANY($8::text[])
      AND ($9::bigint IS NULL OR namespace_id = $9)
    ORDER BY tier, standing, subject_id
    LIMIT $10 OFFSET $11
) best
ORDER BY tier, standing, subject_id

-- name: in_use
SELECT word FROM unnest($1::text[]) word
WHERE EXISTS (SELECT FROM search_entry WHERE words @@ ('''' || word || '''' || $2::text)::tsquery
              OFFSET 0)

-- name: jobs_in_scope
SELECT id FROM job
WHERE id = ANY($1::bigint[]) AND NOT hidden AND kind = ANY($2::text[])
  AND ($3::text IS NULL OR namespace = $3)
