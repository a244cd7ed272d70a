-- name: pending
SELECT seq, at, next_at, attempts, body FROM alert_delivery
WHERE state = 'pending' AND webhook = $1 ORDER BY seq LIMIT $2

-- name: finish
UPDATE alert_delivery SET state = $2, error = $3, attempts = attempts + 1, body = NULL
WHERE seq = ANY($1::bigint[])

-- name: retry
UPDATE alert_delivery SET next_at = $2, error = $3, attempts = attempts + 1
WHERE seq = ANY($1::bigint[])

-- name: abandon
UPDATE alert_delivery SET state = 'given_up', error = 'the webhook is no longer set', body = NULL
WHERE state = 'pending' AND webhook <> ALL($1::text[]) AND at < $2

-- name: backlog
SELECT name, waiting.count, waiting.oldest,
       (SELECT error FROM alert_delivery WHERE seq = waiting.first)
FROM unnest($1::text[]) AS name,
LATERAL (SELECT count(*), min(at) AS oldest, min(seq) AS first FROM alert_delivery
         WHERE state = 'pending' AND webhook = name) waiting

-- name: of_alert
SELECT webhook, type, state, attempts, error FROM alert_delivery WHERE alert_id = $1 ORDER BY seq
