-- name: datasets
SELECT node.id, node.namespace, node.name, node.dropped_at, names.*
FROM dataset node,
LATERAL (
    SELECT coalesce(array_agg(name ORDER BY namespace, name)
                    FILTER (WHERE id <> node.id AND presence > 0), '{}') AS other_names,
           coalesce(max(updated_at), 'epoch') AS updated_at,
           (array_agg(description ORDER BY updated_at DESC, id)
            FILTER (WHERE description IS NOT NULL))[1] AS description,
           (array_agg(tags_id ORDER BY updated_at DESC, id)
            FILTER (WHERE tags_id IS NOT NULL))[1] AS tags_id
    FROM dataset WHERE node_id = node.id) names
WHERE node.id = ANY($1::bigint[])

-- name: jobs
SELECT id, namespace, name, full_name, kind, description, updated_at, latest_state,
       sql_id, tags_id
FROM job
WHERE id = ANY($1::bigint[])
