-- name: since
-- Every read of a member runs this. The subqueries and the upper bound get it one plan, by index.
SELECT position, stamp, dataset_id, job_id, parent_id, names FROM access_change
WHERE position BETWEEN (SELECT $1::bigint) AND (SELECT $1::bigint + 1000000)
ORDER BY position

-- name: newest
-- No row if a trigger is missing.
SELECT position, stamp FROM access_change
WHERE (SELECT count(*) FROM pg_trigger
       WHERE tgrelid IN ('dataset'::regclass, 'job'::regclass, 'edge'::regclass, 'statement'::regclass)
         AND tgfoid = 'gabo_note_access_change'::regproc AND tgenabled = 'O') = 8
ORDER BY position DESC LIMIT 1

-- name: may_start
SELECT bool_and(pg_has_role(relowner, 'USAGE')) FROM pg_class
WHERE oid IN ('dataset'::regclass, 'job'::regclass, 'edge'::regclass, 'statement'::regclass)

-- name: start
-- The columns are those that `reads/visibility.sql` and `reads/verdicts.sql` judge by.
CREATE OR REPLACE TRIGGER access_added AFTER INSERT OR DELETE ON dataset
FOR EACH ROW EXECUTE FUNCTION gabo_note_access_change();
CREATE OR REPLACE TRIGGER access_added AFTER INSERT OR DELETE ON job
FOR EACH ROW EXECUTE FUNCTION gabo_note_access_change();
CREATE OR REPLACE TRIGGER access_added AFTER INSERT OR DELETE ON edge
FOR EACH ROW EXECUTE FUNCTION gabo_note_access_change();

CREATE OR REPLACE TRIGGER access_changed AFTER UPDATE OF node_id, presence ON dataset
FOR EACH ROW WHEN (OLD.node_id <> NEW.node_id OR (OLD.presence > 0) <> (NEW.presence > 0))
EXECUTE FUNCTION gabo_note_access_change();
CREATE OR REPLACE TRIGGER access_changed AFTER UPDATE OF kind, parent_id, full_id ON job
FOR EACH ROW WHEN (OLD.kind <> NEW.kind OR OLD.parent_id IS DISTINCT FROM NEW.parent_id
                   OR OLD.full_id <> NEW.full_id)
EXECUTE FUNCTION gabo_note_access_change();
CREATE OR REPLACE TRIGGER access_changed AFTER UPDATE OF node_id ON edge
FOR EACH ROW WHEN (OLD.node_id <> NEW.node_id)
EXECUTE FUNCTION gabo_note_access_change();

CREATE OR REPLACE TRIGGER team_saved AFTER INSERT OR UPDATE ON statement
FOR EACH ROW WHEN (NEW.subject = 'team') EXECUTE FUNCTION gabo_note_access_change();
CREATE OR REPLACE TRIGGER team_removed AFTER DELETE ON statement
FOR EACH ROW WHEN (OLD.subject = 'team') EXECUTE FUNCTION gabo_note_access_change();

DELETE FROM access_change;
INSERT INTO access_change (position, stamp) VALUES (1, gen_random_uuid())
