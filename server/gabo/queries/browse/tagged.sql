-- name: dataset
SELECT id, content FROM blob WHERE id IN (SELECT tags_id FROM dataset WHERE tags_id IS NOT NULL)

-- name: job
SELECT id, content FROM blob WHERE id IN (SELECT tags_id FROM job WHERE tags_id IS NOT NULL)
