-- One row. Resource groups that this installation makes are tagged with its id.
CREATE TABLE installation (
    singleton boolean PRIMARY KEY DEFAULT true CHECK (singleton),
    id        uuid NOT NULL DEFAULT gen_random_uuid(),
    -- The newest stored format of any release that has run here. Older releases refuse to run.
    format    smallint NOT NULL DEFAULT 1
);
INSERT INTO installation DEFAULT VALUES;

CREATE TABLE api_keys (
    id          uuid PRIMARY KEY,
    name        text COLLATE "C" NOT NULL,
    role        text NOT NULL,
    teams       text[] NOT NULL,
    secret_hash bytea NOT NULL UNIQUE,
    created_at  timestamptz NOT NULL DEFAULT now(),
    expires_at  timestamptz
);

CREATE TABLE audit (
    id          bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    at          timestamptz NOT NULL DEFAULT now(),
    caller_id   text NOT NULL,
    caller_name text NOT NULL,
    -- The person for whom the caller said that it was acting.
    requested_by text,
    request_id  text,
    action      text NOT NULL,
    team        text,
    cluster_id  uuid,
    cluster     text,
    job_id      uuid,
    detail      jsonb NOT NULL
);
CREATE INDEX audit_by_cluster ON audit (cluster_id);
CREATE INDEX audit_by_cluster_name ON audit (cluster, id);
CREATE INDEX audit_by_time ON audit USING brin (at);

-- Replicas put their configured endpoints here, so that an event can be queued by one statement.
CREATE TABLE webhook_endpoints (
    name     text PRIMARY KEY,
    events   text[] NOT NULL,
    -- A digest of its URL, which may hold a token.
    target   bytea NOT NULL,
    disabled boolean NOT NULL DEFAULT false,
    seen_at  timestamptz NOT NULL DEFAULT now()
);

CREATE TABLE outbox (
    event    uuid NOT NULL,
    endpoint text NOT NULL REFERENCES webhook_endpoints ON DELETE CASCADE,
    -- Text, since the signature is over its exact bytes.
    body     text NOT NULL,
    attempts integer NOT NULL DEFAULT 0,
    due_at   timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (event, endpoint)
);
CREATE INDEX outbox_due ON outbox (endpoint, due_at);

CREATE TABLE clusters (
    id           uuid PRIMARY KEY,
    name         text COLLATE "C" NOT NULL CONSTRAINT cluster_name_is_unique UNIQUE,
    team         text NOT NULL,
    spec         jsonb NOT NULL,
    labels       jsonb NOT NULL GENERATED ALWAYS AS (spec -> 'labels') STORED,
    secrets      jsonb NOT NULL DEFAULT '[]',
    generation   bigint NOT NULL DEFAULT 1,
    -- The Azure resource id in lower case, so that no two records name one resource.
    resource_key text COLLATE "C" CONSTRAINT cluster_resource_is_unique UNIQUE,
    -- Set before the create is sent, or on adoption. Without it Fleetyard never touches the resource.
    owned        boolean NOT NULL DEFAULT false,
    -- What is remembered of an AKS cluster.
    aks          jsonb NOT NULL DEFAULT '{}',
    -- The cluster as Azure last showed it. It is kept when the cluster goes missing.
    observed     jsonb,
    observed_at  timestamptz,
    -- By name: the Flux configurations that Fleetyard has put in the cluster, as they were last seen.
    gitops       jsonb NOT NULL DEFAULT '{}',
    -- What is remembered of a self-managed cluster.
    self_managed jsonb NOT NULL DEFAULT '{}',
    -- Why the last look at it failed.
    problem      jsonb,
    -- One list shows all of a subscription's AKS clusters. The rest takes a visit to each.
    is_listed    boolean NOT NULL GENERATED ALWAYS AS (spec ? 'aks') STORED,
    is_visited   boolean NOT NULL GENERATED ALWAYS AS (NOT spec ? 'aks' OR spec ? 'gitops') STORED,
    visited_at   timestamptz NOT NULL DEFAULT now(),
    -- For a discovered cluster: its source's name, and a digest of how the source said to reach it.
    source       text GENERATED ALWAYS AS (spec #>> '{discovered,source}') STORED,
    route_digest text,
    -- The values of expiresAt for which the notice went out, and the delete was queued.
    expiry_noticed text,
    expiry_acted   text,
    -- The drift that was last announced.
    drift_noticed  jsonb NOT NULL DEFAULT '[]',
    -- The phase while no job is unfinished.
    idle_phase   text NOT NULL DEFAULT 'failed',
    created_at   timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX clusters_by_team ON clusters (team, name);
CREATE INDEX clusters_to_visit ON clusters (visited_at) WHERE is_visited;
CREATE INDEX clusters_by_label ON clusters USING gin (labels);
CREATE INDEX clusters_to_expire ON clusters ((spec ->> 'expiresAt') COLLATE "C") WHERE spec ? 'expiresAt';
CREATE INDEX clusters_by_source ON clusters (source) WHERE source IS NOT NULL;

-- What a selector's < and > compare. As in Kubernetes, null unless it is a number that fits 64 bits.
CREATE FUNCTION label_number(value text) RETURNS bigint IMMUTABLE LANGUAGE sql
RETURN CASE WHEN value !~ '^[0-9]+$' THEN NULL WHEN value::numeric < 9223372036854775808 THEN value::bigint END;

-- What a spec counts for against its team's maxNodes.
CREATE FUNCTION most_nodes(spec jsonb) RETURNS bigint IMMUTABLE LANGUAGE sql
RETURN (SELECT coalesce(sum(coalesce(pool #> '{autoscaling,max}', pool -> 'count')::int), 0) + (spec ? 'selfManaged')::int
        FROM jsonb_each(coalesce(spec #> '{aks,nodePools}', spec #> '{selfManaged,nodePools}')) AS pools (name, pool));

-- What Azure last showed, which is more than the spec's after a scale-down that did not finish.
CREATE FUNCTION seen_nodes(observed jsonb) RETURNS bigint IMMUTABLE LANGUAGE sql
RETURN (SELECT sum(nodes::int) FROM jsonb_array_elements(
            jsonb_path_query_array(observed, '$.properties.agentPoolProfiles[*].count ? (@ > 0)')
            || jsonb_path_query_array(observed, '$.*.sku.capacity ? (@ > 0)')) AS nodes);

CREATE TABLE cluster_sources (
    id         uuid PRIMARY KEY,
    name       text COLLATE "C" NOT NULL UNIQUE,
    spec       jsonb NOT NULL,
    secrets    jsonb NOT NULL,
    generation bigint NOT NULL DEFAULT 1,
    due_at     timestamptz NOT NULL DEFAULT now(),
    -- When the last list that succeeded began.
    listed_at  timestamptz,
    problem    jsonb,
    warnings   text[] NOT NULL DEFAULT '{}'
);

CREATE TABLE secrets (
    id         uuid PRIMARY KEY,
    owner      uuid NOT NULL,
    key_id     text NOT NULL,
    nonce      bytea NOT NULL,
    ciphertext bytea NOT NULL
);
CREATE INDEX secrets_by_owner ON secrets (owner);

CREATE TABLE group_claims (
    cluster_id uuid NOT NULL REFERENCES clusters ON DELETE CASCADE,
    group_key  text NOT NULL,
    group_id   text NOT NULL,
    -- Set by the last cluster to leave, while it deletes the group.
    closing    boolean NOT NULL DEFAULT false,
    PRIMARY KEY (cluster_id, group_key)
);
CREATE INDEX group_claims_by_group ON group_claims (group_key, closing);

CREATE TABLE jobs (
    id               uuid PRIMARY KEY,
    seq              bigint GENERATED ALWAYS AS IDENTITY UNIQUE,
    format           smallint NOT NULL,
    -- Jobs of one queue run one at a time, by seq. A cluster's queue is its id.
    queue            uuid NOT NULL,
    kind             text NOT NULL,
    subject          text NOT NULL,
    team             text NOT NULL,
    -- A reader must belong to these too. Only a rollout's own job has any.
    other_teams      text[] NOT NULL DEFAULT '{}',
    -- The name of the rollout that the job runs, or is part of.
    rollout          text,
    -- The job that submitted this one, and is woken when it ends.
    parent           uuid,
    input            jsonb NOT NULL,
    retry_of         uuid,
    status           text NOT NULL DEFAULT 'queued',
    -- Null until the job is planned.
    steps            jsonb,
    waiting_for      text,
    warnings         text[] NOT NULL DEFAULT '{}',
    error            jsonb,
    cancel_requested boolean NOT NULL DEFAULT false,
    -- When the job may next be claimed: its wake-up time or, while leased, the lease's end.
    run_at           timestamptz NOT NULL DEFAULT now(),
    leased           boolean NOT NULL DEFAULT false,
    -- Raised by every claim, and checked by every write of the holder.
    epoch            bigint NOT NULL DEFAULT 0,
    -- A wake-up that came during a lease.
    woken            boolean NOT NULL DEFAULT false,
    deadline         timestamptz,
    created_by       text NOT NULL,
    request_id       text,
    created_at       timestamptz NOT NULL DEFAULT now(),
    started_at       timestamptz,
    finished_at      timestamptz
);
CREATE INDEX jobs_due ON jobs (run_at) WHERE finished_at IS NULL;
CREATE INDEX jobs_finished ON jobs (finished_at) WHERE finished_at IS NOT NULL;
CREATE INDEX jobs_by_queue ON jobs (queue, finished_at);
CREATE INDEX jobs_in_line ON jobs (queue, seq) WHERE finished_at IS NULL;
CREATE INDEX jobs_by_subject ON jobs (subject, seq);
CREATE INDEX jobs_by_team ON jobs (team, seq);
CREATE INDEX jobs_by_rollout ON jobs (rollout, seq) WHERE rollout IS NOT NULL;

CREATE TABLE idempotency_keys (
    caller      text NOT NULL,
    key         text NOT NULL,
    fingerprint bytea NOT NULL,
    job_id      uuid NOT NULL REFERENCES jobs ON DELETE CASCADE,
    created_at  timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (caller, key)
);
CREATE INDEX idempotency_keys_by_job ON idempotency_keys (job_id);

CREATE TABLE rollouts (
    id            uuid PRIMARY KEY,
    name          text COLLATE "C" NOT NULL UNIQUE,
    teams         text[] NOT NULL,
    -- With its secrets hidden. The whole change is sealed in `secrets`.
    spec          jsonb NOT NULL,
    sealed_change uuid NOT NULL,
    -- What it sets in a cluster, such as gitops.platform.
    sets          text[] NOT NULL,
    -- On whose authority it changes clusters, and what they confirmed.
    mandate       jsonb NOT NULL,
    -- It touches a locked configuration, so only admins steer it or take over from it.
    for_admins    boolean NOT NULL DEFAULT false,
    phase         text NOT NULL DEFAULT 'running',
    reason        text,
    rolls_back    boolean NOT NULL DEFAULT false,
    -- The last wave after which it has paused.
    paused_after  integer NOT NULL DEFAULT -1,
    job           uuid NOT NULL,
    created_at    timestamptz NOT NULL DEFAULT clock_timestamp()
);

CREATE TABLE rollout_members (
    rollout     uuid NOT NULL REFERENCES rollouts ON DELETE CASCADE,
    name        text COLLATE "C" NOT NULL,
    cluster_id  uuid NOT NULL,
    wave        integer,
    status      text NOT NULL,
    reason      text,
    job         uuid,
    finished_at timestamptz,
    -- How the cluster stood when it was last matched. Null once it has stopped matching.
    mark        text,
    -- A newer rollout has it.
    taken_over  boolean NOT NULL DEFAULT false,
    -- The configurations before the change, sealed, and after it.
    earlier     uuid,
    later       jsonb,
    -- Configurations that were non-compliant already.
    ailing      text[] NOT NULL DEFAULT '{}',
    -- The look that ends its soak.
    look        uuid,
    soaked      boolean NOT NULL DEFAULT false,
    PRIMARY KEY (rollout, name)
);
CREATE INDEX rollout_members_by_job ON rollout_members (job);
CREATE INDEX rollout_members_by_cluster ON rollout_members (cluster_id);

-- The tables below are unlogged: they are written on every Azure call, and a database crash that
-- empties them costs only some pacing, which Azure's headers and the waiting jobs restore.

-- A token bucket a row, as the time at which it will be full again.
CREATE UNLOGGED TABLE azure_budget (
    bucket        text PRIMARY KEY,
    full_at       timestamptz NOT NULL,
    blocked_until timestamptz NOT NULL DEFAULT now()
);

CREATE UNLOGGED TABLE azure_watches (
    resource_key text PRIMARY KEY,
    subscription uuid NOT NULL,
    watcher      uuid NOT NULL,
    since        timestamptz NOT NULL DEFAULT now(),
    -- Before this, only a failure could end the operation.
    ripe_at      timestamptz NOT NULL,
    renewed_at   timestamptz NOT NULL DEFAULT now(),
    sighting     text,
    -- The resource as JSON text, once it is at rest.
    resource     text,
    seen_at      timestamptz
);
CREATE INDEX azure_watches_by_subscription ON azure_watches (subscription);

CREATE UNLOGGED TABLE azure_sweeps (
    subscription uuid PRIMARY KEY,
    due_at       timestamptz NOT NULL,
    pages        integer NOT NULL DEFAULT 1
);

CREATE UNLOGGED TABLE observations (
    subscription uuid PRIMARY KEY,
    due_at       timestamptz NOT NULL
);
