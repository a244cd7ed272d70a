-- name: writes
SELECT written.version_id, written.node_id, written.at, CASE WHEN NOT run.static THEN run.key END
FROM run_dataset written JOIN run ON run.key = written.run_key
WHERE written.version_id = ANY($1::uuid[])

-- name: readers
-- The runs that may have read each version: those that began before it was replaced.
SELECT reader.run_key
FROM unnest($1::bigint[], $2::uuid[]) wanted (node_id, version_id)
LEFT JOIN run_dataset written ON written.version_id = wanted.version_id,
LATERAL (
    SELECT read.run_key, read.at FROM run_dataset read JOIN run ON run.key = read.run_key
    WHERE read.node_id = wanted.node_id AND read.role = 'input' AND NOT run.static
      AND read.at >= CASE
          WHEN written.at IS NULL THEN '-infinity'
          WHEN (SELECT processing_type FROM run JOIN job ON job.id = run.job_id
                WHERE run.key = written.run_key) IN ('STREAMING', 'SERVICE') THEN written.first_seen
          WHEN EXISTS (SELECT FROM dataset_version
                       WHERE node_id = wanted.node_id AND at < written.at) THEN written.at
          ELSE written.first_seen END
      AND read.at <= coalesce((
          SELECT at FROM dataset_version
          WHERE node_id = wanted.node_id AND at > coalesce(written.at, '-infinity')
            AND status <> 'pending'
          ORDER BY at LIMIT 1), 'infinity')
    ORDER BY read.at LIMIT $3
) reader
WHERE written.status IS DISTINCT FROM 'failed'
ORDER BY reader.at
LIMIT $3

-- name: added_to
-- The later versions of each, up to the first that replaced the table's rows. A description, a
-- rename and an edit in place never do. Any other write does, unless $3 takes it for an append.
SELECT DISTINCT ON (later.at, later.version_id) later.version_id, written.node_id
FROM run_dataset written,
LATERAL (
    SELECT version_id, at FROM dataset_version
    WHERE node_id = written.node_id AND at > written.at AND status <> 'pending'
      AND at < coalesce((
          SELECT at FROM dataset_version
          WHERE node_id = written.node_id AND at > written.at AND status <> 'pending'
            AND (lifecycle IN ('CREATE', 'OVERWRITE', 'TRUNCATE', 'DROP')
                 OR NOT $3 AND status = 'committed'
                    AND coalesce(lifecycle, '') NOT IN ('ALTER', 'RENAME'))
          ORDER BY at LIMIT 1), 'infinity')
    ORDER BY at LIMIT $2
) later
WHERE written.version_id = ANY($1::uuid[]) AND written.status <> 'failed'
  AND ($3 OR written.status = 'committed')
ORDER BY later.at, later.version_id
LIMIT $2

-- name: kept_in
-- The earlier versions of each, back to the last that replaced the table's rows, as above.
SELECT DISTINCT ON (earlier.at, earlier.version_id) earlier.version_id, written.node_id
FROM run_dataset written,
LATERAL (
    SELECT version_id, at FROM dataset_version
    WHERE node_id = written.node_id AND at < written.at AND status <> 'pending'
      AND ($3 OR status = 'committed')
      AND at >= coalesce((
          SELECT at FROM dataset_version
          WHERE node_id = written.node_id AND at <= written.at AND status <> 'pending'
            AND (lifecycle IN ('CREATE', 'OVERWRITE', 'TRUNCATE', 'DROP')
                 OR NOT $3 AND status = 'committed'
                    AND coalesce(lifecycle, '') NOT IN ('ALTER', 'RENAME'))
          ORDER BY at DESC LIMIT 1), '-infinity')
    ORDER BY at DESC LIMIT $2
) earlier
WHERE written.version_id = ANY($1::uuid[])
ORDER BY earlier.at DESC, earlier.version_id
LIMIT $2
