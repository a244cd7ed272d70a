-- name: today
SELECT job.id, chosen.key, true
FROM job, edge_runs(job.id, job.current_run, job.pending_run, 'infinity', $2) chosen
WHERE job.id = ANY($1::bigint[])

-- name: at
-- The last column tells whether the run was still going on.
SELECT wanted.id, chosen.key,
       (SELECT static OR coalesce(ended_at, 'infinity') >= $3 FROM run WHERE key = chosen.key)
FROM unnest($1::bigint[]) wanted (id)
LEFT JOIN LATERAL (
    SELECT key FROM run
    WHERE job_id = wanted.id AND at <= $3 AND shape IS NOT NULL
      AND (static OR state = 'COMPLETED' AND ended_at <= $3)
    ORDER BY at DESC, id DESC, claim_id DESC LIMIT 1) done ON true
CROSS JOIN LATERAL (
    SELECT key FROM run
    WHERE job_id = wanted.id AND at <= $3 AND shape IS NOT NULL
      AND (static OR (SELECT min(first_seen) FROM run_dataset WHERE run_key = key) <= $3)
    ORDER BY at DESC, id DESC, claim_id DESC LIMIT 1) newest,
edge_runs(wanted.id, done.key, newest.key, $3, $2) chosen

-- name: within
-- Runs with the same `shape` have the same edges, so only the newest $2 of them are returned. If a
-- job has many runs in the range and they repeat few shapes, each shape is looked up by itself.
-- A run that went on past $4 had only some of its edges by then, so it stands for no other. No index
-- finds such runs, so the range is scanned for them if the job has been active since.
SELECT job.id, chosen.key
FROM job,
LATERAL (
    SELECT count(*) = 32 AND count(DISTINCT shape) <= 16 AS repeats
    FROM (SELECT shape FROM run WHERE job_id = job.id AND at BETWEEN $3 AND $4
          ORDER BY at DESC LIMIT 32) newest) history,
LATERAL (
    WITH RECURSIVE kind (shape) AS (
        SELECT min(shape) FROM run WHERE job_id = job.id AND shape <> 0
        UNION ALL
        SELECT (SELECT min(shape) FROM run
                WHERE job_id = job.id AND shape <> 0 AND shape > kind.shape)
        FROM kind WHERE kind.shape IS NOT NULL
    )
    SELECT newest.key FROM kind, LATERAL (
        SELECT key
        FROM (SELECT key, at, id, claim_id FROM run
              WHERE job_id = job.id AND shape <> 0 AND shape = kind.shape AND at BETWEEN $3 AND $4
                AND updated_at <= $4
              ORDER BY at DESC FETCH FIRST ($2::int) ROWS WITH TIES) enough
        ORDER BY at DESC, id DESC, claim_id DESC LIMIT $2) newest
    WHERE history.repeats
    UNION ALL
    SELECT key
    FROM (SELECT key, row_number() OVER (PARTITION BY shape, updated_at > $4
                                         ORDER BY at DESC, id DESC, claim_id DESC) AS place
          FROM run
          WHERE job_id = job.id AND at BETWEEN $3 AND $4 AND shape IS NOT NULL
            AND (NOT history.repeats OR job.updated_at > $4)
            AND (NOT history.repeats OR updated_at > $4 OR shape = 0)) ranked
    WHERE place <= $2
) chosen
WHERE job.id = ANY($1::bigint[])

-- name: before_renames
-- The earlier runs that wrote a table under a name which these runs have since used for another.
SELECT DISTINCT write.job_id, write.run_key
FROM unnest($1::bigint[], $2::bigint[]) AS run (job_id, key)
JOIN renamed_write write USING (job_id)
WHERE write.renamed_at <= $3 AND EXISTS (
    SELECT FROM run_dataset
    WHERE (run_key, dataset_id, role) = (run.key, write.dataset_id, 'output') OFFSET 0)

-- name: contents
SELECT key, job_id, shape, facts,
       ARRAY(SELECT node_id FROM run_dataset WHERE run_key = key ORDER BY 1)
FROM run WHERE key = ANY($1::bigint[])
ORDER BY static OR state = 'COMPLETED' DESC, at DESC, id DESC, claim_id DESC
