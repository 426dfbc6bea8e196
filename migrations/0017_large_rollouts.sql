-- Replicas of the previous release are at work while this runs, so the locks are tried as in 0002.
DO $$
BEGIN
    SET LOCAL lock_timeout = '150ms';
    LOOP
        BEGIN
            LOCK TABLE rollouts, clusters, rollout_members;
            EXIT;
        EXCEPTION WHEN lock_not_available OR deadlock_detected THEN
            PERFORM pg_sleep(0.2);
        END;
    END LOOP;
END
$$;

ALTER TABLE rollouts
    ADD ended_at timestamptz,
    -- Whether its members and their snapshots have been deleted for their age.
    ADD is_archived boolean NOT NULL DEFAULT false,
    -- Whether it was running, and not paused or halted, when a newer rollout's takeover ended it.
    ADD was_running_at_takeover boolean NOT NULL DEFAULT false;

-- When a pending member is next reviewed. It is null while the member waits only for its turn. At the
-- end of a soak it holds when the member was last examined.
ALTER TABLE rollout_members ADD review_at timestamptz DEFAULT '-infinity';

-- Statistics never know the newest rollout. Postgres would take it to have one member, and read all its
-- members to find one. With no statistics it plans for many. Restating the type drops those that it has.
ALTER TABLE rollout_members ALTER rollout TYPE uuid, ALTER rollout SET STATISTICS 0;

CREATE INDEX rollout_members_by_status ON rollout_members (rollout, status, wave, review_at NULLS FIRST, name);
CREATE INDEX rollout_members_to_examine ON rollout_members (rollout, wave, review_at NULLS FIRST, name)
    WHERE status = 'succeeded' AND NOT soaked AND NOT taken_over;
CREATE INDEX rollout_members_soaking ON rollout_members (rollout, wave, finished_at)
    WHERE status = 'succeeded' AND NOT soaked AND NOT taken_over;

-- How many members of a rollout have each combination of traits. The number is the sum of `change`.
-- Triggers only add rows, so that jobs which end together never wait for each other. The rollout's own
-- moves merge the rows. A foreign key would make each of those jobs lock the rollout's row.
CREATE TABLE rollout_tallies (
    rollout uuid NOT NULL,
    traits  jsonb NOT NULL,
    change  bigint NOT NULL
);
CREATE INDEX rollout_tallies_by_rollout ON rollout_tallies (rollout);

-- All that a rollout's schedule needs to know of a member.
CREATE FUNCTION traits_of(member rollout_members) RETURNS jsonb STABLE LANGUAGE sql
RETURN jsonb_build_object(
    'wave', member.wave, 'status', member.status, 'matches', member.mark IS NOT NULL,
    'takenOver', member.taken_over, 'soaked', member.soaked, 'soakCutShort', member.soak_cut_short,
    'hasSnapshot', member.earlier IS NOT NULL, 'releases', member.releases);

CREATE FUNCTION tally_members() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF TG_OP = 'INSERT' THEN
        INSERT INTO rollout_tallies SELECT rollout, traits_of(new_rows), count(*) FROM new_rows GROUP BY 1, 2;
    ELSIF TG_OP = 'DELETE' THEN
        INSERT INTO rollout_tallies SELECT rollout, traits_of(old_rows), -count(*) FROM old_rows GROUP BY 1, 2;
    ELSE
        INSERT INTO rollout_tallies SELECT rollout, traits, sum(change)
        FROM (SELECT rollout, traits_of(new_rows) AS traits, 1 AS change FROM new_rows
              UNION ALL SELECT rollout, traits_of(old_rows), -1 FROM old_rows) AS changes
        GROUP BY 1, 2 HAVING sum(change) <> 0;
    END IF;
    RETURN NULL;
END
$$;

CREATE TRIGGER tally_inserts AFTER INSERT ON rollout_members REFERENCING NEW TABLE AS new_rows
    FOR EACH STATEMENT EXECUTE FUNCTION tally_members();
CREATE TRIGGER tally_updates AFTER UPDATE ON rollout_members REFERENCING OLD TABLE AS old_rows NEW TABLE AS new_rows
    FOR EACH STATEMENT EXECUTE FUNCTION tally_members();
CREATE TRIGGER tally_deletes AFTER DELETE ON rollout_members REFERENCING OLD TABLE AS old_rows
    FOR EACH STATEMENT EXECUTE FUNCTION tally_members();

INSERT INTO rollout_tallies SELECT rollout, traits_of(member), count(*) FROM rollout_members AS member GROUP BY 1, 2;

-- The clusters that were recently added, deleted, or given a new spec or phase.
CREATE TABLE cluster_changes (
    cluster_id  uuid NOT NULL,
    is_deletion boolean NOT NULL,
    made_by     xid8 NOT NULL DEFAULT pg_current_xact_id(),
    made_at     timestamptz NOT NULL DEFAULT clock_timestamp()
);
CREATE INDEX cluster_changes_by_transaction ON cluster_changes (made_by);
CREATE INDEX cluster_deletions ON cluster_changes (cluster_id) WHERE is_deletion;

CREATE FUNCTION note_cluster_change() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO cluster_changes VALUES (coalesce(NEW.id, OLD.id), TG_OP = 'DELETE');
    RETURN NULL;
END
$$;

CREATE TRIGGER note_change AFTER INSERT OR DELETE OR UPDATE OF spec, generation ON clusters
    FOR EACH ROW EXECUTE FUNCTION note_cluster_change();
CREATE TRIGGER note_phase AFTER UPDATE OF idle_phase ON clusters
    FOR EACH ROW WHEN (OLD.idle_phase <> NEW.idle_phase) EXECUTE FUNCTION note_cluster_change();

INSERT INTO cluster_changes SELECT DISTINCT cluster_id, true FROM rollout_members
WHERE NOT EXISTS (SELECT FROM clusters WHERE id = cluster_id);

-- How far a rollout has read `cluster_changes`.
CREATE TABLE rollout_cursors (
    rollout           uuid PRIMARY KEY REFERENCES rollouts ON DELETE CASCADE,
    -- It has seen the changes of the transactions that had ended in this snapshot.
    seen              pg_snapshot NOT NULL,
    -- The transaction that read them, and may have gone on to make changes of its own.
    read_by           xid8 NOT NULL,
    read_at           timestamptz NOT NULL,
    -- Transaction ids mean nothing on another server, as after a restore or a failover.
    server_started_at timestamptz NOT NULL
);
