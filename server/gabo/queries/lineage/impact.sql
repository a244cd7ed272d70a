-- name: last_reads
SELECT wanted.id, (SELECT max(at) FROM run_dataset WHERE node_id = wanted.id AND role = 'input')
FROM unnest($1::bigint[]) wanted (id)
