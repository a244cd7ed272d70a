-- name: append
-- ON CONFLICT alone would wait, with the write lock, for a purge that is rewriting the same event.
INSERT INTO log (at, received_at, digest, run_id, kind, author, body)
SELECT * FROM unnest($1::timestamptz[], $2::timestamptz[], $3::uuid[], $4::uuid[], $5::text[],
                     $6::text[], $7::bytea[]) AS new (at, received_at, digest)
WHERE NOT EXISTS (SELECT FROM log WHERE digest = new.digest OFFSET 0)
  AND ($8 OR (SELECT value FROM marker WHERE name = 'rules_version') IS NOT DISTINCT FROM $9)
ON CONFLICT (digest) DO NOTHING
RETURNING seq, digest

-- name: after
SELECT seq, at, received_at, digest, run_id, kind, author, body
FROM log WHERE seq > $1 ORDER BY seq LIMIT $2

-- name: bytes_after
SELECT seq, at, received_at, digest, run_id, kind, author, body
FROM (SELECT *, sum(length(body)) OVER (ORDER BY seq) - length(body) AS before
      FROM log WHERE seq > $1 ORDER BY seq LIMIT $2) page
WHERE before < $3
ORDER BY seq

-- name: by_digest
SELECT seq, at, received_at, digest, run_id, kind, author, body
FROM log WHERE digest = ANY($1::uuid[])

-- name: count
SELECT count(*) FROM log
