-- name: count
INSERT INTO activity (hour, producer, event_type, events, heard_at)
SELECT * FROM unnest($1::timestamptz[], $2::text[], $3::text[], $4::bigint[], $5::timestamptz[])
ON CONFLICT (hour, producer, event_type) DO UPDATE
SET events = activity.events + excluded.events,
    heard_at = greatest(activity.heard_at, excluded.heard_at)

-- name: fail
INSERT INTO failure (seq, error) SELECT * FROM unnest($1::bigint[], $2::text[])
