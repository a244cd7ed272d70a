-- name: upsert
INSERT INTO edge (job_id, dataset_id, role, node_id, first_seen, last_seen, origin)
SELECT * FROM unnest($1::bigint[], $2::bigint[], $3::text[], $4::bigint[], $5::timestamptz[],
                     $6::timestamptz[], $7::text[])
ON CONFLICT (job_id, dataset_id, role) DO UPDATE
SET first_seen = least(edge.first_seen, excluded.first_seen),
    last_seen = greatest(edge.last_seen, excluded.last_seen),
    node_id = CASE WHEN excluded.last_seen > edge.last_seen
                   THEN excluded.node_id ELSE edge.node_id END,
    origin = CASE WHEN (excluded.last_seen, excluded.origin) > (edge.last_seen, edge.origin)
                  THEN excluded.origin ELSE edge.origin END

-- name: jobs_to_mark
-- Finds the jobs in $1, and those with a run under a parent in $2, whose current edges may depend
-- on other runs: they have, or once had, an edge that their last completed run lacks.
WITH wanted AS MATERIALIZED (
    SELECT id, (SELECT current_run FROM job WHERE job.id = affected.id) AS current_run
    FROM (SELECT unnest($1::bigint[])
          UNION
          SELECT child.job_id FROM unnest($2::uuid[]) parent (id),
          LATERAL (SELECT job_id FROM run
                   WHERE parent_id = parent.id AND parent_link = 'facet' AND shape IS NOT NULL
                   OFFSET 0) child) affected (id)
)
SELECT id FROM wanted
WHERE EXISTS (
    SELECT FROM edge WHERE job_id = wanted.id AND NOT EXISTS (
        SELECT FROM run_dataset
        WHERE (run_key, dataset_id, role) = (current_run, edge.dataset_id, edge.role) OFFSET 0)
    OFFSET 0)

-- name: add_reads
INSERT INTO usage (dataset_id, job_id, schema_id, user_name, reads, last_at)
SELECT * FROM unnest($1::bigint[], $2::bigint[], $3::bigint[], $4::text[], $5::bigint[],
                     $6::timestamptz[])
ON CONFLICT (dataset_id, job_id, schema_id, user_name) DO UPDATE
SET reads = usage.reads + excluded.reads, last_at = greatest(usage.last_at, excluded.last_at)

-- name: delete
WITH reads AS (DELETE FROM usage WHERE job_id = ANY($1::bigint[]))
DELETE FROM edge WHERE job_id = ANY($1::bigint[])

-- name: rebuild
WITH used AS MATERIALIZED (
    SELECT run.job_id, run.origin, run.state, run.user_name, run_dataset.*
    FROM run JOIN run_dataset ON run_key = run.key
    WHERE run.job_id = ANY($1::bigint[])
), reads AS (
    INSERT INTO usage (dataset_id, job_id, schema_id, user_name, reads, last_at)
    SELECT dataset_id, job_id, coalesce(schema_id, 0), coalesce(user_name, ''), count(*),
           max(last_seen)
    FROM used JOIN job ON job.id = job_id
    WHERE job.kind = 'read' AND role = 'input' AND state = 'COMPLETED'
    GROUP BY 1, 2, 3, 4
)
INSERT INTO edge (job_id, dataset_id, role, node_id, first_seen, last_seen, origin)
SELECT job_id, dataset_id, role, node_at(dataset.cuts, dataset.cut_nodes, dataset.node_id, last_seen),
       first_seen, last_seen, origin
FROM (SELECT job_id, dataset_id, role, min(first_seen) AS first_seen, max(last_seen) AS last_seen,
             (array_agg(origin ORDER BY last_seen DESC, origin DESC))[1] AS origin
      FROM used GROUP BY 1, 2, 3) seen
JOIN dataset ON dataset.id = dataset_id

-- name: save_tries
INSERT INTO task_try (run_key, job_id, parent_id, map_index, try_number)
SELECT * FROM unnest($1::bigint[], $2::bigint[], $3::uuid[], $4::int[], $5::int[])

-- name: delete_tries
DELETE FROM task_try WHERE run_key = ANY($1::bigint[])

-- name: add_definitions
INSERT INTO definition (job_id, dataset_id, leaf_id, of_view, replaces)
SELECT * FROM unnest($1::bigint[], $2::bigint[], $3::bigint[], $4::bool[], $5::bool[])
ON CONFLICT DO NOTHING

-- name: mark_current
WITH wanted AS MATERIALIZED (
    SELECT job.id AS job_id, marked.*
    FROM job, LATERAL (
        SELECT dataset_id, role, bool_or(counts) AS current,
               (array_agg(mapping_id ORDER BY done DESC, at DESC, mapping_id)
                FILTER (WHERE mapping_id IS NOT NULL))[1] AS mapping_id
        FROM (
            SELECT used.dataset_id, used.role, true AS counts, used.mapping_id, used.at,
                   chosen.key IS NOT DISTINCT FROM job.current_run AS done
            FROM edge_runs(job.id, job.current_run, job.pending_run, 'infinity', 1) chosen,
                 LATERAL (SELECT * FROM run_dataset WHERE run_key = chosen.key OFFSET 0) used
            UNION ALL
            SELECT dataset_id, role, false, NULL, NULL, NULL
            FROM edge WHERE job_id = job.id AND current
        ) used
        GROUP BY dataset_id, role) marked
    WHERE job.id = ANY($1::bigint[])
)
UPDATE edge SET current = wanted.current, mapping_id = wanted.mapping_id
FROM wanted
WHERE (edge.job_id, edge.dataset_id, edge.role) = (wanted.job_id, wanted.dataset_id, wanted.role)
  AND (edge.current, edge.mapping_id) IS DISTINCT FROM (wanted.current, wanted.mapping_id)
