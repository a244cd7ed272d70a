-- name: of_runs
-- Versions are ordered by (at, version_id), as their index is, so equal times cost nothing more.
SELECT used.run_key, used.role, used.node_id, node.namespace, node.name,
       -- Producers put quality reports among a dataset's own facets too.
       CASE WHEN used.checked THEN used.io_facet_ids || ARRAY(
           SELECT id FROM blob
           WHERE id = ANY(used.facet_ids)
             AND CASE used.role
                 WHEN 'input' THEN name IN ('dataQualityAssertions', 'dataQualityMetrics')
                 ELSE name = 'outputStatistics' END)
       ELSE used.io_facet_ids END,
       used.partition_columns, used.partitions,
       coalesce(reported.version_id, used.version_id, named.version_id, stream.version_id,
                before.version_id, first.version_id),
       coalesce(named.run_key, stream.run_key, before.run_key, first.run_key),
       coalesce(named.run_id, stream.run_id, before.run_id, first.run_id)
FROM run_dataset used
JOIN dataset node ON node.id = used.node_id
-- A read that names its version sees the first write that reported it. A recreated table may
-- reuse version numbers, so a write is ranked last if another version was written after it and then
-- this version again, before the read ended.
LEFT JOIN LATERAL (
    SELECT * FROM (
        WITH same AS MATERIALIZED (
            SELECT version_id, at, static, run_key, run_id FROM dataset_version
            WHERE node_id = used.node_id AND source_version = used.source_version
              AND status <> 'pending' AND run_key <> used.run_key)
        SELECT version_id,
               CASE WHEN NOT static THEN run_key END AS run_key,
               CASE WHEN NOT static THEN run_id END AS run_id
        FROM same
        ORDER BY EXISTS (
                     SELECT FROM run_dataset other
                     WHERE other.node_id = used.node_id AND other.role = 'output'
                       AND other.status = 'committed' AND other.source_version <> used.source_version
                       AND other.at > same.at
                       AND other.at < (SELECT max(at) FROM same again
                                       WHERE again.at <= used.last_seen AND NOT again.static)),
                 static, at, version_id
        LIMIT 1) best
    -- OFFSET 0 keeps this test ahead of the lookup, which other rows then skip.
    WHERE used.role = 'input' AND used.source_version IS NOT NULL OFFSET 0) named ON true
-- Any other read sees the last write that ended before it, except writes of other partitions.
LEFT JOIN LATERAL (
    SELECT version_id,
           CASE WHEN NOT static THEN run_key END AS run_key,
           CASE WHEN NOT static THEN run_id END AS run_id
    FROM (SELECT version_id, static, run_key, run_id
          FROM dataset_version
          WHERE used.role = 'input' AND node_id = used.node_id AND at <= used.at
            AND status <> 'pending' AND run_key <> used.run_key AND named.version_id IS NULL
            AND (partition_columns = used.partition_columns
                 AND NOT partitions && used.partitions) IS NOT TRUE
          ORDER BY at DESC, version_id DESC LIMIT 1) last) before ON true
-- If there is none, it sees the first write, provided that this had begun. A stream never ends.
LEFT JOIN LATERAL (
    SELECT earliest.version_id, earliest.run_key, earliest.run_id
    FROM (SELECT version_id, run_key, run_id, dataset_id, status
          FROM dataset_version
          WHERE used.role = 'input' AND before.version_id IS NULL AND node_id = used.node_id
            AND named.version_id IS NULL
            AND at = (SELECT at FROM dataset_version WHERE node_id = used.node_id
                      ORDER BY at LIMIT 1)
          ORDER BY version_id OFFSET 0) earliest
    JOIN run_dataset written USING (run_key, dataset_id)
    WHERE written.role = 'output' AND written.first_seen <= used.at
      AND earliest.status = 'committed' AND earliest.run_key <> used.run_key
      AND (written.partition_columns = used.partition_columns
           AND NOT written.partitions && used.partitions) IS NOT TRUE
    ORDER BY earliest.version_id
    LIMIT 1) first ON true
-- A stream that was started again is read while it runs, too.
LEFT JOIN LATERAL (
    SELECT next.version_id, run.key AS run_key, run.id AS run_id
    FROM (SELECT version_id, run_key, first_seen FROM run_dataset
          WHERE used.role = 'input' AND before.version_id IS NOT NULL AND node_id = used.node_id
            AND role = 'output' AND status = 'committed' AND at > used.at
          ORDER BY at LIMIT 1) next
    JOIN run ON run.key = next.run_key
    WHERE next.first_seen <= used.at AND next.run_key <> used.run_key
      AND (SELECT processing_type FROM job WHERE id = run.job_id) IN ('STREAMING', 'SERVICE')
    ) stream ON true
-- A task's write is the version that its query reported.
LEFT JOIN LATERAL (
    SELECT written.version_id
    FROM run task
    JOIN run query ON query.parent_id = task.id AND query.query_token IS NOT NULL
    JOIN LATERAL (SELECT * FROM run_dataset WHERE run_key = query.key OFFSET 0) written ON true
    WHERE used.role = 'output' AND task.key = used.run_key AND written.role = 'output'
      AND written.node_id = used.node_id AND written.status <> 'failed'
    ORDER BY written.at DESC, written.version_id DESC
    LIMIT 1) reported ON true
WHERE used.run_key = ANY($1::bigint[]) AND NOT node.hidden
ORDER BY node.namespace COLLATE "C", node.name COLLATE "C", used.dataset_id
