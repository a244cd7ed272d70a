-- name: likely
SELECT ARRAY(SELECT subject_id FROM search_entry WHERE words @@ $1::text::tsquery LIMIT $2)

-- name: holding
-- The C collation folds only ASCII, and does so several times faster.
WITH named AS (
    (SELECT DISTINCT ON (node_id) 'dataset' AS subject, node_id AS id, namespace, name,
            CASE WHEN id = node_id AND updated_at IS NOT NULL THEN updated_at
                 ELSE (SELECT max(updated_at) FROM dataset other
                       WHERE other.node_id = dataset.node_id) END AS updated_at
     FROM dataset
     WHERE 'dataset' = ANY($2::text[]) AND known AND NOT hidden AND presence > 0
       AND ($3::bigint IS NULL OR namespace_id = $3)
       AND ($8::bigint[] IS NULL OR id = ANY($8))
       AND CASE WHEN $9 THEN name COLLATE "C" ILIKE $1 ELSE name ILIKE $1 END
     ORDER BY node_id, id <> node_id, id)
    UNION ALL
    SELECT 'job', id, namespace, full_name, updated_at
    FROM job
    WHERE $2::text[] <> '{dataset}' AND kind = ANY($2::text[]) AND NOT hidden
      AND ($3::bigint IS NULL OR namespace_id = $3)
      AND ($8::bigint[] IS NULL OR id = ANY($8))
      AND CASE WHEN $9 THEN full_name COLLATE "C" ILIKE $1 ELSE full_name ILIKE $1 END
)
SELECT subject, id, namespace, name, coalesce(updated_at, 'epoch')
FROM named
WHERE ($4::timestamptz IS NULL OR updated_at < $4) AND ($5::timestamptz IS NULL OR updated_at > $5)
ORDER BY CASE WHEN $6 THEN updated_at END DESC NULLS LAST, name COLLATE "C", namespace COLLATE "C",
         subject
LIMIT $7
