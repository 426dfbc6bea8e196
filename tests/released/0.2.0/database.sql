--
-- PostgreSQL database dump
--


-- Dumped from database version 15.18 (Debian 15.18-0+deb12u1)
-- Dumped by pg_dump version 15.18 (Debian 15.18-0+deb12u1)

SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;

--
-- Name: add_team_usage(text, bigint, bigint); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.add_team_usage(of_team text, more_clusters bigint, more_nodes bigint) RETURNS void
    LANGUAGE plpgsql
    AS $$
DECLARE
    unlocked bigint;
BEGIN
    IF more_clusters = 0 AND more_nodes = 0 THEN
        RETURN;
    END IF;
    SELECT id INTO unlocked FROM team_usage WHERE team = of_team LIMIT 1 FOR NO KEY UPDATE SKIP LOCKED;
    IF FOUND THEN
        UPDATE team_usage SET clusters = clusters + more_clusters, nodes = nodes + more_nodes WHERE id = unlocked;
    ELSE
        INSERT INTO team_usage (team, clusters, nodes) VALUES (of_team, more_clusters, more_nodes);
    END IF;
END
$$;


--
-- Name: coded_warnings(text[], text[], text); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.coded_warnings(messages text[], codes text[], fallback text) RETURNS jsonb
    LANGUAGE sql STABLE
    RETURN CASE WHEN (messages = '{}'::text[]) THEN '[]'::jsonb ELSE (SELECT jsonb_agg(jsonb_build_object('code', COALESCE((coded_warnings.codes)[place.place], coded_warnings.fallback), 'message', (coded_warnings.messages)[place.place]) ORDER BY place.place) AS jsonb_agg FROM generate_subscripts(coded_warnings.messages, 1) place(place)) END;


--
-- Name: count_added_or_removed_clusters(); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.count_added_or_removed_clusters() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
DECLARE
    sign integer := CASE TG_OP WHEN 'INSERT' THEN 1 ELSE -1 END;
BEGIN
    PERFORM add_team_usage(team, sign * count(*), sign * sum(nodes)::bigint)
    FROM affected, counted_nodes(spec, observed) AS nodes WHERE nodes IS NOT NULL GROUP BY team;
    RETURN NULL;
END
$$;


--
-- Name: count_changed_cluster(); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.count_changed_cluster() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
DECLARE
    old_nodes bigint := counted_nodes(OLD.spec, OLD.observed);
    new_nodes bigint := counted_nodes(NEW.spec, NEW.observed);
BEGIN
    IF (OLD.team, old_nodes) IS DISTINCT FROM (NEW.team, new_nodes) THEN
        PERFORM add_team_usage(OLD.team, -num_nonnulls(old_nodes), -coalesce(old_nodes, 0));
        PERFORM add_team_usage(NEW.team, num_nonnulls(new_nodes), coalesce(new_nodes, 0));
    END IF;
    RETURN NULL;
END
$$;


--
-- Name: counted_nodes(jsonb, jsonb); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.counted_nodes(spec jsonb, observed jsonb) RETURNS bigint
    LANGUAGE plpgsql IMMUTABLE
    AS $$
BEGIN
    RETURN CASE WHEN spec ?| '{aks,selfManaged,adopt}' THEN greatest(most_nodes(spec), seen_nodes(observed)) END;
-- A row that has been damaged must not stop this migration, or its own repair or removal.
EXCEPTION WHEN data_exception THEN
    RETURN 0;
END
$$;


--
-- Name: current_timeline(); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.current_timeline() RETURNS text
    LANGUAGE plpgsql
    AS $$
BEGIN
    RETURN left(pg_walfile_name(pg_current_wal_lsn()), 8);
EXCEPTION WHEN OTHERS THEN
    RETURN NULL;
END
$$;


--
-- Name: fence_row(); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.fence_row() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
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


--
-- Name: format_of(text); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.format_of(application text) RETURNS smallint
    LANGUAGE sql IMMUTABLE
    RETURN CASE WHEN (application = 'fleetyard'::text) THEN 1 WHEN starts_with(application, 'fleetyard format '::text) THEN ((substr(application, 18))::smallint)::integer ELSE NULL::integer END;


--
-- Name: job_lane(text, text, uuid); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.job_lane(team text, rollout text, parent uuid) RETURNS text
    LANGUAGE sql IMMUTABLE
    RETURN CASE WHEN ((rollout IS NULL) OR (parent IS NULL)) THEN team ELSE ('rollout '::text || rollout) END;


--
-- Name: label_number(text); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.label_number(value text) RETURNS bigint
    LANGUAGE sql IMMUTABLE
    RETURN CASE WHEN (value !~ '^[0-9]+$'::text) THEN NULL::bigint WHEN ((value)::numeric < '9223372036854775808'::numeric) THEN (value)::bigint ELSE NULL::bigint END;


--
-- Name: list_cluster(); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.list_cluster() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
BEGIN
    PERFORM update_listing(NEW.id);
    RETURN NULL;
END
$$;


--
-- Name: most_nodes(jsonb); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.most_nodes(spec jsonb) RETURNS bigint
    LANGUAGE sql IMMUTABLE
    RETURN (SELECT (COALESCE(sum((COALESCE((pools.pool #> '{autoscaling,max}'::text[]), (pools.pool -> 'count'::text)))::integer), (0)::bigint) + ((most_nodes.spec ? 'selfManaged'::text))::integer) FROM jsonb_each(COALESCE((most_nodes.spec #> '{aks,nodePools}'::text[]), (most_nodes.spec #> '{selfManaged,nodePools}'::text[]))) pools(name, pool));


--
-- Name: note_bill(); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.note_bill() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
BEGIN
    INSERT INTO team_bills (team, location, item, min, max)
    SELECT team, location, item, sign * min, sign * max
    FROM (VALUES (OLD.team, OLD.bill, -1), (NEW.team, NEW.bill, 1)) AS change (team, bill, sign),
         jsonb_to_recordset(bill) AS line (location text, item jsonb, min bigint, max bigint);
    UPDATE cluster_listings SET billed_at = clock_timestamp(), price_due_at = now() WHERE id = NEW.id;
    RETURN NULL;
END
$$;


--
-- Name: note_cluster_change(); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.note_cluster_change() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
BEGIN
    INSERT INTO cluster_changes VALUES (coalesce(NEW.id, OLD.id), TG_OP = 'DELETE');
    RETURN NULL;
END
$$;


--
-- Name: refuse_outdated_replica(); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.refuse_outdated_replica() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
BEGIN
    IF format_of(current_setting('application_name')) < (SELECT format FROM installation) THEN
        RAISE 'a newer release of Fleetyard has taken over' USING ERRCODE = '57F01';
    END IF;
    RETURN NULL;
END
$$;


--
-- Name: seen_nodes(jsonb); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.seen_nodes(observed jsonb) RETURNS bigint
    LANGUAGE sql IMMUTABLE
    RETURN (SELECT sum((nodes.value)::integer) AS sum FROM jsonb_array_elements((jsonb_path_query_array(seen_nodes.observed, '$."properties"."agentPoolProfiles"[*]."count"?(@ > 0)'::jsonpath) || jsonb_path_query_array(seen_nodes.observed, '$.*."sku"."capacity"?(@ > 0)'::jsonpath))) nodes(value));


--
-- Name: tally_members(); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.tally_members() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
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


SET default_tablespace = '';

SET default_table_access_method = heap;

--
-- Name: rollout_members; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.rollout_members (
    rollout uuid NOT NULL,
    name text NOT NULL COLLATE pg_catalog."C",
    cluster_id uuid NOT NULL,
    wave integer,
    status text NOT NULL,
    reason text,
    job uuid,
    finished_at timestamp with time zone,
    mark text,
    taken_over boolean DEFAULT false NOT NULL,
    earlier uuid,
    later jsonb,
    ailing text[] DEFAULT '{}'::text[] NOT NULL,
    look uuid,
    soaked boolean DEFAULT false NOT NULL,
    examined_since timestamp with time zone,
    estimate jsonb,
    waiting_for text,
    waits_until timestamp with time zone,
    releases text[],
    excluded boolean DEFAULT false NOT NULL,
    soak_cut_short boolean DEFAULT false NOT NULL,
    review_at timestamp with time zone DEFAULT '-infinity'::timestamp with time zone
);
ALTER TABLE ONLY public.rollout_members ALTER COLUMN rollout SET STATISTICS 0;


--
-- Name: traits_of(public.rollout_members); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.traits_of(member public.rollout_members) RETURNS jsonb
    LANGUAGE sql STABLE
    RETURN jsonb_build_object('wave', (member).wave, 'status', (member).status, 'matches', ((member).mark IS NOT NULL), 'takenOver', (member).taken_over, 'soaked', (member).soaked, 'soakCutShort', (member).soak_cut_short, 'hasSnapshot', ((member).earlier IS NOT NULL), 'releases', (member).releases);


--
-- Name: unpark_jobs(); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.unpark_jobs() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
BEGIN
    UPDATE jobs SET parked_behind = NULL WHERE parked_behind = NEW.id;
    RETURN NULL;
END
$$;


--
-- Name: update_listing(uuid); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.update_listing(cluster uuid) RETURNS void
    LANGUAGE plpgsql
    AS $$
BEGIN
    INSERT INTO cluster_listings (id, name, name_suffixes, team, labels, template, location, expires_at,
                                  idle_phase, is_drifted, support, version, nodes)
    SELECT id, name,
           array_to_tsvector(ARRAY(SELECT substr(name, start) FROM generate_series(1, length(name)) AS start)),
           team, labels, spec #>> '{template,name}',
           coalesce(spec #>> '{aks,location}', spec #>> '{selfManaged,location}', ''),
           coalesce(spec ->> 'expiresAt', 'never'),
           idle_phase, drift_noticed NOT IN ('[]', '"missing"'), support ->> 'state',
           coalesce((parts[1] << 32) + (parts[2] << 16) + coalesce(parts[3], 0), 0), node_count
    FROM clusters, CAST(string_to_array(running_version, '.') AS bigint[]) AS parts
    WHERE id = cluster
    ON CONFLICT (id) DO UPDATE
    SET (team, labels, template, location, expires_at, idle_phase, is_drifted, support, version, nodes)
      = (excluded.team, excluded.labels, excluded.template, excluded.location, excluded.expires_at,
         excluded.idle_phase, excluded.is_drifted, excluded.support, excluded.version, excluded.nodes);
END
$$;


--
-- Name: _sqlx_migrations; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public._sqlx_migrations (
    version bigint NOT NULL,
    description text NOT NULL,
    installed_on timestamp with time zone DEFAULT now() NOT NULL,
    success boolean NOT NULL,
    checksum bytea NOT NULL,
    execution_time bigint NOT NULL
);


--
-- Name: api_keys; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.api_keys (
    id uuid NOT NULL,
    name text NOT NULL COLLATE pg_catalog."C",
    role text NOT NULL,
    teams text[] NOT NULL,
    secret_hash bytea NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    expires_at timestamp with time zone
);


--
-- Name: audit; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.audit (
    id bigint NOT NULL,
    at timestamp with time zone DEFAULT now() NOT NULL,
    caller_id text NOT NULL,
    caller_name text NOT NULL,
    requested_by text,
    request_id text,
    action text NOT NULL,
    team text,
    cluster_id uuid,
    cluster text,
    job_id uuid,
    detail jsonb NOT NULL
);


--
-- Name: audit_id_seq; Type: SEQUENCE; Schema: public; Owner: -
--

ALTER TABLE public.audit ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.audit_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


--
-- Name: azure_budget; Type: TABLE; Schema: public; Owner: -
--

CREATE UNLOGGED TABLE public.azure_budget (
    bucket text NOT NULL,
    full_at timestamp with time zone NOT NULL,
    blocked_until timestamp with time zone DEFAULT now() NOT NULL
);


--
-- Name: azure_sweeps; Type: TABLE; Schema: public; Owner: -
--

CREATE UNLOGGED TABLE public.azure_sweeps (
    subscription uuid NOT NULL,
    due_at timestamp with time zone NOT NULL,
    pages integer DEFAULT 1 NOT NULL
);


--
-- Name: azure_watches; Type: TABLE; Schema: public; Owner: -
--

CREATE UNLOGGED TABLE public.azure_watches (
    resource_key text NOT NULL,
    subscription uuid NOT NULL,
    watcher uuid NOT NULL,
    since timestamp with time zone DEFAULT now() NOT NULL,
    ripe_at timestamp with time zone NOT NULL,
    renewed_at timestamp with time zone DEFAULT now() NOT NULL,
    sighting text,
    resource text,
    seen_at timestamp with time zone
);


--
-- Name: cluster_changes; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.cluster_changes (
    cluster_id uuid NOT NULL,
    is_deletion boolean NOT NULL,
    made_by xid8 DEFAULT pg_current_xact_id() NOT NULL,
    made_at timestamp with time zone DEFAULT clock_timestamp() NOT NULL
);


--
-- Name: cluster_listings; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.cluster_listings (
    id uuid NOT NULL,
    name text NOT NULL COLLATE pg_catalog."C",
    name_suffixes tsvector NOT NULL,
    team text NOT NULL COLLATE pg_catalog."C",
    labels jsonb NOT NULL,
    template text,
    location text NOT NULL COLLATE pg_catalog."C",
    expires_at text NOT NULL COLLATE pg_catalog."C",
    idle_phase text NOT NULL,
    is_drifted boolean NOT NULL,
    support text,
    version bigint NOT NULL,
    nodes bigint NOT NULL,
    cost bigint DEFAULT '-1'::integer NOT NULL,
    billed_at timestamp with time zone,
    price_due_at timestamp with time zone
);


--
-- Name: cluster_sources; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.cluster_sources (
    id uuid NOT NULL,
    name text NOT NULL COLLATE pg_catalog."C",
    spec jsonb NOT NULL,
    secrets jsonb NOT NULL,
    generation bigint DEFAULT 1 NOT NULL,
    due_at timestamp with time zone DEFAULT now() NOT NULL,
    listed_at timestamp with time zone,
    problem jsonb,
    warnings text[] DEFAULT '{}'::text[] NOT NULL,
    format smallint DEFAULT 1 NOT NULL
);


--
-- Name: clusters; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.clusters (
    id uuid NOT NULL,
    name text NOT NULL COLLATE pg_catalog."C",
    team text NOT NULL,
    spec jsonb NOT NULL,
    labels jsonb GENERATED ALWAYS AS ((spec -> 'labels'::text)) STORED NOT NULL,
    secrets jsonb DEFAULT '[]'::jsonb NOT NULL,
    generation bigint DEFAULT 1 NOT NULL,
    resource_key text COLLATE pg_catalog."C",
    owned boolean DEFAULT false NOT NULL,
    aks jsonb DEFAULT '{}'::jsonb NOT NULL,
    observed jsonb,
    observed_at timestamp with time zone,
    gitops jsonb DEFAULT '{}'::jsonb NOT NULL,
    self_managed jsonb DEFAULT '{}'::jsonb NOT NULL,
    problem jsonb,
    is_listed boolean GENERATED ALWAYS AS ((spec ? 'aks'::text)) STORED NOT NULL,
    is_visited boolean GENERATED ALWAYS AS (((NOT (spec ? 'aks'::text)) OR (spec ? 'gitops'::text))) STORED NOT NULL,
    visited_at timestamp with time zone DEFAULT now() NOT NULL,
    source text GENERATED ALWAYS AS ((spec #>> '{discovered,source}'::text[])) STORED,
    route_digest text,
    expiry_noticed text,
    expiry_acted text,
    drift_noticed jsonb DEFAULT '[]'::jsonb NOT NULL,
    idle_phase text DEFAULT 'failed'::text NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    format smallint DEFAULT 1 NOT NULL,
    declared_gitops jsonb DEFAULT '[]'::jsonb NOT NULL,
    unmanaged_gitops jsonb DEFAULT '[]'::jsonb NOT NULL,
    flux_extension jsonb DEFAULT '{}'::jsonb NOT NULL,
    flux_inspected_at timestamp with time zone DEFAULT '1970-01-01 00:00:00+00'::timestamp with time zone NOT NULL,
    own_paths jsonb DEFAULT '[]'::jsonb NOT NULL,
    power_due_at timestamp with time zone,
    bill jsonb,
    region text,
    support jsonb,
    upgrades jsonb DEFAULT '[]'::jsonb NOT NULL,
    assessed_with bigint,
    problem_job uuid,
    running_version text,
    node_count bigint DEFAULT 0 NOT NULL
);


--
-- Name: group_claims; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.group_claims (
    cluster_id uuid NOT NULL,
    group_key text NOT NULL,
    group_id text NOT NULL,
    closing boolean DEFAULT false NOT NULL
);


--
-- Name: heartbeat; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.heartbeat (
    singleton boolean DEFAULT true NOT NULL,
    beat_at timestamp with time zone,
    written_by xid DEFAULT (pg_current_xact_id())::xid NOT NULL,
    database oid,
    timeline text,
    CONSTRAINT heartbeat_singleton_check CHECK (singleton)
);


--
-- Name: held_expiries; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.held_expiries (
    cluster_id uuid NOT NULL,
    expires_at text NOT NULL,
    announced boolean DEFAULT false NOT NULL
);


--
-- Name: hold; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.hold (
    singleton boolean DEFAULT true NOT NULL,
    since timestamp with time zone DEFAULT now() NOT NULL,
    reason text NOT NULL,
    last_heartbeat_at timestamp with time zone,
    announced boolean DEFAULT false NOT NULL,
    CONSTRAINT hold_singleton_check CHECK (singleton)
);


--
-- Name: idempotency_keys; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.idempotency_keys (
    caller text NOT NULL,
    key text NOT NULL,
    fingerprint bytea NOT NULL,
    job_id uuid NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL
);


--
-- Name: installation; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.installation (
    singleton boolean DEFAULT true NOT NULL,
    id uuid DEFAULT gen_random_uuid() NOT NULL,
    format smallint DEFAULT 1 NOT NULL,
    CONSTRAINT installation_singleton_check CHECK (singleton)
);


--
-- Name: jobs; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.jobs (
    id uuid NOT NULL,
    seq bigint NOT NULL,
    format smallint NOT NULL,
    queue uuid NOT NULL,
    kind text NOT NULL,
    subject text NOT NULL,
    team text NOT NULL,
    other_teams text[] DEFAULT '{}'::text[] NOT NULL,
    rollout text,
    parent uuid,
    input jsonb NOT NULL,
    retry_of uuid,
    status text DEFAULT 'queued'::text NOT NULL,
    steps jsonb,
    waiting_for text,
    warnings text[] DEFAULT '{}'::text[] NOT NULL,
    error jsonb,
    cancel_requested boolean DEFAULT false NOT NULL,
    run_at timestamp with time zone DEFAULT now() NOT NULL,
    leased boolean DEFAULT false NOT NULL,
    epoch bigint DEFAULT 0 NOT NULL,
    woken boolean DEFAULT false NOT NULL,
    deadline timestamp with time zone,
    created_by text NOT NULL,
    request_id text,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    started_at timestamp with time zone,
    finished_at timestamp with time zone,
    warning_codes text[] DEFAULT '{}'::text[] NOT NULL,
    idle boolean DEFAULT false NOT NULL,
    interruptions smallint DEFAULT 0 NOT NULL,
    restored boolean DEFAULT false NOT NULL,
    held boolean DEFAULT false NOT NULL,
    spec_changes json,
    requested_by text,
    canceled_by text,
    trace_context jsonb,
    parked_behind uuid
);


--
-- Name: jobs_seq_seq; Type: SEQUENCE; Schema: public; Owner: -
--

ALTER TABLE public.jobs ALTER COLUMN seq ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.jobs_seq_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


--
-- Name: kept_backups; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.kept_backups (
    id uuid NOT NULL,
    cluster text NOT NULL,
    team text NOT NULL,
    spec jsonb NOT NULL,
    container jsonb NOT NULL,
    authority uuid NOT NULL,
    orphaned boolean NOT NULL,
    deleted_at timestamp with time zone DEFAULT now() NOT NULL
);


--
-- Name: observations; Type: TABLE; Schema: public; Owner: -
--

CREATE UNLOGGED TABLE public.observations (
    subscription uuid NOT NULL,
    due_at timestamp with time zone NOT NULL
);


--
-- Name: outbox; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.outbox (
    event uuid NOT NULL,
    endpoint text NOT NULL,
    body text NOT NULL,
    attempts integer DEFAULT 0 NOT NULL,
    due_at timestamp with time zone DEFAULT now() NOT NULL
);


--
-- Name: planner_keys; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.planner_keys (
    key uuid NOT NULL
);


--
-- Name: price_sheets; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.price_sheets (
    query text NOT NULL,
    prices jsonb,
    due_at timestamp with time zone NOT NULL
);


--
-- Name: region_versions; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.region_versions (
    region text NOT NULL,
    versions jsonb,
    revision bigint DEFAULT 0 NOT NULL,
    read_at timestamp with time zone DEFAULT now() NOT NULL
);


--
-- Name: rollout_cursors; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.rollout_cursors (
    rollout uuid NOT NULL,
    seen pg_snapshot NOT NULL,
    read_by xid8 NOT NULL,
    read_at timestamp with time zone NOT NULL,
    server_started_at timestamp with time zone NOT NULL
);


--
-- Name: rollout_tallies; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.rollout_tallies (
    rollout uuid NOT NULL,
    traits jsonb NOT NULL,
    change bigint NOT NULL
);


--
-- Name: rollout_templates; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.rollout_templates (
    rollout uuid NOT NULL,
    name text NOT NULL COLLATE pg_catalog."C",
    version integer NOT NULL,
    held_version integer
);


--
-- Name: rollouts; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.rollouts (
    id uuid NOT NULL,
    name text NOT NULL COLLATE pg_catalog."C",
    teams text[] NOT NULL,
    spec jsonb NOT NULL,
    sealed_change uuid NOT NULL,
    sets text[] NOT NULL,
    mandate jsonb NOT NULL,
    for_admins boolean DEFAULT false NOT NULL,
    phase text DEFAULT 'running'::text NOT NULL,
    reason text,
    rolls_back boolean DEFAULT false NOT NULL,
    paused_after integer DEFAULT '-1'::integer NOT NULL,
    job uuid NOT NULL,
    created_at timestamp with time zone DEFAULT clock_timestamp() NOT NULL,
    format smallint DEFAULT 1 NOT NULL,
    is_cautious boolean DEFAULT false NOT NULL,
    started_spec jsonb,
    revision integer DEFAULT 0 NOT NULL,
    run integer DEFAULT 1 NOT NULL,
    run_started_at timestamp with time zone,
    next_run_at timestamp with time zone,
    must_restart boolean DEFAULT false NOT NULL,
    ended_at timestamp with time zone,
    is_archived boolean DEFAULT false NOT NULL,
    was_running_at_takeover boolean DEFAULT false NOT NULL
);


--
-- Name: scheduled_changes; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.scheduled_changes (
    job uuid NOT NULL,
    cluster_id uuid NOT NULL,
    paths jsonb NOT NULL,
    for_admins boolean NOT NULL,
    superseded_by uuid,
    child uuid
);


--
-- Name: secrets; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.secrets (
    id uuid NOT NULL,
    owner uuid NOT NULL,
    key_id text NOT NULL,
    nonce bytea NOT NULL,
    ciphertext bytea NOT NULL
);


--
-- Name: sessions; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.sessions (
    secret_hash bytea NOT NULL,
    caller_id text NOT NULL,
    caller_name text NOT NULL,
    claims text NOT NULL,
    ends_at timestamp with time zone NOT NULL
);


--
-- Name: team_bills; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.team_bills (
    team text NOT NULL,
    location text NOT NULL,
    item jsonb NOT NULL,
    min bigint NOT NULL,
    max bigint NOT NULL,
    is_merged boolean DEFAULT false NOT NULL
);


--
-- Name: team_usage; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.team_usage (
    id bigint NOT NULL,
    team text NOT NULL,
    clusters bigint NOT NULL,
    nodes bigint NOT NULL
);


--
-- Name: team_usage_id_seq; Type: SEQUENCE; Schema: public; Owner: -
--

ALTER TABLE public.team_usage ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.team_usage_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


--
-- Name: template_versions; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.template_versions (
    name text NOT NULL COLLATE pg_catalog."C",
    version integer NOT NULL,
    spec jsonb NOT NULL,
    secrets jsonb NOT NULL,
    created_by text NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL
);


--
-- Name: templates; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.templates (
    name text NOT NULL COLLATE pg_catalog."C",
    id uuid NOT NULL,
    last_version integer NOT NULL
);


--
-- Name: webhook_endpoints; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.webhook_endpoints (
    name text NOT NULL,
    events text[] NOT NULL,
    target bytea NOT NULL,
    disabled boolean DEFAULT false NOT NULL,
    seen_at timestamp with time zone DEFAULT now() NOT NULL
);


--
-- Data for Name: _sqlx_migrations; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public._sqlx_migrations (version, description, installed_on, success, checksum, execution_time) FROM stdin;
1	initial	2025-01-01 03:32:59.443114+00	t	\\xa441a3536846a2fbfa840bafc1fee5f0286f7616d3a9736d58a11ea0ab463f333f1392c30fdedc32d4f60fdb36db3016	60606042
2	fence and parent jobs	2025-01-01 03:32:59.507416+00	t	\\x65e25ab22791e493c05aa4d426f06e76e506dfa74de34f92d3bb24dbb0b50263ddf5bde826f54d74f8224f9c030c4f53	5713615
3	held jobs	2025-01-01 03:32:59.513387+00	t	\\xf00e7beb534314a84d57fe241d4beffc8a7da1b3f378ab724fb6103d57d1bb3fc086f0ed5743d42a4bdf8f876146eda3	6103665
4	cautious rollouts	2025-01-01 03:32:59.520468+00	t	\\x932abb4f1884a80010da62b32e82ab9f047e20df983bf6f3a368000a82fe9be6a4a607c9418eaa83acf181994429ece1	3957788
5	declared configurations	2025-01-01 03:32:59.524657+00	t	\\xbe189b9b18e928d90bb08c63d08968785c90c38fdde706b239cbeba3e84bf07bb0d50a5a89804b588be55dd9d47e5ae6	973623
6	flux inspection	2025-01-01 03:32:59.525842+00	t	\\xa0ff9fce2f01075b76ca95cbc5c06a8a185a10a1eb69db0f40f6eb951f8b98d3ceb8d5b35c99d56340b9552af5599dba	1147097
7	templates	2025-01-01 03:32:59.527212+00	t	\\xc0d1fb890779ec3cd5e73c53dfe8b6c982fc1741f31269aaf456109c50e4eda6565a87bc995c33bb273103f30796f237	9280922
8	schedules	2025-01-01 03:32:59.544654+00	t	\\x3d1fbba7cbaba337850c1b06c2090411690f59e8dfed4b43277c7cae94da32d746a2017aba52e80bf643916a6b665454	22354353
9	rollout schedules	2025-01-01 03:32:59.568352+00	t	\\xa0c2cef1e909af76cd9fb0e6dd7440066cfefc71fba2d156f19e1b4afa9946f9c5ff585786c8a68f2d6e44f8bbae0069	29387838
10	cost and support	2025-01-01 03:32:59.598697+00	t	\\xf24f3c364525446d085153cddf43d1ad4fcf6aa4cc7667beefba9cfaabbf2c54a594282ee298375cb8e87d253ed3c5a9	6603310
11	planners and audit	2025-01-01 03:32:59.60553+00	t	\\x224864721d13054919c1f0153618505069c49918509923035ad820cdbe5535cd73ecb0e97e710c69ca9e7efd9ea1dca1	2801795
12	kept backups	2025-01-01 03:32:59.608484+00	t	\\x1e471562452a357417967e3b2168af7218a097308746d4bdaf6eb54e217585ea67946835efaf53dca2bf3a446357cb12	1989824
13	lists	2025-01-01 03:32:59.610696+00	t	\\xf6dd8f2bdf65c202d345f594a3641be524ae662a9f0677a1dacdac4733adc950c0270496fa4ffbbed76c31342383d150	19818806
14	sessions	2025-01-01 03:32:59.631238+00	t	\\xa9d7c25dfd36f9a191e0c17b2e14aa9763d727911118620ff186d625fdf8057f2e8aed96b3849b65f4e4331e746e1ae3	1968655
15	trace context	2025-01-01 03:32:59.633395+00	t	\\x078ff14b46407ec3eb8a243440d26fff7b3dc8ee014ab62310534c4fc249e484d1bb188688ea71056f80041506b64f19	675675
16	lanes and team usage	2025-01-01 03:32:59.63425+00	t	\\xbffffbbbfc8c56aaf092e794b618a2900ae572fefe80829281db167c4adb66543ffec7b90cf9602c434df13187344b11	5734103
17	large rollouts	2025-01-01 03:32:59.640222+00	t	\\x6e58895249edcb97ee23c3d533176e6efc87579ade55506d7a65dd39780994bca3a0764316f82597f678069d0a979b5b	7762690
18	audit indexes	2025-01-01 03:32:59.648224+00	t	\\x576ec8bfcff839d61b1b500e75119e22e92ccbc3299bac882f28fcf26a1a4d4ca1b9c5998c101cfed8ca9fb04dbb2356	1356620
\.


--
-- Data for Name: api_keys; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.api_keys (id, name, role, teams, secret_hash, created_at, expires_at) FROM stdin;
01941fec-7cb8-7213-abd4-4e06da68ab6a	admin	admin	{*}	\\x1d1487f17b1986355f2ac367619aa665f779a5fd65ca3817425e5cc1d2f64cb2	2025-01-01 03:32:59.704557+00	\N
01941fec-8e89-736a-9fd1-4129a9395117	review	viewer	{*}	\\xd31c956d4b6f0829c0ee9fb34c251a8d60d17afc1a62e616fbea204b3ef5f6c6	2025-01-01 03:33:04.265754+00	\N
\.


--
-- Data for Name: audit; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.audit (id, at, caller_id, caller_name, requested_by, request_id, action, team, cluster_id, cluster, job_id, detail) FROM stdin;
1	2025-01-01 03:32:59.704557+00	test	test	\N	\N	apiKey.create	\N	\N	\N	\N	{"id": "01941fec-7cb8-7213-abd4-4e06da68ab6a", "name": "admin", "role": "admin", "teams": ["*"], "createdAt": "2025-01-01T03:32:59.704Z", "expiresAt": null}
2	2025-01-01 03:32:59.903015+00	key:01941fec-7cb8-7213-abd4-4e06da68ab6a	admin	\N	4eafb46e-f3cd-49cd-a289-3c088be5d2e9	cluster.create	default	01941fec-7d8c-75d2-a98f-ec9bc01a7434	own	01941fec-7dbe-7556-947f-1db9f80bec1e	{"spec": {"name": "own", "team": "default", "labels": {}, "selfManaged": {"tags": {}, "linux": {"adminUsername": "azureuser", "sshPublicKeys": ["ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAECAwQFBgcICQoLDA0ODxAREhMUFRYXGBkaGxwdHh8g"]}, "backups": {"keep": 28, "everyHours": 6, "storageAccountId": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/backups/providers/Microsoft.Storage/storageAccounts/safe"}, "network": {"cidr": "10.0.0.0/16", "podCidr": "10.244.0.0/16", "subnets": {"nodes": {"cidr": "10.0.0.0/20", "type": "private"}}, "serviceCidr": "10.96.0.0/16"}, "location": "westeurope", "apiServer": {"allowedCidrs": ["203.0.113.0/24"]}, "nodePools": {"work": {"count": 1, "subnet": "nodes", "vmSize": "Standard_D4s_v5", "osDiskSizeGb": 128}}, "controlPlane": {"count": 1, "subnet": "nodes", "vmSize": "Standard_D4s_v5", "osDiskSizeGb": 128}, "resourceGroup": "own", "subscriptionId": "11111111-1111-1111-1111-111111111111", "kubernetesVersion": "1.34.3"}, "deletionProtection": false}, "changed": [], "changes": []}
3	2025-01-01 03:33:01.34394+00	key:01941fec-7cb8-7213-abd4-4e06da68ab6a	admin	\N	21c121f1-6fb2-4f19-aada-a3903aa239c2	cluster.delete	default	01941fec-7d8c-75d2-a98f-ec9bc01a7434	own	01941fec-8323-76df-96e9-283f5f832ce1	{"spec": {"name": "own", "team": "default", "labels": {}, "selfManaged": {"tags": {}, "linux": {"adminUsername": "azureuser", "sshPublicKeys": ["ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAECAwQFBgcICQoLDA0ODxAREhMUFRYXGBkaGxwdHh8g"]}, "backups": {"keep": 28, "everyHours": 6, "storageAccountId": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/backups/providers/Microsoft.Storage/storageAccounts/safe"}, "network": {"cidr": "10.0.0.0/16", "podCidr": "10.244.0.0/16", "subnets": {"nodes": {"cidr": "10.0.0.0/20", "type": "private"}}, "serviceCidr": "10.96.0.0/16"}, "location": "westeurope", "apiServer": {"allowedCidrs": ["203.0.113.0/24"]}, "nodePools": {"work": {"count": 1, "subnet": "nodes", "vmSize": "Standard_D4s_v5", "osDiskSizeGb": 128}}, "controlPlane": {"count": 1, "subnet": "nodes", "vmSize": "Standard_D4s_v5", "osDiskSizeGb": 128}, "resourceGroup": "own", "subscriptionId": "11111111-1111-1111-1111-111111111111", "kubernetesVersion": "1.34.3"}, "deletionProtection": false}, "task": "delete", "canceled": []}
4	2025-01-01 03:33:01.940562+00	key:01941fec-7cb8-7213-abd4-4e06da68ab6a	admin	\N	928a058a-cac8-42f3-b550-65eab3796723	template.put	\N	\N	\N	\N	{"changes": [{"to": "westeurope", "from": null, "path": "cluster.aks.location"}, {"to": "{{ parameters.nodes }}", "from": null, "path": "cluster.aks.nodePools.system.count"}, {"to": ["/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/platform/providers/Microsoft.ContainerRegistry/registries/platform"], "from": null, "path": "cluster.aks.registries"}, {"to": "{{ name }}", "from": null, "path": "cluster.aks.resourceGroup"}, {"to": "11111111-1111-1111-1111-111111111111", "from": null, "path": "cluster.aks.subscriptionId"}, {"to": "azure", "from": null, "path": "cluster.gitops.platform.backend"}, {"to": "(set)", "from": null, "path": "cluster.gitops.platform.git.httpsKey"}, {"to": "ci", "from": null, "path": "cluster.gitops.platform.git.httpsUser"}, {"to": "main", "from": null, "path": "cluster.gitops.platform.git.ref.branch"}, {"to": "https://git.example.com/platform", "from": null, "path": "cluster.gitops.platform.git.url"}, {"to": ["infra"], "from": null, "path": "cluster.gitops.platform.kustomizations.apps.dependsOn"}, {"to": "./apps", "from": null, "path": "cluster.gitops.platform.kustomizations.apps.path"}, {"to": "./infra", "from": null, "path": "cluster.gitops.platform.kustomizations.infra.path"}, {"to": true, "from": null, "path": "cluster.gitops.platform.kustomizations.infra.prune"}, {"to": "standard", "from": null, "path": "name"}, {"to": 1, "from": null, "path": "parameters.nodes.default"}, {"to": "integer", "from": null, "path": "parameters.nodes.type"}, {"to": ["labels", "maintenance"], "from": null, "path": "settable"}, {"to": ["*"], "from": null, "path": "teams"}], "version": 1, "template": "standard"}
5	2025-01-01 03:33:01.973655+00	key:01941fec-7cb8-7213-abd4-4e06da68ab6a	admin	\N	6435ff55-0bc7-4278-a6cb-f18fb8a01e66	cluster.create	default	01941fec-85a1-70f6-bf83-22795bab7786	ordered	01941fec-85b7-7296-a82b-dcd387e9dbf5	{"spec": {"aks": {"tags": {}, "network": {"plugin": "azure", "podCidr": "10.244.0.0/16", "pluginMode": "overlay", "serviceCidr": "10.0.0.0/16", "dnsServiceIp": "10.0.0.10"}, "location": "westeurope", "nodePools": {"system": {"mode": "system", "count": 1, "vmSize": "Standard_D4s_v5"}}, "registries": ["/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/platform/providers/Microsoft.ContainerRegistry/registries/platform"], "resourceGroup": "ordered", "subscriptionId": "11111111-1111-1111-1111-111111111111"}, "name": "ordered", "team": "default", "gitops": {"platform": {"git": {"ref": {"branch": "main"}, "url": "https://git.example.com/platform", "timeout": "10m", "httpsKey": "(set)", "interval": "1m", "httpsUser": "ci"}, "scope": "cluster", "locked": false, "backend": "azure", "suspend": false, "namespace": "flux-system", "readyTimeout": "25m", "kustomizations": {"apps": {"path": "./apps", "wait": true, "force": false, "prune": false, "timeout": "10m", "interval": "10m", "dependsOn": ["infra"]}, "infra": {"path": "./infra", "wait": true, "force": false, "prune": true, "timeout": "10m", "interval": "10m"}}}}, "labels": {"patched": "weekly"}, "template": {"name": "standard", "version": 1, "parameters": {"nodes": 1}}, "deletionProtection": false}, "changed": [], "changes": []}
6	2025-01-01 03:33:02.721748+00	key:01941fec-7cb8-7213-abd4-4e06da68ab6a	admin	\N	1dd11a77-7e61-4eba-946f-0fbb0f62a15c	rollout.start	\N	\N	\N	01941fec-8898-711e-a741-b6069dba7a95	{"spec": {"name": "weekly", "teams": ["*"], "waves": [{"name": "all", "soak": null, "selector": {}, "pauseAfter": false, "maxConcurrent": null}], "change": {"nodeImage": "latest"}, "follow": false, "repeat": {"cron": "0 2 * * 0", "timeZone": "UTC"}, "selector": "patched=weekly", "maxFailures": 0}, "rollout": "weekly"}
7	2025-01-01 03:33:02.869911+00	key:01941fec-7cb8-7213-abd4-4e06da68ab6a	admin	\N	1dd11a77-7e61-4eba-946f-0fbb0f62a15c	cluster.upgradeNodeImages	default	01941fec-85a1-70f6-bf83-22795bab7786	ordered	01941fec-8931-7432-b897-65654c511555	{"changed": [], "changes": [], "rollout": "weekly"}
8	2025-01-01 03:33:03.035596+00	key:01941fec-7cb8-7213-abd4-4e06da68ab6a	admin	\N	cf440a57-6325-474d-abb2-8a12e32ca80c	cluster.scheduled	default	01941fec-85a1-70f6-bf83-22795bab7786	ordered	01941fec-89e5-7721-9b97-37ab6e2b7b19	{"kind": "cluster.update", "changes": [{"to": 2, "from": 1, "path": "aks.nodePools.system.count"}, {"to": 2, "from": 1, "path": "template.parameters.nodes"}]}
9	2025-01-01 03:33:03.189799+00	key:01941fec-7cb8-7213-abd4-4e06da68ab6a	admin	\N	c7b1c561-5d1b-42d7-b9dd-84245abfaf52	cluster.create	default	01941fec-8a5a-7376-9f7c-80b5d92210ad	rolling	01941fec-8a68-70b6-b27d-a9a27dbce206	{"spec": {"name": "rolling", "team": "default", "labels": {}, "selfManaged": {"tags": {}, "linux": {"adminUsername": "azureuser", "sshPublicKeys": ["ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAECAwQFBgcICQoLDA0ODxAREhMUFRYXGBkaGxwdHh8g"]}, "network": {"cidr": "10.0.0.0/16", "podCidr": "10.244.0.0/16", "subnets": {"nodes": {"cidr": "10.0.0.0/20", "type": "private"}}, "serviceCidr": "10.96.0.0/16"}, "location": "westeurope", "apiServer": {"allowedCidrs": ["203.0.113.0/24"], "loadBalancer": {"type": "public"}}, "nodePools": {"work": {"count": 1, "subnet": "nodes", "vmSize": "Standard_D4s_v5", "osDiskSizeGb": 128}}, "controlPlane": {"count": 1, "subnet": "nodes", "vmSize": "Standard_D4s_v5", "osDiskSizeGb": 128}, "resourceGroup": "rolling", "subscriptionId": "11111111-1111-1111-1111-111111111111", "kubernetesVersion": "1.34.3"}, "deletionProtection": false}, "changed": [], "changes": []}
10	2025-01-01 03:33:04.265754+00	key:01941fec-7cb8-7213-abd4-4e06da68ab6a	admin	\N	1120d9e2-a7f8-4fd0-b34e-13674c779ffc	apiKey.create	\N	\N	\N	\N	{"id": "01941fec-8e89-736a-9fd1-4129a9395117", "name": "review", "role": "planner", "teams": ["*"], "createdAt": "2025-01-01T03:33:04.265Z", "expiresAt": null}
12	2025-01-01 03:33:04.64446+00	key:01941fec-7cb8-7213-abd4-4e06da68ab6a	admin	\N	5774ea76-c924-4070-9b6d-83aa001dfbf4	cluster.create	default	01941fec-901a-7184-82a5-d3c78ee94536	replacing	01941fec-901f-7430-9fa5-4d74af30ecf3	{"spec": {"aks": {"tags": {}, "network": {"plugin": "azure", "podCidr": "10.244.0.0/16", "pluginMode": "overlay", "serviceCidr": "10.0.0.0/16", "dnsServiceIp": "10.0.0.10"}, "location": "westeurope", "nodePools": {"system": {"mode": "system", "count": 3, "vmSize": "Standard_D4s_v5"}}, "resourceGroup": "replacing", "subscriptionId": "11111111-1111-1111-1111-111111111111"}, "name": "replacing", "team": "default", "labels": {}, "deletionProtection": false}, "changed": [], "changes": []}
17	2025-01-01 03:33:04.649686+00	key:01941fec-7cb8-7213-abd4-4e06da68ab6a	admin	\N	d665c481-a811-4683-965a-4b09992036fe	cluster.create	default	01941fec-903b-7044-8447-5bcfe3f28e0f	stopped	01941fec-904d-72d2-8f0e-5bcf42176660	{"spec": {"aks": {"tags": {}, "network": {"plugin": "azure", "podCidr": "10.244.0.0/16", "pluginMode": "overlay", "serviceCidr": "10.0.0.0/16", "dnsServiceIp": "10.0.0.10"}, "location": "westeurope", "nodePools": {"system": {"mode": "system", "count": 3, "vmSize": "Standard_D4s_v5"}}, "resourceGroup": "stopped", "subscriptionId": "11111111-1111-1111-1111-111111111111"}, "name": "stopped", "team": "default", "labels": {}, "deletionProtection": false}, "changed": [], "changes": []}
24	2025-01-01 03:33:06.958022+00	source gke	source gke	\N	\N	cluster.discover	platform	966ba0f9-788d-890c-8a19-8de03e8ff1a1	found.gke	\N	{"spec": {"name": "found.gke", "team": "platform", "labels": {"cloud": "google"}, "discovered": {"name": "found", "source": "gke", "namespace": "config-control"}, "deletionProtection": false}}
26	2025-01-01 03:33:07.799835+00	key:01941fec-7cb8-7213-abd4-4e06da68ab6a	admin	\N	a1bf3a04-78e5-42a4-9295-dd87bd783626	rollout.start	\N	\N	\N	01941fec-9c65-764b-b222-f4ceca3e1352	{"spec": {"name": "rotation", "teams": ["*"], "waves": [{"name": "staging", "soak": null, "selector": "env=staging", "pauseAfter": true, "maxConcurrent": null}, {"name": "rest", "soak": null, "selector": {}, "pauseAfter": false, "maxConcurrent": null}], "change": {"gitopsPatch": {"platform": {"git": {"httpsKey": "(set)", "httpsUser": "ci"}}}}, "follow": false, "selector": "env", "maxFailures": 0}, "rollout": "rotation"}
11	2025-01-01 03:33:04.629055+00	key:01941fec-7cb8-7213-abd4-4e06da68ab6a	admin	\N	f0d7653e-1fdc-4385-beaf-3f2925ff81a8	cluster.create	default	01941fec-8fff-73ea-826f-775ef6053859	upgrading	01941fec-9004-70d0-98d1-06b8fcfa30c9	{"spec": {"aks": {"tags": {}, "network": {"plugin": "azure", "podCidr": "10.244.0.0/16", "pluginMode": "overlay", "serviceCidr": "10.0.0.0/16", "dnsServiceIp": "10.0.0.10"}, "location": "westeurope", "nodePools": {"system": {"mode": "system", "count": 3, "vmSize": "Standard_D4s_v5"}}, "resourceGroup": "upgrading", "subscriptionId": "11111111-1111-1111-1111-111111111111"}, "name": "upgrading", "team": "default", "labels": {}, "deletionProtection": false}, "changed": [], "changes": []}
13	2025-01-01 03:33:04.653402+00	key:01941fec-7cb8-7213-abd4-4e06da68ab6a	admin	\N	617e232e-22b7-41b3-956e-3a0a24c04dff	cluster.create	payments	01941fec-902e-7363-8add-1886560e6594	private	01941fec-903d-7589-a6fb-0b7508ef7a03	{"spec": {"aks": {"tags": {}, "tier": "standard", "entra": {"enabled": true, "azureRbac": true}, "network": {"plugin": "azure", "policy": "cilium", "podCidr": "10.244.0.0/16", "subnetId": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/spoke/providers/Microsoft.Network/virtualNetworks/spoke/subnets/routed", "dataplane": "cilium", "pluginMode": "overlay", "serviceCidr": "10.2.0.0/16", "dnsServiceIp": "10.2.0.10", "outboundType": "userDefinedRouting"}, "location": "westeurope", "apiServer": {"private": true, "privateDnsZoneId": "/subscriptions/22222222-2222-2222-2222-222222222222/resourceGroups/hub/providers/Microsoft.Network/privateDnsZones/privatelink.westeurope.azmk8s.io"}, "nodePools": {"work": {"mode": "user", "zones": ["1", "2", "3"], "vmSize": "Standard_D4s_v5", "maxSurge": "33%", "autoscaling": {"max": 20, "min": 3}}, "batch": {"mode": "user", "vmSize": "Standard_D4s_v5", "priority": "spot", "autoscaling": {"max": 50, "min": 0}}, "system": {"mode": "system", "count": 3, "zones": ["1", "2", "3"], "taints": ["CriticalAddonsOnly=true:NoSchedule"], "vmSize": "Standard_D4s_v5"}}, "monitoring": {"enabled": true, "workspaceId": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/DefaultResourceGroup-WEU/providers/Microsoft.OperationalInsights/workspaces/DefaultWorkspace-11111111-1111-1111-1111-111111111111-WEU"}, "oidcIssuer": true, "resourceGroup": "payments", "subscriptionId": "11111111-1111-1111-1111-111111111111", "upgradeChannel": "patch", "workloadIdentity": true}, "name": "private", "team": "payments", "labels": {}, "expiresAt": "2999-01-01T00:00:00.000Z", "deletionProtection": false}, "changed": [], "changes": []}
14	2025-01-01 03:33:04.652864+00	key:01941fec-7cb8-7213-abd4-4e06da68ab6a	admin	\N	515d3b29-80a2-400a-b06b-9df625cb3bda	cluster.adopt	default	01941fec-902d-7663-b29e-5c9b93996c14	adopted	01941fec-9037-7496-bf4f-cc1a620465f9	{"spec": {"name": "adopted", "team": "default", "adopt": {"resourceId": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/adopted/providers/Microsoft.ContainerService/managedClusters/adopted"}, "labels": {}, "deletionProtection": false}, "changed": [], "changes": []}
22	2025-01-01 03:33:06.687868+00	key:01941fec-7cb8-7213-abd4-4e06da68ab6a	admin	\N	91a7112a-0aaf-4a61-850a-b46495b0d138	cluster.stop	default	01941fec-903b-7044-8447-5bcfe3f28e0f	stopped	01941fec-9802-71fe-80bd-ebf1bf9c14cb	{"task": "stop", "canceled": []}
34	2025-01-01 03:33:09.471819+00	key:01941fec-7cb8-7213-abd4-4e06da68ab6a	admin	\N	6acfd220-b8ec-44d9-9eae-4663c786b2c5	cluster.update	default	01941fec-8a5a-7376-9f7c-80b5d92210ad	rolling	01941fec-a2f6-7594-b4a3-210aca103c10	{"spec": {"name": "rolling", "team": "default", "labels": {}, "selfManaged": {"tags": {}, "linux": {"adminUsername": "azureuser", "sshPublicKeys": ["ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAECAwQFBgcICQoLDA0ODxAREhMUFRYXGBkaGxwdHh8g"]}, "network": {"cidr": "10.0.0.0/16", "podCidr": "10.244.0.0/16", "subnets": {"nodes": {"cidr": "10.0.0.0/20", "type": "private"}}, "serviceCidr": "10.96.0.0/16"}, "location": "westeurope", "apiServer": {"allowedCidrs": ["203.0.113.0/24"], "loadBalancer": {"type": "public"}}, "nodePools": {"work": {"count": 1, "subnet": "nodes", "vmSize": "Standard_D8s_v5", "osDiskSizeGb": 128}}, "controlPlane": {"count": 1, "subnet": "nodes", "vmSize": "Standard_D4s_v5", "osDiskSizeGb": 128}, "resourceGroup": "rolling", "subscriptionId": "11111111-1111-1111-1111-111111111111", "kubernetesVersion": "1.34.3"}, "deletionProtection": false}, "changed": [["selfManaged", "nodePools", "work", "vmSize"]], "changes": [{"to": "Standard_D8s_v5", "from": "Standard_D4s_v5", "path": "selfManaged.nodePools.work.vmSize"}]}
35	2025-01-01 03:33:10.114852+00	key:01941fec-7cb8-7213-abd4-4e06da68ab6a	admin	\N	07b9d51b-ac70-46e1-a17a-671fcc4ccdbe	cluster.create	default	01941fec-a581-7534-810d-5c3df9c04ab0	booting	01941fec-a584-74b1-b2dd-b97fc172edc9	{"spec": {"name": "booting", "team": "default", "labels": {}, "selfManaged": {"tags": {}, "linux": {"adminUsername": "azureuser", "sshPublicKeys": ["ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAECAwQFBgcICQoLDA0ODxAREhMUFRYXGBkaGxwdHh8g"]}, "network": {"cidr": "10.0.0.0/16", "podCidr": "10.244.0.0/16", "subnets": {"nodes": {"cidr": "10.0.0.0/20", "type": "private"}}, "serviceCidr": "10.96.0.0/16"}, "location": "westeurope", "apiServer": {"allowedCidrs": ["203.0.113.0/24"], "loadBalancer": {"type": "public"}}, "nodePools": {"work": {"count": 2, "subnet": "nodes", "vmSize": "Standard_D4s_v5", "osDiskSizeGb": 128}}, "controlPlane": {"count": 1, "subnet": "nodes", "vmSize": "Standard_D4s_v5", "osDiskSizeGb": 128}, "resourceGroup": "booting", "subscriptionId": "11111111-1111-1111-1111-111111111111", "kubernetesVersion": "1.34.3"}, "deletionProtection": false}, "changed": [], "changes": []}
15	2025-01-01 03:33:04.666704+00	key:01941fec-7cb8-7213-abd4-4e06da68ab6a	admin	\N	0c201b52-8421-405f-98ea-fb3f108c3550	cluster.create	default	01941fec-9032-7108-80e0-b3476d749287	prod-1	01941fec-904a-779d-8d23-4910a30090ad	{"spec": {"aks": {"tags": {}, "network": {"plugin": "azure", "podCidr": "10.244.0.0/16", "pluginMode": "overlay", "serviceCidr": "10.0.0.0/16", "dnsServiceIp": "10.0.0.10"}, "location": "westeurope", "nodePools": {"system": {"mode": "system", "count": 3, "vmSize": "Standard_D4s_v5"}}, "resourceGroup": "prod-1", "subscriptionId": "11111111-1111-1111-1111-111111111111"}, "name": "prod-1", "team": "default", "gitops": {"platform": {"git": {"ref": {"branch": "main"}, "url": "https://git.example.com/prod-1", "timeout": "10m", "interval": "1m"}, "scope": "cluster", "locked": false, "backend": "azure", "suspend": false, "namespace": "flux-system", "readyTimeout": "25m", "kustomizations": {"apps": {"path": "./apps", "wait": true, "force": false, "prune": false, "timeout": "10m", "interval": "10m", "dependsOn": ["infra"]}, "infra": {"path": "./infra", "wait": true, "force": false, "prune": true, "timeout": "10m", "interval": "10m"}}}}, "labels": {"env": "prod"}, "deletionProtection": false}, "changed": [], "changes": []}
16	2025-01-01 03:33:04.667228+00	key:01941fec-7cb8-7213-abd4-4e06da68ab6a	admin	\N	a9957874-2dd0-4175-b748-845a39793d43	cluster.create	default	01941fec-9034-76bd-b26d-d7fdbffbac0c	staging-1	01941fec-904f-7512-aef7-25619b2a09d2	{"spec": {"aks": {"tags": {}, "network": {"plugin": "azure", "podCidr": "10.244.0.0/16", "pluginMode": "overlay", "serviceCidr": "10.0.0.0/16", "dnsServiceIp": "10.0.0.10"}, "location": "westeurope", "nodePools": {"system": {"mode": "system", "count": 3, "vmSize": "Standard_D4s_v5"}}, "resourceGroup": "staging-1", "subscriptionId": "11111111-1111-1111-1111-111111111111"}, "name": "staging-1", "team": "default", "gitops": {"platform": {"git": {"ref": {"branch": "main"}, "url": "https://git.example.com/staging-1", "timeout": "10m", "interval": "1m"}, "scope": "cluster", "locked": false, "backend": "azure", "suspend": false, "namespace": "flux-system", "readyTimeout": "25m", "kustomizations": {"apps": {"path": "./apps", "wait": true, "force": false, "prune": false, "timeout": "10m", "interval": "10m", "dependsOn": ["infra"]}, "infra": {"path": "./infra", "wait": true, "force": false, "prune": true, "timeout": "10m", "interval": "10m"}}}}, "labels": {"env": "staging"}, "deletionProtection": false}, "changed": [], "changes": []}
18	2025-01-01 03:33:04.652961+00	key:01941fec-7cb8-7213-abd4-4e06da68ab6a	admin	\N	0309dece-af7a-4f6f-bd0b-b63d668bbe3b	cluster.create	default	01941fec-9036-7791-b506-58cf863aefb9	own	01941fec-904d-72d2-8f0e-5bd020ee1ecb	{"spec": {"name": "own", "team": "default", "labels": {}, "selfManaged": {"tags": {"cost-center": "42"}, "linux": {"adminUsername": "azureuser", "sshPublicKeys": ["ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAECAwQFBgcICQoLDA0ODxAREhMUFRYXGBkaGxwdHh8g"]}, "network": {"cidr": "10.0.0.0/16", "podCidr": "10.244.0.0/16", "subnets": {"nodes": {"cidr": "10.0.0.0/20", "type": "private"}}, "serviceCidr": "10.96.0.0/16"}, "location": "westeurope", "apiServer": {"allowedCidrs": ["203.0.113.0/24"], "loadBalancer": {"type": "public"}}, "nodePools": {"work": {"count": 2, "subnet": "nodes", "vmSize": "Standard_D4s_v5", "osDiskSizeGb": 128}}, "controlPlane": {"count": 1, "subnet": "nodes", "vmSize": "Standard_D4s_v5", "osDiskSizeGb": 128}, "resourceGroup": "own", "subscriptionId": "11111111-1111-1111-1111-111111111111", "kubernetesVersion": "1.34.3"}, "deletionProtection": false}, "changed": [], "changes": []}
19	2025-01-01 03:33:04.653184+00	key:01941fec-7cb8-7213-abd4-4e06da68ab6a	admin	\N	45e9b29c-dded-488c-a447-ae90ffeccfde	cluster.create	default	01941fec-902b-7392-9658-49b6713ff9de	arc	01941fec-904c-7769-899a-346286a6f1d3	{"spec": {"name": "arc", "team": "default", "gitops": {"platform": {"git": {"ref": {"branch": "main"}, "url": "https://git.example.com/platform", "timeout": "10m", "httpsKey": "(set)", "interval": "1m", "httpsUser": "ci"}, "scope": "cluster", "locked": false, "backend": "azure", "suspend": false, "namespace": "flux-system", "readyTimeout": "25m", "kustomizations": {"apps": {"path": "./apps", "wait": true, "force": false, "prune": false, "timeout": "10m", "interval": "10m", "dependsOn": ["infra"]}, "infra": {"path": "./infra", "wait": true, "force": false, "prune": true, "timeout": "10m", "interval": "10m"}}}}, "labels": {}, "external": {"arcResourceId": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/arc/providers/Microsoft.Kubernetes/connectedClusters/arc"}, "deletionProtection": false}, "changed": [], "changes": []}
20	2025-01-01 03:33:04.653062+00	key:01941fec-7cb8-7213-abd4-4e06da68ab6a	admin	\N	dc9d0a73-9f15-46e9-9b91-7a9593401672	cluster.create	default	01941fec-9027-715d-b6a2-1022218dd1fd	external	01941fec-9059-7081-acf7-8ce8de7b1c78	{"spec": {"name": "external", "team": "default", "gitops": {"platform": {"git": {"ref": {"branch": "main"}, "url": "https://git.example.com/platform", "timeout": "10m", "httpsKey": "(set)", "interval": "1m", "httpsUser": "ci"}, "scope": "cluster", "locked": false, "backend": "native", "suspend": false, "namespace": "flux-system", "readyTimeout": "25m", "kustomizations": {"apps": {"path": "./apps", "wait": true, "force": false, "prune": false, "timeout": "10m", "interval": "10m", "dependsOn": ["infra"]}, "infra": {"path": "./infra", "wait": true, "force": false, "prune": true, "timeout": "10m", "interval": "10m"}}}}, "labels": {}, "external": {"kubeconfig": "(set)"}, "deletionProtection": false}, "changed": [], "changes": []}
21	2025-01-01 03:33:04.653297+00	key:01941fec-7cb8-7213-abd4-4e06da68ab6a	admin	\N	b1b9099b-249e-4daa-b391-621f3c47c9d1	cluster.create	default	01941fec-903b-7044-8447-5bd00b12bdf7	deleting	01941fec-905e-77ba-9059-83df65062437	{"spec": {"aks": {"tags": {}, "network": {"plugin": "azure", "podCidr": "10.244.0.0/16", "pluginMode": "overlay", "serviceCidr": "10.0.0.0/16", "dnsServiceIp": "10.0.0.10"}, "location": "westeurope", "nodePools": {"system": {"mode": "system", "count": 3, "vmSize": "Standard_D4s_v5"}}, "resourceGroup": "deleting", "subscriptionId": "11111111-1111-1111-1111-111111111111"}, "name": "deleting", "team": "default", "labels": {}, "deletionProtection": false}, "changed": [], "changes": []}
23	2025-01-01 03:33:06.937394+00	key:01941fec-7cb8-7213-abd4-4e06da68ab6a	admin	\N	7bcc072e-4af8-47e9-abdb-5099629be4f5	clusterSource.put	\N	\N	\N	\N	{"name": "gke", "team": "platform", "configConnector": {"selector": {}, "namespace": "config-control", "kubeconfig": "(set)"}}
25	2025-01-01 03:33:07.016235+00	key:01941fec-7cb8-7213-abd4-4e06da68ab6a	admin	\N	d2d7f07a-942c-4f34-89ea-4b6d47393c2c	cluster.create	default	01941fec-994a-74aa-bc23-e9d16fb6d781	failed	01941fec-994d-7212-ad87-f1282033f9b2	{"spec": {"aks": {"tags": {}, "network": {"plugin": "azure", "podCidr": "10.244.0.0/16", "pluginMode": "overlay", "serviceCidr": "10.0.0.0/16", "dnsServiceIp": "10.0.0.10"}, "location": "westeurope", "nodePools": {"system": {"mode": "system", "count": 3, "vmSize": "Standard_D4s_v5"}}, "resourceGroup": "failed", "subscriptionId": "11111111-1111-1111-1111-111111111111"}, "name": "failed", "team": "default", "labels": {}, "deletionProtection": false}, "changed": [], "changes": []}
27	2025-01-01 03:33:07.825782+00	key:01941fec-7cb8-7213-abd4-4e06da68ab6a	admin	\N	a1bf3a04-78e5-42a4-9295-dd87bd783626	gitops.apply	default	01941fec-9034-76bd-b26d-d7fdbffbac0c	staging-1	01941fec-9c91-7324-af32-9f6138588254	{"changed": [["gitops", "platform", "git", "httpsKey"], ["gitops", "platform", "git", "httpsUser"]], "changes": [{"to": "(set)", "from": null, "path": "gitops.platform.git.httpsKey"}, {"to": "ci", "from": null, "path": "gitops.platform.git.httpsUser"}], "rollout": "rotation"}
28	2025-01-01 03:33:08.213773+00	key:01941fec-7cb8-7213-abd4-4e06da68ab6a	admin	\N	37ce6f1f-51f7-46fa-ab90-ec6a2f206111	cluster.update	default	01941fec-8fff-73ea-826f-775ef6053859	upgrading	01941fec-9e06-7294-8bef-b75f428c842f	{"spec": {"aks": {"tags": {}, "network": {"plugin": "azure", "podCidr": "10.244.0.0/16", "pluginMode": "overlay", "serviceCidr": "10.0.0.0/16", "dnsServiceIp": "10.0.0.10"}, "location": "westeurope", "nodePools": {"system": {"mode": "system", "count": 3, "vmSize": "Standard_D4s_v5"}}, "resourceGroup": "upgrading", "subscriptionId": "11111111-1111-1111-1111-111111111111", "kubernetesVersion": "1.35"}, "name": "upgrading", "team": "default", "labels": {}, "deletionProtection": false}, "changed": [["aks", "kubernetesVersion"]], "changes": [{"to": "1.35", "from": "1.33", "path": "aks.kubernetesVersion"}]}
29	2025-01-01 03:33:08.340492+00	key:01941fec-7cb8-7213-abd4-4e06da68ab6a	admin	\N	55767d09-82b6-4757-bc82-a2b7a8598e28	cluster.update	default	01941fec-8fff-73ea-826f-775ef6053859	upgrading	01941fec-9e86-7198-b625-c56b0217d8c5	{"spec": {"aks": {"tags": {"queued": "behind"}, "network": {"plugin": "azure", "podCidr": "10.244.0.0/16", "pluginMode": "overlay", "serviceCidr": "10.0.0.0/16", "dnsServiceIp": "10.0.0.10"}, "location": "westeurope", "nodePools": {"system": {"mode": "system", "count": 3, "vmSize": "Standard_D4s_v5"}}, "resourceGroup": "upgrading", "subscriptionId": "11111111-1111-1111-1111-111111111111", "kubernetesVersion": "1.35"}, "name": "upgrading", "team": "default", "labels": {}, "deletionProtection": false}, "changed": [["aks", "tags", "queued"]], "changes": [{"to": "behind", "from": null, "path": "aks.tags.queued"}]}
30	2025-01-01 03:33:08.382233+00	key:01941fec-7cb8-7213-abd4-4e06da68ab6a	admin	\N	c15fd76e-7595-42b9-8993-2012c05369b0	cluster.create	default	01941fec-9ea3-7271-95e3-7cb627fd25e7	creating	01941fec-9eb1-738b-a1c2-c870f390d1b8	{"spec": {"aks": {"tags": {}, "network": {"plugin": "azure", "podCidr": "10.244.0.0/16", "pluginMode": "overlay", "serviceCidr": "10.0.0.0/16", "dnsServiceIp": "10.0.0.10"}, "location": "westeurope", "nodePools": {"system": {"mode": "system", "count": 3, "vmSize": "Standard_D4s_v5"}}, "resourceGroup": "creating", "subscriptionId": "11111111-1111-1111-1111-111111111111"}, "name": "creating", "team": "default", "gitops": {"platform": {"git": {"ref": {"branch": "main"}, "url": "https://git.example.com/creating", "timeout": "10m", "interval": "1m"}, "scope": "cluster", "locked": false, "backend": "azure", "suspend": false, "namespace": "flux-system", "readyTimeout": "25m", "kustomizations": {"apps": {"path": "./apps", "wait": true, "force": false, "prune": false, "timeout": "10m", "interval": "10m", "dependsOn": ["infra"]}, "infra": {"path": "./infra", "wait": true, "force": false, "prune": true, "timeout": "10m", "interval": "10m"}}}}, "labels": {"env": "creating"}, "deletionProtection": false}, "changed": [], "changes": []}
33	2025-01-01 03:33:09.173436+00	key:01941fec-7cb8-7213-abd4-4e06da68ab6a	admin	\N	21c0bdbf-fffe-4d10-922c-8160b2ae638d	cluster.update	default	01941fec-9036-7791-b506-58cf863aefb9	own	01941fec-a1d1-75b9-921d-5c165cb7b250	{"spec": {"name": "own", "team": "default", "labels": {}, "selfManaged": {"tags": {"cost-center": "42"}, "linux": {"adminUsername": "azureuser", "sshPublicKeys": ["ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAECAwQFBgcICQoLDA0ODxAREhMUFRYXGBkaGxwdHh8g"]}, "network": {"cidr": "10.0.0.0/16", "podCidr": "10.244.0.0/16", "subnets": {"nodes": {"cidr": "10.0.0.0/20", "type": "private"}}, "serviceCidr": "10.96.0.0/16"}, "location": "westeurope", "apiServer": {"allowedCidrs": ["203.0.113.0/24"], "loadBalancer": {"type": "public"}}, "nodePools": {"work": {"count": 1, "subnet": "nodes", "vmSize": "Standard_D4s_v5", "osDiskSizeGb": 128}}, "controlPlane": {"count": 1, "subnet": "nodes", "vmSize": "Standard_D4s_v5", "osDiskSizeGb": 128}, "resourceGroup": "own", "subscriptionId": "11111111-1111-1111-1111-111111111111", "kubernetesVersion": "1.34.3"}, "deletionProtection": false}, "changed": [["selfManaged", "nodePools", "work", "count"]], "changes": [{"to": 1, "from": 2, "path": "selfManaged.nodePools.work.count"}]}
31	2025-01-01 03:33:08.568757+00	key:01941fec-7cb8-7213-abd4-4e06da68ab6a	admin	\N	41dc2abf-1393-4c51-a888-645a2f8e6ba8	cluster.update	default	01941fec-901a-7184-82a5-d3c78ee94536	replacing	01941fec-9f6e-774c-8e55-b83b67b85570	{"spec": {"aks": {"tags": {}, "network": {"plugin": "azure", "podCidr": "10.244.0.0/16", "pluginMode": "overlay", "serviceCidr": "10.0.0.0/16", "dnsServiceIp": "10.0.0.10"}, "location": "westeurope", "nodePools": {"system": {"mode": "system", "count": 3, "vmSize": "Standard_D8s_v5"}}, "resourceGroup": "replacing", "subscriptionId": "11111111-1111-1111-1111-111111111111", "kubernetesVersion": "1.33"}, "name": "replacing", "team": "default", "labels": {}, "deletionProtection": false}, "changed": [["aks", "nodePools", "system", "vmSize"]], "changes": [{"to": "Standard_D8s_v5", "from": "Standard_D4s_v5", "path": "aks.nodePools.system.vmSize"}]}
32	2025-01-01 03:33:09.065003+00	key:01941fec-7cb8-7213-abd4-4e06da68ab6a	admin	\N	8a9c421a-a64f-4612-bfa0-183a7e6a739c	cluster.delete	default	01941fec-903b-7044-8447-5bd00b12bdf7	deleting	01941fec-a150-71c2-8f99-ff64585085bc	{"spec": {"aks": {"tags": {}, "network": {"plugin": "azure", "podCidr": "10.244.0.0/16", "pluginMode": "overlay", "serviceCidr": "10.0.0.0/16", "dnsServiceIp": "10.0.0.10"}, "location": "westeurope", "nodePools": {"system": {"mode": "system", "count": 3, "vmSize": "Standard_D4s_v5"}}, "resourceGroup": "deleting", "subscriptionId": "11111111-1111-1111-1111-111111111111", "kubernetesVersion": "1.33"}, "name": "deleting", "team": "default", "labels": {}, "deletionProtection": false}, "task": "delete", "canceled": []}
36	2025-01-01 03:33:11.532763+00	key:01941fec-7cb8-7213-abd4-4e06da68ab6a	admin	\N	5976cd57-4e39-4897-a663-b2c393975a79	gitops.apply	default	01941fec-9027-715d-b6a2-1022218dd1fd	external	01941fec-ab19-773b-aaea-cf2cf0810ad7	{"path": "gitops.platform", "spec": {"git": {"ref": {"branch": "next"}, "url": "https://git.example.com/platform", "timeout": "10m", "httpsKey": "(set)", "interval": "1m", "httpsUser": "ci"}, "scope": "cluster", "locked": false, "backend": "native", "suspend": false, "namespace": "flux-system", "readyTimeout": "25m", "kustomizations": {"apps": {"path": "./apps", "wait": true, "force": false, "prune": false, "timeout": "10m", "interval": "10m", "dependsOn": ["infra"]}, "infra": {"path": "./infra", "wait": true, "force": false, "prune": true, "timeout": "10m", "interval": "10m"}}}, "changed": [["gitops", "platform", "git", "ref", "branch"]], "changes": [{"to": "next", "from": "main", "path": "gitops.platform.git.ref.branch"}]}
37	2025-01-01 03:33:11.922051+00	key:01941fec-7cb8-7213-abd4-4e06da68ab6a	admin	\N	3657b44d-6fd3-4b26-82e2-a7368d907e78	cluster.create	default	01941fec-ac7a-702b-9f2f-89855421ad25	in-doubt	01941fec-ac8b-7208-b6e7-43635cbc7ea1	{"spec": {"aks": {"tags": {}, "network": {"plugin": "azure", "podCidr": "10.244.0.0/16", "pluginMode": "overlay", "serviceCidr": "10.0.0.0/16", "dnsServiceIp": "10.0.0.10"}, "location": "westeurope", "nodePools": {"system": {"mode": "system", "count": 3, "vmSize": "Standard_D4s_v5"}}, "resourceGroup": "in-doubt", "subscriptionId": "11111111-1111-1111-1111-111111111111"}, "name": "in-doubt", "team": "default", "labels": {}, "deletionProtection": false}, "changed": [], "changes": []}
\.


--
-- Data for Name: azure_budget; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.azure_budget (bucket, full_at, blocked_until) FROM stdin;
put /subscriptions/11111111-1111-1111-1111-111111111111/resourcegroups/deleting/providers/microsoft.containerservice/managedclusters/deleting	2025-01-01 03:33:05.198976+00	2025-01-01 03:33:05.123976+00
get /subscriptions/11111111-1111-1111-1111-111111111111/resourcegroups/failed/providers/microsoft.containerservice/managedclusters/failed	2025-01-01 03:33:07.747772+00	2025-01-01 03:33:07.038228+00
get /subscriptions/11111111-1111-1111-1111-111111111111/resourcegroups/adopted/providers/microsoft.containerservice/managedclusters/adopted	2025-01-01 03:33:04.949821+00	2025-01-01 03:33:04.849624+00
deletes 11111111-1111-1111-1111-111111111111	2025-01-01 03:33:09.1174+00	2025-01-01 03:33:01.404717+00
get /subscriptions/11111111-1111-1111-1111-111111111111/resourcegroups/deleting/providers/microsoft.containerservice/managedclusters/deleting	2025-01-01 03:33:09.11899+00	2025-01-01 03:33:04.921214+00
put /subscriptions/11111111-1111-1111-1111-111111111111/resourcegroups/stopped/providers/microsoft.containerservice/managedclusters/stopped	2025-01-01 03:33:05.238191+00	2025-01-01 03:33:05.163191+00
get /subscriptions/11111111-1111-1111-1111-111111111111/resourcegroups/staging-1/providers/microsoft.containerservice/managedclusters/staging-1	2025-01-01 03:33:07.875795+00	2025-01-01 03:33:04.8326+00
put /subscriptions/11111111-1111-1111-1111-111111111111/resourcegroups/replacing/providers/microsoft.containerservice/managedclusters/replacing	2025-01-01 03:33:05.038262+00	2025-01-01 03:33:04.963262+00
put /subscriptions/11111111-1111-1111-1111-111111111111/resourcegroups/ordered/providers/microsoft.containerservice/managedclusters/ordered	2025-01-01 03:33:02.158689+00	2025-01-01 03:33:02.083689+00
put /subscriptions/11111111-1111-1111-1111-111111111111/resourcegroups/upgrading/providers/microsoft.containerservice/managedclusters/upgrading	2025-01-01 03:33:08.362974+00	2025-01-01 03:33:04.846515+00
put /subscriptions/11111111-1111-1111-1111-111111111111/resourcegroups/payments/providers/microsoft.containerservice/managedclusters/private	2025-01-01 03:33:05.79703+00	2025-01-01 03:33:05.72203+00
put /subscriptions/11111111-1111-1111-1111-111111111111/resourcegroups/in-doubt/providers/microsoft.containerservice/managedclusters/in-doubt	2025-01-01 03:33:12.230835+00	2025-01-01 03:33:12.155835+00
put /subscriptions/11111111-1111-1111-1111-111111111111/resourcegroups/prod-1/providers/microsoft.containerservice/managedclusters/prod-1	2025-01-01 03:33:05.057856+00	2025-01-01 03:33:04.982856+00
put /subscriptions/11111111-1111-1111-1111-111111111111/resourcegroups/replacing/providers/microsoft.containerservice/managedclusters/replacing/agentpools/tmp1c3daa3c	2025-01-01 03:33:08.741188+00	2025-01-01 03:33:08.666188+00
get /subscriptions/11111111-1111-1111-1111-111111111111/resourcegroups/upgrading/providers/microsoft.containerservice/managedclusters/upgrading	2025-01-01 03:33:08.290295+00	2025-01-01 03:33:04.704371+00
puts 11111111-1111-1111-1111-111111111111	2025-01-01 03:33:12.162994+00	2025-01-01 03:33:02.08409+00
get /subscriptions/11111111-1111-1111-1111-111111111111/resourcegroups/prod-1/providers/microsoft.containerservice/managedclusters/prod-1	2025-01-01 03:33:04.997503+00	2025-01-01 03:33:04.765359+00
writes 11111111-1111-1111-1111-111111111111	2025-01-01 03:33:12.164671+00	2025-01-01 03:33:00.200662+00
put /subscriptions/11111111-1111-1111-1111-111111111111/resourcegroups/staging-1/providers/microsoft.containerservice/managedclusters/staging-1	2025-01-01 03:33:05.077425+00	2025-01-01 03:33:05.002425+00
get /subscriptions/11111111-1111-1111-1111-111111111111/resourcegroups/replacing/providers/microsoft.containerservice/managedclusters/replacing	2025-01-01 03:33:09.009841+00	2025-01-01 03:33:04.754557+00
put /subscriptions/11111111-1111-1111-1111-111111111111/resourcegroups/creating/providers/microsoft.containerservice/managedclusters/creating	2025-01-01 03:33:08.576428+00	2025-01-01 03:33:08.501428+00
get /subscriptions/11111111-1111-1111-1111-111111111111/resourcegroups/payments/providers/microsoft.containerservice/managedclusters/private	2025-01-01 03:33:05.735995+00	2025-01-01 03:33:04.77923+00
writes 22222222-2222-2222-2222-222222222222	2025-01-01 03:33:05.245495+00	2025-01-01 03:33:05.24537+00
reads 22222222-2222-2222-2222-222222222222	2025-01-01 03:33:05.245964+00	2025-01-01 03:33:04.866395+00
get /subscriptions/11111111-1111-1111-1111-111111111111/resourcegroups/stopped/providers/microsoft.containerservice/managedclusters/stopped	2025-01-01 03:33:06.871138+00	2025-01-01 03:33:04.954372+00
status 11111111-1111-1111-1111-111111111111 westeurope	2025-01-01 03:33:11.77969+00	2025-01-01 03:33:05.881322+00
get /subscriptions/11111111-1111-1111-1111-111111111111/resourcegroups/creating/providers/microsoft.containerservice/managedclusters/creating	2025-01-01 03:33:08.503826+00	2025-01-01 03:33:08.428+00
get /subscriptions/11111111-1111-1111-1111-111111111111/resourcegroups/ordered/providers/microsoft.containerservice/managedclusters/ordered	2025-01-01 03:33:03.130395+00	2025-01-01 03:33:02.029214+00
get /subscriptions/11111111-1111-1111-1111-111111111111/resourcegroups/in-doubt/providers/microsoft.containerservice/managedclusters/in-doubt	2025-01-01 03:33:12.16803+00	2025-01-01 03:33:12.008583+00
other 11111111-1111-1111-1111-111111111111	2025-01-01 03:33:12.059935+00	2025-01-01 03:33:00.181443+00
list /subscriptions/11111111-1111-1111-1111-111111111111	2025-01-01 03:33:12.200203+00	2025-01-01 03:33:02.108058+00
reads 11111111-1111-1111-1111-111111111111	2025-01-01 03:33:12.21006+00	2025-01-01 03:33:00.023079+00
put /subscriptions/11111111-1111-1111-1111-111111111111/resourcegroups/failed/providers/microsoft.containerservice/managedclusters/failed	2025-01-01 03:33:07.144668+00	2025-01-01 03:33:07.069668+00
\.


--
-- Data for Name: azure_sweeps; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.azure_sweeps (subscription, due_at, pages) FROM stdin;
11111111-1111-1111-1111-111111111111	2025-01-01 03:33:20.194998+00	1
\.


--
-- Data for Name: azure_watches; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.azure_watches (resource_key, subscription, watcher, since, ripe_at, renewed_at, sighting, resource, seen_at) FROM stdin;
/subscriptions/11111111-1111-1111-1111-111111111111/resourcegroups/creating/providers/microsoft.containerservice/managedclusters/creating	11111111-1111-1111-1111-111111111111	01941fec-9eb1-738b-a1c2-c870f390d1b8	2025-01-01 03:33:08.52096+00	2025-01-01 03:33:08.64096+00	2025-01-01 03:33:12.16464+00	busy	\N	2025-01-01 03:33:12.184243+00
/subscriptions/11111111-1111-1111-1111-111111111111/resourcegroups/deleting/providers/microsoft.containerservice/managedclusters/deleting	11111111-1111-1111-1111-111111111111	01941fec-a150-71c2-8f99-ff64585085bc	2025-01-01 03:33:09.144577+00	2025-01-01 03:33:09.144577+00	2025-01-01 03:33:12.147644+00	busy	\N	2025-01-01 03:33:12.184243+00
/subscriptions/11111111-1111-1111-1111-111111111111/resourcegroups/replacing/providers/microsoft.containerservice/managedclusters/replacing	11111111-1111-1111-1111-111111111111	01941fec-9f6e-774c-8e55-b83b67b85570	2025-01-01 03:33:09.034693+00	2025-01-01 03:33:09.034693+00	2025-01-01 03:33:12.210783+00	busy	\N	2025-01-01 03:33:12.184243+00
/subscriptions/11111111-1111-1111-1111-111111111111/resourcegroups/upgrading/providers/microsoft.containerservice/managedclusters/upgrading	11111111-1111-1111-1111-111111111111	01941fec-9e06-7294-8bef-b75f428c842f	2025-01-01 03:33:08.310468+00	2025-01-01 03:33:08.310468+00	2025-01-01 03:33:12.192006+00	busy	\N	2025-01-01 03:33:12.184243+00
\.


--
-- Data for Name: cluster_changes; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.cluster_changes (cluster_id, is_deletion, made_by, made_at) FROM stdin;
01941fec-7d8c-75d2-a98f-ec9bc01a7434	f	773	2025-01-01 03:32:59.940032+00
01941fec-7d8c-75d2-a98f-ec9bc01a7434	f	1041	2025-01-01 03:33:01.301895+00
01941fec-7d8c-75d2-a98f-ec9bc01a7434	t	1204	2025-01-01 03:33:01.910284+00
01941fec-85a1-70f6-bf83-22795bab7786	f	1207	2025-01-01 03:33:01.995328+00
01941fec-85a1-70f6-bf83-22795bab7786	f	1411	2025-01-01 03:33:02.478102+00
01941fec-85a1-70f6-bf83-22795bab7786	f	1467	2025-01-01 03:33:02.676849+00
01941fec-85a1-70f6-bf83-22795bab7786	f	1506	2025-01-01 03:33:03.030303+00
01941fec-8a5a-7376-9f7c-80b5d92210ad	f	1522	2025-01-01 03:33:03.20156+00
01941fec-8a5a-7376-9f7c-80b5d92210ad	f	1759	2025-01-01 03:33:04.222346+00
01941fec-8fff-73ea-826f-775ef6053859	f	1765	2025-01-01 03:33:04.641157+00
01941fec-901a-7184-82a5-d3c78ee94536	f	1766	2025-01-01 03:33:04.667975+00
01941fec-902e-7363-8add-1886560e6594	f	1769	2025-01-01 03:33:04.69179+00
01941fec-902d-7663-b29e-5c9b93996c14	f	1771	2025-01-01 03:33:04.693884+00
01941fec-902b-7392-9658-49b6713ff9de	f	1767	2025-01-01 03:33:04.695286+00
01941fec-9032-7108-80e0-b3476d749287	f	1772	2025-01-01 03:33:04.697979+00
01941fec-9036-7791-b506-58cf863aefb9	f	1775	2025-01-01 03:33:04.702065+00
01941fec-9034-76bd-b26d-d7fdbffbac0c	f	1773	2025-01-01 03:33:04.705656+00
01941fec-903b-7044-8447-5bcfe3f28e0f	f	1774	2025-01-01 03:33:04.70706+00
01941fec-9027-715d-b6a2-1022218dd1fd	f	1768	2025-01-01 03:33:04.711626+00
01941fec-903b-7044-8447-5bd00b12bdf7	f	1779	2025-01-01 03:33:04.721657+00
01941fec-9027-715d-b6a2-1022218dd1fd	f	1885	2025-01-01 03:33:04.9599+00
01941fec-902b-7392-9658-49b6713ff9de	f	1893	2025-01-01 03:33:04.980719+00
01941fec-902d-7663-b29e-5c9b93996c14	f	1912	2025-01-01 03:33:05.004189+00
01941fec-902d-7663-b29e-5c9b93996c14	f	1912	2025-01-01 03:33:05.077622+00
01941fec-8fff-73ea-826f-775ef6053859	f	2017	2025-01-01 03:33:05.211338+00
01941fec-8fff-73ea-826f-775ef6053859	f	2073	2025-01-01 03:33:05.296648+00
01941fec-901a-7184-82a5-d3c78ee94536	f	2123	2025-01-01 03:33:05.407322+00
01941fec-901a-7184-82a5-d3c78ee94536	f	2154	2025-01-01 03:33:05.466248+00
01941fec-9032-7108-80e0-b3476d749287	f	2162	2025-01-01 03:33:05.481593+00
01941fec-903b-7044-8447-5bd00b12bdf7	f	2203	2025-01-01 03:33:05.571863+00
01941fec-9034-76bd-b26d-d7fdbffbac0c	f	2218	2025-01-01 03:33:05.606594+00
01941fec-903b-7044-8447-5bd00b12bdf7	f	2226	2025-01-01 03:33:05.639427+00
01941fec-9032-7108-80e0-b3476d749287	f	2381	2025-01-01 03:33:05.908993+00
01941fec-903b-7044-8447-5bcfe3f28e0f	f	2386	2025-01-01 03:33:05.920464+00
01941fec-903b-7044-8447-5bcfe3f28e0f	f	2406	2025-01-01 03:33:05.9564+00
01941fec-9034-76bd-b26d-d7fdbffbac0c	f	2414	2025-01-01 03:33:05.98444+00
01941fec-902e-7363-8add-1886560e6594	f	2534	2025-01-01 03:33:06.268684+00
01941fec-902e-7363-8add-1886560e6594	f	2555	2025-01-01 03:33:06.338099+00
01941fec-9036-7791-b506-58cf863aefb9	f	2618	2025-01-01 03:33:06.661538+00
01941fec-903b-7044-8447-5bcfe3f28e0f	f	2704	2025-01-01 03:33:06.874569+00
966ba0f9-788d-890c-8a19-8de03e8ff1a1	f	2713	2025-01-01 03:33:06.966739+00
966ba0f9-788d-890c-8a19-8de03e8ff1a1	f	2715	2025-01-01 03:33:06.990754+00
01941fec-994a-74aa-bc23-e9d16fb6d781	f	2717	2025-01-01 03:33:07.020213+00
01941fec-994a-74aa-bc23-e9d16fb6d781	f	2984	2025-01-01 03:33:07.770389+00
01941fec-9034-76bd-b26d-d7fdbffbac0c	f	2993	2025-01-01 03:33:07.855581+00
01941fec-8fff-73ea-826f-775ef6053859	f	3056	2025-01-01 03:33:08.230013+00
01941fec-8fff-73ea-826f-775ef6053859	f	3092	2025-01-01 03:33:08.357443+00
01941fec-9ea3-7271-95e3-7cb627fd25e7	f	3103	2025-01-01 03:33:08.390297+00
01941fec-901a-7184-82a5-d3c78ee94536	f	3184	2025-01-01 03:33:08.590083+00
01941fec-9036-7791-b506-58cf863aefb9	f	3452	2025-01-01 03:33:09.199794+00
01941fec-8a5a-7376-9f7c-80b5d92210ad	f	3583	2025-01-01 03:33:09.492525+00
01941fec-a581-7534-810d-5c3df9c04ab0	f	3877	2025-01-01 03:33:10.147257+00
01941fec-9027-715d-b6a2-1022218dd1fd	f	4569	2025-01-01 03:33:11.573614+00
01941fec-ac7a-702b-9f2f-89855421ad25	f	4761	2025-01-01 03:33:11.941356+00
\.


--
-- Data for Name: cluster_listings; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.cluster_listings (id, name, name_suffixes, team, labels, template, location, expires_at, idle_phase, is_drifted, support, version, nodes, cost, billed_at, price_due_at) FROM stdin;
01941fec-85a1-70f6-bf83-22795bab7786	ordered	'd' 'dered' 'ed' 'ered' 'ordered' 'rdered' 'red'	default	{"patched": "weekly"}	standard	westeurope	never	ready	f	supported	4297129989	1	18790	2025-01-01 03:33:02.684864+00	2025-01-01 15:33:03.96104+00
01941fec-902b-7392-9658-49b6713ff9de	arc	'arc' 'c' 'rc'	default	{}	\N		never	ready	f	\N	4297261061	0	-1	\N	\N
01941fec-9034-76bd-b26d-d7fdbffbac0c	staging-1	'-1' '1' 'aging-1' 'g-1' 'ging-1' 'ing-1' 'ng-1' 'staging-1' 'taging-1'	default	{"env": "staging"}	\N	westeurope	never	ready	f	supported	4297129989	3	51990	2025-01-01 03:33:06.006196+00	2025-01-01 15:33:08.019195+00
01941fec-902e-7363-8add-1886560e6594	private	'ate' 'e' 'ivate' 'private' 'rivate' 'te' 'vate'	payments	{}	\N	westeurope	2999-01-01T00:00:00.000Z	ready	f	supported	4297129989	6	635100	2025-01-01 03:33:06.351451+00	2025-01-01 15:33:08.019195+00
01941fec-902d-7663-b29e-5c9b93996c14	adopted	'adopted' 'd' 'dopted' 'ed' 'opted' 'pted' 'ted'	default	{}	\N	westeurope	never	ready	f	supported	4297129989	2	35390	2025-01-01 03:33:05.290525+00	2025-01-01 15:33:05.994888+00
966ba0f9-788d-890c-8a19-8de03e8ff1a1	found.gke	'.gke' 'd.gke' 'e' 'found.gke' 'gke' 'ke' 'nd.gke' 'ound.gke' 'und.gke'	platform	{"cloud": "google"}	\N		never	failed	f	\N	0	0	-1	\N	\N
01941fec-903b-7044-8447-5bcfe3f28e0f	stopped	'd' 'ed' 'opped' 'ped' 'pped' 'stopped' 'topped'	default	{}	\N	westeurope	never	stopped	f	supported	4297129989	0	2190	2025-01-01 03:33:06.897853+00	2025-01-01 15:33:08.019195+00
01941fec-994a-74aa-bc23-e9d16fb6d781	failed	'ailed' 'd' 'ed' 'failed' 'iled' 'led'	default	{}	\N	westeurope	never	failed	f	supported	4297129989	3	51990	2025-01-01 03:33:07.776138+00	2025-01-01 15:33:08.019195+00
01941fec-8fff-73ea-826f-775ef6053859	upgrading	'ading' 'ding' 'g' 'grading' 'ing' 'ng' 'pgrading' 'rading' 'upgrading'	default	{}	\N	westeurope	never	ready	f	supported	4297129989	3	51990	2025-01-01 03:33:05.361449+00	2025-01-01 15:33:05.994888+00
01941fec-9036-7791-b506-58cf863aefb9	own	'n' 'own' 'wn'	default	{}	\N	westeurope	never	ready	f	\N	4297195523	2	55640	2025-01-01 03:33:06.67725+00	2025-01-01 15:33:08.019195+00
01941fec-8a5a-7376-9f7c-80b5d92210ad	rolling	'g' 'ing' 'ling' 'lling' 'ng' 'olling' 'rolling'	default	{}	\N	westeurope	never	ready	f	\N	4297195523	1	39040	2025-01-01 03:33:04.248321+00	2025-01-01 15:33:05.994888+00
01941fec-a581-7534-810d-5c3df9c04ab0	booting	'booting' 'g' 'ing' 'ng' 'ooting' 'oting' 'ting'	default	{}	\N	westeurope	never	failed	f	\N	0	0	-1	\N	\N
01941fec-9027-715d-b6a2-1022218dd1fd	external	'al' 'ernal' 'external' 'l' 'nal' 'rnal' 'ternal' 'xternal'	default	{}	\N		never	ready	f	\N	4297129989	0	-1	\N	\N
01941fec-903b-7044-8447-5bd00b12bdf7	deleting	'deleting' 'eleting' 'eting' 'g' 'ing' 'leting' 'ng' 'ting'	default	{}	\N	westeurope	never	ready	f	supported	4297129989	3	51990	2025-01-01 03:33:05.689097+00	2025-01-01 15:33:05.994888+00
01941fec-9032-7108-80e0-b3476d749287	prod-1	'-1' '1' 'd-1' 'od-1' 'prod-1' 'rod-1'	default	{"env": "prod"}	\N	westeurope	never	ready	f	supported	4297129989	3	51990	2025-01-01 03:33:05.945298+00	2025-01-01 15:33:05.994888+00
01941fec-9ea3-7271-95e3-7cb627fd25e7	creating	'ating' 'creating' 'eating' 'g' 'ing' 'ng' 'reating' 'ting'	default	{"env": "creating"}	\N	westeurope	never	failed	f	\N	0	0	-1	\N	\N
01941fec-901a-7184-82a5-d3c78ee94536	replacing	'acing' 'cing' 'eplacing' 'g' 'ing' 'lacing' 'ng' 'placing' 'replacing'	default	{}	\N	westeurope	never	ready	f	supported	4297129989	3	51990	2025-01-01 03:33:05.4952+00	2025-01-01 15:33:05.994888+00
01941fec-ac7a-702b-9f2f-89855421ad25	in-doubt	'-doubt' 'bt' 'doubt' 'in-doubt' 'n-doubt' 'oubt' 't' 'ubt'	default	{}	\N	westeurope	never	failed	f	\N	0	0	-1	\N	\N
\.


--
-- Data for Name: cluster_sources; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.cluster_sources (id, name, spec, secrets, generation, due_at, listed_at, problem, warnings, format) FROM stdin;
01941fec-98fc-73c8-be1e-617bbbe38bdb	gke	{"name": "gke", "team": "platform", "configConnector": {"selector": {}, "namespace": "config-control", "kubeconfig": "(set)"}}	[{"id": "01941fec-98fc-73c8-be1e-617cda688c5c", "path": ["configConnector", "kubeconfig"], "recipient": ""}]	1	2025-01-01 03:34:07.033677+00	2025-01-01 03:33:07.036221+00	\N	{}	2
\.


--
-- Data for Name: clusters; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.clusters (id, name, team, spec, secrets, generation, resource_key, owned, aks, observed, observed_at, gitops, self_managed, problem, visited_at, route_digest, expiry_noticed, expiry_acted, drift_noticed, idle_phase, created_at, format, declared_gitops, unmanaged_gitops, flux_extension, flux_inspected_at, own_paths, power_due_at, bill, region, support, upgrades, assessed_with, problem_job, running_version, node_count) FROM stdin;
01941fec-903b-7044-8447-5bd00b12bdf7	deleting	default	{"aks": {"tags": {}, "network": {"plugin": "azure", "podCidr": "10.244.0.0/16", "pluginMode": "overlay", "serviceCidr": "10.0.0.0/16", "dnsServiceIp": "10.0.0.10"}, "location": "westeurope", "nodePools": {"system": {"mode": "system", "count": 3, "vmSize": "Standard_D4s_v5"}}, "resourceGroup": "deleting", "subscriptionId": "11111111-1111-1111-1111-111111111111", "kubernetesVersion": "1.33"}, "name": "deleting", "team": "default", "labels": {}, "deletionProtection": false}	[]	2	/subscriptions/11111111-1111-1111-1111-111111111111/resourcegroups/deleting/providers/microsoft.containerservice/managedclusters/deleting	t	{}	{"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourcegroups/deleting/providers/Microsoft.ContainerService/managedClusters/deleting", "sku": {"name": "Base", "tier": "Free"}, "eTag": "80113a7a-e0dd-4beb-82d5-14f5bfd46fb0", "kind": "Base", "name": "deleting", "tags": {"fleetyard-cluster-id": "01941fec-903b-7044-8447-5bd00b12bdf7"}, "type": "Microsoft.ContainerService/ManagedClusters", "identity": {"type": "SystemAssigned", "tenantId": "00000000-0000-0000-0000-000000000000", "principalId": "2aa41a37-1abc-46ad-b6c5-8240dc3fa3be"}, "location": "westeurope", "properties": {"fqdn": "deleting-39ba510e.hcp.westeurope.azmk8s.invalid", "dnsPrefix": "deleting", "enableRBAC": true, "powerState": {"code": "Running"}, "resourceUID": "e14d4dc1a221eb4c58a6627f", "supportPlan": "KubernetesOfficial", "maxAgentPools": 100, "metricsProfile": {"costAnalysis": {"enabled": false}}, "networkProfile": {"podCidr": "10.244.0.0/16", "podCidrs": ["10.244.0.0/16"], "ipFamilies": ["IPv4"], "serviceCidr": "10.0.0.0/16", "dnsServiceIP": "10.0.0.10", "outboundType": "loadBalancer", "serviceCidrs": ["10.0.0.0/16"], "networkPlugin": "azure", "networkPolicy": "none", "loadBalancerSku": "standard", "networkDataplane": "azure", "networkPluginMode": "overlay", "loadBalancerProfile": {"backendPoolType": "nodeIPConfiguration", "managedOutboundIPs": {"count": 1}, "effectiveOutboundIPs": [{"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/MC_deleting_deleting_westeurope/providers/Microsoft.Network/publicIPAddresses/outbound"}]}}, "storageProfile": {"diskCSIDriver": {"enabled": true}, "fileCSIDriver": {"enabled": true}, "snapshotController": {"enabled": true}}, "windowsProfile": {"adminUsername": "azureuser", "enableCSIProxy": true}, "identityProfile": {"kubeletidentity": {"clientId": "ea2271c8-1290-4d2b-86cf-4ddd84d1271f", "objectId": "bac2b475-61c7-463b-bd06-406807e8f319", "resourceId": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/MC_deleting_deleting_westeurope/providers/Microsoft.ManagedIdentity/userAssignedIdentities/deleting-agentpool"}}, "securityProfile": {}, "agentPoolProfiles": [{"eTag": "38f667d2-f8d8-4abf-aa30-d1c70da348be", "mode": "System", "name": "system", "type": "VirtualMachineScaleSets", "count": 3, "osSKU": "Ubuntu", "osType": "Linux", "vmSize": "Standard_D4s_v5", "maxPods": 250, "enableFIPS": false, "osDiskType": "Managed", "powerState": {"code": "Running"}, "osDiskSizeGB": 128, "scaleDownMode": "Delete", "kubeletDiskType": "OS", "upgradeSettings": {"maxSurge": "10%", "maxUnavailable": "0"}, "nodeImageVersion": "AKSUbuntu-2204gen2containerd-202601.07.0", "enableAutoScaling": false, "provisioningState": "Succeeded", "orchestratorVersion": "1.33", "enableEncryptionAtHost": false, "currentOrchestratorVersion": "1.33.5"}], "kubernetesVersion": "1.33", "nodeResourceGroup": "MC_deleting_deleting_westeurope", "oidcIssuerProfile": {"enabled": false}, "provisioningState": "Succeeded", "autoUpgradeProfile": {"nodeOSUpgradeChannel": "NodeImage"}, "disableLocalAccounts": false, "nodeProvisioningProfile": {"mode": "Manual", "defaultNodePools": "Auto"}, "servicePrincipalProfile": {"clientId": "msi"}, "currentKubernetesVersion": "1.33.5", "workloadAutoScalerProfile": {}}}	2025-01-01 03:33:09.122862+00	{}	{}	\N	2025-01-01 03:33:04.653297+00	\N	\N	\N	[]	ready	2025-01-01 03:33:04.653297+00	2	[]	[]	{}	1970-01-01 00:00:00+00	[]	\N	[{"max": 1, "min": 1, "item": "loadBalancer", "location": "westeurope"}, {"max": 1, "min": 1, "item": "publicAddress", "location": "westeurope"}, {"max": 3, "min": 3, "item": {"machine": {"size": "Standard_D4s_v5", "spot": false, "windows": false}}, "location": "westeurope"}, {"max": 3, "min": 3, "item": {"disk": {"kind": "premiumSsd", "tier": 10}}, "location": "westeurope"}]	11111111-1111-1111-1111-111111111111/westeurope	{"state": "supported", "endsAt": "2026-07-31T23:59:59.000Z", "version": "1.33", "longTerm": false}	["1.34.2", "1.35.1"]	\N	\N	1.33.5	3
01941fec-9032-7108-80e0-b3476d749287	prod-1	default	{"aks": {"tags": {}, "network": {"plugin": "azure", "podCidr": "10.244.0.0/16", "pluginMode": "overlay", "serviceCidr": "10.0.0.0/16", "dnsServiceIp": "10.0.0.10"}, "location": "westeurope", "nodePools": {"system": {"mode": "system", "count": 3, "vmSize": "Standard_D4s_v5"}}, "resourceGroup": "prod-1", "subscriptionId": "11111111-1111-1111-1111-111111111111", "kubernetesVersion": "1.33"}, "name": "prod-1", "team": "default", "gitops": {"platform": {"git": {"ref": {"branch": "main"}, "url": "https://git.example.com/prod-1", "timeout": "10m", "interval": "1m"}, "scope": "cluster", "locked": false, "backend": "azure", "suspend": false, "namespace": "flux-system", "readyTimeout": "25m", "kustomizations": {"apps": {"path": "./apps", "wait": true, "force": false, "prune": false, "timeout": "10m", "interval": "10m", "dependsOn": ["infra"]}, "infra": {"path": "./infra", "wait": true, "force": false, "prune": true, "timeout": "10m", "interval": "10m"}}}}, "labels": {"env": "prod"}, "deletionProtection": false}	[]	2	/subscriptions/11111111-1111-1111-1111-111111111111/resourcegroups/prod-1/providers/microsoft.containerservice/managedclusters/prod-1	t	{}	{"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourcegroups/prod-1/providers/Microsoft.ContainerService/managedClusters/prod-1", "sku": {"name": "Base", "tier": "Free"}, "eTag": "5798b883-6810-4ef3-b5fb-582414f8caa6", "kind": "Base", "name": "prod-1", "tags": {"fleetyard-cluster-id": "01941fec-9032-7108-80e0-b3476d749287"}, "type": "Microsoft.ContainerService/ManagedClusters", "identity": {"type": "SystemAssigned", "tenantId": "00000000-0000-0000-0000-000000000000", "principalId": "bfd4457c-2a46-4846-b5ac-18ce064fdf7b"}, "location": "westeurope", "properties": {"fqdn": "prod-1-c3bb6a88.hcp.westeurope.azmk8s.invalid", "dnsPrefix": "prod-1", "enableRBAC": true, "powerState": {"code": "Running"}, "resourceUID": "b30c4edaa323e0e6280bff72", "supportPlan": "KubernetesOfficial", "maxAgentPools": 100, "metricsProfile": {"costAnalysis": {"enabled": false}}, "networkProfile": {"podCidr": "10.244.0.0/16", "podCidrs": ["10.244.0.0/16"], "ipFamilies": ["IPv4"], "serviceCidr": "10.0.0.0/16", "dnsServiceIP": "10.0.0.10", "outboundType": "loadBalancer", "serviceCidrs": ["10.0.0.0/16"], "networkPlugin": "azure", "networkPolicy": "none", "loadBalancerSku": "standard", "networkDataplane": "azure", "networkPluginMode": "overlay", "loadBalancerProfile": {"backendPoolType": "nodeIPConfiguration", "managedOutboundIPs": {"count": 1}, "effectiveOutboundIPs": [{"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/MC_prod-1_prod-1_westeurope/providers/Microsoft.Network/publicIPAddresses/outbound"}]}}, "storageProfile": {"diskCSIDriver": {"enabled": true}, "fileCSIDriver": {"enabled": true}, "snapshotController": {"enabled": true}}, "windowsProfile": {"adminUsername": "azureuser", "enableCSIProxy": true}, "identityProfile": {"kubeletidentity": {"clientId": "f72b7057-fe41-4c2e-8b80-8a930d03c18e", "objectId": "b9bc75b9-83fd-497e-9abf-203681c9a97d", "resourceId": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/MC_prod-1_prod-1_westeurope/providers/Microsoft.ManagedIdentity/userAssignedIdentities/prod-1-agentpool"}}, "securityProfile": {}, "agentPoolProfiles": [{"eTag": "5556a99d-1c5a-4f8f-969e-4d65839cd220", "mode": "System", "name": "system", "type": "VirtualMachineScaleSets", "count": 3, "osSKU": "Ubuntu", "osType": "Linux", "vmSize": "Standard_D4s_v5", "maxPods": 250, "enableFIPS": false, "osDiskType": "Managed", "powerState": {"code": "Running"}, "osDiskSizeGB": 128, "scaleDownMode": "Delete", "kubeletDiskType": "OS", "upgradeSettings": {"maxSurge": "10%", "maxUnavailable": "0"}, "nodeImageVersion": "AKSUbuntu-2204gen2containerd-202601.07.0", "enableAutoScaling": false, "provisioningState": "Succeeded", "orchestratorVersion": "1.33", "enableEncryptionAtHost": false, "currentOrchestratorVersion": "1.33.5"}], "kubernetesVersion": "1.33", "nodeResourceGroup": "MC_prod-1_prod-1_westeurope", "oidcIssuerProfile": {"enabled": false}, "provisioningState": "Succeeded", "autoUpgradeProfile": {"nodeOSUpgradeChannel": "NodeImage"}, "disableLocalAccounts": false, "nodeProvisioningProfile": {"mode": "Manual", "defaultNodePools": "Auto"}, "servicePrincipalProfile": {"clientId": "msi"}, "currentKubernetesVersion": "1.33.5", "workloadAutoScalerProfile": {}}}	2025-01-01 03:33:05.471554+00	{"platform": {"seen": {"shape": {"git": {"ref": {"branch": "main"}, "url": "https://git.example.com/prod-1", "timeout": "10m", "interval": "1m"}, "suspend": false, "kustomizations": {"apps": {"path": "./apps", "wait": true, "force": false, "prune": false, "timeout": "10m", "interval": "10m", "dependsOn": ["infra"]}, "infra": {"path": "./infra", "wait": true, "force": false, "prune": true, "timeout": "10m", "interval": "10m"}}}, "broken": false, "status": {"source": {"message": "stored artifact for revision 'main@sha1:dfba15e01652b356d368d19d27f26b358e9b8381'", "revision": "main@sha1:dfba15e01652b356d368d19d27f26b358e9b8381", "compliance": "compliant"}, "message": null, "revision": "main@sha1:dfba15e01652b356d368d19d27f26b358e9b8381", "publicKey": null, "compliance": "compliant", "observedAt": "2025-01-01T03:33:05.868Z", "kustomizations": {"apps": {"message": "Applied revision: main@sha1:dfba15e01652b356d368d19d27f26b358e9b8381", "revision": "main@sha1:dfba15e01652b356d368d19d27f26b358e9b8381", "compliance": "compliant"}, "infra": {"message": "Applied revision: main@sha1:dfba15e01652b356d368d19d27f26b358e9b8381", "revision": "main@sha1:dfba15e01652b356d368d19d27f26b358e9b8381", "compliance": "compliant"}}}, "objects": {"objects": [{"kind": "GitRepository", "name": "platform", "message": "stored artifact for revision 'main@sha1:dfba15e01652b356d368d19d27f26b358e9b8381'", "namespace": "flux-system", "compliance": "compliant"}, {"kind": "Kustomization", "name": "platform-infra", "message": "Applied revision: main@sha1:dfba15e01652b356d368d19d27f26b358e9b8381", "namespace": "flux-system", "compliance": "compliant"}, {"kind": "Kustomization", "name": "platform-apps", "message": "Applied revision: main@sha1:dfba15e01652b356d368d19d27f26b358e9b8381", "namespace": "flux-system", "compliance": "compliant"}], "objectsOmitted": 0}}, "scope": "cluster", "locked": false, "backend": "azure", "secrets": [], "namespace": "flux-system", "syncRequest": null, "kustomizations": ["apps", "infra"]}}	{}	\N	2025-01-01 03:33:04.666704+00	\N	\N	\N	[]	ready	2025-01-01 03:33:04.666704+00	2	["platform"]	[]	{}	1970-01-01 00:00:00+00	[]	\N	[{"max": 1, "min": 1, "item": "loadBalancer", "location": "westeurope"}, {"max": 1, "min": 1, "item": "publicAddress", "location": "westeurope"}, {"max": 3, "min": 3, "item": {"machine": {"size": "Standard_D4s_v5", "spot": false, "windows": false}}, "location": "westeurope"}, {"max": 3, "min": 3, "item": {"disk": {"kind": "premiumSsd", "tier": 10}}, "location": "westeurope"}]	11111111-1111-1111-1111-111111111111/westeurope	{"state": "supported", "endsAt": "2026-07-31T23:59:59.000Z", "version": "1.33", "longTerm": false}	["1.34.2", "1.35.1"]	1	\N	1.33.5	3
01941fec-8fff-73ea-826f-775ef6053859	upgrading	default	{"aks": {"tags": {"queued": "behind"}, "network": {"plugin": "azure", "podCidr": "10.244.0.0/16", "pluginMode": "overlay", "serviceCidr": "10.0.0.0/16", "dnsServiceIp": "10.0.0.10"}, "location": "westeurope", "nodePools": {"system": {"mode": "system", "count": 3, "vmSize": "Standard_D4s_v5"}}, "resourceGroup": "upgrading", "subscriptionId": "11111111-1111-1111-1111-111111111111", "kubernetesVersion": "1.35"}, "name": "upgrading", "team": "default", "labels": {}, "deletionProtection": false}	[]	4	/subscriptions/11111111-1111-1111-1111-111111111111/resourcegroups/upgrading/providers/microsoft.containerservice/managedclusters/upgrading	t	{"made": [], "retired": [], "rotations": 0, "attachments": {}, "interrupted": {}, "hasForcedUpgrades": false}	{"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourcegroups/upgrading/providers/Microsoft.ContainerService/managedClusters/upgrading", "sku": {"name": "Base", "tier": "Free"}, "eTag": "76e0f651-400c-4871-8939-2a29d4469adc", "kind": "Base", "name": "upgrading", "tags": {"fleetyard-cluster-id": "01941fec-8fff-73ea-826f-775ef6053859"}, "type": "Microsoft.ContainerService/ManagedClusters", "identity": {"type": "SystemAssigned", "tenantId": "00000000-0000-0000-0000-000000000000", "principalId": "f216106a-db25-4395-82ba-12fa4e4d90e3"}, "location": "westeurope", "properties": {"fqdn": "upgrading-ee7b8ad1.hcp.westeurope.azmk8s.invalid", "dnsPrefix": "upgrading", "enableRBAC": true, "powerState": {"code": "Running"}, "resourceUID": "a83149d1a66e4877289e9b50", "supportPlan": "KubernetesOfficial", "maxAgentPools": 100, "metricsProfile": {"costAnalysis": {"enabled": false}}, "networkProfile": {"podCidr": "10.244.0.0/16", "podCidrs": ["10.244.0.0/16"], "ipFamilies": ["IPv4"], "serviceCidr": "10.0.0.0/16", "dnsServiceIP": "10.0.0.10", "outboundType": "loadBalancer", "serviceCidrs": ["10.0.0.0/16"], "networkPlugin": "azure", "networkPolicy": "none", "loadBalancerSku": "standard", "networkDataplane": "azure", "networkPluginMode": "overlay", "loadBalancerProfile": {"backendPoolType": "nodeIPConfiguration", "managedOutboundIPs": {"count": 1}, "effectiveOutboundIPs": [{"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/MC_upgrading_upgrading_westeurope/providers/Microsoft.Network/publicIPAddresses/outbound"}]}}, "storageProfile": {"diskCSIDriver": {"enabled": true}, "fileCSIDriver": {"enabled": true}, "snapshotController": {"enabled": true}}, "windowsProfile": {"adminUsername": "azureuser", "enableCSIProxy": true}, "identityProfile": {"kubeletidentity": {"clientId": "d07ac146-8990-4846-ac7f-bba3a62ddf02", "objectId": "01cf044d-2cf3-4ed8-9e67-73d1bf2e163a", "resourceId": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/MC_upgrading_upgrading_westeurope/providers/Microsoft.ManagedIdentity/userAssignedIdentities/upgrading-agentpool"}}, "securityProfile": {}, "agentPoolProfiles": [{"eTag": "8aad2e02-720d-4a2f-b92c-36e475bfffb1", "mode": "System", "name": "system", "type": "VirtualMachineScaleSets", "count": 3, "osSKU": "Ubuntu", "osType": "Linux", "vmSize": "Standard_D4s_v5", "maxPods": 250, "enableFIPS": false, "osDiskType": "Managed", "powerState": {"code": "Running"}, "osDiskSizeGB": 128, "scaleDownMode": "Delete", "kubeletDiskType": "OS", "upgradeSettings": {"maxSurge": "10%", "maxUnavailable": "0"}, "nodeImageVersion": "AKSUbuntu-2204gen2containerd-202601.07.0", "enableAutoScaling": false, "provisioningState": "Succeeded", "orchestratorVersion": "1.33", "enableEncryptionAtHost": false, "currentOrchestratorVersion": "1.33.5"}], "kubernetesVersion": "1.34.2", "nodeResourceGroup": "MC_upgrading_upgrading_westeurope", "oidcIssuerProfile": {"enabled": false}, "provisioningState": "Upgrading", "autoUpgradeProfile": {"nodeOSUpgradeChannel": "NodeImage"}, "disableLocalAccounts": false, "nodeProvisioningProfile": {"mode": "Manual", "defaultNodePools": "Auto"}, "servicePrincipalProfile": {"clientId": "msi"}, "currentKubernetesVersion": "1.33.5", "workloadAutoScalerProfile": {}}}	2025-01-01 03:33:08.310956+00	{}	{}	\N	2025-01-01 03:33:04.629055+00	\N	\N	\N	[]	ready	2025-01-01 03:33:04.629055+00	2	[]	[]	{}	1970-01-01 00:00:00+00	[]	\N	[{"max": 1, "min": 1, "item": "loadBalancer", "location": "westeurope"}, {"max": 1, "min": 1, "item": "publicAddress", "location": "westeurope"}, {"max": 3, "min": 3, "item": {"machine": {"size": "Standard_D4s_v5", "spot": false, "windows": false}}, "location": "westeurope"}, {"max": 3, "min": 3, "item": {"disk": {"kind": "premiumSsd", "tier": 10}}, "location": "westeurope"}]	11111111-1111-1111-1111-111111111111/westeurope	{"state": "supported", "endsAt": "2026-07-31T23:59:59.000Z", "version": "1.33", "longTerm": false}	["1.34.2", "1.35.1"]	\N	\N	1.33.5	3
01941fec-85a1-70f6-bf83-22795bab7786	ordered	default	{"aks": {"tags": {}, "network": {"plugin": "azure", "podCidr": "10.244.0.0/16", "pluginMode": "overlay", "serviceCidr": "10.0.0.0/16", "dnsServiceIp": "10.0.0.10"}, "location": "westeurope", "nodePools": {"system": {"mode": "system", "count": 1, "vmSize": "Standard_D4s_v5"}}, "registries": ["/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/platform/providers/Microsoft.ContainerRegistry/registries/platform"], "resourceGroup": "ordered", "subscriptionId": "11111111-1111-1111-1111-111111111111", "kubernetesVersion": "1.33"}, "name": "ordered", "team": "default", "gitops": {"platform": {"git": {"ref": {"branch": "main"}, "url": "https://git.example.com/platform", "timeout": "10m", "httpsKey": "(set)", "interval": "1m", "httpsUser": "ci"}, "scope": "cluster", "locked": false, "backend": "azure", "suspend": false, "namespace": "flux-system", "readyTimeout": "25m", "kustomizations": {"apps": {"path": "./apps", "wait": true, "force": false, "prune": false, "timeout": "10m", "interval": "10m", "dependsOn": ["infra"]}, "infra": {"path": "./infra", "wait": true, "force": false, "prune": true, "timeout": "10m", "interval": "10m"}}}}, "labels": {"patched": "weekly"}, "template": {"name": "standard", "version": 1, "parameters": {"nodes": 1}}, "maintenance": {"freezes": [{"to": "2999-01-01", "from": "2020-01-01"}]}, "deletionProtection": false}	[{"id": "01941fec-85a1-70f6-bf83-227ab3ad2417", "path": ["gitops", "platform", "git", "httpsKey"], "recipient": "https://git.example.com"}]	2	/subscriptions/11111111-1111-1111-1111-111111111111/resourcegroups/ordered/providers/microsoft.containerservice/managedclusters/ordered	t	{"made": ["/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/platform/providers/Microsoft.ContainerRegistry/registries/platform/providers/Microsoft.Authorization/roleAssignments/e0ded643-69a0-8d26-ad29-df7c7c1832f9"], "retired": [], "rotations": 0, "attachments": {"registries": {"/subscriptions/11111111-1111-1111-1111-111111111111/resourcegroups/platform/providers/microsoft.containerregistry/registries/platform": true}}, "interrupted": {}, "hasForcedUpgrades": false}	{"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourcegroups/ordered/providers/Microsoft.ContainerService/managedClusters/ordered", "sku": {"name": "Base", "tier": "Free"}, "eTag": "d35c0cce-62e4-4e2c-b3f9-0b52d39a575f", "kind": "Base", "name": "ordered", "tags": {"fleetyard-cluster-id": "01941fec-85a1-70f6-bf83-22795bab7786"}, "type": "Microsoft.ContainerService/ManagedClusters", "identity": {"type": "SystemAssigned", "tenantId": "00000000-0000-0000-0000-000000000000", "principalId": "9ba96200-978c-40c2-9d0c-6523545b3c59"}, "location": "westeurope", "properties": {"fqdn": "ordered-8b057a59.hcp.westeurope.azmk8s.invalid", "dnsPrefix": "ordered", "enableRBAC": true, "powerState": {"code": "Running"}, "resourceUID": "fc3e47ec971151e15555b429", "supportPlan": "KubernetesOfficial", "maxAgentPools": 100, "metricsProfile": {"costAnalysis": {"enabled": false}}, "networkProfile": {"podCidr": "10.244.0.0/16", "podCidrs": ["10.244.0.0/16"], "ipFamilies": ["IPv4"], "serviceCidr": "10.0.0.0/16", "dnsServiceIP": "10.0.0.10", "outboundType": "loadBalancer", "serviceCidrs": ["10.0.0.0/16"], "networkPlugin": "azure", "networkPolicy": "none", "loadBalancerSku": "standard", "networkDataplane": "azure", "networkPluginMode": "overlay", "loadBalancerProfile": {"backendPoolType": "nodeIPConfiguration", "managedOutboundIPs": {"count": 1}, "effectiveOutboundIPs": [{"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/MC_ordered_ordered_westeurope/providers/Microsoft.Network/publicIPAddresses/outbound"}]}}, "storageProfile": {"diskCSIDriver": {"enabled": true}, "fileCSIDriver": {"enabled": true}, "snapshotController": {"enabled": true}}, "windowsProfile": {"adminUsername": "azureuser", "enableCSIProxy": true}, "identityProfile": {"kubeletidentity": {"clientId": "2f656385-bd43-4ebf-8663-dbf6e84c248c", "objectId": "51fad930-b639-4389-baad-0b175184c7f6", "resourceId": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/MC_ordered_ordered_westeurope/providers/Microsoft.ManagedIdentity/userAssignedIdentities/ordered-agentpool"}}, "securityProfile": {}, "agentPoolProfiles": [{"eTag": "65740970-9ce6-439c-8b42-8a68250d331c", "mode": "System", "name": "system", "type": "VirtualMachineScaleSets", "count": 1, "osSKU": "Ubuntu", "osType": "Linux", "vmSize": "Standard_D4s_v5", "maxPods": 250, "enableFIPS": false, "osDiskType": "Managed", "powerState": {"code": "Running"}, "osDiskSizeGB": 128, "scaleDownMode": "Delete", "kubeletDiskType": "OS", "upgradeSettings": {"maxSurge": "10%", "maxUnavailable": "0"}, "nodeImageVersion": "AKSUbuntu-2204gen2containerd-202601.07.0", "enableAutoScaling": false, "provisioningState": "Succeeded", "orchestratorVersion": "1.33", "enableEncryptionAtHost": false, "currentOrchestratorVersion": "1.33.5"}], "kubernetesVersion": "1.33", "nodeResourceGroup": "MC_ordered_ordered_westeurope", "oidcIssuerProfile": {"enabled": false}, "provisioningState": "Succeeded", "autoUpgradeProfile": {"nodeOSUpgradeChannel": "NodeImage"}, "disableLocalAccounts": false, "nodeProvisioningProfile": {"mode": "Manual", "defaultNodePools": "Auto"}, "servicePrincipalProfile": {"clientId": "msi"}, "currentKubernetesVersion": "1.33.5", "workloadAutoScalerProfile": {}}}	2025-01-01 03:33:02.925336+00	{"platform": {"seen": {"shape": {"git": {"ref": {"branch": "main"}, "url": "https://git.example.com/platform", "timeout": "10m", "interval": "1m", "httpsUser": "ci"}, "suspend": false, "kustomizations": {"apps": {"path": "./apps", "wait": true, "force": false, "prune": false, "timeout": "10m", "interval": "10m", "dependsOn": ["infra"]}, "infra": {"path": "./infra", "wait": true, "force": false, "prune": true, "timeout": "10m", "interval": "10m"}}}, "broken": false, "status": {"source": {"message": "stored artifact for revision 'main@sha1:6d968def264a4fa8d5d9b4419114983f35cca7e6'", "revision": "main@sha1:6d968def264a4fa8d5d9b4419114983f35cca7e6", "compliance": "compliant"}, "message": null, "revision": "main@sha1:6d968def264a4fa8d5d9b4419114983f35cca7e6", "publicKey": null, "compliance": "compliant", "observedAt": "2025-01-01T03:33:02.659Z", "kustomizations": {"apps": {"message": "Applied revision: main@sha1:6d968def264a4fa8d5d9b4419114983f35cca7e6", "revision": "main@sha1:6d968def264a4fa8d5d9b4419114983f35cca7e6", "compliance": "compliant"}, "infra": {"message": "Applied revision: main@sha1:6d968def264a4fa8d5d9b4419114983f35cca7e6", "revision": "main@sha1:6d968def264a4fa8d5d9b4419114983f35cca7e6", "compliance": "compliant"}}}, "objects": {"objects": [{"kind": "GitRepository", "name": "platform", "message": "stored artifact for revision 'main@sha1:6d968def264a4fa8d5d9b4419114983f35cca7e6'", "namespace": "flux-system", "compliance": "compliant"}, {"kind": "Kustomization", "name": "platform-infra", "message": "Applied revision: main@sha1:6d968def264a4fa8d5d9b4419114983f35cca7e6", "namespace": "flux-system", "compliance": "compliant"}, {"kind": "Kustomization", "name": "platform-apps", "message": "Applied revision: main@sha1:6d968def264a4fa8d5d9b4419114983f35cca7e6", "namespace": "flux-system", "compliance": "compliant"}], "objectsOmitted": 0}}, "scope": "cluster", "locked": false, "backend": "azure", "secrets": [{"id": "01941fec-85a1-70f6-bf83-227ab3ad2417", "path": ["gitops", "platform", "git", "httpsKey"], "recipient": "https://git.example.com"}], "namespace": "flux-system", "syncRequest": null, "kustomizations": ["apps", "infra"]}}	{}	\N	2025-01-01 03:33:01.973655+00	\N	\N	\N	[]	ready	2025-01-01 03:33:01.973655+00	2	["platform"]	[]	{"settings": null}	1970-01-01 00:00:00+00	[["labels", "patched"], ["template", "parameters", "nodes"]]	\N	[{"max": 1, "min": 1, "item": "loadBalancer", "location": "westeurope"}, {"max": 1, "min": 1, "item": "publicAddress", "location": "westeurope"}, {"max": 1, "min": 1, "item": {"machine": {"size": "Standard_D4s_v5", "spot": false, "windows": false}}, "location": "westeurope"}, {"max": 1, "min": 1, "item": {"disk": {"kind": "premiumSsd", "tier": 10}}, "location": "westeurope"}]	11111111-1111-1111-1111-111111111111/westeurope	{"state": "supported", "endsAt": "2026-07-31T23:59:59.000Z", "version": "1.33", "longTerm": false}	["1.34.2", "1.35.1"]	1	\N	1.33.5	1
966ba0f9-788d-890c-8a19-8de03e8ff1a1	found.gke	platform	{"name": "found.gke", "team": "platform", "labels": {"cloud": "google"}, "discovered": {"name": "found", "source": "gke", "namespace": "config-control"}, "deletionProtection": false}	[]	1	\N	t	{}	\N	2025-01-01 03:33:06.989492+00	{}	{}	{"code": "CaCertificateMissing", "hint": "Check the ContainerCluster's status in the management cluster; Config Connector fills this in once the cluster exists.", "step": null, "message": "The ContainerCluster has no masterAuth.clusterCaCertificate, in status.observedState or in spec.", "azureRequestId": null}	2025-01-01 03:33:06.958022+00	6299f6dc-eefd-8c56-afd0-f4d3d5c2c1ab	\N	\N	[]	failed	2025-01-01 03:33:06.958022+00	2	[]	[]	{}	1970-01-01 00:00:00+00	[]	\N	\N	\N	\N	[]	\N	\N	\N	0
01941fec-9027-715d-b6a2-1022218dd1fd	external	default	{"name": "external", "team": "default", "gitops": {"platform": {"git": {"ref": {"branch": "next"}, "url": "https://git.example.com/platform", "timeout": "10m", "httpsKey": "(set)", "interval": "1m", "httpsUser": "ci"}, "scope": "cluster", "locked": false, "backend": "native", "suspend": false, "namespace": "flux-system", "readyTimeout": "25m", "kustomizations": {"apps": {"path": "./apps", "wait": true, "force": false, "prune": false, "timeout": "10m", "interval": "10m", "dependsOn": ["infra"]}, "infra": {"path": "./infra", "wait": true, "force": false, "prune": true, "timeout": "10m", "interval": "10m"}}}}, "labels": {}, "external": {"kubeconfig": "(set)"}, "deletionProtection": false}	[{"id": "01941fec-9027-715d-b6a2-102324dd8ee5", "path": ["external", "kubeconfig"], "recipient": ""}, {"id": "01941fec-902e-7363-8add-1887ab048d92", "path": ["gitops", "platform", "git", "httpsKey"], "recipient": "https://git.example.com"}]	2	\N	t	{"made": [], "retired": [], "rotations": 0, "attachments": {}, "interrupted": {}, "hasForcedUpgrades": false}	{"endpoint": "http://127.0.0.1:28471/_simulator/kubernetes/65fc41d5b203dcfb750d752c", "kubernetesVersion": "1.33.5"}	2025-01-01 03:33:04.954331+00	{"platform": {"seen": {"shape": {"git": {"ref": {"branch": "next"}, "url": "https://git.example.com/platform", "timeout": "10m", "interval": "1m", "httpsUser": "ci"}, "suspend": false, "kustomizations": {"apps": {"path": "./apps", "wait": true, "force": false, "prune": false, "timeout": "10m", "interval": "10m", "dependsOn": ["infra"]}, "infra": {"path": "./infra", "wait": true, "force": false, "prune": true, "timeout": "10m", "interval": "10m"}}}, "broken": false, "status": {"source": {"message": null, "revision": "main@sha1:6d968def264a4fa8d5d9b4419114983f35cca7e6", "compliance": "pending"}, "message": "Source: Flux has not reported on this generation yet", "revision": "main@sha1:6d968def264a4fa8d5d9b4419114983f35cca7e6", "publicKey": null, "compliance": "pending", "observedAt": "2025-01-01T03:33:11.879Z", "kustomizations": {"apps": {"message": "Applied revision: main@sha1:6d968def264a4fa8d5d9b4419114983f35cca7e6", "revision": "main@sha1:6d968def264a4fa8d5d9b4419114983f35cca7e6", "compliance": "pending"}, "infra": {"message": "Applied revision: main@sha1:6d968def264a4fa8d5d9b4419114983f35cca7e6", "revision": "main@sha1:6d968def264a4fa8d5d9b4419114983f35cca7e6", "compliance": "pending"}}}, "objects": {"objects": [{"kind": "GitRepository", "name": "platform", "message": null, "namespace": "flux-system", "compliance": "pending"}, {"kind": "Kustomization", "name": "platform-apps", "message": "Applied revision: main@sha1:6d968def264a4fa8d5d9b4419114983f35cca7e6", "namespace": "flux-system", "compliance": "compliant"}, {"kind": "Kustomization", "name": "platform-infra", "message": "Applied revision: main@sha1:6d968def264a4fa8d5d9b4419114983f35cca7e6", "namespace": "flux-system", "compliance": "compliant"}], "objectsOmitted": 0}}, "scope": "cluster", "locked": false, "backend": "native", "secrets": [{"id": "01941fec-902e-7363-8add-1887ab048d92", "path": ["gitops", "platform", "git", "httpsKey"], "recipient": "https://git.example.com"}], "namespace": "flux-system", "syncRequest": "2025-01-01T03:33:11.860Z", "kustomizations": ["apps", "infra"]}}	{}	\N	2025-01-01 03:33:04.653062+00	\N	\N	\N	[]	ready	2025-01-01 03:33:04.653062+00	2	[]	[]	{}	1970-01-01 00:00:00+00	[]	\N	\N	\N	\N	[]	0	\N	1.33.5	0
01941fec-9ea3-7271-95e3-7cb627fd25e7	creating	default	{"aks": {"tags": {}, "network": {"plugin": "azure", "podCidr": "10.244.0.0/16", "pluginMode": "overlay", "serviceCidr": "10.0.0.0/16", "dnsServiceIp": "10.0.0.10"}, "location": "westeurope", "nodePools": {"system": {"mode": "system", "count": 3, "vmSize": "Standard_D4s_v5"}}, "resourceGroup": "creating", "subscriptionId": "11111111-1111-1111-1111-111111111111"}, "name": "creating", "team": "default", "gitops": {"platform": {"git": {"ref": {"branch": "main"}, "url": "https://git.example.com/creating", "timeout": "10m", "interval": "1m"}, "scope": "cluster", "locked": false, "backend": "azure", "suspend": false, "namespace": "flux-system", "readyTimeout": "25m", "kustomizations": {"apps": {"path": "./apps", "wait": true, "force": false, "prune": false, "timeout": "10m", "interval": "10m", "dependsOn": ["infra"]}, "infra": {"path": "./infra", "wait": true, "force": false, "prune": true, "timeout": "10m", "interval": "10m"}}}}, "labels": {"env": "creating"}, "deletionProtection": false}	[]	1	/subscriptions/11111111-1111-1111-1111-111111111111/resourcegroups/creating/providers/microsoft.containerservice/managedclusters/creating	t	{}	{"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourcegroups/creating/providers/Microsoft.ContainerService/managedClusters/creating", "sku": {"name": "Base", "tier": "Free"}, "eTag": "adac79bf-34db-46db-84f4-66018292c175", "kind": "Base", "name": "creating", "tags": {"fleetyard-cluster-id": "01941fec-9ea3-7271-95e3-7cb627fd25e7"}, "type": "Microsoft.ContainerService/ManagedClusters", "identity": {"type": "SystemAssigned", "tenantId": "00000000-0000-0000-0000-000000000000", "principalId": "426374ca-42d6-47b5-8250-05f76359f0c7"}, "location": "westeurope", "properties": {"fqdn": "creating-ca3d274f.hcp.westeurope.azmk8s.invalid", "dnsPrefix": "creating", "enableRBAC": true, "powerState": {"code": "Running"}, "resourceUID": "a1984ccead688a3484ade7c2", "supportPlan": "KubernetesOfficial", "maxAgentPools": 100, "metricsProfile": {"costAnalysis": {"enabled": false}}, "networkProfile": {"podCidr": "10.244.0.0/16", "podCidrs": ["10.244.0.0/16"], "ipFamilies": ["IPv4"], "serviceCidr": "10.0.0.0/16", "dnsServiceIP": "10.0.0.10", "outboundType": "loadBalancer", "serviceCidrs": ["10.0.0.0/16"], "networkPlugin": "azure", "networkPolicy": "none", "loadBalancerSku": "standard", "networkDataplane": "azure", "networkPluginMode": "overlay", "loadBalancerProfile": {"backendPoolType": "nodeIPConfiguration", "managedOutboundIPs": {"count": 1}, "effectiveOutboundIPs": [{"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/MC_creating_creating_westeurope/providers/Microsoft.Network/publicIPAddresses/outbound"}]}}, "storageProfile": {"diskCSIDriver": {"enabled": true}, "fileCSIDriver": {"enabled": true}, "snapshotController": {"enabled": true}}, "windowsProfile": {"adminUsername": "azureuser", "enableCSIProxy": true}, "identityProfile": {"kubeletidentity": {"clientId": "20c63f91-f2be-46f0-88ef-c940277c0cb0", "objectId": "aa9ac441-0781-4d9e-96b2-386cf6a0fe7f", "resourceId": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/MC_creating_creating_westeurope/providers/Microsoft.ManagedIdentity/userAssignedIdentities/creating-agentpool"}}, "securityProfile": {}, "agentPoolProfiles": [{"eTag": "006a73b9-721e-49b5-819e-31e5230f1415", "mode": "System", "name": "system", "type": "VirtualMachineScaleSets", "count": 3, "osSKU": "Ubuntu", "osType": "Linux", "vmSize": "Standard_D4s_v5", "maxPods": 250, "enableFIPS": false, "osDiskType": "Managed", "powerState": {"code": "Running"}, "osDiskSizeGB": 128, "scaleDownMode": "Delete", "kubeletDiskType": "OS", "upgradeSettings": {"maxSurge": "10%", "maxUnavailable": "0"}, "nodeImageVersion": "AKSUbuntu-2204gen2containerd-202601.07.0", "enableAutoScaling": false, "provisioningState": "Creating", "orchestratorVersion": "1.33", "enableEncryptionAtHost": false, "currentOrchestratorVersion": "1.33.5"}], "kubernetesVersion": "1.33", "nodeResourceGroup": "MC_creating_creating_westeurope", "oidcIssuerProfile": {"enabled": false}, "provisioningState": "Creating", "autoUpgradeProfile": {"nodeOSUpgradeChannel": "NodeImage"}, "disableLocalAccounts": false, "nodeProvisioningProfile": {"mode": "Manual", "defaultNodePools": "Auto"}, "servicePrincipalProfile": {"clientId": "msi"}, "currentKubernetesVersion": "1.33.5", "workloadAutoScalerProfile": {}}}	2025-01-01 03:33:08.522358+00	{}	{}	\N	2025-01-01 03:33:08.382233+00	\N	\N	\N	[]	failed	2025-01-01 03:33:08.382233+00	2	["platform"]	[]	{}	1970-01-01 00:00:00+00	[]	\N	\N	\N	\N	[]	\N	\N	\N	0
01941fec-8a5a-7376-9f7c-80b5d92210ad	rolling	default	{"name": "rolling", "team": "default", "labels": {}, "selfManaged": {"tags": {}, "linux": {"adminUsername": "azureuser", "sshPublicKeys": ["ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAECAwQFBgcICQoLDA0ODxAREhMUFRYXGBkaGxwdHh8g"]}, "network": {"cidr": "10.0.0.0/16", "podCidr": "10.244.0.0/16", "subnets": {"nodes": {"cidr": "10.0.0.0/20", "type": "private"}}, "serviceCidr": "10.96.0.0/16"}, "location": "westeurope", "apiServer": {"allowedCidrs": ["203.0.113.0/24"], "loadBalancer": {"type": "public"}}, "nodePools": {"work": {"count": 1, "subnet": "nodes", "vmSize": "Standard_D8s_v5", "osDiskSizeGb": 128}}, "controlPlane": {"count": 1, "subnet": "nodes", "vmSize": "Standard_D4s_v5", "osDiskSizeGb": 128}, "resourceGroup": "rolling", "subscriptionId": "11111111-1111-1111-1111-111111111111", "kubernetesVersion": "1.34.3"}, "deletionProtection": false}	[]	2	\N	t	{"made": [], "retired": [], "rotations": 0, "attachments": {}, "interrupted": {}, "hasForcedUpgrades": false}	{"api": {"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/rolling/providers/Microsoft.Network/loadBalancers/api-rolling-d92210ad", "sku": {"name": "Standard"}, "etag": "W/\\"e3ff5877-d019-48fd-b228-87027e000c21\\"", "name": "api-rolling-d92210ad", "tags": {"fleetyard-cluster-id": "01941fec-8a5a-7376-9f7c-80b5d92210ad"}, "type": "Microsoft.Network/loadBalancers", "location": "westeurope", "properties": {"probes": [{"name": "api", "properties": {"port": 443, "protocol": "Tcp", "intervalInSeconds": 5}}], "provisioningState": "Succeeded", "loadBalancingRules": [{"name": "api", "properties": {"probe": {"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/rolling/providers/Microsoft.Network/loadBalancers/api-rolling-d92210ad/probes/api"}, "protocol": "Tcp", "backendPort": 443, "frontendPort": 443, "enableFloatingIP": false, "backendAddressPool": {"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/rolling/providers/Microsoft.Network/loadBalancers/api-rolling-d92210ad/backendAddressPools/api"}, "idleTimeoutInMinutes": 30, "frontendIPConfiguration": {"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/rolling/providers/Microsoft.Network/loadBalancers/api-rolling-d92210ad/frontendIPConfigurations/api"}}}], "backendAddressPools": [{"name": "api"}], "frontendIPConfigurations": [{"name": "api", "properties": {"publicIPAddress": {"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/rolling/providers/Microsoft.Network/publicIPAddresses/api-ip-rolling-d92210ad"}}}]}}, "api-ip": {"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/rolling/providers/Microsoft.Network/publicIPAddresses/api-ip-rolling-d92210ad", "sku": {"name": "Standard"}, "etag": "W/\\"2c9f0565-f36d-42be-9794-626ab5b16eb1\\"", "name": "api-ip-rolling-d92210ad", "tags": {"fleetyard-cluster-id": "01941fec-8a5a-7376-9f7c-80b5d92210ad"}, "type": "Microsoft.Network/publicIPAddresses", "location": "westeurope", "properties": {"ipAddress": "198.18.0.5", "provisioningState": "Succeeded", "publicIPAddressVersion": "IPv4", "publicIPAllocationMethod": "Static"}}, "health": {"readyMembers": ["control-plane-rolling-d92210ad"], "authorityEndsAt": "2035-01-09T03:33:03.000Z", "originalVersion": null}, "members": {"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/rolling/providers/Microsoft.Network/applicationSecurityGroups/members-rolling-d92210ad", "etag": "W/\\"d01460de-5e7a-4cf6-bf27-a5c8b5fcfbfc\\"", "name": "members-rolling-d92210ad", "tags": {"fleetyard-cluster-id": "01941fec-8a5a-7376-9f7c-80b5d92210ad"}, "type": "Microsoft.Network/applicationSecurityGroups", "location": "westeurope", "properties": {"provisioningState": "Succeeded"}}, "network": {"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/rolling/providers/Microsoft.Network/virtualNetworks/network-rolling-d92210ad", "etag": "W/\\"8fe6dabf-048e-4d46-a7ba-48b4fb14525d\\"", "name": "network-rolling-d92210ad", "tags": {"fleetyard-cluster-id": "01941fec-8a5a-7376-9f7c-80b5d92210ad"}, "type": "Microsoft.Network/virtualNetworks", "location": "westeurope", "properties": {"subnets": [{"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/rolling/providers/Microsoft.Network/virtualNetworks/network-rolling-d92210ad/subnets/nodes", "name": "nodes", "properties": {"natGateway": {"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/rolling/providers/Microsoft.Network/natGateways/outbound-rolling-d92210ad"}, "addressPrefix": "10.0.0.0/20", "ipConfigurations": []}}], "addressSpace": {"addressPrefixes": ["10.0.0.0/16"]}, "provisioningState": "Succeeded"}}, "identity": {"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/rolling/providers/Microsoft.ManagedIdentity/userAssignedIdentities/identity-rolling-d92210ad", "name": "identity-rolling-d92210ad", "tags": {"fleetyard-cluster-id": "01941fec-8a5a-7376-9f7c-80b5d92210ad"}, "type": "Microsoft.ManagedIdentity/userAssignedIdentities", "location": "westeurope", "properties": {"clientId": "3f653f30-7071-480c-b547-d7a660736a7d", "tenantId": "00000000-0000-0000-0000-000000000000", "principalId": "950a6386-35e7-4fc3-8b08-26412b845bdc", "provisioningState": "Succeeded"}}, "outbound": {"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/rolling/providers/Microsoft.Network/natGateways/outbound-rolling-d92210ad", "sku": {"name": "Standard"}, "etag": "W/\\"1868c092-5f02-4880-972d-7b4b942979b6\\"", "name": "outbound-rolling-d92210ad", "tags": {"fleetyard-cluster-id": "01941fec-8a5a-7376-9f7c-80b5d92210ad"}, "type": "Microsoft.Network/natGateways", "location": "westeurope", "properties": {"provisioningState": "Succeeded", "publicIpAddresses": [{"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/rolling/providers/Microsoft.Network/publicIPAddresses/outbound-ip-rolling-d92210ad"}]}}, "nodes-nsg": {"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/rolling/providers/Microsoft.Network/networkSecurityGroups/nodes-nsg-rolling-d92210ad", "etag": "W/\\"ef3ca7bf-a357-4bc3-aa84-959bd014daa7\\"", "name": "nodes-nsg-rolling-d92210ad", "tags": {"fleetyard-cluster-id": "01941fec-8a5a-7376-9f7c-80b5d92210ad"}, "type": "Microsoft.Network/networkSecurityGroups", "location": "westeurope", "properties": {"securityRules": [{"name": "AllowMembers", "properties": {"access": "Allow", "priority": 4094, "protocol": "*", "direction": "Inbound", "sourcePortRange": "*", "destinationPortRange": "*", "destinationAddressPrefix": "*", "sourceApplicationSecurityGroups": [{"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/rolling/providers/Microsoft.Network/applicationSecurityGroups/members-rolling-d92210ad"}]}}, {"name": "AllowAzureLoadBalancer", "properties": {"access": "Allow", "priority": 4095, "protocol": "*", "direction": "Inbound", "sourcePortRange": "*", "sourceAddressPrefix": "AzureLoadBalancer", "destinationPortRange": "*", "destinationAddressPrefix": "*"}}, {"name": "DenyAll", "properties": {"access": "Deny", "priority": 4096, "protocol": "*", "direction": "Inbound", "sourcePortRange": "*", "sourceAddressPrefix": "*", "destinationPortRange": "*", "destinationAddressPrefix": "*"}}], "provisioningState": "Succeeded"}}, "pool-work": {"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/rolling/providers/Microsoft.Compute/virtualMachineScaleSets/pool-work-rolling-d92210ad", "sku": {"name": "Standard_D8s_v5", "capacity": 2}, "etag": "W/\\"9a5b3de3-426b-4aa2-9438-5f9c8b7d4277\\"", "name": "pool-work-rolling-d92210ad", "tags": {"fleetyard-cluster-id": "01941fec-8a5a-7376-9f7c-80b5d92210ad", "fleetyard-kubernetes-version": "1.34.3"}, "type": "Microsoft.Compute/virtualMachineScaleSets", "location": "westeurope", "properties": {"overprovision": false, "upgradePolicy": {"mode": "Manual"}, "orchestrationMode": "Uniform", "provisioningState": "Succeeded", "virtualMachineProfile": {"osProfile": {"adminUsername": "azureuser", "computerNamePrefix": "pool-work-rolling-d92210ad", "linuxConfiguration": {"ssh": {"publicKeys": [{"path": "/home/azureuser/.ssh/authorized_keys", "keyData": "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAECAwQFBgcICQoLDA0ODxAREhMUFRYXGBkaGxwdHh8g"}]}, "disablePasswordAuthentication": true}}, "networkProfile": {"networkInterfaceConfigurations": [{"name": "primary", "properties": {"primary": true, "ipConfigurations": [{"name": "primary", "properties": {"subnet": {"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/rolling/providers/Microsoft.Network/virtualNetworks/network-rolling-d92210ad/subnets/nodes"}, "primary": true, "applicationSecurityGroups": [{"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/rolling/providers/Microsoft.Network/applicationSecurityGroups/members-rolling-d92210ad"}]}}], "networkSecurityGroup": {"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/rolling/providers/Microsoft.Network/networkSecurityGroups/nodes-nsg-rolling-d92210ad"}}}]}, "storageProfile": {"osDisk": {"caching": "ReadWrite", "diskSizeGB": 128, "managedDisk": {"storageAccountType": "Premium_LRS"}, "createOption": "FromImage"}, "imageReference": {"sku": "server", "offer": "ubuntu-24_04-lts", "version": "latest", "publisher": "Canonical"}}, "diagnosticsProfile": {"bootDiagnostics": {"enabled": true}}}}}, "outbound-ip": {"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/rolling/providers/Microsoft.Network/publicIPAddresses/outbound-ip-rolling-d92210ad", "sku": {"name": "Standard"}, "etag": "W/\\"4aa69d72-ebbd-4458-b00d-71eeb62245a4\\"", "name": "outbound-ip-rolling-d92210ad", "tags": {"fleetyard-cluster-id": "01941fec-8a5a-7376-9f7c-80b5d92210ad"}, "type": "Microsoft.Network/publicIPAddresses", "location": "westeurope", "properties": {"ipAddress": "198.18.0.4", "provisioningState": "Succeeded", "publicIPAddressVersion": "IPv4", "publicIPAllocationMethod": "Static"}}, "machine-role": {"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/rolling/providers/Microsoft.Authorization/roleAssignments/7acbc1a7-9d57-8470-8f0b-fdde88831bc1", "name": "7acbc1a7-9d57-8470-8f0b-fdde88831bc1", "type": "Microsoft.Authorization/roleAssignments", "properties": {"scope": "/subscriptions/11111111-1111-1111-1111-111111111111/resourcegroups/rolling", "createdOn": "2025-01-01T03:33:03.489136Z", "principalId": "950a6386-35e7-4fc3-8b08-26412b845bdc", "principalType": "ServicePrincipal", "roleDefinitionId": "/subscriptions/11111111-1111-1111-1111-111111111111/providers/Microsoft.Authorization/roleDefinitions/9980e02c-c2be-4d73-94e8-173b1dc7cf3c"}}, "network-role": {"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/rolling/providers/Microsoft.Authorization/roleAssignments/8fddef5a-2fa2-8d80-9bc9-29da0516a0db", "name": "8fddef5a-2fa2-8d80-9bc9-29da0516a0db", "type": "Microsoft.Authorization/roleAssignments", "properties": {"scope": "/subscriptions/11111111-1111-1111-1111-111111111111/resourcegroups/rolling", "createdOn": "2025-01-01T03:33:03.50498Z", "principalId": "950a6386-35e7-4fc3-8b08-26412b845bdc", "principalType": "ServicePrincipal", "roleDefinitionId": "/subscriptions/11111111-1111-1111-1111-111111111111/providers/Microsoft.Authorization/roleDefinitions/4d97b98b-1d4f-4787-a291-c67834d212e7"}}, "control-plane": {"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/rolling/providers/Microsoft.Compute/virtualMachines/control-plane-rolling-d92210ad", "etag": "W/\\"00f24c46-4dfa-48f6-8f94-3fe5b63ac714\\"", "name": "control-plane-rolling-d92210ad", "tags": {"fleetyard-cluster-id": "01941fec-8a5a-7376-9f7c-80b5d92210ad", "fleetyard-kubernetes-version": "1.34.3"}, "type": "Microsoft.Compute/virtualMachines", "identity": {"type": "UserAssigned", "userAssignedIdentities": {"/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/rolling/providers/Microsoft.ManagedIdentity/userAssignedIdentities/identity-rolling-d92210ad": {}}}, "location": "westeurope", "properties": {"osProfile": {"computerName": "control-plane-rolling-d92210ad", "adminUsername": "azureuser", "linuxConfiguration": {"ssh": {"publicKeys": [{"path": "/home/azureuser/.ssh/authorized_keys", "keyData": "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAECAwQFBgcICQoLDA0ODxAREhMUFRYXGBkaGxwdHh8g"}]}, "disablePasswordAuthentication": true}}, "timeCreated": "2025-01-01T03:33:03.789478Z", "instanceView": {"statuses": [{"code": "ProvisioningState/succeeded"}, {"code": "PowerState/running"}]}, "networkProfile": {"networkInterfaces": [{"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/rolling/providers/Microsoft.Network/networkInterfaces/control-plane-nic-rolling-d92210ad"}]}, "storageProfile": {"osDisk": {"name": "control-plane-rolling-d92210ad", "caching": "ReadWrite", "diskSizeGB": 128, "managedDisk": {"storageAccountType": "Premium_LRS"}, "createOption": "FromImage", "deleteOption": "Delete"}, "imageReference": {"sku": "server", "offer": "ubuntu-24_04-lts", "version": "latest", "publisher": "Canonical"}}, "hardwareProfile": {"vmSize": "Standard_D4s_v5"}, "provisioningState": "Succeeded", "diagnosticsProfile": {"bootDiagnostics": {"enabled": true}}}}, "control-plane-nic": {"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/rolling/providers/Microsoft.Network/networkInterfaces/control-plane-nic-rolling-d92210ad", "etag": "W/\\"3cbbbda6-8d9b-4eed-a519-81396c69deb1\\"", "name": "control-plane-nic-rolling-d92210ad", "tags": {"fleetyard-cluster-id": "01941fec-8a5a-7376-9f7c-80b5d92210ad"}, "type": "Microsoft.Network/networkInterfaces", "location": "westeurope", "properties": {"ipConfigurations": [{"name": "primary", "properties": {"subnet": {"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/rolling/providers/Microsoft.Network/virtualNetworks/network-rolling-d92210ad/subnets/nodes"}, "privateIPAddress": "10.0.0.4", "applicationSecurityGroups": [{"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/rolling/providers/Microsoft.Network/applicationSecurityGroups/members-rolling-d92210ad"}], "privateIPAllocationMethod": "Dynamic", "loadBalancerBackendAddressPools": [{"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/rolling/providers/Microsoft.Network/loadBalancers/api-rolling-d92210ad/backendAddressPools/api"}]}}], "provisioningState": "Succeeded", "networkSecurityGroup": {"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/rolling/providers/Microsoft.Network/networkSecurityGroups/control-plane-nsg-rolling-d92210ad"}}}, "control-plane-nsg": {"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/rolling/providers/Microsoft.Network/networkSecurityGroups/control-plane-nsg-rolling-d92210ad", "etag": "W/\\"331c60b6-9430-4868-bdb3-3c49f1d6115b\\"", "name": "control-plane-nsg-rolling-d92210ad", "tags": {"fleetyard-cluster-id": "01941fec-8a5a-7376-9f7c-80b5d92210ad"}, "type": "Microsoft.Network/networkSecurityGroups", "location": "westeurope", "properties": {"securityRules": [{"name": "AllowKubernetesAPI", "properties": {"access": "Allow", "priority": 200, "protocol": "Tcp", "direction": "Inbound", "sourcePortRange": "*", "destinationPortRange": "443", "sourceAddressPrefixes": ["203.0.113.0/24"], "destinationAddressPrefix": "*"}}, {"name": "DenyNodesToEtcd", "properties": {"access": "Deny", "priority": 300, "protocol": "Tcp", "direction": "Inbound", "sourcePortRange": "*", "destinationPortRange": "2379-2381", "destinationAddressPrefix": "*", "sourceApplicationSecurityGroups": [{"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/rolling/providers/Microsoft.Network/applicationSecurityGroups/members-rolling-d92210ad"}]}}, {"name": "AllowNodesToKubernetesAPI", "properties": {"access": "Allow", "priority": 210, "protocol": "Tcp", "direction": "Inbound", "sourcePortRange": "*", "sourceAddressPrefix": "198.18.0.4", "destinationPortRange": "443", "destinationAddressPrefix": "*"}}, {"name": "AllowMembers", "properties": {"access": "Allow", "priority": 4094, "protocol": "*", "direction": "Inbound", "sourcePortRange": "*", "destinationPortRange": "*", "destinationAddressPrefix": "*", "sourceApplicationSecurityGroups": [{"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/rolling/providers/Microsoft.Network/applicationSecurityGroups/members-rolling-d92210ad"}]}}, {"name": "AllowAzureLoadBalancer", "properties": {"access": "Allow", "priority": 4095, "protocol": "*", "direction": "Inbound", "sourcePortRange": "*", "sourceAddressPrefix": "AzureLoadBalancer", "destinationPortRange": "*", "destinationAddressPrefix": "*"}}, {"name": "DenyAll", "properties": {"access": "Deny", "priority": 4096, "protocol": "*", "direction": "Inbound", "sourcePortRange": "*", "sourceAddressPrefix": "*", "destinationPortRange": "*", "destinationAddressPrefix": "*"}}], "provisioningState": "Succeeded"}}}	2025-01-01 03:33:09.726099+00	{}	{"tags": [], "pools": {"work": {"count": 1, "subnet": "nodes", "vmSize": "Standard_D8s_v5", "osDiskSizeGb": 128}}, "isBuilt": true, "members": [], "renewals": {}, "schedule": null, "unproven": [], "authority": "01941fec-8af4-7662-a091-0adea093c004", "restoring": null, "isJoinable": false, "lastMember": 0, "pinnedPools": [], "originalSpec": null, "replacements": {"work": {"batch": [{"id": "0", "node": "pool-work-rolling-d92210ad000000"}], "causes": [["selfManaged", "nodePools", "work", "vmSize"]], "version": "1.34.3", "capacity": 2, "outdated": [{"id": "0", "node": "pool-work-rolling-d92210ad000000"}]}}, "addonsVersion": "1.34.3", "backupAccount": null, "enforcesPolicy": false, "memberSchedules": {}, "originalVersion": null, "backupsAreDeleted": false}	\N	2025-01-01 03:33:03.189799+00	\N	\N	\N	[]	ready	2025-01-01 03:33:03.189799+00	2	[]	[]	{}	1970-01-01 00:00:00+00	[]	\N	[{"max": 1, "min": 1, "item": "publicAddress", "location": "westeurope"}, {"max": 1, "min": 1, "item": "publicAddress", "location": "westeurope"}, {"max": 1, "min": 1, "item": "natGateway", "location": "westeurope"}, {"max": 1, "min": 1, "item": "loadBalancer", "location": "westeurope"}, {"max": 1, "min": 1, "item": {"machine": {"size": "Standard_D4s_v5", "spot": false, "windows": false}}, "location": "westeurope"}, {"max": 1, "min": 1, "item": {"disk": {"kind": "premiumSsd", "tier": 10}}, "location": "westeurope"}, {"max": 1, "min": 1, "item": {"machine": {"size": "Standard_D4s_v5", "spot": false, "windows": false}}, "location": "westeurope"}, {"max": 1, "min": 1, "item": {"disk": {"kind": "premiumSsd", "tier": 10}}, "location": "westeurope"}]	11111111-1111-1111-1111-111111111111/westeurope	\N	["1.35.1"]	\N	\N	1.34.3	1
01941fec-902d-7663-b29e-5c9b93996c14	adopted	default	{"aks": {"tags": {}, "network": {"plugin": "azure", "podCidr": "10.244.0.0/16", "pluginMode": "overlay", "serviceCidr": "10.0.0.0/16", "dnsServiceIp": "10.0.0.10"}, "location": "westeurope", "dnsPrefix": "theirs", "nodePools": {"main": {"mode": "system", "count": 2, "osSku": "ubuntu", "vmSize": "Standard_D4s_v5", "maxPods": 250, "maxSurge": "10%", "osDiskType": "managed", "osDiskSizeGb": 128}}, "resourceGroup": "adopted", "subscriptionId": "11111111-1111-1111-1111-111111111111", "kubernetesVersion": "1.33"}, "name": "adopted", "team": "default", "labels": {}, "deletionProtection": false}	[]	2	/subscriptions/11111111-1111-1111-1111-111111111111/resourcegroups/adopted/providers/microsoft.containerservice/managedclusters/adopted	t	{"made": [], "retired": [], "rotations": 0, "attachments": {}, "interrupted": {}, "hasForcedUpgrades": false}	{"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourcegroups/adopted/providers/Microsoft.ContainerService/managedClusters/adopted", "sku": {"name": "Base", "tier": "Free"}, "eTag": "e2400d56-20a8-48b9-937b-d6a2869d51dd", "kind": "Base", "name": "adopted", "type": "Microsoft.ContainerService/ManagedClusters", "identity": {"type": "SystemAssigned", "tenantId": "00000000-0000-0000-0000-000000000000", "principalId": "eea9280c-bf1e-4dcc-9ab4-41236288768c"}, "location": "westeurope", "properties": {"fqdn": "theirs-a72fb08c.hcp.westeurope.azmk8s.invalid", "dnsPrefix": "theirs", "enableRBAC": true, "powerState": {"code": "Running"}, "resourceUID": "42c941f4a5da4b96480ec2de", "supportPlan": "KubernetesOfficial", "maxAgentPools": 100, "metricsProfile": {"costAnalysis": {"enabled": false}}, "networkProfile": {"podCidr": "10.244.0.0/16", "podCidrs": ["10.244.0.0/16"], "ipFamilies": ["IPv4"], "serviceCidr": "10.0.0.0/16", "dnsServiceIP": "10.0.0.10", "outboundType": "loadBalancer", "serviceCidrs": ["10.0.0.0/16"], "networkPlugin": "azure", "networkPolicy": "none", "loadBalancerSku": "standard", "networkDataplane": "azure", "networkPluginMode": "overlay", "loadBalancerProfile": {"backendPoolType": "nodeIPConfiguration", "managedOutboundIPs": {"count": 1}, "effectiveOutboundIPs": [{"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/MC_adopted_adopted_westeurope/providers/Microsoft.Network/publicIPAddresses/outbound"}]}}, "storageProfile": {"diskCSIDriver": {"enabled": true}, "fileCSIDriver": {"enabled": true}, "snapshotController": {"enabled": true}}, "identityProfile": {"kubeletidentity": {"clientId": "0735bcae-8f9b-40fb-88ce-cd0a0a9ce640", "objectId": "f544e7db-e5ac-4f94-962f-908177d194f0", "resourceId": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/MC_adopted_adopted_westeurope/providers/Microsoft.ManagedIdentity/userAssignedIdentities/adopted-agentpool"}}, "securityProfile": {}, "agentPoolProfiles": [{"eTag": "22ff76bf-3dd3-47e0-8cdf-0d9ddf693b75", "mode": "System", "name": "main", "type": "VirtualMachineScaleSets", "count": 2, "osSKU": "Ubuntu", "osType": "Linux", "vmSize": "Standard_D4s_v5", "maxPods": 250, "enableFIPS": false, "osDiskType": "Managed", "powerState": {"code": "Running"}, "osDiskSizeGB": 128, "scaleDownMode": "Delete", "kubeletDiskType": "OS", "upgradeSettings": {"maxSurge": "10%", "maxUnavailable": "0"}, "nodeImageVersion": "AKSUbuntu-2204gen2containerd-202601.07.0", "enableAutoScaling": false, "provisioningState": "Succeeded", "orchestratorVersion": "1.33", "enableEncryptionAtHost": false, "currentOrchestratorVersion": "1.33.5"}], "kubernetesVersion": "1.33", "nodeResourceGroup": "MC_adopted_adopted_westeurope", "oidcIssuerProfile": {"enabled": false}, "provisioningState": "Succeeded", "autoUpgradeProfile": {"nodeOSUpgradeChannel": "NodeImage"}, "disableLocalAccounts": false, "nodeProvisioningProfile": {"mode": "Manual", "defaultNodePools": "Auto"}, "servicePrincipalProfile": {"clientId": "msi"}, "currentKubernetesVersion": "1.33.5", "workloadAutoScalerProfile": {}}}	2025-01-01 03:33:04.984326+00	{}	{}	\N	2025-01-01 03:33:04.652864+00	\N	\N	\N	[]	ready	2025-01-01 03:33:04.652864+00	2	[]	[]	{}	1970-01-01 00:00:00+00	[]	\N	[{"max": 1, "min": 1, "item": "loadBalancer", "location": "westeurope"}, {"max": 1, "min": 1, "item": "publicAddress", "location": "westeurope"}, {"max": 2, "min": 2, "item": {"machine": {"size": "Standard_D4s_v5", "spot": false, "windows": false}}, "location": "westeurope"}, {"max": 2, "min": 2, "item": {"disk": {"kind": "premiumSsd", "tier": 10}}, "location": "westeurope"}]	11111111-1111-1111-1111-111111111111/westeurope	{"state": "supported", "endsAt": "2026-07-31T23:59:59.000Z", "version": "1.33", "longTerm": false}	["1.34.2", "1.35.1"]	1	\N	1.33.5	2
01941fec-903b-7044-8447-5bcfe3f28e0f	stopped	default	{"aks": {"tags": {}, "network": {"plugin": "azure", "podCidr": "10.244.0.0/16", "pluginMode": "overlay", "serviceCidr": "10.0.0.0/16", "dnsServiceIp": "10.0.0.10"}, "location": "westeurope", "nodePools": {"system": {"mode": "system", "count": 3, "vmSize": "Standard_D4s_v5"}}, "resourceGroup": "stopped", "subscriptionId": "11111111-1111-1111-1111-111111111111", "kubernetesVersion": "1.33"}, "name": "stopped", "team": "default", "labels": {}, "deletionProtection": false}	[]	2	/subscriptions/11111111-1111-1111-1111-111111111111/resourcegroups/stopped/providers/microsoft.containerservice/managedclusters/stopped	t	{}	{"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourcegroups/stopped/providers/Microsoft.ContainerService/managedClusters/stopped", "sku": {"name": "Base", "tier": "Free"}, "eTag": "a479a783-f631-4b88-bbfe-4f491fd0186c", "kind": "Base", "name": "stopped", "tags": {"fleetyard-cluster-id": "01941fec-903b-7044-8447-5bcfe3f28e0f"}, "type": "Microsoft.ContainerService/ManagedClusters", "identity": {"type": "SystemAssigned", "tenantId": "00000000-0000-0000-0000-000000000000", "principalId": "80ff2c35-e324-487e-8103-8d7f7d4afa04"}, "location": "westeurope", "properties": {"fqdn": "stopped-c8d8fc86.hcp.westeurope.azmk8s.invalid", "dnsPrefix": "stopped", "enableRBAC": true, "powerState": {"code": "Stopped"}, "resourceUID": "523e4cb68b5752236884f8b6", "supportPlan": "KubernetesOfficial", "maxAgentPools": 100, "metricsProfile": {"costAnalysis": {"enabled": false}}, "networkProfile": {"podCidr": "10.244.0.0/16", "podCidrs": ["10.244.0.0/16"], "ipFamilies": ["IPv4"], "serviceCidr": "10.0.0.0/16", "dnsServiceIP": "10.0.0.10", "outboundType": "loadBalancer", "serviceCidrs": ["10.0.0.0/16"], "networkPlugin": "azure", "networkPolicy": "none", "loadBalancerSku": "standard", "networkDataplane": "azure", "networkPluginMode": "overlay", "loadBalancerProfile": {"backendPoolType": "nodeIPConfiguration", "managedOutboundIPs": {"count": 1}, "effectiveOutboundIPs": [{"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/MC_stopped_stopped_westeurope/providers/Microsoft.Network/publicIPAddresses/outbound"}]}}, "storageProfile": {"diskCSIDriver": {"enabled": true}, "fileCSIDriver": {"enabled": true}, "snapshotController": {"enabled": true}}, "windowsProfile": {"adminUsername": "azureuser", "enableCSIProxy": true}, "identityProfile": {"kubeletidentity": {"clientId": "d31fe94c-cd2b-4d61-960d-14c0d6cfe15c", "objectId": "94bddd03-55f8-425d-b30b-895b8b95f8d8", "resourceId": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/MC_stopped_stopped_westeurope/providers/Microsoft.ManagedIdentity/userAssignedIdentities/stopped-agentpool"}}, "securityProfile": {}, "agentPoolProfiles": [{"eTag": "f111c9ca-d0c2-46ef-ba3a-d884492c9273", "mode": "System", "name": "system", "type": "VirtualMachineScaleSets", "count": 0, "osSKU": "Ubuntu", "osType": "Linux", "vmSize": "Standard_D4s_v5", "maxPods": 250, "enableFIPS": false, "osDiskType": "Managed", "powerState": {"code": "Stopped"}, "osDiskSizeGB": 128, "scaleDownMode": "Delete", "kubeletDiskType": "OS", "upgradeSettings": {"maxSurge": "10%", "maxUnavailable": "0"}, "nodeImageVersion": "AKSUbuntu-2204gen2containerd-202601.07.0", "enableAutoScaling": false, "provisioningState": "Succeeded", "orchestratorVersion": "1.33", "enableEncryptionAtHost": false, "currentOrchestratorVersion": "1.33.5"}], "kubernetesVersion": "1.33", "nodeResourceGroup": "MC_stopped_stopped_westeurope", "oidcIssuerProfile": {"enabled": false}, "provisioningState": "Succeeded", "autoUpgradeProfile": {"nodeOSUpgradeChannel": "NodeImage"}, "disableLocalAccounts": false, "nodeProvisioningProfile": {"mode": "Manual", "defaultNodePools": "Auto"}, "servicePrincipalProfile": {"clientId": "msi"}, "currentKubernetesVersion": "1.33.5", "workloadAutoScalerProfile": {}}}	2025-01-01 03:33:06.872554+00	{}	{}	\N	2025-01-01 03:33:04.649686+00	\N	\N	\N	[]	stopped	2025-01-01 03:33:04.649686+00	2	[]	[]	{}	1970-01-01 00:00:00+00	[]	\N	[{"max": 1, "min": 1, "item": "loadBalancer", "location": "westeurope"}, {"max": 1, "min": 1, "item": "publicAddress", "location": "westeurope"}]	11111111-1111-1111-1111-111111111111/westeurope	{"state": "supported", "endsAt": "2026-07-31T23:59:59.000Z", "version": "1.33", "longTerm": false}	["1.34.2", "1.35.1"]	1	\N	1.33.5	0
01941fec-902b-7392-9658-49b6713ff9de	arc	default	{"name": "arc", "team": "default", "gitops": {"platform": {"git": {"ref": {"branch": "main"}, "url": "https://git.example.com/platform", "timeout": "10m", "httpsKey": "(set)", "interval": "1m", "httpsUser": "ci"}, "scope": "cluster", "locked": false, "backend": "azure", "suspend": false, "namespace": "flux-system", "readyTimeout": "25m", "kustomizations": {"apps": {"path": "./apps", "wait": true, "force": false, "prune": false, "timeout": "10m", "interval": "10m", "dependsOn": ["infra"]}, "infra": {"path": "./infra", "wait": true, "force": false, "prune": true, "timeout": "10m", "interval": "10m"}}}}, "labels": {}, "external": {"arcResourceId": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/arc/providers/Microsoft.Kubernetes/connectedClusters/arc"}, "deletionProtection": false}	[{"id": "01941fec-902b-7392-9658-49b7557cce08", "path": ["gitops", "platform", "git", "httpsKey"], "recipient": "https://git.example.com"}]	1	/subscriptions/11111111-1111-1111-1111-111111111111/resourcegroups/arc/providers/microsoft.kubernetes/connectedclusters/arc	t	{"made": [], "retired": [], "rotations": 0, "attachments": {}, "interrupted": {}, "hasForcedUpgrades": false}	{"kubernetesVersion": "1.35.5"}	2025-01-01 03:33:04.965603+00	{"platform": {"seen": {"shape": {"git": {"ref": {"branch": "main"}, "url": "https://git.example.com/platform", "timeout": "10m", "interval": "1m", "httpsUser": "ci"}, "suspend": false, "kustomizations": {"apps": {"path": "./apps", "wait": true, "force": false, "prune": false, "timeout": "10m", "interval": "10m", "dependsOn": ["infra"]}, "infra": {"path": "./infra", "wait": true, "force": false, "prune": true, "timeout": "10m", "interval": "10m"}}}, "broken": false, "status": {"source": {"message": "stored artifact for revision 'main@sha1:6d968def264a4fa8d5d9b4419114983f35cca7e6'", "revision": "main@sha1:6d968def264a4fa8d5d9b4419114983f35cca7e6", "compliance": "compliant"}, "message": null, "revision": "main@sha1:6d968def264a4fa8d5d9b4419114983f35cca7e6", "publicKey": null, "compliance": "compliant", "observedAt": "2025-01-01T03:33:05.422Z", "kustomizations": {"apps": {"message": "Applied revision: main@sha1:6d968def264a4fa8d5d9b4419114983f35cca7e6", "revision": "main@sha1:6d968def264a4fa8d5d9b4419114983f35cca7e6", "compliance": "compliant"}, "infra": {"message": "Applied revision: main@sha1:6d968def264a4fa8d5d9b4419114983f35cca7e6", "revision": "main@sha1:6d968def264a4fa8d5d9b4419114983f35cca7e6", "compliance": "compliant"}}}, "objects": {"objects": [{"kind": "GitRepository", "name": "platform", "message": "stored artifact for revision 'main@sha1:6d968def264a4fa8d5d9b4419114983f35cca7e6'", "namespace": "flux-system", "compliance": "compliant"}, {"kind": "Kustomization", "name": "platform-infra", "message": "Applied revision: main@sha1:6d968def264a4fa8d5d9b4419114983f35cca7e6", "namespace": "flux-system", "compliance": "compliant"}, {"kind": "Kustomization", "name": "platform-apps", "message": "Applied revision: main@sha1:6d968def264a4fa8d5d9b4419114983f35cca7e6", "namespace": "flux-system", "compliance": "compliant"}], "objectsOmitted": 0}}, "scope": "cluster", "locked": false, "backend": "azure", "secrets": [{"id": "01941fec-902b-7392-9658-49b7557cce08", "path": ["gitops", "platform", "git", "httpsKey"], "recipient": "https://git.example.com"}], "namespace": "flux-system", "syncRequest": null, "kustomizations": ["apps", "infra"]}}	{}	\N	2025-01-01 03:33:04.653184+00	\N	\N	\N	[]	ready	2025-01-01 03:33:04.653184+00	2	["platform"]	[]	{"settings": null}	1970-01-01 00:00:00+00	[]	\N	\N	\N	\N	[]	0	\N	1.35.5	0
01941fec-9036-7791-b506-58cf863aefb9	own	default	{"name": "own", "team": "default", "labels": {}, "selfManaged": {"tags": {"cost-center": "42"}, "linux": {"adminUsername": "azureuser", "sshPublicKeys": ["ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAECAwQFBgcICQoLDA0ODxAREhMUFRYXGBkaGxwdHh8g"]}, "network": {"cidr": "10.0.0.0/16", "podCidr": "10.244.0.0/16", "subnets": {"nodes": {"cidr": "10.0.0.0/20", "type": "private"}}, "serviceCidr": "10.96.0.0/16"}, "location": "westeurope", "apiServer": {"allowedCidrs": ["203.0.113.0/24"], "loadBalancer": {"type": "public"}}, "nodePools": {"work": {"count": 1, "subnet": "nodes", "vmSize": "Standard_D4s_v5", "osDiskSizeGb": 128}}, "controlPlane": {"count": 1, "subnet": "nodes", "vmSize": "Standard_D4s_v5", "osDiskSizeGb": 128}, "resourceGroup": "own", "subscriptionId": "11111111-1111-1111-1111-111111111111", "kubernetesVersion": "1.34.3"}, "deletionProtection": false}	[]	2	\N	t	{"made": [], "retired": [], "rotations": 0, "attachments": {}, "interrupted": {}, "hasForcedUpgrades": false}	{"api": {"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/own/providers/Microsoft.Network/loadBalancers/api-own-863aefb9", "sku": {"name": "Standard"}, "etag": "W/\\"916429b7-f2cf-4980-abc7-75ad7a09c5c1\\"", "name": "api-own-863aefb9", "tags": {"cost-center": "42", "fleetyard-cluster-id": "01941fec-9036-7791-b506-58cf863aefb9"}, "type": "Microsoft.Network/loadBalancers", "location": "westeurope", "properties": {"probes": [{"name": "api", "properties": {"port": 443, "protocol": "Tcp", "intervalInSeconds": 5}}], "provisioningState": "Succeeded", "loadBalancingRules": [{"name": "api", "properties": {"probe": {"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/own/providers/Microsoft.Network/loadBalancers/api-own-863aefb9/probes/api"}, "protocol": "Tcp", "backendPort": 443, "frontendPort": 443, "enableFloatingIP": false, "backendAddressPool": {"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/own/providers/Microsoft.Network/loadBalancers/api-own-863aefb9/backendAddressPools/api"}, "idleTimeoutInMinutes": 30, "frontendIPConfiguration": {"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/own/providers/Microsoft.Network/loadBalancers/api-own-863aefb9/frontendIPConfigurations/api"}}}], "backendAddressPools": [{"name": "api"}], "frontendIPConfigurations": [{"name": "api", "properties": {"publicIPAddress": {"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/own/providers/Microsoft.Network/publicIPAddresses/api-ip-own-863aefb9"}}}]}}, "api-ip": {"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/own/providers/Microsoft.Network/publicIPAddresses/api-ip-own-863aefb9", "sku": {"name": "Standard"}, "etag": "W/\\"adf5251b-6669-4554-a1f9-3f8f551199fc\\"", "name": "api-ip-own-863aefb9", "tags": {"cost-center": "42", "fleetyard-cluster-id": "01941fec-9036-7791-b506-58cf863aefb9"}, "type": "Microsoft.Network/publicIPAddresses", "location": "westeurope", "properties": {"ipAddress": "198.18.0.7", "provisioningState": "Succeeded", "publicIPAddressVersion": "IPv4", "publicIPAllocationMethod": "Static"}}, "health": {"readyMembers": ["control-plane-own-863aefb9"], "authorityEndsAt": "2035-01-09T03:33:05.000Z", "originalVersion": null}, "members": {"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/own/providers/Microsoft.Network/applicationSecurityGroups/members-own-863aefb9", "etag": "W/\\"6fa6d3d3-e509-4fcb-83f2-aa2a995365f8\\"", "name": "members-own-863aefb9", "tags": {"cost-center": "42", "fleetyard-cluster-id": "01941fec-9036-7791-b506-58cf863aefb9"}, "type": "Microsoft.Network/applicationSecurityGroups", "location": "westeurope", "properties": {"provisioningState": "Succeeded"}}, "network": {"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/own/providers/Microsoft.Network/virtualNetworks/network-own-863aefb9", "etag": "W/\\"515e0463-86b6-405e-84e0-cbe4f4e8436b\\"", "name": "network-own-863aefb9", "tags": {"cost-center": "42", "fleetyard-cluster-id": "01941fec-9036-7791-b506-58cf863aefb9"}, "type": "Microsoft.Network/virtualNetworks", "location": "westeurope", "properties": {"subnets": [{"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/own/providers/Microsoft.Network/virtualNetworks/network-own-863aefb9/subnets/nodes", "name": "nodes", "properties": {"natGateway": {"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/own/providers/Microsoft.Network/natGateways/outbound-own-863aefb9"}, "addressPrefix": "10.0.0.0/20", "ipConfigurations": []}}], "addressSpace": {"addressPrefixes": ["10.0.0.0/16"]}, "provisioningState": "Succeeded"}}, "identity": {"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/own/providers/Microsoft.ManagedIdentity/userAssignedIdentities/identity-own-863aefb9", "name": "identity-own-863aefb9", "tags": {"cost-center": "42", "fleetyard-cluster-id": "01941fec-9036-7791-b506-58cf863aefb9"}, "type": "Microsoft.ManagedIdentity/userAssignedIdentities", "location": "westeurope", "properties": {"clientId": "b3a609a0-2bb9-42d8-9c76-2f7d4faeaeb4", "tenantId": "00000000-0000-0000-0000-000000000000", "principalId": "c2975b06-b3a6-482e-9e74-c096420832ef", "provisioningState": "Succeeded"}}, "outbound": {"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/own/providers/Microsoft.Network/natGateways/outbound-own-863aefb9", "sku": {"name": "Standard"}, "etag": "W/\\"33b00d87-2f48-4aa0-9cb2-4750baa2321b\\"", "name": "outbound-own-863aefb9", "tags": {"cost-center": "42", "fleetyard-cluster-id": "01941fec-9036-7791-b506-58cf863aefb9"}, "type": "Microsoft.Network/natGateways", "location": "westeurope", "properties": {"provisioningState": "Succeeded", "publicIpAddresses": [{"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/own/providers/Microsoft.Network/publicIPAddresses/outbound-ip-own-863aefb9"}]}}, "nodes-nsg": {"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/own/providers/Microsoft.Network/networkSecurityGroups/nodes-nsg-own-863aefb9", "etag": "W/\\"9995e74f-5ee4-4d5e-83b3-70c80f7ed44a\\"", "name": "nodes-nsg-own-863aefb9", "tags": {"cost-center": "42", "fleetyard-cluster-id": "01941fec-9036-7791-b506-58cf863aefb9"}, "type": "Microsoft.Network/networkSecurityGroups", "location": "westeurope", "properties": {"securityRules": [{"name": "AllowMembers", "properties": {"access": "Allow", "priority": 4094, "protocol": "*", "direction": "Inbound", "sourcePortRange": "*", "destinationPortRange": "*", "destinationAddressPrefix": "*", "sourceApplicationSecurityGroups": [{"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/own/providers/Microsoft.Network/applicationSecurityGroups/members-own-863aefb9"}]}}, {"name": "AllowAzureLoadBalancer", "properties": {"access": "Allow", "priority": 4095, "protocol": "*", "direction": "Inbound", "sourcePortRange": "*", "sourceAddressPrefix": "AzureLoadBalancer", "destinationPortRange": "*", "destinationAddressPrefix": "*"}}, {"name": "DenyAll", "properties": {"access": "Deny", "priority": 4096, "protocol": "*", "direction": "Inbound", "sourcePortRange": "*", "sourceAddressPrefix": "*", "destinationPortRange": "*", "destinationAddressPrefix": "*"}}], "provisioningState": "Succeeded"}}, "pool-work": {"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/own/providers/Microsoft.Compute/virtualMachineScaleSets/pool-work-own-863aefb9", "sku": {"name": "Standard_D4s_v5", "capacity": 2}, "etag": "W/\\"aa7aae2e-30db-49a9-9dcf-d6d02d26647c\\"", "name": "pool-work-own-863aefb9", "tags": {"cost-center": "42", "fleetyard-cluster-id": "01941fec-9036-7791-b506-58cf863aefb9", "fleetyard-kubernetes-version": "1.34.3"}, "type": "Microsoft.Compute/virtualMachineScaleSets", "location": "westeurope", "properties": {"overprovision": false, "upgradePolicy": {"mode": "Manual"}, "orchestrationMode": "Uniform", "provisioningState": "Succeeded", "virtualMachineProfile": {"osProfile": {"adminUsername": "azureuser", "computerNamePrefix": "pool-work-own-863aefb9", "linuxConfiguration": {"ssh": {"publicKeys": [{"path": "/home/azureuser/.ssh/authorized_keys", "keyData": "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAECAwQFBgcICQoLDA0ODxAREhMUFRYXGBkaGxwdHh8g"}]}, "disablePasswordAuthentication": true}}, "networkProfile": {"networkInterfaceConfigurations": [{"name": "primary", "properties": {"primary": true, "ipConfigurations": [{"name": "primary", "properties": {"subnet": {"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/own/providers/Microsoft.Network/virtualNetworks/network-own-863aefb9/subnets/nodes"}, "primary": true, "applicationSecurityGroups": [{"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/own/providers/Microsoft.Network/applicationSecurityGroups/members-own-863aefb9"}]}}], "networkSecurityGroup": {"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/own/providers/Microsoft.Network/networkSecurityGroups/nodes-nsg-own-863aefb9"}}}]}, "storageProfile": {"osDisk": {"caching": "ReadWrite", "diskSizeGB": 128, "managedDisk": {"storageAccountType": "Premium_LRS"}, "createOption": "FromImage"}, "imageReference": {"sku": "server", "offer": "ubuntu-24_04-lts", "version": "latest", "publisher": "Canonical"}}, "diagnosticsProfile": {"bootDiagnostics": {"enabled": true}}}}}, "outbound-ip": {"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/own/providers/Microsoft.Network/publicIPAddresses/outbound-ip-own-863aefb9", "sku": {"name": "Standard"}, "etag": "W/\\"906ccd9b-16e6-4f9d-827f-9587d03d0ec3\\"", "name": "outbound-ip-own-863aefb9", "tags": {"cost-center": "42", "fleetyard-cluster-id": "01941fec-9036-7791-b506-58cf863aefb9"}, "type": "Microsoft.Network/publicIPAddresses", "location": "westeurope", "properties": {"ipAddress": "198.18.0.6", "provisioningState": "Succeeded", "publicIPAddressVersion": "IPv4", "publicIPAllocationMethod": "Static"}}, "machine-role": {"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/own/providers/Microsoft.Authorization/roleAssignments/8e4f95a8-d1d3-8475-ba22-a8917066c55c", "name": "8e4f95a8-d1d3-8475-ba22-a8917066c55c", "type": "Microsoft.Authorization/roleAssignments", "properties": {"scope": "/subscriptions/11111111-1111-1111-1111-111111111111/resourcegroups/own", "createdOn": "2025-01-01T03:33:05.883797Z", "principalId": "c2975b06-b3a6-482e-9e74-c096420832ef", "principalType": "ServicePrincipal", "roleDefinitionId": "/subscriptions/11111111-1111-1111-1111-111111111111/providers/Microsoft.Authorization/roleDefinitions/9980e02c-c2be-4d73-94e8-173b1dc7cf3c"}}, "network-role": {"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/own/providers/Microsoft.Authorization/roleAssignments/faec8af4-f207-8737-bdd5-751729602633", "name": "faec8af4-f207-8737-bdd5-751729602633", "type": "Microsoft.Authorization/roleAssignments", "properties": {"scope": "/subscriptions/11111111-1111-1111-1111-111111111111/resourcegroups/own", "createdOn": "2025-01-01T03:33:05.862733Z", "principalId": "c2975b06-b3a6-482e-9e74-c096420832ef", "principalType": "ServicePrincipal", "roleDefinitionId": "/subscriptions/11111111-1111-1111-1111-111111111111/providers/Microsoft.Authorization/roleDefinitions/4d97b98b-1d4f-4787-a291-c67834d212e7"}}, "control-plane": {"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/own/providers/Microsoft.Compute/virtualMachines/control-plane-own-863aefb9", "etag": "W/\\"122e553a-9ac6-45a2-8fcf-e3d044379f5e\\"", "name": "control-plane-own-863aefb9", "tags": {"cost-center": "42", "fleetyard-cluster-id": "01941fec-9036-7791-b506-58cf863aefb9", "fleetyard-kubernetes-version": "1.34.3"}, "type": "Microsoft.Compute/virtualMachines", "identity": {"type": "UserAssigned", "userAssignedIdentities": {"/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/own/providers/Microsoft.ManagedIdentity/userAssignedIdentities/identity-own-863aefb9": {}}}, "location": "westeurope", "properties": {"osProfile": {"computerName": "control-plane-own-863aefb9", "adminUsername": "azureuser", "linuxConfiguration": {"ssh": {"publicKeys": [{"path": "/home/azureuser/.ssh/authorized_keys", "keyData": "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAECAwQFBgcICQoLDA0ODxAREhMUFRYXGBkaGxwdHh8g"}]}, "disablePasswordAuthentication": true}}, "timeCreated": "2025-01-01T03:33:06.369309Z", "instanceView": {"statuses": [{"code": "ProvisioningState/succeeded"}, {"code": "PowerState/running"}]}, "networkProfile": {"networkInterfaces": [{"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/own/providers/Microsoft.Network/networkInterfaces/control-plane-nic-own-863aefb9"}]}, "storageProfile": {"osDisk": {"name": "control-plane-own-863aefb9", "caching": "ReadWrite", "diskSizeGB": 128, "managedDisk": {"storageAccountType": "Premium_LRS"}, "createOption": "FromImage", "deleteOption": "Delete"}, "imageReference": {"sku": "server", "offer": "ubuntu-24_04-lts", "version": "latest", "publisher": "Canonical"}}, "hardwareProfile": {"vmSize": "Standard_D4s_v5"}, "provisioningState": "Succeeded", "diagnosticsProfile": {"bootDiagnostics": {"enabled": true}}}}, "control-plane-nic": {"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/own/providers/Microsoft.Network/networkInterfaces/control-plane-nic-own-863aefb9", "etag": "W/\\"7af9eeda-8f70-4bce-a5b1-951d912438e5\\"", "name": "control-plane-nic-own-863aefb9", "tags": {"cost-center": "42", "fleetyard-cluster-id": "01941fec-9036-7791-b506-58cf863aefb9"}, "type": "Microsoft.Network/networkInterfaces", "location": "westeurope", "properties": {"ipConfigurations": [{"name": "primary", "properties": {"subnet": {"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/own/providers/Microsoft.Network/virtualNetworks/network-own-863aefb9/subnets/nodes"}, "privateIPAddress": "10.0.0.4", "applicationSecurityGroups": [{"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/own/providers/Microsoft.Network/applicationSecurityGroups/members-own-863aefb9"}], "privateIPAllocationMethod": "Dynamic", "loadBalancerBackendAddressPools": [{"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/own/providers/Microsoft.Network/loadBalancers/api-own-863aefb9/backendAddressPools/api"}]}}], "provisioningState": "Succeeded", "networkSecurityGroup": {"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/own/providers/Microsoft.Network/networkSecurityGroups/control-plane-nsg-own-863aefb9"}}}, "control-plane-nsg": {"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/own/providers/Microsoft.Network/networkSecurityGroups/control-plane-nsg-own-863aefb9", "etag": "W/\\"7d8fdd59-01b3-40e6-be99-e755a0e82c44\\"", "name": "control-plane-nsg-own-863aefb9", "tags": {"cost-center": "42", "fleetyard-cluster-id": "01941fec-9036-7791-b506-58cf863aefb9"}, "type": "Microsoft.Network/networkSecurityGroups", "location": "westeurope", "properties": {"securityRules": [{"name": "AllowKubernetesAPI", "properties": {"access": "Allow", "priority": 200, "protocol": "Tcp", "direction": "Inbound", "sourcePortRange": "*", "destinationPortRange": "443", "sourceAddressPrefixes": ["203.0.113.0/24"], "destinationAddressPrefix": "*"}}, {"name": "DenyNodesToEtcd", "properties": {"access": "Deny", "priority": 300, "protocol": "Tcp", "direction": "Inbound", "sourcePortRange": "*", "destinationPortRange": "2379-2381", "destinationAddressPrefix": "*", "sourceApplicationSecurityGroups": [{"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/own/providers/Microsoft.Network/applicationSecurityGroups/members-own-863aefb9"}]}}, {"name": "AllowNodesToKubernetesAPI", "properties": {"access": "Allow", "priority": 210, "protocol": "Tcp", "direction": "Inbound", "sourcePortRange": "*", "sourceAddressPrefix": "198.18.0.6", "destinationPortRange": "443", "destinationAddressPrefix": "*"}}, {"name": "AllowMembers", "properties": {"access": "Allow", "priority": 4094, "protocol": "*", "direction": "Inbound", "sourcePortRange": "*", "destinationPortRange": "*", "destinationAddressPrefix": "*", "sourceApplicationSecurityGroups": [{"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/own/providers/Microsoft.Network/applicationSecurityGroups/members-own-863aefb9"}]}}, {"name": "AllowAzureLoadBalancer", "properties": {"access": "Allow", "priority": 4095, "protocol": "*", "direction": "Inbound", "sourcePortRange": "*", "sourceAddressPrefix": "AzureLoadBalancer", "destinationPortRange": "*", "destinationAddressPrefix": "*"}}, {"name": "DenyAll", "properties": {"access": "Deny", "priority": 4096, "protocol": "*", "direction": "Inbound", "sourcePortRange": "*", "sourceAddressPrefix": "*", "destinationPortRange": "*", "destinationAddressPrefix": "*"}}], "provisioningState": "Succeeded"}}}	2025-01-01 03:33:09.320312+00	{}	{"tags": ["cost-center"], "pools": {"work": {"count": 2, "subnet": "nodes", "vmSize": "Standard_D4s_v5", "osDiskSizeGb": 128}}, "isBuilt": true, "members": [], "renewals": {}, "schedule": null, "unproven": [], "authority": "01941fec-92c2-7700-b902-7e97488d4c7c", "restoring": null, "isJoinable": false, "lastMember": 0, "pinnedPools": [], "originalSpec": null, "replacements": {}, "addonsVersion": "1.34.3", "backupAccount": null, "enforcesPolicy": false, "memberSchedules": {}, "originalVersion": null, "backupsAreDeleted": false}	\N	2025-01-01 03:33:04.652961+00	\N	\N	\N	[]	ready	2025-01-01 03:33:04.652961+00	2	[]	[]	{}	1970-01-01 00:00:00+00	[]	\N	[{"max": 1, "min": 1, "item": "publicAddress", "location": "westeurope"}, {"max": 1, "min": 1, "item": "publicAddress", "location": "westeurope"}, {"max": 1, "min": 1, "item": "natGateway", "location": "westeurope"}, {"max": 1, "min": 1, "item": "loadBalancer", "location": "westeurope"}, {"max": 2, "min": 2, "item": {"machine": {"size": "Standard_D4s_v5", "spot": false, "windows": false}}, "location": "westeurope"}, {"max": 2, "min": 2, "item": {"disk": {"kind": "premiumSsd", "tier": 10}}, "location": "westeurope"}, {"max": 1, "min": 1, "item": {"machine": {"size": "Standard_D4s_v5", "spot": false, "windows": false}}, "location": "westeurope"}, {"max": 1, "min": 1, "item": {"disk": {"kind": "premiumSsd", "tier": 10}}, "location": "westeurope"}]	11111111-1111-1111-1111-111111111111/westeurope	\N	["1.35.1"]	\N	\N	1.34.3	2
01941fec-9034-76bd-b26d-d7fdbffbac0c	staging-1	default	{"aks": {"tags": {}, "network": {"plugin": "azure", "podCidr": "10.244.0.0/16", "pluginMode": "overlay", "serviceCidr": "10.0.0.0/16", "dnsServiceIp": "10.0.0.10"}, "location": "westeurope", "nodePools": {"system": {"mode": "system", "count": 3, "vmSize": "Standard_D4s_v5"}}, "resourceGroup": "staging-1", "subscriptionId": "11111111-1111-1111-1111-111111111111", "kubernetesVersion": "1.33"}, "name": "staging-1", "team": "default", "gitops": {"platform": {"git": {"ref": {"branch": "main"}, "url": "https://git.example.com/staging-1", "timeout": "10m", "httpsKey": "(set)", "interval": "1m", "httpsUser": "ci"}, "scope": "cluster", "locked": false, "backend": "azure", "suspend": false, "namespace": "flux-system", "readyTimeout": "25m", "kustomizations": {"apps": {"path": "./apps", "wait": true, "force": false, "prune": false, "timeout": "10m", "interval": "10m", "dependsOn": ["infra"]}, "infra": {"path": "./infra", "wait": true, "force": false, "prune": true, "timeout": "10m", "interval": "10m"}}}}, "labels": {"env": "staging"}, "deletionProtection": false}	[{"id": "01941fec-9c88-75ea-9aea-d1e885b14898", "path": ["gitops", "platform", "git", "httpsKey"], "recipient": "https://git.example.com"}]	3	/subscriptions/11111111-1111-1111-1111-111111111111/resourcegroups/staging-1/providers/microsoft.containerservice/managedclusters/staging-1	t	{"made": [], "retired": [], "rotations": 0, "attachments": {}, "interrupted": {}, "hasForcedUpgrades": false}	{"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourcegroups/staging-1/providers/Microsoft.ContainerService/managedClusters/staging-1", "sku": {"name": "Base", "tier": "Free"}, "eTag": "eef4eb36-2d46-4e33-bbf5-eead9415a3d4", "kind": "Base", "name": "staging-1", "tags": {"fleetyard-cluster-id": "01941fec-9034-76bd-b26d-d7fdbffbac0c"}, "type": "Microsoft.ContainerService/ManagedClusters", "identity": {"type": "SystemAssigned", "tenantId": "00000000-0000-0000-0000-000000000000", "principalId": "f1dde4f2-eea3-4613-827c-9b805407f3b3"}, "location": "westeurope", "properties": {"fqdn": "staging-1-f33e0b0c.hcp.westeurope.azmk8s.invalid", "dnsPrefix": "staging-1", "enableRBAC": true, "powerState": {"code": "Running"}, "resourceUID": "ecd14c47a9c5a2fe35a37079", "supportPlan": "KubernetesOfficial", "maxAgentPools": 100, "metricsProfile": {"costAnalysis": {"enabled": false}}, "networkProfile": {"podCidr": "10.244.0.0/16", "podCidrs": ["10.244.0.0/16"], "ipFamilies": ["IPv4"], "serviceCidr": "10.0.0.0/16", "dnsServiceIP": "10.0.0.10", "outboundType": "loadBalancer", "serviceCidrs": ["10.0.0.0/16"], "networkPlugin": "azure", "networkPolicy": "none", "loadBalancerSku": "standard", "networkDataplane": "azure", "networkPluginMode": "overlay", "loadBalancerProfile": {"backendPoolType": "nodeIPConfiguration", "managedOutboundIPs": {"count": 1}, "effectiveOutboundIPs": [{"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/MC_staging-1_staging-1_westeurope/providers/Microsoft.Network/publicIPAddresses/outbound"}]}}, "storageProfile": {"diskCSIDriver": {"enabled": true}, "fileCSIDriver": {"enabled": true}, "snapshotController": {"enabled": true}}, "windowsProfile": {"adminUsername": "azureuser", "enableCSIProxy": true}, "identityProfile": {"kubeletidentity": {"clientId": "a4340d45-3997-4821-af78-aa57b47cd79e", "objectId": "64a9ebef-9dea-48d5-b2b8-4b3d8a8f1aff", "resourceId": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/MC_staging-1_staging-1_westeurope/providers/Microsoft.ManagedIdentity/userAssignedIdentities/staging-1-agentpool"}}, "securityProfile": {}, "agentPoolProfiles": [{"eTag": "63344cb2-965d-4a36-896f-f811abf75729", "mode": "System", "name": "system", "type": "VirtualMachineScaleSets", "count": 3, "osSKU": "Ubuntu", "osType": "Linux", "vmSize": "Standard_D4s_v5", "maxPods": 250, "enableFIPS": false, "osDiskType": "Managed", "powerState": {"code": "Running"}, "osDiskSizeGB": 128, "scaleDownMode": "Delete", "kubeletDiskType": "OS", "upgradeSettings": {"maxSurge": "10%", "maxUnavailable": "0"}, "nodeImageVersion": "AKSUbuntu-2204gen2containerd-202601.07.0", "enableAutoScaling": false, "provisioningState": "Succeeded", "orchestratorVersion": "1.33", "enableEncryptionAtHost": false, "currentOrchestratorVersion": "1.33.5"}], "kubernetesVersion": "1.33", "nodeResourceGroup": "MC_staging-1_staging-1_westeurope", "oidcIssuerProfile": {"enabled": false}, "provisioningState": "Succeeded", "autoUpgradeProfile": {"nodeOSUpgradeChannel": "NodeImage"}, "disableLocalAccounts": false, "nodeProvisioningProfile": {"mode": "Manual", "defaultNodePools": "Auto"}, "servicePrincipalProfile": {"clientId": "msi"}, "currentKubernetesVersion": "1.33.5", "workloadAutoScalerProfile": {}}}	2025-01-01 03:33:07.891992+00	{"platform": {"seen": {"shape": {"git": {"ref": {"branch": "main"}, "url": "https://git.example.com/staging-1", "timeout": "10m", "interval": "1m", "httpsUser": "ci"}, "suspend": false, "kustomizations": {"apps": {"path": "./apps", "wait": true, "force": false, "prune": false, "timeout": "10m", "interval": "10m", "dependsOn": ["infra"]}, "infra": {"path": "./infra", "wait": true, "force": false, "prune": true, "timeout": "10m", "interval": "10m"}}}, "broken": false, "status": {"source": {"message": "stored artifact for revision 'main@sha1:84ed4cd7a2e1f39025b0ca6f1aadfb7a32381552'", "revision": "main@sha1:84ed4cd7a2e1f39025b0ca6f1aadfb7a32381552", "compliance": "compliant"}, "message": null, "revision": "main@sha1:84ed4cd7a2e1f39025b0ca6f1aadfb7a32381552", "publicKey": null, "compliance": "compliant", "observedAt": "2025-01-01T03:33:08.003Z", "kustomizations": {"apps": {"message": "Applied revision: main@sha1:84ed4cd7a2e1f39025b0ca6f1aadfb7a32381552", "revision": "main@sha1:84ed4cd7a2e1f39025b0ca6f1aadfb7a32381552", "compliance": "compliant"}, "infra": {"message": "Applied revision: main@sha1:84ed4cd7a2e1f39025b0ca6f1aadfb7a32381552", "revision": "main@sha1:84ed4cd7a2e1f39025b0ca6f1aadfb7a32381552", "compliance": "compliant"}}}, "objects": {"objects": [{"kind": "GitRepository", "name": "platform", "message": "stored artifact for revision 'main@sha1:84ed4cd7a2e1f39025b0ca6f1aadfb7a32381552'", "namespace": "flux-system", "compliance": "compliant"}, {"kind": "Kustomization", "name": "platform-infra", "message": "Applied revision: main@sha1:84ed4cd7a2e1f39025b0ca6f1aadfb7a32381552", "namespace": "flux-system", "compliance": "compliant"}, {"kind": "Kustomization", "name": "platform-apps", "message": "Applied revision: main@sha1:84ed4cd7a2e1f39025b0ca6f1aadfb7a32381552", "namespace": "flux-system", "compliance": "compliant"}], "objectsOmitted": 0}}, "scope": "cluster", "locked": false, "backend": "azure", "secrets": [{"id": "01941fec-9c88-75ea-9aea-d1e885b14898", "path": ["gitops", "platform", "git", "httpsKey"], "recipient": "https://git.example.com"}], "namespace": "flux-system", "syncRequest": null, "kustomizations": ["apps", "infra"]}}	{}	\N	2025-01-01 03:33:04.667228+00	\N	\N	\N	[]	ready	2025-01-01 03:33:04.667228+00	2	[]	[]	{}	1970-01-01 00:00:00+00	[]	\N	[{"max": 1, "min": 1, "item": "loadBalancer", "location": "westeurope"}, {"max": 1, "min": 1, "item": "publicAddress", "location": "westeurope"}, {"max": 3, "min": 3, "item": {"machine": {"size": "Standard_D4s_v5", "spot": false, "windows": false}}, "location": "westeurope"}, {"max": 3, "min": 3, "item": {"disk": {"kind": "premiumSsd", "tier": 10}}, "location": "westeurope"}]	11111111-1111-1111-1111-111111111111/westeurope	{"state": "supported", "endsAt": "2026-07-31T23:59:59.000Z", "version": "1.33", "longTerm": false}	["1.34.2", "1.35.1"]	1	\N	1.33.5	3
01941fec-902e-7363-8add-1886560e6594	private	payments	{"aks": {"tags": {}, "tier": "standard", "entra": {"enabled": true, "azureRbac": true}, "network": {"plugin": "azure", "policy": "cilium", "podCidr": "10.244.0.0/16", "subnetId": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/spoke/providers/Microsoft.Network/virtualNetworks/spoke/subnets/routed", "dataplane": "cilium", "pluginMode": "overlay", "serviceCidr": "10.2.0.0/16", "dnsServiceIp": "10.2.0.10", "outboundType": "userDefinedRouting"}, "location": "westeurope", "apiServer": {"private": true, "privateDnsZoneId": "/subscriptions/22222222-2222-2222-2222-222222222222/resourceGroups/hub/providers/Microsoft.Network/privateDnsZones/privatelink.westeurope.azmk8s.io"}, "nodePools": {"work": {"mode": "user", "zones": ["1", "2", "3"], "vmSize": "Standard_D4s_v5", "maxSurge": "33%", "autoscaling": {"max": 20, "min": 3}}, "batch": {"mode": "user", "vmSize": "Standard_D4s_v5", "priority": "spot", "autoscaling": {"max": 50, "min": 0}}, "system": {"mode": "system", "count": 3, "zones": ["1", "2", "3"], "taints": ["CriticalAddonsOnly=true:NoSchedule"], "vmSize": "Standard_D4s_v5"}}, "monitoring": {"enabled": true, "workspaceId": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/DefaultResourceGroup-WEU/providers/Microsoft.OperationalInsights/workspaces/DefaultWorkspace-11111111-1111-1111-1111-111111111111-WEU"}, "oidcIssuer": true, "resourceGroup": "payments", "subscriptionId": "11111111-1111-1111-1111-111111111111", "upgradeChannel": "patch", "workloadIdentity": true, "kubernetesVersion": "1.33"}, "name": "private", "team": "payments", "labels": {}, "expiresAt": "2999-01-01T00:00:00.000Z", "deletionProtection": false}	[]	2	/subscriptions/11111111-1111-1111-1111-111111111111/resourcegroups/payments/providers/microsoft.containerservice/managedclusters/private	t	{"made": ["/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/payments/providers/Microsoft.ManagedIdentity/userAssignedIdentities/private-560e6594", "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/spoke/providers/Microsoft.Network/virtualNetworks/spoke/providers/Microsoft.Authorization/roleAssignments/db057425-a2df-86b7-ba31-21632474cfa1", "/subscriptions/22222222-2222-2222-2222-222222222222/resourceGroups/hub/providers/Microsoft.Network/privateDnsZones/privatelink.westeurope.azmk8s.io/providers/Microsoft.Authorization/roleAssignments/87f33801-8bf2-894f-9da4-99afaba27ba6", "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/payments/providers/Microsoft.Insights/dataCollectionRules/MSCI-westeurope-private-560e6594", "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/payments/providers/Microsoft.ContainerService/managedClusters/private/providers/Microsoft.Insights/dataCollectionRuleAssociations/ContainerInsightsExtension"], "retired": [], "rotations": 0, "attachments": {}, "interrupted": {}, "hasForcedUpgrades": false}	{"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourcegroups/payments/providers/Microsoft.ContainerService/managedClusters/private", "sku": {"name": "Base", "tier": "Standard"}, "eTag": "cad51dcf-43c4-4cb6-bd46-7fe44865c55d", "kind": "Base", "name": "private", "tags": {"fleetyard-cluster-id": "01941fec-902e-7363-8add-1886560e6594"}, "type": "Microsoft.ContainerService/ManagedClusters", "identity": {"type": "UserAssigned", "userAssignedIdentities": {"/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/payments/providers/Microsoft.ManagedIdentity/userAssignedIdentities/private-560e6594": {}}}, "location": "westeurope", "properties": {"fqdn": "private-dd9e5586.hcp.westeurope.azmk8s.invalid", "dnsPrefix": "private", "aadProfile": {"managed": true, "tenantID": "00000000-0000-0000-0000-000000000000", "enableAzureRBAC": true}, "enableRBAC": true, "powerState": {"code": "Running"}, "privateFQDN": "private-dd9e5586.privatelink.westeurope.azmk8s.invalid", "resourceUID": "08ba4a87936c676f759e1644", "supportPlan": "KubernetesOfficial", "addonProfiles": {"omsagent": {"config": {"useAADAuth": "true", "logAnalyticsWorkspaceResourceID": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/DefaultResourceGroup-WEU/providers/Microsoft.OperationalInsights/workspaces/DefaultWorkspace-11111111-1111-1111-1111-111111111111-WEU"}, "enabled": true}}, "maxAgentPools": 100, "metricsProfile": {"costAnalysis": {"enabled": false}}, "networkProfile": {"podCidr": "10.244.0.0/16", "podCidrs": ["10.244.0.0/16"], "ipFamilies": ["IPv4"], "serviceCidr": "10.2.0.0/16", "dnsServiceIP": "10.2.0.10", "outboundType": "userDefinedRouting", "serviceCidrs": ["10.2.0.0/16"], "networkPlugin": "azure", "networkPolicy": "cilium", "loadBalancerSku": "standard", "networkDataplane": "cilium", "networkPluginMode": "overlay"}, "storageProfile": {"diskCSIDriver": {"enabled": true}, "fileCSIDriver": {"enabled": true}, "snapshotController": {"enabled": true}}, "windowsProfile": {"adminUsername": "azureuser", "enableCSIProxy": true}, "identityProfile": {"kubeletidentity": {"clientId": "00ca2a54-de9d-4b38-a618-6d7160483fdd", "objectId": "c571fd93-79cd-4b3a-bd06-e5c6e5a87726", "resourceId": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/MC_payments_private_westeurope/providers/Microsoft.ManagedIdentity/userAssignedIdentities/private-agentpool"}}, "securityProfile": {"workloadIdentity": {"enabled": true}}, "agentPoolProfiles": [{"eTag": "d58c5d21-a840-4237-9d44-763a0554fc09", "mode": "System", "name": "system", "type": "VirtualMachineScaleSets", "count": 3, "osSKU": "Ubuntu", "osType": "Linux", "vmSize": "Standard_D4s_v5", "maxPods": 250, "enableFIPS": false, "nodeTaints": ["CriticalAddonsOnly=true:NoSchedule"], "osDiskType": "Managed", "powerState": {"code": "Running"}, "osDiskSizeGB": 128, "vnetSubnetID": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/spoke/providers/Microsoft.Network/virtualNetworks/spoke/subnets/routed", "scaleDownMode": "Delete", "kubeletDiskType": "OS", "upgradeSettings": {"maxSurge": "10%", "maxUnavailable": "0"}, "nodeImageVersion": "AKSUbuntu-2204gen2containerd-202601.07.0", "availabilityZones": ["1", "2", "3"], "enableAutoScaling": false, "provisioningState": "Succeeded", "orchestratorVersion": "1.33", "enableEncryptionAtHost": false, "currentOrchestratorVersion": "1.33.5"}, {"eTag": "66c658b2-7b77-428a-b6de-8fbd23298cf5", "mode": "User", "name": "batch", "type": "VirtualMachineScaleSets", "count": 0, "osSKU": "Ubuntu", "osType": "Linux", "vmSize": "Standard_D4s_v5", "maxPods": 250, "maxCount": 50, "minCount": 0, "enableFIPS": false, "nodeLabels": {"kubernetes.azure.com/scalesetpriority": "spot"}, "nodeTaints": ["kubernetes.azure.com/scalesetpriority=spot:NoSchedule"], "osDiskType": "Managed", "powerState": {"code": "Running"}, "osDiskSizeGB": 128, "spotMaxPrice": -1, "vnetSubnetID": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/spoke/providers/Microsoft.Network/virtualNetworks/spoke/subnets/routed", "scaleDownMode": "Delete", "kubeletDiskType": "OS", "upgradeSettings": {}, "nodeImageVersion": "AKSUbuntu-2204gen2containerd-202601.07.0", "scaleSetPriority": "Spot", "enableAutoScaling": true, "provisioningState": "Succeeded", "orchestratorVersion": "1.33", "enableEncryptionAtHost": false, "scaleSetEvictionPolicy": "Delete", "currentOrchestratorVersion": "1.33.5"}, {"eTag": "b7bbf1f5-12bc-4cca-a1f2-f5f75259e594", "mode": "User", "name": "work", "type": "VirtualMachineScaleSets", "count": 3, "osSKU": "Ubuntu", "osType": "Linux", "vmSize": "Standard_D4s_v5", "maxPods": 250, "maxCount": 20, "minCount": 3, "enableFIPS": false, "osDiskType": "Managed", "powerState": {"code": "Running"}, "osDiskSizeGB": 128, "vnetSubnetID": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/spoke/providers/Microsoft.Network/virtualNetworks/spoke/subnets/routed", "scaleDownMode": "Delete", "kubeletDiskType": "OS", "upgradeSettings": {"maxSurge": "33%", "maxUnavailable": "0"}, "nodeImageVersion": "AKSUbuntu-2204gen2containerd-202601.07.0", "availabilityZones": ["1", "2", "3"], "enableAutoScaling": true, "provisioningState": "Succeeded", "orchestratorVersion": "1.33", "enableEncryptionAtHost": false, "currentOrchestratorVersion": "1.33.5"}], "autoScalerProfile": {"expander": "random", "scan-interval": "10s", "max-empty-bulk-delete": "10", "new-pod-scale-up-delay": "0s", "ok-total-unready-count": "3", "max-node-provision-time": "15m", "scale-down-unready-time": "20m", "scale-down-unneeded-time": "10m", "scale-down-delay-after-add": "10m", "balance-similar-node-groups": "false", "skip-nodes-with-system-pods": "true", "max-graceful-termination-sec": "600", "max-total-unready-percentage": "45", "ignore-daemonsets-utilization": false, "scale-down-delay-after-delete": "10s", "skip-nodes-with-local-storage": "false", "scale-down-delay-after-failure": "3m", "scale-down-utilization-threshold": "0.5", "daemonset-eviction-for-empty-nodes": false, "daemonset-eviction-for-occupied-nodes": true}, "kubernetesVersion": "1.33", "nodeResourceGroup": "MC_payments_private_westeurope", "oidcIssuerProfile": {"enabled": true, "issuerURL": "https://westeurope.oic.prod-aks.azure.invalid/00000000-0000-0000-0000-000000000000/08ba4a87936c676f759e1644/"}, "provisioningState": "Succeeded", "autoUpgradeProfile": {"upgradeChannel": "patch", "nodeOSUpgradeChannel": "NodeImage"}, "disableLocalAccounts": false, "apiServerAccessProfile": {"privateDNSZone": "/subscriptions/22222222-2222-2222-2222-222222222222/resourceGroups/hub/providers/Microsoft.Network/privateDnsZones/privatelink.westeurope.azmk8s.io", "enablePrivateCluster": true}, "nodeProvisioningProfile": {"mode": "Manual", "defaultNodePools": "Auto"}, "servicePrincipalProfile": {"clientId": "msi"}, "currentKubernetesVersion": "1.33.5", "workloadAutoScalerProfile": {}}}	2025-01-01 03:33:06.255971+00	{}	{}	\N	2025-01-01 03:33:04.653402+00	\N	\N	\N	[]	ready	2025-01-01 03:33:04.653402+00	2	[]	[]	{}	1970-01-01 00:00:00+00	[]	\N	[{"max": 1, "min": 1, "item": "standardTier", "location": "westeurope"}, {"max": 3, "min": 3, "item": {"machine": {"size": "Standard_D4s_v5", "spot": false, "windows": false}}, "location": "westeurope"}, {"max": 3, "min": 3, "item": {"disk": {"kind": "premiumSsd", "tier": 10}}, "location": "westeurope"}, {"max": 50, "min": 0, "item": {"machine": {"size": "Standard_D4s_v5", "spot": true, "windows": false}}, "location": "westeurope"}, {"max": 50, "min": 0, "item": {"disk": {"kind": "premiumSsd", "tier": 10}}, "location": "westeurope"}, {"max": 20, "min": 3, "item": {"machine": {"size": "Standard_D4s_v5", "spot": false, "windows": false}}, "location": "westeurope"}, {"max": 20, "min": 3, "item": {"disk": {"kind": "premiumSsd", "tier": 10}}, "location": "westeurope"}]	11111111-1111-1111-1111-111111111111/westeurope	{"state": "supported", "endsAt": "2026-07-31T23:59:59.000Z", "version": "1.33", "longTerm": false}	["1.34.2", "1.35.1"]	1	\N	1.33.5	6
01941fec-a581-7534-810d-5c3df9c04ab0	booting	default	{"name": "booting", "team": "default", "labels": {}, "selfManaged": {"tags": {}, "linux": {"adminUsername": "azureuser", "sshPublicKeys": ["ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAECAwQFBgcICQoLDA0ODxAREhMUFRYXGBkaGxwdHh8g"]}, "network": {"cidr": "10.0.0.0/16", "podCidr": "10.244.0.0/16", "subnets": {"nodes": {"cidr": "10.0.0.0/20", "type": "private"}}, "serviceCidr": "10.96.0.0/16"}, "location": "westeurope", "apiServer": {"allowedCidrs": ["203.0.113.0/24"], "loadBalancer": {"type": "public"}}, "nodePools": {"work": {"count": 2, "subnet": "nodes", "vmSize": "Standard_D4s_v5", "osDiskSizeGb": 128}}, "controlPlane": {"count": 1, "subnet": "nodes", "vmSize": "Standard_D4s_v5", "osDiskSizeGb": 128}, "resourceGroup": "booting", "subscriptionId": "11111111-1111-1111-1111-111111111111", "kubernetesVersion": "1.34.3"}, "deletionProtection": false}	[]	1	\N	t	{}	{"api": {"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/booting/providers/Microsoft.Network/loadBalancers/api-booting-f9c04ab0", "sku": {"name": "Standard"}, "etag": "W/\\"77c6193b-629b-4e01-9f85-521f06b0f12e\\"", "name": "api-booting-f9c04ab0", "tags": {"fleetyard-cluster-id": "01941fec-a581-7534-810d-5c3df9c04ab0"}, "type": "Microsoft.Network/loadBalancers", "location": "westeurope", "properties": {"probes": [{"name": "api", "properties": {"port": 443, "protocol": "Tcp", "intervalInSeconds": 5}}], "provisioningState": "Succeeded", "loadBalancingRules": [{"name": "api", "properties": {"probe": {"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/booting/providers/Microsoft.Network/loadBalancers/api-booting-f9c04ab0/probes/api"}, "protocol": "Tcp", "backendPort": 443, "frontendPort": 443, "enableFloatingIP": false, "backendAddressPool": {"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/booting/providers/Microsoft.Network/loadBalancers/api-booting-f9c04ab0/backendAddressPools/api"}, "idleTimeoutInMinutes": 30, "frontendIPConfiguration": {"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/booting/providers/Microsoft.Network/loadBalancers/api-booting-f9c04ab0/frontendIPConfigurations/api"}}}], "backendAddressPools": [{"name": "api"}], "frontendIPConfigurations": [{"name": "api", "properties": {"publicIPAddress": {"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/booting/providers/Microsoft.Network/publicIPAddresses/api-ip-booting-f9c04ab0"}}}]}}, "api-ip": {"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/booting/providers/Microsoft.Network/publicIPAddresses/api-ip-booting-f9c04ab0", "sku": {"name": "Standard"}, "etag": "W/\\"8897c303-fad6-42c0-bbda-8b0d0838fcd1\\"", "name": "api-ip-booting-f9c04ab0", "tags": {"fleetyard-cluster-id": "01941fec-a581-7534-810d-5c3df9c04ab0"}, "type": "Microsoft.Network/publicIPAddresses", "location": "westeurope", "properties": {"ipAddress": "198.18.0.9", "provisioningState": "Succeeded", "publicIPAddressVersion": "IPv4", "publicIPAllocationMethod": "Static"}}, "members": {"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/booting/providers/Microsoft.Network/applicationSecurityGroups/members-booting-f9c04ab0", "etag": "W/\\"d65faa21-041a-4777-abb0-b8737935b189\\"", "name": "members-booting-f9c04ab0", "tags": {"fleetyard-cluster-id": "01941fec-a581-7534-810d-5c3df9c04ab0"}, "type": "Microsoft.Network/applicationSecurityGroups", "location": "westeurope", "properties": {"provisioningState": "Succeeded"}}, "network": {"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/booting/providers/Microsoft.Network/virtualNetworks/network-booting-f9c04ab0", "etag": "W/\\"a81322ff-250a-4551-99b0-d42950ecac71\\"", "name": "network-booting-f9c04ab0", "tags": {"fleetyard-cluster-id": "01941fec-a581-7534-810d-5c3df9c04ab0"}, "type": "Microsoft.Network/virtualNetworks", "location": "westeurope", "properties": {"subnets": [{"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/booting/providers/Microsoft.Network/virtualNetworks/network-booting-f9c04ab0/subnets/nodes", "name": "nodes", "properties": {"natGateway": {"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/booting/providers/Microsoft.Network/natGateways/outbound-booting-f9c04ab0"}, "addressPrefix": "10.0.0.0/20", "ipConfigurations": []}}], "addressSpace": {"addressPrefixes": ["10.0.0.0/16"]}, "provisioningState": "Succeeded"}}, "identity": {"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/booting/providers/Microsoft.ManagedIdentity/userAssignedIdentities/identity-booting-f9c04ab0", "name": "identity-booting-f9c04ab0", "tags": {"fleetyard-cluster-id": "01941fec-a581-7534-810d-5c3df9c04ab0"}, "type": "Microsoft.ManagedIdentity/userAssignedIdentities", "location": "westeurope", "properties": {"clientId": "a60f0a87-4f3a-490e-8936-6df9bf2dee44", "tenantId": "00000000-0000-0000-0000-000000000000", "principalId": "c326385e-f341-4da7-82c7-784508a17db8", "provisioningState": "Succeeded"}}, "outbound": {"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/booting/providers/Microsoft.Network/natGateways/outbound-booting-f9c04ab0", "sku": {"name": "Standard"}, "etag": "W/\\"933cdccf-6635-4cfa-9f72-b0c7bbed478a\\"", "name": "outbound-booting-f9c04ab0", "tags": {"fleetyard-cluster-id": "01941fec-a581-7534-810d-5c3df9c04ab0"}, "type": "Microsoft.Network/natGateways", "location": "westeurope", "properties": {"provisioningState": "Succeeded", "publicIpAddresses": [{"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/booting/providers/Microsoft.Network/publicIPAddresses/outbound-ip-booting-f9c04ab0"}]}}, "nodes-nsg": {"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/booting/providers/Microsoft.Network/networkSecurityGroups/nodes-nsg-booting-f9c04ab0", "etag": "W/\\"807d991b-fffc-497f-8941-0f945a970fc3\\"", "name": "nodes-nsg-booting-f9c04ab0", "tags": {"fleetyard-cluster-id": "01941fec-a581-7534-810d-5c3df9c04ab0"}, "type": "Microsoft.Network/networkSecurityGroups", "location": "westeurope", "properties": {"securityRules": [{"name": "AllowMembers", "properties": {"access": "Allow", "priority": 4094, "protocol": "*", "direction": "Inbound", "sourcePortRange": "*", "destinationPortRange": "*", "destinationAddressPrefix": "*", "sourceApplicationSecurityGroups": [{"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/booting/providers/Microsoft.Network/applicationSecurityGroups/members-booting-f9c04ab0"}]}}, {"name": "AllowAzureLoadBalancer", "properties": {"access": "Allow", "priority": 4095, "protocol": "*", "direction": "Inbound", "sourcePortRange": "*", "sourceAddressPrefix": "AzureLoadBalancer", "destinationPortRange": "*", "destinationAddressPrefix": "*"}}, {"name": "DenyAll", "properties": {"access": "Deny", "priority": 4096, "protocol": "*", "direction": "Inbound", "sourcePortRange": "*", "sourceAddressPrefix": "*", "destinationPortRange": "*", "destinationAddressPrefix": "*"}}], "provisioningState": "Succeeded"}}, "outbound-ip": {"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/booting/providers/Microsoft.Network/publicIPAddresses/outbound-ip-booting-f9c04ab0", "sku": {"name": "Standard"}, "etag": "W/\\"8faaf262-f401-43bc-b2db-9ffbd1570b44\\"", "name": "outbound-ip-booting-f9c04ab0", "tags": {"fleetyard-cluster-id": "01941fec-a581-7534-810d-5c3df9c04ab0"}, "type": "Microsoft.Network/publicIPAddresses", "location": "westeurope", "properties": {"ipAddress": "198.18.0.8", "provisioningState": "Succeeded", "publicIPAddressVersion": "IPv4", "publicIPAllocationMethod": "Static"}}, "machine-role": {"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/booting/providers/Microsoft.Authorization/roleAssignments/ca39c989-a96c-81da-8388-b88f05e39c0f", "name": "ca39c989-a96c-81da-8388-b88f05e39c0f", "type": "Microsoft.Authorization/roleAssignments", "properties": {"scope": "/subscriptions/11111111-1111-1111-1111-111111111111/resourcegroups/booting", "createdOn": "2025-01-01T03:33:10.75636Z", "principalId": "c326385e-f341-4da7-82c7-784508a17db8", "principalType": "ServicePrincipal", "roleDefinitionId": "/subscriptions/11111111-1111-1111-1111-111111111111/providers/Microsoft.Authorization/roleDefinitions/9980e02c-c2be-4d73-94e8-173b1dc7cf3c"}}, "network-role": {"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/booting/providers/Microsoft.Authorization/roleAssignments/5367c680-cf06-87b8-8d9a-e6ce7c15890c", "name": "5367c680-cf06-87b8-8d9a-e6ce7c15890c", "type": "Microsoft.Authorization/roleAssignments", "properties": {"scope": "/subscriptions/11111111-1111-1111-1111-111111111111/resourcegroups/booting", "createdOn": "2025-01-01T03:33:10.725418Z", "principalId": "c326385e-f341-4da7-82c7-784508a17db8", "principalType": "ServicePrincipal", "roleDefinitionId": "/subscriptions/11111111-1111-1111-1111-111111111111/providers/Microsoft.Authorization/roleDefinitions/4d97b98b-1d4f-4787-a291-c67834d212e7"}}, "control-plane": {"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/booting/providers/Microsoft.Compute/virtualMachines/control-plane-booting-f9c04ab0", "etag": "W/\\"1fb21d77-b49e-49bc-9714-392ae73a386a\\"", "name": "control-plane-booting-f9c04ab0", "tags": {"fleetyard-cluster-id": "01941fec-a581-7534-810d-5c3df9c04ab0", "fleetyard-kubernetes-version": "1.34.3"}, "type": "Microsoft.Compute/virtualMachines", "identity": {"type": "UserAssigned", "userAssignedIdentities": {"/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/booting/providers/Microsoft.ManagedIdentity/userAssignedIdentities/identity-booting-f9c04ab0": {}}}, "location": "westeurope", "properties": {"osProfile": {"computerName": "control-plane-booting-f9c04ab0", "adminUsername": "azureuser", "linuxConfiguration": {"ssh": {"publicKeys": [{"path": "/home/azureuser/.ssh/authorized_keys", "keyData": "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAECAwQFBgcICQoLDA0ODxAREhMUFRYXGBkaGxwdHh8g"}]}, "disablePasswordAuthentication": true}}, "timeCreated": "2025-01-01T03:33:11.455558Z", "networkProfile": {"networkInterfaces": [{"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/booting/providers/Microsoft.Network/networkInterfaces/control-plane-nic-booting-f9c04ab0"}]}, "storageProfile": {"osDisk": {"name": "control-plane-booting-f9c04ab0", "caching": "ReadWrite", "diskSizeGB": 128, "managedDisk": {"storageAccountType": "Premium_LRS"}, "createOption": "FromImage", "deleteOption": "Delete"}, "imageReference": {"sku": "server", "offer": "ubuntu-24_04-lts", "version": "latest", "publisher": "Canonical"}}, "hardwareProfile": {"vmSize": "Standard_D4s_v5"}, "provisioningState": "Updating", "diagnosticsProfile": {"bootDiagnostics": {"enabled": true}}}}, "control-plane-nic": {"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/booting/providers/Microsoft.Network/networkInterfaces/control-plane-nic-booting-f9c04ab0", "etag": "W/\\"d3420ea0-0870-454c-8579-200f57a34764\\"", "name": "control-plane-nic-booting-f9c04ab0", "tags": {"fleetyard-cluster-id": "01941fec-a581-7534-810d-5c3df9c04ab0"}, "type": "Microsoft.Network/networkInterfaces", "location": "westeurope", "properties": {"ipConfigurations": [{"name": "primary", "properties": {"subnet": {"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/booting/providers/Microsoft.Network/virtualNetworks/network-booting-f9c04ab0/subnets/nodes"}, "privateIPAddress": "10.0.0.4", "applicationSecurityGroups": [{"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/booting/providers/Microsoft.Network/applicationSecurityGroups/members-booting-f9c04ab0"}], "privateIPAllocationMethod": "Dynamic", "loadBalancerBackendAddressPools": [{"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/booting/providers/Microsoft.Network/loadBalancers/api-booting-f9c04ab0/backendAddressPools/api"}]}}], "provisioningState": "Succeeded", "networkSecurityGroup": {"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/booting/providers/Microsoft.Network/networkSecurityGroups/control-plane-nsg-booting-f9c04ab0"}}}, "control-plane-nsg": {"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/booting/providers/Microsoft.Network/networkSecurityGroups/control-plane-nsg-booting-f9c04ab0", "etag": "W/\\"d6cf533a-638a-4e42-bd7a-93aa57e00c4b\\"", "name": "control-plane-nsg-booting-f9c04ab0", "tags": {"fleetyard-cluster-id": "01941fec-a581-7534-810d-5c3df9c04ab0"}, "type": "Microsoft.Network/networkSecurityGroups", "location": "westeurope", "properties": {"securityRules": [{"name": "AllowKubernetesAPI", "properties": {"access": "Allow", "priority": 200, "protocol": "Tcp", "direction": "Inbound", "sourcePortRange": "*", "destinationPortRange": "443", "sourceAddressPrefixes": ["203.0.113.0/24"], "destinationAddressPrefix": "*"}}, {"name": "DenyNodesToEtcd", "properties": {"access": "Deny", "priority": 300, "protocol": "Tcp", "direction": "Inbound", "sourcePortRange": "*", "destinationPortRange": "2379-2381", "destinationAddressPrefix": "*", "sourceApplicationSecurityGroups": [{"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/booting/providers/Microsoft.Network/applicationSecurityGroups/members-booting-f9c04ab0"}]}}, {"name": "AllowNodesToKubernetesAPI", "properties": {"access": "Allow", "priority": 210, "protocol": "Tcp", "direction": "Inbound", "sourcePortRange": "*", "sourceAddressPrefix": "198.18.0.8", "destinationPortRange": "443", "destinationAddressPrefix": "*"}}, {"name": "AllowMembers", "properties": {"access": "Allow", "priority": 4094, "protocol": "*", "direction": "Inbound", "sourcePortRange": "*", "destinationPortRange": "*", "destinationAddressPrefix": "*", "sourceApplicationSecurityGroups": [{"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/booting/providers/Microsoft.Network/applicationSecurityGroups/members-booting-f9c04ab0"}]}}, {"name": "AllowAzureLoadBalancer", "properties": {"access": "Allow", "priority": 4095, "protocol": "*", "direction": "Inbound", "sourcePortRange": "*", "sourceAddressPrefix": "AzureLoadBalancer", "destinationPortRange": "*", "destinationAddressPrefix": "*"}}, {"name": "DenyAll", "properties": {"access": "Deny", "priority": 4096, "protocol": "*", "direction": "Inbound", "sourcePortRange": "*", "sourceAddressPrefix": "*", "destinationPortRange": "*", "destinationAddressPrefix": "*"}}], "provisioningState": "Succeeded"}}}	2025-01-01 03:33:10.340312+00	{}	{"tags": [], "pools": {}, "isBuilt": false, "members": [], "renewals": {}, "schedule": null, "unproven": [], "authority": "01941fec-a6be-7658-aa5b-b014b4254699", "restoring": null, "isJoinable": false, "lastMember": 0, "pinnedPools": [], "originalSpec": null, "replacements": {}, "addonsVersion": null, "backupAccount": null, "enforcesPolicy": false, "memberSchedules": {}, "originalVersion": null, "backupsAreDeleted": false}	\N	2025-01-01 03:33:10.114852+00	\N	\N	\N	[]	failed	2025-01-01 03:33:10.114852+00	2	[]	[]	{}	1970-01-01 00:00:00+00	[]	\N	\N	\N	\N	[]	\N	\N	\N	0
01941fec-994a-74aa-bc23-e9d16fb6d781	failed	default	{"aks": {"tags": {}, "network": {"plugin": "azure", "podCidr": "10.244.0.0/16", "pluginMode": "overlay", "serviceCidr": "10.0.0.0/16", "dnsServiceIp": "10.0.0.10"}, "location": "westeurope", "nodePools": {"system": {"mode": "system", "count": 3, "vmSize": "Standard_D4s_v5"}}, "resourceGroup": "failed", "subscriptionId": "11111111-1111-1111-1111-111111111111", "kubernetesVersion": "1.33"}, "name": "failed", "team": "default", "labels": {}, "deletionProtection": false}	[]	2	/subscriptions/11111111-1111-1111-1111-111111111111/resourcegroups/failed/providers/microsoft.containerservice/managedclusters/failed	t	{"made": [], "retired": [], "rotations": 0, "attachments": {}, "interrupted": {"": {"job": "01941fec-994d-7212-ad87-f1282033f9b2", "paths": [["aks"]]}}, "hasForcedUpgrades": false}	{"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourcegroups/failed/providers/Microsoft.ContainerService/managedClusters/failed", "sku": {"name": "Base", "tier": "Free"}, "eTag": "3a0a81e4-1f21-457a-9f69-2900e21bdf89", "kind": "Base", "name": "failed", "tags": {"fleetyard-cluster-id": "01941fec-994a-74aa-bc23-e9d16fb6d781"}, "type": "Microsoft.ContainerService/ManagedClusters", "identity": {"type": "SystemAssigned", "tenantId": "00000000-0000-0000-0000-000000000000", "principalId": "76d03920-86a9-4b5e-bf3c-f5028decea24"}, "location": "westeurope", "properties": {"fqdn": "failed-d70c3f70.hcp.westeurope.azmk8s.invalid", "status": {"provisioningError": {"code": "Broken"}}, "dnsPrefix": "failed", "enableRBAC": true, "powerState": {"code": "Running"}, "resourceUID": "2cb748b49b6d612c77b22bb1", "supportPlan": "KubernetesOfficial", "maxAgentPools": 100, "metricsProfile": {"costAnalysis": {"enabled": false}}, "networkProfile": {"podCidr": "10.244.0.0/16", "podCidrs": ["10.244.0.0/16"], "ipFamilies": ["IPv4"], "serviceCidr": "10.0.0.0/16", "dnsServiceIP": "10.0.0.10", "outboundType": "loadBalancer", "serviceCidrs": ["10.0.0.0/16"], "networkPlugin": "azure", "networkPolicy": "none", "loadBalancerSku": "standard", "networkDataplane": "azure", "networkPluginMode": "overlay", "loadBalancerProfile": {"backendPoolType": "nodeIPConfiguration", "managedOutboundIPs": {"count": 1}, "effectiveOutboundIPs": [{"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/MC_failed_failed_westeurope/providers/Microsoft.Network/publicIPAddresses/outbound"}]}}, "storageProfile": {"diskCSIDriver": {"enabled": true}, "fileCSIDriver": {"enabled": true}, "snapshotController": {"enabled": true}}, "windowsProfile": {"adminUsername": "azureuser", "enableCSIProxy": true}, "identityProfile": {"kubeletidentity": {"clientId": "92552e23-5c59-403f-9f5a-4ef617391b56", "objectId": "9396a3dc-6441-4436-beaf-24e1fb18f78f", "resourceId": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/MC_failed_failed_westeurope/providers/Microsoft.ManagedIdentity/userAssignedIdentities/failed-agentpool"}}, "securityProfile": {}, "agentPoolProfiles": [{"eTag": "41bc5ea7-4df5-45ec-a35f-5ca68eaad188", "mode": "System", "name": "system", "type": "VirtualMachineScaleSets", "count": 3, "osSKU": "Ubuntu", "osType": "Linux", "vmSize": "Standard_D4s_v5", "maxPods": 250, "enableFIPS": false, "osDiskType": "Managed", "powerState": {"code": "Running"}, "osDiskSizeGB": 128, "scaleDownMode": "Delete", "kubeletDiskType": "OS", "upgradeSettings": {"maxSurge": "10%", "maxUnavailable": "0"}, "nodeImageVersion": "AKSUbuntu-2204gen2containerd-202601.07.0", "enableAutoScaling": false, "provisioningState": "Failed", "orchestratorVersion": "1.33", "enableEncryptionAtHost": false, "currentOrchestratorVersion": "1.33.5"}], "kubernetesVersion": "1.33", "nodeResourceGroup": "MC_failed_failed_westeurope", "oidcIssuerProfile": {"enabled": false}, "provisioningState": "Failed", "autoUpgradeProfile": {"nodeOSUpgradeChannel": "NodeImage"}, "disableLocalAccounts": false, "nodeProvisioningProfile": {"mode": "Manual", "defaultNodePools": "Auto"}, "servicePrincipalProfile": {"clientId": "msi"}, "currentKubernetesVersion": "1.33.5", "workloadAutoScalerProfile": {}}}	2025-01-01 03:33:07.751315+00	{}	{}	{"code": "Broken", "hint": "Retry the job. If it fails again, give Azure support the request id.", "step": "Create AKS cluster failed", "message": "OperationFailed", "azureRequestId": "34c504c8-1afa-44ee-b65e-cc9cfa8d54ba"}	2025-01-01 03:33:07.016235+00	\N	\N	\N	[]	failed	2025-01-01 03:33:07.016235+00	2	[]	[]	{}	1970-01-01 00:00:00+00	[]	\N	[{"max": 1, "min": 1, "item": "loadBalancer", "location": "westeurope"}, {"max": 1, "min": 1, "item": "publicAddress", "location": "westeurope"}, {"max": 3, "min": 3, "item": {"machine": {"size": "Standard_D4s_v5", "spot": false, "windows": false}}, "location": "westeurope"}, {"max": 3, "min": 3, "item": {"disk": {"kind": "premiumSsd", "tier": 10}}, "location": "westeurope"}]	11111111-1111-1111-1111-111111111111/westeurope	{"state": "supported", "endsAt": "2026-07-31T23:59:59.000Z", "version": "1.33", "longTerm": false}	["1.34.2", "1.35.1"]	1	01941fec-994d-7212-ad87-f1282033f9b2	1.33.5	3
01941fec-ac7a-702b-9f2f-89855421ad25	in-doubt	default	{"aks": {"tags": {}, "network": {"plugin": "azure", "podCidr": "10.244.0.0/16", "pluginMode": "overlay", "serviceCidr": "10.0.0.0/16", "dnsServiceIp": "10.0.0.10"}, "location": "westeurope", "nodePools": {"system": {"mode": "system", "count": 3, "vmSize": "Standard_D4s_v5"}}, "resourceGroup": "in-doubt", "subscriptionId": "11111111-1111-1111-1111-111111111111"}, "name": "in-doubt", "team": "default", "labels": {}, "deletionProtection": false}	[]	1	/subscriptions/11111111-1111-1111-1111-111111111111/resourcegroups/in-doubt/providers/microsoft.containerservice/managedclusters/in-doubt	t	{}	\N	\N	{}	{}	\N	2025-01-01 03:33:11.922051+00	\N	\N	\N	[]	failed	2025-01-01 03:33:11.922051+00	2	[]	[]	{}	1970-01-01 00:00:00+00	[]	\N	\N	\N	\N	[]	\N	\N	\N	0
01941fec-901a-7184-82a5-d3c78ee94536	replacing	default	{"aks": {"tags": {}, "network": {"plugin": "azure", "podCidr": "10.244.0.0/16", "pluginMode": "overlay", "serviceCidr": "10.0.0.0/16", "dnsServiceIp": "10.0.0.10"}, "location": "westeurope", "nodePools": {"system": {"mode": "system", "count": 3, "vmSize": "Standard_D8s_v5"}}, "resourceGroup": "replacing", "subscriptionId": "11111111-1111-1111-1111-111111111111", "kubernetesVersion": "1.33"}, "name": "replacing", "team": "default", "labels": {}, "deletionProtection": false}	[]	3	/subscriptions/11111111-1111-1111-1111-111111111111/resourcegroups/replacing/providers/microsoft.containerservice/managedclusters/replacing	t	{"made": [], "retired": [], "rotations": 0, "attachments": {}, "interrupted": {}, "hasForcedUpgrades": false}	{"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourcegroups/replacing/providers/Microsoft.ContainerService/managedClusters/replacing", "sku": {"name": "Base", "tier": "Free"}, "eTag": "6c5914f3-0d3c-44bc-96c0-db88d45b73b4", "kind": "Base", "name": "replacing", "tags": {"fleetyard-cluster-id": "01941fec-901a-7184-82a5-d3c78ee94536"}, "type": "Microsoft.ContainerService/ManagedClusters", "identity": {"type": "SystemAssigned", "tenantId": "00000000-0000-0000-0000-000000000000", "principalId": "23ea8b9b-8d25-49cd-85cb-def1146145ff"}, "location": "westeurope", "properties": {"fqdn": "replacing-c28d4bd3.hcp.westeurope.azmk8s.invalid", "dnsPrefix": "replacing", "enableRBAC": true, "powerState": {"code": "Running"}, "resourceUID": "639f425b984454d8ccc8295d", "supportPlan": "KubernetesOfficial", "maxAgentPools": 100, "metricsProfile": {"costAnalysis": {"enabled": false}}, "networkProfile": {"podCidr": "10.244.0.0/16", "podCidrs": ["10.244.0.0/16"], "ipFamilies": ["IPv4"], "serviceCidr": "10.0.0.0/16", "dnsServiceIP": "10.0.0.10", "outboundType": "loadBalancer", "serviceCidrs": ["10.0.0.0/16"], "networkPlugin": "azure", "networkPolicy": "none", "loadBalancerSku": "standard", "networkDataplane": "azure", "networkPluginMode": "overlay", "loadBalancerProfile": {"backendPoolType": "nodeIPConfiguration", "managedOutboundIPs": {"count": 1}, "effectiveOutboundIPs": [{"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/MC_replacing_replacing_westeurope/providers/Microsoft.Network/publicIPAddresses/outbound"}]}}, "storageProfile": {"diskCSIDriver": {"enabled": true}, "fileCSIDriver": {"enabled": true}, "snapshotController": {"enabled": true}}, "windowsProfile": {"adminUsername": "azureuser", "enableCSIProxy": true}, "identityProfile": {"kubeletidentity": {"clientId": "38096b10-7fa0-45d3-acb8-8b7d6f1950de", "objectId": "cd605bdb-c5ce-454d-89c1-d19b134b4b26", "resourceId": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/MC_replacing_replacing_westeurope/providers/Microsoft.ManagedIdentity/userAssignedIdentities/replacing-agentpool"}}, "securityProfile": {}, "agentPoolProfiles": [{"eTag": "32bcc4fa-4abc-4819-82a4-1bdcfd902c8c", "mode": "System", "name": "system", "type": "VirtualMachineScaleSets", "count": 3, "osSKU": "Ubuntu", "osType": "Linux", "vmSize": "Standard_D4s_v5", "maxPods": 250, "enableFIPS": false, "osDiskType": "Managed", "powerState": {"code": "Running"}, "osDiskSizeGB": 128, "scaleDownMode": "Delete", "kubeletDiskType": "OS", "upgradeSettings": {"maxSurge": "10%", "maxUnavailable": "0"}, "nodeImageVersion": "AKSUbuntu-2204gen2containerd-202601.07.0", "enableAutoScaling": false, "provisioningState": "Succeeded", "orchestratorVersion": "1.33", "enableEncryptionAtHost": false, "currentOrchestratorVersion": "1.33.5"}, {"eTag": "9bf41763-94a7-45e1-8d84-aad47f932fc3", "mode": "System", "name": "tmp1c3daa3c", "type": "VirtualMachineScaleSets", "count": 3, "osSKU": "Ubuntu", "osType": "Linux", "vmSize": "Standard_D8s_v5", "maxPods": 250, "enableFIPS": false, "osDiskType": "Managed", "powerState": {"code": "Running"}, "osDiskSizeGB": 128, "scaleDownMode": "Delete", "kubeletDiskType": "OS", "upgradeSettings": {"maxSurge": "10%", "maxUnavailable": "0"}, "nodeImageVersion": "AKSUbuntu-2204gen2containerd-202601.07.0", "enableAutoScaling": false, "provisioningState": "Succeeded", "orchestratorVersion": "1.33.5", "enableEncryptionAtHost": false, "currentOrchestratorVersion": "1.33.5"}], "kubernetesVersion": "1.33", "nodeResourceGroup": "MC_replacing_replacing_westeurope", "oidcIssuerProfile": {"enabled": false}, "provisioningState": "Succeeded", "autoUpgradeProfile": {"nodeOSUpgradeChannel": "NodeImage"}, "disableLocalAccounts": false, "nodeProvisioningProfile": {"mode": "Manual", "defaultNodePools": "Auto"}, "servicePrincipalProfile": {"clientId": "msi"}, "currentKubernetesVersion": "1.33.5", "workloadAutoScalerProfile": {}}}	2025-01-01 03:33:09.020849+00	{}	{}	\N	2025-01-01 03:33:04.64446+00	\N	\N	\N	[]	ready	2025-01-01 03:33:04.64446+00	2	[]	[]	{}	1970-01-01 00:00:00+00	[]	\N	[{"max": 1, "min": 1, "item": "loadBalancer", "location": "westeurope"}, {"max": 1, "min": 1, "item": "publicAddress", "location": "westeurope"}, {"max": 3, "min": 3, "item": {"machine": {"size": "Standard_D4s_v5", "spot": false, "windows": false}}, "location": "westeurope"}, {"max": 3, "min": 3, "item": {"disk": {"kind": "premiumSsd", "tier": 10}}, "location": "westeurope"}]	11111111-1111-1111-1111-111111111111/westeurope	{"state": "supported", "endsAt": "2026-07-31T23:59:59.000Z", "version": "1.33", "longTerm": false}	["1.34.2", "1.35.1"]	\N	\N	1.33.5	3
\.


--
-- Data for Name: group_claims; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.group_claims (cluster_id, group_key, group_id, closing) FROM stdin;
01941fec-85a1-70f6-bf83-22795bab7786	/subscriptions/11111111-1111-1111-1111-111111111111/resourcegroups/ordered	/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/ordered	f
01941fec-8a5a-7376-9f7c-80b5d92210ad	/subscriptions/11111111-1111-1111-1111-111111111111/resourcegroups/rolling	/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/rolling	f
01941fec-8fff-73ea-826f-775ef6053859	/subscriptions/11111111-1111-1111-1111-111111111111/resourcegroups/upgrading	/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/upgrading	f
01941fec-901a-7184-82a5-d3c78ee94536	/subscriptions/11111111-1111-1111-1111-111111111111/resourcegroups/replacing	/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/replacing	f
01941fec-9032-7108-80e0-b3476d749287	/subscriptions/11111111-1111-1111-1111-111111111111/resourcegroups/prod-1	/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/prod-1	f
01941fec-902e-7363-8add-1886560e6594	/subscriptions/11111111-1111-1111-1111-111111111111/resourcegroups/payments	/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/payments	f
01941fec-902d-7663-b29e-5c9b93996c14	/subscriptions/11111111-1111-1111-1111-111111111111/resourcegroups/adopted	/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/adopted	f
01941fec-9034-76bd-b26d-d7fdbffbac0c	/subscriptions/11111111-1111-1111-1111-111111111111/resourcegroups/staging-1	/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/staging-1	f
01941fec-9036-7791-b506-58cf863aefb9	/subscriptions/11111111-1111-1111-1111-111111111111/resourcegroups/own	/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/own	f
01941fec-903b-7044-8447-5bd00b12bdf7	/subscriptions/11111111-1111-1111-1111-111111111111/resourcegroups/deleting	/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/deleting	f
01941fec-903b-7044-8447-5bcfe3f28e0f	/subscriptions/11111111-1111-1111-1111-111111111111/resourcegroups/stopped	/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/stopped	f
01941fec-994a-74aa-bc23-e9d16fb6d781	/subscriptions/11111111-1111-1111-1111-111111111111/resourcegroups/failed	/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/failed	f
01941fec-9ea3-7271-95e3-7cb627fd25e7	/subscriptions/11111111-1111-1111-1111-111111111111/resourcegroups/creating	/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/creating	f
01941fec-a581-7534-810d-5c3df9c04ab0	/subscriptions/11111111-1111-1111-1111-111111111111/resourcegroups/booting	/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/booting	f
01941fec-ac7a-702b-9f2f-89855421ad25	/subscriptions/11111111-1111-1111-1111-111111111111/resourcegroups/in-doubt	/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/in-doubt	f
\.


--
-- Data for Name: heartbeat; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.heartbeat (singleton, beat_at, written_by, database, timeline) FROM stdin;
t	2025-01-01 03:33:12.454943+00	4902	16384	00000001
\.


--
-- Data for Name: held_expiries; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.held_expiries (cluster_id, expires_at, announced) FROM stdin;
\.


--
-- Data for Name: hold; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.hold (singleton, since, reason, last_heartbeat_at, announced) FROM stdin;
\.


--
-- Data for Name: idempotency_keys; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.idempotency_keys (caller, key, fingerprint, job_id, created_at) FROM stdin;
key:01941fec-7cb8-7213-abd4-4e06da68ab6a	one	\\x46bac49476c9fbe505aa21800e0c80b783e39a02e0b970e3169cd55f0b7ab7f5	01941fec-9e06-7294-8bef-b75f428c842f	2025-01-01 03:33:08.213773+00
\.


--
-- Data for Name: installation; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.installation (singleton, id, format) FROM stdin;
t	3227d99e-e257-49ea-be61-d96219fd9616	2
\.


--
-- Data for Name: jobs; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.jobs (id, seq, format, queue, kind, subject, team, other_teams, rollout, parent, input, retry_of, status, steps, waiting_for, warnings, error, cancel_requested, run_at, leased, epoch, woken, deadline, created_by, request_id, created_at, started_at, finished_at, warning_codes, idle, interruptions, restored, held, spec_changes, requested_by, canceled_by, trace_context, parked_behind) FROM stdin;
01941fec-85b7-7296-a82b-dcd387e9dbf5	3	2	01941fec-85a1-70f6-bf83-22795bab7786	cluster.create	ordered	default	{}	\N	\N	{"spec": {"aks": {"tags": {}, "network": {"plugin": "azure", "podCidr": "10.244.0.0/16", "pluginMode": "overlay", "serviceCidr": "10.0.0.0/16", "dnsServiceIp": "10.0.0.10"}, "location": "westeurope", "nodePools": {"system": {"mode": "system", "count": 1, "vmSize": "Standard_D4s_v5"}}, "registries": ["/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/platform/providers/Microsoft.ContainerRegistry/registries/platform"], "resourceGroup": "ordered", "subscriptionId": "11111111-1111-1111-1111-111111111111"}, "name": "ordered", "team": "default", "gitops": {"platform": {"git": {"ref": {"branch": "main"}, "url": "https://git.example.com/platform", "timeout": "10m", "httpsKey": "(set)", "interval": "1m", "httpsUser": "ci"}, "scope": "cluster", "locked": false, "backend": "azure", "suspend": false, "namespace": "flux-system", "readyTimeout": "25m", "kustomizations": {"apps": {"path": "./apps", "wait": true, "force": false, "prune": false, "timeout": "10m", "interval": "10m", "dependsOn": ["infra"]}, "infra": {"path": "./infra", "wait": true, "force": false, "prune": true, "timeout": "10m", "interval": "10m"}}}}, "labels": {"patched": "weekly"}, "template": {"name": "standard", "version": 1, "parameters": {"nodes": 1}}, "deletionProtection": false}, "task": "create", "place": [], "scope": [["aks"], ["selfManaged"], ["external"], ["adopt"], ["gitops"], ["fluxExtension"], ["maintenance"]], "changed": [], "isRetry": false, "removed": [], "retired": [], "secrets": [{"id": "01941fec-85a1-70f6-bf83-227ab3ad2417", "path": ["gitops", "platform", "git", "httpsKey"], "recipient": "https://git.example.com"}], "generation": 1, "confirmations": {}, "changedEarlier": []}	\N	succeeded	[{"name": "Create resource group ordered", "error": null, "stage": 0, "state": null, "intent": {"aks": {"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/ordered", "step": "createGroup", "location": "westeurope"}}, "status": "succeeded", "startedAt": "2025-01-01T03:33:02.059Z", "disruptive": false, "finishedAt": "2025-01-01T03:33:02.073Z"}, {"name": "Create AKS cluster ordered", "error": null, "stage": 1, "state": null, "intent": {"aks": {"step": "createCluster"}}, "status": "succeeded", "startedAt": "2025-01-01T03:33:02.075Z", "disruptive": false, "finishedAt": "2025-01-01T03:33:02.481Z"}, {"name": "Give the kubelet identity the role AcrPull on platform", "error": null, "stage": 2, "state": null, "intent": {"aks": {"step": "attach", "attachment": {"pullRole": {"role": "acrPull", "scope": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/platform/providers/Microsoft.ContainerRegistry/registries/platform"}}}}, "status": "succeeded", "startedAt": "2025-01-01T03:33:02.483Z", "disruptive": false, "finishedAt": "2025-01-01T03:33:02.507Z"}, {"name": "Install Azure's Flux extension", "error": null, "stage": 3, "state": null, "intent": {"gitops": {"name": "flux", "step": "installExtension"}}, "status": "succeeded", "startedAt": "2025-01-01T03:33:02.509Z", "disruptive": false, "finishedAt": "2025-01-01T03:33:02.564Z"}, {"name": "Create Flux configuration platform", "error": null, "stage": 4, "state": null, "intent": {"gitops": {"name": "platform", "step": "apply", "paths": [[]], "whole": true}}, "status": "succeeded", "startedAt": "2025-01-01T03:33:02.565Z", "disruptive": false, "finishedAt": "2025-01-01T03:33:02.641Z"}, {"name": "Wait for Flux to sync platform", "error": null, "stage": 5, "state": null, "intent": {"gitops": {"name": "platform", "step": "awaitSync", "fetch": false, "scope": [["aks"], ["selfManaged"], ["external"], ["adopt"], ["gitops"], ["fluxExtension"], ["maintenance"]]}}, "status": "succeeded", "startedAt": "2025-01-01T03:33:02.643Z", "disruptive": false, "finishedAt": "2025-01-01T03:33:02.662Z"}]	\N	{}	\N	f	2025-01-01 03:33:08.666062+00	f	11	f	2999-01-01 00:00:00+00	admin	6435ff55-0bc7-4278-a6cb-f18fb8a01e66	2025-01-01 03:33:01.973655+00	2025-01-01 03:33:02.018701+00	2025-01-01 03:33:02.688005+00	{}	f	0	f	f	[{"to": "westeurope", "from": null, "path": "aks.location"}, {"to": "10.0.0.10", "from": null, "path": "aks.network.dnsServiceIp"}, {"to": "azure", "from": null, "path": "aks.network.plugin"}, {"to": "overlay", "from": null, "path": "aks.network.pluginMode"}, {"to": "10.244.0.0/16", "from": null, "path": "aks.network.podCidr"}, {"to": "10.0.0.0/16", "from": null, "path": "aks.network.serviceCidr"}, {"to": 1, "from": null, "path": "aks.nodePools.system.count"}, {"to": "system", "from": null, "path": "aks.nodePools.system.mode"}, {"to": "Standard_D4s_v5", "from": null, "path": "aks.nodePools.system.vmSize"}, {"to": ["/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/platform/providers/Microsoft.ContainerRegistry/registries/platform"], "from": null, "path": "aks.registries"}, {"to": "ordered", "from": null, "path": "aks.resourceGroup"}, {"to": "11111111-1111-1111-1111-111111111111", "from": null, "path": "aks.subscriptionId"}, {"to": false, "from": null, "path": "deletionProtection"}, {"to": "azure", "from": null, "path": "gitops.platform.backend"}, {"to": "(set)", "from": null, "path": "gitops.platform.git.httpsKey"}, {"to": "ci", "from": null, "path": "gitops.platform.git.httpsUser"}, {"to": "1m", "from": null, "path": "gitops.platform.git.interval"}, {"to": "main", "from": null, "path": "gitops.platform.git.ref.branch"}, {"to": "10m", "from": null, "path": "gitops.platform.git.timeout"}, {"to": "https://git.example.com/platform", "from": null, "path": "gitops.platform.git.url"}, {"to": ["infra"], "from": null, "path": "gitops.platform.kustomizations.apps.dependsOn"}, {"to": false, "from": null, "path": "gitops.platform.kustomizations.apps.force"}, {"to": "10m", "from": null, "path": "gitops.platform.kustomizations.apps.interval"}, {"to": "./apps", "from": null, "path": "gitops.platform.kustomizations.apps.path"}, {"to": false, "from": null, "path": "gitops.platform.kustomizations.apps.prune"}, {"to": "10m", "from": null, "path": "gitops.platform.kustomizations.apps.timeout"}, {"to": true, "from": null, "path": "gitops.platform.kustomizations.apps.wait"}, {"to": false, "from": null, "path": "gitops.platform.kustomizations.infra.force"}, {"to": "10m", "from": null, "path": "gitops.platform.kustomizations.infra.interval"}, {"to": "./infra", "from": null, "path": "gitops.platform.kustomizations.infra.path"}, {"to": true, "from": null, "path": "gitops.platform.kustomizations.infra.prune"}, {"to": "10m", "from": null, "path": "gitops.platform.kustomizations.infra.timeout"}, {"to": true, "from": null, "path": "gitops.platform.kustomizations.infra.wait"}, {"to": false, "from": null, "path": "gitops.platform.locked"}, {"to": "flux-system", "from": null, "path": "gitops.platform.namespace"}, {"to": "25m", "from": null, "path": "gitops.platform.readyTimeout"}, {"to": "cluster", "from": null, "path": "gitops.platform.scope"}, {"to": false, "from": null, "path": "gitops.platform.suspend"}, {"to": "weekly", "from": null, "path": "labels.patched"}, {"to": "ordered", "from": null, "path": "name"}, {"to": "default", "from": null, "path": "team"}, {"to": "standard", "from": null, "path": "template.name"}, {"to": 1, "from": null, "path": "template.parameters.nodes"}, {"to": 1, "from": null, "path": "template.version"}]	\N	\N	\N	\N
01941fec-901f-7430-9fa5-4d74af30ecf3	9	2	01941fec-901a-7184-82a5-d3c78ee94536	cluster.create	replacing	default	{}	\N	\N	{"spec": {"aks": {"tags": {}, "network": {"plugin": "azure", "podCidr": "10.244.0.0/16", "pluginMode": "overlay", "serviceCidr": "10.0.0.0/16", "dnsServiceIp": "10.0.0.10"}, "location": "westeurope", "nodePools": {"system": {"mode": "system", "count": 3, "vmSize": "Standard_D4s_v5"}}, "resourceGroup": "replacing", "subscriptionId": "11111111-1111-1111-1111-111111111111"}, "name": "replacing", "team": "default", "labels": {}, "deletionProtection": false}, "task": "create", "place": [], "scope": [["aks"], ["selfManaged"], ["external"], ["adopt"], ["gitops"], ["fluxExtension"], ["maintenance"]], "changed": [], "isRetry": false, "removed": [], "retired": [], "secrets": [], "generation": 1, "confirmations": {}, "changedEarlier": []}	\N	succeeded	[{"name": "Create resource group replacing", "error": null, "stage": 0, "state": null, "intent": {"aks": {"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/replacing", "step": "createGroup", "location": "westeurope"}}, "status": "succeeded", "startedAt": "2025-01-01T03:33:04.894Z", "disruptive": false, "finishedAt": "2025-01-01T03:33:04.958Z"}, {"name": "Create AKS cluster replacing", "error": null, "stage": 1, "state": null, "intent": {"aks": {"step": "createCluster"}}, "status": "succeeded", "startedAt": "2025-01-01T03:33:04.959Z", "disruptive": false, "finishedAt": "2025-01-01T03:33:05.443Z"}]	\N	{}	\N	f	2025-01-01 03:33:11.446642+00	f	5	f	2999-01-01 00:00:00+00	admin	5774ea76-c924-4070-9b6d-83aa001dfbf4	2025-01-01 03:33:04.64446+00	2025-01-01 03:33:04.709688+00	2025-01-01 03:33:05.508539+00	{}	f	0	f	f	[{"to": "westeurope", "from": null, "path": "aks.location"}, {"to": "10.0.0.10", "from": null, "path": "aks.network.dnsServiceIp"}, {"to": "azure", "from": null, "path": "aks.network.plugin"}, {"to": "overlay", "from": null, "path": "aks.network.pluginMode"}, {"to": "10.244.0.0/16", "from": null, "path": "aks.network.podCidr"}, {"to": "10.0.0.0/16", "from": null, "path": "aks.network.serviceCidr"}, {"to": 3, "from": null, "path": "aks.nodePools.system.count"}, {"to": "system", "from": null, "path": "aks.nodePools.system.mode"}, {"to": "Standard_D4s_v5", "from": null, "path": "aks.nodePools.system.vmSize"}, {"to": "replacing", "from": null, "path": "aks.resourceGroup"}, {"to": "11111111-1111-1111-1111-111111111111", "from": null, "path": "aks.subscriptionId"}, {"to": false, "from": null, "path": "deletionProtection"}, {"to": "replacing", "from": null, "path": "name"}, {"to": "default", "from": null, "path": "team"}]	\N	\N	\N	\N
01941fec-8a68-70b6-b27d-a9a27dbce206	7	2	01941fec-8a5a-7376-9f7c-80b5d92210ad	cluster.create	rolling	default	{}	\N	\N	{"spec": {"name": "rolling", "team": "default", "labels": {}, "selfManaged": {"tags": {}, "linux": {"adminUsername": "azureuser", "sshPublicKeys": ["ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAECAwQFBgcICQoLDA0ODxAREhMUFRYXGBkaGxwdHh8g"]}, "network": {"cidr": "10.0.0.0/16", "podCidr": "10.244.0.0/16", "subnets": {"nodes": {"cidr": "10.0.0.0/20", "type": "private"}}, "serviceCidr": "10.96.0.0/16"}, "location": "westeurope", "apiServer": {"allowedCidrs": ["203.0.113.0/24"], "loadBalancer": {"type": "public"}}, "nodePools": {"work": {"count": 1, "subnet": "nodes", "vmSize": "Standard_D4s_v5", "osDiskSizeGb": 128}}, "controlPlane": {"count": 1, "subnet": "nodes", "vmSize": "Standard_D4s_v5", "osDiskSizeGb": 128}, "resourceGroup": "rolling", "subscriptionId": "11111111-1111-1111-1111-111111111111", "kubernetesVersion": "1.34.3"}, "deletionProtection": false}, "task": "create", "place": [], "scope": [["aks"], ["selfManaged"], ["external"], ["adopt"], ["gitops"], ["fluxExtension"], ["maintenance"]], "changed": [], "isRetry": false, "removed": [], "retired": [], "secrets": [], "generation": 1, "confirmations": {}, "changedEarlier": []}	\N	succeeded	[{"name": "Create resource group rolling", "error": null, "stage": 0, "state": null, "intent": {"selfManaged": {"step": "createGroup"}}, "status": "succeeded", "startedAt": "2025-01-01T03:33:03.307Z", "disruptive": false, "finishedAt": "2025-01-01T03:33:03.323Z"}, {"name": "Make the cluster's certificate authority", "error": null, "stage": 1, "state": null, "intent": {"selfManaged": {"step": "makeAuthority"}}, "status": "succeeded", "startedAt": "2025-01-01T03:33:03.328Z", "disruptive": false, "finishedAt": "2025-01-01T03:33:03.350Z"}, {"name": "Create the control plane's identity", "error": null, "stage": 2, "state": null, "intent": {"selfManaged": {"part": "identity", "step": "write"}}, "status": "succeeded", "startedAt": "2025-01-01T03:33:03.351Z", "disruptive": false, "finishedAt": "2025-01-01T03:33:03.406Z"}, {"name": "Create the machines' application security group", "error": null, "stage": 2, "state": null, "intent": {"selfManaged": {"part": "members", "step": "write"}}, "status": "succeeded", "startedAt": "2025-01-01T03:33:03.351Z", "disruptive": false, "finishedAt": "2025-01-01T03:33:03.452Z"}, {"name": "Create the outbound public IP", "error": null, "stage": 2, "state": null, "intent": {"selfManaged": {"part": "outboundAddress", "step": "write"}}, "status": "succeeded", "startedAt": "2025-01-01T03:33:03.351Z", "disruptive": false, "finishedAt": "2025-01-01T03:33:03.455Z"}, {"name": "Create the API's public IP", "error": null, "stage": 2, "state": null, "intent": {"selfManaged": {"part": "apiAddress", "step": "write"}}, "status": "succeeded", "startedAt": "2025-01-01T03:33:03.351Z", "disruptive": false, "finishedAt": "2025-01-01T03:33:03.446Z"}, {"name": "Create the NAT gateway", "error": null, "stage": 3, "state": null, "intent": {"selfManaged": {"part": "gateway", "step": "write"}}, "status": "succeeded", "startedAt": "2025-01-01T03:33:03.458Z", "disruptive": false, "finishedAt": "2025-01-01T03:33:03.560Z"}, {"name": "Create the nodes' security group", "error": null, "stage": 3, "state": null, "intent": {"selfManaged": {"part": "nodeRules", "step": "write"}}, "status": "succeeded", "startedAt": "2025-01-01T03:33:03.458Z", "disruptive": false, "finishedAt": "2025-01-01T03:33:03.569Z"}, {"name": "Create the control plane's security group", "error": null, "stage": 3, "state": null, "intent": {"selfManaged": {"part": "controlPlaneRules", "step": "write"}}, "status": "succeeded", "startedAt": "2025-01-01T03:33:03.458Z", "disruptive": false, "finishedAt": "2025-01-01T03:33:03.563Z"}, {"name": "Create the identity's Network Contributor role", "error": null, "stage": 3, "state": null, "intent": {"selfManaged": {"part": "networkRole", "step": "write"}}, "status": "succeeded", "startedAt": "2025-01-01T03:33:03.458Z", "disruptive": false, "finishedAt": "2025-01-01T03:33:03.519Z"}, {"name": "Create the identity's Virtual Machine Contributor role", "error": null, "stage": 3, "state": null, "intent": {"selfManaged": {"part": "machineRole", "step": "write"}}, "status": "succeeded", "startedAt": "2025-01-01T03:33:03.458Z", "disruptive": false, "finishedAt": "2025-01-01T03:33:03.506Z"}, {"name": "Create the virtual network", "error": null, "stage": 4, "state": null, "intent": {"selfManaged": {"part": "network", "step": "write"}}, "status": "succeeded", "startedAt": "2025-01-01T03:33:03.572Z", "disruptive": false, "finishedAt": "2025-01-01T03:33:03.627Z"}, {"name": "Create the API load balancer", "error": null, "stage": 5, "state": null, "intent": {"selfManaged": {"part": "balancer", "step": "write"}}, "status": "succeeded", "startedAt": "2025-01-01T03:33:03.630Z", "disruptive": false, "finishedAt": "2025-01-01T03:33:03.703Z"}, {"name": "Create the control plane's network interface", "error": null, "stage": 6, "state": null, "intent": {"selfManaged": {"part": "interface", "step": "write"}}, "status": "succeeded", "startedAt": "2025-01-01T03:33:03.708Z", "disruptive": false, "finishedAt": "2025-01-01T03:33:03.763Z"}, {"name": "Create the control plane's machine", "error": null, "stage": 7, "state": null, "intent": {"selfManaged": {"boot": "init", "step": "createMember", "zone": null, "member": 0, "version": "1.34.3"}}, "status": "succeeded", "startedAt": "2025-01-01T03:33:03.768Z", "disruptive": false, "finishedAt": "2025-01-01T03:33:03.836Z"}, {"name": "Wait for the API server", "error": null, "stage": 8, "state": null, "intent": {"selfManaged": {"step": "awaitApi"}}, "status": "succeeded", "startedAt": "2025-01-01T03:33:03.839Z", "disruptive": false, "finishedAt": "2025-01-01T03:33:03.852Z"}, {"name": "Install the pod network, Azure's cloud provider and its disk driver", "error": null, "stage": 9, "state": null, "intent": {"selfManaged": {"step": "installAddons"}}, "status": "succeeded", "startedAt": "2025-01-01T03:33:03.855Z", "disruptive": false, "finishedAt": "2025-01-01T03:33:03.949Z"}, {"name": "Issue a join token", "error": null, "stage": 10, "state": null, "intent": {"selfManaged": {"step": "issueToken"}}, "status": "succeeded", "startedAt": "2025-01-01T03:33:03.956Z", "disruptive": false, "finishedAt": "2025-01-01T03:33:03.973Z"}, {"name": "Create pool work", "error": null, "stage": 11, "state": null, "intent": {"selfManaged": {"part": {"pool": "work"}, "step": "write"}}, "status": "succeeded", "startedAt": "2025-01-01T03:33:03.982Z", "disruptive": false, "finishedAt": "2025-01-01T03:33:04.120Z"}, {"name": "Wait for the nodes to be Ready", "error": null, "stage": 12, "state": null, "intent": {"selfManaged": {"step": "awaitNodes", "pools": ["work"]}}, "status": "succeeded", "startedAt": "2025-01-01T03:33:04.123Z", "disruptive": false, "finishedAt": "2025-01-01T03:33:04.147Z"}, {"name": "Read the cluster's state", "error": null, "stage": 13, "state": null, "intent": {"selfManaged": {"step": "look"}}, "status": "succeeded", "startedAt": "2025-01-01T03:33:04.151Z", "disruptive": false, "finishedAt": "2025-01-01T03:33:04.223Z"}]	\N	{"Fleetyard's own address must be in apiServer.allowedCidrs, or it cannot manage the cluster's nodes.","The cluster has no backups, so it cannot be recovered if etcd loses its quorum. Set selfManaged.backups to turn them on."}	\N	f	2025-01-01 03:33:10.22663+00	f	8	f	2999-01-01 00:00:00+00	admin	c7b1c561-5d1b-42d7-b9dd-84245abfaf52	2025-01-01 03:33:03.189799+00	2025-01-01 03:33:03.21909+00	2025-01-01 03:33:04.252577+00	{RouteToClusterNeeded,NoBackups}	f	0	f	f	[{"to": false, "from": null, "path": "deletionProtection"}, {"to": "rolling", "from": null, "path": "name"}, {"to": ["203.0.113.0/24"], "from": null, "path": "selfManaged.apiServer.allowedCidrs"}, {"to": "public", "from": null, "path": "selfManaged.apiServer.loadBalancer.type"}, {"to": 1, "from": null, "path": "selfManaged.controlPlane.count"}, {"to": 128, "from": null, "path": "selfManaged.controlPlane.osDiskSizeGb"}, {"to": "nodes", "from": null, "path": "selfManaged.controlPlane.subnet"}, {"to": "Standard_D4s_v5", "from": null, "path": "selfManaged.controlPlane.vmSize"}, {"to": "1.34.3", "from": null, "path": "selfManaged.kubernetesVersion"}, {"to": "azureuser", "from": null, "path": "selfManaged.linux.adminUsername"}, {"to": ["ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAECAwQFBgcICQoLDA0ODxAREhMUFRYXGBkaGxwdHh8g"], "from": null, "path": "selfManaged.linux.sshPublicKeys"}, {"to": "westeurope", "from": null, "path": "selfManaged.location"}, {"to": "10.0.0.0/16", "from": null, "path": "selfManaged.network.cidr"}, {"to": "10.244.0.0/16", "from": null, "path": "selfManaged.network.podCidr"}, {"to": "10.96.0.0/16", "from": null, "path": "selfManaged.network.serviceCidr"}, {"to": "10.0.0.0/20", "from": null, "path": "selfManaged.network.subnets.nodes.cidr"}, {"to": "private", "from": null, "path": "selfManaged.network.subnets.nodes.type"}, {"to": 1, "from": null, "path": "selfManaged.nodePools.work.count"}, {"to": 128, "from": null, "path": "selfManaged.nodePools.work.osDiskSizeGb"}, {"to": "nodes", "from": null, "path": "selfManaged.nodePools.work.subnet"}, {"to": "Standard_D4s_v5", "from": null, "path": "selfManaged.nodePools.work.vmSize"}, {"to": "rolling", "from": null, "path": "selfManaged.resourceGroup"}, {"to": "11111111-1111-1111-1111-111111111111", "from": null, "path": "selfManaged.subscriptionId"}, {"to": "default", "from": null, "path": "team"}]	\N	\N	\N	\N
01941fec-904c-7769-899a-346286a6f1d3	15	2	01941fec-902b-7392-9658-49b6713ff9de	cluster.create	arc	default	{}	\N	\N	{"spec": {"name": "arc", "team": "default", "gitops": {"platform": {"git": {"ref": {"branch": "main"}, "url": "https://git.example.com/platform", "timeout": "10m", "httpsKey": "(set)", "interval": "1m", "httpsUser": "ci"}, "scope": "cluster", "locked": false, "backend": "azure", "suspend": false, "namespace": "flux-system", "readyTimeout": "25m", "kustomizations": {"apps": {"path": "./apps", "wait": true, "force": false, "prune": false, "timeout": "10m", "interval": "10m", "dependsOn": ["infra"]}, "infra": {"path": "./infra", "wait": true, "force": false, "prune": true, "timeout": "10m", "interval": "10m"}}}}, "labels": {}, "external": {"arcResourceId": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/arc/providers/Microsoft.Kubernetes/connectedClusters/arc"}, "deletionProtection": false}, "task": "create", "place": [], "scope": [["aks"], ["selfManaged"], ["external"], ["adopt"], ["gitops"], ["fluxExtension"], ["maintenance"]], "changed": [], "isRetry": false, "removed": [], "retired": [], "secrets": [{"id": "01941fec-902b-7392-9658-49b7557cce08", "path": ["gitops", "platform", "git", "httpsKey"], "recipient": "https://git.example.com"}], "generation": 1, "confirmations": {}, "changedEarlier": []}	\N	succeeded	[{"name": "Install Azure's Flux extension", "error": null, "stage": 0, "state": null, "intent": {"gitops": {"name": "flux", "step": "installExtension"}}, "status": "succeeded", "startedAt": "2025-01-01T03:33:05.035Z", "disruptive": false, "finishedAt": "2025-01-01T03:33:05.148Z"}, {"name": "Create Flux configuration platform", "error": null, "stage": 1, "state": null, "intent": {"gitops": {"name": "platform", "step": "apply", "paths": [[]], "whole": true}}, "status": "succeeded", "startedAt": "2025-01-01T03:33:05.170Z", "disruptive": false, "finishedAt": "2025-01-01T03:33:05.447Z"}, {"name": "Wait for Flux to sync platform", "error": null, "stage": 2, "state": null, "intent": {"gitops": {"name": "platform", "step": "awaitSync", "fetch": false, "scope": [["aks"], ["selfManaged"], ["external"], ["adopt"], ["gitops"], ["fluxExtension"], ["maintenance"]]}}, "status": "succeeded", "startedAt": "2025-01-01T03:33:05.460Z", "disruptive": false, "finishedAt": "2025-01-01T03:33:05.536Z"}, {"name": "Import its Flux configurations", "error": null, "stage": 3, "state": null, "intent": "importGitops", "status": "succeeded", "startedAt": "2025-01-01T03:33:05.541Z", "disruptive": false, "finishedAt": "2025-01-01T03:33:05.635Z"}]	\N	{}	\N	f	2025-01-01 03:33:11.650671+00	f	3	f	2999-01-01 00:00:00+00	admin	45e9b29c-dded-488c-a447-ae90ffeccfde	2025-01-01 03:33:04.653184+00	2025-01-01 03:33:04.824578+00	2025-01-01 03:33:05.775372+00	{}	f	0	f	f	[{"to": false, "from": null, "path": "deletionProtection"}, {"to": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/arc/providers/Microsoft.Kubernetes/connectedClusters/arc", "from": null, "path": "external.arcResourceId"}, {"to": "azure", "from": null, "path": "gitops.platform.backend"}, {"to": "(set)", "from": null, "path": "gitops.platform.git.httpsKey"}, {"to": "ci", "from": null, "path": "gitops.platform.git.httpsUser"}, {"to": "1m", "from": null, "path": "gitops.platform.git.interval"}, {"to": "main", "from": null, "path": "gitops.platform.git.ref.branch"}, {"to": "10m", "from": null, "path": "gitops.platform.git.timeout"}, {"to": "https://git.example.com/platform", "from": null, "path": "gitops.platform.git.url"}, {"to": ["infra"], "from": null, "path": "gitops.platform.kustomizations.apps.dependsOn"}, {"to": false, "from": null, "path": "gitops.platform.kustomizations.apps.force"}, {"to": "10m", "from": null, "path": "gitops.platform.kustomizations.apps.interval"}, {"to": "./apps", "from": null, "path": "gitops.platform.kustomizations.apps.path"}, {"to": false, "from": null, "path": "gitops.platform.kustomizations.apps.prune"}, {"to": "10m", "from": null, "path": "gitops.platform.kustomizations.apps.timeout"}, {"to": true, "from": null, "path": "gitops.platform.kustomizations.apps.wait"}, {"to": false, "from": null, "path": "gitops.platform.kustomizations.infra.force"}, {"to": "10m", "from": null, "path": "gitops.platform.kustomizations.infra.interval"}, {"to": "./infra", "from": null, "path": "gitops.platform.kustomizations.infra.path"}, {"to": true, "from": null, "path": "gitops.platform.kustomizations.infra.prune"}, {"to": "10m", "from": null, "path": "gitops.platform.kustomizations.infra.timeout"}, {"to": true, "from": null, "path": "gitops.platform.kustomizations.infra.wait"}, {"to": false, "from": null, "path": "gitops.platform.locked"}, {"to": "flux-system", "from": null, "path": "gitops.platform.namespace"}, {"to": "25m", "from": null, "path": "gitops.platform.readyTimeout"}, {"to": "cluster", "from": null, "path": "gitops.platform.scope"}, {"to": false, "from": null, "path": "gitops.platform.suspend"}, {"to": "arc", "from": null, "path": "name"}, {"to": "default", "from": null, "path": "team"}]	\N	\N	\N	\N
01941fec-7dbe-7556-947f-1db9f80bec1e	1	2	01941fec-7d8c-75d2-a98f-ec9bc01a7434	cluster.create	own	default	{}	\N	\N	{"spec": {"name": "own", "team": "default", "labels": {}, "selfManaged": {"tags": {}, "linux": {"adminUsername": "azureuser", "sshPublicKeys": ["ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAECAwQFBgcICQoLDA0ODxAREhMUFRYXGBkaGxwdHh8g"]}, "backups": {"keep": 28, "everyHours": 6, "storageAccountId": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/backups/providers/Microsoft.Storage/storageAccounts/safe"}, "network": {"cidr": "10.0.0.0/16", "podCidr": "10.244.0.0/16", "subnets": {"nodes": {"cidr": "10.0.0.0/20", "type": "private"}}, "serviceCidr": "10.96.0.0/16"}, "location": "westeurope", "apiServer": {"allowedCidrs": ["203.0.113.0/24"]}, "nodePools": {"work": {"count": 1, "subnet": "nodes", "vmSize": "Standard_D4s_v5", "osDiskSizeGb": 128}}, "controlPlane": {"count": 1, "subnet": "nodes", "vmSize": "Standard_D4s_v5", "osDiskSizeGb": 128}, "resourceGroup": "own", "subscriptionId": "11111111-1111-1111-1111-111111111111", "kubernetesVersion": "1.34.3"}, "deletionProtection": false}, "task": "create", "place": [], "scope": [["aks"], ["selfManaged"], ["external"], ["adopt"], ["gitops"], ["fluxExtension"], ["maintenance"]], "changed": [], "isRetry": false, "removed": [], "retired": [], "secrets": [], "generation": 1, "confirmations": {}, "changedEarlier": []}	\N	succeeded	[{"name": "Create resource group own", "error": null, "stage": 0, "state": null, "intent": {"selfManaged": {"step": "createGroup"}}, "status": "succeeded", "startedAt": "2025-01-01T03:33:00.192Z", "disruptive": false, "finishedAt": "2025-01-01T03:33:00.226Z"}, {"name": "Make the cluster's certificate authority", "error": null, "stage": 1, "state": null, "intent": {"selfManaged": {"step": "makeAuthority"}}, "status": "succeeded", "startedAt": "2025-01-01T03:33:00.245Z", "disruptive": false, "finishedAt": "2025-01-01T03:33:00.275Z"}, {"name": "Create the control plane's identity", "error": null, "stage": 2, "state": null, "intent": {"selfManaged": {"part": "identity", "step": "write"}}, "status": "succeeded", "startedAt": "2025-01-01T03:33:00.285Z", "disruptive": false, "finishedAt": "2025-01-01T03:33:00.354Z"}, {"name": "Create the machines' application security group", "error": null, "stage": 2, "state": null, "intent": {"selfManaged": {"part": "members", "step": "write"}}, "status": "succeeded", "startedAt": "2025-01-01T03:33:00.285Z", "disruptive": false, "finishedAt": "2025-01-01T03:33:00.437Z"}, {"name": "Create the outbound public IP", "error": null, "stage": 2, "state": null, "intent": {"selfManaged": {"part": "outboundAddress", "step": "write"}}, "status": "succeeded", "startedAt": "2025-01-01T03:33:00.285Z", "disruptive": false, "finishedAt": "2025-01-01T03:33:00.446Z"}, {"name": "Create the container for backups", "error": null, "stage": 2, "state": null, "intent": {"selfManaged": {"part": "backupContainer", "step": "write"}}, "status": "succeeded", "startedAt": "2025-01-01T03:33:00.285Z", "disruptive": false, "finishedAt": "2025-01-01T03:33:00.364Z"}, {"name": "Create the NAT gateway", "error": null, "stage": 3, "state": null, "intent": {"selfManaged": {"part": "gateway", "step": "write"}}, "status": "succeeded", "startedAt": "2025-01-01T03:33:00.449Z", "disruptive": false, "finishedAt": "2025-01-01T03:33:00.626Z"}, {"name": "Create the nodes' security group", "error": null, "stage": 3, "state": null, "intent": {"selfManaged": {"part": "nodeRules", "step": "write"}}, "status": "succeeded", "startedAt": "2025-01-01T03:33:00.449Z", "disruptive": false, "finishedAt": "2025-01-01T03:33:00.634Z"}, {"name": "Create the control plane's security group", "error": null, "stage": 3, "state": null, "intent": {"selfManaged": {"part": "controlPlaneRules", "step": "write"}}, "status": "succeeded", "startedAt": "2025-01-01T03:33:00.449Z", "disruptive": false, "finishedAt": "2025-01-01T03:33:00.643Z"}, {"name": "Create the identity's Network Contributor role", "error": null, "stage": 3, "state": null, "intent": {"selfManaged": {"part": "networkRole", "step": "write"}}, "status": "succeeded", "startedAt": "2025-01-01T03:33:00.449Z", "disruptive": false, "finishedAt": "2025-01-01T03:33:00.568Z"}, {"name": "Create the identity's Virtual Machine Contributor role", "error": null, "stage": 3, "state": null, "intent": {"selfManaged": {"part": "machineRole", "step": "write"}}, "status": "succeeded", "startedAt": "2025-01-01T03:33:00.449Z", "disruptive": false, "finishedAt": "2025-01-01T03:33:00.568Z"}, {"name": "Create the identity's role on the backups", "error": null, "stage": 3, "state": null, "intent": {"selfManaged": {"part": "backupRole", "step": "write"}}, "status": "succeeded", "startedAt": "2025-01-01T03:33:00.449Z", "disruptive": false, "finishedAt": "2025-01-01T03:33:00.504Z"}, {"name": "Create the virtual network", "error": null, "stage": 4, "state": null, "intent": {"selfManaged": {"part": "network", "step": "write"}}, "status": "succeeded", "startedAt": "2025-01-01T03:33:00.645Z", "disruptive": false, "finishedAt": "2025-01-01T03:33:00.712Z"}, {"name": "Create the control plane's network interface", "error": null, "stage": 5, "state": null, "intent": {"selfManaged": {"part": "interface", "step": "write"}}, "status": "succeeded", "startedAt": "2025-01-01T03:33:00.717Z", "disruptive": false, "finishedAt": "2025-01-01T03:33:00.799Z"}, {"name": "Create the control plane's machine", "error": null, "stage": 6, "state": null, "intent": {"selfManaged": {"boot": "init", "step": "createMember", "zone": null, "member": 0, "version": "1.34.3"}}, "status": "succeeded", "startedAt": "2025-01-01T03:33:00.802Z", "disruptive": false, "finishedAt": "2025-01-01T03:33:00.873Z"}, {"name": "Wait for the API server", "error": null, "stage": 7, "state": null, "intent": {"selfManaged": {"step": "awaitApi"}}, "status": "succeeded", "startedAt": "2025-01-01T03:33:00.878Z", "disruptive": false, "finishedAt": "2025-01-01T03:33:00.892Z"}, {"name": "Install the pod network, Azure's cloud provider and its disk driver", "error": null, "stage": 8, "state": null, "intent": {"selfManaged": {"step": "installAddons"}}, "status": "succeeded", "startedAt": "2025-01-01T03:33:00.901Z", "disruptive": false, "finishedAt": "2025-01-01T03:33:00.962Z"}, {"name": "Issue a join token", "error": null, "stage": 9, "state": null, "intent": {"selfManaged": {"step": "issueToken"}}, "status": "succeeded", "startedAt": "2025-01-01T03:33:00.967Z", "disruptive": false, "finishedAt": "2025-01-01T03:33:00.981Z"}, {"name": "Create pool work", "error": null, "stage": 10, "state": null, "intent": {"selfManaged": {"part": {"pool": "work"}, "step": "write"}}, "status": "succeeded", "startedAt": "2025-01-01T03:33:00.984Z", "disruptive": false, "finishedAt": "2025-01-01T03:33:01.063Z"}, {"name": "Wait for the nodes to be Ready", "error": null, "stage": 11, "state": null, "intent": {"selfManaged": {"step": "awaitNodes", "pools": ["work"]}}, "status": "succeeded", "startedAt": "2025-01-01T03:33:01.067Z", "disruptive": false, "finishedAt": "2025-01-01T03:33:01.088Z"}, {"name": "Schedule backups on the control plane's machine", "error": null, "stage": 12, "state": null, "intent": {"selfManaged": {"step": "run", "member": 0, "serial": 12, "command": {"action": "schedule"}}}, "status": "succeeded", "startedAt": "2025-01-01T03:33:01.091Z", "disruptive": false, "finishedAt": "2025-01-01T03:33:01.156Z"}, {"name": "Take a backup of etcd", "error": null, "stage": 13, "state": null, "intent": {"selfManaged": {"step": "run", "member": 0, "serial": 13, "command": {"action": "backup"}}}, "status": "succeeded", "startedAt": "2025-01-01T03:33:01.159Z", "disruptive": false, "finishedAt": "2025-01-01T03:33:01.250Z"}, {"name": "Record the schedule of backups", "error": null, "stage": 14, "state": null, "intent": {"selfManaged": {"step": "recordSchedule"}}, "status": "succeeded", "startedAt": "2025-01-01T03:33:01.255Z", "disruptive": false, "finishedAt": "2025-01-01T03:33:01.263Z"}, {"name": "Read the cluster's state", "error": null, "stage": 15, "state": null, "intent": {"selfManaged": {"step": "look"}}, "status": "succeeded", "startedAt": "2025-01-01T03:33:01.266Z", "disruptive": false, "finishedAt": "2025-01-01T03:33:01.303Z"}]	\N	{"Fleetyard's own address must be in apiServer.allowedCidrs, or it cannot manage the cluster's nodes.","The API server has a private address, so Fleetyard needs a route into the cluster's network."}	\N	f	2025-01-01 03:33:07.306967+00	f	10	f	2999-01-01 00:00:00+00	admin	4eafb46e-f3cd-49cd-a289-3c088be5d2e9	2025-01-01 03:32:59.903015+00	2025-01-01 03:32:59.995066+00	2025-01-01 03:33:01.331339+00	{RouteToClusterNeeded,RouteToClusterNeeded}	f	0	f	f	[{"to": false, "from": null, "path": "deletionProtection"}, {"to": "own", "from": null, "path": "name"}, {"to": ["203.0.113.0/24"], "from": null, "path": "selfManaged.apiServer.allowedCidrs"}, {"to": 6, "from": null, "path": "selfManaged.backups.everyHours"}, {"to": 28, "from": null, "path": "selfManaged.backups.keep"}, {"to": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/backups/providers/Microsoft.Storage/storageAccounts/safe", "from": null, "path": "selfManaged.backups.storageAccountId"}, {"to": 1, "from": null, "path": "selfManaged.controlPlane.count"}, {"to": 128, "from": null, "path": "selfManaged.controlPlane.osDiskSizeGb"}, {"to": "nodes", "from": null, "path": "selfManaged.controlPlane.subnet"}, {"to": "Standard_D4s_v5", "from": null, "path": "selfManaged.controlPlane.vmSize"}, {"to": "1.34.3", "from": null, "path": "selfManaged.kubernetesVersion"}, {"to": "azureuser", "from": null, "path": "selfManaged.linux.adminUsername"}, {"to": ["ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAECAwQFBgcICQoLDA0ODxAREhMUFRYXGBkaGxwdHh8g"], "from": null, "path": "selfManaged.linux.sshPublicKeys"}, {"to": "westeurope", "from": null, "path": "selfManaged.location"}, {"to": "10.0.0.0/16", "from": null, "path": "selfManaged.network.cidr"}, {"to": "10.244.0.0/16", "from": null, "path": "selfManaged.network.podCidr"}, {"to": "10.96.0.0/16", "from": null, "path": "selfManaged.network.serviceCidr"}, {"to": "10.0.0.0/20", "from": null, "path": "selfManaged.network.subnets.nodes.cidr"}, {"to": "private", "from": null, "path": "selfManaged.network.subnets.nodes.type"}, {"to": 1, "from": null, "path": "selfManaged.nodePools.work.count"}, {"to": 128, "from": null, "path": "selfManaged.nodePools.work.osDiskSizeGb"}, {"to": "nodes", "from": null, "path": "selfManaged.nodePools.work.subnet"}, {"to": "Standard_D4s_v5", "from": null, "path": "selfManaged.nodePools.work.vmSize"}, {"to": "own", "from": null, "path": "selfManaged.resourceGroup"}, {"to": "11111111-1111-1111-1111-111111111111", "from": null, "path": "selfManaged.subscriptionId"}, {"to": "default", "from": null, "path": "team"}]	\N	\N	\N	\N
01941fec-8323-76df-96e9-283f5f832ce1	2	2	01941fec-7d8c-75d2-a98f-ec9bc01a7434	cluster.delete	own	default	{}	\N	\N	{"spec": {"name": "own", "team": "default", "labels": {}, "selfManaged": {"tags": {}, "linux": {"adminUsername": "azureuser", "sshPublicKeys": ["ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAECAwQFBgcICQoLDA0ODxAREhMUFRYXGBkaGxwdHh8g"]}, "backups": {"keep": 28, "everyHours": 6, "storageAccountId": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/backups/providers/Microsoft.Storage/storageAccounts/safe"}, "network": {"cidr": "10.0.0.0/16", "podCidr": "10.244.0.0/16", "subnets": {"nodes": {"cidr": "10.0.0.0/20", "type": "private"}}, "serviceCidr": "10.96.0.0/16"}, "location": "westeurope", "apiServer": {"allowedCidrs": ["203.0.113.0/24"]}, "nodePools": {"work": {"count": 1, "subnet": "nodes", "vmSize": "Standard_D4s_v5", "osDiskSizeGb": 128}}, "controlPlane": {"count": 1, "subnet": "nodes", "vmSize": "Standard_D4s_v5", "osDiskSizeGb": 128}, "resourceGroup": "own", "subscriptionId": "11111111-1111-1111-1111-111111111111", "kubernetesVersion": "1.34.3"}, "deletionProtection": false}, "task": "delete", "place": [], "scope": [], "changed": [], "isRetry": false, "removed": [], "retired": [], "secrets": [], "generation": 1, "confirmations": {}, "changedEarlier": []}	\N	succeeded	[{"name": "Delete the control plane's machine", "error": null, "stage": 0, "state": null, "intent": {"selfManaged": {"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/own/providers/Microsoft.Compute/virtualMachines/control-plane-own-c01a7434", "step": "remove"}}, "status": "succeeded", "startedAt": "2025-01-01T03:33:01.396Z", "disruptive": true, "finishedAt": "2025-01-01T03:33:01.449Z"}, {"name": "Delete pool work", "error": null, "stage": 0, "state": null, "intent": {"selfManaged": {"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/own/providers/Microsoft.Compute/virtualMachineScaleSets/pool-work-own-c01a7434", "step": "remove"}}, "status": "succeeded", "startedAt": "2025-01-01T03:33:01.396Z", "disruptive": true, "finishedAt": "2025-01-01T03:33:01.452Z"}, {"name": "Delete the identity's Network Contributor role", "error": null, "stage": 1, "state": null, "intent": {"selfManaged": {"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/own/providers/Microsoft.Authorization/roleAssignments/6434a1f1-470c-8086-9d66-90b4c76a87a6", "step": "remove"}}, "status": "succeeded", "startedAt": "2025-01-01T03:33:01.455Z", "disruptive": false, "finishedAt": "2025-01-01T03:33:01.498Z"}, {"name": "Delete the identity's Virtual Machine Contributor role", "error": null, "stage": 1, "state": null, "intent": {"selfManaged": {"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/own/providers/Microsoft.Authorization/roleAssignments/e3d279ef-c3a0-81a0-af66-132b3c953ce7", "step": "remove"}}, "status": "succeeded", "startedAt": "2025-01-01T03:33:01.455Z", "disruptive": false, "finishedAt": "2025-01-01T03:33:01.489Z"}, {"name": "Delete the identity's role on the backups", "error": null, "stage": 1, "state": null, "intent": {"selfManaged": {"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/backups/providers/Microsoft.Storage/storageAccounts/safe/blobServices/default/containers/etcd-own-c01a7434/providers/Microsoft.Authorization/roleAssignments/0fa8f97f-552f-8b1c-b37e-2eb1f362777b", "step": "remove"}}, "status": "succeeded", "startedAt": "2025-01-01T03:33:01.456Z", "disruptive": false, "finishedAt": "2025-01-01T03:33:01.489Z"}, {"name": "Delete the control plane's network interface", "error": null, "stage": 1, "state": null, "intent": {"selfManaged": {"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/own/providers/Microsoft.Network/networkInterfaces/control-plane-nic-own-c01a7434", "step": "remove"}}, "status": "succeeded", "startedAt": "2025-01-01T03:33:01.456Z", "disruptive": false, "finishedAt": "2025-01-01T03:33:01.555Z"}, {"name": "Delete the virtual network", "error": null, "stage": 2, "state": null, "intent": {"selfManaged": {"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/own/providers/Microsoft.Network/virtualNetworks/network-own-c01a7434", "step": "remove"}}, "status": "succeeded", "startedAt": "2025-01-01T03:33:01.558Z", "disruptive": false, "finishedAt": "2025-01-01T03:33:01.601Z"}, {"name": "Delete the NAT gateway", "error": null, "stage": 3, "state": null, "intent": {"selfManaged": {"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/own/providers/Microsoft.Network/natGateways/outbound-own-c01a7434", "step": "remove"}}, "status": "succeeded", "startedAt": "2025-01-01T03:33:01.606Z", "disruptive": false, "finishedAt": "2025-01-01T03:33:01.654Z"}, {"name": "Delete the outbound public IP", "error": null, "stage": 4, "state": null, "intent": {"selfManaged": {"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/own/providers/Microsoft.Network/publicIPAddresses/outbound-ip-own-c01a7434", "step": "remove"}}, "status": "succeeded", "startedAt": "2025-01-01T03:33:01.656Z", "disruptive": false, "finishedAt": "2025-01-01T03:33:01.724Z"}, {"name": "Delete the nodes' security group", "error": null, "stage": 4, "state": null, "intent": {"selfManaged": {"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/own/providers/Microsoft.Network/networkSecurityGroups/nodes-nsg-own-c01a7434", "step": "remove"}}, "status": "succeeded", "startedAt": "2025-01-01T03:33:01.656Z", "disruptive": false, "finishedAt": "2025-01-01T03:33:01.728Z"}, {"name": "Delete the control plane's security group", "error": null, "stage": 4, "state": null, "intent": {"selfManaged": {"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/own/providers/Microsoft.Network/networkSecurityGroups/control-plane-nsg-own-c01a7434", "step": "remove"}}, "status": "succeeded", "startedAt": "2025-01-01T03:33:01.656Z", "disruptive": false, "finishedAt": "2025-01-01T03:33:01.727Z"}, {"name": "Delete the control plane's identity", "error": null, "stage": 5, "state": null, "intent": {"selfManaged": {"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/own/providers/Microsoft.ManagedIdentity/userAssignedIdentities/identity-own-c01a7434", "step": "remove"}}, "status": "succeeded", "startedAt": "2025-01-01T03:33:01.732Z", "disruptive": false, "finishedAt": "2025-01-01T03:33:01.758Z"}, {"name": "Delete the machines' application security group", "error": null, "stage": 5, "state": null, "intent": {"selfManaged": {"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/own/providers/Microsoft.Network/applicationSecurityGroups/members-own-c01a7434", "step": "remove"}}, "status": "succeeded", "startedAt": "2025-01-01T03:33:01.732Z", "disruptive": false, "finishedAt": "2025-01-01T03:33:01.813Z"}, {"name": "Check that none of the cluster's machines is left", "error": null, "stage": 6, "state": null, "intent": {"selfManaged": {"step": "checkMachinesGone"}}, "status": "succeeded", "startedAt": "2025-01-01T03:33:01.817Z", "disruptive": false, "finishedAt": "2025-01-01T03:33:01.829Z"}, {"name": "Delete resource group own, if it is empty", "error": null, "stage": 7, "state": null, "intent": {"selfManaged": {"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/own", "step": "deleteGroup"}}, "status": "succeeded", "startedAt": "2025-01-01T03:33:01.834Z", "disruptive": false, "finishedAt": "2025-01-01T03:33:01.895Z"}]	\N	{"The backups in /subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/backups/providers/Microsoft.Storage/storageAccounts/safe/blobServices/default/containers/etcd-own-c01a7434 stay, and Fleetyard keeps their keys, so that an admin can restore them. To remove both, ask to delete the backups too (deleteBackups=true)."}	\N	f	2025-01-01 03:33:07.90122+00	f	9	f	2999-01-01 00:00:00+00	admin	21c121f1-6fb2-4f19-aada-a3903aa239c2	2025-01-01 03:33:01.34394+00	2025-01-01 03:33:01.359109+00	2025-01-01 03:33:01.92332+00	{ResourceKept}	f	0	f	f	[]	\N	\N	\N	\N
01941fec-8898-711e-a741-b6069dba7a95	4	2	01941fec-8882-768e-8427-4491f177373f	rollout.run	weekly	*	{}	weekly	\N	{}	\N	succeeded	[{"name": "Change wave all (1 cluster)", "error": null, "stage": 0, "state": null, "intent": {"step": "wave", "index": 0}, "status": "succeeded", "startedAt": "2025-01-01T03:33:02.771Z", "disruptive": true, "finishedAt": "2025-01-01T03:33:02.983Z"}]	\N	{}	\N	f	2025-01-01 03:33:08.986571+00	f	3	f	2999-01-01 00:00:00+00	admin	1dd11a77-7e61-4eba-946f-0fbb0f62a15c	2025-01-01 03:33:02.721748+00	2025-01-01 03:33:02.762573+00	2025-01-01 03:33:02.997784+00	{}	t	0	f	f	[]	\N	\N	\N	\N
01941fec-9eb1-738b-a1c2-c870f390d1b8	26	2	01941fec-9ea3-7271-95e3-7cb627fd25e7	cluster.create	creating	default	{}	\N	\N	{"spec": {"aks": {"tags": {}, "network": {"plugin": "azure", "podCidr": "10.244.0.0/16", "pluginMode": "overlay", "serviceCidr": "10.0.0.0/16", "dnsServiceIp": "10.0.0.10"}, "location": "westeurope", "nodePools": {"system": {"mode": "system", "count": 3, "vmSize": "Standard_D4s_v5"}}, "resourceGroup": "creating", "subscriptionId": "11111111-1111-1111-1111-111111111111"}, "name": "creating", "team": "default", "gitops": {"platform": {"git": {"ref": {"branch": "main"}, "url": "https://git.example.com/creating", "timeout": "10m", "interval": "1m"}, "scope": "cluster", "locked": false, "backend": "azure", "suspend": false, "namespace": "flux-system", "readyTimeout": "25m", "kustomizations": {"apps": {"path": "./apps", "wait": true, "force": false, "prune": false, "timeout": "10m", "interval": "10m", "dependsOn": ["infra"]}, "infra": {"path": "./infra", "wait": true, "force": false, "prune": true, "timeout": "10m", "interval": "10m"}}}}, "labels": {"env": "creating"}, "deletionProtection": false}, "task": "create", "place": [], "scope": [["aks"], ["selfManaged"], ["external"], ["adopt"], ["gitops"], ["fluxExtension"], ["maintenance"]], "changed": [], "isRetry": false, "removed": [], "retired": [], "secrets": [], "generation": 1, "confirmations": {}, "changedEarlier": []}	\N	running	[{"name": "Create resource group creating", "error": null, "stage": 0, "state": null, "intent": {"aks": {"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/creating", "step": "createGroup", "location": "westeurope"}}, "status": "succeeded", "startedAt": "2025-01-01T03:33:08.472Z", "disruptive": false, "finishedAt": "2025-01-01T03:33:08.494Z"}, {"name": "Create AKS cluster creating", "error": null, "stage": 1, "state": {"write": {"pause": null, "phase": {"at": "2025-01-01T03:33:08.520Z", "name": "accepted", "askedAt": "2025-01-01T03:33:11.726Z", "operation": {"form": "status", "target": {"path": "/subscriptions/11111111-1111-1111-1111-111111111111/providers/Microsoft.ContainerService/locations/westeurope/operations/01941fec-9f27-75bd-a04d-90d07e19c587", "query": "api-version=2025-03-01&s=simulated-signature"}, "requestId": "c7d17e30-47e2-401d-9296-1a624d154ee2", "subscription": "11111111-1111-1111-1111-111111111111"}, "abortTried": false}, "trouble": null, "registrations": 0, "failedAttempts": 0}, "beganAt": null, "troubleSince": null}, "intent": {"aks": {"step": "createCluster"}}, "status": "running", "startedAt": "2025-01-01T03:33:08.498Z", "disruptive": false, "finishedAt": null}, {"name": "Install Azure's Flux extension", "error": null, "stage": 2, "state": null, "intent": {"gitops": {"name": "flux", "step": "installExtension"}}, "status": "pending", "startedAt": null, "disruptive": false, "finishedAt": null}, {"name": "Create Flux configuration platform", "error": null, "stage": 3, "state": null, "intent": {"gitops": {"name": "platform", "step": "apply", "paths": [[]], "whole": true}}, "status": "pending", "startedAt": null, "disruptive": false, "finishedAt": null}, {"name": "Wait for Flux to sync platform", "error": null, "stage": 4, "state": null, "intent": {"gitops": {"name": "platform", "step": "awaitSync", "fetch": false, "scope": [["aks"], ["selfManaged"], ["external"], ["adopt"], ["gitops"], ["fluxExtension"], ["maintenance"]]}}, "status": "pending", "startedAt": null, "disruptive": false, "finishedAt": null}]	Azure is creating the cluster (usually 5 minutes)	{}	\N	f	2025-01-01 03:33:12.228342+00	f	48	f	2999-01-01 00:00:00+00	admin	c15fd76e-7595-42b9-8993-2012c05369b0	2025-01-01 03:33:08.382233+00	2025-01-01 03:33:08.417135+00	\N	{}	f	0	f	f	[{"to": "westeurope", "from": null, "path": "aks.location"}, {"to": "10.0.0.10", "from": null, "path": "aks.network.dnsServiceIp"}, {"to": "azure", "from": null, "path": "aks.network.plugin"}, {"to": "overlay", "from": null, "path": "aks.network.pluginMode"}, {"to": "10.244.0.0/16", "from": null, "path": "aks.network.podCidr"}, {"to": "10.0.0.0/16", "from": null, "path": "aks.network.serviceCidr"}, {"to": 3, "from": null, "path": "aks.nodePools.system.count"}, {"to": "system", "from": null, "path": "aks.nodePools.system.mode"}, {"to": "Standard_D4s_v5", "from": null, "path": "aks.nodePools.system.vmSize"}, {"to": "creating", "from": null, "path": "aks.resourceGroup"}, {"to": "11111111-1111-1111-1111-111111111111", "from": null, "path": "aks.subscriptionId"}, {"to": false, "from": null, "path": "deletionProtection"}, {"to": "azure", "from": null, "path": "gitops.platform.backend"}, {"to": "1m", "from": null, "path": "gitops.platform.git.interval"}, {"to": "main", "from": null, "path": "gitops.platform.git.ref.branch"}, {"to": "10m", "from": null, "path": "gitops.platform.git.timeout"}, {"to": "https://git.example.com/creating", "from": null, "path": "gitops.platform.git.url"}, {"to": ["infra"], "from": null, "path": "gitops.platform.kustomizations.apps.dependsOn"}, {"to": false, "from": null, "path": "gitops.platform.kustomizations.apps.force"}, {"to": "10m", "from": null, "path": "gitops.platform.kustomizations.apps.interval"}, {"to": "./apps", "from": null, "path": "gitops.platform.kustomizations.apps.path"}, {"to": false, "from": null, "path": "gitops.platform.kustomizations.apps.prune"}, {"to": "10m", "from": null, "path": "gitops.platform.kustomizations.apps.timeout"}, {"to": true, "from": null, "path": "gitops.platform.kustomizations.apps.wait"}, {"to": false, "from": null, "path": "gitops.platform.kustomizations.infra.force"}, {"to": "10m", "from": null, "path": "gitops.platform.kustomizations.infra.interval"}, {"to": "./infra", "from": null, "path": "gitops.platform.kustomizations.infra.path"}, {"to": true, "from": null, "path": "gitops.platform.kustomizations.infra.prune"}, {"to": "10m", "from": null, "path": "gitops.platform.kustomizations.infra.timeout"}, {"to": true, "from": null, "path": "gitops.platform.kustomizations.infra.wait"}, {"to": false, "from": null, "path": "gitops.platform.locked"}, {"to": "flux-system", "from": null, "path": "gitops.platform.namespace"}, {"to": "25m", "from": null, "path": "gitops.platform.readyTimeout"}, {"to": "cluster", "from": null, "path": "gitops.platform.scope"}, {"to": false, "from": null, "path": "gitops.platform.suspend"}, {"to": "creating", "from": null, "path": "labels.env"}, {"to": "creating", "from": null, "path": "name"}, {"to": "default", "from": null, "path": "team"}]	\N	\N	\N	\N
01941fec-904d-72d2-8f0e-5bcf42176660	16	2	01941fec-903b-7044-8447-5bcfe3f28e0f	cluster.create	stopped	default	{}	\N	\N	{"spec": {"aks": {"tags": {}, "network": {"plugin": "azure", "podCidr": "10.244.0.0/16", "pluginMode": "overlay", "serviceCidr": "10.0.0.0/16", "dnsServiceIp": "10.0.0.10"}, "location": "westeurope", "nodePools": {"system": {"mode": "system", "count": 3, "vmSize": "Standard_D4s_v5"}}, "resourceGroup": "stopped", "subscriptionId": "11111111-1111-1111-1111-111111111111"}, "name": "stopped", "team": "default", "labels": {}, "deletionProtection": false}, "task": "create", "place": [], "scope": [["aks"], ["selfManaged"], ["external"], ["adopt"], ["gitops"], ["fluxExtension"], ["maintenance"]], "changed": [], "isRetry": false, "removed": [], "retired": [], "secrets": [], "generation": 1, "confirmations": {}, "changedEarlier": []}	\N	succeeded	[{"name": "Create resource group stopped", "error": null, "stage": 0, "state": null, "intent": {"aks": {"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/stopped", "step": "createGroup", "location": "westeurope"}}, "status": "succeeded", "startedAt": "2025-01-01T03:33:05.055Z", "disruptive": false, "finishedAt": "2025-01-01T03:33:05.133Z"}, {"name": "Create AKS cluster stopped", "error": null, "stage": 1, "state": null, "intent": {"aks": {"step": "createCluster"}}, "status": "succeeded", "startedAt": "2025-01-01T03:33:05.145Z", "disruptive": false, "finishedAt": "2025-01-01T03:33:05.937Z"}]	\N	{}	\N	f	2025-01-01 03:33:05.940903+00	f	7	t	2999-01-01 00:00:00+00	admin	d665c481-a811-4683-965a-4b09992036fe	2025-01-01 03:33:04.649686+00	2025-01-01 03:33:04.824578+00	2025-01-01 03:33:05.988521+00	{}	f	0	f	f	[{"to": "westeurope", "from": null, "path": "aks.location"}, {"to": "10.0.0.10", "from": null, "path": "aks.network.dnsServiceIp"}, {"to": "azure", "from": null, "path": "aks.network.plugin"}, {"to": "overlay", "from": null, "path": "aks.network.pluginMode"}, {"to": "10.244.0.0/16", "from": null, "path": "aks.network.podCidr"}, {"to": "10.0.0.0/16", "from": null, "path": "aks.network.serviceCidr"}, {"to": 3, "from": null, "path": "aks.nodePools.system.count"}, {"to": "system", "from": null, "path": "aks.nodePools.system.mode"}, {"to": "Standard_D4s_v5", "from": null, "path": "aks.nodePools.system.vmSize"}, {"to": "stopped", "from": null, "path": "aks.resourceGroup"}, {"to": "11111111-1111-1111-1111-111111111111", "from": null, "path": "aks.subscriptionId"}, {"to": false, "from": null, "path": "deletionProtection"}, {"to": "stopped", "from": null, "path": "name"}, {"to": "default", "from": null, "path": "team"}]	\N	\N	\N	\N
01941fec-9e86-7198-b625-c56b0217d8c5	25	2	01941fec-8fff-73ea-826f-775ef6053859	cluster.update	upgrading	default	{}	\N	\N	{"spec": {"aks": {"tags": {"queued": "behind"}, "network": {"plugin": "azure", "podCidr": "10.244.0.0/16", "pluginMode": "overlay", "serviceCidr": "10.0.0.0/16", "dnsServiceIp": "10.0.0.10"}, "location": "westeurope", "nodePools": {"system": {"mode": "system", "count": 3, "vmSize": "Standard_D4s_v5"}}, "resourceGroup": "upgrading", "subscriptionId": "11111111-1111-1111-1111-111111111111", "kubernetesVersion": "1.35"}, "name": "upgrading", "team": "default", "labels": {}, "deletionProtection": false}, "task": "update", "place": [], "scope": [["aks", "tags", "queued"]], "changed": [["aks", "tags", "queued"]], "isRetry": false, "removed": [], "retired": [], "secrets": [], "generation": 4, "confirmations": {"allowReplace": true, "confirmRemove": true}, "changedEarlier": []}	\N	queued	\N	\N	{}	\N	f	2025-01-01 03:33:08.340492+00	f	0	f	\N	admin	55767d09-82b6-4757-bc82-a2b7a8598e28	2025-01-01 03:33:08.340492+00	\N	\N	{}	f	0	f	f	[{"to": "behind", "from": null, "path": "aks.tags.queued"}]	\N	\N	\N	01941fec-9e06-7294-8bef-b75f428c842f
01941fec-9037-7496-bf4f-cc1a620465f9	11	2	01941fec-902d-7663-b29e-5c9b93996c14	cluster.adopt	adopted	default	{}	\N	\N	{"spec": {"name": "adopted", "team": "default", "adopt": {"resourceId": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/adopted/providers/Microsoft.ContainerService/managedClusters/adopted"}, "labels": {}, "deletionProtection": false}, "task": {"adopt": {"protect": false}}, "place": [], "scope": [["aks"], ["selfManaged"], ["external"], ["adopt"], ["gitops"], ["fluxExtension"], ["maintenance"]], "changed": [], "isRetry": false, "removed": [], "retired": [], "secrets": [], "generation": 1, "confirmations": {}, "changedEarlier": []}	\N	succeeded	[{"name": "Adopt AKS cluster adopted", "error": null, "stage": 0, "state": null, "intent": {"adopt": {"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/adopted/providers/Microsoft.ContainerService/managedClusters/adopted", "attachments": {"windows": {}, "schedules": null, "registries": [], "diagnostics": null, "prometheusWorkspace": null}}}, "status": "succeeded", "startedAt": "2025-01-01T03:33:04.946Z", "disruptive": false, "finishedAt": "2025-01-01T03:33:05.087Z"}, {"name": "Import its Flux configurations", "error": null, "stage": 1, "state": null, "intent": "importGitops", "status": "succeeded", "startedAt": "2025-01-01T03:33:05.090Z", "disruptive": false, "finishedAt": "2025-01-01T03:33:05.239Z"}]	\N	{}	\N	f	2025-01-01 03:33:11.257656+00	f	1	f	2999-01-01 00:00:00+00	admin	515d3b29-80a2-400a-b06b-9df625cb3bda	2025-01-01 03:33:04.652864+00	2025-01-01 03:33:04.735198+00	2025-01-01 03:33:05.335335+00	{}	f	0	f	f	[{"to": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/adopted/providers/Microsoft.ContainerService/managedClusters/adopted", "from": null, "path": "adopt.resourceId"}, {"to": false, "from": null, "path": "deletionProtection"}, {"to": "adopted", "from": null, "path": "name"}, {"to": "default", "from": null, "path": "team"}]	\N	\N	\N	\N
01941fec-9c91-7324-af32-9f6138588254	23	2	01941fec-9034-76bd-b26d-d7fdbffbac0c	gitops.apply	staging-1	default	{}	rotation	01941fec-9c65-764b-b222-f4ceca3e1352	{"spec": {"aks": {"tags": {}, "network": {"plugin": "azure", "podCidr": "10.244.0.0/16", "pluginMode": "overlay", "serviceCidr": "10.0.0.0/16", "dnsServiceIp": "10.0.0.10"}, "location": "westeurope", "nodePools": {"system": {"mode": "system", "count": 3, "vmSize": "Standard_D4s_v5"}}, "resourceGroup": "staging-1", "subscriptionId": "11111111-1111-1111-1111-111111111111", "kubernetesVersion": "1.33"}, "name": "staging-1", "team": "default", "gitops": {"platform": {"git": {"ref": {"branch": "main"}, "url": "https://git.example.com/staging-1", "timeout": "10m", "httpsKey": "(set)", "interval": "1m", "httpsUser": "ci"}, "scope": "cluster", "locked": false, "backend": "azure", "suspend": false, "namespace": "flux-system", "readyTimeout": "25m", "kustomizations": {"apps": {"path": "./apps", "wait": true, "force": false, "prune": false, "timeout": "10m", "interval": "10m", "dependsOn": ["infra"]}, "infra": {"path": "./infra", "wait": true, "force": false, "prune": true, "timeout": "10m", "interval": "10m"}}}}, "labels": {"env": "staging"}, "deletionProtection": false}, "task": "applyGitops", "place": [], "scope": [["gitops", "platform", "git", "httpsKey"], ["gitops", "platform", "git", "httpsUser"]], "changed": [["gitops", "platform", "git", "httpsKey"], ["gitops", "platform", "git", "httpsUser"]], "isRetry": false, "removed": [], "retired": [], "secrets": [{"id": "01941fec-9c88-75ea-9aea-d1e885b14898", "path": ["gitops", "platform", "git", "httpsKey"], "recipient": "https://git.example.com"}], "generation": 3, "confirmations": {}, "changedEarlier": []}	\N	succeeded	[{"name": "Update Flux configuration platform", "error": null, "stage": 0, "state": null, "intent": {"gitops": {"name": "platform", "step": "apply", "paths": [["git", "httpsUser"], ["git", "httpsKey"]], "whole": false}}, "status": "succeeded", "startedAt": "2025-01-01T03:33:07.896Z", "disruptive": false, "finishedAt": "2025-01-01T03:33:07.972Z"}, {"name": "Wait for Flux to sync platform", "error": null, "stage": 1, "state": null, "intent": {"gitops": {"name": "platform", "step": "awaitSync", "fetch": true, "scope": [["gitops", "platform", "git", "httpsKey"], ["gitops", "platform", "git", "httpsUser"]]}}, "status": "succeeded", "startedAt": "2025-01-01T03:33:07.974Z", "disruptive": false, "finishedAt": "2025-01-01T03:33:08.128Z"}]	\N	{"Fleetyard saw no fetch of platform after this request, and the cluster is at main@sha1:84ed4cd7a2e1f39025b0ca6f1aadfb7a32381552. The job waited out the source's interval of 1m. Azure reports only a fetch that finds a new revision, so there may have been none to find."}	\N	f	2025-01-01 03:33:14.134634+00	f	9	f	2999-01-01 00:00:00+00	admin	a1bf3a04-78e5-42a4-9295-dd87bd783626	2025-01-01 03:33:07.825782+00	2025-01-01 03:33:07.868109+00	2025-01-01 03:33:08.160451+00	{FetchNotSeen}	f	0	f	f	[{"to": "(set)", "from": null, "path": "gitops.platform.git.httpsKey"}, {"to": "ci", "from": null, "path": "gitops.platform.git.httpsUser"}]	\N	\N	\N	\N
01941fec-9004-70d0-98d1-06b8fcfa30c9	8	2	01941fec-8fff-73ea-826f-775ef6053859	cluster.create	upgrading	default	{}	\N	\N	{"spec": {"aks": {"tags": {}, "network": {"plugin": "azure", "podCidr": "10.244.0.0/16", "pluginMode": "overlay", "serviceCidr": "10.0.0.0/16", "dnsServiceIp": "10.0.0.10"}, "location": "westeurope", "nodePools": {"system": {"mode": "system", "count": 3, "vmSize": "Standard_D4s_v5"}}, "resourceGroup": "upgrading", "subscriptionId": "11111111-1111-1111-1111-111111111111"}, "name": "upgrading", "team": "default", "labels": {}, "deletionProtection": false}, "task": "create", "place": [], "scope": [["aks"], ["selfManaged"], ["external"], ["adopt"], ["gitops"], ["fluxExtension"], ["maintenance"]], "changed": [], "isRetry": false, "removed": [], "retired": [], "secrets": [], "generation": 1, "confirmations": {}, "changedEarlier": []}	\N	succeeded	[{"name": "Create resource group upgrading", "error": null, "stage": 0, "state": null, "intent": {"aks": {"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/upgrading", "step": "createGroup", "location": "westeurope"}}, "status": "succeeded", "startedAt": "2025-01-01T03:33:04.775Z", "disruptive": false, "finishedAt": "2025-01-01T03:33:04.819Z"}, {"name": "Create AKS cluster upgrading", "error": null, "stage": 1, "state": null, "intent": {"aks": {"step": "createCluster"}}, "status": "succeeded", "startedAt": "2025-01-01T03:33:04.832Z", "disruptive": false, "finishedAt": "2025-01-01T03:33:05.244Z"}]	\N	{}	\N	f	2025-01-01 03:33:11.263747+00	f	3	f	2999-01-01 00:00:00+00	admin	f0d7653e-1fdc-4385-beaf-3f2925ff81a8	2025-01-01 03:33:04.629055+00	2025-01-01 03:33:04.690864+00	2025-01-01 03:33:05.391299+00	{}	f	0	f	f	[{"to": "westeurope", "from": null, "path": "aks.location"}, {"to": "10.0.0.10", "from": null, "path": "aks.network.dnsServiceIp"}, {"to": "azure", "from": null, "path": "aks.network.plugin"}, {"to": "overlay", "from": null, "path": "aks.network.pluginMode"}, {"to": "10.244.0.0/16", "from": null, "path": "aks.network.podCidr"}, {"to": "10.0.0.0/16", "from": null, "path": "aks.network.serviceCidr"}, {"to": 3, "from": null, "path": "aks.nodePools.system.count"}, {"to": "system", "from": null, "path": "aks.nodePools.system.mode"}, {"to": "Standard_D4s_v5", "from": null, "path": "aks.nodePools.system.vmSize"}, {"to": "upgrading", "from": null, "path": "aks.resourceGroup"}, {"to": "11111111-1111-1111-1111-111111111111", "from": null, "path": "aks.subscriptionId"}, {"to": false, "from": null, "path": "deletionProtection"}, {"to": "upgrading", "from": null, "path": "name"}, {"to": "default", "from": null, "path": "team"}]	\N	\N	\N	\N
01941fec-9802-71fe-80bd-ebf1bf9c14cb	19	2	01941fec-903b-7044-8447-5bcfe3f28e0f	cluster.stop	stopped	default	{}	\N	\N	{"spec": {"aks": {"tags": {}, "network": {"plugin": "azure", "podCidr": "10.244.0.0/16", "pluginMode": "overlay", "serviceCidr": "10.0.0.0/16", "dnsServiceIp": "10.0.0.10"}, "location": "westeurope", "nodePools": {"system": {"mode": "system", "count": 3, "vmSize": "Standard_D4s_v5"}}, "resourceGroup": "stopped", "subscriptionId": "11111111-1111-1111-1111-111111111111", "kubernetesVersion": "1.33"}, "name": "stopped", "team": "default", "labels": {}, "deletionProtection": false}, "task": "stop", "place": [], "scope": [], "changed": [], "isRetry": false, "removed": [], "retired": [], "secrets": [], "generation": 2, "confirmations": {}, "changedEarlier": []}	\N	succeeded	[{"name": "Stop AKS cluster stopped", "error": null, "stage": 0, "state": null, "intent": {"aks": {"on": false, "step": "power"}}, "status": "succeeded", "startedAt": "2025-01-01T03:33:06.710Z", "disruptive": true, "finishedAt": "2025-01-01T03:33:06.877Z"}]	\N	{}	\N	f	2025-01-01 03:33:12.879129+00	f	4	f	2999-01-01 00:00:00+00	admin	91a7112a-0aaf-4a61-850a-b46495b0d138	2025-01-01 03:33:06.687868+00	2025-01-01 03:33:06.69487+00	2025-01-01 03:33:06.90423+00	{}	f	0	f	f	[]	\N	\N	\N	\N
01941fec-9059-7081-acf7-8ce8de7b1c78	17	2	01941fec-9027-715d-b6a2-1022218dd1fd	cluster.create	external	default	{}	\N	\N	{"spec": {"name": "external", "team": "default", "gitops": {"platform": {"git": {"ref": {"branch": "main"}, "url": "https://git.example.com/platform", "timeout": "10m", "httpsKey": "(set)", "interval": "1m", "httpsUser": "ci"}, "scope": "cluster", "locked": false, "backend": "native", "suspend": false, "namespace": "flux-system", "readyTimeout": "25m", "kustomizations": {"apps": {"path": "./apps", "wait": true, "force": false, "prune": false, "timeout": "10m", "interval": "10m", "dependsOn": ["infra"]}, "infra": {"path": "./infra", "wait": true, "force": false, "prune": true, "timeout": "10m", "interval": "10m"}}}}, "labels": {}, "external": {"kubeconfig": "(set)"}, "deletionProtection": false}, "task": "create", "place": [], "scope": [["aks"], ["selfManaged"], ["external"], ["adopt"], ["gitops"], ["fluxExtension"], ["maintenance"]], "changed": [], "isRetry": false, "removed": [], "retired": [], "secrets": [{"id": "01941fec-9027-715d-b6a2-102324dd8ee5", "path": ["external", "kubeconfig"], "recipient": ""}, {"id": "01941fec-902e-7363-8add-1887ab048d92", "path": ["gitops", "platform", "git", "httpsKey"], "recipient": "https://git.example.com"}], "generation": 1, "confirmations": {}, "changedEarlier": []}	\N	succeeded	[{"name": "Install Flux", "error": null, "stage": 0, "state": null, "intent": {"gitops": {"step": "installFlux"}}, "status": "succeeded", "startedAt": "2025-01-01T03:33:05.015Z", "disruptive": false, "finishedAt": "2025-01-01T03:33:05.295Z"}, {"name": "Create Flux configuration platform", "error": null, "stage": 1, "state": null, "intent": {"gitops": {"name": "platform", "step": "apply", "paths": [[]], "whole": true}}, "status": "succeeded", "startedAt": "2025-01-01T03:33:05.301Z", "disruptive": false, "finishedAt": "2025-01-01T03:33:05.528Z"}, {"name": "Wait for Flux to sync platform", "error": null, "stage": 2, "state": null, "intent": {"gitops": {"name": "platform", "step": "awaitSync", "fetch": false, "scope": [["aks"], ["selfManaged"], ["external"], ["adopt"], ["gitops"], ["fluxExtension"], ["maintenance"]]}}, "status": "succeeded", "startedAt": "2025-01-01T03:33:05.538Z", "disruptive": false, "finishedAt": "2025-01-01T03:33:05.626Z"}]	\N	{}	\N	f	2025-01-01 03:33:11.646623+00	f	1	f	2999-01-01 00:00:00+00	admin	dc9d0a73-9f15-46e9-9b91-7a9593401672	2025-01-01 03:33:04.653062+00	2025-01-01 03:33:04.824578+00	2025-01-01 03:33:05.713025+00	{}	f	0	f	f	[{"to": false, "from": null, "path": "deletionProtection"}, {"to": "(set)", "from": null, "path": "external.kubeconfig"}, {"to": "native", "from": null, "path": "gitops.platform.backend"}, {"to": "(set)", "from": null, "path": "gitops.platform.git.httpsKey"}, {"to": "ci", "from": null, "path": "gitops.platform.git.httpsUser"}, {"to": "1m", "from": null, "path": "gitops.platform.git.interval"}, {"to": "main", "from": null, "path": "gitops.platform.git.ref.branch"}, {"to": "10m", "from": null, "path": "gitops.platform.git.timeout"}, {"to": "https://git.example.com/platform", "from": null, "path": "gitops.platform.git.url"}, {"to": ["infra"], "from": null, "path": "gitops.platform.kustomizations.apps.dependsOn"}, {"to": false, "from": null, "path": "gitops.platform.kustomizations.apps.force"}, {"to": "10m", "from": null, "path": "gitops.platform.kustomizations.apps.interval"}, {"to": "./apps", "from": null, "path": "gitops.platform.kustomizations.apps.path"}, {"to": false, "from": null, "path": "gitops.platform.kustomizations.apps.prune"}, {"to": "10m", "from": null, "path": "gitops.platform.kustomizations.apps.timeout"}, {"to": true, "from": null, "path": "gitops.platform.kustomizations.apps.wait"}, {"to": false, "from": null, "path": "gitops.platform.kustomizations.infra.force"}, {"to": "10m", "from": null, "path": "gitops.platform.kustomizations.infra.interval"}, {"to": "./infra", "from": null, "path": "gitops.platform.kustomizations.infra.path"}, {"to": true, "from": null, "path": "gitops.platform.kustomizations.infra.prune"}, {"to": "10m", "from": null, "path": "gitops.platform.kustomizations.infra.timeout"}, {"to": true, "from": null, "path": "gitops.platform.kustomizations.infra.wait"}, {"to": false, "from": null, "path": "gitops.platform.locked"}, {"to": "flux-system", "from": null, "path": "gitops.platform.namespace"}, {"to": "25m", "from": null, "path": "gitops.platform.readyTimeout"}, {"to": "cluster", "from": null, "path": "gitops.platform.scope"}, {"to": false, "from": null, "path": "gitops.platform.suspend"}, {"to": "external", "from": null, "path": "name"}, {"to": "default", "from": null, "path": "team"}]	\N	\N	\N	\N
01941fec-905e-77ba-9059-83df65062437	18	2	01941fec-903b-7044-8447-5bd00b12bdf7	cluster.create	deleting	default	{}	\N	\N	{"spec": {"aks": {"tags": {}, "network": {"plugin": "azure", "podCidr": "10.244.0.0/16", "pluginMode": "overlay", "serviceCidr": "10.0.0.0/16", "dnsServiceIp": "10.0.0.10"}, "location": "westeurope", "nodePools": {"system": {"mode": "system", "count": 3, "vmSize": "Standard_D4s_v5"}}, "resourceGroup": "deleting", "subscriptionId": "11111111-1111-1111-1111-111111111111"}, "name": "deleting", "team": "default", "labels": {}, "deletionProtection": false}, "task": "create", "place": [], "scope": [["aks"], ["selfManaged"], ["external"], ["adopt"], ["gitops"], ["fluxExtension"], ["maintenance"]], "changed": [], "isRetry": false, "removed": [], "retired": [], "secrets": [], "generation": 1, "confirmations": {}, "changedEarlier": []}	\N	succeeded	[{"name": "Create resource group deleting", "error": null, "stage": 0, "state": null, "intent": {"aks": {"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/deleting", "step": "createGroup", "location": "westeurope"}}, "status": "succeeded", "startedAt": "2025-01-01T03:33:05.033Z", "disruptive": false, "finishedAt": "2025-01-01T03:33:05.100Z"}, {"name": "Create AKS cluster deleting", "error": null, "stage": 1, "state": null, "intent": {"aks": {"step": "createCluster"}}, "status": "succeeded", "startedAt": "2025-01-01T03:33:05.109Z", "disruptive": false, "finishedAt": "2025-01-01T03:33:05.577Z"}]	\N	{}	\N	f	2025-01-01 03:33:11.603812+00	f	4	f	2999-01-01 00:00:00+00	admin	b1b9099b-249e-4daa-b391-621f3c47c9d1	2025-01-01 03:33:04.653297+00	2025-01-01 03:33:04.824578+00	2025-01-01 03:33:05.732638+00	{}	f	0	f	f	[{"to": "westeurope", "from": null, "path": "aks.location"}, {"to": "10.0.0.10", "from": null, "path": "aks.network.dnsServiceIp"}, {"to": "azure", "from": null, "path": "aks.network.plugin"}, {"to": "overlay", "from": null, "path": "aks.network.pluginMode"}, {"to": "10.244.0.0/16", "from": null, "path": "aks.network.podCidr"}, {"to": "10.0.0.0/16", "from": null, "path": "aks.network.serviceCidr"}, {"to": 3, "from": null, "path": "aks.nodePools.system.count"}, {"to": "system", "from": null, "path": "aks.nodePools.system.mode"}, {"to": "Standard_D4s_v5", "from": null, "path": "aks.nodePools.system.vmSize"}, {"to": "deleting", "from": null, "path": "aks.resourceGroup"}, {"to": "11111111-1111-1111-1111-111111111111", "from": null, "path": "aks.subscriptionId"}, {"to": false, "from": null, "path": "deletionProtection"}, {"to": "deleting", "from": null, "path": "name"}, {"to": "default", "from": null, "path": "team"}]	\N	\N	\N	\N
01941fec-994d-7212-ad87-f1282033f9b2	21	2	01941fec-994a-74aa-bc23-e9d16fb6d781	cluster.create	failed	default	{}	\N	\N	{"spec": {"aks": {"tags": {}, "network": {"plugin": "azure", "podCidr": "10.244.0.0/16", "pluginMode": "overlay", "serviceCidr": "10.0.0.0/16", "dnsServiceIp": "10.0.0.10"}, "location": "westeurope", "nodePools": {"system": {"mode": "system", "count": 3, "vmSize": "Standard_D4s_v5"}}, "resourceGroup": "failed", "subscriptionId": "11111111-1111-1111-1111-111111111111"}, "name": "failed", "team": "default", "labels": {}, "deletionProtection": false}, "task": "create", "place": [], "scope": [["aks"], ["selfManaged"], ["external"], ["adopt"], ["gitops"], ["fluxExtension"], ["maintenance"]], "changed": [], "isRetry": false, "removed": [], "retired": [], "secrets": [], "generation": 1, "confirmations": {}, "changedEarlier": []}	\N	failed	[{"name": "Create resource group failed", "error": null, "stage": 0, "state": null, "intent": {"aks": {"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/failed", "step": "createGroup", "location": "westeurope"}}, "status": "succeeded", "startedAt": "2025-01-01T03:33:07.055Z", "disruptive": false, "finishedAt": "2025-01-01T03:33:07.064Z"}, {"name": "Create AKS cluster failed", "error": {"code": "Broken", "hint": "Retry the job. If it fails again, give Azure support the request id.", "step": "Create AKS cluster failed", "message": "OperationFailed", "azureRequestId": "34c504c8-1afa-44ee-b65e-cc9cfa8d54ba"}, "stage": 1, "state": null, "intent": {"aks": {"step": "createCluster"}}, "status": "failed", "startedAt": "2025-01-01T03:33:07.065Z", "disruptive": false, "finishedAt": "2025-01-01T03:33:07.762Z"}]	\N	{}	{"code": "Broken", "hint": "Retry the job. If it fails again, give Azure support the request id.", "step": "Create AKS cluster failed", "message": "OperationFailed", "azureRequestId": "34c504c8-1afa-44ee-b65e-cc9cfa8d54ba"}	f	2025-01-01 03:33:13.765825+00	f	12	f	2999-01-01 00:00:00+00	admin	d2d7f07a-942c-4f34-89ea-4b6d47393c2c	2025-01-01 03:33:07.016235+00	2025-01-01 03:33:07.028871+00	2025-01-01 03:33:07.779446+00	{}	f	0	f	f	[{"to": "westeurope", "from": null, "path": "aks.location"}, {"to": "10.0.0.10", "from": null, "path": "aks.network.dnsServiceIp"}, {"to": "azure", "from": null, "path": "aks.network.plugin"}, {"to": "overlay", "from": null, "path": "aks.network.pluginMode"}, {"to": "10.244.0.0/16", "from": null, "path": "aks.network.podCidr"}, {"to": "10.0.0.0/16", "from": null, "path": "aks.network.serviceCidr"}, {"to": 3, "from": null, "path": "aks.nodePools.system.count"}, {"to": "system", "from": null, "path": "aks.nodePools.system.mode"}, {"to": "Standard_D4s_v5", "from": null, "path": "aks.nodePools.system.vmSize"}, {"to": "failed", "from": null, "path": "aks.resourceGroup"}, {"to": "11111111-1111-1111-1111-111111111111", "from": null, "path": "aks.subscriptionId"}, {"to": false, "from": null, "path": "deletionProtection"}, {"to": "failed", "from": null, "path": "name"}, {"to": "default", "from": null, "path": "team"}]	\N	\N	\N	\N
01941fec-903d-7589-a6fb-0b7508ef7a03	10	2	01941fec-902e-7363-8add-1886560e6594	cluster.create	private	payments	{}	\N	\N	{"spec": {"aks": {"tags": {}, "tier": "standard", "entra": {"enabled": true, "azureRbac": true}, "network": {"plugin": "azure", "policy": "cilium", "podCidr": "10.244.0.0/16", "subnetId": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/spoke/providers/Microsoft.Network/virtualNetworks/spoke/subnets/routed", "dataplane": "cilium", "pluginMode": "overlay", "serviceCidr": "10.2.0.0/16", "dnsServiceIp": "10.2.0.10", "outboundType": "userDefinedRouting"}, "location": "westeurope", "apiServer": {"private": true, "privateDnsZoneId": "/subscriptions/22222222-2222-2222-2222-222222222222/resourceGroups/hub/providers/Microsoft.Network/privateDnsZones/privatelink.westeurope.azmk8s.io"}, "nodePools": {"work": {"mode": "user", "zones": ["1", "2", "3"], "vmSize": "Standard_D4s_v5", "maxSurge": "33%", "autoscaling": {"max": 20, "min": 3}}, "batch": {"mode": "user", "vmSize": "Standard_D4s_v5", "priority": "spot", "autoscaling": {"max": 50, "min": 0}}, "system": {"mode": "system", "count": 3, "zones": ["1", "2", "3"], "taints": ["CriticalAddonsOnly=true:NoSchedule"], "vmSize": "Standard_D4s_v5"}}, "monitoring": {"enabled": true, "workspaceId": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/DefaultResourceGroup-WEU/providers/Microsoft.OperationalInsights/workspaces/DefaultWorkspace-11111111-1111-1111-1111-111111111111-WEU"}, "oidcIssuer": true, "resourceGroup": "payments", "subscriptionId": "11111111-1111-1111-1111-111111111111", "upgradeChannel": "patch", "workloadIdentity": true}, "name": "private", "team": "payments", "labels": {}, "expiresAt": "2999-01-01T00:00:00.000Z", "deletionProtection": false}, "task": "create", "place": [], "scope": [["aks"], ["selfManaged"], ["external"], ["adopt"], ["gitops"], ["fluxExtension"], ["maintenance"]], "changed": [], "isRetry": false, "removed": [], "retired": [], "secrets": [], "generation": 1, "confirmations": {}, "changedEarlier": []}	\N	succeeded	[{"name": "Create resource group payments", "error": null, "stage": 0, "state": null, "intent": {"aks": {"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/payments", "step": "createGroup", "location": "westeurope"}}, "status": "succeeded", "startedAt": "2025-01-01T03:33:04.932Z", "disruptive": false, "finishedAt": "2025-01-01T03:33:05.023Z"}, {"name": "Create the cluster's identity", "error": null, "stage": 1, "state": null, "intent": {"aks": {"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/payments/providers/Microsoft.ManagedIdentity/userAssignedIdentities/private-560e6594", "step": "createIdentity"}}, "status": "succeeded", "startedAt": "2025-01-01T03:33:05.039Z", "disruptive": false, "finishedAt": "2025-01-01T03:33:05.164Z"}, {"name": "Give the cluster's identity the role Network Contributor on spoke", "error": null, "stage": 2, "state": null, "intent": {"aks": {"step": "grantRole", "grant": {"role": "networkContributor", "scope": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/spoke/providers/Microsoft.Network/virtualNetworks/spoke"}}}, "status": "succeeded", "startedAt": "2025-01-01T03:33:05.187Z", "disruptive": false, "finishedAt": "2025-01-01T03:33:05.299Z"}, {"name": "Give the cluster's identity the role Private DNS Zone Contributor on privatelink.westeurope.azmk8s.io", "error": null, "stage": 2, "state": null, "intent": {"aks": {"step": "grantRole", "grant": {"role": "privateDnsZoneContributor", "scope": "/subscriptions/22222222-2222-2222-2222-222222222222/resourceGroups/hub/providers/Microsoft.Network/privateDnsZones/privatelink.westeurope.azmk8s.io"}}}, "status": "succeeded", "startedAt": "2025-01-01T03:33:05.187Z", "disruptive": false, "finishedAt": "2025-01-01T03:33:05.334Z"}, {"name": "Create resource group DefaultResourceGroup-WEU", "error": null, "stage": 3, "state": null, "intent": {"aks": {"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/DefaultResourceGroup-WEU", "step": "createGroup", "location": "westeurope"}}, "status": "succeeded", "startedAt": "2025-01-01T03:33:05.342Z", "disruptive": false, "finishedAt": "2025-01-01T03:33:05.394Z"}, {"name": "Create Log Analytics workspace DefaultWorkspace-11111111-1111-1111-1111-111111111111-WEU", "error": null, "stage": 4, "state": null, "intent": {"aks": {"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/DefaultResourceGroup-WEU/providers/Microsoft.OperationalInsights/workspaces/DefaultWorkspace-11111111-1111-1111-1111-111111111111-WEU", "step": "createWorkspace", "region": "westeurope"}}, "status": "succeeded", "startedAt": "2025-01-01T03:33:05.400Z", "disruptive": false, "finishedAt": "2025-01-01T03:33:05.556Z"}, {"name": "Set up a data collection rule for DefaultWorkspace-11111111-1111-1111-1111-111111111111-WEU", "error": null, "stage": 5, "state": null, "intent": {"aks": {"step": "createCollectionRule", "region": "westeurope"}}, "status": "succeeded", "startedAt": "2025-01-01T03:33:05.582Z", "disruptive": false, "finishedAt": "2025-01-01T03:33:05.691Z"}, {"name": "Create AKS cluster private", "error": null, "stage": 6, "state": null, "intent": {"aks": {"step": "createCluster"}}, "status": "succeeded", "startedAt": "2025-01-01T03:33:05.711Z", "disruptive": false, "finishedAt": "2025-01-01T03:33:06.278Z"}, {"name": "Link the cluster to its data collection rule", "error": null, "stage": 7, "state": null, "intent": {"aks": {"rule": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/payments/providers/Microsoft.Insights/dataCollectionRules/MSCI-westeurope-private-560e6594", "step": "linkCollectionRule"}}, "status": "succeeded", "startedAt": "2025-01-01T03:33:06.282Z", "disruptive": false, "finishedAt": "2025-01-01T03:33:06.320Z"}]	\N	{}	\N	f	2025-01-01 03:33:12.326654+00	f	8	f	2999-01-01 00:00:00+00	admin	617e232e-22b7-41b3-956e-3a0a24c04dff	2025-01-01 03:33:04.653402+00	2025-01-01 03:33:04.735198+00	2025-01-01 03:33:06.353503+00	{}	f	0	f	f	[{"to": true, "from": null, "path": "aks.apiServer.private"}, {"to": "/subscriptions/22222222-2222-2222-2222-222222222222/resourceGroups/hub/providers/Microsoft.Network/privateDnsZones/privatelink.westeurope.azmk8s.io", "from": null, "path": "aks.apiServer.privateDnsZoneId"}, {"to": true, "from": null, "path": "aks.entra.azureRbac"}, {"to": true, "from": null, "path": "aks.entra.enabled"}, {"to": "westeurope", "from": null, "path": "aks.location"}, {"to": true, "from": null, "path": "aks.monitoring.enabled"}, {"to": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/DefaultResourceGroup-WEU/providers/Microsoft.OperationalInsights/workspaces/DefaultWorkspace-11111111-1111-1111-1111-111111111111-WEU", "from": null, "path": "aks.monitoring.workspaceId"}, {"to": "cilium", "from": null, "path": "aks.network.dataplane"}, {"to": "10.2.0.10", "from": null, "path": "aks.network.dnsServiceIp"}, {"to": "userDefinedRouting", "from": null, "path": "aks.network.outboundType"}, {"to": "azure", "from": null, "path": "aks.network.plugin"}, {"to": "overlay", "from": null, "path": "aks.network.pluginMode"}, {"to": "10.244.0.0/16", "from": null, "path": "aks.network.podCidr"}, {"to": "cilium", "from": null, "path": "aks.network.policy"}, {"to": "10.2.0.0/16", "from": null, "path": "aks.network.serviceCidr"}, {"to": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/spoke/providers/Microsoft.Network/virtualNetworks/spoke/subnets/routed", "from": null, "path": "aks.network.subnetId"}, {"to": 50, "from": null, "path": "aks.nodePools.batch.autoscaling.max"}, {"to": 0, "from": null, "path": "aks.nodePools.batch.autoscaling.min"}, {"to": "user", "from": null, "path": "aks.nodePools.batch.mode"}, {"to": "spot", "from": null, "path": "aks.nodePools.batch.priority"}, {"to": "Standard_D4s_v5", "from": null, "path": "aks.nodePools.batch.vmSize"}, {"to": 3, "from": null, "path": "aks.nodePools.system.count"}, {"to": "system", "from": null, "path": "aks.nodePools.system.mode"}, {"to": ["CriticalAddonsOnly=true:NoSchedule"], "from": null, "path": "aks.nodePools.system.taints"}, {"to": "Standard_D4s_v5", "from": null, "path": "aks.nodePools.system.vmSize"}, {"to": ["1", "2", "3"], "from": null, "path": "aks.nodePools.system.zones"}, {"to": 20, "from": null, "path": "aks.nodePools.work.autoscaling.max"}, {"to": 3, "from": null, "path": "aks.nodePools.work.autoscaling.min"}, {"to": "33%", "from": null, "path": "aks.nodePools.work.maxSurge"}, {"to": "user", "from": null, "path": "aks.nodePools.work.mode"}, {"to": "Standard_D4s_v5", "from": null, "path": "aks.nodePools.work.vmSize"}, {"to": ["1", "2", "3"], "from": null, "path": "aks.nodePools.work.zones"}, {"to": true, "from": null, "path": "aks.oidcIssuer"}, {"to": "payments", "from": null, "path": "aks.resourceGroup"}, {"to": "11111111-1111-1111-1111-111111111111", "from": null, "path": "aks.subscriptionId"}, {"to": "standard", "from": null, "path": "aks.tier"}, {"to": "patch", "from": null, "path": "aks.upgradeChannel"}, {"to": true, "from": null, "path": "aks.workloadIdentity"}, {"to": false, "from": null, "path": "deletionProtection"}, {"to": "2999-01-01T00:00:00.000Z", "from": null, "path": "expiresAt"}, {"to": "private", "from": null, "path": "name"}, {"to": "payments", "from": null, "path": "team"}]	\N	\N	\N	\N
01941fec-904d-72d2-8f0e-5bd020ee1ecb	14	2	01941fec-9036-7791-b506-58cf863aefb9	cluster.create	own	default	{}	\N	\N	{"spec": {"name": "own", "team": "default", "labels": {}, "selfManaged": {"tags": {"cost-center": "42"}, "linux": {"adminUsername": "azureuser", "sshPublicKeys": ["ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAECAwQFBgcICQoLDA0ODxAREhMUFRYXGBkaGxwdHh8g"]}, "network": {"cidr": "10.0.0.0/16", "podCidr": "10.244.0.0/16", "subnets": {"nodes": {"cidr": "10.0.0.0/20", "type": "private"}}, "serviceCidr": "10.96.0.0/16"}, "location": "westeurope", "apiServer": {"allowedCidrs": ["203.0.113.0/24"], "loadBalancer": {"type": "public"}}, "nodePools": {"work": {"count": 2, "subnet": "nodes", "vmSize": "Standard_D4s_v5", "osDiskSizeGb": 128}}, "controlPlane": {"count": 1, "subnet": "nodes", "vmSize": "Standard_D4s_v5", "osDiskSizeGb": 128}, "resourceGroup": "own", "subscriptionId": "11111111-1111-1111-1111-111111111111", "kubernetesVersion": "1.34.3"}, "deletionProtection": false}, "task": "create", "place": [], "scope": [["aks"], ["selfManaged"], ["external"], ["adopt"], ["gitops"], ["fluxExtension"], ["maintenance"]], "changed": [], "isRetry": false, "removed": [], "retired": [], "secrets": [], "generation": 1, "confirmations": {}, "changedEarlier": []}	\N	succeeded	[{"name": "Create resource group own", "error": null, "stage": 0, "state": null, "intent": {"selfManaged": {"step": "createGroup"}}, "status": "succeeded", "startedAt": "2025-01-01T03:33:05.108Z", "disruptive": false, "finishedAt": "2025-01-01T03:33:05.208Z"}, {"name": "Make the cluster's certificate authority", "error": null, "stage": 1, "state": null, "intent": {"selfManaged": {"step": "makeAuthority"}}, "status": "succeeded", "startedAt": "2025-01-01T03:33:05.219Z", "disruptive": false, "finishedAt": "2025-01-01T03:33:05.353Z"}, {"name": "Create the control plane's identity", "error": null, "stage": 2, "state": null, "intent": {"selfManaged": {"part": "identity", "step": "write"}}, "status": "succeeded", "startedAt": "2025-01-01T03:33:05.371Z", "disruptive": false, "finishedAt": "2025-01-01T03:33:05.654Z"}, {"name": "Create the machines' application security group", "error": null, "stage": 2, "state": null, "intent": {"selfManaged": {"part": "members", "step": "write"}}, "status": "succeeded", "startedAt": "2025-01-01T03:33:05.371Z", "disruptive": false, "finishedAt": "2025-01-01T03:33:05.776Z"}, {"name": "Create the outbound public IP", "error": null, "stage": 2, "state": null, "intent": {"selfManaged": {"part": "outboundAddress", "step": "write"}}, "status": "succeeded", "startedAt": "2025-01-01T03:33:05.371Z", "disruptive": false, "finishedAt": "2025-01-01T03:33:05.751Z"}, {"name": "Create the API's public IP", "error": null, "stage": 2, "state": null, "intent": {"selfManaged": {"part": "apiAddress", "step": "write"}}, "status": "succeeded", "startedAt": "2025-01-01T03:33:05.371Z", "disruptive": false, "finishedAt": "2025-01-01T03:33:05.763Z"}, {"name": "Create the NAT gateway", "error": null, "stage": 3, "state": null, "intent": {"selfManaged": {"part": "gateway", "step": "write"}}, "status": "succeeded", "startedAt": "2025-01-01T03:33:05.789Z", "disruptive": false, "finishedAt": "2025-01-01T03:33:06.058Z"}, {"name": "Create the nodes' security group", "error": null, "stage": 3, "state": null, "intent": {"selfManaged": {"part": "nodeRules", "step": "write"}}, "status": "succeeded", "startedAt": "2025-01-01T03:33:05.789Z", "disruptive": false, "finishedAt": "2025-01-01T03:33:06.051Z"}, {"name": "Create the control plane's security group", "error": null, "stage": 3, "state": null, "intent": {"selfManaged": {"part": "controlPlaneRules", "step": "write"}}, "status": "succeeded", "startedAt": "2025-01-01T03:33:05.789Z", "disruptive": false, "finishedAt": "2025-01-01T03:33:06.046Z"}, {"name": "Create the identity's Network Contributor role", "error": null, "stage": 3, "state": null, "intent": {"selfManaged": {"part": "networkRole", "step": "write"}}, "status": "succeeded", "startedAt": "2025-01-01T03:33:05.789Z", "disruptive": false, "finishedAt": "2025-01-01T03:33:05.910Z"}, {"name": "Create the identity's Virtual Machine Contributor role", "error": null, "stage": 3, "state": null, "intent": {"selfManaged": {"part": "machineRole", "step": "write"}}, "status": "succeeded", "startedAt": "2025-01-01T03:33:05.789Z", "disruptive": false, "finishedAt": "2025-01-01T03:33:05.923Z"}, {"name": "Create the virtual network", "error": null, "stage": 4, "state": null, "intent": {"selfManaged": {"part": "network", "step": "write"}}, "status": "succeeded", "startedAt": "2025-01-01T03:33:06.063Z", "disruptive": false, "finishedAt": "2025-01-01T03:33:06.155Z"}, {"name": "Create the API load balancer", "error": null, "stage": 5, "state": null, "intent": {"selfManaged": {"part": "balancer", "step": "write"}}, "status": "succeeded", "startedAt": "2025-01-01T03:33:06.159Z", "disruptive": false, "finishedAt": "2025-01-01T03:33:06.234Z"}, {"name": "Create the control plane's network interface", "error": null, "stage": 6, "state": null, "intent": {"selfManaged": {"part": "interface", "step": "write"}}, "status": "succeeded", "startedAt": "2025-01-01T03:33:06.237Z", "disruptive": false, "finishedAt": "2025-01-01T03:33:06.338Z"}, {"name": "Create the control plane's machine", "error": null, "stage": 7, "state": null, "intent": {"selfManaged": {"boot": "init", "step": "createMember", "zone": null, "member": 0, "version": "1.34.3"}}, "status": "succeeded", "startedAt": "2025-01-01T03:33:06.342Z", "disruptive": false, "finishedAt": "2025-01-01T03:33:06.419Z"}, {"name": "Wait for the API server", "error": null, "stage": 8, "state": null, "intent": {"selfManaged": {"step": "awaitApi"}}, "status": "succeeded", "startedAt": "2025-01-01T03:33:06.422Z", "disruptive": false, "finishedAt": "2025-01-01T03:33:06.439Z"}, {"name": "Install the pod network, Azure's cloud provider and its disk driver", "error": null, "stage": 9, "state": null, "intent": {"selfManaged": {"step": "installAddons"}}, "status": "succeeded", "startedAt": "2025-01-01T03:33:06.442Z", "disruptive": false, "finishedAt": "2025-01-01T03:33:06.513Z"}, {"name": "Issue a join token", "error": null, "stage": 10, "state": null, "intent": {"selfManaged": {"step": "issueToken"}}, "status": "succeeded", "startedAt": "2025-01-01T03:33:06.516Z", "disruptive": false, "finishedAt": "2025-01-01T03:33:06.526Z"}, {"name": "Create pool work", "error": null, "stage": 11, "state": null, "intent": {"selfManaged": {"part": {"pool": "work"}, "step": "write"}}, "status": "succeeded", "startedAt": "2025-01-01T03:33:06.532Z", "disruptive": false, "finishedAt": "2025-01-01T03:33:06.599Z"}, {"name": "Wait for the nodes to be Ready", "error": null, "stage": 12, "state": null, "intent": {"selfManaged": {"step": "awaitNodes", "pools": ["work"]}}, "status": "succeeded", "startedAt": "2025-01-01T03:33:06.601Z", "disruptive": false, "finishedAt": "2025-01-01T03:33:06.621Z"}, {"name": "Read the cluster's state", "error": null, "stage": 13, "state": null, "intent": {"selfManaged": {"step": "look"}}, "status": "succeeded", "startedAt": "2025-01-01T03:33:06.623Z", "disruptive": false, "finishedAt": "2025-01-01T03:33:06.665Z"}]	\N	{"Fleetyard's own address must be in apiServer.allowedCidrs, or it cannot manage the cluster's nodes.","The cluster has no backups, so it cannot be recovered if etcd loses its quorum. Set selfManaged.backups to turn them on."}	\N	f	2025-01-01 03:33:12.669512+00	f	8	f	2999-01-01 00:00:00+00	admin	0309dece-af7a-4f6f-bd0b-b63d668bbe3b	2025-01-01 03:33:04.652961+00	2025-01-01 03:33:04.824578+00	2025-01-01 03:33:06.680112+00	{RouteToClusterNeeded,NoBackups}	f	0	f	f	[{"to": false, "from": null, "path": "deletionProtection"}, {"to": "own", "from": null, "path": "name"}, {"to": ["203.0.113.0/24"], "from": null, "path": "selfManaged.apiServer.allowedCidrs"}, {"to": "public", "from": null, "path": "selfManaged.apiServer.loadBalancer.type"}, {"to": 1, "from": null, "path": "selfManaged.controlPlane.count"}, {"to": 128, "from": null, "path": "selfManaged.controlPlane.osDiskSizeGb"}, {"to": "nodes", "from": null, "path": "selfManaged.controlPlane.subnet"}, {"to": "Standard_D4s_v5", "from": null, "path": "selfManaged.controlPlane.vmSize"}, {"to": "1.34.3", "from": null, "path": "selfManaged.kubernetesVersion"}, {"to": "azureuser", "from": null, "path": "selfManaged.linux.adminUsername"}, {"to": ["ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAECAwQFBgcICQoLDA0ODxAREhMUFRYXGBkaGxwdHh8g"], "from": null, "path": "selfManaged.linux.sshPublicKeys"}, {"to": "westeurope", "from": null, "path": "selfManaged.location"}, {"to": "10.0.0.0/16", "from": null, "path": "selfManaged.network.cidr"}, {"to": "10.244.0.0/16", "from": null, "path": "selfManaged.network.podCidr"}, {"to": "10.96.0.0/16", "from": null, "path": "selfManaged.network.serviceCidr"}, {"to": "10.0.0.0/20", "from": null, "path": "selfManaged.network.subnets.nodes.cidr"}, {"to": "private", "from": null, "path": "selfManaged.network.subnets.nodes.type"}, {"to": 2, "from": null, "path": "selfManaged.nodePools.work.count"}, {"to": 128, "from": null, "path": "selfManaged.nodePools.work.osDiskSizeGb"}, {"to": "nodes", "from": null, "path": "selfManaged.nodePools.work.subnet"}, {"to": "Standard_D4s_v5", "from": null, "path": "selfManaged.nodePools.work.vmSize"}, {"to": "own", "from": null, "path": "selfManaged.resourceGroup"}, {"to": "11111111-1111-1111-1111-111111111111", "from": null, "path": "selfManaged.subscriptionId"}, {"to": "42", "from": null, "path": "selfManaged.tags.cost-center"}, {"to": "default", "from": null, "path": "team"}]	\N	\N	\N	\N
01941fec-904f-7512-aef7-25619b2a09d2	13	2	01941fec-9034-76bd-b26d-d7fdbffbac0c	cluster.create	staging-1	default	{}	\N	\N	{"spec": {"aks": {"tags": {}, "network": {"plugin": "azure", "podCidr": "10.244.0.0/16", "pluginMode": "overlay", "serviceCidr": "10.0.0.0/16", "dnsServiceIp": "10.0.0.10"}, "location": "westeurope", "nodePools": {"system": {"mode": "system", "count": 3, "vmSize": "Standard_D4s_v5"}}, "resourceGroup": "staging-1", "subscriptionId": "11111111-1111-1111-1111-111111111111"}, "name": "staging-1", "team": "default", "gitops": {"platform": {"git": {"ref": {"branch": "main"}, "url": "https://git.example.com/staging-1", "timeout": "10m", "interval": "1m"}, "scope": "cluster", "locked": false, "backend": "azure", "suspend": false, "namespace": "flux-system", "readyTimeout": "25m", "kustomizations": {"apps": {"path": "./apps", "wait": true, "force": false, "prune": false, "timeout": "10m", "interval": "10m", "dependsOn": ["infra"]}, "infra": {"path": "./infra", "wait": true, "force": false, "prune": true, "timeout": "10m", "interval": "10m"}}}}, "labels": {"env": "staging"}, "deletionProtection": false}, "task": "create", "place": [], "scope": [["aks"], ["selfManaged"], ["external"], ["adopt"], ["gitops"], ["fluxExtension"], ["maintenance"]], "changed": [], "isRetry": false, "removed": [], "retired": [], "secrets": [], "generation": 1, "confirmations": {}, "changedEarlier": []}	\N	succeeded	[{"name": "Create resource group staging-1", "error": null, "stage": 0, "state": null, "intent": {"aks": {"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/staging-1", "step": "createGroup", "location": "westeurope"}}, "status": "succeeded", "startedAt": "2025-01-01T03:33:04.874Z", "disruptive": false, "finishedAt": "2025-01-01T03:33:04.966Z"}, {"name": "Create AKS cluster staging-1", "error": null, "stage": 1, "state": null, "intent": {"aks": {"step": "createCluster"}}, "status": "succeeded", "startedAt": "2025-01-01T03:33:04.987Z", "disruptive": false, "finishedAt": "2025-01-01T03:33:05.627Z"}, {"name": "Install Azure's Flux extension", "error": null, "stage": 2, "state": null, "intent": {"gitops": {"name": "flux", "step": "installExtension"}}, "status": "succeeded", "startedAt": "2025-01-01T03:33:05.633Z", "disruptive": false, "finishedAt": "2025-01-01T03:33:05.730Z"}, {"name": "Create Flux configuration platform", "error": null, "stage": 3, "state": null, "intent": {"gitops": {"name": "platform", "step": "apply", "paths": [[]], "whole": true}}, "status": "succeeded", "startedAt": "2025-01-01T03:33:05.739Z", "disruptive": false, "finishedAt": "2025-01-01T03:33:05.904Z"}, {"name": "Wait for Flux to sync platform", "error": null, "stage": 4, "state": null, "intent": {"gitops": {"name": "platform", "step": "awaitSync", "fetch": false, "scope": [["aks"], ["selfManaged"], ["external"], ["adopt"], ["gitops"], ["fluxExtension"], ["maintenance"]]}}, "status": "succeeded", "startedAt": "2025-01-01T03:33:05.914Z", "disruptive": false, "finishedAt": "2025-01-01T03:33:05.949Z"}]	\N	{}	\N	f	2025-01-01 03:33:11.96479+00	f	7	f	2999-01-01 00:00:00+00	admin	a9957874-2dd0-4175-b748-845a39793d43	2025-01-01 03:33:04.667228+00	2025-01-01 03:33:04.735198+00	2025-01-01 03:33:06.015272+00	{}	f	0	f	f	[{"to": "westeurope", "from": null, "path": "aks.location"}, {"to": "10.0.0.10", "from": null, "path": "aks.network.dnsServiceIp"}, {"to": "azure", "from": null, "path": "aks.network.plugin"}, {"to": "overlay", "from": null, "path": "aks.network.pluginMode"}, {"to": "10.244.0.0/16", "from": null, "path": "aks.network.podCidr"}, {"to": "10.0.0.0/16", "from": null, "path": "aks.network.serviceCidr"}, {"to": 3, "from": null, "path": "aks.nodePools.system.count"}, {"to": "system", "from": null, "path": "aks.nodePools.system.mode"}, {"to": "Standard_D4s_v5", "from": null, "path": "aks.nodePools.system.vmSize"}, {"to": "staging-1", "from": null, "path": "aks.resourceGroup"}, {"to": "11111111-1111-1111-1111-111111111111", "from": null, "path": "aks.subscriptionId"}, {"to": false, "from": null, "path": "deletionProtection"}, {"to": "azure", "from": null, "path": "gitops.platform.backend"}, {"to": "1m", "from": null, "path": "gitops.platform.git.interval"}, {"to": "main", "from": null, "path": "gitops.platform.git.ref.branch"}, {"to": "10m", "from": null, "path": "gitops.platform.git.timeout"}, {"to": "https://git.example.com/staging-1", "from": null, "path": "gitops.platform.git.url"}, {"to": ["infra"], "from": null, "path": "gitops.platform.kustomizations.apps.dependsOn"}, {"to": false, "from": null, "path": "gitops.platform.kustomizations.apps.force"}, {"to": "10m", "from": null, "path": "gitops.platform.kustomizations.apps.interval"}, {"to": "./apps", "from": null, "path": "gitops.platform.kustomizations.apps.path"}, {"to": false, "from": null, "path": "gitops.platform.kustomizations.apps.prune"}, {"to": "10m", "from": null, "path": "gitops.platform.kustomizations.apps.timeout"}, {"to": true, "from": null, "path": "gitops.platform.kustomizations.apps.wait"}, {"to": false, "from": null, "path": "gitops.platform.kustomizations.infra.force"}, {"to": "10m", "from": null, "path": "gitops.platform.kustomizations.infra.interval"}, {"to": "./infra", "from": null, "path": "gitops.platform.kustomizations.infra.path"}, {"to": true, "from": null, "path": "gitops.platform.kustomizations.infra.prune"}, {"to": "10m", "from": null, "path": "gitops.platform.kustomizations.infra.timeout"}, {"to": true, "from": null, "path": "gitops.platform.kustomizations.infra.wait"}, {"to": false, "from": null, "path": "gitops.platform.locked"}, {"to": "flux-system", "from": null, "path": "gitops.platform.namespace"}, {"to": "25m", "from": null, "path": "gitops.platform.readyTimeout"}, {"to": "cluster", "from": null, "path": "gitops.platform.scope"}, {"to": false, "from": null, "path": "gitops.platform.suspend"}, {"to": "staging", "from": null, "path": "labels.env"}, {"to": "staging-1", "from": null, "path": "name"}, {"to": "default", "from": null, "path": "team"}]	\N	\N	\N	\N
01941fec-9e06-7294-8bef-b75f428c842f	24	2	01941fec-8fff-73ea-826f-775ef6053859	cluster.update	upgrading	default	{}	\N	\N	{"spec": {"aks": {"tags": {}, "network": {"plugin": "azure", "podCidr": "10.244.0.0/16", "pluginMode": "overlay", "serviceCidr": "10.0.0.0/16", "dnsServiceIp": "10.0.0.10"}, "location": "westeurope", "nodePools": {"system": {"mode": "system", "count": 3, "vmSize": "Standard_D4s_v5"}}, "resourceGroup": "upgrading", "subscriptionId": "11111111-1111-1111-1111-111111111111", "kubernetesVersion": "1.35"}, "name": "upgrading", "team": "default", "labels": {}, "deletionProtection": false}, "task": "update", "place": [], "scope": [["aks", "kubernetesVersion"]], "changed": [["aks", "kubernetesVersion"]], "isRetry": false, "removed": [], "retired": [], "secrets": [], "generation": 3, "confirmations": {}, "changedEarlier": []}	\N	running	[{"name": "Upgrade the control plane to 1.34.2", "error": null, "stage": 0, "state": {"write": {"pause": null, "phase": {"at": "2025-01-01T03:33:08.309Z", "name": "accepted", "askedAt": "2025-01-01T03:33:11.637Z", "operation": {"form": "status", "target": {"path": "/subscriptions/11111111-1111-1111-1111-111111111111/providers/Microsoft.ContainerService/locations/westeurope/operations/01941fec-9e54-7316-8c2c-c37b99cb693c", "query": "api-version=2025-03-01&s=simulated-signature"}, "requestId": "1c18422b-8f72-4b86-adfa-da36c7f48100", "subscription": "11111111-1111-1111-1111-111111111111"}, "abortTried": false}, "trouble": null, "registrations": 0, "failedAttempts": 0}, "beganAt": null, "troubleSince": null}, "intent": {"aks": {"to": "1.34.2", "step": "upgradeControlPlane"}}, "status": "running", "startedAt": "2025-01-01T03:33:08.285Z", "disruptive": false, "finishedAt": null}, {"name": "Upgrade pool system to 1.34.2", "error": null, "stage": 1, "state": null, "intent": {"aks": {"to": "1.34.2", "pool": "system", "step": "upgradePool"}}, "status": "pending", "startedAt": null, "disruptive": true, "finishedAt": null}, {"name": "Upgrade the control plane to 1.35.1", "error": null, "stage": 2, "state": null, "intent": {"aks": {"to": "1.35.1", "step": "upgradeControlPlane"}}, "status": "pending", "startedAt": null, "disruptive": false, "finishedAt": null}, {"name": "Upgrade pool system to 1.35.1", "error": null, "stage": 3, "state": null, "intent": {"aks": {"to": "1.35.1", "pool": "system", "step": "upgradePool"}}, "status": "pending", "startedAt": null, "disruptive": true, "finishedAt": null}]	Azure is upgrading the control plane to 1.34.2	{}	\N	f	2025-01-01 03:33:12.255271+00	f	50	f	2999-01-01 00:00:00+00	admin	37ce6f1f-51f7-46fa-ab90-ec6a2f206111	2025-01-01 03:33:08.213773+00	2025-01-01 03:33:08.24398+00	\N	{}	f	0	f	f	[{"to": "1.35", "from": "1.33", "path": "aks.kubernetesVersion"}]	\N	\N	\N	\N
01941fec-ab19-773b-aaea-cf2cf0810ad7	32	2	01941fec-9027-715d-b6a2-1022218dd1fd	gitops.apply	external	default	{}	\N	\N	{"spec": {"name": "external", "team": "default", "gitops": {"platform": {"git": {"ref": {"branch": "next"}, "url": "https://git.example.com/platform", "timeout": "10m", "httpsKey": "(set)", "interval": "1m", "httpsUser": "ci"}, "scope": "cluster", "locked": false, "backend": "native", "suspend": false, "namespace": "flux-system", "readyTimeout": "25m", "kustomizations": {"apps": {"path": "./apps", "wait": true, "force": false, "prune": false, "timeout": "10m", "interval": "10m", "dependsOn": ["infra"]}, "infra": {"path": "./infra", "wait": true, "force": false, "prune": true, "timeout": "10m", "interval": "10m"}}}}, "labels": {}, "external": {"kubeconfig": "(set)"}, "deletionProtection": false}, "task": "applyGitops", "place": ["gitops", "platform"], "scope": [["gitops", "platform", "git", "ref", "branch"]], "changed": [["gitops", "platform", "git", "ref", "branch"]], "isRetry": false, "removed": [], "retired": [], "secrets": [{"id": "01941fec-9027-715d-b6a2-102324dd8ee5", "path": ["external", "kubeconfig"], "recipient": ""}, {"id": "01941fec-902e-7363-8add-1887ab048d92", "path": ["gitops", "platform", "git", "httpsKey"], "recipient": "https://git.example.com"}], "generation": 2, "confirmations": {}, "changedEarlier": []}	\N	running	[{"name": "Update Flux configuration platform", "error": null, "stage": 0, "state": null, "intent": {"gitops": {"name": "platform", "step": "apply", "paths": [["git", "ref"]], "whole": false}}, "status": "succeeded", "startedAt": "2025-01-01T03:33:11.674Z", "disruptive": false, "finishedAt": "2025-01-01T03:33:11.832Z"}, {"name": "Wait for Flux to sync platform", "error": null, "stage": 1, "state": {"write": {"pause": null, "phase": {"name": "unsent"}, "trouble": null, "registrations": 0, "failedAttempts": 0}, "beganAt": "2025-01-01T03:33:11.860Z", "troubleSince": null}, "intent": {"gitops": {"name": "platform", "step": "awaitSync", "fetch": true, "scope": [["gitops", "platform", "git", "ref", "branch"]]}}, "status": "running", "startedAt": "2025-01-01T03:33:11.845Z", "disruptive": false, "finishedAt": null}]	Flux to sync platform. Source: Flux has not reported on this generation yet	{}	\N	f	2025-01-01 03:33:12.230782+00	f	5	f	2999-01-01 00:00:00+00	admin	5976cd57-4e39-4897-a663-b2c393975a79	2025-01-01 03:33:11.532763+00	2025-01-01 03:33:11.590621+00	\N	{}	f	0	f	f	[{"to": "next", "from": "main", "path": "gitops.platform.git.ref.branch"}]	\N	\N	\N	\N
01941fec-a1d1-75b9-921d-5c165cb7b250	29	2	01941fec-9036-7791-b506-58cf863aefb9	cluster.update	own	default	{}	\N	\N	{"spec": {"name": "own", "team": "default", "labels": {}, "selfManaged": {"tags": {"cost-center": "42"}, "linux": {"adminUsername": "azureuser", "sshPublicKeys": ["ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAECAwQFBgcICQoLDA0ODxAREhMUFRYXGBkaGxwdHh8g"]}, "network": {"cidr": "10.0.0.0/16", "podCidr": "10.244.0.0/16", "subnets": {"nodes": {"cidr": "10.0.0.0/20", "type": "private"}}, "serviceCidr": "10.96.0.0/16"}, "location": "westeurope", "apiServer": {"allowedCidrs": ["203.0.113.0/24"], "loadBalancer": {"type": "public"}}, "nodePools": {"work": {"count": 1, "subnet": "nodes", "vmSize": "Standard_D4s_v5", "osDiskSizeGb": 128}}, "controlPlane": {"count": 1, "subnet": "nodes", "vmSize": "Standard_D4s_v5", "osDiskSizeGb": 128}, "resourceGroup": "own", "subscriptionId": "11111111-1111-1111-1111-111111111111", "kubernetesVersion": "1.34.3"}, "deletionProtection": false}, "task": "update", "place": [], "scope": [["selfManaged", "nodePools", "work", "count"]], "changed": [["selfManaged", "nodePools", "work", "count"]], "isRetry": false, "removed": [], "retired": [], "secrets": [], "generation": 2, "confirmations": {"allowReplace": true, "confirmRemove": true}, "changedEarlier": []}	\N	running	[{"name": "Drain 1 of the nodes of pool work", "error": null, "stage": 0, "state": null, "intent": {"selfManaged": {"step": "drain", "nodes": ["pool-work-own-863aefb9000001"]}}, "status": "succeeded", "startedAt": "2025-01-01T03:33:09.328Z", "disruptive": true, "finishedAt": "2025-01-01T03:33:09.371Z"}, {"name": "Shrink pool work", "error": null, "stage": 1, "state": {"write": {"pause": {"until": "2025-01-01T03:33:09.418Z", "reason": "Azure is working on pool work"}, "phase": {"at": "2025-01-01T03:33:09.408Z", "name": "accepted", "askedAt": "2025-01-01T03:33:12.200Z", "operation": {"form": "status", "target": {"path": "/subscriptions/11111111-1111-1111-1111-111111111111/providers/Microsoft.Compute/locations/westeurope/operations/01941fec-a2a0-747d-b3c3-57b0ecd38585", "query": "api-version=2024-03-01"}, "requestId": "b3659647-f4e6-4456-968c-a64a32725231", "subscription": "11111111-1111-1111-1111-111111111111"}, "abortTried": false}, "trouble": null, "registrations": 0, "failedAttempts": 0}, "beganAt": "2025-01-01T03:33:09.379Z", "troubleSince": null}, "intent": {"selfManaged": {"pool": "work", "step": "shrink", "drained": ["pool-work-own-863aefb9000001"], "instances": ["1"]}}, "status": "running", "startedAt": "2025-01-01T03:33:09.374Z", "disruptive": true, "finishedAt": null}, {"name": "Remove the old nodes of pool work from the cluster", "error": null, "stage": 2, "state": null, "intent": {"selfManaged": {"step": "forgetNodes", "nodes": ["pool-work-own-863aefb9000001"]}}, "status": "pending", "startedAt": null, "disruptive": false, "finishedAt": null}, {"name": "Read the cluster's state", "error": null, "stage": 3, "state": null, "intent": {"selfManaged": {"step": "look"}}, "status": "pending", "startedAt": null, "disruptive": false, "finishedAt": null}]	Azure is working on pool work	{}	\N	f	2025-01-01 03:33:12.231788+00	f	45	f	2999-01-01 00:00:00+00	admin	21c0bdbf-fffe-4d10-922c-8160b2ae638d	2025-01-01 03:33:09.173436+00	2025-01-01 03:33:09.209523+00	\N	{}	f	0	f	f	[{"to": 1, "from": 2, "path": "selfManaged.nodePools.work.count"}]	\N	\N	\N	\N
01941fec-9918-76d0-9afe-257e3fd06f34	20	2	966ba0f9-788d-890c-8a19-8de03e8ff1a1	cluster.refresh	found.gke	platform	{}	\N	\N	{"spec": {"name": "found.gke", "team": "platform", "labels": {"cloud": "google"}, "discovered": {"name": "found", "source": "gke", "namespace": "config-control"}, "deletionProtection": false}, "task": "refresh", "place": [], "scope": [], "changed": [], "isRetry": false, "removed": [], "retired": [], "secrets": [], "generation": 1, "confirmations": {}, "changedEarlier": []}	\N	failed	\N	\N	{}	{"code": "CaCertificateMissing", "hint": "Check the ContainerCluster's status in the management cluster; Config Connector fills this in once the cluster exists.", "step": null, "message": "The ContainerCluster has no masterAuth.clusterCaCertificate, in status.observedState or in spec.", "azureRequestId": null}	f	2025-01-01 03:33:12.994419+00	f	1	f	2999-01-01 00:00:00+00	source gke	\N	2025-01-01 03:33:06.958022+00	2025-01-01 03:33:06.973209+00	2025-01-01 03:33:06.999386+00	{}	f	0	f	f	[]	\N	\N	\N	\N
01941fec-9c65-764b-b222-f4ceca3e1352	22	2	01941fec-9c58-7446-9faa-d05da0be56f5	rollout.run	rotation	*	{}	rotation	\N	{}	\N	running	[{"name": "Change wave staging (1 cluster)", "error": null, "stage": 0, "state": null, "intent": {"step": "wave", "index": 0}, "status": "running", "startedAt": "2025-01-01T03:33:07.824Z", "disruptive": false, "finishedAt": null}, {"name": "Change wave rest (1 cluster)", "error": null, "stage": 1, "state": null, "intent": {"step": "wave", "index": 1}, "status": "pending", "startedAt": null, "disruptive": false, "finishedAt": null}]	Someone to resume the rollout. Paused after wave staging.	{}	\N	f	2025-01-01 03:33:38.179818+00	f	2	f	2999-01-01 00:00:00+00	admin	a1bf3a04-78e5-42a4-9295-dd87bd783626	2025-01-01 03:33:07.799835+00	2025-01-01 03:33:07.819713+00	\N	{}	t	0	f	f	[]	\N	\N	\N	\N
01941fec-a584-74b1-b2dd-b97fc172edc9	31	2	01941fec-a581-7534-810d-5c3df9c04ab0	cluster.create	booting	default	{}	\N	\N	{"spec": {"name": "booting", "team": "default", "labels": {}, "selfManaged": {"tags": {}, "linux": {"adminUsername": "azureuser", "sshPublicKeys": ["ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAECAwQFBgcICQoLDA0ODxAREhMUFRYXGBkaGxwdHh8g"]}, "network": {"cidr": "10.0.0.0/16", "podCidr": "10.244.0.0/16", "subnets": {"nodes": {"cidr": "10.0.0.0/20", "type": "private"}}, "serviceCidr": "10.96.0.0/16"}, "location": "westeurope", "apiServer": {"allowedCidrs": ["203.0.113.0/24"], "loadBalancer": {"type": "public"}}, "nodePools": {"work": {"count": 2, "subnet": "nodes", "vmSize": "Standard_D4s_v5", "osDiskSizeGb": 128}}, "controlPlane": {"count": 1, "subnet": "nodes", "vmSize": "Standard_D4s_v5", "osDiskSizeGb": 128}, "resourceGroup": "booting", "subscriptionId": "11111111-1111-1111-1111-111111111111", "kubernetesVersion": "1.34.3"}, "deletionProtection": false}, "task": "create", "place": [], "scope": [["aks"], ["selfManaged"], ["external"], ["adopt"], ["gitops"], ["fluxExtension"], ["maintenance"]], "changed": [], "isRetry": false, "removed": [], "retired": [], "secrets": [], "generation": 1, "confirmations": {}, "changedEarlier": []}	\N	running	[{"name": "Create resource group booting", "error": null, "stage": 0, "state": null, "intent": {"selfManaged": {"step": "createGroup"}}, "status": "succeeded", "startedAt": "2025-01-01T03:33:10.358Z", "disruptive": false, "finishedAt": "2025-01-01T03:33:10.403Z"}, {"name": "Make the cluster's certificate authority", "error": null, "stage": 1, "state": null, "intent": {"selfManaged": {"step": "makeAuthority"}}, "status": "succeeded", "startedAt": "2025-01-01T03:33:10.409Z", "disruptive": false, "finishedAt": "2025-01-01T03:33:10.470Z"}, {"name": "Create the control plane's identity", "error": null, "stage": 2, "state": null, "intent": {"selfManaged": {"part": "identity", "step": "write"}}, "status": "succeeded", "startedAt": "2025-01-01T03:33:10.473Z", "disruptive": false, "finishedAt": "2025-01-01T03:33:10.560Z"}, {"name": "Create the machines' application security group", "error": null, "stage": 2, "state": null, "intent": {"selfManaged": {"part": "members", "step": "write"}}, "status": "succeeded", "startedAt": "2025-01-01T03:33:10.473Z", "disruptive": false, "finishedAt": "2025-01-01T03:33:10.635Z"}, {"name": "Create the outbound public IP", "error": null, "stage": 2, "state": null, "intent": {"selfManaged": {"part": "outboundAddress", "step": "write"}}, "status": "succeeded", "startedAt": "2025-01-01T03:33:10.474Z", "disruptive": false, "finishedAt": "2025-01-01T03:33:10.641Z"}, {"name": "Create the API's public IP", "error": null, "stage": 2, "state": null, "intent": {"selfManaged": {"part": "apiAddress", "step": "write"}}, "status": "succeeded", "startedAt": "2025-01-01T03:33:10.474Z", "disruptive": false, "finishedAt": "2025-01-01T03:33:10.626Z"}, {"name": "Create the NAT gateway", "error": null, "stage": 3, "state": null, "intent": {"selfManaged": {"part": "gateway", "step": "write"}}, "status": "succeeded", "startedAt": "2025-01-01T03:33:10.645Z", "disruptive": false, "finishedAt": "2025-01-01T03:33:10.910Z"}, {"name": "Create the nodes' security group", "error": null, "stage": 3, "state": null, "intent": {"selfManaged": {"part": "nodeRules", "step": "write"}}, "status": "succeeded", "startedAt": "2025-01-01T03:33:10.645Z", "disruptive": false, "finishedAt": "2025-01-01T03:33:10.931Z"}, {"name": "Create the control plane's security group", "error": null, "stage": 3, "state": null, "intent": {"selfManaged": {"part": "controlPlaneRules", "step": "write"}}, "status": "succeeded", "startedAt": "2025-01-01T03:33:10.645Z", "disruptive": false, "finishedAt": "2025-01-01T03:33:10.920Z"}, {"name": "Create the identity's Network Contributor role", "error": null, "stage": 3, "state": null, "intent": {"selfManaged": {"part": "networkRole", "step": "write"}}, "status": "succeeded", "startedAt": "2025-01-01T03:33:10.645Z", "disruptive": false, "finishedAt": "2025-01-01T03:33:10.745Z"}, {"name": "Create the identity's Virtual Machine Contributor role", "error": null, "stage": 3, "state": null, "intent": {"selfManaged": {"part": "machineRole", "step": "write"}}, "status": "succeeded", "startedAt": "2025-01-01T03:33:10.645Z", "disruptive": false, "finishedAt": "2025-01-01T03:33:10.814Z"}, {"name": "Create the virtual network", "error": null, "stage": 4, "state": null, "intent": {"selfManaged": {"part": "network", "step": "write"}}, "status": "succeeded", "startedAt": "2025-01-01T03:33:10.934Z", "disruptive": false, "finishedAt": "2025-01-01T03:33:11.132Z"}, {"name": "Create the API load balancer", "error": null, "stage": 5, "state": null, "intent": {"selfManaged": {"part": "balancer", "step": "write"}}, "status": "succeeded", "startedAt": "2025-01-01T03:33:11.138Z", "disruptive": false, "finishedAt": "2025-01-01T03:33:11.272Z"}, {"name": "Create the control plane's network interface", "error": null, "stage": 6, "state": null, "intent": {"selfManaged": {"part": "interface", "step": "write"}}, "status": "succeeded", "startedAt": "2025-01-01T03:33:11.288Z", "disruptive": false, "finishedAt": "2025-01-01T03:33:11.418Z"}, {"name": "Create the control plane's machine", "error": null, "stage": 7, "state": {"write": {"pause": {"until": "2025-01-01T03:33:11.474Z", "reason": "Azure is working on the control plane's machine"}, "phase": {"at": "2025-01-01T03:33:11.464Z", "name": "accepted", "askedAt": "2025-01-01T03:33:12.157Z", "operation": {"form": "status", "target": {"path": "/subscriptions/11111111-1111-1111-1111-111111111111/providers/Microsoft.Compute/locations/westeurope/operations/01941fec-aaa0-779f-90b3-28cbdaf3bad8", "query": "api-version=2024-03-01"}, "requestId": "cb9f0ddb-8eea-469d-b596-23ff12c1ccfe", "subscription": "11111111-1111-1111-1111-111111111111"}, "abortTried": false}, "trouble": null, "registrations": 0, "failedAttempts": 0}, "beganAt": "2025-01-01T03:33:11.433Z", "troubleSince": null}, "intent": {"selfManaged": {"boot": "init", "step": "createMember", "zone": null, "member": 0, "version": "1.34.3"}}, "status": "running", "startedAt": "2025-01-01T03:33:11.426Z", "disruptive": false, "finishedAt": null}, {"name": "Wait for the API server", "error": null, "stage": 8, "state": null, "intent": {"selfManaged": {"step": "awaitApi"}}, "status": "pending", "startedAt": null, "disruptive": false, "finishedAt": null}, {"name": "Install the pod network, Azure's cloud provider and its disk driver", "error": null, "stage": 9, "state": null, "intent": {"selfManaged": {"step": "installAddons"}}, "status": "pending", "startedAt": null, "disruptive": false, "finishedAt": null}, {"name": "Issue a join token", "error": null, "stage": 10, "state": null, "intent": {"selfManaged": {"step": "issueToken"}}, "status": "pending", "startedAt": null, "disruptive": false, "finishedAt": null}, {"name": "Create pool work", "error": null, "stage": 11, "state": null, "intent": {"selfManaged": {"part": {"pool": "work"}, "step": "write"}}, "status": "pending", "startedAt": null, "disruptive": false, "finishedAt": null}, {"name": "Wait for the nodes to be Ready", "error": null, "stage": 12, "state": null, "intent": {"selfManaged": {"step": "awaitNodes", "pools": ["work"]}}, "status": "pending", "startedAt": null, "disruptive": false, "finishedAt": null}, {"name": "Read the cluster's state", "error": null, "stage": 13, "state": null, "intent": {"selfManaged": {"step": "look"}}, "status": "pending", "startedAt": null, "disruptive": false, "finishedAt": null}]	Azure is working on the control plane's machine	{"Fleetyard's own address must be in apiServer.allowedCidrs, or it cannot manage the cluster's nodes.","The cluster has no backups, so it cannot be recovered if etcd loses its quorum. Set selfManaged.backups to turn them on."}	\N	f	2025-01-01 03:33:18.197728+00	t	17	f	2999-01-01 00:00:00+00	admin	07b9d51b-ac70-46e1-a17a-671fcc4ccdbe	2025-01-01 03:33:10.114852+00	2025-01-01 03:33:10.161425+00	\N	{RouteToClusterNeeded,NoBackups}	f	0	f	f	[{"to": false, "from": null, "path": "deletionProtection"}, {"to": "booting", "from": null, "path": "name"}, {"to": ["203.0.113.0/24"], "from": null, "path": "selfManaged.apiServer.allowedCidrs"}, {"to": "public", "from": null, "path": "selfManaged.apiServer.loadBalancer.type"}, {"to": 1, "from": null, "path": "selfManaged.controlPlane.count"}, {"to": 128, "from": null, "path": "selfManaged.controlPlane.osDiskSizeGb"}, {"to": "nodes", "from": null, "path": "selfManaged.controlPlane.subnet"}, {"to": "Standard_D4s_v5", "from": null, "path": "selfManaged.controlPlane.vmSize"}, {"to": "1.34.3", "from": null, "path": "selfManaged.kubernetesVersion"}, {"to": "azureuser", "from": null, "path": "selfManaged.linux.adminUsername"}, {"to": ["ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAECAwQFBgcICQoLDA0ODxAREhMUFRYXGBkaGxwdHh8g"], "from": null, "path": "selfManaged.linux.sshPublicKeys"}, {"to": "westeurope", "from": null, "path": "selfManaged.location"}, {"to": "10.0.0.0/16", "from": null, "path": "selfManaged.network.cidr"}, {"to": "10.244.0.0/16", "from": null, "path": "selfManaged.network.podCidr"}, {"to": "10.96.0.0/16", "from": null, "path": "selfManaged.network.serviceCidr"}, {"to": "10.0.0.0/20", "from": null, "path": "selfManaged.network.subnets.nodes.cidr"}, {"to": "private", "from": null, "path": "selfManaged.network.subnets.nodes.type"}, {"to": 2, "from": null, "path": "selfManaged.nodePools.work.count"}, {"to": 128, "from": null, "path": "selfManaged.nodePools.work.osDiskSizeGb"}, {"to": "nodes", "from": null, "path": "selfManaged.nodePools.work.subnet"}, {"to": "Standard_D4s_v5", "from": null, "path": "selfManaged.nodePools.work.vmSize"}, {"to": "booting", "from": null, "path": "selfManaged.resourceGroup"}, {"to": "11111111-1111-1111-1111-111111111111", "from": null, "path": "selfManaged.subscriptionId"}, {"to": "default", "from": null, "path": "team"}]	\N	\N	\N	\N
01941fec-a2f6-7594-b4a3-210aca103c10	30	2	01941fec-8a5a-7376-9f7c-80b5d92210ad	cluster.update	rolling	default	{}	\N	\N	{"spec": {"name": "rolling", "team": "default", "labels": {}, "selfManaged": {"tags": {}, "linux": {"adminUsername": "azureuser", "sshPublicKeys": ["ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAECAwQFBgcICQoLDA0ODxAREhMUFRYXGBkaGxwdHh8g"]}, "network": {"cidr": "10.0.0.0/16", "podCidr": "10.244.0.0/16", "subnets": {"nodes": {"cidr": "10.0.0.0/20", "type": "private"}}, "serviceCidr": "10.96.0.0/16"}, "location": "westeurope", "apiServer": {"allowedCidrs": ["203.0.113.0/24"], "loadBalancer": {"type": "public"}}, "nodePools": {"work": {"count": 1, "subnet": "nodes", "vmSize": "Standard_D8s_v5", "osDiskSizeGb": 128}}, "controlPlane": {"count": 1, "subnet": "nodes", "vmSize": "Standard_D4s_v5", "osDiskSizeGb": 128}, "resourceGroup": "rolling", "subscriptionId": "11111111-1111-1111-1111-111111111111", "kubernetesVersion": "1.34.3"}, "deletionProtection": false}, "task": "update", "place": [], "scope": [["selfManaged", "nodePools", "work", "vmSize"]], "changed": [["selfManaged", "nodePools", "work", "vmSize"]], "isRetry": false, "removed": [], "retired": [], "secrets": [], "generation": 2, "confirmations": {"allowReplace": true}, "changedEarlier": []}	\N	running	[{"name": "Find the outdated machines of pool work", "error": null, "stage": 0, "state": null, "intent": {"selfManaged": {"pool": "work", "step": "markOutdated", "causes": [["selfManaged", "nodePools", "work", "vmSize"]], "version": "1.34.3", "outdated": "changed"}}, "status": "succeeded", "startedAt": "2025-01-01T03:33:09.728Z", "disruptive": false, "finishedAt": "2025-01-01T03:33:09.765Z"}, {"name": "Add machines of version 1.34.3 to pool work (1 of 1)", "error": null, "stage": 1, "state": null, "intent": {"selfManaged": {"pool": "work", "step": "surge", "version": "1.34.3"}}, "status": "succeeded", "startedAt": "2025-01-01T03:33:09.769Z", "disruptive": false, "finishedAt": "2025-01-01T03:33:09.920Z"}, {"name": "Wait for the new nodes of pool work (1 of 1)", "error": null, "stage": 2, "state": null, "intent": {"selfManaged": {"pool": "work", "step": "awaitSuccessors"}}, "status": "succeeded", "startedAt": "2025-01-01T03:33:09.930Z", "disruptive": false, "finishedAt": "2025-01-01T03:33:09.956Z"}, {"name": "Drain outdated nodes of pool work (1 of 1)", "error": null, "stage": 3, "state": null, "intent": {"selfManaged": {"pool": "work", "step": "drainBatch", "force": false}}, "status": "succeeded", "startedAt": "2025-01-01T03:33:09.960Z", "disruptive": true, "finishedAt": "2025-01-01T03:33:09.988Z"}, {"name": "Delete outdated machines of pool work (1 of 1)", "error": null, "stage": 4, "state": {"write": {"pause": {"until": "2025-01-01T03:33:10.053Z", "reason": "Azure is working on pool work"}, "phase": {"at": "2025-01-01T03:33:10.043Z", "name": "accepted", "askedAt": "2025-01-01T03:33:12.156Z", "operation": {"form": "status", "target": {"path": "/subscriptions/11111111-1111-1111-1111-111111111111/providers/Microsoft.Compute/locations/westeurope/operations/01941fec-a51c-75bc-9614-dafb2b870d3e", "query": "api-version=2024-03-01"}, "requestId": "c274efc9-cbde-4c2b-9a15-e366b622891a", "subscription": "11111111-1111-1111-1111-111111111111"}, "abortTried": false}, "trouble": null, "registrations": 0, "failedAttempts": 0}, "beganAt": "2025-01-01T03:33:10.003Z", "troubleSince": null}, "intent": {"selfManaged": {"pool": "work", "step": "removeBatch"}}, "status": "running", "startedAt": "2025-01-01T03:33:09.990Z", "disruptive": true, "finishedAt": null}, {"name": "Read the cluster's state", "error": null, "stage": 5, "state": null, "intent": {"selfManaged": {"step": "look"}}, "status": "pending", "startedAt": null, "disruptive": false, "finishedAt": null}]	Azure is working on pool work	{}	\N	f	2025-01-01 03:33:18.197728+00	t	34	f	2999-01-01 00:00:00+00	admin	6acfd220-b8ec-44d9-9eae-4663c786b2c5	2025-01-01 03:33:09.471819+00	2025-01-01 03:33:09.510067+00	\N	{}	f	0	f	f	[{"to": "Standard_D8s_v5", "from": "Standard_D4s_v5", "path": "selfManaged.nodePools.work.vmSize"}]	\N	\N	\N	\N
01941fec-9f6e-774c-8e55-b83b67b85570	27	2	01941fec-901a-7184-82a5-d3c78ee94536	cluster.update	replacing	default	{}	\N	\N	{"spec": {"aks": {"tags": {}, "network": {"plugin": "azure", "podCidr": "10.244.0.0/16", "pluginMode": "overlay", "serviceCidr": "10.0.0.0/16", "dnsServiceIp": "10.0.0.10"}, "location": "westeurope", "nodePools": {"system": {"mode": "system", "count": 3, "vmSize": "Standard_D8s_v5"}}, "resourceGroup": "replacing", "subscriptionId": "11111111-1111-1111-1111-111111111111", "kubernetesVersion": "1.33"}, "name": "replacing", "team": "default", "labels": {}, "deletionProtection": false}, "task": "update", "place": [], "scope": [["aks", "nodePools", "system", "vmSize"]], "changed": [["aks", "nodePools", "system", "vmSize"]], "isRetry": false, "removed": [], "retired": [], "secrets": [], "generation": 3, "confirmations": {"allowReplace": true, "confirmRemove": true}, "changedEarlier": []}	\N	running	[{"name": "Add the temporary pool for system", "error": null, "stage": 0, "state": null, "intent": {"aks": {"pool": "system", "step": "addStandIn"}}, "status": "succeeded", "startedAt": "2025-01-01T03:33:08.664Z", "disruptive": false, "finishedAt": "2025-01-01T03:33:08.994Z"}, {"name": "Drain and delete the old pool system", "error": null, "stage": 1, "state": {"write": {"pause": null, "phase": {"at": "2025-01-01T03:33:09.033Z", "name": "accepted", "askedAt": "2025-01-01T03:33:11.718Z", "operation": {"form": "status", "target": {"path": "/subscriptions/11111111-1111-1111-1111-111111111111/providers/Microsoft.ContainerService/locations/westeurope/operations/01941fec-a129-718b-9330-01293164657d", "query": "api-version=2025-03-01&s=simulated-signature"}, "requestId": "0964e3cc-8400-4ea7-8b70-bb6ef07a560f", "subscription": "11111111-1111-1111-1111-111111111111"}, "abortTried": false}, "trouble": null, "registrations": 0, "failedAttempts": 0}, "beganAt": null, "troubleSince": null}, "intent": {"aks": {"pool": "system", "step": "deletePool", "replacing": true}}, "status": "running", "startedAt": "2025-01-01T03:33:08.999Z", "disruptive": true, "finishedAt": null}, {"name": "Add pool system", "error": null, "stage": 2, "state": null, "intent": {"aks": {"pool": "system", "step": "addPool", "keepCount": true}}, "status": "pending", "startedAt": null, "disruptive": false, "finishedAt": null}, {"name": "Drain and delete the temporary pool for system", "error": null, "stage": 3, "state": null, "intent": {"aks": {"pool": "system", "step": "deleteStandIn"}}, "status": "pending", "startedAt": null, "disruptive": true, "finishedAt": null}]	Azure is draining and deleting the pool system	{}	\N	f	2025-01-01 03:33:12.271714+00	f	46	f	2999-01-01 00:00:00+00	admin	41dc2abf-1393-4c51-a888-645a2f8e6ba8	2025-01-01 03:33:08.568757+00	2025-01-01 03:33:08.611224+00	\N	{}	f	0	f	f	[{"to": "Standard_D8s_v5", "from": "Standard_D4s_v5", "path": "aks.nodePools.system.vmSize"}]	\N	\N	\N	\N
01941fec-8931-7432-b897-65654c511555	5	2	01941fec-85a1-70f6-bf83-22795bab7786	cluster.upgradeNodeImages	ordered	default	{}	weekly	01941fec-8898-711e-a741-b6069dba7a95	{"spec": {"aks": {"tags": {}, "network": {"plugin": "azure", "podCidr": "10.244.0.0/16", "pluginMode": "overlay", "serviceCidr": "10.0.0.0/16", "dnsServiceIp": "10.0.0.10"}, "location": "westeurope", "nodePools": {"system": {"mode": "system", "count": 1, "vmSize": "Standard_D4s_v5"}}, "registries": ["/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/platform/providers/Microsoft.ContainerRegistry/registries/platform"], "resourceGroup": "ordered", "subscriptionId": "11111111-1111-1111-1111-111111111111", "kubernetesVersion": "1.33"}, "name": "ordered", "team": "default", "gitops": {"platform": {"git": {"ref": {"branch": "main"}, "url": "https://git.example.com/platform", "timeout": "10m", "httpsKey": "(set)", "interval": "1m", "httpsUser": "ci"}, "scope": "cluster", "locked": false, "backend": "azure", "suspend": false, "namespace": "flux-system", "readyTimeout": "25m", "kustomizations": {"apps": {"path": "./apps", "wait": true, "force": false, "prune": false, "timeout": "10m", "interval": "10m", "dependsOn": ["infra"]}, "infra": {"path": "./infra", "wait": true, "force": false, "prune": true, "timeout": "10m", "interval": "10m"}}}}, "labels": {"patched": "weekly"}, "template": {"name": "standard", "version": 1, "parameters": {"nodes": 1}}, "deletionProtection": false}, "task": "upgradeNodeImages", "place": [], "scope": [], "changed": [], "isRetry": false, "removed": [], "retired": [], "secrets": [{"id": "01941fec-85a1-70f6-bf83-227ab3ad2417", "path": ["gitops", "platform", "git", "httpsKey"], "recipient": "https://git.example.com"}], "generation": 2, "confirmations": {}, "changedEarlier": []}	\N	succeeded	[]	\N	{}	\N	f	2025-01-01 03:33:08.937375+00	f	1	f	2999-01-01 00:00:00+00	admin	1dd11a77-7e61-4eba-946f-0fbb0f62a15c	2025-01-01 03:33:02.869911+00	2025-01-01 03:33:02.906287+00	2025-01-01 03:33:02.957896+00	{}	f	0	f	f	[]	\N	\N	\N	\N
01941fec-89e5-7721-9b97-37ab6e2b7b19	6	2	01941fec-89e3-767e-9870-86c373655482	cluster.scheduled	ordered	default	{}	\N	\N	{"kind": "cluster.update", "caller": {"role": "admin", "actor": {"id": "key:01941fec-7cb8-7213-abd4-4e06da68ab6a", "name": "admin", "requestId": "cf440a57-6325-474d-abb2-8a12e32ca80c", "requestedBy": null}, "teams": ["*"]}, "wasPut": true, "repairs": [], "request": "01941fec-89e3-767e-9870-86c4b1cdf2af", "declares": [], "clusterId": "01941fec-85a1-70f6-bf83-22795bab7786"}	\N	running	[{"name": "Wait for the maintenance window", "error": null, "stage": 0, "state": null, "intent": {"wait": {"seconds": 69}}, "status": "running", "startedAt": "2025-01-01T03:33:03.144Z", "disruptive": false, "finishedAt": null}, {"name": "Run the cluster.update job", "error": null, "stage": 1, "state": null, "intent": "follow", "status": "pending", "startedAt": null, "disruptive": false, "finishedAt": null}]	The maintenance window, after the freezes, which last for five years or more	{}	\N	f	2025-01-02 03:33:03.154424+00	f	1	f	2999-01-01 00:00:00+00	admin	cf440a57-6325-474d-abb2-8a12e32ca80c	2025-01-01 03:33:03.035596+00	2025-01-01 03:33:03.087954+00	\N	{}	t	0	f	f	[{"to": 2, "from": 1, "path": "aks.nodePools.system.count"}, {"to": 2, "from": 1, "path": "template.parameters.nodes"}]	\N	\N	\N	\N
01941fec-904a-779d-8d23-4910a30090ad	12	2	01941fec-9032-7108-80e0-b3476d749287	cluster.create	prod-1	default	{}	\N	\N	{"spec": {"aks": {"tags": {}, "network": {"plugin": "azure", "podCidr": "10.244.0.0/16", "pluginMode": "overlay", "serviceCidr": "10.0.0.0/16", "dnsServiceIp": "10.0.0.10"}, "location": "westeurope", "nodePools": {"system": {"mode": "system", "count": 3, "vmSize": "Standard_D4s_v5"}}, "resourceGroup": "prod-1", "subscriptionId": "11111111-1111-1111-1111-111111111111"}, "name": "prod-1", "team": "default", "gitops": {"platform": {"git": {"ref": {"branch": "main"}, "url": "https://git.example.com/prod-1", "timeout": "10m", "interval": "1m"}, "scope": "cluster", "locked": false, "backend": "azure", "suspend": false, "namespace": "flux-system", "readyTimeout": "25m", "kustomizations": {"apps": {"path": "./apps", "wait": true, "force": false, "prune": false, "timeout": "10m", "interval": "10m", "dependsOn": ["infra"]}, "infra": {"path": "./infra", "wait": true, "force": false, "prune": true, "timeout": "10m", "interval": "10m"}}}}, "labels": {"env": "prod"}, "deletionProtection": false}, "task": "create", "place": [], "scope": [["aks"], ["selfManaged"], ["external"], ["adopt"], ["gitops"], ["fluxExtension"], ["maintenance"]], "changed": [], "isRetry": false, "removed": [], "retired": [], "secrets": [], "generation": 1, "confirmations": {}, "changedEarlier": []}	\N	succeeded	[{"name": "Create resource group prod-1", "error": null, "stage": 0, "state": null, "intent": {"aks": {"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/prod-1", "step": "createGroup", "location": "westeurope"}}, "status": "succeeded", "startedAt": "2025-01-01T03:33:04.815Z", "disruptive": false, "finishedAt": "2025-01-01T03:33:04.940Z"}, {"name": "Create AKS cluster prod-1", "error": null, "stage": 1, "state": null, "intent": {"aks": {"step": "createCluster"}}, "status": "succeeded", "startedAt": "2025-01-01T03:33:04.965Z", "disruptive": false, "finishedAt": "2025-01-01T03:33:05.495Z"}, {"name": "Install Azure's Flux extension", "error": null, "stage": 2, "state": null, "intent": {"gitops": {"name": "flux", "step": "installExtension"}}, "status": "succeeded", "startedAt": "2025-01-01T03:33:05.500Z", "disruptive": false, "finishedAt": "2025-01-01T03:33:05.631Z"}, {"name": "Create Flux configuration platform", "error": null, "stage": 3, "state": null, "intent": {"gitops": {"name": "platform", "step": "apply", "paths": [[]], "whole": true}}, "status": "succeeded", "startedAt": "2025-01-01T03:33:05.648Z", "disruptive": false, "finishedAt": "2025-01-01T03:33:05.813Z"}, {"name": "Wait for Flux to sync platform", "error": null, "stage": 4, "state": null, "intent": {"gitops": {"name": "platform", "step": "awaitSync", "fetch": false, "scope": [["aks"], ["selfManaged"], ["external"], ["adopt"], ["gitops"], ["fluxExtension"], ["maintenance"]]}}, "status": "succeeded", "startedAt": "2025-01-01T03:33:05.829Z", "disruptive": false, "finishedAt": "2025-01-01T03:33:05.883Z"}]	\N	{}	\N	f	2025-01-01 03:33:11.891945+00	f	6	f	2999-01-01 00:00:00+00	admin	0c201b52-8421-405f-98ea-fb3f108c3550	2025-01-01 03:33:04.666704+00	2025-01-01 03:33:04.735198+00	2025-01-01 03:33:05.953658+00	{}	f	0	f	f	[{"to": "westeurope", "from": null, "path": "aks.location"}, {"to": "10.0.0.10", "from": null, "path": "aks.network.dnsServiceIp"}, {"to": "azure", "from": null, "path": "aks.network.plugin"}, {"to": "overlay", "from": null, "path": "aks.network.pluginMode"}, {"to": "10.244.0.0/16", "from": null, "path": "aks.network.podCidr"}, {"to": "10.0.0.0/16", "from": null, "path": "aks.network.serviceCidr"}, {"to": 3, "from": null, "path": "aks.nodePools.system.count"}, {"to": "system", "from": null, "path": "aks.nodePools.system.mode"}, {"to": "Standard_D4s_v5", "from": null, "path": "aks.nodePools.system.vmSize"}, {"to": "prod-1", "from": null, "path": "aks.resourceGroup"}, {"to": "11111111-1111-1111-1111-111111111111", "from": null, "path": "aks.subscriptionId"}, {"to": false, "from": null, "path": "deletionProtection"}, {"to": "azure", "from": null, "path": "gitops.platform.backend"}, {"to": "1m", "from": null, "path": "gitops.platform.git.interval"}, {"to": "main", "from": null, "path": "gitops.platform.git.ref.branch"}, {"to": "10m", "from": null, "path": "gitops.platform.git.timeout"}, {"to": "https://git.example.com/prod-1", "from": null, "path": "gitops.platform.git.url"}, {"to": ["infra"], "from": null, "path": "gitops.platform.kustomizations.apps.dependsOn"}, {"to": false, "from": null, "path": "gitops.platform.kustomizations.apps.force"}, {"to": "10m", "from": null, "path": "gitops.platform.kustomizations.apps.interval"}, {"to": "./apps", "from": null, "path": "gitops.platform.kustomizations.apps.path"}, {"to": false, "from": null, "path": "gitops.platform.kustomizations.apps.prune"}, {"to": "10m", "from": null, "path": "gitops.platform.kustomizations.apps.timeout"}, {"to": true, "from": null, "path": "gitops.platform.kustomizations.apps.wait"}, {"to": false, "from": null, "path": "gitops.platform.kustomizations.infra.force"}, {"to": "10m", "from": null, "path": "gitops.platform.kustomizations.infra.interval"}, {"to": "./infra", "from": null, "path": "gitops.platform.kustomizations.infra.path"}, {"to": true, "from": null, "path": "gitops.platform.kustomizations.infra.prune"}, {"to": "10m", "from": null, "path": "gitops.platform.kustomizations.infra.timeout"}, {"to": true, "from": null, "path": "gitops.platform.kustomizations.infra.wait"}, {"to": false, "from": null, "path": "gitops.platform.locked"}, {"to": "flux-system", "from": null, "path": "gitops.platform.namespace"}, {"to": "25m", "from": null, "path": "gitops.platform.readyTimeout"}, {"to": "cluster", "from": null, "path": "gitops.platform.scope"}, {"to": false, "from": null, "path": "gitops.platform.suspend"}, {"to": "prod", "from": null, "path": "labels.env"}, {"to": "prod-1", "from": null, "path": "name"}, {"to": "default", "from": null, "path": "team"}]	\N	\N	\N	\N
01941fec-a150-71c2-8f99-ff64585085bc	28	2	01941fec-903b-7044-8447-5bd00b12bdf7	cluster.delete	deleting	default	{}	\N	\N	{"spec": {"aks": {"tags": {}, "network": {"plugin": "azure", "podCidr": "10.244.0.0/16", "pluginMode": "overlay", "serviceCidr": "10.0.0.0/16", "dnsServiceIp": "10.0.0.10"}, "location": "westeurope", "nodePools": {"system": {"mode": "system", "count": 3, "vmSize": "Standard_D4s_v5"}}, "resourceGroup": "deleting", "subscriptionId": "11111111-1111-1111-1111-111111111111", "kubernetesVersion": "1.33"}, "name": "deleting", "team": "default", "labels": {}, "deletionProtection": false}, "task": "delete", "place": [], "scope": [], "changed": [], "isRetry": false, "removed": [], "retired": [], "secrets": [], "generation": 2, "confirmations": {}, "changedEarlier": []}	\N	running	[{"name": "Delete AKS cluster deleting, and with it the resource group MC_deleting_deleting_westeurope: the nodes, the load balancers and the volumes' disks", "error": null, "stage": 0, "state": {"write": {"pause": null, "phase": {"at": "2025-01-01T03:33:09.144Z", "name": "accepted", "askedAt": "2025-01-01T03:33:11.786Z", "operation": {"form": "status", "target": {"path": "/subscriptions/11111111-1111-1111-1111-111111111111/providers/Microsoft.ContainerService/locations/westeurope/operations/01941fec-a195-779f-be46-cb39aebc9773", "query": "api-version=2025-03-01&s=simulated-signature"}, "requestId": "c48a6aa7-72ee-4ed2-b7f1-c06dff71d3e7", "subscription": "11111111-1111-1111-1111-111111111111"}, "abortTried": false}, "trouble": null, "registrations": 0, "failedAttempts": 0}, "beganAt": null, "troubleSince": null}, "intent": {"aks": {"step": "deleteCluster"}}, "status": "running", "startedAt": "2025-01-01T03:33:09.113Z", "disruptive": true, "finishedAt": null}, {"name": "Delete resource group deleting, if it is empty", "error": null, "stage": 1, "state": null, "intent": {"aks": {"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/deleting", "step": "deleteGroup"}}, "status": "pending", "startedAt": null, "disruptive": false, "finishedAt": null}]	Azure is deleting the cluster (usually 3 minutes)	{}	\N	f	2025-01-01 03:33:18.217115+00	t	41	f	2999-01-01 00:00:00+00	admin	8a9c421a-a64f-4612-bfa0-183a7e6a739c	2025-01-01 03:33:09.065003+00	2025-01-01 03:33:09.084683+00	\N	{}	f	0	f	f	[]	\N	\N	\N	\N
01941fec-ac8b-7208-b6e7-43635cbc7ea1	33	2	01941fec-ac7a-702b-9f2f-89855421ad25	cluster.create	in-doubt	default	{}	\N	\N	{"spec": {"aks": {"tags": {}, "network": {"plugin": "azure", "podCidr": "10.244.0.0/16", "pluginMode": "overlay", "serviceCidr": "10.0.0.0/16", "dnsServiceIp": "10.0.0.10"}, "location": "westeurope", "nodePools": {"system": {"mode": "system", "count": 3, "vmSize": "Standard_D4s_v5"}}, "resourceGroup": "in-doubt", "subscriptionId": "11111111-1111-1111-1111-111111111111"}, "name": "in-doubt", "team": "default", "labels": {}, "deletionProtection": false}, "task": "create", "place": [], "scope": [["aks"], ["selfManaged"], ["external"], ["adopt"], ["gitops"], ["fluxExtension"], ["maintenance"]], "changed": [], "isRetry": false, "removed": [], "retired": [], "secrets": [], "generation": 1, "confirmations": {}, "changedEarlier": []}	\N	running	[{"name": "Create resource group in-doubt", "error": null, "stage": 0, "state": null, "intent": {"aks": {"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/in-doubt", "step": "createGroup", "location": "westeurope"}}, "status": "succeeded", "startedAt": "2025-01-01T03:33:12.111Z", "disruptive": false, "finishedAt": "2025-01-01T03:33:12.144Z"}, {"name": "Create AKS cluster in-doubt", "error": null, "stage": 1, "state": {"write": {"pause": null, "phase": {"at": "2025-01-01T03:33:12.185Z", "name": "sent", "wasBroken": false}, "trouble": null, "registrations": 0, "failedAttempts": 0}, "beganAt": null, "troubleSince": null}, "intent": {"aks": {"step": "createCluster"}}, "status": "running", "startedAt": "2025-01-01T03:33:12.153Z", "disruptive": false, "finishedAt": null}]	\N	{}	\N	f	2025-01-01 03:33:18.186575+00	t	1	f	2999-01-01 00:00:00+00	admin	3657b44d-6fd3-4b26-82e2-a7368d907e78	2025-01-01 03:33:11.922051+00	2025-01-01 03:33:11.982194+00	\N	{}	f	0	f	f	[{"to": "westeurope", "from": null, "path": "aks.location"}, {"to": "10.0.0.10", "from": null, "path": "aks.network.dnsServiceIp"}, {"to": "azure", "from": null, "path": "aks.network.plugin"}, {"to": "overlay", "from": null, "path": "aks.network.pluginMode"}, {"to": "10.244.0.0/16", "from": null, "path": "aks.network.podCidr"}, {"to": "10.0.0.0/16", "from": null, "path": "aks.network.serviceCidr"}, {"to": 3, "from": null, "path": "aks.nodePools.system.count"}, {"to": "system", "from": null, "path": "aks.nodePools.system.mode"}, {"to": "Standard_D4s_v5", "from": null, "path": "aks.nodePools.system.vmSize"}, {"to": "in-doubt", "from": null, "path": "aks.resourceGroup"}, {"to": "11111111-1111-1111-1111-111111111111", "from": null, "path": "aks.subscriptionId"}, {"to": false, "from": null, "path": "deletionProtection"}, {"to": "in-doubt", "from": null, "path": "name"}, {"to": "default", "from": null, "path": "team"}]	\N	\N	\N	\N
\.


--
-- Data for Name: kept_backups; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.kept_backups (id, cluster, team, spec, container, authority, orphaned, deleted_at) FROM stdin;
01941fec-7d8c-75d2-a98f-ec9bc01a7434	own	default	{"tags": {}, "linux": {"adminUsername": "azureuser", "sshPublicKeys": ["ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAECAwQFBgcICQoLDA0ODxAREhMUFRYXGBkaGxwdHh8g"]}, "backups": {"keep": 28, "everyHours": 6, "storageAccountId": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/backups/providers/Microsoft.Storage/storageAccounts/safe"}, "network": {"cidr": "10.0.0.0/16", "podCidr": "10.244.0.0/16", "subnets": {"nodes": {"cidr": "10.0.0.0/20", "type": "private"}}, "serviceCidr": "10.96.0.0/16"}, "location": "westeurope", "apiServer": {"allowedCidrs": ["203.0.113.0/24"]}, "nodePools": {"work": {"count": 1, "subnet": "nodes", "vmSize": "Standard_D4s_v5", "osDiskSizeGb": 128}}, "controlPlane": {"count": 1, "subnet": "nodes", "vmSize": "Standard_D4s_v5", "osDiskSizeGb": 128}, "resourceGroup": "own", "subscriptionId": "11111111-1111-1111-1111-111111111111", "kubernetesVersion": "1.34.3"}	"/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/backups/providers/Microsoft.Storage/storageAccounts/safe/blobServices/default/containers/etcd-own-c01a7434"	01941fec-7eee-71f7-9dd3-96d4f37ed598	f	2025-01-01 03:33:01.90122+00
\.


--
-- Data for Name: observations; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.observations (subscription, due_at) FROM stdin;
\.


--
-- Data for Name: outbox; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.outbox (event, endpoint, body, attempts, due_at) FROM stdin;
\.


--
-- Data for Name: planner_keys; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.planner_keys (key) FROM stdin;
01941fec-8e89-736a-9fd1-4129a9395117
\.


--
-- Data for Name: price_sheets; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.price_sheets (query, prices, due_at) FROM stdin;
serviceName eq 'Virtual Network' and armRegionName eq 'westeurope' and meterName eq 'Standard IPv4 Static Public IP' and priceType eq 'Consumption'	{"Standard IPv4 Static Public IP": 3.65}	2025-01-01 03:33:43.234154+00
serviceName eq 'NAT Gateway' and armRegionName eq 'Global' and priceType eq 'Consumption'	{"Standard Gateway": 32.85}	2025-01-01 03:33:43.234395+00
serviceName eq 'Storage' and armRegionName eq 'westeurope' and productName eq 'Premium SSD Managed Disks' and priceType eq 'Consumption'	{"P4 LRS Disk": 5.0, "P4 ZRS Disk": 7.5, "P6 LRS Disk": 10.0, "P6 ZRS Disk": 15.0, "P10 LRS Disk": 20.0, "P10 ZRS Disk": 30.0, "P15 LRS Disk": 40.0, "P15 ZRS Disk": 60.0, "P20 LRS Disk": 75.0, "P20 ZRS Disk": 112.5, "P30 LRS Disk": 135.0, "P30 ZRS Disk": 202.5, "P40 LRS Disk": 260.0, "P40 ZRS Disk": 390.0, "P4 LRS Disk Mount": 0.25, "P6 LRS Disk Mount": 0.5, "P10 LRS Disk Mount": 1.0, "P15 LRS Disk Mount": 2.0, "P20 LRS Disk Mount": 3.75, "P30 LRS Disk Mount": 6.75, "P40 LRS Disk Mount": 13.0}	2025-01-01 03:33:43.237871+00
serviceName eq 'Virtual Machines' and armRegionName eq 'westeurope' and armSkuName eq 'Standard_D4s_v5' and priceType eq 'Consumption'	{"Linux": 146.0, "Windows": 262.8, "Linux spot": 29.2, "Windows spot": 52.559999999999995}	2025-01-01 03:33:43.244654+00
serviceName eq 'Load Balancer' and armRegionName eq 'Global' and priceType eq 'Consumption'	{"Standard Overage LB Rules and Outbound Rules": 7.3, "Standard Included LB Rules and Outbound Rules": 18.25}	2025-01-01 03:33:45.234328+00
serviceName eq 'Azure Kubernetes Service' and armRegionName eq 'westeurope' and priceType eq 'Consumption'	{"Standard Uptime SLA": 73.0, "Standard Long Term Support": 438.0}	2025-01-01 03:33:45.235704+00
serviceName eq 'Virtual Machines' and armRegionName eq 'westeurope' and armSkuName eq 'Standard_D8s_v5' and priceType eq 'Consumption'	{"Linux": 292.0, "Windows": 525.6, "Linux spot": 58.4, "Windows spot": 105.11999999999999}	2025-01-01 03:33:51.822267+00
\.


--
-- Data for Name: region_versions; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.region_versions (region, versions, revision, read_at) FROM stdin;
11111111-1111-1111-1111-111111111111/westeurope	{"1.32.7": {"plans": ["ordinary", "longTerm"], "default": false, "preview": false, "upgrades": ["1.32.8", "1.32.9", "1.33.2", "1.33.3", "1.33.4", "1.33.5"]}, "1.32.8": {"plans": ["ordinary", "longTerm"], "default": false, "preview": false, "upgrades": ["1.32.9", "1.33.2", "1.33.3", "1.33.4", "1.33.5"]}, "1.32.9": {"plans": ["ordinary", "longTerm"], "default": false, "preview": false, "upgrades": ["1.33.2", "1.33.3", "1.33.4", "1.33.5"]}, "1.33.2": {"plans": ["ordinary", "longTerm"], "default": true, "preview": false, "upgrades": ["1.33.3", "1.33.4", "1.33.5", "1.34.0", "1.34.1", "1.34.2"]}, "1.33.3": {"plans": ["ordinary", "longTerm"], "default": true, "preview": false, "upgrades": ["1.33.4", "1.33.5", "1.34.0", "1.34.1", "1.34.2"]}, "1.33.4": {"plans": ["ordinary", "longTerm"], "default": true, "preview": false, "upgrades": ["1.33.5", "1.34.0", "1.34.1", "1.34.2"]}, "1.33.5": {"plans": ["ordinary", "longTerm"], "default": true, "preview": false, "upgrades": ["1.34.0", "1.34.1", "1.34.2"]}, "1.34.0": {"plans": ["ordinary", "longTerm"], "default": false, "preview": false, "upgrades": ["1.34.1", "1.34.2", "1.35.0", "1.35.1"]}, "1.34.1": {"plans": ["ordinary", "longTerm"], "default": false, "preview": false, "upgrades": ["1.34.2", "1.35.0", "1.35.1"]}, "1.34.2": {"plans": ["ordinary", "longTerm"], "default": false, "preview": false, "upgrades": ["1.35.0", "1.35.1"]}, "1.35.0": {"plans": ["ordinary", "longTerm"], "default": false, "preview": false, "upgrades": ["1.35.1"]}, "1.35.1": {"plans": ["ordinary", "longTerm"], "default": false, "preview": false, "upgrades": []}, "1.31.11": {"plans": ["longTerm"], "default": false, "preview": false, "upgrades": ["1.31.12", "1.31.13", "1.32.7", "1.32.8", "1.32.9"]}, "1.31.12": {"plans": ["longTerm"], "default": false, "preview": false, "upgrades": ["1.31.13", "1.32.7", "1.32.8", "1.32.9"]}, "1.31.13": {"plans": ["longTerm"], "default": false, "preview": false, "upgrades": ["1.32.7", "1.32.8", "1.32.9"]}}	1	2025-01-01 03:33:12.091307+00
\.


--
-- Data for Name: rollout_cursors; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.rollout_cursors (rollout, seen, read_by, read_at, server_started_at) FROM stdin;
01941fec-8882-768e-8427-4491f177373f	1502:1502:	1502	2025-01-01 03:33:02.96692+00	2025-01-01 03:32:59.26537+00
01941fec-9c58-7446-9faa-d05da0be56f5	3053:3053:	3053	2025-01-01 03:33:08.166899+00	2025-01-01 03:32:59.26537+00
\.


--
-- Data for Name: rollout_members; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.rollout_members (rollout, name, cluster_id, wave, status, reason, job, finished_at, mark, taken_over, earlier, later, ailing, look, soaked, examined_since, estimate, waiting_for, waits_until, releases, excluded, soak_cut_short, review_at) FROM stdin;
01941fec-8882-768e-8427-4491f177373f	ordered	01941fec-85a1-70f6-bf83-22795bab7786	0	succeeded	\N	01941fec-8931-7432-b897-65654c511555	2025-01-01 03:33:02.937375+00	2 ready	f	\N	[]	{}	\N	f	\N	\N	\N	\N	{AKSUbuntu-2204gen2containerd-202601.07.0}	f	f	\N
01941fec-9c58-7446-9faa-d05da0be56f5	prod-1	01941fec-9032-7108-80e0-b3476d749287	1	pending	\N	\N	\N	2 ready	f	\N	\N	{}	\N	f	\N	\N	\N	\N	\N	f	f	-infinity
01941fec-9c58-7446-9faa-d05da0be56f5	staging-1	01941fec-9034-76bd-b26d-d7fdbffbac0c	0	succeeded	\N	01941fec-9c91-7324-af32-9f6138588254	2025-01-01 03:33:08.134634+00	2 ready	f	01941fec-9c96-7759-b2ca-749c3ccfaa3b	[[["gitops", "platform"], {"git": {"ref": {"branch": "main"}, "url": "https://git.example.com/staging-1", "timeout": "10m", "httpsKey": "(set)", "interval": "1m", "httpsUser": "ci"}, "scope": "cluster", "locked": false, "backend": "azure", "suspend": false, "namespace": "flux-system", "readyTimeout": "25m", "kustomizations": {"apps": {"path": "./apps", "wait": true, "force": false, "prune": false, "timeout": "10m", "interval": "10m", "dependsOn": ["infra"]}, "infra": {"path": "./infra", "wait": true, "force": false, "prune": true, "timeout": "10m", "interval": "10m"}}}]]	{}	\N	f	\N	\N	\N	\N	\N	f	f	\N
\.


--
-- Data for Name: rollout_tallies; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.rollout_tallies (rollout, traits, change) FROM stdin;
01941fec-8882-768e-8427-4491f177373f	{"wave": 0, "soaked": false, "status": "pending", "matches": true, "releases": null, "takenOver": false, "hasSnapshot": false, "soakCutShort": false}	1
01941fec-8882-768e-8427-4491f177373f	{"wave": 0, "soaked": false, "status": "pending", "matches": true, "releases": ["AKSUbuntu-2204gen2containerd-202601.07.0"], "takenOver": false, "hasSnapshot": false, "soakCutShort": false}	1
01941fec-8882-768e-8427-4491f177373f	{"wave": 0, "soaked": false, "status": "pending", "matches": true, "releases": null, "takenOver": false, "hasSnapshot": false, "soakCutShort": false}	-1
01941fec-8882-768e-8427-4491f177373f	{"wave": 0, "soaked": false, "status": "running", "matches": true, "releases": ["AKSUbuntu-2204gen2containerd-202601.07.0"], "takenOver": false, "hasSnapshot": false, "soakCutShort": false}	1
01941fec-8882-768e-8427-4491f177373f	{"wave": 0, "soaked": false, "status": "pending", "matches": true, "releases": ["AKSUbuntu-2204gen2containerd-202601.07.0"], "takenOver": false, "hasSnapshot": false, "soakCutShort": false}	-1
01941fec-8882-768e-8427-4491f177373f	{"wave": 0, "soaked": false, "status": "running", "matches": true, "releases": ["AKSUbuntu-2204gen2containerd-202601.07.0"], "takenOver": false, "hasSnapshot": false, "soakCutShort": false}	-1
01941fec-8882-768e-8427-4491f177373f	{"wave": 0, "soaked": false, "status": "succeeded", "matches": true, "releases": ["AKSUbuntu-2204gen2containerd-202601.07.0"], "takenOver": false, "hasSnapshot": false, "soakCutShort": false}	1
01941fec-9c58-7446-9faa-d05da0be56f5	{"wave": 0, "soaked": false, "status": "pending", "matches": true, "releases": null, "takenOver": false, "hasSnapshot": false, "soakCutShort": false}	1
01941fec-9c58-7446-9faa-d05da0be56f5	{"wave": 1, "soaked": false, "status": "pending", "matches": true, "releases": null, "takenOver": false, "hasSnapshot": false, "soakCutShort": false}	1
01941fec-9c58-7446-9faa-d05da0be56f5	{"wave": 0, "soaked": false, "status": "pending", "matches": true, "releases": null, "takenOver": false, "hasSnapshot": false, "soakCutShort": false}	-1
01941fec-9c58-7446-9faa-d05da0be56f5	{"wave": 0, "soaked": false, "status": "running", "matches": true, "releases": null, "takenOver": false, "hasSnapshot": true, "soakCutShort": false}	1
01941fec-9c58-7446-9faa-d05da0be56f5	{"wave": 0, "soaked": false, "status": "running", "matches": true, "releases": null, "takenOver": false, "hasSnapshot": true, "soakCutShort": false}	-1
01941fec-9c58-7446-9faa-d05da0be56f5	{"wave": 0, "soaked": false, "status": "succeeded", "matches": true, "releases": null, "takenOver": false, "hasSnapshot": true, "soakCutShort": false}	1
\.


--
-- Data for Name: rollout_templates; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.rollout_templates (rollout, name, version, held_version) FROM stdin;
\.


--
-- Data for Name: rollouts; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.rollouts (id, name, teams, spec, sealed_change, sets, mandate, for_admins, phase, reason, rolls_back, paused_after, job, created_at, format, is_cautious, started_spec, revision, run, run_started_at, next_run_at, must_restart, ended_at, is_archived, was_running_at_takeover) FROM stdin;
01941fec-8882-768e-8427-4491f177373f	weekly	{*}	{"name": "weekly", "teams": ["*"], "waves": [{"name": "all", "soak": null, "selector": {}, "pauseAfter": false, "maxConcurrent": null}], "change": {"nodeImage": "latest"}, "follow": false, "repeat": {"cron": "0 2 * * 0", "timeZone": "UTC"}, "selector": "patched=weekly", "maxFailures": 0}	01941fec-8882-768e-8427-44924e627465	{nodeImage}	{"caller": {"role": "admin", "actor": {"id": "key:01941fec-7cb8-7213-abd4-4e06da68ab6a", "name": "admin", "requestId": "1dd11a77-7e61-4eba-946f-0fbb0f62a15c", "requestedBy": null}, "teams": ["*"]}, "allowReplace": false, "confirmPrune": false, "confirmRemove": false, "fillsReferences": true, "confirmEmptyCanary": false, "upgradesSelfManaged": true}	f	succeeded	\N	f	-1	01941fec-8898-711e-a741-b6069dba7a95	2025-01-01 03:33:02.724502+00	2	t	{"name": "weekly", "teams": ["*"], "waves": [{"name": "all", "soak": null, "selector": {}, "pauseAfter": false, "maxConcurrent": null}], "change": {"nodeImage": "latest"}, "follow": false, "repeat": {"cron": "0 2 * * 0", "timeZone": "UTC"}, "selector": "patched=weekly", "maxFailures": 0}	0	1	\N	2025-01-05 02:00:00+00	f	2025-01-01 03:33:02.986571+00	f	f
01941fec-9c58-7446-9faa-d05da0be56f5	rotation	{*}	{"name": "rotation", "teams": ["*"], "waves": [{"name": "staging", "soak": null, "selector": "env=staging", "pauseAfter": true, "maxConcurrent": null}, {"name": "rest", "soak": null, "selector": {}, "pauseAfter": false, "maxConcurrent": null}], "change": {"gitopsPatch": {"platform": {"git": {"httpsKey": "(set)", "httpsUser": "ci"}}}}, "follow": false, "selector": "env", "maxFailures": 0}	01941fec-9c58-7446-9faa-d05e7a2019ee	{gitops.platform}	{"caller": {"role": "admin", "actor": {"id": "key:01941fec-7cb8-7213-abd4-4e06da68ab6a", "name": "admin", "requestId": "a1bf3a04-78e5-42a4-9295-dd87bd783626", "requestedBy": null}, "teams": ["*"]}, "allowReplace": false, "confirmPrune": false, "confirmRemove": false, "fillsReferences": true, "confirmEmptyCanary": false, "upgradesSelfManaged": true}	f	paused	Paused after wave staging.	f	0	01941fec-9c65-764b-b222-f4ceca3e1352	2025-01-01 03:33:07.803208+00	2	t	{"name": "rotation", "teams": ["*"], "waves": [{"name": "staging", "soak": null, "selector": "env=staging", "pauseAfter": true, "maxConcurrent": null}, {"name": "rest", "soak": null, "selector": {}, "pauseAfter": false, "maxConcurrent": null}], "change": {"gitopsPatch": {"platform": {"git": {"httpsKey": "(set)", "httpsUser": "ci"}}}}, "follow": false, "selector": "env", "maxFailures": 0}	0	1	\N	\N	f	\N	f	f
\.


--
-- Data for Name: scheduled_changes; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.scheduled_changes (job, cluster_id, paths, for_admins, superseded_by, child) FROM stdin;
01941fec-89e5-7721-9b97-37ab6e2b7b19	01941fec-85a1-70f6-bf83-22795bab7786	[["aks", "nodePools", "system", "count"], ["template", "parameters", "nodes"]]	f	\N	\N
\.


--
-- Data for Name: secrets; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.secrets (id, owner, key_id, nonce, ciphertext) FROM stdin;
01941fec-7eee-71f7-9dd3-96d4f37ed598	01941fec-7d8c-75d2-a98f-ec9bc01a7434	885ac8af4873	\\x35bd8e0fa1bd87d82bf5af5c	\\x51fef6d39f27c199e1989d01e6b5a890daecd7cd273515fc6741d590181bad768f5c5119d817e79beaa97953bd14002a664083454b481da25c4dcbbbf42f6011f0224ec392614efd9625f5f8b0d1fe662dc315da53601cc355995216232046c6708bc62ea43280eb571295785a55274af0e38a07ace46bb66abc12d1222f69c4ceab9019625ccfafae29c1a4dddb701b3e73309afc9681bdc1d91cf16258f63d88d4621ef49fd7d9a50ced2d4c86ca22421a3d523e24b63cbbe129f2ab630782499cba45f03be3d0faa747a477a8d0475c1a1118e09ff314c762ebf812056509197a1ec670189e1b7742e9e117319efae78f7a6e6f4c974da6f4a9d95ced6d8eb9ca47a9cd2f9d99a89c949366f55b50397acacf18b16e18ad683065740c17532c2d5f4cd1265971904f8fb5b5f4539056a99126b2284dd9caa19dc4bf987be3669b3d3a6f7820871d9401c68dcf284d172736ffbd18b6f0b34a134789eff3f50ee9a7da3ba42cf800c9a11e65e2e50301b8f66f40b42f540510e5c2ebce8f398350ea05d587bbfe78821f8415b14787314c39efa4abb10627ee4db2f689825175b2b49e50ecce93a2d2e1dc916444ee8a78a0fbbc66898678968a3aca0ea1c6f2dda4d2510f80d18f50bf16d7ad69596a89a2ca42e52e8923a20fef7a6d0654f2d5885219d9110bbc37aa4c06f1ce6042175832671eb77b12f6cb14b8b5935c52566a58a2f0fe7a15ff6b2714f351d00a3bbbbc6bb0d0f23524cc629cc8c2e9afc3d7443d3786771311f1ee6e5ccbd106922700c98522f8ce4b01795ee0d3dc6b003cde38d396262e29401d0f248d8efe4b0da055ee3071eb97eb652c2c831e88fb479bdf4820dcb207b30426e9cb282a999611095a8e07bc146c26a64f14338f7f31d8b9de5b2673c78aeae29501e367b777630a32eb41a9eaab6c17b117eb5e3f324aee05fa24b01197174fd5763c157a1e897a028e4ed45f04031c6a939d4896fac512c7ce936c63545dc2188f3995a6f5f9807cc8b349224dbe41b4ebc1c7765ccef1b729ae70e4594b88aee7af469edee33bea4fa7878f361f90e1e7297751e2c459e943c46fc7b7ae98ba116c9b0d6437eff3bb1ed2757878eab2c03c0a7236d1e3eee30924dfce1f2346afdbc6e5d52db931563cabc3bf90f724a362a78a1bcd4dd2473d1c316fd21678bbae170df1ae8f9c5542bec90de368c9f734b3b3c2ff72c6a79ddd7bace093c29da995ba3b1ba617b84a0f0887f7dd6216de8348aca25907b88ac834e32cf5bfba5ccc443187b540b92fa24bd65ffb1cc10c60f4ab9d0fb31a7b8b81cf7e5a04558093b11b9cbf06460da1bd9d4e51d41dfc9e639b137d11a3bf923511439b36fb2e7f5dd2f606c782d2e144f48801480568fd9d5e46886e8c4badfd003fd367cf0172ea861730e3f7255144a1da7402f0bb82c7837b512e34f2cb68a6a8942317a3cb1609ec75439491d17b18fc3d0c05d89687f27951afc0932bfe1727
01941fec-8583-7530-a0bb-6da62529a1dc	01941fec-8583-7530-a0bb-6da53712f55a	885ac8af4873	\\x471d3f1923f0f49151455b50	\\xabaf3bd36cec9d56840a85b51c3306760e9f3da25f5093dcae83b71a511602cc5beb
01941fec-85a1-70f6-bf83-227ab3ad2417	01941fec-85a1-70f6-bf83-22795bab7786	885ac8af4873	\\x7604bbb5099a951895c082b2	\\x4877e1a90ec41823967b121a75baa81806b77c256af12a32caa5a49091cb52535ab3
01941fec-8882-768e-8427-44924e627465	01941fec-8882-768e-8427-4491f177373f	885ac8af4873	\\xebaa2f393939cb53e92dc3eb	\\xa0842fb805813b50e29ebc6600a2d1546596ce4341fabfd49dc98ebd
01941fec-89e3-767e-9870-86c4b1cdf2af	01941fec-89e3-767e-9870-86c373655482	885ac8af4873	\\x3fd55ef056911db5e5dc01cf	\\x75c3d9ac63d855933ffdcf0f48672d188a65695f6e05282c9981c5c32db38a1aff4ada68c34dab097d39be28af62c573fc464ff936f22d4b8a499d9a3c800feb1220daa85b90b9af92c6a9708df1a15b14e36a174647e80fbff1020e9dde4022128d7e4f93854cb9742b4a31422923705f6ceab1aebff48ee9423019f732f4c0b1356144099ea34cbc7b0d197cbf0a98b50f7b66a4678d3a125be1dd5901
01941fec-8af4-7662-a091-0adea093c004	01941fec-8a5a-7376-9f7c-80b5d92210ad	885ac8af4873	\\xf3b9aad4dee4fb8a3abd2d1f	\\xaf9ca6b00a0b5071156181991a091aa0609277c0fd12b55fda04f60cbb81c6825368b6ae56ea3a201a0f177fd31251304ec2d7d4227bc9ba3795990f12351840b501a65dc7c255c90e8d8492cb60d9ee5800a4362d04e4a77cbfd3d14de40177cdba828d7f85afd8f87810f72e9590ff40b37a75261fd82b6847545e7f7636e8975372eb4b3f7c0d096643ea487b52cc5405a64be9eef5b9c0e4ce7572ee504141dcea8f7927d5fffcdd8440393f15b1e75fd4d0309bdf65288b1f6be2b3cc75c0f417cd79e5d6a738ac746fa5af2336b835d9156bd762540d71943eee4d7b2a39ced263b3f0050200ec922d6d64776f1a1392887f7c62a82e0392457d9d2dc86303b446e5298585f8e665ce44b2c6b87d99b1950e68011b4e70dd3efe946a57c6aa5fab7368e7396db39438603558b404b8a4cd6e5de3cf115b267b2c8673d702db35f98baf5be8f4d9cfeb201d86d766fc13cfa8348444f5237533f544c4cc4cf7ddeb30865511f82fc8ed26130bbbc7a61b3d735e47cca52ff1f1c8f78821b25f94fb9d19ecbdf1852de17a16250f9339097440d6591ca2b0819542628310cc2e7113644ae4c869e592f9b1cab5156ebe85f508cb7223b347f36102a551303abbcd53e5311c76e1ce4cc3cb3e5c624eb1e10ce63125d0dee7f04d15fb0fe3b368a98e8c90b7e8ec52b95bbe54e9eb327dab74b13ef51d80f65636e0d31942797e3ecb003f30d2dbfb490f30f7461f23ff24ba93abec348aa46fc803e97bb8350fb9653a603f32133cf4f138a15c76b3e2d73d17b6c1b3b99ea0ccb2ff94ae91099fe2348206465bba688aedf11e8278c18fdc2ffca687a09eac7e78d3d5a9f6e82b53fae5a712c28db583bc9bd3ef55825d902f86e29a291c4fa546608059b4e5341f3ecfd77cc5c444a2a20d7913de5a96935844ed2dcd31ea32c80acf42e2caabe61f722df896ba6ccf4899b2b5c13977ea8d9b42096ca455a21f172f9f95386e5612ec4f485e8ff58884201505c0b215a56d5bb89f49f3c768282213ba06be586f8d1a78219d8e2aa1b4b33c3eb356d79ad257bf2609b60161c630ce61affb54992eabbc97bfa82244d53bc34090b30a746e662689044bce44c57c3a866c70abb644f54ad81cfa96ecbe81eb37f052e1b1d35f599bb50bd33dc144ccd3194a61f46064ed8eb700788ba6fe36dbd675c9a75a6f0b9a97739f042923e192fd4c009bcb520d52c98dd9437dccbd613e140630cae2ea7176b7096acbbd41f6636a9272bb38cff1c39063ff392f75ea80bb88a1a28d4f0d03188e5c4ba57079cf81e0b3b224d06664453b8efbaede6a65b3a57484304e5513cfdd3deaf04d4c6fc61916a9b6d40c20353ca94613ff42e4f42322e99b39b6b4e0005a2b074b66d1fa21f703b2f81467aa1c1bb7ff426744457e5eab041240d90effae8f7f1e52a9570b1e05233702029f4133fda88add887edf5e9f3571028ffd97b7773b8b33da40bc7a995087cf48a4db8a
01941fec-902b-7392-9658-49b7557cce08	01941fec-902b-7392-9658-49b6713ff9de	885ac8af4873	\\x73945bf432750523139c6cc8	\\xd1cf546e49c071c9b9c662fc6c356be050ec763cc3fa0de2b0317a372d73624313f5
01941fec-9027-715d-b6a2-102324dd8ee5	01941fec-9027-715d-b6a2-1022218dd1fd	885ac8af4873	\\xdc718b504226653bdc0eea6d	\\x2f4054b881e298d5be62409fb03d6e95c42571f001cd64bbf99814198777cf428d470536c8b8995886100aff24317a0f38e125b6a572ebe56c2375821e4d42fc81392a7d452ceca6f2a48a43b83caf1fd3d72f8dad4ddf84c70e826e1e75ae68d630e672c8e61d2167e21ad9aad16e5d8d939e75f3f5e56cd116ae1136a866f45e2caa2afbe29408df329af9df2c0fe9633139cdefa1fa08877fbc3817f9943ee6fd9b83f48e1f494bccdbd97b6a5b13f2e48b7427961cbeff80147732bfb896484763f224cde638c8cf526c5ce440dd071699485537309380f07c2666173613aecd4984afa00305557330809cc1958b9ef683faf1878a396a4366001820eaf49e34a49c8cb81def32d5e612f2cf59db395f8632c715fdd39ee33f7dd80599889858469f304fb5bca52d5828d68ba9d46f82c2
01941fec-902e-7363-8add-1887ab048d92	01941fec-9027-715d-b6a2-1022218dd1fd	885ac8af4873	\\xb584a1c8656b05d3103ccdc5	\\x27961609f65f1da690542554c1ae65f8869e632d7d4acb7286989c7acf6d5e4328f4
01941fec-92c2-7700-b902-7e97488d4c7c	01941fec-9036-7791-b506-58cf863aefb9	885ac8af4873	\\x2a93da4f563e4f8a6d1f47f6	\\xdbeac77cc42388eafc8bc930d008d6f0c282b123ee923c4ddb0e268252eebc638a658208831d63d3071cefcb270480170b3fc5bfd9a712bf34bb719207fde61784d4ac64fe7f1839be41bcbcc90d0d2ebbfc3701850d81511748d1a2c3277abfee4c85da631c564fd20550de1771b2ddd0c5612a09f203302e005d2c0f50653ccddee9fb78e262c44f84af4b4a529a7043d06ee14b6b263fe49d8d9cd4a4011c1a4e56fb1e5cda9dda992c3aa2b2c61541c3a8211817c7e9b488431fe6a1fc4947af5cda503cf9a23095aebd3233eb4ef53bad6bd4c063cd228ddc1775d87777e53b6cc0bec3f2bb246d670b35f8dcb2db8323b6eda70fb4733d904b2f77fcd97d3fc429aa4b545224a53d8219eff612639f137a2fa79579088c028a6c05c173d11d6a8d2a1c605677c03f4637786fff82d7fe8e4a36c010ba521bd56eafc7fb2b810012fab50c5cd91c75f1699b765275f506dc36b3b31fd42b056fe12cec141117515032e347aa6cdecb2fbeb6d1cd191aff080b375f498642a685081260bcdf6f99d65aa03d602b200589aac40e60ef9c63bd05a9baa40ed143d8d98a076c6e3ee00f149c705c1183e0cc85033dd4f8d564112fbc1e893c58329264411647dd01ffafeb046994144d282c41c7d3f6d36af7b297dcc4466295147fa8735538a9fdfaf2d79a559f767751c937d4c27a92c9ca61bc218cbb962950582b66f39f626033171a5d8b75e3934b9c0be644a406b136823bad5ae1a07342b77d4c6edb1e9c8d13614c65196a91a8a61bcb89bb838c0dc98fd2268a13f8082b0d238c6a51dadf98c9aba10adce26267c82aed77d9d1e141d206fe630ff88d15adc74527fc610f0b769dee7a599047b2399c838fb210fdede804cd0cdc7001a33131214da1af3c8be1706f44d0fb0db6e13e1ba26b9851f946f9db30c4f9f2691e2ac3090225eaa6fa576b42d6a62157e91b484be43360f933fcc4c730c827c3344257d85acf33eb511fc23fba0dee294147ce58dc430a5234d055b46303621fb1d5e9d3a91d40eccbcd18d8a762aeb0d9ced08899db254d056c56032f792d945c0bd02ab59564b0f29f9af05f1738a98437d91294ecb3ce480cc6a514b6824cdc087a060aba9a690b95d3e3e641ea7fc5558150393c1b6e7d8e57fbdea544aef6052d61e3ce520c51c85c3115a6832d0d3940206fab018dbd0dbf5dac40ecab47cd956040731e3b1a43be43929b72e65b34b93fa83ed1f7557097cc0f78789866b047b7dbe710c57984d098b038266d29d4138f1fe6e3bbc4320666f5bb72bbf6bab1cf95ffbbaa934b80a08c90aad73275fe7b641157094cc30dd019fd4f4da691b50c8a22e7946ee64234abdae453f7dc863888ea43768d644f0b8a9cd02b8a115a237740c017bd2f72571396f2cbbb2ee5fde4bd09f6e4a51cbc36b0bfddd746bdf5bc0eb25213d7c9370bac2fb8e080f1396a10356daacb3028b16179e953c075502d906937bd50ac9d0c26bdc6
01941fec-98fc-73c8-be1e-617cda688c5c	01941fec-98fc-73c8-be1e-617bbbe38bdb	885ac8af4873	\\xc007a04e81ee80f155fef308	\\x308463671dc900bfe1e04eabdc76d751bfc8a8cc9bcb572a989b6f8035fd3d9fd03237639c40707bd24895eadcb2568fe976a4e56c5016c16013d3361cdb39ae980a7de55a06853adf6eada3d84f256a5871e78b8fc07f462559e180023ce51d084367c3d847ed01b0c80c409dc55f3034a9d772aba3e857e1cb99b484788b895a4810ebc6f84279330da07595ac5074cc5c1b9285e1c028f604eacc9a77831507b80ec450eb79230dd1aa94c0a36995611858826b32d7096dae2b07899cb242c31bf1428a11c4983cabde870ebf0a45322e472f2832acacaf0f7359c267680af5921e863fafdf8280bf9e8eea5daaa4070dfb0fb2aba032d309cfbd3aa6b8269fdab63413066380bfc6446dd286c2b62f6129f374120f76b8c54446497f10b4104f8f5966376ccd9ce4b4255d46c809956afd
01941fec-9c58-7446-9faa-d05e7a2019ee	01941fec-9c58-7446-9faa-d05da0be56f5	885ac8af4873	\\x75aa7339e7155a0e0bf7853b	\\x293855c6a6320b460cae2e421e5b2133cafb2c191e388b3f3d1619500526406d9340b1886c761d3dc0b7435e7fb008169f385f37bb195f3a4323c471e963c4f3e2c3fa8e77ddcf07ce4af2a26ba73b08f0cbf79654765aafb94a5a442969d89c3f2dbdfa3b66d9
01941fec-9c88-75ea-9aea-d1e885b14898	01941fec-9034-76bd-b26d-d7fdbffbac0c	885ac8af4873	\\xb15b232365308164064dbd6a	\\x5f503c3f2dba1981361b8f17cf650a214f128aa6d9eebe0ad406390c0bd2eef8635f
01941fec-9c96-7759-b2ca-749c3ccfaa3b	01941fec-9c58-7446-9faa-d05da0be56f5	885ac8af4873	\\x142717b33efadf1c80d5907d	\\xd7882353552a8f191f49cf7f6d6dd12f2ae4c85dd9b92452b38096bc06a019f9e5b9eff05129c72043eadda6e06cc025988cc7b64f16c6b203e58320cdac2c8efd93feb2ebaba2a3057960bc12908816ba81e7377074dbc6d3ce2efe90f062fa095941d53e2d071738ec0e745a5c1f033f2343e166b1ae8981b5f6ed0304ef3f386ebd0cc22b9c9540cee2755a75dc33c81559790ddf5085bf8ab9a826c1a354f132cba39e6f6283eb23ab759f76ba44c1dc8946386cd97633a1b51c9c003f3e2002ee9d891c3599b64ecaa847b190b91a056a1a1f75dc116049ed8e7304ae6abf0631dbf0211e2e9012c8a4d80ae807c46dc50b0e82ef0fb7c5f0d19f7c2a2f19203b3360c5e0a9f24373f8266326b107fbc425d3f6691f2133cdaf304bead3d9f2830ddf7b34fada27c2524d497442a82e34f8f26397fbd54a59cb59b140c6e5a237ee7667f015b8a254273f18d8fee68f09dcde4f7abadd7f617b35ab0a327bdb5f442e6e70513552c557fd97baac735e0864cbd4dd4f0deba77ab4061ee56c68e5c85b463d91f6658944789ecf71d00f61d90394200c88667d22746989ad7a5bd4aaf168f7899e9f73a9cbbee8b075542ad2f37680fa193a4a5862525e89e516033565b65268171c60d05e681a835922520d709300774ffc6513263bc2991fe1859f69bfe3aedf361c866ea78866198b724251
01941fec-a6be-7658-aa5b-b014b4254699	01941fec-a581-7534-810d-5c3df9c04ab0	885ac8af4873	\\x0eadc6f0f3f3afa25876b453	\\x50ab38385ec1dd0fd1d47f0508497813c2584b3863454eda8a9e32b1271ae933af1cac8611ef5b7553e36d7c073b2f42be8346c8a0f27616778a07beece809bb0ef675913d7c209ef7b63ae698cf434d4f7b532dbdee6ddd3e615c5e66043df17ae3bbbef88a12095b56b541f8640b6c3e7c36706e6358200dba885f9743aa6f6959d88c4d89f5653902904585a4467c266804c961329fff0795612d134f6a11c848af5a9b0d762e78061136b95b5776baa538bacbd29d88e59ee8bca2172cf99464367e288965c737241f6963497bb9a4a8af4337823e868c94b0fde75e9798b2426a2b7873871a44e0a61246271945d367a785085fdb5031e0a887086575aaf44bc72648a76cbcf6d3ea55e79294ac18c2da4e66d68a9a055fb678f0b0a7c005e1219bc67ad3149ffd9a2a28a46b5d0f8852f49f9dbe263e4daa0747f52a0412275eb2634c3b087fc747143434eb392adb8440e663cba1a7af97d2a342dd405de1429913e6b02d45ef7e077d92755e89299b67b09bf4aefce5befba8c17bbca668095808d61e448919ea7c18dc3dec68d7ffc6e899d311eb3a17627bd8e779b5634ebc52f5e73e636405ec22839a201f908a6c42f189717f9c6e54bf4461d8b75b8d6c7dc18edc7046d5280bea065124a57edf433f8381a0cbd90e0a4c16b70b2f43a62894959c9c442d6f043afeda89b115bf1ec38b84300da0f1e844404bb6e4a147cda61cd5a5ff5509bb6cf0f2daaca4738815d40c9307b5a941b1c6a3fe7fec55451c29eebb9ec0cda069c6c2dada56599c385e57482d65d20f89d9f01458f0d62276da4b03af0145a317271e9626807c1070e36c37709ccf921d9f72f85563f88f3e5196e8fba8a12f02575f8510e7a41baea09f38c8052586a779fd82aae6d1fdb2bd69b83af478e44243c00f95aeefbdaec3e074931f7a4b779273b69296d4abd9351adf5226b2c7ba87341d974590f6baa417b8c45dacdd0c47e1c31948d68d7ecd4f25eff2d88b0473373f133a14f8f7acfa7502fb9b17eef6879e919cf910f42b274d16c3065907300ae9d9ef59debdf2d9659ce2b13c08c171d3b5d591c029ae8b0c207c61c9d69c4659440d0df69bea6f225dd470d6a8e92a2b4fc836adb661cc47fba488572a57a9ea15163b52523d68403f45cbdd9dfa65ce5790e26e356b0252c6e80587cbdc55b2c03e76bddf8557616e9b233d2879623451e87cb08491a2b74d0cce940567c468ae2ae6b1fef8c708fb8001bfe5f489345c1a62e1be0878d30085f3ce35386a14a88e1812c1d5b548220414808aa25d35476f11eb429860670ea91b90c01a0915c7bc218eb050b1a4f17d3ad66e197b8676bd9f1235c11f330eb414d5fc0a4257b74cb695e78d18cdf29b6e75039ed2cbac57f9c9cbbfc022533f9962f1a9c1dad8530735f8284ffeb333597d8c25f7990f3a340be98ab239c0e9e61891362b8ac3e7caef835ab31eea36abee49e8d038612a9b3de45f17de49b82f
\.


--
-- Data for Name: sessions; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.sessions (secret_hash, caller_id, caller_name, claims, ends_at) FROM stdin;
\.


--
-- Data for Name: team_bills; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.team_bills (team, location, item, min, max, is_merged) FROM stdin;
default	westeurope	"loadBalancer"	11	11	t
default	westeurope	{"disk": {"kind": "premiumSsd", "tier": 10}}	26	26	t
default	westeurope	{"machine": {"size": "Standard_D4s_v5", "spot": false, "windows": false}}	26	26	t
payments	westeurope	"standardTier"	1	1	t
default	westeurope	"natGateway"	2	2	t
payments	westeurope	{"machine": {"size": "Standard_D4s_v5", "spot": true, "windows": false}}	0	50	t
payments	westeurope	{"disk": {"kind": "premiumSsd", "tier": 10}}	6	73	t
default	westeurope	"publicAddress"	13	13	t
payments	westeurope	{"machine": {"size": "Standard_D4s_v5", "spot": false, "windows": false}}	6	23	t
\.


--
-- Data for Name: team_usage; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.team_usage (id, team, clusters, nodes) FROM stdin;
3	payments	1	73
4	default	1	3
2	default	2	6
5	default	1	3
6	default	1	3
7	default	1	3
1	default	8	22
\.


--
-- Data for Name: template_versions; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.template_versions (name, version, spec, secrets, created_by, created_at) FROM stdin;
standard	1	{"name": "standard", "teams": ["*"], "cluster": {"aks": {"location": "westeurope", "nodePools": {"system": {"count": "{{ parameters.nodes }}"}}, "registries": ["/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/platform/providers/Microsoft.ContainerRegistry/registries/platform"], "resourceGroup": "{{ name }}", "subscriptionId": "11111111-1111-1111-1111-111111111111"}, "gitops": {"platform": {"git": {"ref": {"branch": "main"}, "url": "https://git.example.com/platform", "httpsKey": "(set)", "httpsUser": "ci"}, "backend": "azure", "kustomizations": {"apps": {"path": "./apps", "dependsOn": ["infra"]}, "infra": {"path": "./infra", "prune": true}}}}}, "settable": ["labels", "maintenance"], "parameters": {"nodes": {"type": "integer", "default": 1}}}	[{"id": "01941fec-8583-7530-a0bb-6da62529a1dc", "path": ["gitops", "platform", "git", "httpsKey"], "recipient": "https://git.example.com"}]	admin	2025-01-01 03:33:01.955504+00
\.


--
-- Data for Name: templates; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.templates (name, id, last_version) FROM stdin;
standard	01941fec-8583-7530-a0bb-6da53712f55a	1
\.


--
-- Data for Name: webhook_endpoints; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.webhook_endpoints (name, events, target, disabled, seen_at) FROM stdin;
\.


--
-- Name: audit_id_seq; Type: SEQUENCE SET; Schema: public; Owner: -
--

SELECT pg_catalog.setval('public.audit_id_seq', 37, true);


--
-- Name: jobs_seq_seq; Type: SEQUENCE SET; Schema: public; Owner: -
--

SELECT pg_catalog.setval('public.jobs_seq_seq', 33, true);


--
-- Name: team_usage_id_seq; Type: SEQUENCE SET; Schema: public; Owner: -
--

SELECT pg_catalog.setval('public.team_usage_id_seq', 7, true);


--
-- Name: _sqlx_migrations _sqlx_migrations_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public._sqlx_migrations
    ADD CONSTRAINT _sqlx_migrations_pkey PRIMARY KEY (version);


--
-- Name: api_keys api_keys_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.api_keys
    ADD CONSTRAINT api_keys_pkey PRIMARY KEY (id);


--
-- Name: api_keys api_keys_secret_hash_key; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.api_keys
    ADD CONSTRAINT api_keys_secret_hash_key UNIQUE (secret_hash);


--
-- Name: audit audit_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.audit
    ADD CONSTRAINT audit_pkey PRIMARY KEY (id);


--
-- Name: azure_budget azure_budget_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.azure_budget
    ADD CONSTRAINT azure_budget_pkey PRIMARY KEY (bucket);


--
-- Name: azure_sweeps azure_sweeps_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.azure_sweeps
    ADD CONSTRAINT azure_sweeps_pkey PRIMARY KEY (subscription);


--
-- Name: azure_watches azure_watches_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.azure_watches
    ADD CONSTRAINT azure_watches_pkey PRIMARY KEY (resource_key);


--
-- Name: cluster_listings cluster_listings_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.cluster_listings
    ADD CONSTRAINT cluster_listings_pkey PRIMARY KEY (id);


--
-- Name: clusters cluster_name_is_unique; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.clusters
    ADD CONSTRAINT cluster_name_is_unique UNIQUE (name);


--
-- Name: clusters cluster_resource_is_unique; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.clusters
    ADD CONSTRAINT cluster_resource_is_unique UNIQUE (resource_key);


--
-- Name: cluster_sources cluster_sources_name_key; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.cluster_sources
    ADD CONSTRAINT cluster_sources_name_key UNIQUE (name);


--
-- Name: cluster_sources cluster_sources_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.cluster_sources
    ADD CONSTRAINT cluster_sources_pkey PRIMARY KEY (id);


--
-- Name: clusters clusters_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.clusters
    ADD CONSTRAINT clusters_pkey PRIMARY KEY (id);


--
-- Name: group_claims group_claims_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.group_claims
    ADD CONSTRAINT group_claims_pkey PRIMARY KEY (cluster_id, group_key);


--
-- Name: heartbeat heartbeat_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.heartbeat
    ADD CONSTRAINT heartbeat_pkey PRIMARY KEY (singleton);


--
-- Name: held_expiries held_expiries_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.held_expiries
    ADD CONSTRAINT held_expiries_pkey PRIMARY KEY (cluster_id);


--
-- Name: hold hold_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.hold
    ADD CONSTRAINT hold_pkey PRIMARY KEY (singleton);


--
-- Name: idempotency_keys idempotency_keys_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.idempotency_keys
    ADD CONSTRAINT idempotency_keys_pkey PRIMARY KEY (caller, key);


--
-- Name: installation installation_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.installation
    ADD CONSTRAINT installation_pkey PRIMARY KEY (singleton);


--
-- Name: jobs jobs_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.jobs
    ADD CONSTRAINT jobs_pkey PRIMARY KEY (id);


--
-- Name: jobs jobs_seq_key; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.jobs
    ADD CONSTRAINT jobs_seq_key UNIQUE (seq);


--
-- Name: kept_backups kept_backups_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.kept_backups
    ADD CONSTRAINT kept_backups_pkey PRIMARY KEY (id);


--
-- Name: observations observations_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.observations
    ADD CONSTRAINT observations_pkey PRIMARY KEY (subscription);


--
-- Name: outbox outbox_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.outbox
    ADD CONSTRAINT outbox_pkey PRIMARY KEY (event, endpoint);


--
-- Name: planner_keys planner_keys_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.planner_keys
    ADD CONSTRAINT planner_keys_pkey PRIMARY KEY (key);


--
-- Name: price_sheets price_sheets_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.price_sheets
    ADD CONSTRAINT price_sheets_pkey PRIMARY KEY (query);


--
-- Name: region_versions region_versions_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.region_versions
    ADD CONSTRAINT region_versions_pkey PRIMARY KEY (region);


--
-- Name: rollout_cursors rollout_cursors_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.rollout_cursors
    ADD CONSTRAINT rollout_cursors_pkey PRIMARY KEY (rollout);


--
-- Name: rollout_members rollout_members_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.rollout_members
    ADD CONSTRAINT rollout_members_pkey PRIMARY KEY (rollout, name);


--
-- Name: rollout_templates rollout_templates_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.rollout_templates
    ADD CONSTRAINT rollout_templates_pkey PRIMARY KEY (rollout, name, version);


--
-- Name: rollouts rollouts_name_key; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.rollouts
    ADD CONSTRAINT rollouts_name_key UNIQUE (name);


--
-- Name: rollouts rollouts_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.rollouts
    ADD CONSTRAINT rollouts_pkey PRIMARY KEY (id);


--
-- Name: scheduled_changes scheduled_changes_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.scheduled_changes
    ADD CONSTRAINT scheduled_changes_pkey PRIMARY KEY (job);


--
-- Name: secrets secrets_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.secrets
    ADD CONSTRAINT secrets_pkey PRIMARY KEY (id);


--
-- Name: sessions sessions_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.sessions
    ADD CONSTRAINT sessions_pkey PRIMARY KEY (secret_hash);


--
-- Name: team_usage team_usage_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.team_usage
    ADD CONSTRAINT team_usage_pkey PRIMARY KEY (id);


--
-- Name: template_versions template_versions_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.template_versions
    ADD CONSTRAINT template_versions_pkey PRIMARY KEY (name, version);


--
-- Name: templates templates_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.templates
    ADD CONSTRAINT templates_pkey PRIMARY KEY (name);


--
-- Name: webhook_endpoints webhook_endpoints_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.webhook_endpoints
    ADD CONSTRAINT webhook_endpoints_pkey PRIMARY KEY (name);


--
-- Name: audit_by_action; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX audit_by_action ON public.audit USING btree (lower(action), id);


--
-- Name: audit_by_caller_id; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX audit_by_caller_id ON public.audit USING btree (lower(caller_id), id);


--
-- Name: audit_by_caller_name; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX audit_by_caller_name ON public.audit USING btree (lower(caller_name), id);


--
-- Name: audit_by_cluster; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX audit_by_cluster ON public.audit USING btree (cluster_id);


--
-- Name: audit_by_cluster_name; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX audit_by_cluster_name ON public.audit USING btree (cluster, id);


--
-- Name: audit_by_person; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX audit_by_person ON public.audit USING btree (lower(requested_by), id);


--
-- Name: audit_by_team; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX audit_by_team ON public.audit USING btree (team, id);


--
-- Name: audit_by_time; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX audit_by_time ON public.audit USING brin (at);


--
-- Name: audit_in_time_order; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX audit_in_time_order ON public.audit USING btree (at, id);


--
-- Name: azure_watches_by_subscription; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX azure_watches_by_subscription ON public.azure_watches USING btree (subscription);


--
-- Name: cluster_changes_by_transaction; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX cluster_changes_by_transaction ON public.cluster_changes USING btree (made_by);


--
-- Name: cluster_deletions; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX cluster_deletions ON public.cluster_changes USING btree (cluster_id) WHERE is_deletion;


--
-- Name: clusters_by_label; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX clusters_by_label ON public.clusters USING gin (labels);


--
-- Name: clusters_by_power_due; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX clusters_by_power_due ON public.clusters USING btree (power_due_at) WHERE (power_due_at IS NOT NULL);


--
-- Name: clusters_by_region; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX clusters_by_region ON public.clusters USING btree (region) WHERE (region IS NOT NULL);


--
-- Name: clusters_by_source; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX clusters_by_source ON public.clusters USING btree (source) WHERE (source IS NOT NULL);


--
-- Name: clusters_by_team; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX clusters_by_team ON public.clusters USING btree (team, name);


--
-- Name: clusters_by_template; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX clusters_by_template ON public.clusters USING btree (((spec #>> '{template,name}'::text[])), ((spec #> '{template,version}'::text[]))) WHERE (spec ? 'template'::text);


--
-- Name: clusters_self_managed_by_subscription; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX clusters_self_managed_by_subscription ON public.clusters USING btree (((spec #>> '{selfManaged,subscriptionId}'::text[]))) WHERE (resource_key IS NULL);


--
-- Name: clusters_to_expire; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX clusters_to_expire ON public.clusters USING btree (((spec ->> 'expiresAt'::text)) COLLATE "C") WHERE (spec ? 'expiresAt'::text);


--
-- Name: clusters_to_inspect; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX clusters_to_inspect ON public.clusters USING btree (flux_inspected_at) WHERE (owned AND (idle_phase = 'ready'::text));


--
-- Name: clusters_to_visit; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX clusters_to_visit ON public.clusters USING btree (visited_at) WHERE is_visited;


--
-- Name: clusters_without_support; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX clusters_without_support ON public.clusters USING btree (region) WHERE ((region IS NOT NULL) AND ((support ->> 'state'::text) IS NULL));


--
-- Name: group_claims_by_group; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX group_claims_by_group ON public.group_claims USING btree (group_key, closing);


--
-- Name: idempotency_keys_by_job; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX idempotency_keys_by_job ON public.idempotency_keys USING btree (job_id);


--
-- Name: jobs_by_kind; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX jobs_by_kind ON public.jobs USING btree (lower(kind), seq);


--
-- Name: jobs_by_outcome; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX jobs_by_outcome ON public.jobs USING btree (status, seq) WHERE (finished_at IS NOT NULL);


--
-- Name: jobs_by_parent; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX jobs_by_parent ON public.jobs USING btree (parent, seq) WHERE (parent IS NOT NULL);


--
-- Name: jobs_by_queue; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX jobs_by_queue ON public.jobs USING btree (queue, finished_at);


--
-- Name: jobs_by_retried_job; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX jobs_by_retried_job ON public.jobs USING btree (retry_of, seq) WHERE (retry_of IS NOT NULL);


--
-- Name: jobs_by_rollout; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX jobs_by_rollout ON public.jobs USING btree (rollout, seq) WHERE (rollout IS NOT NULL);


--
-- Name: jobs_by_subject; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX jobs_by_subject ON public.jobs USING btree (subject, seq);


--
-- Name: jobs_by_team; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX jobs_by_team ON public.jobs USING btree (team, seq);


--
-- Name: jobs_due; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX jobs_due ON public.jobs USING btree (run_at) WHERE ((finished_at IS NULL) AND (parked_behind IS NULL));


--
-- Name: jobs_due_by_lane; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX jobs_due_by_lane ON public.jobs USING btree (public.job_lane(team, rollout, parent), run_at) WHERE ((finished_at IS NULL) AND (parked_behind IS NULL));


--
-- Name: jobs_finished; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX jobs_finished ON public.jobs USING btree (finished_at) WHERE (finished_at IS NOT NULL);


--
-- Name: jobs_in_line; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX jobs_in_line ON public.jobs USING btree (queue, seq) WHERE (finished_at IS NULL);


--
-- Name: jobs_parked; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX jobs_parked ON public.jobs USING btree (parked_behind) WHERE (parked_behind IS NOT NULL);


--
-- Name: kept_backups_by_container; Type: INDEX; Schema: public; Owner: -
--

CREATE UNIQUE INDEX kept_backups_by_container ON public.kept_backups USING btree (lower((container #>> '{}'::text[])));


--
-- Name: listings_by_cost; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX listings_by_cost ON public.cluster_listings USING btree (cost, name);


--
-- Name: listings_by_expiry; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX listings_by_expiry ON public.cluster_listings USING btree (expires_at, name);


--
-- Name: listings_by_label; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX listings_by_label ON public.cluster_listings USING gin (labels) WITH (gin_pending_list_limit='64');


--
-- Name: listings_by_location; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX listings_by_location ON public.cluster_listings USING btree (location, name);


--
-- Name: listings_by_name; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX listings_by_name ON public.cluster_listings USING btree (name);


--
-- Name: listings_by_nodes; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX listings_by_nodes ON public.cluster_listings USING btree (nodes, name);


--
-- Name: listings_by_part_of_name; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX listings_by_part_of_name ON public.cluster_listings USING gin (name_suffixes) WITH (gin_pending_list_limit='64');


--
-- Name: listings_by_phase; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX listings_by_phase ON public.cluster_listings USING btree (idle_phase, name);


--
-- Name: listings_by_support; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX listings_by_support ON public.cluster_listings USING btree (support, name) WHERE (support IS NOT NULL);


--
-- Name: listings_by_team; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX listings_by_team ON public.cluster_listings USING btree (team, name) INCLUDE (id, idle_phase, is_drifted, support, expires_at);


--
-- Name: listings_by_template; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX listings_by_template ON public.cluster_listings USING btree (template, name) WHERE (template IS NOT NULL);


--
-- Name: listings_by_version; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX listings_by_version ON public.cluster_listings USING btree (version, name);


--
-- Name: listings_drifted; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX listings_drifted ON public.cluster_listings USING btree (name) WHERE is_drifted;


--
-- Name: listings_failed; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX listings_failed ON public.cluster_listings USING btree (name) WHERE (idle_phase = ANY (ARRAY['failed'::text, 'missing'::text]));


--
-- Name: listings_losing_support; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX listings_losing_support ON public.cluster_listings USING btree (name) WHERE (support = ANY (ARRAY['ending'::text, 'ended'::text]));


--
-- Name: listings_to_price; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX listings_to_price ON public.cluster_listings USING btree (price_due_at) WHERE (price_due_at IS NOT NULL);


--
-- Name: outbox_due; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX outbox_due ON public.outbox USING btree (endpoint, due_at);


--
-- Name: rollout_members_by_cluster; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX rollout_members_by_cluster ON public.rollout_members USING btree (cluster_id);


--
-- Name: rollout_members_by_job; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX rollout_members_by_job ON public.rollout_members USING btree (job);


--
-- Name: rollout_members_by_status; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX rollout_members_by_status ON public.rollout_members USING btree (rollout, status, wave, review_at NULLS FIRST, name);


--
-- Name: rollout_members_soaking; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX rollout_members_soaking ON public.rollout_members USING btree (rollout, wave, finished_at) WHERE ((status = 'succeeded'::text) AND (NOT soaked) AND (NOT taken_over));


--
-- Name: rollout_members_to_examine; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX rollout_members_to_examine ON public.rollout_members USING btree (rollout, wave, review_at NULLS FIRST, name) WHERE ((status = 'succeeded'::text) AND (NOT soaked) AND (NOT taken_over));


--
-- Name: rollout_tallies_by_rollout; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX rollout_tallies_by_rollout ON public.rollout_tallies USING btree (rollout);


--
-- Name: rollouts_by_next_run; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX rollouts_by_next_run ON public.rollouts USING btree (next_run_at) WHERE (next_run_at IS NOT NULL);


--
-- Name: scheduled_changes_by_cluster; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX scheduled_changes_by_cluster ON public.scheduled_changes USING btree (cluster_id);


--
-- Name: secrets_by_owner; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX secrets_by_owner ON public.secrets USING btree (owner);


--
-- Name: sessions_by_end; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX sessions_by_end ON public.sessions USING btree (ends_at);


--
-- Name: team_bills_by_team; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX team_bills_by_team ON public.team_bills USING btree (team);


--
-- Name: team_bills_to_merge; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX team_bills_to_merge ON public.team_bills USING btree (team) WHERE (NOT is_merged);


--
-- Name: team_usage_by_team; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX team_usage_by_team ON public.team_usage USING btree (team);


--
-- Name: clusters count_added_clusters; Type: TRIGGER; Schema: public; Owner: -
--

CREATE TRIGGER count_added_clusters AFTER INSERT ON public.clusters REFERENCING NEW TABLE AS affected FOR EACH STATEMENT EXECUTE FUNCTION public.count_added_or_removed_clusters();


--
-- Name: clusters count_changed_cluster; Type: TRIGGER; Schema: public; Owner: -
--

CREATE TRIGGER count_changed_cluster AFTER UPDATE OF team, spec, observed ON public.clusters FOR EACH ROW EXECUTE FUNCTION public.count_changed_cluster();


--
-- Name: clusters count_removed_clusters; Type: TRIGGER; Schema: public; Owner: -
--

CREATE TRIGGER count_removed_clusters AFTER DELETE ON public.clusters REFERENCING OLD TABLE AS affected FOR EACH STATEMENT EXECUTE FUNCTION public.count_added_or_removed_clusters();


--
-- Name: cluster_sources fence_row; Type: TRIGGER; Schema: public; Owner: -
--

CREATE TRIGGER fence_row BEFORE INSERT OR DELETE OR UPDATE ON public.cluster_sources FOR EACH ROW EXECUTE FUNCTION public.fence_row();


--
-- Name: clusters fence_row; Type: TRIGGER; Schema: public; Owner: -
--

CREATE TRIGGER fence_row BEFORE INSERT OR DELETE OR UPDATE ON public.clusters FOR EACH ROW EXECUTE FUNCTION public.fence_row();


--
-- Name: rollouts fence_row; Type: TRIGGER; Schema: public; Owner: -
--

CREATE TRIGGER fence_row BEFORE INSERT OR DELETE OR UPDATE ON public.rollouts FOR EACH ROW EXECUTE FUNCTION public.fence_row();


--
-- Name: clusters list_spec; Type: TRIGGER; Schema: public; Owner: -
--

CREATE TRIGGER list_spec AFTER INSERT OR UPDATE OF spec, team ON public.clusters FOR EACH ROW EXECUTE FUNCTION public.list_cluster();


--
-- Name: clusters list_status; Type: TRIGGER; Schema: public; Owner: -
--

CREATE TRIGGER list_status AFTER UPDATE OF idle_phase, drift_noticed, support, running_version, node_count ON public.clusters FOR EACH ROW WHEN ((((((old.idle_phase IS DISTINCT FROM new.idle_phase) OR (old.drift_noticed IS DISTINCT FROM new.drift_noticed)) OR (old.support IS DISTINCT FROM new.support)) OR (old.running_version IS DISTINCT FROM new.running_version)) OR (old.node_count IS DISTINCT FROM new.node_count))) EXECUTE FUNCTION public.list_cluster();


--
-- Name: clusters note_change; Type: TRIGGER; Schema: public; Owner: -
--

CREATE TRIGGER note_change AFTER INSERT OR DELETE OR UPDATE OF spec, generation ON public.clusters FOR EACH ROW EXECUTE FUNCTION public.note_cluster_change();


--
-- Name: clusters note_first_bill; Type: TRIGGER; Schema: public; Owner: -
--

CREATE TRIGGER note_first_bill AFTER INSERT ON public.clusters FOR EACH ROW WHEN ((new.bill IS NOT NULL)) EXECUTE FUNCTION public.note_bill();


--
-- Name: clusters note_last_bill; Type: TRIGGER; Schema: public; Owner: -
--

CREATE TRIGGER note_last_bill AFTER DELETE ON public.clusters FOR EACH ROW WHEN ((old.bill IS NOT NULL)) EXECUTE FUNCTION public.note_bill();


--
-- Name: clusters note_new_bill; Type: TRIGGER; Schema: public; Owner: -
--

CREATE TRIGGER note_new_bill AFTER UPDATE OF bill, team ON public.clusters FOR EACH ROW WHEN (((old.bill IS DISTINCT FROM new.bill) OR (old.team IS DISTINCT FROM new.team))) EXECUTE FUNCTION public.note_bill();


--
-- Name: clusters note_phase; Type: TRIGGER; Schema: public; Owner: -
--

CREATE TRIGGER note_phase AFTER UPDATE OF idle_phase ON public.clusters FOR EACH ROW WHEN ((old.idle_phase <> new.idle_phase)) EXECUTE FUNCTION public.note_cluster_change();


--
-- Name: cluster_sources refuse_outdated_replica; Type: TRIGGER; Schema: public; Owner: -
--

CREATE TRIGGER refuse_outdated_replica BEFORE INSERT OR DELETE OR UPDATE ON public.cluster_sources FOR EACH STATEMENT EXECUTE FUNCTION public.refuse_outdated_replica();


--
-- Name: clusters refuse_outdated_replica; Type: TRIGGER; Schema: public; Owner: -
--

CREATE TRIGGER refuse_outdated_replica BEFORE INSERT OR DELETE OR UPDATE ON public.clusters FOR EACH STATEMENT EXECUTE FUNCTION public.refuse_outdated_replica();


--
-- Name: jobs refuse_outdated_replica; Type: TRIGGER; Schema: public; Owner: -
--

CREATE TRIGGER refuse_outdated_replica BEFORE INSERT OR DELETE OR UPDATE ON public.jobs FOR EACH STATEMENT EXECUTE FUNCTION public.refuse_outdated_replica();


--
-- Name: rollout_members refuse_outdated_replica; Type: TRIGGER; Schema: public; Owner: -
--

CREATE TRIGGER refuse_outdated_replica BEFORE INSERT OR DELETE OR UPDATE ON public.rollout_members FOR EACH STATEMENT EXECUTE FUNCTION public.refuse_outdated_replica();


--
-- Name: rollouts refuse_outdated_replica; Type: TRIGGER; Schema: public; Owner: -
--

CREATE TRIGGER refuse_outdated_replica BEFORE INSERT OR DELETE OR UPDATE ON public.rollouts FOR EACH STATEMENT EXECUTE FUNCTION public.refuse_outdated_replica();


--
-- Name: rollout_members tally_deletes; Type: TRIGGER; Schema: public; Owner: -
--

CREATE TRIGGER tally_deletes AFTER DELETE ON public.rollout_members REFERENCING OLD TABLE AS old_rows FOR EACH STATEMENT EXECUTE FUNCTION public.tally_members();


--
-- Name: rollout_members tally_inserts; Type: TRIGGER; Schema: public; Owner: -
--

CREATE TRIGGER tally_inserts AFTER INSERT ON public.rollout_members REFERENCING NEW TABLE AS new_rows FOR EACH STATEMENT EXECUTE FUNCTION public.tally_members();


--
-- Name: rollout_members tally_updates; Type: TRIGGER; Schema: public; Owner: -
--

CREATE TRIGGER tally_updates AFTER UPDATE ON public.rollout_members REFERENCING OLD TABLE AS old_rows NEW TABLE AS new_rows FOR EACH STATEMENT EXECUTE FUNCTION public.tally_members();


--
-- Name: jobs unpark_jobs; Type: TRIGGER; Schema: public; Owner: -
--

CREATE TRIGGER unpark_jobs AFTER UPDATE OF finished_at ON public.jobs FOR EACH ROW WHEN ((new.finished_at IS NOT NULL)) EXECUTE FUNCTION public.unpark_jobs();


--
-- Name: cluster_listings cluster_listings_id_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.cluster_listings
    ADD CONSTRAINT cluster_listings_id_fkey FOREIGN KEY (id) REFERENCES public.clusters(id) ON DELETE CASCADE;


--
-- Name: group_claims group_claims_cluster_id_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.group_claims
    ADD CONSTRAINT group_claims_cluster_id_fkey FOREIGN KEY (cluster_id) REFERENCES public.clusters(id) ON DELETE CASCADE;


--
-- Name: idempotency_keys idempotency_keys_job_id_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.idempotency_keys
    ADD CONSTRAINT idempotency_keys_job_id_fkey FOREIGN KEY (job_id) REFERENCES public.jobs(id) ON DELETE CASCADE;


--
-- Name: outbox outbox_endpoint_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.outbox
    ADD CONSTRAINT outbox_endpoint_fkey FOREIGN KEY (endpoint) REFERENCES public.webhook_endpoints(name) ON DELETE CASCADE;


--
-- Name: planner_keys planner_keys_key_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.planner_keys
    ADD CONSTRAINT planner_keys_key_fkey FOREIGN KEY (key) REFERENCES public.api_keys(id) ON DELETE CASCADE;


--
-- Name: rollout_cursors rollout_cursors_rollout_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.rollout_cursors
    ADD CONSTRAINT rollout_cursors_rollout_fkey FOREIGN KEY (rollout) REFERENCES public.rollouts(id) ON DELETE CASCADE;


--
-- Name: rollout_members rollout_members_rollout_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.rollout_members
    ADD CONSTRAINT rollout_members_rollout_fkey FOREIGN KEY (rollout) REFERENCES public.rollouts(id) ON DELETE CASCADE;


--
-- Name: rollout_templates rollout_templates_name_held_version_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.rollout_templates
    ADD CONSTRAINT rollout_templates_name_held_version_fkey FOREIGN KEY (name, held_version) REFERENCES public.template_versions(name, version);


--
-- Name: rollout_templates rollout_templates_rollout_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.rollout_templates
    ADD CONSTRAINT rollout_templates_rollout_fkey FOREIGN KEY (rollout) REFERENCES public.rollouts(id) ON DELETE CASCADE;


--
-- Name: template_versions template_versions_name_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.template_versions
    ADD CONSTRAINT template_versions_name_fkey FOREIGN KEY (name) REFERENCES public.templates(name);


--
-- PostgreSQL database dump complete
--

