-- name: latest
-- Each subject's open alert of each kind, or else its newest.
SELECT wanted.id, found.*
FROM unnest($2::bigint[]) AS wanted (id)
CROSS JOIN unnest($3::text[]) AS kinds (kind)
CROSS JOIN LATERAL (
    (SELECT causes, body FROM alert
     WHERE (subject_id, subject, kind) = (wanted.id, $1, kinds.kind) AND resolved_at IS NULL)
    UNION ALL
    (SELECT causes, body FROM alert WHERE (subject_id, subject, kind) = (wanted.id, $1, kinds.kind)
     ORDER BY opened_at DESC LIMIT 1)
    LIMIT 1
) found
WHERE EXISTS (SELECT FROM alert WHERE subject_id = wanted.id AND subject = $1)

-- name: save
INSERT INTO alert (id, subject_id, subject, kind, opened_at, resolved_at, resolved_by, causes, body)
VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9)
ON CONFLICT (id) DO UPDATE
SET resolved_at = excluded.resolved_at, resolved_by = excluded.resolved_by,
    causes = excluded.causes, body = excluded.body

-- name: announce
-- A webhook hears of the end of an alert only if it was to hear of its beginning.
INSERT INTO alert_delivery (alert_id, webhook, type, at, next_at, attempts, state, body)
SELECT $1, webhook, $3, $4, $4, 0, 'pending', $5
FROM unnest($2::text[]) AS webhook
WHERE $3 <> 'alert.resolved'
   OR EXISTS (SELECT FROM alert_delivery told WHERE alert_id = $1 AND told.webhook = webhook.webhook)

-- name: by_id
SELECT subject, subject_id, causes, body FROM alert WHERE id = $1
