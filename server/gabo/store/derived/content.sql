-- name: missing
SELECT ARRAY(SELECT wanted FROM unnest($1::bigint[]) wanted
             WHERE NOT EXISTS (SELECT FROM blob WHERE id = wanted)),
       ARRAY(SELECT wanted FROM unnest($2::bigint[]) wanted
             WHERE NOT EXISTS (SELECT FROM expansion WHERE id = wanted))

-- name: add_blobs
INSERT INTO blob (id, name, content) SELECT * FROM unnest($1::bigint[], $2::text[], $3::bytea[])
ON CONFLICT DO NOTHING

-- name: add_expansions
INSERT INTO expansion (id) SELECT unnest($1::bigint[])

-- name: add_columns
-- The greatest type is an arbitrary choice among several, but the same one in any order.
INSERT INTO dataset_column (dataset_id, name_id, position, name, type)
SELECT dataset_id, name_id, min(position), min(name), max(type)
FROM unnest($1::bigint[], $2::bigint[], $3::int[], $4::text[], $5::text[])
     AS seen (dataset_id, name_id, position, name, type)
GROUP BY dataset_id, name_id
ON CONFLICT (dataset_id, name_id) DO UPDATE
SET position = least(dataset_column.position, excluded.position),
    type = greatest(dataset_column.type, excluded.type)
WHERE excluded.position < dataset_column.position
   OR excluded.type > coalesce(dataset_column.type, '')

-- name: add_column_edges
INSERT INTO column_edge (mapping_id, position, target_id, source_id, source_field, target_field,
                         type, subtype, description, masking, legacy_type, legacy_description)
SELECT * FROM unnest($1::bigint[], $2::int[], $3::bigint[], $4::bigint[], $5::text[], $6::text[],
                     $7::text[], $8::text[], $9::text[], $10::bool[], $11::text[], $12::text[])
ON CONFLICT DO NOTHING

-- name: has_column_edges
SELECT EXISTS (SELECT FROM column_edge WHERE mapping_id = $1)
