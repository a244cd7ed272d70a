-- name: producers
SELECT producer, sum(events)::bigint AS events, max(heard_at) AS last_heard
FROM activity GROUP BY producer ORDER BY last_heard DESC, producer

-- name: totals
SELECT (SELECT count(*) FROM dataset WHERE id = node_id AND known AND NOT hidden) AS datasets,
       count(*) FILTER (WHERE kind = 'job') AS jobs,
       count(*) FILTER (WHERE kind = 'pipeline') AS pipelines,
       count(*) FILTER (WHERE kind <> 'read' AND latest_state = 'FAILED') AS failing,
       (SELECT count(*) FROM failure) AS unprojected
FROM job WHERE NOT hidden

-- name: rate
-- On a busy server the newest entries span less than five minutes, and give the rate themselves.
SELECT CASE WHEN count(*) < 5000 THEN count(*) / 5.0
            ELSE count(*) * 60 / greatest(extract(epoch FROM now() - min(received_at)), 1)
       END::float8
FROM (SELECT received_at FROM log ORDER BY seq DESC LIMIT 5000) newest
WHERE received_at > now() - interval '5 minutes'

-- name: hours
SELECT hour, coalesce(sum(events), 0)::bigint AS events,
       coalesce(sum(events) FILTER (WHERE event_type = 'FAIL'), 0)::bigint AS failures
FROM generate_series(date_trunc('hour', now(), 'UTC') - interval '167 hours',
                     date_trunc('hour', now(), 'UTC'), interval '1 hour') AS hour
LEFT JOIN activity USING (hour)
GROUP BY hour ORDER BY hour

-- name: refused
SELECT status, sender, reason, events, first_at, last_at FROM refusal ORDER BY last_at DESC LIMIT 50
