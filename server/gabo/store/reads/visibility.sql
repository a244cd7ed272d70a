-- Each `table_` query stands in for the table of that name, and has only the rows that the caller
-- may see. `{dataset:x}` and `{job:x}` are the conditions of those names, on the row `x`. `$datasets`
-- and `$jobs` are the caller's LIKE patterns. The job patterns of every team are in `$key_ranges`,
-- `$name_ranges` and `$other_jobs`: see `name_patterns.py`.
--
-- If the ids of all that the caller may see are known, a condition with `_by_id` after its name
-- replaces the one without. `{held_dataset:id}` and `{held_job:id}` are in `held_ids.py`.
--
-- A query sees those above it in place of their tables, so `job` and `dataset` come last.

-- name: dataset
-- All names of a dataset are judged by the one that is shown.
CASE WHEN {x}.id = {x}.node_id
     THEN lower(({x}.namespace || chr(31) || {x}.name) COLLATE "C") LIKE ANY($datasets)
     ELSE coalesce((SELECT lower((shown.namespace || chr(31) || shown.name) COLLATE "C")
                           LIKE ANY($datasets)
                    FROM dataset shown WHERE shown.id = {x}.node_id), false) END

-- name: claimed
-- Whether any team's pattern matches the job's name, or its name with its parent's.
(width_bucket(lower(({x}.namespace || chr(31) || {x}.name) COLLATE "C"), $key_ranges) % 2 = 1
 OR width_bucket(lower({x}.name COLLATE "C"), $name_ranges) % 2 = 1
 OR lower(({x}.namespace || chr(31) || {x}.name) COLLATE "C") LIKE ANY($other_jobs)
 OR {x}.full_name <> {x}.name AND (
     width_bucket(lower(({x}.namespace || chr(31) || {x}.full_name) COLLATE "C"), $key_ranges) % 2 = 1
     OR width_bucket(lower({x}.full_name COLLATE "C"), $name_ranges) % 2 = 1
     OR lower(({x}.namespace || chr(31) || {x}.full_name) COLLATE "C") LIKE ANY($other_jobs)))

-- name: job
-- The same rule as `teams_of_jobs`.
CASE WHEN {x}.kind = 'job' AND {claimed:{x}}
     THEN lower(({x}.namespace || chr(31) || {x}.name) COLLATE "C") LIKE ANY($jobs)
          OR {x}.full_name <> {x}.name
             AND lower(({x}.namespace || chr(31) || {x}.full_name) COLLATE "C") LIKE ANY($jobs)
     ELSE (SELECT coalesce(bool_and(seen) FILTER (WHERE role = 'output'), bool_and(seen), false)
           FROM (SELECT role, (SELECT {dataset:used} FROM dataset used WHERE used.id = edge.node_id)
                              IS TRUE AS seen
                 FROM edge WHERE edge.job_id = {x}.id OFFSET 0) uses) END

-- name: subject
CASE {x}.subject
     WHEN 'dataset' THEN (SELECT {dataset:d} FROM dataset d WHERE d.id = {x}.subject_id)
     WHEN 'job' THEN (SELECT {job:j} FROM job j WHERE j.id = {x}.subject_id) END

-- name: job_of
(SELECT {job:j} FROM job j WHERE j.id = {x}.job_id)

-- name: dataset_by_id
{held_dataset:{x}.id}

-- name: job_by_id
{held_job:{x}.id}

-- name: job_of_by_id
{held_job:{x}.job_id}

-- name: subject_by_id
CASE {x}.subject WHEN 'dataset' THEN {held_dataset:{x}.subject_id}
                 WHEN 'job' THEN {held_job:{x}.subject_id} END

-- name: table_log
-- Only the events of runs whose jobs and datasets are all visible have a body. The other entries
-- keep their time and place, so that a search still reads a bounded stretch of the log.
SELECT seq, at, kind, run_id, NULL::uuid AS digest, NULL::timestamptz AS received_at,
       CASE WHEN kind = 'run' AND (
           SELECT bool_and({job_of:r} IS TRUE AND NOT EXISTS (
                      SELECT FROM run_dataset use WHERE use.run_key = r.key
                        AND NOT (SELECT {dataset:d} FROM dataset d WHERE d.id = use.node_id)
                      OFFSET 0))
           FROM run r WHERE r.id = t.run_id AND NOT r.placeholder) THEN body END AS body
FROM log t

-- name: table_activity
SELECT * FROM activity WHERE false

-- name: table_failure
SELECT * FROM failure WHERE false

-- name: table_refusal
SELECT * FROM refusal WHERE false

-- name: table_search_entry
SELECT * FROM search_entry t WHERE {subject:t}

-- name: table_alert
SELECT * FROM alert t WHERE {subject:t}

-- name: table_annotation
SELECT * FROM annotation t WHERE {subject:t}

-- name: table_statement
-- A term is visible if it links to a column of a visible dataset.
SELECT * FROM statement t
WHERE t.subject IN ('namespace', 'ownership_rule', 'rules', 'tag', 'team') OR {subject:t}
   OR t.subject = 'term' AND t.subject_id IN (
       SELECT subject_id FROM statement link
       WHERE link.topic = 'column' AND link.subject = 'term'
         AND ((link.key[1], link.key[2]) IN (SELECT namespace, name FROM dataset d WHERE {dataset:d}))
             IS TRUE)

-- name: table_run
-- A dataset event has no job, and is reached only from its dataset.
SELECT * FROM run t WHERE t.job_id IS NULL OR {job_of:t}

-- name: table_namespace
SELECT * FROM namespace t
WHERE EXISTS (SELECT FROM dataset d WHERE d.namespace_id = t.id AND d.listed AND {dataset:d} OFFSET 0)
   OR EXISTS (SELECT FROM job j WHERE j.namespace_id = t.id AND {job:j} OFFSET 0)

-- name: table_job
SELECT * FROM job t WHERE {job:t}

-- name: table_dataset
SELECT * FROM dataset t WHERE {dataset:t}
