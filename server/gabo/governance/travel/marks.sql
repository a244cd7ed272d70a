-- name: stated
SELECT dataset.node_id, key[1], key[2]
FROM statement JOIN dataset ON dataset.id = subject_id
WHERE topic = 'tag' AND subject = 'dataset' AND key[1] = $1 AND known AND NOT hidden

-- name: stated_on
SELECT dataset.node_id, key[1], key[2]
FROM dataset JOIN statement ON subject_id = dataset.id AND subject = 'dataset' AND topic = 'tag'
WHERE dataset.node_id = ANY($1::bigint[]) AND key[1] IS NOT NULL

-- name: facets
SELECT array_agg(node_id), (SELECT content FROM blob WHERE id = tags_id)
FROM dataset WHERE tags_id IS NOT NULL AND NOT hidden
GROUP BY tags_id

-- name: facets_on
SELECT array_agg(node_id), (SELECT content FROM blob WHERE id = tags_id)
FROM dataset WHERE tags_id IS NOT NULL AND node_id = ANY($1::bigint[])
GROUP BY tags_id

-- name: stated_jobs
SELECT job.id FROM statement JOIN job ON job.id = subject_id
WHERE topic = 'tag' AND subject = 'job' AND key[1] = $1 AND NOT hidden

-- name: job_facets
SELECT array_agg(id), (SELECT content FROM blob WHERE id = tags_id)
FROM job WHERE tags_id IS NOT NULL AND NOT hidden
GROUP BY tags_id

-- name: renames
SELECT dataset.node_id, column_name, new_column
FROM dataset JOIN table_change change ON change.dataset_id = dataset.id
WHERE dataset.node_id = ANY($1::bigint[]) AND column_name IS NOT NULL AND new_column IS NOT NULL
ORDER BY change.at, change.position

-- name: exceptions
SELECT dataset.node_id, key[1], key[2], value ->> 'reason', author, at
FROM statement JOIN dataset ON dataset.id = subject_id
WHERE topic = 'tag_exception' AND subject = 'dataset' AND known AND NOT hidden
  AND key[1] = coalesce($1, key[1]) AND btrim(value ->> 'reason') <> ''
ORDER BY at, subject_id
