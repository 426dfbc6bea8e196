-- Replicas of the previous release are at work while this runs. Their transactions take these tables
-- in differing orders, so the locks are tried for less than Postgres waits before it breaks a deadlock.
DO $$
BEGIN
    SET LOCAL lock_timeout = '150ms';
    LOOP
        BEGIN
            LOCK TABLE rollouts, cluster_sources, clusters, rollout_members, jobs;
            EXIT;
        EXCEPTION WHEN lock_not_available OR deadlock_detected THEN
            PERFORM pg_sleep(0.2);
        END;
    END LOOP;
END
$$;

ALTER TABLE jobs
    -- The code of each entry in `warnings`.
    ADD warning_codes text[] NOT NULL DEFAULT '{}',
    -- Whether the job's last wait was one that does not count against its deadline.
    ADD idle boolean NOT NULL DEFAULT false,
    -- How many turns in a row ended in a fault in Fleetyard itself.
    ADD interruptions smallint NOT NULL DEFAULT 0;

-- Pairs each message with its code. A message that was stored without one gets `fallback`.
CREATE FUNCTION coded_warnings(messages text[], codes text[], fallback text) RETURNS jsonb STABLE LANGUAGE sql
RETURN CASE WHEN messages = '{}' THEN '[]' ELSE (
    SELECT jsonb_agg(jsonb_build_object('code', coalesce(codes[place], fallback), 'message', messages[place]) ORDER BY place)
    FROM generate_subscripts(messages, 1) AS place) END;

-- The format of the newest replica that has written the row.
ALTER TABLE clusters ADD format smallint NOT NULL DEFAULT 1;
ALTER TABLE rollouts ADD format smallint NOT NULL DEFAULT 1;
ALTER TABLE cluster_sources ADD format smallint NOT NULL DEFAULT 1;

-- A replica names its format in its connections' application name, and the first format goes unnamed.
-- The result is null for any other program, such as psql, which is never fenced.
CREATE FUNCTION format_of(application text) RETURNS smallint IMMUTABLE LANGUAGE sql
RETURN CASE WHEN application = 'fleetyard' THEN 1
            WHEN starts_with(application, 'fleetyard format ') THEN substr(application, 18)::smallint END;

-- A replica would drop the fields that it does not know from any JSON that it wrote back. So it may
-- not write once a newer one has taken over. The error's class is that of a server that is shutting
-- down, which every release answers with 503.
CREATE FUNCTION refuse_outdated_replica() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF format_of(current_setting('application_name')) < (SELECT format FROM installation) THEN
        RAISE 'a newer release of Fleetyard has taken over' USING ERRCODE = '57F01';
    END IF;
    RETURN NULL;
END
$$;

-- A newer replica answers requests before it takes over. This fences the rows that it writes meanwhile.
-- A job needs no such fence, since only a replica that knows its format claims it.
CREATE FUNCTION fence_row() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
    writer smallint := format_of(current_setting('application_name'));
BEGIN
    IF writer < OLD.format THEN
        RAISE 'a newer release of Fleetyard has written this row' USING ERRCODE = '57F01';
    ELSIF TG_OP = 'DELETE' THEN
        RETURN OLD;
    END IF;
    NEW.format := coalesce(writer, NEW.format);
    RETURN NEW;
END
$$;

CREATE TRIGGER refuse_outdated_replica BEFORE INSERT OR UPDATE OR DELETE ON clusters
    FOR EACH STATEMENT EXECUTE FUNCTION refuse_outdated_replica();
CREATE TRIGGER refuse_outdated_replica BEFORE INSERT OR UPDATE OR DELETE ON jobs
    FOR EACH STATEMENT EXECUTE FUNCTION refuse_outdated_replica();
CREATE TRIGGER refuse_outdated_replica BEFORE INSERT OR UPDATE OR DELETE ON rollouts
    FOR EACH STATEMENT EXECUTE FUNCTION refuse_outdated_replica();
CREATE TRIGGER refuse_outdated_replica BEFORE INSERT OR UPDATE OR DELETE ON rollout_members
    FOR EACH STATEMENT EXECUTE FUNCTION refuse_outdated_replica();
CREATE TRIGGER refuse_outdated_replica BEFORE INSERT OR UPDATE OR DELETE ON cluster_sources
    FOR EACH STATEMENT EXECUTE FUNCTION refuse_outdated_replica();

CREATE TRIGGER fence_row BEFORE INSERT OR UPDATE OR DELETE ON clusters FOR EACH ROW EXECUTE FUNCTION fence_row();
CREATE TRIGGER fence_row BEFORE INSERT OR UPDATE OR DELETE ON rollouts FOR EACH ROW EXECUTE FUNCTION fence_row();
CREATE TRIGGER fence_row BEFORE INSERT OR UPDATE OR DELETE ON cluster_sources FOR EACH ROW EXECUTE FUNCTION fence_row();

CREATE INDEX jobs_by_parent ON jobs (parent, seq) WHERE parent IS NOT NULL;
