-- name: live_at_nodes
SELECT job_id, node_id, role, job_kind = 'read', origin, first_seen, last_seen, mapping_id,
       NULL::bigint, dataset_id
FROM unnest($1::bigint[]) wanted (id),
     LATERAL (SELECT * FROM current_edge
              WHERE node_id = wanted.id AND role = $2 AND in_graph AND ($3 OR job_kind <> 'read')
              OFFSET 0) edge
WHERE $4 OR NOT hidden

-- name: candidates
-- An edge holds the node that its name meant last. If a table was renamed and its old name was used
-- again, the table's early edges stand under the later owners of that name.
WITH RECURSIVE former (id) AS (
    SELECT id FROM dataset WHERE node_id = ANY($1::bigint[])
    UNION
    SELECT change.dataset_id FROM former JOIN table_change change ON change.target_id = former.id
), owner (id) AS (
    SELECT unnest($1::bigint[])
    UNION
    SELECT unnest(cut_nodes || node_id) FROM former JOIN dataset USING (id)
)
SELECT DISTINCT job.id
FROM owner,
     LATERAL (SELECT * FROM edge WHERE node_id = owner.id AND role = $2 OFFSET 0) edge
JOIN job ON job.id = edge.job_id
WHERE edge.first_seen <= $4 AND job.in_graph AND ($3 OR job.kind <> 'read')

-- name: of_runs
-- With $3, the runs of a job stand together for one moment, as in `live_edge`, which $4 says is
-- today. The runs in $5 give no write but those to a table that was renamed. $6 shows hidden names.
WITH chosen AS MATERIALIZED (
    SELECT key, id, job_id, origin, at, claim_id,
           static OR state = 'COMPLETED' AND ended_at <= $2 AS done
    FROM run WHERE key = ANY($1::bigint[])
), echoed AS MATERIALIZED (
    SELECT CASE WHEN $3 THEN task.job_id ELSE task.key END AS owner, touched.node_id, touched.role
    FROM chosen task,
         LATERAL (SELECT key FROM run WHERE parent_id = task.id AND query_token IS NOT NULL
                  OFFSET 0) query,
         LATERAL (SELECT * FROM run_dataset WHERE run_key = query.key OFFSET 0) touched
    WHERE touched.status IS DISTINCT FROM 'failed' AND touched.first_seen <= $2
)
SELECT job.id, used.node_id, used.role, job.kind = 'read',
       CASE WHEN $4 AND edge.node_id = used.node_id THEN edge.origin ELSE run.origin END,
       coalesce(edge.first_seen, used.first_seen), seen.at, used.mapping_id, run.key,
       used.dataset_id, run.done AS done
FROM chosen run
JOIN job ON job.id = run.job_id
CROSS JOIN LATERAL (SELECT * FROM run_dataset WHERE run_key = run.key OFFSET 0) used
JOIN dataset ON dataset.id = used.dataset_id
LEFT JOIN edge ON (edge.job_id, edge.dataset_id, edge.role) = (job.id, used.dataset_id, used.role)
CROSS JOIN LATERAL (
    SELECT CASE WHEN $4 AND edge.node_id = used.node_id THEN edge.last_seen
                ELSE least(used.last_seen, $2) END) seen (at)
WHERE used.first_seen <= $2 AND NOT job.hidden AND ($6 OR NOT dataset.hidden)
  AND (used.role = 'input' OR used.node_id <> dataset.node_id OR run.key <> ALL($5::bigint[]))
  AND (NOT $3 OR used.role = 'input' OR used.node_id <> dataset.node_id
       OR (dataset.life_from <= $2 AND seen.at < dataset.life_from) IS NOT TRUE
       OR EXISTS (SELECT FROM rebuilt_from_itself(used.node_id, $2))
       -- What a staging name held at that time is replaced only by its next rename.
       OR EXISTS (SELECT FROM table_change
                  WHERE dataset_id = dataset.id AND action = 'rename' AND at > $2
                    AND EXISTS (SELECT FROM table_change
                                WHERE (dataset_id, action, at)
                                    = (dataset.id, 'rename', dataset.life_from))))
  AND CASE WHEN NOT $3 THEN true
           WHEN used.role = 'output' THEN NOT EXISTS (
               SELECT FROM replacements(job.id, dataset.id, dataset.leaf_id, used.node_id,
                                        seen.at, $2))
           WHEN job.kind = 'pipeline' THEN NOT EXISTS (SELECT FROM ended_views(job.id, $2))
           ELSE true END
  AND (job.kind <> 'job'
       OR (CASE WHEN $3 THEN job.id ELSE run.key END, used.node_id, used.role)
          NOT IN (SELECT * FROM echoed))
ORDER BY run.done DESC, run.at DESC, run.id DESC, run.claim_id DESC

-- name: exact_sources
-- A `lineage` facet's first line is always an exact edge, so other mappings are not read through.
SELECT first.mapping_id, ARRAY(
    SELECT DISTINCT unnest(source.cut_nodes || source.node_id)
    FROM column_edge line JOIN dataset source ON source.id = line.source_id
    WHERE line.mapping_id = first.mapping_id AND line.source_field IS NULL)
FROM column_edge first
WHERE first.mapping_id = ANY($1::bigint[]) AND first.position = 0 AND first.source_field IS NULL

-- name: job_family
WITH RECURSIVE family (id) AS (
    SELECT $1::bigint
    UNION
    SELECT job.id FROM family JOIN job ON job.parent_id = family.id
    WHERE NOT job.hidden AND job.in_graph AND ($2 OR job.kind <> 'read')
)
SELECT array_agg(id) FROM family

-- name: run_family
WITH RECURSIVE family (key, id, job_id) AS (
    SELECT key, id, job_id FROM run WHERE key = $1
    UNION
    SELECT run.key, run.id, run.job_id FROM family JOIN run ON run.parent_id = family.id
    WHERE run.in_graph
)
SELECT array_agg(key), array_agg(job_id) FROM family
