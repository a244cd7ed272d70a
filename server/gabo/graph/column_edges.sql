-- name: reported
SELECT line.mapping_id, node_at(source.cuts, source.cut_nodes, source.node_id, wanted.at),
       line.source_field, line.target_field, line.type, line.subtype, line.description,
       line.masking, line.legacy_type, line.legacy_description,
       CASE WHEN NOT EXISTS (SELECT FROM dataset_column WHERE dataset_id = source.id)
            THEN source.name END
FROM unnest($1::bigint[], $2::timestamptz[]) wanted (mapping_id, at)
JOIN column_edge line USING (mapping_id)
JOIN dataset source ON source.id = line.source_id
WHERE line.source_field IS NOT NULL AND ($3 OR NOT source.hidden)
ORDER BY line.mapping_id, line.position

-- name: citing
-- Pair each dataset of $1 with the datasets whose column lineage has ever named it as a source.
SELECT DISTINCT cited.node_id, unnest(target.cut_nodes || target.node_id)
FROM (SELECT DISTINCT source.node_id, line.target_id
      FROM dataset source JOIN column_edge line ON line.source_id = source.id
      WHERE source.node_id = ANY($1::bigint[])) cited
JOIN dataset target ON target.id = cited.target_id

-- name: jobless
-- The column lineage of a dataset event, such as a view's. It holds until 20 writes have followed.
SELECT DISTINCT ON (wanted.id) wanted.id, recent.mapping_id, recent.at, run.origin
FROM unnest($1::bigint[]) wanted (id),
     LATERAL (SELECT * FROM run_dataset WHERE node_id = wanted.id AND role = 'output' AND at <= $2
              ORDER BY at DESC LIMIT 20) recent
JOIN run ON run.key = recent.run_key
WHERE recent.status = 'described' AND recent.mapping_id IS NOT NULL AND run.job_id IS NULL
ORDER BY wanted.id, recent.at DESC, recent.mapping_id

-- name: renames
SELECT dataset.node_id, column_name, new_column, run.origin, change.at
FROM dataset
JOIN table_change change ON change.dataset_id = dataset.id
JOIN run ON run.key = change.run_key
WHERE dataset.node_id = ANY($1::bigint[]) AND new_column IS NOT NULL AND change.at <= $2
  AND (dataset.life_from <= $2 AND change.at < dataset.life_from) IS NOT TRUE
ORDER BY change.at, change.position

-- name: tasks_above
-- The tasks with SQL of their own that sent these pipelines' queries.
SELECT query.id, task.id, task.latest_run
FROM job query, LATERAL (SELECT * FROM job WHERE id = query.parent_id OFFSET 0) task
WHERE query.id = ANY($1::bigint[]) AND query.kind = 'pipeline'
  AND task.sql_id IS NOT NULL AND task.latest_run IS NOT NULL AND NOT task.hidden
