-- name: next_level
-- What the readers of the datasets in $1 write, and what the columns $3 of those in $2 fill.
SELECT wanted.id, NULL, written.node_id, NULL
FROM unnest($1::bigint[]) wanted (id),
     LATERAL (SELECT job_id, last_seen FROM edge
              WHERE node_id = wanted.id AND role = 'input' AND current LIMIT $5) read,
     LATERAL (SELECT node_id FROM edge
              WHERE job_id = read.job_id AND role = 'output' AND current OFFSET 0) written
WHERE (read.last_seen < $4::timestamptz) IS NOT TRUE
UNION ALL
SELECT wanted.id, line.source_field, written.node_id, line.target_field
FROM unnest($2::bigint[]) wanted (id),
     LATERAL (SELECT line.* FROM dataset JOIN column_edge line ON line.source_id = dataset.id
              WHERE dataset.node_id = wanted.id LIMIT $6) line,
     LATERAL (SELECT edge.node_id FROM dataset JOIN edge USING (node_id)
              WHERE dataset.id = line.target_id AND role = 'output' AND current
                AND mapping_id = line.mapping_id AND (last_seen < $4) IS NOT TRUE LIMIT 1) written
WHERE lower(line.source_field) = ANY($3::text[]) AND line.target_field IS NOT NULL
