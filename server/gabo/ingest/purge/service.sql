-- name: last_seq
SELECT coalesce(max(seq), 0) FROM log

-- name: lock_purges
-- Two purges that rewrote one entry at once would each bring back what the other erased.
SELECT pg_advisory_xact_lock(hashtext('gabo purge'))

-- name: erase
DELETE FROM log WHERE seq = ANY($1::bigint[])

-- name: rewrite
UPDATE log SET digest = new.digest, body = new.body
FROM unnest($1::bigint[], $2::uuid[], $3::bytea[]) AS new (seq, digest, body)
WHERE log.seq = new.seq

-- name: delete_set_aside
DELETE FROM worker_set_aside WHERE seq = ANY($1::bigint[])

-- name: delete_alerts
WITH subjects (subject, subject_id) AS (
    SELECT 'job', unnest($1::bigint[]) UNION ALL SELECT 'dataset', unnest($2::bigint[])
), watches AS (
    DELETE FROM watch WHERE (subject, subject_id) IN (SELECT * FROM subjects)
), alerts AS (
    DELETE FROM alert
    WHERE (subject, subject_id) IN (SELECT * FROM subjects)
       OR EXISTS (SELECT FROM unnest($3::text[]) name
                  WHERE position(convert_to(name, 'UTF8') IN body) > 0)
    RETURNING id
), notifications AS (
    DELETE FROM notification
    WHERE alert_id IN (SELECT id FROM alerts)
       OR EXISTS (SELECT FROM unnest($3::text[]) name
                  WHERE position(convert_to(name, 'UTF8') IN body) > 0)
    RETURNING id
), follows AS (
    DELETE FROM follow WHERE dataset_id = ANY($2::bigint[])
)
DELETE FROM alert_delivery
WHERE alert_id IN (SELECT id FROM alerts) OR notification_id IN (SELECT id FROM notifications)

-- name: delete_error_messages
WITH errors AS (
    UPDATE worker SET error = NULL
    WHERE EXISTS (SELECT FROM unnest($1::text[]) name WHERE strpos(error, name) > 0)
), refusals AS (
    DELETE FROM refusal
    WHERE EXISTS (SELECT FROM unnest($1::text[]) name WHERE strpos(reason, name) > 0)
)
DELETE FROM worker_set_aside
WHERE EXISTS (SELECT FROM unnest($1::text[]) name WHERE strpos(reason, name) > 0)

-- name: delete_analyses
DELETE FROM job_analysis

-- name: delete_connector_results
-- A result names the objects that could not be read, and a source is named after its namespace.
WITH sent AS (
    DELETE FROM connector_object WHERE strpos(source || '/', ' ' || $2 || '/') > 0
)
DELETE FROM connector_result
WHERE EXISTS (SELECT FROM unnest($1::text[]) pattern
              WHERE position(convert_to(pattern, 'UTF8') IN result) > 0)

-- name: vacuum
VACUUM log
