-- name: page
WITH stated AS NOT MATERIALIZED (
    SELECT name.node_id, topic, key[1] AS label
    FROM statement JOIN dataset name ON name.id = subject_id
    WHERE subject = 'dataset'
), matching AS NOT MATERIALIZED (
    SELECT id, node_id, sort_key, updated_at
    FROM dataset
    WHERE NOT hidden
      AND CASE WHEN $1::bigint IS NULL THEN known AND id = node_id
               ELSE listed AND namespace_id = $1 END
      AND ($2::text IS NULL OR node_id IN (
          SELECT node_id FROM dataset WHERE presence > 0 AND name ILIKE $2))
      AND ($3::text IS NULL OR node_id IN (
          SELECT node_id FROM dataset WHERE tags_id = ANY($4::bigint[])
          UNION ALL
          SELECT node_id FROM stated WHERE topic = 'tag' AND label = $3))
      AND ($5::text IS NULL OR node_id = ANY($11::bigint[]) OR node_id IN (
          SELECT node_id FROM stated WHERE topic = 'owner' AND label = $5))
      AND ($6::bool IS NULL OR (dropped_at IS NOT NULL) = $6)
      AND ($7::bool IS NULL OR temporary = $7)
), aliases AS (
    SELECT node_id, max(updated_at) AS updated_at FROM dataset
    WHERE $8::text = 'updated' AND ($1 IS NOT NULL OR id <> node_id)
    GROUP BY node_id
)
SELECT ARRAY(SELECT node_id FROM matching LEFT JOIN aliases USING (node_id)
             ORDER BY CASE WHEN $8 = 'updated'
                           THEN greatest(matching.updated_at, aliases.updated_at) END
                      DESC NULLS LAST,
                      sort_key, id
             LIMIT $9 OFFSET $10),
       (SELECT count(*) FROM matching)
