-- name: insert
INSERT INTO token (id, name, digest, scopes, namespaces, created_at, expires_at)
VALUES ($1, $2, $3, $4, $5, now(), $6)
RETURNING *;

-- name: by_digest
SELECT * FROM token WHERE digest = $1;

-- name: all
SELECT * FROM token ORDER BY created_at, id;

-- name: revoke
UPDATE token SET revoked_at = coalesce(revoked_at, now()) WHERE id = $1 RETURNING *;
