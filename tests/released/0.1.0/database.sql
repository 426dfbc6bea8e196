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
-- Name: label_number(text); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.label_number(value text) RETURNS bigint
    LANGUAGE sql IMMUTABLE
    RETURN CASE WHEN (value !~ '^[0-9]+$'::text) THEN NULL::bigint WHEN ((value)::numeric < '9223372036854775808'::numeric) THEN (value)::bigint ELSE NULL::bigint END;


--
-- Name: most_nodes(jsonb); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.most_nodes(spec jsonb) RETURNS bigint
    LANGUAGE sql IMMUTABLE
    RETURN (SELECT (COALESCE(sum((COALESCE((pools.pool #> '{autoscaling,max}'::text[]), (pools.pool -> 'count'::text)))::integer), (0)::bigint) + ((most_nodes.spec ? 'selfManaged'::text))::integer) FROM jsonb_each(COALESCE((most_nodes.spec #> '{aks,nodePools}'::text[]), (most_nodes.spec #> '{selfManaged,nodePools}'::text[]))) pools(name, pool));


--
-- Name: seen_nodes(jsonb); Type: FUNCTION; Schema: public; Owner: -
--

CREATE FUNCTION public.seen_nodes(observed jsonb) RETURNS bigint
    LANGUAGE sql IMMUTABLE
    RETURN (SELECT sum((nodes.value)::integer) AS sum FROM jsonb_array_elements((jsonb_path_query_array(seen_nodes.observed, '$."properties"."agentPoolProfiles"[*]."count"?(@ > 0)'::jsonpath) || jsonb_path_query_array(seen_nodes.observed, '$.*."sku"."capacity"?(@ > 0)'::jsonpath))) nodes(value));


SET default_tablespace = '';

SET default_table_access_method = heap;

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
    warnings text[] DEFAULT '{}'::text[] NOT NULL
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
    created_at timestamp with time zone DEFAULT now() NOT NULL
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
    finished_at timestamp with time zone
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
    soaked boolean DEFAULT false NOT NULL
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
    created_at timestamp with time zone DEFAULT clock_timestamp() NOT NULL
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
1	initial	2026-12-26 10:33:51.438923+00	t	\\xa441a3536846a2fbfa840bafc1fee5f0286f7616d3a9736d58a11ea0ab463f333f1392c30fdedc32d4f60fdb36db3016	159296740
\.


--
-- Data for Name: api_keys; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.api_keys (id, name, role, teams, secret_hash, created_at, expires_at) FROM stdin;
01a2b1e9-fd02-75c8-b0e1-4ea9dc24b15a	admin	admin	{*}	\\xc2da64fdc374459146ee6089a0237b803056e27e76883de834303f0bede99754	2026-12-26 10:33:51.618276+00	\N
\.


--
-- Data for Name: audit; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.audit (id, at, caller_id, caller_name, requested_by, request_id, action, team, cluster_id, cluster, job_id, detail) FROM stdin;
1	2026-12-26 10:33:51.618276+00	test	test	\N	\N	apiKey.create	\N	\N	\N	\N	{"id": "01a2b1e9-fd02-75c8-b0e1-4ea9dc24b15a", "name": "admin", "role": "admin", "teams": ["*"], "createdAt": "2026-12-26T10:33:51.618Z", "expiresAt": null}
2	2026-12-26 10:33:52.400677+00	key:01a2b1e9-fd02-75c8-b0e1-4ea9dc24b15a	admin	\N	4650c95a-3edd-4c8f-8d11-5bed594387b7	cluster.create	default	01a2b1ea-0013-75c7-a89d-b0c67ccba4ed	staging-1	01a2b1ea-001e-7761-ba60-f1663bc0d433	{"spec": {"aks": {"tags": {}, "network": {"plugin": "azure", "podCidr": "10.244.0.0/16", "pluginMode": "overlay", "serviceCidr": "10.0.0.0/16", "dnsServiceIp": "10.0.0.10"}, "location": "westeurope", "nodePools": {"system": {"mode": "system", "count": 3, "vmSize": "Standard_D4s_v5"}}, "resourceGroup": "staging-1", "subscriptionId": "11111111-1111-1111-1111-111111111111"}, "name": "staging-1", "team": "default", "gitops": {"platform": {"git": {"ref": {"branch": "main"}, "url": "https://git.example.com/staging-1", "timeout": "10m", "interval": "10m"}, "scope": "cluster", "locked": false, "backend": "azure", "suspend": false, "namespace": "flux-system", "readyTimeout": "10m", "kustomizations": {"apps": {"path": "./apps", "wait": true, "force": false, "prune": false, "timeout": "10m", "interval": "10m", "dependsOn": ["infra"]}, "infra": {"path": "./infra", "wait": true, "force": false, "prune": true, "timeout": "10m", "interval": "10m"}}}}, "labels": {"env": "staging"}, "deletionProtection": false}, "changed": []}
3	2026-12-26 10:33:52.399782+00	key:01a2b1e9-fd02-75c8-b0e1-4ea9dc24b15a	admin	\N	b63f238d-5efa-425e-82a9-b8555d9bf487	cluster.create	default	01a2b1ea-0011-758b-ba81-8e0e06c8b0f2	deleting	01a2b1ea-0017-7271-9884-aa441b345a89	{"spec": {"aks": {"tags": {}, "network": {"plugin": "azure", "podCidr": "10.244.0.0/16", "pluginMode": "overlay", "serviceCidr": "10.0.0.0/16", "dnsServiceIp": "10.0.0.10"}, "location": "westeurope", "nodePools": {"system": {"mode": "system", "count": 3, "vmSize": "Standard_D4s_v5"}}, "resourceGroup": "deleting", "subscriptionId": "11111111-1111-1111-1111-111111111111"}, "name": "deleting", "team": "default", "labels": {}, "deletionProtection": false}, "changed": []}
4	2026-12-26 10:33:52.418569+00	key:01a2b1e9-fd02-75c8-b0e1-4ea9dc24b15a	admin	\N	616880c8-9f1e-4dea-b43d-a68b136e8285	cluster.create	default	01a2b1ea-0023-7459-98e9-87b50f453199	stopped	01a2b1ea-002f-7238-aeea-0b119d5842c3	{"spec": {"aks": {"tags": {}, "network": {"plugin": "azure", "podCidr": "10.244.0.0/16", "pluginMode": "overlay", "serviceCidr": "10.0.0.0/16", "dnsServiceIp": "10.0.0.10"}, "location": "westeurope", "nodePools": {"system": {"mode": "system", "count": 3, "vmSize": "Standard_D4s_v5"}}, "resourceGroup": "stopped", "subscriptionId": "11111111-1111-1111-1111-111111111111"}, "name": "stopped", "team": "default", "labels": {}, "deletionProtection": false}, "changed": []}
5	2026-12-26 10:33:52.385535+00	key:01a2b1e9-fd02-75c8-b0e1-4ea9dc24b15a	admin	\N	253c7935-6f5e-48c3-84b5-5c33acbcd201	cluster.create	default	01a2b1ea-0006-7111-9d67-8f1f5fbb7f69	replacing	01a2b1ea-000d-7023-bbaf-6dcc3c3c1521	{"spec": {"aks": {"tags": {}, "network": {"plugin": "azure", "podCidr": "10.244.0.0/16", "pluginMode": "overlay", "serviceCidr": "10.0.0.0/16", "dnsServiceIp": "10.0.0.10"}, "location": "westeurope", "nodePools": {"system": {"mode": "system", "count": 3, "vmSize": "Standard_D4s_v5"}}, "resourceGroup": "replacing", "subscriptionId": "11111111-1111-1111-1111-111111111111"}, "name": "replacing", "team": "default", "labels": {}, "deletionProtection": false}, "changed": []}
6	2026-12-26 10:33:52.380661+00	key:01a2b1e9-fd02-75c8-b0e1-4ea9dc24b15a	admin	\N	94b82105-74a5-4a76-bcb4-bf52b78aed2c	cluster.create	default	01a2b1e9-fffe-7518-9677-106e6fc57c01	upgrading	01a2b1ea-0009-74e9-bdf3-960a396d2493	{"spec": {"aks": {"tags": {}, "network": {"plugin": "azure", "podCidr": "10.244.0.0/16", "pluginMode": "overlay", "serviceCidr": "10.0.0.0/16", "dnsServiceIp": "10.0.0.10"}, "location": "westeurope", "nodePools": {"system": {"mode": "system", "count": 3, "vmSize": "Standard_D4s_v5"}}, "resourceGroup": "upgrading", "subscriptionId": "11111111-1111-1111-1111-111111111111"}, "name": "upgrading", "team": "default", "labels": {}, "deletionProtection": false}, "changed": []}
7	2026-12-26 10:33:52.451926+00	key:01a2b1e9-fd02-75c8-b0e1-4ea9dc24b15a	admin	\N	2268a473-b2da-4b3f-a517-b0200432dae9	cluster.create	payments	01a2b1ea-0045-7667-bf4b-1041741c9ec1	private	01a2b1ea-0062-739a-9748-0b7b0cc481d0	{"spec": {"aks": {"tags": {}, "tier": "standard", "entra": {"enabled": true, "azureRbac": true}, "network": {"plugin": "azure", "policy": "cilium", "podCidr": "10.244.0.0/16", "subnetId": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/spoke/providers/Microsoft.Network/virtualNetworks/spoke/subnets/routed", "dataplane": "cilium", "pluginMode": "overlay", "serviceCidr": "10.2.0.0/16", "dnsServiceIp": "10.2.0.10", "outboundType": "userDefinedRouting"}, "location": "westeurope", "apiServer": {"private": true, "privateDnsZoneId": "/subscriptions/22222222-2222-2222-2222-222222222222/resourceGroups/hub/providers/Microsoft.Network/privateDnsZones/privatelink.westeurope.azmk8s.io"}, "nodePools": {"work": {"mode": "user", "zones": ["1", "2", "3"], "vmSize": "Standard_D4s_v5", "maxSurge": "33%", "autoscaling": {"max": 20, "min": 3}}, "batch": {"mode": "user", "vmSize": "Standard_D4s_v5", "priority": "spot", "autoscaling": {"max": 50, "min": 0}}, "system": {"mode": "system", "count": 3, "zones": ["1", "2", "3"], "taints": ["CriticalAddonsOnly=true:NoSchedule"], "vmSize": "Standard_D4s_v5"}}, "monitoring": {"enabled": true, "workspaceId": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/DefaultResourceGroup-WEU/providers/Microsoft.OperationalInsights/workspaces/DefaultWorkspace-11111111-1111-1111-1111-111111111111-WEU"}, "oidcIssuer": true, "resourceGroup": "payments", "subscriptionId": "11111111-1111-1111-1111-111111111111", "upgradeChannel": "patch", "workloadIdentity": true}, "name": "private", "team": "payments", "labels": {}, "expiresAt": "2999-01-01T00:00:00.000Z", "deletionProtection": false}, "changed": []}
8	2026-12-26 10:33:52.499087+00	key:01a2b1e9-fd02-75c8-b0e1-4ea9dc24b15a	admin	\N	f9bd7d9b-3713-447b-b179-d24a97fc322a	cluster.create	default	01a2b1ea-00b6-745c-8b1f-16f2e61f4270	prod-1	01a2b1ea-012d-7204-bbdd-00fa3f060c86	{"spec": {"aks": {"tags": {}, "network": {"plugin": "azure", "podCidr": "10.244.0.0/16", "pluginMode": "overlay", "serviceCidr": "10.0.0.0/16", "dnsServiceIp": "10.0.0.10"}, "location": "westeurope", "nodePools": {"system": {"mode": "system", "count": 3, "vmSize": "Standard_D4s_v5"}}, "resourceGroup": "prod-1", "subscriptionId": "11111111-1111-1111-1111-111111111111"}, "name": "prod-1", "team": "default", "gitops": {"platform": {"git": {"ref": {"branch": "main"}, "url": "https://git.example.com/prod-1", "timeout": "10m", "interval": "10m"}, "scope": "cluster", "locked": false, "backend": "azure", "suspend": false, "namespace": "flux-system", "readyTimeout": "10m", "kustomizations": {"apps": {"path": "./apps", "wait": true, "force": false, "prune": false, "timeout": "10m", "interval": "10m", "dependsOn": ["infra"]}, "infra": {"path": "./infra", "wait": true, "force": false, "prune": true, "timeout": "10m", "interval": "10m"}}}}, "labels": {"env": "prod"}, "deletionProtection": false}, "changed": []}
9	2026-12-26 10:33:52.586113+00	key:01a2b1e9-fd02-75c8-b0e1-4ea9dc24b15a	admin	\N	dda737fc-be38-4aba-9e98-487064de83e0	cluster.adopt	default	01a2b1ea-00cc-71df-bd01-ba71d5e10b94	adopted	01a2b1ea-00d2-77f2-b0c1-0735f34a58e8	{"spec": {"name": "adopted", "team": "default", "adopt": {"resourceId": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/adopted/providers/Microsoft.ContainerService/managedClusters/adopted"}, "labels": {}, "deletionProtection": false}, "changed": []}
10	2026-12-26 10:33:52.469368+00	key:01a2b1e9-fd02-75c8-b0e1-4ea9dc24b15a	admin	\N	3d99ec52-8c15-4d95-8356-16c27f764032	cluster.create	default	01a2b1ea-0056-7220-a341-098f957bb5c5	arc	01a2b1ea-0144-75c4-8e04-101958a1ed3a	{"spec": {"name": "arc", "team": "default", "gitops": {"platform": {"git": {"ref": {"branch": "main"}, "url": "https://git.example.com/platform", "timeout": "10m", "httpsKey": "(set)", "interval": "10m", "httpsUser": "ci"}, "scope": "cluster", "locked": false, "backend": "azure", "suspend": false, "namespace": "flux-system", "readyTimeout": "10m", "kustomizations": {"apps": {"path": "./apps", "wait": true, "force": false, "prune": false, "timeout": "10m", "interval": "10m", "dependsOn": ["infra"]}, "infra": {"path": "./infra", "wait": true, "force": false, "prune": true, "timeout": "10m", "interval": "10m"}}}}, "labels": {}, "external": {"arcResourceId": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/arc/providers/Microsoft.Kubernetes/connectedClusters/arc"}, "deletionProtection": false}, "changed": []}
11	2026-12-26 10:33:52.498974+00	key:01a2b1e9-fd02-75c8-b0e1-4ea9dc24b15a	admin	\N	b0c2ff9a-b561-47aa-af55-a39be6651dfd	cluster.create	default	01a2b1ea-00a9-74c9-a162-d9b5426c4ef4	own	01a2b1ea-0131-758a-9f5a-529e26dbf949	{"spec": {"name": "own", "team": "default", "labels": {}, "selfManaged": {"tags": {"cost-center": "42"}, "linux": {"adminUsername": "azureuser", "sshPublicKeys": ["ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAECAwQFBgcICQoLDA0ODxAREhMUFRYXGBkaGxwdHh8g"]}, "network": {"cidr": "10.0.0.0/16", "podCidr": "10.244.0.0/16", "subnets": {"nodes": {"cidr": "10.0.0.0/20", "type": "private"}}, "serviceCidr": "10.96.0.0/16"}, "location": "westeurope", "apiServer": {"allowedCidrs": ["203.0.113.0/24"], "loadBalancer": {"type": "public"}}, "nodePools": {"work": {"count": 2, "subnet": "nodes", "vmSize": "Standard_D4s_v5", "osDiskSizeGb": 128}}, "controlPlane": {"subnet": "nodes", "vmSize": "Standard_D4s_v5", "osDiskSizeGb": 128}, "resourceGroup": "own", "subscriptionId": "11111111-1111-1111-1111-111111111111", "kubernetesVersion": "1.34.3"}, "deletionProtection": false}, "changed": []}
12	2026-12-26 10:33:52.543155+00	key:01a2b1e9-fd02-75c8-b0e1-4ea9dc24b15a	admin	\N	8ae5d76c-5900-4c9b-a7b6-2977b8cbc095	cluster.create	default	01a2b1ea-00df-704f-85a4-6f35ab297d39	external	01a2b1ea-0174-71b0-8ac8-014efc5c75b5	{"spec": {"name": "external", "team": "default", "gitops": {"platform": {"git": {"ref": {"branch": "main"}, "url": "https://git.example.com/platform", "timeout": "10m", "httpsKey": "(set)", "interval": "10m", "httpsUser": "ci"}, "scope": "cluster", "locked": false, "backend": "native", "suspend": false, "namespace": "flux-system", "readyTimeout": "10m", "kustomizations": {"apps": {"path": "./apps", "wait": true, "force": false, "prune": false, "timeout": "10m", "interval": "10m", "dependsOn": ["infra"]}, "infra": {"path": "./infra", "wait": true, "force": false, "prune": true, "timeout": "10m", "interval": "10m"}}}}, "labels": {}, "external": {"kubeconfig": "(set)"}, "deletionProtection": false}, "changed": []}
13	2026-12-26 10:33:56.420413+00	key:01a2b1e9-fd02-75c8-b0e1-4ea9dc24b15a	admin	\N	da961583-6137-43f1-b4e9-17319210cae4	cluster.stop	default	01a2b1ea-0023-7459-98e9-87b50f453199	stopped	01a2b1ea-0fc9-7267-bcff-8b5932efc76c	{"task": "stop", "canceled": []}
14	2026-12-26 10:33:56.79166+00	key:01a2b1e9-fd02-75c8-b0e1-4ea9dc24b15a	admin	\N	fc643b93-2233-4372-8145-6f910efb0383	clusterSource.put	\N	\N	\N	\N	{"name": "gke", "team": "platform", "configConnector": {"selector": {}, "namespace": "config-control", "kubeconfig": "(set)"}}
16	2026-12-26 10:33:57.109729+00	key:01a2b1e9-fd02-75c8-b0e1-4ea9dc24b15a	admin	\N	8265061e-6a0c-463d-9c6a-2dc02fabbcfa	cluster.create	default	01a2b1ea-1276-74b8-8a3d-a1c164e6852e	failed	01a2b1ea-127a-70cf-bbcb-50f136ea5884	{"spec": {"aks": {"tags": {}, "network": {"plugin": "azure", "podCidr": "10.244.0.0/16", "pluginMode": "overlay", "serviceCidr": "10.0.0.0/16", "dnsServiceIp": "10.0.0.10"}, "location": "westeurope", "nodePools": {"system": {"mode": "system", "count": 3, "vmSize": "Standard_D4s_v5"}}, "resourceGroup": "failed", "subscriptionId": "11111111-1111-1111-1111-111111111111"}, "name": "failed", "team": "default", "labels": {}, "deletionProtection": false}, "changed": []}
17	2026-12-26 10:33:58.056013+00	key:01a2b1e9-fd02-75c8-b0e1-4ea9dc24b15a	admin	\N	2bc32a20-4054-4833-8a47-0bc8caadf7f5	rollout.start	\N	\N	\N	01a2b1ea-1658-7646-95dd-5d5e8f96cba5	{"spec": {"name": "rotation", "teams": ["*"], "waves": [{"name": "staging", "soak": null, "selector": "env=staging", "pauseAfter": true, "maxConcurrent": null}, {"name": "rest", "soak": null, "selector": {}, "pauseAfter": false, "maxConcurrent": null}], "change": {"gitopsPatch": {"platform": {"git": {"httpsKey": "(set)", "httpsUser": "ci"}}}}, "follow": false, "selector": "env", "maxFailures": 0}, "rollout": "rotation"}
19	2026-12-26 10:33:58.557595+00	key:01a2b1e9-fd02-75c8-b0e1-4ea9dc24b15a	admin	\N	684f2bfc-301e-45fa-8c3c-e3c0d834a188	cluster.update	default	01a2b1e9-fffe-7518-9677-106e6fc57c01	upgrading	01a2b1ea-1833-750d-b6e6-559ec0916a93	{"spec": {"aks": {"tags": {}, "network": {"plugin": "azure", "podCidr": "10.244.0.0/16", "pluginMode": "overlay", "serviceCidr": "10.0.0.0/16", "dnsServiceIp": "10.0.0.10"}, "location": "westeurope", "nodePools": {"system": {"mode": "system", "count": 3, "vmSize": "Standard_D4s_v5"}}, "resourceGroup": "upgrading", "subscriptionId": "11111111-1111-1111-1111-111111111111", "kubernetesVersion": "1.35"}, "name": "upgrading", "team": "default", "labels": {}, "deletionProtection": false}, "changed": [["aks", "kubernetesVersion"]]}
21	2026-12-26 10:33:58.813215+00	key:01a2b1e9-fd02-75c8-b0e1-4ea9dc24b15a	admin	\N	738b0b92-fbd6-4b74-9b4b-d306c9d7759f	cluster.create	default	01a2b1ea-191e-7347-81f0-757a2b423d26	creating	01a2b1ea-1925-74f3-8dfd-89a99060c526	{"spec": {"aks": {"tags": {}, "network": {"plugin": "azure", "podCidr": "10.244.0.0/16", "pluginMode": "overlay", "serviceCidr": "10.0.0.0/16", "dnsServiceIp": "10.0.0.10"}, "location": "westeurope", "nodePools": {"system": {"mode": "system", "count": 3, "vmSize": "Standard_D4s_v5"}}, "resourceGroup": "creating", "subscriptionId": "11111111-1111-1111-1111-111111111111"}, "name": "creating", "team": "default", "gitops": {"platform": {"git": {"ref": {"branch": "main"}, "url": "https://git.example.com/creating", "timeout": "10m", "interval": "10m"}, "scope": "cluster", "locked": false, "backend": "azure", "suspend": false, "namespace": "flux-system", "readyTimeout": "10m", "kustomizations": {"apps": {"path": "./apps", "wait": true, "force": false, "prune": false, "timeout": "10m", "interval": "10m", "dependsOn": ["infra"]}, "infra": {"path": "./infra", "wait": true, "force": false, "prune": true, "timeout": "10m", "interval": "10m"}}}}, "labels": {"env": "creating"}, "deletionProtection": false}, "changed": []}
15	2026-12-26 10:33:56.928807+00	source gke	source gke	\N	\N	cluster.discover	platform	cb6df6d5-7935-8102-9510-8111b9324791	found.gke	\N	{"spec": {"name": "found.gke", "team": "platform", "labels": {"cloud": "google"}, "discovered": {"name": "found", "source": "gke", "namespace": "config-control"}, "deletionProtection": false}}
22	2026-12-26 10:33:59.275933+00	key:01a2b1e9-fd02-75c8-b0e1-4ea9dc24b15a	admin	\N	0ee29ffe-717a-4905-a9f1-05dfc79c6644	cluster.update	default	01a2b1ea-0006-7111-9d67-8f1f5fbb7f69	replacing	01a2b1ea-1b05-7488-a82b-4f724c1b1ea5	{"spec": {"aks": {"tags": {}, "network": {"plugin": "azure", "podCidr": "10.244.0.0/16", "pluginMode": "overlay", "serviceCidr": "10.0.0.0/16", "dnsServiceIp": "10.0.0.10"}, "location": "westeurope", "nodePools": {"system": {"mode": "system", "count": 3, "vmSize": "Standard_D8s_v5"}}, "resourceGroup": "replacing", "subscriptionId": "11111111-1111-1111-1111-111111111111", "kubernetesVersion": "1.33"}, "name": "replacing", "team": "default", "labels": {}, "deletionProtection": false}, "changed": [["aks", "nodePools", "system", "vmSize"]]}
18	2026-12-26 10:33:58.150505+00	key:01a2b1e9-fd02-75c8-b0e1-4ea9dc24b15a	admin	\N	2bc32a20-4054-4833-8a47-0bc8caadf7f5	gitops.apply	default	01a2b1ea-0013-75c7-a89d-b0c67ccba4ed	staging-1	01a2b1ea-16b8-74f5-9dcc-c10ef6bc6123	{"changed": [["gitops", "platform", "git", "httpsKey"], ["gitops", "platform", "git", "httpsUser"]], "rollout": "rotation"}
20	2026-12-26 10:33:58.729984+00	key:01a2b1e9-fd02-75c8-b0e1-4ea9dc24b15a	admin	\N	91d1b262-30df-4525-b963-407e942f269a	cluster.update	default	01a2b1e9-fffe-7518-9677-106e6fc57c01	upgrading	01a2b1ea-18df-7079-af50-0b589c04bf84	{"spec": {"aks": {"tags": {"queued": "behind"}, "network": {"plugin": "azure", "podCidr": "10.244.0.0/16", "pluginMode": "overlay", "serviceCidr": "10.0.0.0/16", "dnsServiceIp": "10.0.0.10"}, "location": "westeurope", "nodePools": {"system": {"mode": "system", "count": 3, "vmSize": "Standard_D4s_v5"}}, "resourceGroup": "upgrading", "subscriptionId": "11111111-1111-1111-1111-111111111111", "kubernetesVersion": "1.35"}, "name": "upgrading", "team": "default", "labels": {}, "deletionProtection": false}, "changed": [["aks", "tags", "queued"]]}
23	2026-12-26 10:33:59.892745+00	key:01a2b1e9-fd02-75c8-b0e1-4ea9dc24b15a	admin	\N	7ae6f30d-13b3-416d-bc98-7ff0e1106664	cluster.delete	default	01a2b1ea-0011-758b-ba81-8e0e06c8b0f2	deleting	01a2b1ea-1d57-73df-b738-265d18b98e4e	{"task": "delete", "canceled": []}
27	2026-12-26 10:34:03.245266+00	key:01a2b1e9-fd02-75c8-b0e1-4ea9dc24b15a	admin	\N	f610b74f-3f13-40c9-8574-9c0b586f9665	cluster.create	default	01a2b1ea-2a6e-7005-bf49-69da7413e689	in-doubt	01a2b1ea-2a71-77c3-8ebd-f31f60b0d993	{"spec": {"aks": {"tags": {}, "network": {"plugin": "azure", "podCidr": "10.244.0.0/16", "pluginMode": "overlay", "serviceCidr": "10.0.0.0/16", "dnsServiceIp": "10.0.0.10"}, "location": "westeurope", "nodePools": {"system": {"mode": "system", "count": 3, "vmSize": "Standard_D4s_v5"}}, "resourceGroup": "in-doubt", "subscriptionId": "11111111-1111-1111-1111-111111111111"}, "name": "in-doubt", "team": "default", "labels": {}, "deletionProtection": false}, "changed": []}
24	2026-12-26 10:34:00.152362+00	key:01a2b1e9-fd02-75c8-b0e1-4ea9dc24b15a	admin	\N	03ac2b87-48a0-4390-a6ba-0c2a4e6a4953	cluster.update	default	01a2b1ea-00a9-74c9-a162-d9b5426c4ef4	own	01a2b1ea-1ea2-702f-9540-85a62d20d711	{"spec": {"name": "own", "team": "default", "labels": {}, "selfManaged": {"tags": {"cost-center": "42"}, "linux": {"adminUsername": "azureuser", "sshPublicKeys": ["ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAECAwQFBgcICQoLDA0ODxAREhMUFRYXGBkaGxwdHh8g"]}, "network": {"cidr": "10.0.0.0/16", "podCidr": "10.244.0.0/16", "subnets": {"nodes": {"cidr": "10.0.0.0/20", "type": "private"}}, "serviceCidr": "10.96.0.0/16"}, "location": "westeurope", "apiServer": {"allowedCidrs": ["203.0.113.0/24"], "loadBalancer": {"type": "public"}}, "nodePools": {"work": {"count": 1, "subnet": "nodes", "vmSize": "Standard_D4s_v5", "osDiskSizeGb": 128}}, "controlPlane": {"subnet": "nodes", "vmSize": "Standard_D4s_v5", "osDiskSizeGb": 128}, "resourceGroup": "own", "subscriptionId": "11111111-1111-1111-1111-111111111111", "kubernetesVersion": "1.34.3"}, "deletionProtection": false}, "changed": [["selfManaged", "nodePools", "work", "count"]]}
25	2026-12-26 10:34:00.70309+00	key:01a2b1e9-fd02-75c8-b0e1-4ea9dc24b15a	admin	\N	80e9788e-8846-4c1e-ba32-96963a58490f	cluster.create	default	01a2b1ea-2081-7026-9c15-36445d65ff13	booting	01a2b1ea-2089-7699-85c6-e23ab9bd3dfc	{"spec": {"name": "booting", "team": "default", "labels": {}, "selfManaged": {"tags": {}, "linux": {"adminUsername": "azureuser", "sshPublicKeys": ["ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAECAwQFBgcICQoLDA0ODxAREhMUFRYXGBkaGxwdHh8g"]}, "network": {"cidr": "10.0.0.0/16", "podCidr": "10.244.0.0/16", "subnets": {"nodes": {"cidr": "10.0.0.0/20", "type": "private"}}, "serviceCidr": "10.96.0.0/16"}, "location": "westeurope", "apiServer": {"allowedCidrs": ["203.0.113.0/24"], "loadBalancer": {"type": "public"}}, "nodePools": {"work": {"count": 2, "subnet": "nodes", "vmSize": "Standard_D4s_v5", "osDiskSizeGb": 128}}, "controlPlane": {"subnet": "nodes", "vmSize": "Standard_D4s_v5", "osDiskSizeGb": 128}, "resourceGroup": "booting", "subscriptionId": "11111111-1111-1111-1111-111111111111", "kubernetesVersion": "1.34.3"}, "deletionProtection": false}, "changed": []}
26	2026-12-26 10:34:02.534816+00	key:01a2b1e9-fd02-75c8-b0e1-4ea9dc24b15a	admin	\N	d5934a38-eb98-412e-a977-a46d31e7bd7f	gitops.apply	default	01a2b1ea-00df-704f-85a4-6f35ab297d39	external	01a2b1ea-27c3-72dc-b101-f6456e2cd4ea	{"path": "gitops.platform", "spec": {"git": {"ref": {"branch": "next"}, "url": "https://git.example.com/platform", "timeout": "10m", "httpsKey": "(set)", "interval": "10m", "httpsUser": "ci"}, "scope": "cluster", "locked": false, "backend": "native", "suspend": false, "namespace": "flux-system", "readyTimeout": "10m", "kustomizations": {"apps": {"path": "./apps", "wait": true, "force": false, "prune": false, "timeout": "10m", "interval": "10m", "dependsOn": ["infra"]}, "infra": {"path": "./infra", "wait": true, "force": false, "prune": true, "timeout": "10m", "interval": "10m"}}}, "changed": [["gitops", "platform", "git", "ref", "branch"]]}
\.


--
-- Data for Name: azure_budget; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.azure_budget (bucket, full_at, blocked_until) FROM stdin;
get /subscriptions/11111111-1111-1111-1111-111111111111/resourcegroups/payments/providers/microsoft.containerservice/managedclusters/private	2026-12-26 10:33:54.732092+00	2026-12-26 10:33:52.859108+00
writes 11111111-1111-1111-1111-111111111111	2026-12-26 10:34:03.514965+00	2026-12-26 10:33:53.204039+00
put /subscriptions/11111111-1111-1111-1111-111111111111/resourcegroups/creating/providers/microsoft.containerservice/managedclusters/creating	2026-12-26 10:33:59.14516+00	2026-12-26 10:33:59.07016+00
put /subscriptions/11111111-1111-1111-1111-111111111111/resourcegroups/deleting/providers/microsoft.containerservice/managedclusters/deleting	2026-12-26 10:33:53.523152+00	2026-12-26 10:33:53.448152+00
get /subscriptions/11111111-1111-1111-1111-111111111111/resourcegroups/in-doubt/providers/microsoft.containerservice/managedclusters/in-doubt	2026-12-26 10:34:03.535947+00	2026-12-26 10:34:03.303325+00
put /subscriptions/11111111-1111-1111-1111-111111111111/resourcegroups/prod-1/providers/microsoft.containerservice/managedclusters/prod-1	2026-12-26 10:33:53.554862+00	2026-12-26 10:33:53.479862+00
get /subscriptions/11111111-1111-1111-1111-111111111111/resourcegroups/stopped/providers/microsoft.containerservice/managedclusters/stopped	2026-12-26 10:33:56.656706+00	2026-12-26 10:33:52.935307+00
get /subscriptions/11111111-1111-1111-1111-111111111111/resourcegroups/prod-1/providers/microsoft.containerservice/managedclusters/prod-1	2026-12-26 10:33:53.484287+00	2026-12-26 10:33:52.969756+00
put /subscriptions/11111111-1111-1111-1111-111111111111/resourcegroups/upgrading/providers/microsoft.containerservice/managedclusters/upgrading	2026-12-26 10:33:58.717214+00	2026-12-26 10:33:53.420347+00
put /subscriptions/11111111-1111-1111-1111-111111111111/resourcegroups/replacing/providers/microsoft.containerservice/managedclusters/replacing	2026-12-26 10:33:53.605326+00	2026-12-26 10:33:53.530326+00
get /subscriptions/11111111-1111-1111-1111-111111111111/resourcegroups/upgrading/providers/microsoft.containerservice/managedclusters/upgrading	2026-12-26 10:33:58.644741+00	2026-12-26 10:33:52.779419+00
put /subscriptions/11111111-1111-1111-1111-111111111111/resourcegroups/stopped/providers/microsoft.containerservice/managedclusters/stopped	2026-12-26 10:33:53.645911+00	2026-12-26 10:33:53.570911+00
get /subscriptions/11111111-1111-1111-1111-111111111111/resourcegroups/creating/providers/microsoft.containerservice/managedclusters/creating	2026-12-26 10:33:59.073887+00	2026-12-26 10:33:58.950983+00
other 11111111-1111-1111-1111-111111111111	2026-12-26 10:34:03.323364+00	2026-12-26 10:33:52.783836+00
put /subscriptions/11111111-1111-1111-1111-111111111111/resourcegroups/failed/providers/microsoft.containerservice/managedclusters/failed	2026-12-26 10:33:57.365271+00	2026-12-26 10:33:57.290271+00
writes 22222222-2222-2222-2222-222222222222	2026-12-26 10:33:53.821199+00	2026-12-26 10:33:53.821074+00
reads 22222222-2222-2222-2222-222222222222	2026-12-26 10:33:53.821581+00	2026-12-26 10:33:53.069886+00
get /subscriptions/11111111-1111-1111-1111-111111111111/resourcegroups/adopted/providers/microsoft.containerservice/managedclusters/adopted	2026-12-26 10:33:53.215579+00	2026-12-26 10:33:52.928208+00
status 11111111-1111-1111-1111-111111111111 westeurope	2026-12-26 10:34:03.762907+00	2026-12-26 10:33:56.63228+00
get /subscriptions/11111111-1111-1111-1111-111111111111/resourcegroups/failed/providers/microsoft.containerservice/managedclusters/failed	2026-12-26 10:33:57.976158+00	2026-12-26 10:33:57.151867+00
get /subscriptions/11111111-1111-1111-1111-111111111111/resourcegroups/staging-1/providers/microsoft.containerservice/managedclusters/staging-1	2026-12-26 10:33:58.233805+00	2026-12-26 10:33:52.762657+00
list /subscriptions/11111111-1111-1111-1111-111111111111	2026-12-26 10:34:03.835395+00	2026-12-26 10:33:53.794599+00
put /subscriptions/11111111-1111-1111-1111-111111111111/resourcegroups/in-doubt/providers/microsoft.containerservice/managedclusters/in-doubt	2026-12-26 10:34:03.57407+00	2026-12-26 10:34:03.49907+00
get /subscriptions/11111111-1111-1111-1111-111111111111/resourcegroups/replacing/providers/microsoft.containerservice/managedclusters/replacing	2026-12-26 10:33:59.634201+00	2026-12-26 10:33:52.775211+00
reads 11111111-1111-1111-1111-111111111111	2026-12-26 10:34:03.868587+00	2026-12-26 10:33:52.766407+00
deletes 11111111-1111-1111-1111-111111111111	2026-12-26 10:33:59.962488+00	2026-12-26 10:33:59.632215+00
put /subscriptions/11111111-1111-1111-1111-111111111111/resourcegroups/staging-1/providers/microsoft.containerservice/managedclusters/staging-1	2026-12-26 10:33:53.478023+00	2026-12-26 10:33:53.403023+00
get /subscriptions/11111111-1111-1111-1111-111111111111/resourcegroups/deleting/providers/microsoft.containerservice/managedclusters/deleting	2026-12-26 10:33:59.964011+00	2026-12-26 10:33:52.770148+00
put /subscriptions/11111111-1111-1111-1111-111111111111/resourcegroups/replacing/providers/microsoft.containerservice/managedclusters/replacing/agentpools/tmpae57566b	2026-12-26 10:33:59.451695+00	2026-12-26 10:33:59.376695+00
put /subscriptions/11111111-1111-1111-1111-111111111111/resourcegroups/payments/providers/microsoft.containerservice/managedclusters/private	2026-12-26 10:33:54.803052+00	2026-12-26 10:33:54.728052+00
\.


--
-- Data for Name: azure_sweeps; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.azure_sweeps (subscription, due_at, pages) FROM stdin;
11111111-1111-1111-1111-111111111111	2026-12-26 10:34:11.754849+00	1
\.


--
-- Data for Name: azure_watches; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.azure_watches (resource_key, subscription, watcher, since, ripe_at, renewed_at, sighting, resource, seen_at) FROM stdin;
/subscriptions/11111111-1111-1111-1111-111111111111/resourcegroups/deleting/providers/microsoft.containerservice/managedclusters/deleting	11111111-1111-1111-1111-111111111111	01a2b1ea-1d57-73df-b738-265d18b98e4e	2026-12-26 10:34:00.019498+00	2026-12-26 10:34:00.019498+00	2026-12-26 10:34:03.744656+00	busy	\N	2026-12-26 10:34:03.737155+00
/subscriptions/11111111-1111-1111-1111-111111111111/resourcegroups/creating/providers/microsoft.containerservice/managedclusters/creating	11111111-1111-1111-1111-111111111111	01a2b1ea-1925-74f3-8dfd-89a99060c526	2026-12-26 10:33:59.133228+00	2026-12-26 10:33:59.253228+00	2026-12-26 10:34:03.746153+00	busy	\N	2026-12-26 10:34:03.737155+00
/subscriptions/11111111-1111-1111-1111-111111111111/resourcegroups/upgrading/providers/microsoft.containerservice/managedclusters/upgrading	11111111-1111-1111-1111-111111111111	01a2b1ea-1833-750d-b6e6-559ec0916a93	2026-12-26 10:33:58.66225+00	2026-12-26 10:33:58.66225+00	2026-12-26 10:34:03.825131+00	busy	\N	2026-12-26 10:34:03.737155+00
/subscriptions/11111111-1111-1111-1111-111111111111/resourcegroups/replacing/providers/microsoft.containerservice/managedclusters/replacing	11111111-1111-1111-1111-111111111111	01a2b1ea-1b05-7488-a82b-4f724c1b1ea5	2026-12-26 10:33:59.688036+00	2026-12-26 10:33:59.688036+00	2026-12-26 10:34:03.827965+00	busy	\N	2026-12-26 10:34:03.737155+00
\.


--
-- Data for Name: cluster_sources; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.cluster_sources (id, name, spec, secrets, generation, due_at, listed_at, problem, warnings) FROM stdin;
01a2b1ea-1140-7150-9a43-38f3b684c41d	gke	{"name": "gke", "team": "platform", "configConnector": {"selector": {}, "namespace": "config-control", "kubeconfig": "(set)"}}	[{"id": "01a2b1ea-1140-7150-9a43-38f481afc11a", "path": ["configConnector", "kubeconfig"], "recipient": ""}]	1	2026-12-26 10:34:57.504512+00	2026-12-26 10:33:57.509744+00	\N	{}
\.


--
-- Data for Name: clusters; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.clusters (id, name, team, spec, secrets, generation, resource_key, owned, aks, observed, observed_at, gitops, self_managed, problem, visited_at, route_digest, expiry_noticed, expiry_acted, drift_noticed, idle_phase, created_at) FROM stdin;
01a2b1ea-0023-7459-98e9-87b50f453199	stopped	default	{"aks": {"tags": {}, "network": {"plugin": "azure", "podCidr": "10.244.0.0/16", "pluginMode": "overlay", "serviceCidr": "10.0.0.0/16", "dnsServiceIp": "10.0.0.10"}, "location": "westeurope", "nodePools": {"system": {"mode": "system", "count": 3, "vmSize": "Standard_D4s_v5"}}, "resourceGroup": "stopped", "subscriptionId": "11111111-1111-1111-1111-111111111111", "kubernetesVersion": "1.33"}, "name": "stopped", "team": "default", "labels": {}, "deletionProtection": false}	[]	2	/subscriptions/11111111-1111-1111-1111-111111111111/resourcegroups/stopped/providers/microsoft.containerservice/managedclusters/stopped	t	{}	{"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourcegroups/stopped/providers/Microsoft.ContainerService/managedClusters/stopped", "sku": {"name": "Base", "tier": "Free"}, "eTag": "bba7e052-9bd1-451b-adb2-b50faef9c833", "kind": "Base", "name": "stopped", "tags": {"fleetyard-cluster-id": "01a2b1ea-0023-7459-98e9-87b50f453199"}, "type": "Microsoft.ContainerService/ManagedClusters", "identity": {"type": "SystemAssigned", "tenantId": "00000000-0000-0000-0000-000000000000", "principalId": "c7223dd1-09c7-4cb8-b9f8-eebf9d290336"}, "location": "westeurope", "properties": {"fqdn": "stopped-f288bed6.hcp.westeurope.azmk8s.invalid", "dnsPrefix": "stopped", "enableRBAC": true, "powerState": {"code": "Stopped"}, "resourceUID": "c4cf46038bb2bc6afac6c927", "supportPlan": "KubernetesOfficial", "maxAgentPools": 100, "networkProfile": {"podCidr": "10.244.0.0/16", "serviceCidr": "10.0.0.0/16", "dnsServiceIP": "10.0.0.10", "outboundType": "loadBalancer", "networkPlugin": "azure", "networkPolicy": "none", "loadBalancerSku": "standard", "networkDataplane": "azure", "networkPluginMode": "overlay"}, "securityProfile": {}, "agentPoolProfiles": [{"eTag": "b0fadd39-9caf-437b-b49c-0c771983061a", "mode": "System", "name": "system", "type": "VirtualMachineScaleSets", "count": 3, "osSKU": "Ubuntu", "osType": "Linux", "vmSize": "Standard_D4s_v5", "maxPods": 30, "osDiskType": "Managed", "powerState": {"code": "Running"}, "osDiskSizeGB": 128, "scaleDownMode": "Delete", "upgradeSettings": {"maxSurge": "10%", "maxUnavailable": "0"}, "nodeImageVersion": "AKSUbuntu-2204gen2containerd-202601.07.0", "enableAutoScaling": false, "provisioningState": "Succeeded", "orchestratorVersion": "1.33", "currentOrchestratorVersion": "1.33.5"}], "kubernetesVersion": "1.33", "nodeResourceGroup": "MC_stopped_stopped_westeurope", "oidcIssuerProfile": {"enabled": false}, "provisioningState": "Succeeded", "autoUpgradeProfile": {"nodeOSUpgradeChannel": "NodeImage"}, "servicePrincipalProfile": {"clientId": "msi"}, "currentKubernetesVersion": "1.33.5"}}	2026-12-26 10:33:56.667412+00	{}	{}	\N	2026-12-26 10:33:52.418569+00	\N	\N	\N	[]	stopped	2026-12-26 10:33:52.418569+00
cb6df6d5-7935-8102-9510-8111b9324791	found.gke	platform	{"name": "found.gke", "team": "platform", "labels": {"cloud": "google"}, "discovered": {"name": "found", "source": "gke", "namespace": "config-control"}, "deletionProtection": false}	[]	1	\N	t	{}	\N	2026-12-26 10:33:57.051465+00	{}	{}	{"code": "CaCertificateMissing", "hint": "Check the ContainerCluster's status in the management cluster; Config Connector fills this in once the cluster exists.", "step": null, "message": "The ContainerCluster has no masterAuth.clusterCaCertificate, in status.observedState or in spec.", "azureRequestId": null}	2026-12-26 10:33:56.928807+00	ee29ed91-ba42-8ee0-9164-7155eaf07953	\N	\N	[]	failed	2026-12-26 10:33:56.928807+00
01a2b1ea-1276-74b8-8a3d-a1c164e6852e	failed	default	{"aks": {"tags": {}, "network": {"plugin": "azure", "podCidr": "10.244.0.0/16", "pluginMode": "overlay", "serviceCidr": "10.0.0.0/16", "dnsServiceIp": "10.0.0.10"}, "location": "westeurope", "nodePools": {"system": {"mode": "system", "count": 3, "vmSize": "Standard_D4s_v5"}}, "resourceGroup": "failed", "subscriptionId": "11111111-1111-1111-1111-111111111111", "kubernetesVersion": "1.33"}, "name": "failed", "team": "default", "labels": {}, "deletionProtection": false}	[]	2	/subscriptions/11111111-1111-1111-1111-111111111111/resourcegroups/failed/providers/microsoft.containerservice/managedclusters/failed	t	{"made": [], "retired": [], "interrupted": {"": {"job": "01a2b1ea-127a-70cf-bbcb-50f136ea5884", "paths": [["aks"]]}}}	{"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourcegroups/failed/providers/Microsoft.ContainerService/managedClusters/failed", "sku": {"name": "Base", "tier": "Free"}, "eTag": "dc0197c2-e017-4671-8ed5-6d5db4f6df18", "kind": "Base", "name": "failed", "tags": {"fleetyard-cluster-id": "01a2b1ea-1276-74b8-8a3d-a1c164e6852e"}, "type": "Microsoft.ContainerService/ManagedClusters", "identity": {"type": "SystemAssigned", "tenantId": "00000000-0000-0000-0000-000000000000", "principalId": "1f77dd5f-17b5-4c63-aae4-38f5cc00989e"}, "location": "westeurope", "properties": {"fqdn": "failed-277b6b31.hcp.westeurope.azmk8s.invalid", "status": {"provisioningError": {"code": "Broken"}}, "dnsPrefix": "failed", "enableRBAC": true, "powerState": {"code": "Running"}, "resourceUID": "64c345a39a2dccbd509f087a", "supportPlan": "KubernetesOfficial", "maxAgentPools": 100, "networkProfile": {"podCidr": "10.244.0.0/16", "serviceCidr": "10.0.0.0/16", "dnsServiceIP": "10.0.0.10", "outboundType": "loadBalancer", "networkPlugin": "azure", "networkPolicy": "none", "loadBalancerSku": "standard", "networkDataplane": "azure", "networkPluginMode": "overlay"}, "securityProfile": {}, "agentPoolProfiles": [{"eTag": "2b4abd66-0651-42c9-baa7-eb047d8312df", "mode": "System", "name": "system", "type": "VirtualMachineScaleSets", "count": 3, "osSKU": "Ubuntu", "osType": "Linux", "vmSize": "Standard_D4s_v5", "maxPods": 30, "osDiskType": "Managed", "powerState": {"code": "Running"}, "osDiskSizeGB": 128, "scaleDownMode": "Delete", "upgradeSettings": {"maxSurge": "10%", "maxUnavailable": "0"}, "nodeImageVersion": "AKSUbuntu-2204gen2containerd-202601.07.0", "enableAutoScaling": false, "provisioningState": "Failed", "orchestratorVersion": "1.33", "currentOrchestratorVersion": "1.33.5"}], "kubernetesVersion": "1.33", "nodeResourceGroup": "MC_failed_failed_westeurope", "oidcIssuerProfile": {"enabled": false}, "provisioningState": "Failed", "autoUpgradeProfile": {"nodeOSUpgradeChannel": "NodeImage"}, "servicePrincipalProfile": {"clientId": "msi"}, "currentKubernetesVersion": "1.33.5"}}	2026-12-26 10:33:57.991084+00	{}	{}	\N	2026-12-26 10:33:57.109729+00	\N	\N	\N	[]	failed	2026-12-26 10:33:57.109729+00
01a2b1e9-fffe-7518-9677-106e6fc57c01	upgrading	default	{"aks": {"tags": {"queued": "behind"}, "network": {"plugin": "azure", "podCidr": "10.244.0.0/16", "pluginMode": "overlay", "serviceCidr": "10.0.0.0/16", "dnsServiceIp": "10.0.0.10"}, "location": "westeurope", "nodePools": {"system": {"mode": "system", "count": 3, "vmSize": "Standard_D4s_v5"}}, "resourceGroup": "upgrading", "subscriptionId": "11111111-1111-1111-1111-111111111111", "kubernetesVersion": "1.35"}, "name": "upgrading", "team": "default", "labels": {}, "deletionProtection": false}	[]	4	/subscriptions/11111111-1111-1111-1111-111111111111/resourcegroups/upgrading/providers/microsoft.containerservice/managedclusters/upgrading	t	{"made": [], "retired": [], "interrupted": {}}	{"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourcegroups/upgrading/providers/Microsoft.ContainerService/managedClusters/upgrading", "sku": {"name": "Base", "tier": "Free"}, "eTag": "7de3be91-9788-452f-9509-6d5fdc466069", "kind": "Base", "name": "upgrading", "tags": {"fleetyard-cluster-id": "01a2b1e9-fffe-7518-9677-106e6fc57c01"}, "type": "Microsoft.ContainerService/ManagedClusters", "identity": {"type": "SystemAssigned", "tenantId": "00000000-0000-0000-0000-000000000000", "principalId": "78afc56f-e413-44de-a609-3fedd90a971a"}, "location": "westeurope", "properties": {"fqdn": "upgrading-822af9ef.hcp.westeurope.azmk8s.invalid", "dnsPrefix": "upgrading", "enableRBAC": true, "powerState": {"code": "Running"}, "resourceUID": "129d40c0905b21a7fdb1564f", "supportPlan": "KubernetesOfficial", "maxAgentPools": 100, "networkProfile": {"podCidr": "10.244.0.0/16", "serviceCidr": "10.0.0.0/16", "dnsServiceIP": "10.0.0.10", "outboundType": "loadBalancer", "networkPlugin": "azure", "networkPolicy": "none", "loadBalancerSku": "standard", "networkDataplane": "azure", "networkPluginMode": "overlay"}, "securityProfile": {}, "agentPoolProfiles": [{"eTag": "8a9f6b7b-747d-4f9a-b85e-a82b33479a52", "mode": "System", "name": "system", "type": "VirtualMachineScaleSets", "count": 3, "osSKU": "Ubuntu", "osType": "Linux", "vmSize": "Standard_D4s_v5", "maxPods": 30, "osDiskType": "Managed", "powerState": {"code": "Running"}, "osDiskSizeGB": 128, "scaleDownMode": "Delete", "upgradeSettings": {"maxSurge": "10%", "maxUnavailable": "0"}, "nodeImageVersion": "AKSUbuntu-2204gen2containerd-202601.07.0", "enableAutoScaling": false, "provisioningState": "Succeeded", "orchestratorVersion": "1.33", "currentOrchestratorVersion": "1.33.5"}], "kubernetesVersion": "1.34.2", "nodeResourceGroup": "MC_upgrading_upgrading_westeurope", "oidcIssuerProfile": {"enabled": false}, "provisioningState": "Upgrading", "autoUpgradeProfile": {"nodeOSUpgradeChannel": "NodeImage"}, "servicePrincipalProfile": {"clientId": "msi"}, "currentKubernetesVersion": "1.33.5"}}	2026-12-26 10:33:58.663703+00	{}	{}	\N	2026-12-26 10:33:52.380661+00	\N	\N	\N	[]	ready	2026-12-26 10:33:52.380661+00
01a2b1ea-0006-7111-9d67-8f1f5fbb7f69	replacing	default	{"aks": {"tags": {}, "network": {"plugin": "azure", "podCidr": "10.244.0.0/16", "pluginMode": "overlay", "serviceCidr": "10.0.0.0/16", "dnsServiceIp": "10.0.0.10"}, "location": "westeurope", "nodePools": {"system": {"mode": "system", "count": 3, "vmSize": "Standard_D8s_v5"}}, "resourceGroup": "replacing", "subscriptionId": "11111111-1111-1111-1111-111111111111", "kubernetesVersion": "1.33"}, "name": "replacing", "team": "default", "labels": {}, "deletionProtection": false}	[]	3	/subscriptions/11111111-1111-1111-1111-111111111111/resourcegroups/replacing/providers/microsoft.containerservice/managedclusters/replacing	t	{"made": [], "retired": [], "interrupted": {}}	{"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourcegroups/replacing/providers/Microsoft.ContainerService/managedClusters/replacing", "sku": {"name": "Base", "tier": "Free"}, "eTag": "0036b34c-2004-4925-91a5-42875c235d62", "kind": "Base", "name": "replacing", "tags": {"fleetyard-cluster-id": "01a2b1ea-0006-7111-9d67-8f1f5fbb7f69"}, "type": "Microsoft.ContainerService/ManagedClusters", "identity": {"type": "SystemAssigned", "tenantId": "00000000-0000-0000-0000-000000000000", "principalId": "14f8965f-ca71-4064-a1f1-e3aeeb97e49c"}, "location": "westeurope", "properties": {"fqdn": "replacing-6ff811e6.hcp.westeurope.azmk8s.invalid", "dnsPrefix": "replacing", "enableRBAC": true, "powerState": {"code": "Running"}, "resourceUID": "394c4197a29ff06ef5f70259", "supportPlan": "KubernetesOfficial", "maxAgentPools": 100, "networkProfile": {"podCidr": "10.244.0.0/16", "serviceCidr": "10.0.0.0/16", "dnsServiceIP": "10.0.0.10", "outboundType": "loadBalancer", "networkPlugin": "azure", "networkPolicy": "none", "loadBalancerSku": "standard", "networkDataplane": "azure", "networkPluginMode": "overlay"}, "securityProfile": {}, "agentPoolProfiles": [{"eTag": "f0f87322-9bfa-46c9-89f0-19564452fc44", "mode": "System", "name": "system", "type": "VirtualMachineScaleSets", "count": 3, "osSKU": "Ubuntu", "osType": "Linux", "vmSize": "Standard_D4s_v5", "maxPods": 30, "osDiskType": "Managed", "powerState": {"code": "Running"}, "osDiskSizeGB": 128, "scaleDownMode": "Delete", "upgradeSettings": {"maxSurge": "10%", "maxUnavailable": "0"}, "nodeImageVersion": "AKSUbuntu-2204gen2containerd-202601.07.0", "enableAutoScaling": false, "provisioningState": "Succeeded", "orchestratorVersion": "1.33", "currentOrchestratorVersion": "1.33.5"}, {"eTag": "dc3f15ba-7bb5-4550-affe-eb29beb2bc76", "mode": "System", "name": "tmpae57566b", "type": "VirtualMachineScaleSets", "count": 3, "osSKU": "Ubuntu", "osType": "Linux", "vmSize": "Standard_D8s_v5", "maxPods": 30, "osDiskType": "Managed", "powerState": {"code": "Running"}, "osDiskSizeGB": 128, "scaleDownMode": "Delete", "upgradeSettings": {"maxSurge": "10%", "maxUnavailable": "0"}, "nodeImageVersion": "AKSUbuntu-2204gen2containerd-202601.07.0", "enableAutoScaling": false, "provisioningState": "Succeeded", "orchestratorVersion": "1.33.5", "currentOrchestratorVersion": "1.33.5"}], "kubernetesVersion": "1.33", "nodeResourceGroup": "MC_replacing_replacing_westeurope", "oidcIssuerProfile": {"enabled": false}, "provisioningState": "Succeeded", "autoUpgradeProfile": {"nodeOSUpgradeChannel": "NodeImage"}, "servicePrincipalProfile": {"clientId": "msi"}, "currentKubernetesVersion": "1.33.5"}}	2026-12-26 10:33:59.644398+00	{}	{}	\N	2026-12-26 10:33:52.385535+00	\N	\N	\N	[]	ready	2026-12-26 10:33:52.385535+00
01a2b1ea-0011-758b-ba81-8e0e06c8b0f2	deleting	default	{"aks": {"tags": {}, "network": {"plugin": "azure", "podCidr": "10.244.0.0/16", "pluginMode": "overlay", "serviceCidr": "10.0.0.0/16", "dnsServiceIp": "10.0.0.10"}, "location": "westeurope", "nodePools": {"system": {"mode": "system", "count": 3, "vmSize": "Standard_D4s_v5"}}, "resourceGroup": "deleting", "subscriptionId": "11111111-1111-1111-1111-111111111111", "kubernetesVersion": "1.33"}, "name": "deleting", "team": "default", "labels": {}, "deletionProtection": false}	[]	2	/subscriptions/11111111-1111-1111-1111-111111111111/resourcegroups/deleting/providers/microsoft.containerservice/managedclusters/deleting	t	{}	{"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourcegroups/deleting/providers/Microsoft.ContainerService/managedClusters/deleting", "sku": {"name": "Base", "tier": "Free"}, "eTag": "a50c1ea3-9f80-44be-92df-be22ed8ac0d5", "kind": "Base", "name": "deleting", "tags": {"fleetyard-cluster-id": "01a2b1ea-0011-758b-ba81-8e0e06c8b0f2"}, "type": "Microsoft.ContainerService/ManagedClusters", "identity": {"type": "SystemAssigned", "tenantId": "00000000-0000-0000-0000-000000000000", "principalId": "ba3f7abe-93a5-49c9-87c8-17014d82835f"}, "location": "westeurope", "properties": {"fqdn": "deleting-d97bfeba.hcp.westeurope.azmk8s.invalid", "dnsPrefix": "deleting", "enableRBAC": true, "powerState": {"code": "Running"}, "resourceUID": "884f4dfe8fe067777a7e046a", "supportPlan": "KubernetesOfficial", "maxAgentPools": 100, "networkProfile": {"podCidr": "10.244.0.0/16", "serviceCidr": "10.0.0.0/16", "dnsServiceIP": "10.0.0.10", "outboundType": "loadBalancer", "networkPlugin": "azure", "networkPolicy": "none", "loadBalancerSku": "standard", "networkDataplane": "azure", "networkPluginMode": "overlay"}, "securityProfile": {}, "agentPoolProfiles": [{"eTag": "3c28f20d-529d-4b29-bf82-52b1796d2944", "mode": "System", "name": "system", "type": "VirtualMachineScaleSets", "count": 3, "osSKU": "Ubuntu", "osType": "Linux", "vmSize": "Standard_D4s_v5", "maxPods": 30, "osDiskType": "Managed", "powerState": {"code": "Running"}, "osDiskSizeGB": 128, "scaleDownMode": "Delete", "upgradeSettings": {"maxSurge": "10%", "maxUnavailable": "0"}, "nodeImageVersion": "AKSUbuntu-2204gen2containerd-202601.07.0", "enableAutoScaling": false, "provisioningState": "Succeeded", "orchestratorVersion": "1.33", "currentOrchestratorVersion": "1.33.5"}], "kubernetesVersion": "1.33", "nodeResourceGroup": "MC_deleting_deleting_westeurope", "oidcIssuerProfile": {"enabled": false}, "provisioningState": "Succeeded", "autoUpgradeProfile": {"nodeOSUpgradeChannel": "NodeImage"}, "servicePrincipalProfile": {"clientId": "msi"}, "currentKubernetesVersion": "1.33.5"}}	2026-12-26 10:33:59.97992+00	{}	{}	\N	2026-12-26 10:33:52.399782+00	\N	\N	\N	[]	ready	2026-12-26 10:33:52.399782+00
01a2b1ea-2a6e-7005-bf49-69da7413e689	in-doubt	default	{"aks": {"tags": {}, "network": {"plugin": "azure", "podCidr": "10.244.0.0/16", "pluginMode": "overlay", "serviceCidr": "10.0.0.0/16", "dnsServiceIp": "10.0.0.10"}, "location": "westeurope", "nodePools": {"system": {"mode": "system", "count": 3, "vmSize": "Standard_D4s_v5"}}, "resourceGroup": "in-doubt", "subscriptionId": "11111111-1111-1111-1111-111111111111"}, "name": "in-doubt", "team": "default", "labels": {}, "deletionProtection": false}	[]	1	/subscriptions/11111111-1111-1111-1111-111111111111/resourcegroups/in-doubt/providers/microsoft.containerservice/managedclusters/in-doubt	t	{}	\N	\N	{}	{}	\N	2026-12-26 10:34:03.245266+00	\N	\N	\N	[]	failed	2026-12-26 10:34:03.245266+00
01a2b1ea-0056-7220-a341-098f957bb5c5	arc	default	{"name": "arc", "team": "default", "gitops": {"platform": {"git": {"ref": {"branch": "main"}, "url": "https://git.example.com/platform", "timeout": "10m", "httpsKey": "(set)", "interval": "10m", "httpsUser": "ci"}, "scope": "cluster", "locked": false, "backend": "azure", "suspend": false, "namespace": "flux-system", "readyTimeout": "10m", "kustomizations": {"apps": {"path": "./apps", "wait": true, "force": false, "prune": false, "timeout": "10m", "interval": "10m", "dependsOn": ["infra"]}, "infra": {"path": "./infra", "wait": true, "force": false, "prune": true, "timeout": "10m", "interval": "10m"}}}}, "labels": {}, "external": {"arcResourceId": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/arc/providers/Microsoft.Kubernetes/connectedClusters/arc"}, "deletionProtection": false}	[{"id": "01a2b1ea-0056-7220-a341-09901a480315", "path": ["gitops", "platform", "git", "httpsKey"], "recipient": "https://git.example.com"}]	1	/subscriptions/11111111-1111-1111-1111-111111111111/resourcegroups/arc/providers/microsoft.kubernetes/connectedclusters/arc	t	{"made": [], "retired": [], "interrupted": {}}	{"kubernetesVersion": "1.33.5"}	2026-12-26 10:33:53.175693+00	{"platform": {"seen": {"shape": {"git": {"ref": {"branch": "main"}, "url": "https://git.example.com/platform", "timeout": "10m", "interval": "10m", "httpsUser": "ci"}, "suspend": false, "kustomizations": {"apps": {"path": "./apps", "wait": true, "force": false, "prune": false, "timeout": "10m", "interval": "10m", "dependsOn": ["infra"]}, "infra": {"path": "./infra", "wait": true, "force": false, "prune": true, "timeout": "10m", "interval": "10m"}}}, "broken": false, "status": {"source": {"message": "stored artifact for revision main@sha1:6d968def264a4fa8d5d9b4419114983f35cca7e6", "revision": "main@sha1:6d968def264a4fa8d5d9b4419114983f35cca7e6", "compliance": "compliant"}, "message": null, "revision": "main@sha1:6d968def264a4fa8d5d9b4419114983f35cca7e6", "publicKey": null, "compliance": "compliant", "observedAt": "2026-12-26T10:33:54.374Z", "kustomizations": {"apps": {"message": "Applied revision: main@sha1:6d968def264a4fa8d5d9b4419114983f35cca7e6", "revision": "main@sha1:6d968def264a4fa8d5d9b4419114983f35cca7e6", "compliance": "compliant"}, "infra": {"message": "Applied revision: main@sha1:6d968def264a4fa8d5d9b4419114983f35cca7e6", "revision": "main@sha1:6d968def264a4fa8d5d9b4419114983f35cca7e6", "compliance": "compliant"}}}}, "scope": "cluster", "locked": false, "backend": "azure", "secrets": [{"id": "01a2b1ea-0056-7220-a341-09901a480315", "path": ["gitops", "platform", "git", "httpsKey"], "recipient": "https://git.example.com"}], "namespace": "flux-system", "syncRequest": null, "kustomizations": ["apps", "infra"]}}	{}	\N	2026-12-26 10:33:52.469368+00	\N	\N	\N	[]	ready	2026-12-26 10:33:52.469368+00
01a2b1ea-191e-7347-81f0-757a2b423d26	creating	default	{"aks": {"tags": {}, "network": {"plugin": "azure", "podCidr": "10.244.0.0/16", "pluginMode": "overlay", "serviceCidr": "10.0.0.0/16", "dnsServiceIp": "10.0.0.10"}, "location": "westeurope", "nodePools": {"system": {"mode": "system", "count": 3, "vmSize": "Standard_D4s_v5"}}, "resourceGroup": "creating", "subscriptionId": "11111111-1111-1111-1111-111111111111"}, "name": "creating", "team": "default", "gitops": {"platform": {"git": {"ref": {"branch": "main"}, "url": "https://git.example.com/creating", "timeout": "10m", "interval": "10m"}, "scope": "cluster", "locked": false, "backend": "azure", "suspend": false, "namespace": "flux-system", "readyTimeout": "10m", "kustomizations": {"apps": {"path": "./apps", "wait": true, "force": false, "prune": false, "timeout": "10m", "interval": "10m", "dependsOn": ["infra"]}, "infra": {"path": "./infra", "wait": true, "force": false, "prune": true, "timeout": "10m", "interval": "10m"}}}}, "labels": {"env": "creating"}, "deletionProtection": false}	[]	1	/subscriptions/11111111-1111-1111-1111-111111111111/resourcegroups/creating/providers/microsoft.containerservice/managedclusters/creating	t	{}	{"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourcegroups/creating/providers/Microsoft.ContainerService/managedClusters/creating", "sku": {"name": "Base", "tier": "Free"}, "eTag": "9469d0f6-4319-4e7a-a5d2-fcf45797aac2", "kind": "Base", "name": "creating", "tags": {"fleetyard-cluster-id": "01a2b1ea-191e-7347-81f0-757a2b423d26"}, "type": "Microsoft.ContainerService/ManagedClusters", "identity": {"type": "SystemAssigned", "tenantId": "00000000-0000-0000-0000-000000000000", "principalId": "bad84e99-111b-4e74-ae7b-e83b9611bcf2"}, "location": "westeurope", "properties": {"fqdn": "creating-341ebb1c.hcp.westeurope.azmk8s.invalid", "dnsPrefix": "creating", "enableRBAC": true, "powerState": {"code": "Running"}, "resourceUID": "07ad4e3fb54921d307e01201", "supportPlan": "KubernetesOfficial", "maxAgentPools": 100, "networkProfile": {"podCidr": "10.244.0.0/16", "serviceCidr": "10.0.0.0/16", "dnsServiceIP": "10.0.0.10", "outboundType": "loadBalancer", "networkPlugin": "azure", "networkPolicy": "none", "loadBalancerSku": "standard", "networkDataplane": "azure", "networkPluginMode": "overlay"}, "securityProfile": {}, "agentPoolProfiles": [{"eTag": "091f8c6b-30b7-41e3-9c0f-787c10844390", "mode": "System", "name": "system", "type": "VirtualMachineScaleSets", "count": 3, "osSKU": "Ubuntu", "osType": "Linux", "vmSize": "Standard_D4s_v5", "maxPods": 30, "osDiskType": "Managed", "powerState": {"code": "Running"}, "osDiskSizeGB": 128, "scaleDownMode": "Delete", "upgradeSettings": {"maxSurge": "10%", "maxUnavailable": "0"}, "nodeImageVersion": "AKSUbuntu-2204gen2containerd-202601.07.0", "enableAutoScaling": false, "provisioningState": "Creating", "orchestratorVersion": "1.33", "currentOrchestratorVersion": "1.33.5"}], "kubernetesVersion": "1.33", "nodeResourceGroup": "MC_creating_creating_westeurope", "oidcIssuerProfile": {"enabled": false}, "provisioningState": "Creating", "autoUpgradeProfile": {"nodeOSUpgradeChannel": "NodeImage"}, "servicePrincipalProfile": {"clientId": "msi"}, "currentKubernetesVersion": "1.33.5"}}	2026-12-26 10:33:59.135912+00	{}	{}	\N	2026-12-26 10:33:58.813215+00	\N	\N	\N	[]	failed	2026-12-26 10:33:58.813215+00
01a2b1ea-0013-75c7-a89d-b0c67ccba4ed	staging-1	default	{"aks": {"tags": {}, "network": {"plugin": "azure", "podCidr": "10.244.0.0/16", "pluginMode": "overlay", "serviceCidr": "10.0.0.0/16", "dnsServiceIp": "10.0.0.10"}, "location": "westeurope", "nodePools": {"system": {"mode": "system", "count": 3, "vmSize": "Standard_D4s_v5"}}, "resourceGroup": "staging-1", "subscriptionId": "11111111-1111-1111-1111-111111111111", "kubernetesVersion": "1.33"}, "name": "staging-1", "team": "default", "gitops": {"platform": {"git": {"ref": {"branch": "main"}, "url": "https://git.example.com/staging-1", "timeout": "10m", "httpsKey": "(set)", "interval": "10m", "httpsUser": "ci"}, "scope": "cluster", "locked": false, "backend": "azure", "suspend": false, "namespace": "flux-system", "readyTimeout": "10m", "kustomizations": {"apps": {"path": "./apps", "wait": true, "force": false, "prune": false, "timeout": "10m", "interval": "10m", "dependsOn": ["infra"]}, "infra": {"path": "./infra", "wait": true, "force": false, "prune": true, "timeout": "10m", "interval": "10m"}}}}, "labels": {"env": "staging"}, "deletionProtection": false}	[{"id": "01a2b1ea-169f-7541-8f3c-fa1cfeb29559", "path": ["gitops", "platform", "git", "httpsKey"], "recipient": "https://git.example.com"}]	3	/subscriptions/11111111-1111-1111-1111-111111111111/resourcegroups/staging-1/providers/microsoft.containerservice/managedclusters/staging-1	t	{"made": [], "retired": [], "interrupted": {}}	{"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourcegroups/staging-1/providers/Microsoft.ContainerService/managedClusters/staging-1", "sku": {"name": "Base", "tier": "Free"}, "eTag": "f82be48b-eb4d-4f58-a22b-f5332ca1c067", "kind": "Base", "name": "staging-1", "tags": {"fleetyard-cluster-id": "01a2b1ea-0013-75c7-a89d-b0c67ccba4ed"}, "type": "Microsoft.ContainerService/ManagedClusters", "identity": {"type": "SystemAssigned", "tenantId": "00000000-0000-0000-0000-000000000000", "principalId": "6aee9071-1c93-48d5-bb7b-79853025d283"}, "location": "westeurope", "properties": {"fqdn": "staging-1-53bf0a9a.hcp.westeurope.azmk8s.invalid", "dnsPrefix": "staging-1", "enableRBAC": true, "powerState": {"code": "Running"}, "resourceUID": "bbfa4d3ab91e4b68c29a7910", "supportPlan": "KubernetesOfficial", "maxAgentPools": 100, "networkProfile": {"podCidr": "10.244.0.0/16", "serviceCidr": "10.0.0.0/16", "dnsServiceIP": "10.0.0.10", "outboundType": "loadBalancer", "networkPlugin": "azure", "networkPolicy": "none", "loadBalancerSku": "standard", "networkDataplane": "azure", "networkPluginMode": "overlay"}, "securityProfile": {}, "agentPoolProfiles": [{"eTag": "548e2aa3-6349-468c-a78f-e4515663e0f0", "mode": "System", "name": "system", "type": "VirtualMachineScaleSets", "count": 3, "osSKU": "Ubuntu", "osType": "Linux", "vmSize": "Standard_D4s_v5", "maxPods": 30, "osDiskType": "Managed", "powerState": {"code": "Running"}, "osDiskSizeGB": 128, "scaleDownMode": "Delete", "upgradeSettings": {"maxSurge": "10%", "maxUnavailable": "0"}, "nodeImageVersion": "AKSUbuntu-2204gen2containerd-202601.07.0", "enableAutoScaling": false, "provisioningState": "Succeeded", "orchestratorVersion": "1.33", "currentOrchestratorVersion": "1.33.5"}], "kubernetesVersion": "1.33", "nodeResourceGroup": "MC_staging-1_staging-1_westeurope", "oidcIssuerProfile": {"enabled": false}, "provisioningState": "Succeeded", "autoUpgradeProfile": {"nodeOSUpgradeChannel": "NodeImage"}, "servicePrincipalProfile": {"clientId": "msi"}, "currentKubernetesVersion": "1.33.5"}}	2026-12-26 10:33:58.257476+00	{"platform": {"seen": {"shape": {"git": {"ref": {"branch": "main"}, "url": "https://git.example.com/staging-1", "timeout": "10m", "interval": "10m", "httpsUser": "ci"}, "suspend": false, "kustomizations": {"apps": {"path": "./apps", "wait": true, "force": false, "prune": false, "timeout": "10m", "interval": "10m", "dependsOn": ["infra"]}, "infra": {"path": "./infra", "wait": true, "force": false, "prune": true, "timeout": "10m", "interval": "10m"}}}, "broken": false, "status": {"source": {"message": "stored artifact for revision main@sha1:84ed4cd7a2e1f39025b0ca6f1aadfb7a32381552", "revision": "main@sha1:84ed4cd7a2e1f39025b0ca6f1aadfb7a32381552", "compliance": "compliant"}, "message": null, "revision": "main@sha1:84ed4cd7a2e1f39025b0ca6f1aadfb7a32381552", "publicKey": null, "compliance": "compliant", "observedAt": "2026-12-26T10:33:58.393Z", "kustomizations": {"apps": {"message": "Applied revision: main@sha1:84ed4cd7a2e1f39025b0ca6f1aadfb7a32381552", "revision": "main@sha1:84ed4cd7a2e1f39025b0ca6f1aadfb7a32381552", "compliance": "compliant"}, "infra": {"message": "Applied revision: main@sha1:84ed4cd7a2e1f39025b0ca6f1aadfb7a32381552", "revision": "main@sha1:84ed4cd7a2e1f39025b0ca6f1aadfb7a32381552", "compliance": "compliant"}}}}, "scope": "cluster", "locked": false, "backend": "azure", "secrets": [{"id": "01a2b1ea-169f-7541-8f3c-fa1cfeb29559", "path": ["gitops", "platform", "git", "httpsKey"], "recipient": "https://git.example.com"}], "namespace": "flux-system", "syncRequest": null, "kustomizations": ["apps", "infra"]}}	{}	\N	2026-12-26 10:33:52.400677+00	\N	\N	\N	[]	ready	2026-12-26 10:33:52.400677+00
01a2b1ea-00cc-71df-bd01-ba71d5e10b94	adopted	default	{"aks": {"tags": {}, "network": {"plugin": "azure", "podCidr": "10.244.0.0/16", "pluginMode": "overlay", "serviceCidr": "10.0.0.0/16", "dnsServiceIp": "10.0.0.10"}, "location": "westeurope", "dnsPrefix": "theirs", "nodePools": {"main": {"mode": "system", "count": 2, "osSku": "ubuntu", "vmSize": "Standard_D4s_v5", "maxPods": 30, "maxSurge": "10%", "osDiskSizeGb": 128}}, "resourceGroup": "adopted", "subscriptionId": "11111111-1111-1111-1111-111111111111", "kubernetesVersion": "1.33"}, "name": "adopted", "team": "default", "labels": {}, "deletionProtection": false}	[]	2	/subscriptions/11111111-1111-1111-1111-111111111111/resourcegroups/adopted/providers/microsoft.containerservice/managedclusters/adopted	t	{"made": [], "retired": [], "interrupted": {}}	{"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourcegroups/adopted/providers/Microsoft.ContainerService/managedClusters/adopted", "sku": {"name": "Base", "tier": "Free"}, "eTag": "0303a248-5d2c-4c70-9f70-7eb6c27804fd", "kind": "Base", "name": "adopted", "type": "Microsoft.ContainerService/ManagedClusters", "identity": {"type": "SystemAssigned", "tenantId": "00000000-0000-0000-0000-000000000000", "principalId": "e71d1559-f546-4063-ab8b-faaa39dfc8a8"}, "location": "westeurope", "properties": {"fqdn": "theirs-e554b6c5.hcp.westeurope.azmk8s.invalid", "dnsPrefix": "theirs", "enableRBAC": true, "powerState": {"code": "Running"}, "resourceUID": "64ef462bad6e969c26c5267d", "supportPlan": "KubernetesOfficial", "maxAgentPools": 100, "networkProfile": {"podCidr": "10.244.0.0/16", "serviceCidr": "10.0.0.0/16", "dnsServiceIP": "10.0.0.10", "outboundType": "loadBalancer", "networkPlugin": "azure", "networkPolicy": "none", "loadBalancerSku": "standard", "networkDataplane": "azure", "networkPluginMode": "overlay"}, "securityProfile": {}, "agentPoolProfiles": [{"eTag": "95c9db95-f6f7-413d-ae31-168a4cfb503d", "mode": "System", "name": "main", "type": "VirtualMachineScaleSets", "count": 2, "osSKU": "Ubuntu", "osType": "Linux", "vmSize": "Standard_D4s_v5", "maxPods": 30, "osDiskType": "Managed", "powerState": {"code": "Running"}, "osDiskSizeGB": 128, "scaleDownMode": "Delete", "upgradeSettings": {"maxSurge": "10%", "maxUnavailable": "0"}, "nodeImageVersion": "AKSUbuntu-2204gen2containerd-202601.07.0", "provisioningState": "Succeeded", "orchestratorVersion": "1.33", "currentOrchestratorVersion": "1.33.5"}], "kubernetesVersion": "1.33", "nodeResourceGroup": "MC_adopted_adopted_westeurope", "oidcIssuerProfile": {"enabled": false}, "provisioningState": "Succeeded", "autoUpgradeProfile": {"nodeOSUpgradeChannel": "NodeImage"}, "servicePrincipalProfile": {"clientId": "msi"}, "currentKubernetesVersion": "1.33.5"}}	2026-12-26 10:33:53.366125+00	{}	{}	\N	2026-12-26 10:33:52.586113+00	\N	\N	\N	[]	ready	2026-12-26 10:33:52.586113+00
01a2b1ea-00b6-745c-8b1f-16f2e61f4270	prod-1	default	{"aks": {"tags": {}, "network": {"plugin": "azure", "podCidr": "10.244.0.0/16", "pluginMode": "overlay", "serviceCidr": "10.0.0.0/16", "dnsServiceIp": "10.0.0.10"}, "location": "westeurope", "nodePools": {"system": {"mode": "system", "count": 3, "vmSize": "Standard_D4s_v5"}}, "resourceGroup": "prod-1", "subscriptionId": "11111111-1111-1111-1111-111111111111", "kubernetesVersion": "1.33"}, "name": "prod-1", "team": "default", "gitops": {"platform": {"git": {"ref": {"branch": "main"}, "url": "https://git.example.com/prod-1", "timeout": "10m", "interval": "10m"}, "scope": "cluster", "locked": false, "backend": "azure", "suspend": false, "namespace": "flux-system", "readyTimeout": "10m", "kustomizations": {"apps": {"path": "./apps", "wait": true, "force": false, "prune": false, "timeout": "10m", "interval": "10m", "dependsOn": ["infra"]}, "infra": {"path": "./infra", "wait": true, "force": false, "prune": true, "timeout": "10m", "interval": "10m"}}}}, "labels": {"env": "prod"}, "deletionProtection": false}	[]	2	/subscriptions/11111111-1111-1111-1111-111111111111/resourcegroups/prod-1/providers/microsoft.containerservice/managedclusters/prod-1	t	{}	{"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourcegroups/prod-1/providers/Microsoft.ContainerService/managedClusters/prod-1", "sku": {"name": "Base", "tier": "Free"}, "eTag": "729f6339-dd2a-4fe1-898d-a766ef210bc3", "kind": "Base", "name": "prod-1", "tags": {"fleetyard-cluster-id": "01a2b1ea-00b6-745c-8b1f-16f2e61f4270"}, "type": "Microsoft.ContainerService/ManagedClusters", "identity": {"type": "SystemAssigned", "tenantId": "00000000-0000-0000-0000-000000000000", "principalId": "23e1969f-6f9e-4bff-91ed-361d15976710"}, "location": "westeurope", "properties": {"fqdn": "prod-1-f00daccb.hcp.westeurope.azmk8s.invalid", "dnsPrefix": "prod-1", "enableRBAC": true, "powerState": {"code": "Running"}, "resourceUID": "0bfd4ee490779f96e72d2475", "supportPlan": "KubernetesOfficial", "maxAgentPools": 100, "networkProfile": {"podCidr": "10.244.0.0/16", "serviceCidr": "10.0.0.0/16", "dnsServiceIP": "10.0.0.10", "outboundType": "loadBalancer", "networkPlugin": "azure", "networkPolicy": "none", "loadBalancerSku": "standard", "networkDataplane": "azure", "networkPluginMode": "overlay"}, "securityProfile": {}, "agentPoolProfiles": [{"eTag": "c17e4921-9983-4c51-a7b8-e31b6233cec3", "mode": "System", "name": "system", "type": "VirtualMachineScaleSets", "count": 3, "osSKU": "Ubuntu", "osType": "Linux", "vmSize": "Standard_D4s_v5", "maxPods": 30, "osDiskType": "Managed", "powerState": {"code": "Running"}, "osDiskSizeGB": 128, "scaleDownMode": "Delete", "upgradeSettings": {"maxSurge": "10%", "maxUnavailable": "0"}, "nodeImageVersion": "AKSUbuntu-2204gen2containerd-202601.07.0", "enableAutoScaling": false, "provisioningState": "Succeeded", "orchestratorVersion": "1.33", "currentOrchestratorVersion": "1.33.5"}], "kubernetesVersion": "1.33", "nodeResourceGroup": "MC_prod-1_prod-1_westeurope", "oidcIssuerProfile": {"enabled": false}, "provisioningState": "Succeeded", "autoUpgradeProfile": {"nodeOSUpgradeChannel": "NodeImage"}, "servicePrincipalProfile": {"clientId": "msi"}, "currentKubernetesVersion": "1.33.5"}}	2026-12-26 10:33:54.321928+00	{"platform": {"seen": {"shape": {"git": {"ref": {"branch": "main"}, "url": "https://git.example.com/prod-1", "timeout": "10m", "interval": "10m"}, "suspend": false, "kustomizations": {"apps": {"path": "./apps", "wait": true, "force": false, "prune": false, "timeout": "10m", "interval": "10m", "dependsOn": ["infra"]}, "infra": {"path": "./infra", "wait": true, "force": false, "prune": true, "timeout": "10m", "interval": "10m"}}}, "broken": false, "status": {"source": {"message": "stored artifact for revision main@sha1:dfba15e01652b356d368d19d27f26b358e9b8381", "revision": "main@sha1:dfba15e01652b356d368d19d27f26b358e9b8381", "compliance": "compliant"}, "message": null, "revision": "main@sha1:dfba15e01652b356d368d19d27f26b358e9b8381", "publicKey": null, "compliance": "compliant", "observedAt": "2026-12-26T10:33:55.044Z", "kustomizations": {"apps": {"message": "Applied revision: main@sha1:dfba15e01652b356d368d19d27f26b358e9b8381", "revision": "main@sha1:dfba15e01652b356d368d19d27f26b358e9b8381", "compliance": "compliant"}, "infra": {"message": "Applied revision: main@sha1:dfba15e01652b356d368d19d27f26b358e9b8381", "revision": "main@sha1:dfba15e01652b356d368d19d27f26b358e9b8381", "compliance": "compliant"}}}}, "scope": "cluster", "locked": false, "backend": "azure", "secrets": [], "namespace": "flux-system", "syncRequest": null, "kustomizations": ["apps", "infra"]}}	{}	\N	2026-12-26 10:33:52.499087+00	\N	\N	\N	[]	ready	2026-12-26 10:33:52.499087+00
01a2b1ea-0045-7667-bf4b-1041741c9ec1	private	payments	{"aks": {"tags": {}, "tier": "standard", "entra": {"enabled": true, "azureRbac": true}, "network": {"plugin": "azure", "policy": "cilium", "podCidr": "10.244.0.0/16", "subnetId": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/spoke/providers/Microsoft.Network/virtualNetworks/spoke/subnets/routed", "dataplane": "cilium", "pluginMode": "overlay", "serviceCidr": "10.2.0.0/16", "dnsServiceIp": "10.2.0.10", "outboundType": "userDefinedRouting"}, "location": "westeurope", "apiServer": {"private": true, "privateDnsZoneId": "/subscriptions/22222222-2222-2222-2222-222222222222/resourceGroups/hub/providers/Microsoft.Network/privateDnsZones/privatelink.westeurope.azmk8s.io"}, "nodePools": {"work": {"mode": "user", "zones": ["1", "2", "3"], "vmSize": "Standard_D4s_v5", "maxSurge": "33%", "autoscaling": {"max": 20, "min": 3}}, "batch": {"mode": "user", "vmSize": "Standard_D4s_v5", "priority": "spot", "autoscaling": {"max": 50, "min": 0}}, "system": {"mode": "system", "count": 3, "zones": ["1", "2", "3"], "taints": ["CriticalAddonsOnly=true:NoSchedule"], "vmSize": "Standard_D4s_v5"}}, "monitoring": {"enabled": true, "workspaceId": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/DefaultResourceGroup-WEU/providers/Microsoft.OperationalInsights/workspaces/DefaultWorkspace-11111111-1111-1111-1111-111111111111-WEU"}, "oidcIssuer": true, "resourceGroup": "payments", "subscriptionId": "11111111-1111-1111-1111-111111111111", "upgradeChannel": "patch", "workloadIdentity": true, "kubernetesVersion": "1.33"}, "name": "private", "team": "payments", "labels": {}, "expiresAt": "2999-01-01T00:00:00.000Z", "deletionProtection": false}	[]	2	/subscriptions/11111111-1111-1111-1111-111111111111/resourcegroups/payments/providers/microsoft.containerservice/managedclusters/private	t	{"made": ["/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/payments/providers/Microsoft.ManagedIdentity/userAssignedIdentities/private-741c9ec1", "/subscriptions/22222222-2222-2222-2222-222222222222/resourceGroups/hub/providers/Microsoft.Network/privateDnsZones/privatelink.westeurope.azmk8s.io/providers/Microsoft.Authorization/roleAssignments/64a6b470-696b-8bc2-995c-80424637b465", "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/spoke/providers/Microsoft.Network/virtualNetworks/spoke/providers/Microsoft.Authorization/roleAssignments/0993bf3a-8a4b-8db4-ba9e-bd61b9186382", "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/payments/providers/Microsoft.Insights/dataCollectionRules/MSCI-westeurope-private-741c9ec1", "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/payments/providers/Microsoft.ContainerService/managedClusters/private/providers/Microsoft.Insights/dataCollectionRuleAssociations/ContainerInsightsExtension"], "retired": [], "interrupted": {}}	{"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourcegroups/payments/providers/Microsoft.ContainerService/managedClusters/private", "sku": {"name": "Base", "tier": "Standard"}, "eTag": "b5106c36-c371-45db-bdfb-8874685289e0", "kind": "Base", "name": "private", "tags": {"fleetyard-cluster-id": "01a2b1ea-0045-7667-bf4b-1041741c9ec1"}, "type": "Microsoft.ContainerService/ManagedClusters", "identity": {"type": "UserAssigned", "userAssignedIdentities": {"/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/payments/providers/Microsoft.ManagedIdentity/userAssignedIdentities/private-741c9ec1": {}}}, "location": "westeurope", "properties": {"fqdn": "private-4b07cc70.hcp.westeurope.azmk8s.invalid", "dnsPrefix": "private", "aadProfile": {"managed": true, "tenantID": "00000000-0000-0000-0000-000000000000", "enableAzureRBAC": true}, "enableRBAC": true, "powerState": {"code": "Running"}, "privateFQDN": "private-4b07cc70.privatelink.westeurope.azmk8s.invalid", "resourceUID": "14a84ef1bbff4e1ec1dcbfd3", "supportPlan": "KubernetesOfficial", "addonProfiles": {"omsagent": {"config": {"useAADAuth": "true", "logAnalyticsWorkspaceResourceID": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/DefaultResourceGroup-WEU/providers/Microsoft.OperationalInsights/workspaces/DefaultWorkspace-11111111-1111-1111-1111-111111111111-WEU"}, "enabled": true}}, "maxAgentPools": 100, "networkProfile": {"podCidr": "10.244.0.0/16", "serviceCidr": "10.2.0.0/16", "dnsServiceIP": "10.2.0.10", "outboundType": "userDefinedRouting", "networkPlugin": "azure", "networkPolicy": "cilium", "loadBalancerSku": "standard", "networkDataplane": "cilium", "networkPluginMode": "overlay"}, "securityProfile": {"workloadIdentity": {"enabled": true}}, "agentPoolProfiles": [{"eTag": "31fec727-2df1-4bf5-9af9-3f13cc17e017", "mode": "System", "name": "system", "type": "VirtualMachineScaleSets", "count": 3, "osSKU": "Ubuntu", "osType": "Linux", "vmSize": "Standard_D4s_v5", "maxPods": 30, "nodeTaints": ["CriticalAddonsOnly=true:NoSchedule"], "osDiskType": "Managed", "powerState": {"code": "Running"}, "osDiskSizeGB": 128, "vnetSubnetID": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/spoke/providers/Microsoft.Network/virtualNetworks/spoke/subnets/routed", "scaleDownMode": "Delete", "upgradeSettings": {"maxSurge": "10%", "maxUnavailable": "0"}, "nodeImageVersion": "AKSUbuntu-2204gen2containerd-202601.07.0", "availabilityZones": ["1", "2", "3"], "enableAutoScaling": false, "provisioningState": "Succeeded", "orchestratorVersion": "1.33", "currentOrchestratorVersion": "1.33.5"}, {"eTag": "0f76588f-0378-45ef-a10b-d14f4708ee05", "mode": "User", "name": "batch", "type": "VirtualMachineScaleSets", "count": 0, "osSKU": "Ubuntu", "osType": "Linux", "vmSize": "Standard_D4s_v5", "maxPods": 30, "maxCount": 50, "minCount": 0, "nodeLabels": {"kubernetes.azure.com/scalesetpriority": "spot"}, "nodeTaints": ["kubernetes.azure.com/scalesetpriority=spot:NoSchedule"], "osDiskType": "Managed", "powerState": {"code": "Running"}, "osDiskSizeGB": 128, "spotMaxPrice": -1, "vnetSubnetID": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/spoke/providers/Microsoft.Network/virtualNetworks/spoke/subnets/routed", "scaleDownMode": "Delete", "upgradeSettings": {}, "nodeImageVersion": "AKSUbuntu-2204gen2containerd-202601.07.0", "scaleSetPriority": "Spot", "enableAutoScaling": true, "provisioningState": "Succeeded", "orchestratorVersion": "1.33", "scaleSetEvictionPolicy": "Delete", "currentOrchestratorVersion": "1.33.5"}, {"eTag": "675ff20a-54ef-4239-9b1f-ad4ad4c13ca4", "mode": "User", "name": "work", "type": "VirtualMachineScaleSets", "count": 3, "osSKU": "Ubuntu", "osType": "Linux", "vmSize": "Standard_D4s_v5", "maxPods": 30, "maxCount": 20, "minCount": 3, "osDiskType": "Managed", "powerState": {"code": "Running"}, "osDiskSizeGB": 128, "vnetSubnetID": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/spoke/providers/Microsoft.Network/virtualNetworks/spoke/subnets/routed", "scaleDownMode": "Delete", "upgradeSettings": {"maxSurge": "33%", "maxUnavailable": "0"}, "nodeImageVersion": "AKSUbuntu-2204gen2containerd-202601.07.0", "availabilityZones": ["1", "2", "3"], "enableAutoScaling": true, "provisioningState": "Succeeded", "orchestratorVersion": "1.33", "currentOrchestratorVersion": "1.33.5"}], "kubernetesVersion": "1.33", "nodeResourceGroup": "MC_payments_private_westeurope", "oidcIssuerProfile": {"enabled": true, "issuerURL": "https://westeurope.oic.prod-aks.azure.invalid/00000000-0000-0000-0000-000000000000/14a84ef1bbff4e1ec1dcbfd3/"}, "provisioningState": "Succeeded", "autoUpgradeProfile": {"upgradeChannel": "patch", "nodeOSUpgradeChannel": "NodeImage"}, "apiServerAccessProfile": {"privateDNSZone": "/subscriptions/22222222-2222-2222-2222-222222222222/resourceGroups/hub/providers/Microsoft.Network/privateDnsZones/privatelink.westeurope.azmk8s.io", "enablePrivateCluster": true}, "servicePrincipalProfile": {"clientId": "msi"}, "currentKubernetesVersion": "1.33.5"}}	2026-12-26 10:33:55.344869+00	{}	{}	\N	2026-12-26 10:33:52.451926+00	\N	\N	\N	[]	ready	2026-12-26 10:33:52.451926+00
01a2b1ea-00a9-74c9-a162-d9b5426c4ef4	own	default	{"name": "own", "team": "default", "labels": {}, "selfManaged": {"tags": {"cost-center": "42"}, "linux": {"adminUsername": "azureuser", "sshPublicKeys": ["ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAECAwQFBgcICQoLDA0ODxAREhMUFRYXGBkaGxwdHh8g"]}, "network": {"cidr": "10.0.0.0/16", "podCidr": "10.244.0.0/16", "subnets": {"nodes": {"cidr": "10.0.0.0/20", "type": "private"}}, "serviceCidr": "10.96.0.0/16"}, "location": "westeurope", "apiServer": {"allowedCidrs": ["203.0.113.0/24"], "loadBalancer": {"type": "public"}}, "nodePools": {"work": {"count": 1, "subnet": "nodes", "vmSize": "Standard_D4s_v5", "osDiskSizeGb": 128}}, "controlPlane": {"subnet": "nodes", "vmSize": "Standard_D4s_v5", "osDiskSizeGb": 128}, "resourceGroup": "own", "subscriptionId": "11111111-1111-1111-1111-111111111111", "kubernetesVersion": "1.34.3"}, "deletionProtection": false}	[]	2	\N	t	{"made": [], "retired": [], "interrupted": {}}	{"api": {"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/own/providers/Microsoft.Network/loadBalancers/api-own-426c4ef4", "sku": {"name": "Standard"}, "etag": "W/\\"461521e3-1527-4853-a80e-66f2bba9df60\\"", "name": "api-own-426c4ef4", "tags": {"cost-center": "42", "fleetyard-cluster-id": "01a2b1ea-00a9-74c9-a162-d9b5426c4ef4"}, "type": "Microsoft.Network/loadBalancers", "location": "westeurope", "properties": {"probes": [{"name": "api", "properties": {"port": 443, "protocol": "Tcp", "intervalInSeconds": 5}}], "provisioningState": "Succeeded", "loadBalancingRules": [{"name": "api", "properties": {"probe": {"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/own/providers/Microsoft.Network/loadBalancers/api-own-426c4ef4/probes/api"}, "protocol": "Tcp", "backendPort": 443, "frontendPort": 443, "enableFloatingIP": false, "backendAddressPool": {"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/own/providers/Microsoft.Network/loadBalancers/api-own-426c4ef4/backendAddressPools/api"}, "idleTimeoutInMinutes": 30, "frontendIPConfiguration": {"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/own/providers/Microsoft.Network/loadBalancers/api-own-426c4ef4/frontendIPConfigurations/api"}}}], "backendAddressPools": [{"name": "api"}], "frontendIPConfigurations": [{"name": "api", "properties": {"publicIPAddress": {"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/own/providers/Microsoft.Network/publicIPAddresses/api-ip-own-426c4ef4"}}}]}}, "api-ip": {"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/own/providers/Microsoft.Network/publicIPAddresses/api-ip-own-426c4ef4", "sku": {"name": "Standard"}, "etag": "W/\\"5e153c3d-b387-4173-b331-d3f3dc5bd40c\\"", "name": "api-ip-own-426c4ef4", "tags": {"cost-center": "42", "fleetyard-cluster-id": "01a2b1ea-00a9-74c9-a162-d9b5426c4ef4"}, "type": "Microsoft.Network/publicIPAddresses", "location": "westeurope", "properties": {"ipAddress": "198.18.0.5", "provisioningState": "Succeeded", "publicIPAddressVersion": "IPv4", "publicIPAllocationMethod": "Static"}}, "members": {"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/own/providers/Microsoft.Network/applicationSecurityGroups/members-own-426c4ef4", "etag": "W/\\"6920c92a-fff5-462d-922a-f2f7d080b9a8\\"", "name": "members-own-426c4ef4", "tags": {"cost-center": "42", "fleetyard-cluster-id": "01a2b1ea-00a9-74c9-a162-d9b5426c4ef4"}, "type": "Microsoft.Network/applicationSecurityGroups", "location": "westeurope", "properties": {"provisioningState": "Succeeded"}}, "network": {"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/own/providers/Microsoft.Network/virtualNetworks/network-own-426c4ef4", "etag": "W/\\"88e32d7c-b154-47e0-9500-67a6f52783a3\\"", "name": "network-own-426c4ef4", "tags": {"cost-center": "42", "fleetyard-cluster-id": "01a2b1ea-00a9-74c9-a162-d9b5426c4ef4"}, "type": "Microsoft.Network/virtualNetworks", "location": "westeurope", "properties": {"subnets": [{"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/own/providers/Microsoft.Network/virtualNetworks/network-own-426c4ef4/subnets/nodes", "name": "nodes", "properties": {"natGateway": {"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/own/providers/Microsoft.Network/natGateways/outbound-own-426c4ef4"}, "addressPrefix": "10.0.0.0/20", "ipConfigurations": []}}], "addressSpace": {"addressPrefixes": ["10.0.0.0/16"]}, "provisioningState": "Succeeded"}}, "identity": {"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/own/providers/Microsoft.ManagedIdentity/userAssignedIdentities/identity-own-426c4ef4", "name": "identity-own-426c4ef4", "tags": {"cost-center": "42", "fleetyard-cluster-id": "01a2b1ea-00a9-74c9-a162-d9b5426c4ef4"}, "type": "Microsoft.ManagedIdentity/userAssignedIdentities", "location": "westeurope", "properties": {"clientId": "829d581f-6993-4e59-b8ef-8d44947803d0", "tenantId": "00000000-0000-0000-0000-000000000000", "principalId": "ea91ad3e-3ff7-4c24-a1bf-c672965a190b", "provisioningState": "Succeeded"}}, "outbound": {"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/own/providers/Microsoft.Network/natGateways/outbound-own-426c4ef4", "sku": {"name": "Standard"}, "etag": "W/\\"d04406f2-9a15-4c0d-89ce-57af7f692ba8\\"", "name": "outbound-own-426c4ef4", "tags": {"cost-center": "42", "fleetyard-cluster-id": "01a2b1ea-00a9-74c9-a162-d9b5426c4ef4"}, "type": "Microsoft.Network/natGateways", "location": "westeurope", "properties": {"provisioningState": "Succeeded", "publicIpAddresses": [{"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/own/providers/Microsoft.Network/publicIPAddresses/outbound-ip-own-426c4ef4"}]}}, "nodes-nsg": {"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/own/providers/Microsoft.Network/networkSecurityGroups/nodes-nsg-own-426c4ef4", "etag": "W/\\"725d731d-3372-4941-9ac3-9081cfbc54ce\\"", "name": "nodes-nsg-own-426c4ef4", "tags": {"cost-center": "42", "fleetyard-cluster-id": "01a2b1ea-00a9-74c9-a162-d9b5426c4ef4"}, "type": "Microsoft.Network/networkSecurityGroups", "location": "westeurope", "properties": {"securityRules": [{"name": "AllowMembers", "properties": {"access": "Allow", "priority": 4094, "protocol": "*", "direction": "Inbound", "sourcePortRange": "*", "destinationPortRange": "*", "destinationAddressPrefix": "*", "sourceApplicationSecurityGroups": [{"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/own/providers/Microsoft.Network/applicationSecurityGroups/members-own-426c4ef4"}]}}, {"name": "AllowAzureLoadBalancer", "properties": {"access": "Allow", "priority": 4095, "protocol": "*", "direction": "Inbound", "sourcePortRange": "*", "sourceAddressPrefix": "AzureLoadBalancer", "destinationPortRange": "*", "destinationAddressPrefix": "*"}}, {"name": "DenyAll", "properties": {"access": "Deny", "priority": 4096, "protocol": "*", "direction": "Inbound", "sourcePortRange": "*", "sourceAddressPrefix": "*", "destinationPortRange": "*", "destinationAddressPrefix": "*"}}], "provisioningState": "Succeeded"}}, "pool-work": {"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/own/providers/Microsoft.Compute/virtualMachineScaleSets/pool-work-own-426c4ef4", "sku": {"name": "Standard_D4s_v5", "capacity": 2}, "etag": "W/\\"798ca80b-8ba1-43ca-8d27-68c2b7074c46\\"", "name": "pool-work-own-426c4ef4", "tags": {"cost-center": "42", "fleetyard-cluster-id": "01a2b1ea-00a9-74c9-a162-d9b5426c4ef4"}, "type": "Microsoft.Compute/virtualMachineScaleSets", "location": "westeurope", "properties": {"overprovision": false, "upgradePolicy": {"mode": "Manual"}, "orchestrationMode": "Uniform", "provisioningState": "Succeeded", "virtualMachineProfile": {"osProfile": {"adminUsername": "azureuser", "computerNamePrefix": "pool-work-own-426c4ef4", "linuxConfiguration": {"ssh": {"publicKeys": [{"path": "/home/azureuser/.ssh/authorized_keys", "keyData": "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAECAwQFBgcICQoLDA0ODxAREhMUFRYXGBkaGxwdHh8g"}]}, "disablePasswordAuthentication": true}}, "networkProfile": {"networkInterfaceConfigurations": [{"name": "primary", "properties": {"primary": true, "ipConfigurations": [{"name": "primary", "properties": {"subnet": {"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/own/providers/Microsoft.Network/virtualNetworks/network-own-426c4ef4/subnets/nodes"}, "primary": true, "applicationSecurityGroups": [{"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/own/providers/Microsoft.Network/applicationSecurityGroups/members-own-426c4ef4"}]}}], "networkSecurityGroup": {"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/own/providers/Microsoft.Network/networkSecurityGroups/nodes-nsg-own-426c4ef4"}}}]}, "storageProfile": {"osDisk": {"caching": "ReadWrite", "diskSizeGB": 128, "managedDisk": {"storageAccountType": "Premium_LRS"}, "createOption": "FromImage"}, "imageReference": {"sku": "server", "offer": "ubuntu-24_04-lts", "version": "latest", "publisher": "Canonical"}}, "diagnosticsProfile": {"bootDiagnostics": {"enabled": true}}}}}, "outbound-ip": {"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/own/providers/Microsoft.Network/publicIPAddresses/outbound-ip-own-426c4ef4", "sku": {"name": "Standard"}, "etag": "W/\\"3d16c70c-c67a-4ba9-95ad-7fd476bcbd63\\"", "name": "outbound-ip-own-426c4ef4", "tags": {"cost-center": "42", "fleetyard-cluster-id": "01a2b1ea-00a9-74c9-a162-d9b5426c4ef4"}, "type": "Microsoft.Network/publicIPAddresses", "location": "westeurope", "properties": {"ipAddress": "198.18.0.4", "provisioningState": "Succeeded", "publicIPAddressVersion": "IPv4", "publicIPAllocationMethod": "Static"}}, "machine-role": {"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/own/providers/Microsoft.Authorization/roleAssignments/ec443bdd-b5cf-84b2-a3f3-5c1b35603412", "name": "ec443bdd-b5cf-84b2-a3f3-5c1b35603412", "type": "Microsoft.Authorization/roleAssignments", "properties": {"scope": "/subscriptions/11111111-1111-1111-1111-111111111111/resourcegroups/own", "principalId": "ea91ad3e-3ff7-4c24-a1bf-c672965a190b", "principalType": "ServicePrincipal", "roleDefinitionId": "/subscriptions/11111111-1111-1111-1111-111111111111/providers/Microsoft.Authorization/roleDefinitions/9980e02c-c2be-4d73-94e8-173b1dc7cf3c", "provisioningState": "Succeeded"}}, "network-role": {"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/own/providers/Microsoft.Authorization/roleAssignments/9f346b56-d19c-8f39-aeed-50b1e880e1ba", "name": "9f346b56-d19c-8f39-aeed-50b1e880e1ba", "type": "Microsoft.Authorization/roleAssignments", "properties": {"scope": "/subscriptions/11111111-1111-1111-1111-111111111111/resourcegroups/own", "principalId": "ea91ad3e-3ff7-4c24-a1bf-c672965a190b", "principalType": "ServicePrincipal", "roleDefinitionId": "/subscriptions/11111111-1111-1111-1111-111111111111/providers/Microsoft.Authorization/roleDefinitions/4d97b98b-1d4f-4787-a291-c67834d212e7", "provisioningState": "Succeeded"}}, "control-plane": {"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/own/providers/Microsoft.Compute/virtualMachines/control-plane-own-426c4ef4", "etag": "W/\\"f05ed7eb-d94b-48e4-bfe4-31a9c983413f\\"", "name": "control-plane-own-426c4ef4", "tags": {"cost-center": "42", "fleetyard-cluster-id": "01a2b1ea-00a9-74c9-a162-d9b5426c4ef4"}, "type": "Microsoft.Compute/virtualMachines", "identity": {"type": "UserAssigned", "userAssignedIdentities": {"/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/own/providers/Microsoft.ManagedIdentity/userAssignedIdentities/identity-own-426c4ef4": {}}}, "location": "westeurope", "properties": {"osProfile": {"computerName": "control-plane-own-426c4ef4", "adminUsername": "azureuser", "linuxConfiguration": {"ssh": {"publicKeys": [{"path": "/home/azureuser/.ssh/authorized_keys", "keyData": "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAECAwQFBgcICQoLDA0ODxAREhMUFRYXGBkaGxwdHh8g"}]}, "disablePasswordAuthentication": true}}, "networkProfile": {"networkInterfaces": [{"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/own/providers/Microsoft.Network/networkInterfaces/control-plane-nic-own-426c4ef4"}]}, "storageProfile": {"osDisk": {"name": "control-plane-own-426c4ef4", "caching": "ReadWrite", "diskSizeGB": 128, "managedDisk": {"storageAccountType": "Premium_LRS"}, "createOption": "FromImage", "deleteOption": "Delete"}, "imageReference": {"sku": "server", "offer": "ubuntu-24_04-lts", "version": "latest", "publisher": "Canonical"}}, "hardwareProfile": {"vmSize": "Standard_D4s_v5"}, "provisioningState": "Succeeded", "diagnosticsProfile": {"bootDiagnostics": {"enabled": true}}}}, "control-plane-nic": {"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/own/providers/Microsoft.Network/networkInterfaces/control-plane-nic-own-426c4ef4", "etag": "W/\\"ca156e89-9ecf-4880-8fbf-ad1324b2265a\\"", "name": "control-plane-nic-own-426c4ef4", "tags": {"cost-center": "42", "fleetyard-cluster-id": "01a2b1ea-00a9-74c9-a162-d9b5426c4ef4"}, "type": "Microsoft.Network/networkInterfaces", "location": "westeurope", "properties": {"ipConfigurations": [{"name": "primary", "properties": {"subnet": {"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/own/providers/Microsoft.Network/virtualNetworks/network-own-426c4ef4/subnets/nodes"}, "privateIPAddress": "10.0.0.4", "applicationSecurityGroups": [{"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/own/providers/Microsoft.Network/applicationSecurityGroups/members-own-426c4ef4"}], "privateIPAllocationMethod": "Dynamic", "loadBalancerBackendAddressPools": [{"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/own/providers/Microsoft.Network/loadBalancers/api-own-426c4ef4/backendAddressPools/api"}]}}], "provisioningState": "Succeeded", "networkSecurityGroup": {"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/own/providers/Microsoft.Network/networkSecurityGroups/control-plane-nsg-own-426c4ef4"}}}, "control-plane-nsg": {"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/own/providers/Microsoft.Network/networkSecurityGroups/control-plane-nsg-own-426c4ef4", "etag": "W/\\"fbe0692e-e5c0-4959-a7de-171a8e8b86bc\\"", "name": "control-plane-nsg-own-426c4ef4", "tags": {"cost-center": "42", "fleetyard-cluster-id": "01a2b1ea-00a9-74c9-a162-d9b5426c4ef4"}, "type": "Microsoft.Network/networkSecurityGroups", "location": "westeurope", "properties": {"securityRules": [{"name": "AllowKubernetesAPI", "properties": {"access": "Allow", "priority": 200, "protocol": "Tcp", "direction": "Inbound", "sourcePortRange": "*", "destinationPortRange": "443", "sourceAddressPrefixes": ["203.0.113.0/24"], "destinationAddressPrefix": "*"}}, {"name": "DenyNodesToEtcd", "properties": {"access": "Deny", "priority": 300, "protocol": "Tcp", "direction": "Inbound", "sourcePortRange": "*", "destinationPortRange": "2379-2381", "destinationAddressPrefix": "*", "sourceApplicationSecurityGroups": [{"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/own/providers/Microsoft.Network/applicationSecurityGroups/members-own-426c4ef4"}]}}, {"name": "AllowNodesToKubernetesAPI", "properties": {"access": "Allow", "priority": 210, "protocol": "Tcp", "direction": "Inbound", "sourcePortRange": "*", "sourceAddressPrefix": "198.18.0.4", "destinationPortRange": "443", "destinationAddressPrefix": "*"}}, {"name": "AllowMembers", "properties": {"access": "Allow", "priority": 4094, "protocol": "*", "direction": "Inbound", "sourcePortRange": "*", "destinationPortRange": "*", "destinationAddressPrefix": "*", "sourceApplicationSecurityGroups": [{"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/own/providers/Microsoft.Network/applicationSecurityGroups/members-own-426c4ef4"}]}}, {"name": "AllowAzureLoadBalancer", "properties": {"access": "Allow", "priority": 4095, "protocol": "*", "direction": "Inbound", "sourcePortRange": "*", "sourceAddressPrefix": "AzureLoadBalancer", "destinationPortRange": "*", "destinationAddressPrefix": "*"}}, {"name": "DenyAll", "properties": {"access": "Deny", "priority": 4096, "protocol": "*", "direction": "Inbound", "sourcePortRange": "*", "sourceAddressPrefix": "*", "destinationPortRange": "*", "destinationAddressPrefix": "*"}}], "provisioningState": "Succeeded"}}}	2026-12-26 10:34:00.38905+00	{}	{"tags": ["cost-center"], "pools": {"work": {"count": 2, "subnet": "nodes", "vmSize": "Standard_D4s_v5", "osDiskSizeGb": 128}}, "isBuilt": true, "authority": "01a2b1ea-05a0-74fe-8f80-60c40a444e98"}	\N	2026-12-26 10:33:52.498974+00	\N	\N	\N	[]	ready	2026-12-26 10:33:52.498974+00
01a2b1ea-2081-7026-9c15-36445d65ff13	booting	default	{"name": "booting", "team": "default", "labels": {}, "selfManaged": {"tags": {}, "linux": {"adminUsername": "azureuser", "sshPublicKeys": ["ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAECAwQFBgcICQoLDA0ODxAREhMUFRYXGBkaGxwdHh8g"]}, "network": {"cidr": "10.0.0.0/16", "podCidr": "10.244.0.0/16", "subnets": {"nodes": {"cidr": "10.0.0.0/20", "type": "private"}}, "serviceCidr": "10.96.0.0/16"}, "location": "westeurope", "apiServer": {"allowedCidrs": ["203.0.113.0/24"], "loadBalancer": {"type": "public"}}, "nodePools": {"work": {"count": 2, "subnet": "nodes", "vmSize": "Standard_D4s_v5", "osDiskSizeGb": 128}}, "controlPlane": {"subnet": "nodes", "vmSize": "Standard_D4s_v5", "osDiskSizeGb": 128}, "resourceGroup": "booting", "subscriptionId": "11111111-1111-1111-1111-111111111111", "kubernetesVersion": "1.34.3"}, "deletionProtection": false}	[]	1	\N	t	{}	{"api": {"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/booting/providers/Microsoft.Network/loadBalancers/api-booting-5d65ff13", "sku": {"name": "Standard"}, "etag": "W/\\"b8b3d9a5-0b6d-447c-9371-c24848a930f8\\"", "name": "api-booting-5d65ff13", "tags": {"fleetyard-cluster-id": "01a2b1ea-2081-7026-9c15-36445d65ff13"}, "type": "Microsoft.Network/loadBalancers", "location": "westeurope", "properties": {"probes": [{"name": "api", "properties": {"port": 443, "protocol": "Tcp", "intervalInSeconds": 5}}], "provisioningState": "Succeeded", "loadBalancingRules": [{"name": "api", "properties": {"probe": {"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/booting/providers/Microsoft.Network/loadBalancers/api-booting-5d65ff13/probes/api"}, "protocol": "Tcp", "backendPort": 443, "frontendPort": 443, "enableFloatingIP": false, "backendAddressPool": {"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/booting/providers/Microsoft.Network/loadBalancers/api-booting-5d65ff13/backendAddressPools/api"}, "idleTimeoutInMinutes": 30, "frontendIPConfiguration": {"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/booting/providers/Microsoft.Network/loadBalancers/api-booting-5d65ff13/frontendIPConfigurations/api"}}}], "backendAddressPools": [{"name": "api"}], "frontendIPConfigurations": [{"name": "api", "properties": {"publicIPAddress": {"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/booting/providers/Microsoft.Network/publicIPAddresses/api-ip-booting-5d65ff13"}}}]}}, "api-ip": {"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/booting/providers/Microsoft.Network/publicIPAddresses/api-ip-booting-5d65ff13", "sku": {"name": "Standard"}, "etag": "W/\\"5680b52a-a240-4fef-bcfe-bd2d9c174e11\\"", "name": "api-ip-booting-5d65ff13", "tags": {"fleetyard-cluster-id": "01a2b1ea-2081-7026-9c15-36445d65ff13"}, "type": "Microsoft.Network/publicIPAddresses", "location": "westeurope", "properties": {"ipAddress": "198.18.0.6", "provisioningState": "Succeeded", "publicIPAddressVersion": "IPv4", "publicIPAllocationMethod": "Static"}}, "members": {"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/booting/providers/Microsoft.Network/applicationSecurityGroups/members-booting-5d65ff13", "etag": "W/\\"f28d218e-e0cb-4b3c-b6db-4bffecbfb914\\"", "name": "members-booting-5d65ff13", "tags": {"fleetyard-cluster-id": "01a2b1ea-2081-7026-9c15-36445d65ff13"}, "type": "Microsoft.Network/applicationSecurityGroups", "location": "westeurope", "properties": {"provisioningState": "Succeeded"}}, "network": {"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/booting/providers/Microsoft.Network/virtualNetworks/network-booting-5d65ff13", "etag": "W/\\"27ff6aa7-4c9d-4a2d-96f8-f05b8b890c0c\\"", "name": "network-booting-5d65ff13", "tags": {"fleetyard-cluster-id": "01a2b1ea-2081-7026-9c15-36445d65ff13"}, "type": "Microsoft.Network/virtualNetworks", "location": "westeurope", "properties": {"subnets": [{"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/booting/providers/Microsoft.Network/virtualNetworks/network-booting-5d65ff13/subnets/nodes", "name": "nodes", "properties": {"natGateway": {"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/booting/providers/Microsoft.Network/natGateways/outbound-booting-5d65ff13"}, "addressPrefix": "10.0.0.0/20", "ipConfigurations": []}}], "addressSpace": {"addressPrefixes": ["10.0.0.0/16"]}, "provisioningState": "Succeeded"}}, "identity": {"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/booting/providers/Microsoft.ManagedIdentity/userAssignedIdentities/identity-booting-5d65ff13", "name": "identity-booting-5d65ff13", "tags": {"fleetyard-cluster-id": "01a2b1ea-2081-7026-9c15-36445d65ff13"}, "type": "Microsoft.ManagedIdentity/userAssignedIdentities", "location": "westeurope", "properties": {"clientId": "1fd561ea-c3d0-4bb8-8cb3-b57811177c04", "tenantId": "00000000-0000-0000-0000-000000000000", "principalId": "591b9f5f-1da5-4fb7-b8b6-e730f3875a42", "provisioningState": "Succeeded"}}, "outbound": {"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/booting/providers/Microsoft.Network/natGateways/outbound-booting-5d65ff13", "sku": {"name": "Standard"}, "etag": "W/\\"a75e4ee9-cd41-48de-b0b1-8720ce077407\\"", "name": "outbound-booting-5d65ff13", "tags": {"fleetyard-cluster-id": "01a2b1ea-2081-7026-9c15-36445d65ff13"}, "type": "Microsoft.Network/natGateways", "location": "westeurope", "properties": {"provisioningState": "Succeeded", "publicIpAddresses": [{"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/booting/providers/Microsoft.Network/publicIPAddresses/outbound-ip-booting-5d65ff13"}]}}, "nodes-nsg": {"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/booting/providers/Microsoft.Network/networkSecurityGroups/nodes-nsg-booting-5d65ff13", "etag": "W/\\"b37b1c88-df12-4a3e-92e4-5b5d9d0f68a8\\"", "name": "nodes-nsg-booting-5d65ff13", "tags": {"fleetyard-cluster-id": "01a2b1ea-2081-7026-9c15-36445d65ff13"}, "type": "Microsoft.Network/networkSecurityGroups", "location": "westeurope", "properties": {"securityRules": [{"name": "AllowMembers", "properties": {"access": "Allow", "priority": 4094, "protocol": "*", "direction": "Inbound", "sourcePortRange": "*", "destinationPortRange": "*", "destinationAddressPrefix": "*", "sourceApplicationSecurityGroups": [{"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/booting/providers/Microsoft.Network/applicationSecurityGroups/members-booting-5d65ff13"}]}}, {"name": "AllowAzureLoadBalancer", "properties": {"access": "Allow", "priority": 4095, "protocol": "*", "direction": "Inbound", "sourcePortRange": "*", "sourceAddressPrefix": "AzureLoadBalancer", "destinationPortRange": "*", "destinationAddressPrefix": "*"}}, {"name": "DenyAll", "properties": {"access": "Deny", "priority": 4096, "protocol": "*", "direction": "Inbound", "sourcePortRange": "*", "sourceAddressPrefix": "*", "destinationPortRange": "*", "destinationAddressPrefix": "*"}}], "provisioningState": "Succeeded"}}, "outbound-ip": {"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/booting/providers/Microsoft.Network/publicIPAddresses/outbound-ip-booting-5d65ff13", "sku": {"name": "Standard"}, "etag": "W/\\"42522e76-940b-4c71-8b5c-24daf5f059f1\\"", "name": "outbound-ip-booting-5d65ff13", "tags": {"fleetyard-cluster-id": "01a2b1ea-2081-7026-9c15-36445d65ff13"}, "type": "Microsoft.Network/publicIPAddresses", "location": "westeurope", "properties": {"ipAddress": "198.18.0.7", "provisioningState": "Succeeded", "publicIPAddressVersion": "IPv4", "publicIPAllocationMethod": "Static"}}, "machine-role": {"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/booting/providers/Microsoft.Authorization/roleAssignments/53516aa4-715e-8894-9461-f5666d5672e8", "name": "53516aa4-715e-8894-9461-f5666d5672e8", "type": "Microsoft.Authorization/roleAssignments", "properties": {"scope": "/subscriptions/11111111-1111-1111-1111-111111111111/resourcegroups/booting", "principalId": "591b9f5f-1da5-4fb7-b8b6-e730f3875a42", "principalType": "ServicePrincipal", "roleDefinitionId": "/subscriptions/11111111-1111-1111-1111-111111111111/providers/Microsoft.Authorization/roleDefinitions/9980e02c-c2be-4d73-94e8-173b1dc7cf3c", "provisioningState": "Succeeded"}}, "network-role": {"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/booting/providers/Microsoft.Authorization/roleAssignments/6e56df9f-cd48-8b97-8532-5971187719b0", "name": "6e56df9f-cd48-8b97-8532-5971187719b0", "type": "Microsoft.Authorization/roleAssignments", "properties": {"scope": "/subscriptions/11111111-1111-1111-1111-111111111111/resourcegroups/booting", "principalId": "591b9f5f-1da5-4fb7-b8b6-e730f3875a42", "principalType": "ServicePrincipal", "roleDefinitionId": "/subscriptions/11111111-1111-1111-1111-111111111111/providers/Microsoft.Authorization/roleDefinitions/4d97b98b-1d4f-4787-a291-c67834d212e7", "provisioningState": "Succeeded"}}, "control-plane": {"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/booting/providers/Microsoft.Compute/virtualMachines/control-plane-booting-5d65ff13", "etag": "W/\\"f50ac84c-130b-416a-b467-d5694f6e6123\\"", "name": "control-plane-booting-5d65ff13", "tags": {"fleetyard-cluster-id": "01a2b1ea-2081-7026-9c15-36445d65ff13"}, "type": "Microsoft.Compute/virtualMachines", "identity": {"type": "UserAssigned", "userAssignedIdentities": {"/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/booting/providers/Microsoft.ManagedIdentity/userAssignedIdentities/identity-booting-5d65ff13": {}}}, "location": "westeurope", "properties": {"osProfile": {"computerName": "control-plane-booting-5d65ff13", "adminUsername": "azureuser", "linuxConfiguration": {"ssh": {"publicKeys": [{"path": "/home/azureuser/.ssh/authorized_keys", "keyData": "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAECAwQFBgcICQoLDA0ODxAREhMUFRYXGBkaGxwdHh8g"}]}, "disablePasswordAuthentication": true}}, "networkProfile": {"networkInterfaces": [{"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/booting/providers/Microsoft.Network/networkInterfaces/control-plane-nic-booting-5d65ff13"}]}, "storageProfile": {"osDisk": {"name": "control-plane-booting-5d65ff13", "caching": "ReadWrite", "diskSizeGB": 128, "managedDisk": {"storageAccountType": "Premium_LRS"}, "createOption": "FromImage", "deleteOption": "Delete"}, "imageReference": {"sku": "server", "offer": "ubuntu-24_04-lts", "version": "latest", "publisher": "Canonical"}}, "hardwareProfile": {"vmSize": "Standard_D4s_v5"}, "provisioningState": "Updating", "diagnosticsProfile": {"bootDiagnostics": {"enabled": true}}}}, "control-plane-nic": {"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/booting/providers/Microsoft.Network/networkInterfaces/control-plane-nic-booting-5d65ff13", "etag": "W/\\"34c8cf37-7dbe-468e-a4ab-16b005f18faa\\"", "name": "control-plane-nic-booting-5d65ff13", "tags": {"fleetyard-cluster-id": "01a2b1ea-2081-7026-9c15-36445d65ff13"}, "type": "Microsoft.Network/networkInterfaces", "location": "westeurope", "properties": {"ipConfigurations": [{"name": "primary", "properties": {"subnet": {"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/booting/providers/Microsoft.Network/virtualNetworks/network-booting-5d65ff13/subnets/nodes"}, "privateIPAddress": "10.0.0.4", "applicationSecurityGroups": [{"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/booting/providers/Microsoft.Network/applicationSecurityGroups/members-booting-5d65ff13"}], "privateIPAllocationMethod": "Dynamic", "loadBalancerBackendAddressPools": [{"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/booting/providers/Microsoft.Network/loadBalancers/api-booting-5d65ff13/backendAddressPools/api"}]}}], "provisioningState": "Succeeded", "networkSecurityGroup": {"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/booting/providers/Microsoft.Network/networkSecurityGroups/control-plane-nsg-booting-5d65ff13"}}}, "control-plane-nsg": {"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/booting/providers/Microsoft.Network/networkSecurityGroups/control-plane-nsg-booting-5d65ff13", "etag": "W/\\"d12555c2-373a-4178-aae8-73ae0be6ad96\\"", "name": "control-plane-nsg-booting-5d65ff13", "tags": {"fleetyard-cluster-id": "01a2b1ea-2081-7026-9c15-36445d65ff13"}, "type": "Microsoft.Network/networkSecurityGroups", "location": "westeurope", "properties": {"securityRules": [{"name": "AllowKubernetesAPI", "properties": {"access": "Allow", "priority": 200, "protocol": "Tcp", "direction": "Inbound", "sourcePortRange": "*", "destinationPortRange": "443", "sourceAddressPrefixes": ["203.0.113.0/24"], "destinationAddressPrefix": "*"}}, {"name": "DenyNodesToEtcd", "properties": {"access": "Deny", "priority": 300, "protocol": "Tcp", "direction": "Inbound", "sourcePortRange": "*", "destinationPortRange": "2379-2381", "destinationAddressPrefix": "*", "sourceApplicationSecurityGroups": [{"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/booting/providers/Microsoft.Network/applicationSecurityGroups/members-booting-5d65ff13"}]}}, {"name": "AllowNodesToKubernetesAPI", "properties": {"access": "Allow", "priority": 210, "protocol": "Tcp", "direction": "Inbound", "sourcePortRange": "*", "sourceAddressPrefix": "198.18.0.7", "destinationPortRange": "443", "destinationAddressPrefix": "*"}}, {"name": "AllowMembers", "properties": {"access": "Allow", "priority": 4094, "protocol": "*", "direction": "Inbound", "sourcePortRange": "*", "destinationPortRange": "*", "destinationAddressPrefix": "*", "sourceApplicationSecurityGroups": [{"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/booting/providers/Microsoft.Network/applicationSecurityGroups/members-booting-5d65ff13"}]}}, {"name": "AllowAzureLoadBalancer", "properties": {"access": "Allow", "priority": 4095, "protocol": "*", "direction": "Inbound", "sourcePortRange": "*", "sourceAddressPrefix": "AzureLoadBalancer", "destinationPortRange": "*", "destinationAddressPrefix": "*"}}, {"name": "DenyAll", "properties": {"access": "Deny", "priority": 4096, "protocol": "*", "direction": "Inbound", "sourcePortRange": "*", "sourceAddressPrefix": "*", "destinationPortRange": "*", "destinationAddressPrefix": "*"}}], "provisioningState": "Succeeded"}}}	2026-12-26 10:34:00.920299+00	{}	{"tags": [], "pools": {}, "isBuilt": false, "authority": "01a2b1ea-21a3-7311-9ff2-d5d2493162a3"}	\N	2026-12-26 10:34:00.70309+00	\N	\N	\N	[]	failed	2026-12-26 10:34:00.70309+00
01a2b1ea-00df-704f-85a4-6f35ab297d39	external	default	{"name": "external", "team": "default", "gitops": {"platform": {"git": {"ref": {"branch": "next"}, "url": "https://git.example.com/platform", "timeout": "10m", "httpsKey": "(set)", "interval": "10m", "httpsUser": "ci"}, "scope": "cluster", "locked": false, "backend": "native", "suspend": false, "namespace": "flux-system", "readyTimeout": "10m", "kustomizations": {"apps": {"path": "./apps", "wait": true, "force": false, "prune": false, "timeout": "10m", "interval": "10m", "dependsOn": ["infra"]}, "infra": {"path": "./infra", "wait": true, "force": false, "prune": true, "timeout": "10m", "interval": "10m"}}}}, "labels": {}, "external": {"kubeconfig": "(set)"}, "deletionProtection": false}	[{"id": "01a2b1ea-00e0-734d-baff-d075f768054b", "path": ["external", "kubeconfig"], "recipient": ""}, {"id": "01a2b1ea-0155-7371-9e4d-4843d7d4ca1f", "path": ["gitops", "platform", "git", "httpsKey"], "recipient": "https://git.example.com"}]	2	\N	t	{"made": [], "retired": [], "interrupted": {}}	{"endpoint": "http://127.0.0.1:28471/_simulator/kubernetes/d92a4f50a02a780b72d0a222", "kubernetesVersion": "1.33.5"}	2026-12-26 10:33:53.49417+00	{"platform": {"seen": {"shape": {"git": {"ref": {"branch": "next"}, "url": "https://git.example.com/platform", "timeout": "10m", "interval": "10m", "httpsUser": "ci"}, "suspend": false, "kustomizations": {"apps": {"path": "./apps", "wait": true, "force": false, "prune": false, "timeout": "10m", "interval": "10m", "dependsOn": ["infra"]}, "infra": {"path": "./infra", "wait": true, "force": false, "prune": true, "timeout": "10m", "interval": "10m"}}}, "broken": false, "status": {"source": {"message": null, "revision": "main@sha1:6d968def264a4fa8d5d9b4419114983f35cca7e6", "compliance": "pending"}, "message": "Source: Flux has not reported on this generation yet", "revision": "main@sha1:6d968def264a4fa8d5d9b4419114983f35cca7e6", "publicKey": null, "compliance": "pending", "observedAt": "2026-12-26T10:34:02.993Z", "kustomizations": {"apps": {"message": "Applied revision: main@sha1:6d968def264a4fa8d5d9b4419114983f35cca7e6", "revision": "main@sha1:6d968def264a4fa8d5d9b4419114983f35cca7e6", "compliance": "pending"}, "infra": {"message": "Applied revision: main@sha1:6d968def264a4fa8d5d9b4419114983f35cca7e6", "revision": "main@sha1:6d968def264a4fa8d5d9b4419114983f35cca7e6", "compliance": "pending"}}}}, "scope": "cluster", "locked": false, "backend": "native", "secrets": [{"id": "01a2b1ea-0155-7371-9e4d-4843d7d4ca1f", "path": ["gitops", "platform", "git", "httpsKey"], "recipient": "https://git.example.com"}], "namespace": "flux-system", "syncRequest": null, "kustomizations": ["apps", "infra"]}}	{}	\N	2026-12-26 10:33:52.543155+00	\N	\N	\N	[]	ready	2026-12-26 10:33:52.543155+00
\.


--
-- Data for Name: group_claims; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.group_claims (cluster_id, group_key, group_id, closing) FROM stdin;
01a2b1ea-0011-758b-ba81-8e0e06c8b0f2	/subscriptions/11111111-1111-1111-1111-111111111111/resourcegroups/deleting	/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/deleting	f
01a2b1ea-0013-75c7-a89d-b0c67ccba4ed	/subscriptions/11111111-1111-1111-1111-111111111111/resourcegroups/staging-1	/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/staging-1	f
01a2b1ea-0006-7111-9d67-8f1f5fbb7f69	/subscriptions/11111111-1111-1111-1111-111111111111/resourcegroups/replacing	/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/replacing	f
01a2b1e9-fffe-7518-9677-106e6fc57c01	/subscriptions/11111111-1111-1111-1111-111111111111/resourcegroups/upgrading	/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/upgrading	f
01a2b1ea-0045-7667-bf4b-1041741c9ec1	/subscriptions/11111111-1111-1111-1111-111111111111/resourcegroups/payments	/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/payments	f
01a2b1ea-0023-7459-98e9-87b50f453199	/subscriptions/11111111-1111-1111-1111-111111111111/resourcegroups/stopped	/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/stopped	f
01a2b1ea-00cc-71df-bd01-ba71d5e10b94	/subscriptions/11111111-1111-1111-1111-111111111111/resourcegroups/adopted	/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/adopted	f
01a2b1ea-00a9-74c9-a162-d9b5426c4ef4	/subscriptions/11111111-1111-1111-1111-111111111111/resourcegroups/own	/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/own	f
01a2b1ea-00b6-745c-8b1f-16f2e61f4270	/subscriptions/11111111-1111-1111-1111-111111111111/resourcegroups/prod-1	/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/prod-1	f
01a2b1ea-1276-74b8-8a3d-a1c164e6852e	/subscriptions/11111111-1111-1111-1111-111111111111/resourcegroups/failed	/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/failed	f
01a2b1ea-191e-7347-81f0-757a2b423d26	/subscriptions/11111111-1111-1111-1111-111111111111/resourcegroups/creating	/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/creating	f
01a2b1ea-2081-7026-9c15-36445d65ff13	/subscriptions/11111111-1111-1111-1111-111111111111/resourcegroups/booting	/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/booting	f
01a2b1ea-2a6e-7005-bf49-69da7413e689	/subscriptions/11111111-1111-1111-1111-111111111111/resourcegroups/in-doubt	/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/in-doubt	f
\.


--
-- Data for Name: idempotency_keys; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.idempotency_keys (caller, key, fingerprint, job_id, created_at) FROM stdin;
key:01a2b1e9-fd02-75c8-b0e1-4ea9dc24b15a	one	\\x46bac49476c9fbe505aa21800e0c80b783e39a02e0b970e3169cd55f0b7ab7f5	01a2b1ea-1833-750d-b6e6-559ec0916a93	2026-12-26 10:33:58.557595+00
\.


--
-- Data for Name: installation; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.installation (singleton, id, format) FROM stdin;
t	9f1a837d-cc00-4c1c-99ed-9d520405612f	1
\.


--
-- Data for Name: jobs; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.jobs (id, seq, format, queue, kind, subject, team, other_teams, rollout, parent, input, retry_of, status, steps, waiting_for, warnings, error, cancel_requested, run_at, leased, epoch, woken, deadline, created_by, request_id, created_at, started_at, finished_at) FROM stdin;
01a2b1ea-0144-75c4-8e04-101958a1ed3a	10	1	01a2b1ea-0056-7220-a341-098f957bb5c5	cluster.create	arc	default	{}	\N	\N	{"spec": {"name": "arc", "team": "default", "gitops": {"platform": {"git": {"ref": {"branch": "main"}, "url": "https://git.example.com/platform", "timeout": "10m", "httpsKey": "(set)", "interval": "10m", "httpsUser": "ci"}, "scope": "cluster", "locked": false, "backend": "azure", "suspend": false, "namespace": "flux-system", "readyTimeout": "10m", "kustomizations": {"apps": {"path": "./apps", "wait": true, "force": false, "prune": false, "timeout": "10m", "interval": "10m", "dependsOn": ["infra"]}, "infra": {"path": "./infra", "wait": true, "force": false, "prune": true, "timeout": "10m", "interval": "10m"}}}}, "labels": {}, "external": {"arcResourceId": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/arc/providers/Microsoft.Kubernetes/connectedClusters/arc"}, "deletionProtection": false}, "task": "create", "place": [], "scope": [["aks"], ["selfManaged"], ["external"], ["adopt"], ["gitops"]], "changed": [], "removed": [], "retired": [], "secrets": [{"id": "01a2b1ea-0056-7220-a341-09901a480315", "path": ["gitops", "platform", "git", "httpsKey"], "recipient": "https://git.example.com"}], "generation": 1, "confirmations": {}}	\N	succeeded	[{"name": "Install Azure's Flux extension", "error": null, "stage": 0, "state": null, "intent": {"gitops": {"name": "flux", "step": "installExtension"}}, "status": "succeeded", "startedAt": "2026-12-26T10:33:53.335Z", "finishedAt": "2026-12-26T10:33:53.793Z"}, {"name": "Create Flux configuration platform", "error": null, "stage": 1, "state": null, "intent": {"gitops": {"name": "platform", "step": "apply", "paths": [[]], "whole": true}}, "status": "succeeded", "startedAt": "2026-12-26T10:33:53.796Z", "finishedAt": "2026-12-26T10:33:54.346Z"}, {"name": "Wait for Flux to sync platform", "error": null, "stage": 2, "state": null, "intent": {"gitops": {"name": "platform", "step": "awaitSync", "scope": [["aks"], ["selfManaged"], ["external"], ["adopt"], ["gitops"]]}}, "status": "succeeded", "startedAt": "2026-12-26T10:33:54.369Z", "finishedAt": "2026-12-26T10:33:54.432Z"}, {"name": "Import its Flux configurations", "error": null, "stage": 3, "state": null, "intent": "importGitops", "status": "succeeded", "startedAt": "2026-12-26T10:33:54.456Z", "finishedAt": "2026-12-26T10:33:54.602Z"}]	\N	{}	\N	f	2026-12-26 10:33:54.650043+00	f	3	f	2036-12-23 10:33:52.731643+00	admin	3d99ec52-8c15-4d95-8356-16c27f764032	2026-12-26 10:33:52.469368+00	2026-12-26 10:33:52.731643+00	2026-12-26 10:33:54.700768+00
01a2b1ea-11c9-721c-8d7a-886ec6322d5c	13	1	cb6df6d5-7935-8102-9510-8111b9324791	cluster.refresh	found.gke	platform	{}	\N	\N	{"spec": {"name": "found.gke", "team": "platform", "labels": {"cloud": "google"}, "discovered": {"name": "found", "source": "gke", "namespace": "config-control"}, "deletionProtection": false}, "task": "refresh", "place": [], "scope": [], "changed": [], "removed": [], "retired": [], "secrets": [], "generation": 1, "confirmations": {}}	\N	failed	\N	\N	{}	{"code": "CaCertificateMissing", "hint": "Check the ContainerCluster's status in the management cluster; Config Connector fills this in once the cluster exists.", "step": null, "message": "The ContainerCluster has no masterAuth.clusterCaCertificate, in status.observedState or in spec.", "azureRequestId": null}	f	2026-12-26 10:33:57.056527+00	f	1	f	2036-12-23 10:33:56.957846+00	source gke	\N	2026-12-26 10:33:56.928807+00	2026-12-26 10:33:56.957846+00	2026-12-26 10:33:57.066786+00
01a2b1ea-1833-750d-b6e6-559ec0916a93	17	1	01a2b1e9-fffe-7518-9677-106e6fc57c01	cluster.update	upgrading	default	{}	\N	\N	{"spec": {"aks": {"tags": {}, "network": {"plugin": "azure", "podCidr": "10.244.0.0/16", "pluginMode": "overlay", "serviceCidr": "10.0.0.0/16", "dnsServiceIp": "10.0.0.10"}, "location": "westeurope", "nodePools": {"system": {"mode": "system", "count": 3, "vmSize": "Standard_D4s_v5"}}, "resourceGroup": "upgrading", "subscriptionId": "11111111-1111-1111-1111-111111111111", "kubernetesVersion": "1.35"}, "name": "upgrading", "team": "default", "labels": {}, "deletionProtection": false}, "task": "update", "place": [], "scope": [["aks", "kubernetesVersion"]], "changed": [["aks", "kubernetesVersion"]], "removed": [], "retired": [], "secrets": [], "generation": 3, "confirmations": {}}	\N	running	[{"name": "Upgrade the control plane to 1.34.2", "error": null, "stage": 0, "state": {"write": {"pause": null, "phase": {"at": "2026-12-26T10:33:58.653Z", "name": "accepted", "askedAt": "2026-12-26T10:34:03.299Z", "operation": {"form": "status", "target": {"path": "/subscriptions/11111111-1111-1111-1111-111111111111/providers/Microsoft.ContainerService/locations/westeurope/operations/01a2b1ea-1882-776c-a8cc-e630bb874f15", "query": "api-version=2025-03-01&s=simulated-signature"}, "requestId": "82ecf2e9-85e6-43e5-8243-5d026dfba549", "subscription": "11111111-1111-1111-1111-111111111111"}, "abortTried": false}, "trouble": null, "registrations": 0, "failedAttempts": 0}, "beganAt": null, "troubleSince": null}, "intent": {"aks": {"to": "1.34.2", "step": "upgradeControlPlane"}}, "status": "running", "startedAt": "2026-12-26T10:33:58.631Z", "finishedAt": null}, {"name": "Upgrade pool system to 1.34.2", "error": null, "stage": 1, "state": null, "intent": {"aks": {"to": "1.34.2", "pool": "system", "step": "upgradePool"}}, "status": "pending", "startedAt": null, "finishedAt": null}, {"name": "Upgrade the control plane to 1.35.1", "error": null, "stage": 2, "state": null, "intent": {"aks": {"to": "1.35.1", "step": "upgradeControlPlane"}}, "status": "pending", "startedAt": null, "finishedAt": null}, {"name": "Upgrade pool system to 1.35.1", "error": null, "stage": 3, "state": null, "intent": {"aks": {"to": "1.35.1", "pool": "system", "step": "upgradePool"}}, "status": "pending", "startedAt": null, "finishedAt": null}]	Azure is upgrading the control plane to 1.34.2	{}	\N	f	2026-12-26 10:34:03.899112+00	f	55	f	2036-12-23 10:33:58.594995+00	admin	684f2bfc-301e-45fa-8c3c-e3c0d834a188	2026-12-26 10:33:58.557595+00	2026-12-26 10:33:58.594995+00	\N
01a2b1ea-0131-758a-9f5a-529e26dbf949	9	1	01a2b1ea-00a9-74c9-a162-d9b5426c4ef4	cluster.create	own	default	{}	\N	\N	{"spec": {"name": "own", "team": "default", "labels": {}, "selfManaged": {"tags": {"cost-center": "42"}, "linux": {"adminUsername": "azureuser", "sshPublicKeys": ["ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAECAwQFBgcICQoLDA0ODxAREhMUFRYXGBkaGxwdHh8g"]}, "network": {"cidr": "10.0.0.0/16", "podCidr": "10.244.0.0/16", "subnets": {"nodes": {"cidr": "10.0.0.0/20", "type": "private"}}, "serviceCidr": "10.96.0.0/16"}, "location": "westeurope", "apiServer": {"allowedCidrs": ["203.0.113.0/24"], "loadBalancer": {"type": "public"}}, "nodePools": {"work": {"count": 2, "subnet": "nodes", "vmSize": "Standard_D4s_v5", "osDiskSizeGb": 128}}, "controlPlane": {"subnet": "nodes", "vmSize": "Standard_D4s_v5", "osDiskSizeGb": 128}, "resourceGroup": "own", "subscriptionId": "11111111-1111-1111-1111-111111111111", "kubernetesVersion": "1.34.3"}, "deletionProtection": false}, "task": "create", "place": [], "scope": [["aks"], ["selfManaged"], ["external"], ["adopt"], ["gitops"]], "changed": [], "removed": [], "retired": [], "secrets": [], "generation": 1, "confirmations": {}}	\N	succeeded	[{"name": "Create resource group own", "error": null, "stage": 0, "state": null, "intent": {"selfManaged": {"step": "createGroup"}}, "status": "succeeded", "startedAt": "2026-12-26T10:33:53.381Z", "finishedAt": "2026-12-26T10:33:53.501Z"}, {"name": "Make the cluster's certificate authority", "error": null, "stage": 1, "state": null, "intent": {"selfManaged": {"step": "makeAuthority"}}, "status": "succeeded", "startedAt": "2026-12-26T10:33:53.677Z", "finishedAt": "2026-12-26T10:33:53.857Z"}, {"name": "Create the control plane's identity", "error": null, "stage": 2, "state": null, "intent": {"selfManaged": {"part": "identity", "step": "write"}}, "status": "succeeded", "startedAt": "2026-12-26T10:33:53.895Z", "finishedAt": "2026-12-26T10:33:54.285Z"}, {"name": "Create the machines' application security group", "error": null, "stage": 2, "state": null, "intent": {"selfManaged": {"part": "members", "step": "write"}}, "status": "succeeded", "startedAt": "2026-12-26T10:33:53.895Z", "finishedAt": "2026-12-26T10:33:54.484Z"}, {"name": "Create the outbound public IP", "error": null, "stage": 2, "state": null, "intent": {"selfManaged": {"part": "outboundAddress", "step": "write"}}, "status": "succeeded", "startedAt": "2026-12-26T10:33:53.895Z", "finishedAt": "2026-12-26T10:33:54.458Z"}, {"name": "Create the API's public IP", "error": null, "stage": 2, "state": null, "intent": {"selfManaged": {"part": "apiAddress", "step": "write"}}, "status": "succeeded", "startedAt": "2026-12-26T10:33:53.895Z", "finishedAt": "2026-12-26T10:33:54.485Z"}, {"name": "Create the NAT gateway", "error": null, "stage": 3, "state": null, "intent": {"selfManaged": {"part": "gateway", "step": "write"}}, "status": "succeeded", "startedAt": "2026-12-26T10:33:54.567Z", "finishedAt": "2026-12-26T10:33:55.187Z"}, {"name": "Create the nodes' security group", "error": null, "stage": 3, "state": null, "intent": {"selfManaged": {"part": "nodeRules", "step": "write"}}, "status": "succeeded", "startedAt": "2026-12-26T10:33:54.567Z", "finishedAt": "2026-12-26T10:33:55.099Z"}, {"name": "Create the control plane's security group", "error": null, "stage": 3, "state": null, "intent": {"selfManaged": {"part": "controlPlaneRules", "step": "write"}}, "status": "succeeded", "startedAt": "2026-12-26T10:33:54.567Z", "finishedAt": "2026-12-26T10:33:55.197Z"}, {"name": "Create the identity's Network Contributor role", "error": null, "stage": 3, "state": null, "intent": {"selfManaged": {"part": "networkRole", "step": "write"}}, "status": "succeeded", "startedAt": "2026-12-26T10:33:54.567Z", "finishedAt": "2026-12-26T10:33:54.870Z"}, {"name": "Create the identity's Virtual Machine Contributor role", "error": null, "stage": 3, "state": null, "intent": {"selfManaged": {"part": "machineRole", "step": "write"}}, "status": "succeeded", "startedAt": "2026-12-26T10:33:54.567Z", "finishedAt": "2026-12-26T10:33:54.806Z"}, {"name": "Create the virtual network", "error": null, "stage": 4, "state": null, "intent": {"selfManaged": {"part": "network", "step": "write"}}, "status": "succeeded", "startedAt": "2026-12-26T10:33:55.210Z", "finishedAt": "2026-12-26T10:33:55.432Z"}, {"name": "Create the API load balancer", "error": null, "stage": 5, "state": null, "intent": {"selfManaged": {"part": "balancer", "step": "write"}}, "status": "succeeded", "startedAt": "2026-12-26T10:33:55.448Z", "finishedAt": "2026-12-26T10:33:55.576Z"}, {"name": "Create the control plane's network interface", "error": null, "stage": 6, "state": null, "intent": {"selfManaged": {"part": "interface", "step": "write"}}, "status": "succeeded", "startedAt": "2026-12-26T10:33:55.586Z", "finishedAt": "2026-12-26T10:33:55.705Z"}, {"name": "Create the control plane's machine", "error": null, "stage": 7, "state": null, "intent": {"selfManaged": {"part": "machine", "step": "write"}}, "status": "succeeded", "startedAt": "2026-12-26T10:33:55.710Z", "finishedAt": "2026-12-26T10:33:55.829Z"}, {"name": "Wait for the API server", "error": null, "stage": 8, "state": null, "intent": {"selfManaged": {"step": "awaitApi"}}, "status": "succeeded", "startedAt": "2026-12-26T10:33:55.839Z", "finishedAt": "2026-12-26T10:33:55.863Z"}, {"name": "Install the pod network and Azure's cloud provider", "error": null, "stage": 9, "state": null, "intent": {"selfManaged": {"step": "installAddons"}}, "status": "succeeded", "startedAt": "2026-12-26T10:33:55.873Z", "finishedAt": "2026-12-26T10:33:56.076Z"}, {"name": "Issue a join token", "error": null, "stage": 10, "state": null, "intent": {"selfManaged": {"step": "issueToken"}}, "status": "succeeded", "startedAt": "2026-12-26T10:33:56.079Z", "finishedAt": "2026-12-26T10:33:56.105Z"}, {"name": "Create pool work", "error": null, "stage": 11, "state": null, "intent": {"selfManaged": {"part": {"pool": "work"}, "step": "write"}}, "status": "succeeded", "startedAt": "2026-12-26T10:33:56.109Z", "finishedAt": "2026-12-26T10:33:56.198Z"}, {"name": "Wait for the nodes to be Ready", "error": null, "stage": 12, "state": null, "intent": {"selfManaged": {"step": "awaitNodes", "pools": ["work"]}}, "status": "succeeded", "startedAt": "2026-12-26T10:33:56.201Z", "finishedAt": "2026-12-26T10:33:56.250Z"}, {"name": "Read the cluster's state", "error": null, "stage": 13, "state": null, "intent": {"selfManaged": {"step": "look"}}, "status": "succeeded", "startedAt": "2026-12-26T10:33:56.254Z", "finishedAt": "2026-12-26T10:33:56.364Z"}]	\N	{"Fleetyard's own address must be in apiServer.allowedCidrs, or it cannot manage the cluster's nodes."}	\N	f	2026-12-26 10:33:56.370799+00	f	8	f	2036-12-23 10:33:52.789449+00	admin	b0c2ff9a-b561-47aa-af55-a39be6651dfd	2026-12-26 10:33:52.498974+00	2026-12-26 10:33:52.789449+00	2026-12-26 10:33:56.378981+00
01a2b1ea-002f-7238-aeea-0b119d5842c3	5	1	01a2b1ea-0023-7459-98e9-87b50f453199	cluster.create	stopped	default	{}	\N	\N	{"spec": {"aks": {"tags": {}, "network": {"plugin": "azure", "podCidr": "10.244.0.0/16", "pluginMode": "overlay", "serviceCidr": "10.0.0.0/16", "dnsServiceIp": "10.0.0.10"}, "location": "westeurope", "nodePools": {"system": {"mode": "system", "count": 3, "vmSize": "Standard_D4s_v5"}}, "resourceGroup": "stopped", "subscriptionId": "11111111-1111-1111-1111-111111111111"}, "name": "stopped", "team": "default", "labels": {}, "deletionProtection": false}, "task": "create", "place": [], "scope": [["aks"], ["selfManaged"], ["external"], ["adopt"], ["gitops"]], "changed": [], "removed": [], "retired": [], "secrets": [], "generation": 1, "confirmations": {}}	\N	succeeded	[{"name": "Create resource group stopped", "error": null, "stage": 0, "state": null, "intent": {"aks": {"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/stopped", "step": "createGroup", "location": "westeurope"}}, "status": "succeeded", "startedAt": "2026-12-26T10:33:53.148Z", "finishedAt": "2026-12-26T10:33:53.445Z"}, {"name": "Create AKS cluster stopped", "error": null, "stage": 1, "state": null, "intent": {"aks": {"step": "createCluster"}}, "status": "succeeded", "startedAt": "2026-12-26T10:33:53.458Z", "finishedAt": "2026-12-26T10:33:54.216Z"}]	\N	{}	\N	f	2026-12-26 10:33:54.282658+00	f	3	f	2036-12-23 10:33:52.601369+00	admin	616880c8-9f1e-4dea-b43d-a68b136e8285	2026-12-26 10:33:52.418569+00	2026-12-26 10:33:52.601369+00	2026-12-26 10:33:54.343942+00
01a2b1ea-00d2-77f2-b0c1-0735f34a58e8	7	1	01a2b1ea-00cc-71df-bd01-ba71d5e10b94	cluster.adopt	adopted	default	{}	\N	\N	{"spec": {"name": "adopted", "team": "default", "adopt": {"resourceId": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/adopted/providers/Microsoft.ContainerService/managedClusters/adopted"}, "labels": {}, "deletionProtection": false}, "task": {"adopt": {"protect": false}}, "place": [], "scope": [["aks"], ["selfManaged"], ["external"], ["adopt"], ["gitops"]], "changed": [], "removed": [], "retired": [], "secrets": [], "generation": 1, "confirmations": {}}	\N	succeeded	[{"name": "Adopt AKS cluster adopted", "error": null, "stage": 0, "state": null, "intent": {"adopt": {"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/adopted/providers/Microsoft.ContainerService/managedClusters/adopted"}}, "status": "succeeded", "startedAt": "2026-12-26T10:33:53.109Z", "finishedAt": "2026-12-26T10:33:53.439Z"}, {"name": "Import its Flux configurations", "error": null, "stage": 1, "state": null, "intent": "importGitops", "status": "succeeded", "startedAt": "2026-12-26T10:33:53.486Z", "finishedAt": "2026-12-26T10:33:53.552Z"}]	\N	{}	\N	f	2026-12-26 10:33:53.569012+00	f	1	f	2036-12-23 10:33:52.789449+00	admin	dda737fc-be38-4aba-9e98-487064de83e0	2026-12-26 10:33:52.586113+00	2026-12-26 10:33:52.789449+00	2026-12-26 10:33:53.572475+00
01a2b1ea-1d57-73df-b738-265d18b98e4e	21	1	01a2b1ea-0011-758b-ba81-8e0e06c8b0f2	cluster.delete	deleting	default	{}	\N	\N	{"spec": {"aks": {"tags": {}, "network": {"plugin": "azure", "podCidr": "10.244.0.0/16", "pluginMode": "overlay", "serviceCidr": "10.0.0.0/16", "dnsServiceIp": "10.0.0.10"}, "location": "westeurope", "nodePools": {"system": {"mode": "system", "count": 3, "vmSize": "Standard_D4s_v5"}}, "resourceGroup": "deleting", "subscriptionId": "11111111-1111-1111-1111-111111111111", "kubernetesVersion": "1.33"}, "name": "deleting", "team": "default", "labels": {}, "deletionProtection": false}, "task": "delete", "place": [], "scope": [], "changed": [], "removed": [], "retired": [], "secrets": [], "generation": 2, "confirmations": {}}	\N	running	[{"name": "Delete AKS cluster deleting, and with it the resource group MC_deleting_deleting_westeurope: the nodes, the load balancers and the volumes' disks", "error": null, "stage": 0, "state": {"write": {"pause": null, "phase": {"at": "2026-12-26T10:34:00.017Z", "name": "accepted", "askedAt": "2026-12-26T10:34:03.419Z", "operation": {"form": "status", "target": {"path": "/subscriptions/11111111-1111-1111-1111-111111111111/providers/Microsoft.ContainerService/locations/westeurope/operations/01a2b1ea-1dc1-74c1-882d-bfb17b12e4f0", "query": "api-version=2025-03-01&s=simulated-signature"}, "requestId": "9033f0c9-539a-4bce-800e-8295507567c0", "subscription": "11111111-1111-1111-1111-111111111111"}, "abortTried": false}, "trouble": null, "registrations": 0, "failedAttempts": 0}, "beganAt": null, "troubleSince": null}, "intent": {"aks": {"step": "deleteCluster"}}, "status": "running", "startedAt": "2026-12-26T10:33:59.944Z", "finishedAt": null}, {"name": "Delete resource group deleting, if it is empty", "error": null, "stage": 1, "state": null, "intent": {"aks": {"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/deleting", "step": "deleteGroup"}}, "status": "pending", "startedAt": null, "finishedAt": null}]	Azure is deleting the cluster (usually 3 minutes)	{}	\N	f	2026-12-26 10:34:09.835188+00	t	42	f	2036-12-23 10:33:59.910992+00	admin	7ae6f30d-13b3-416d-bc98-7ff0e1106664	2026-12-26 10:33:59.892745+00	2026-12-26 10:33:59.910992+00	\N
01a2b1ea-16b8-74f5-9dcc-c10ef6bc6123	16	1	01a2b1ea-0013-75c7-a89d-b0c67ccba4ed	gitops.apply	staging-1	default	{}	rotation	01a2b1ea-1658-7646-95dd-5d5e8f96cba5	{"spec": {"aks": {"tags": {}, "network": {"plugin": "azure", "podCidr": "10.244.0.0/16", "pluginMode": "overlay", "serviceCidr": "10.0.0.0/16", "dnsServiceIp": "10.0.0.10"}, "location": "westeurope", "nodePools": {"system": {"mode": "system", "count": 3, "vmSize": "Standard_D4s_v5"}}, "resourceGroup": "staging-1", "subscriptionId": "11111111-1111-1111-1111-111111111111", "kubernetesVersion": "1.33"}, "name": "staging-1", "team": "default", "gitops": {"platform": {"git": {"ref": {"branch": "main"}, "url": "https://git.example.com/staging-1", "timeout": "10m", "httpsKey": "(set)", "interval": "10m", "httpsUser": "ci"}, "scope": "cluster", "locked": false, "backend": "azure", "suspend": false, "namespace": "flux-system", "readyTimeout": "10m", "kustomizations": {"apps": {"path": "./apps", "wait": true, "force": false, "prune": false, "timeout": "10m", "interval": "10m", "dependsOn": ["infra"]}, "infra": {"path": "./infra", "wait": true, "force": false, "prune": true, "timeout": "10m", "interval": "10m"}}}}, "labels": {"env": "staging"}, "deletionProtection": false}, "task": "applyGitops", "place": [], "scope": [["gitops", "platform", "git", "httpsKey"], ["gitops", "platform", "git", "httpsUser"]], "changed": [["gitops", "platform", "git", "httpsKey"], ["gitops", "platform", "git", "httpsUser"]], "removed": [], "retired": [], "secrets": [{"id": "01a2b1ea-169f-7541-8f3c-fa1cfeb29559", "path": ["gitops", "platform", "git", "httpsKey"], "recipient": "https://git.example.com"}], "generation": 3, "confirmations": {}}	\N	succeeded	[{"name": "Update Flux configuration platform", "error": null, "stage": 0, "state": null, "intent": {"gitops": {"name": "platform", "step": "apply", "paths": [["git", "httpsUser"], ["git", "httpsKey"]], "whole": false}}, "status": "succeeded", "startedAt": "2026-12-26T10:33:58.269Z", "finishedAt": "2026-12-26T10:33:58.359Z"}, {"name": "Wait for Flux to sync platform", "error": null, "stage": 1, "state": null, "intent": {"gitops": {"name": "platform", "step": "awaitSync", "scope": [["gitops", "platform", "git", "httpsKey"], ["gitops", "platform", "git", "httpsUser"]]}}, "status": "succeeded", "startedAt": "2026-12-26T10:33:58.371Z", "finishedAt": "2026-12-26T10:33:58.410Z"}]	\N	{}	\N	f	2026-12-26 10:33:58.426402+00	f	2	f	2036-12-23 10:33:58.218826+00	admin	2bc32a20-4054-4833-8a47-0bc8caadf7f5	2026-12-26 10:33:58.150505+00	2026-12-26 10:33:58.218826+00	2026-12-26 10:33:58.456305+00
01a2b1ea-0017-7271-9884-aa441b345a89	3	1	01a2b1ea-0011-758b-ba81-8e0e06c8b0f2	cluster.create	deleting	default	{}	\N	\N	{"spec": {"aks": {"tags": {}, "network": {"plugin": "azure", "podCidr": "10.244.0.0/16", "pluginMode": "overlay", "serviceCidr": "10.0.0.0/16", "dnsServiceIp": "10.0.0.10"}, "location": "westeurope", "nodePools": {"system": {"mode": "system", "count": 3, "vmSize": "Standard_D4s_v5"}}, "resourceGroup": "deleting", "subscriptionId": "11111111-1111-1111-1111-111111111111"}, "name": "deleting", "team": "default", "labels": {}, "deletionProtection": false}, "task": "create", "place": [], "scope": [["aks"], ["selfManaged"], ["external"], ["adopt"], ["gitops"]], "changed": [], "removed": [], "retired": [], "secrets": [], "generation": 1, "confirmations": {}}	\N	succeeded	[{"name": "Create resource group deleting", "error": null, "stage": 0, "state": null, "intent": {"aks": {"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/deleting", "step": "createGroup", "location": "westeurope"}}, "status": "succeeded", "startedAt": "2026-12-26T10:33:53.164Z", "finishedAt": "2026-12-26T10:33:53.350Z"}, {"name": "Create AKS cluster deleting", "error": null, "stage": 1, "state": null, "intent": {"aks": {"step": "createCluster"}}, "status": "succeeded", "startedAt": "2026-12-26T10:33:53.389Z", "finishedAt": "2026-12-26T10:33:54.270Z"}]	\N	{}	\N	f	2026-12-26 10:33:54.295384+00	f	4	f	2036-12-23 10:33:52.477296+00	admin	b63f238d-5efa-425e-82a9-b8555d9bf487	2026-12-26 10:33:52.399782+00	2026-12-26 10:33:52.477296+00	2026-12-26 10:33:54.339453+00
01a2b1ea-0009-74e9-bdf3-960a396d2493	1	1	01a2b1e9-fffe-7518-9677-106e6fc57c01	cluster.create	upgrading	default	{}	\N	\N	{"spec": {"aks": {"tags": {}, "network": {"plugin": "azure", "podCidr": "10.244.0.0/16", "pluginMode": "overlay", "serviceCidr": "10.0.0.0/16", "dnsServiceIp": "10.0.0.10"}, "location": "westeurope", "nodePools": {"system": {"mode": "system", "count": 3, "vmSize": "Standard_D4s_v5"}}, "resourceGroup": "upgrading", "subscriptionId": "11111111-1111-1111-1111-111111111111"}, "name": "upgrading", "team": "default", "labels": {}, "deletionProtection": false}, "task": "create", "place": [], "scope": [["aks"], ["selfManaged"], ["external"], ["adopt"], ["gitops"]], "changed": [], "removed": [], "retired": [], "secrets": [], "generation": 1, "confirmations": {}}	\N	succeeded	[{"name": "Create resource group upgrading", "error": null, "stage": 0, "state": null, "intent": {"aks": {"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/upgrading", "step": "createGroup", "location": "westeurope"}}, "status": "succeeded", "startedAt": "2026-12-26T10:33:53.085Z", "finishedAt": "2026-12-26T10:33:53.297Z"}, {"name": "Create AKS cluster upgrading", "error": null, "stage": 1, "state": null, "intent": {"aks": {"step": "createCluster"}}, "status": "succeeded", "startedAt": "2026-12-26T10:33:53.310Z", "finishedAt": "2026-12-26T10:33:54.296Z"}]	\N	{}	\N	f	2026-12-26 10:33:54.322891+00	f	4	f	2036-12-23 10:33:52.601369+00	admin	94b82105-74a5-4a76-bcb4-bf52b78aed2c	2026-12-26 10:33:52.380661+00	2026-12-26 10:33:52.601369+00	2026-12-26 10:33:54.390186+00
01a2b1ea-000d-7023-bbaf-6dcc3c3c1521	2	1	01a2b1ea-0006-7111-9d67-8f1f5fbb7f69	cluster.create	replacing	default	{}	\N	\N	{"spec": {"aks": {"tags": {}, "network": {"plugin": "azure", "podCidr": "10.244.0.0/16", "pluginMode": "overlay", "serviceCidr": "10.0.0.0/16", "dnsServiceIp": "10.0.0.10"}, "location": "westeurope", "nodePools": {"system": {"mode": "system", "count": 3, "vmSize": "Standard_D4s_v5"}}, "resourceGroup": "replacing", "subscriptionId": "11111111-1111-1111-1111-111111111111"}, "name": "replacing", "team": "default", "labels": {}, "deletionProtection": false}, "task": "create", "place": [], "scope": [["aks"], ["selfManaged"], ["external"], ["adopt"], ["gitops"]], "changed": [], "removed": [], "retired": [], "secrets": [], "generation": 1, "confirmations": {}}	\N	succeeded	[{"name": "Create resource group replacing", "error": null, "stage": 0, "state": null, "intent": {"aks": {"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/replacing", "step": "createGroup", "location": "westeurope"}}, "status": "succeeded", "startedAt": "2026-12-26T10:33:53.131Z", "finishedAt": "2026-12-26T10:33:53.330Z"}, {"name": "Create AKS cluster replacing", "error": null, "stage": 1, "state": null, "intent": {"aks": {"step": "createCluster"}}, "status": "succeeded", "startedAt": "2026-12-26T10:33:53.419Z", "finishedAt": "2026-12-26T10:33:54.369Z"}]	\N	{}	\N	f	2026-12-26 10:33:54.399874+00	f	4	f	2036-12-23 10:33:52.601369+00	admin	253c7935-6f5e-48c3-84b5-5c33acbcd201	2026-12-26 10:33:52.385535+00	2026-12-26 10:33:52.601369+00	2026-12-26 10:33:54.404443+00
01a2b1ea-127a-70cf-bbcb-50f136ea5884	14	1	01a2b1ea-1276-74b8-8a3d-a1c164e6852e	cluster.create	failed	default	{}	\N	\N	{"spec": {"aks": {"tags": {}, "network": {"plugin": "azure", "podCidr": "10.244.0.0/16", "pluginMode": "overlay", "serviceCidr": "10.0.0.0/16", "dnsServiceIp": "10.0.0.10"}, "location": "westeurope", "nodePools": {"system": {"mode": "system", "count": 3, "vmSize": "Standard_D4s_v5"}}, "resourceGroup": "failed", "subscriptionId": "11111111-1111-1111-1111-111111111111"}, "name": "failed", "team": "default", "labels": {}, "deletionProtection": false}, "task": "create", "place": [], "scope": [["aks"], ["selfManaged"], ["external"], ["adopt"], ["gitops"]], "changed": [], "removed": [], "retired": [], "secrets": [], "generation": 1, "confirmations": {}}	\N	failed	[{"name": "Create resource group failed", "error": null, "stage": 0, "state": null, "intent": {"aks": {"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/failed", "step": "createGroup", "location": "westeurope"}}, "status": "succeeded", "startedAt": "2026-12-26T10:33:57.247Z", "finishedAt": "2026-12-26T10:33:57.271Z"}, {"name": "Create AKS cluster failed", "error": {"code": "Broken", "hint": "Retry the job. If it fails again, give Azure support the request id.", "step": "Create AKS cluster failed", "message": "OperationFailed", "azureRequestId": "f78ec587-59a3-413b-b9a9-79ba333ba2ab"}, "stage": 1, "state": null, "intent": {"aks": {"step": "createCluster"}}, "status": "failed", "startedAt": "2026-12-26T10:33:57.280Z", "finishedAt": "2026-12-26T10:33:58.007Z"}]	\N	{}	{"code": "Broken", "hint": "Retry the job. If it fails again, give Azure support the request id.", "step": "Create AKS cluster failed", "message": "OperationFailed", "azureRequestId": "f78ec587-59a3-413b-b9a9-79ba333ba2ab"}	f	2026-12-26 10:33:58.016015+00	f	8	f	2036-12-23 10:33:57.130547+00	admin	8265061e-6a0c-463d-9c6a-2dc02fabbcfa	2026-12-26 10:33:57.109729+00	2026-12-26 10:33:57.130547+00	2026-12-26 10:33:58.029942+00
01a2b1ea-1b05-7488-a82b-4f724c1b1ea5	20	1	01a2b1ea-0006-7111-9d67-8f1f5fbb7f69	cluster.update	replacing	default	{}	\N	\N	{"spec": {"aks": {"tags": {}, "network": {"plugin": "azure", "podCidr": "10.244.0.0/16", "pluginMode": "overlay", "serviceCidr": "10.0.0.0/16", "dnsServiceIp": "10.0.0.10"}, "location": "westeurope", "nodePools": {"system": {"mode": "system", "count": 3, "vmSize": "Standard_D8s_v5"}}, "resourceGroup": "replacing", "subscriptionId": "11111111-1111-1111-1111-111111111111", "kubernetesVersion": "1.33"}, "name": "replacing", "team": "default", "labels": {}, "deletionProtection": false}, "task": "update", "place": [], "scope": [["aks", "nodePools", "system", "vmSize"]], "changed": [["aks", "nodePools", "system", "vmSize"]], "removed": [], "retired": [], "secrets": [], "generation": 3, "confirmations": {"allowReplace": true, "confirmRemove": true}}	\N	running	[{"name": "Add the temporary pool for system", "error": null, "stage": 0, "state": null, "intent": {"aks": {"pool": "system", "step": "addStandIn"}}, "status": "succeeded", "startedAt": "2026-12-26T10:33:59.364Z", "finishedAt": "2026-12-26T10:33:59.611Z"}, {"name": "Drain and delete the old pool system", "error": null, "stage": 1, "state": {"write": {"pause": null, "phase": {"at": "2026-12-26T10:33:59.680Z", "name": "accepted", "askedAt": "2026-12-26T10:34:03.728Z", "operation": {"form": "status", "target": {"path": "/subscriptions/11111111-1111-1111-1111-111111111111/providers/Microsoft.ContainerService/locations/westeurope/operations/01a2b1ea-1c80-7350-932c-1b38c3bbdf37", "query": "api-version=2025-03-01&s=simulated-signature"}, "requestId": "d126ac4e-5a57-450e-8476-86955fa6ec78", "subscription": "11111111-1111-1111-1111-111111111111"}, "abortTried": false}, "trouble": null, "registrations": 0, "failedAttempts": 0}, "beganAt": null, "troubleSince": null}, "intent": {"aks": {"pool": "system", "step": "deletePool", "replacing": true}}, "status": "running", "startedAt": "2026-12-26T10:33:59.620Z", "finishedAt": null}, {"name": "Add pool system", "error": null, "stage": 2, "state": null, "intent": {"aks": {"pool": "system", "step": "addPool", "keepCount": true}}, "status": "pending", "startedAt": null, "finishedAt": null}, {"name": "Drain and delete the temporary pool for system", "error": null, "stage": 3, "state": null, "intent": {"aks": {"pool": "system", "step": "deleteStandIn"}}, "status": "pending", "startedAt": null, "finishedAt": null}]	Azure is draining and deleting the pool system	{}	\N	f	2026-12-26 10:34:03.889085+00	f	48	f	2036-12-23 10:33:59.324574+00	admin	0ee29ffe-717a-4905-a9f1-05dfc79c6644	2026-12-26 10:33:59.275933+00	2026-12-26 10:33:59.324574+00	\N
01a2b1ea-1658-7646-95dd-5d5e8f96cba5	15	1	01a2b1ea-1628-7707-8b3a-ce6ef989a7d5	rollout.run	rotation	*	{}	rotation	\N	{}	\N	running	[{"name": "Change wave staging (1 cluster)", "error": null, "stage": 0, "state": null, "intent": {"step": "wave", "index": 0}, "status": "running", "startedAt": "2026-12-26T10:33:58.143Z", "finishedAt": null}, {"name": "Change wave rest (1 cluster)", "error": null, "stage": 1, "state": null, "intent": {"step": "wave", "index": 1}, "status": "pending", "startedAt": null, "finishedAt": null}]	Someone to resume the rollout. Paused after wave staging.	{}	\N	f	2026-12-26 10:34:28.489852+00	f	2	f	2126-12-26 10:33:58.056013+00	admin	2bc32a20-4054-4833-8a47-0bc8caadf7f5	2026-12-26 10:33:58.056013+00	2026-12-26 10:33:58.128827+00	\N
01a2b1ea-012d-7204-bbdd-00fa3f060c86	8	1	01a2b1ea-00b6-745c-8b1f-16f2e61f4270	cluster.create	prod-1	default	{}	\N	\N	{"spec": {"aks": {"tags": {}, "network": {"plugin": "azure", "podCidr": "10.244.0.0/16", "pluginMode": "overlay", "serviceCidr": "10.0.0.0/16", "dnsServiceIp": "10.0.0.10"}, "location": "westeurope", "nodePools": {"system": {"mode": "system", "count": 3, "vmSize": "Standard_D4s_v5"}}, "resourceGroup": "prod-1", "subscriptionId": "11111111-1111-1111-1111-111111111111"}, "name": "prod-1", "team": "default", "gitops": {"platform": {"git": {"ref": {"branch": "main"}, "url": "https://git.example.com/prod-1", "timeout": "10m", "interval": "10m"}, "scope": "cluster", "locked": false, "backend": "azure", "suspend": false, "namespace": "flux-system", "readyTimeout": "10m", "kustomizations": {"apps": {"path": "./apps", "wait": true, "force": false, "prune": false, "timeout": "10m", "interval": "10m", "dependsOn": ["infra"]}, "infra": {"path": "./infra", "wait": true, "force": false, "prune": true, "timeout": "10m", "interval": "10m"}}}}, "labels": {"env": "prod"}, "deletionProtection": false}, "task": "create", "place": [], "scope": [["aks"], ["selfManaged"], ["external"], ["adopt"], ["gitops"]], "changed": [], "removed": [], "retired": [], "secrets": [], "generation": 1, "confirmations": {}}	\N	succeeded	[{"name": "Create resource group prod-1", "error": null, "stage": 0, "state": null, "intent": {"aks": {"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/prod-1", "step": "createGroup", "location": "westeurope"}}, "status": "succeeded", "startedAt": "2026-12-26T10:33:53.273Z", "finishedAt": "2026-12-26T10:33:53.447Z"}, {"name": "Create AKS cluster prod-1", "error": null, "stage": 1, "state": null, "intent": {"aks": {"step": "createCluster"}}, "status": "succeeded", "startedAt": "2026-12-26T10:33:53.458Z", "finishedAt": "2026-12-26T10:33:54.362Z"}, {"name": "Install Azure's Flux extension", "error": null, "stage": 2, "state": null, "intent": {"gitops": {"name": "flux", "step": "installExtension"}}, "status": "succeeded", "startedAt": "2026-12-26T10:33:54.388Z", "finishedAt": "2026-12-26T10:33:54.689Z"}, {"name": "Create Flux configuration platform", "error": null, "stage": 3, "state": null, "intent": {"gitops": {"name": "platform", "step": "apply", "paths": [[]], "whole": true}}, "status": "succeeded", "startedAt": "2026-12-26T10:33:54.694Z", "finishedAt": "2026-12-26T10:33:55.080Z"}, {"name": "Wait for Flux to sync platform", "error": null, "stage": 4, "state": null, "intent": {"gitops": {"name": "platform", "step": "awaitSync", "scope": [["aks"], ["selfManaged"], ["external"], ["adopt"], ["gitops"]]}}, "status": "succeeded", "startedAt": "2026-12-26T10:33:55.083Z", "finishedAt": "2026-12-26T10:33:55.135Z"}]	\N	{}	\N	f	2026-12-26 10:33:55.151645+00	f	6	f	2036-12-23 10:33:52.731643+00	admin	f9bd7d9b-3713-447b-b179-d24a97fc322a	2026-12-26 10:33:52.499087+00	2026-12-26 10:33:52.731643+00	2026-12-26 10:33:55.163477+00
01a2b1ea-0174-71b0-8ac8-014efc5c75b5	11	1	01a2b1ea-00df-704f-85a4-6f35ab297d39	cluster.create	external	default	{}	\N	\N	{"spec": {"name": "external", "team": "default", "gitops": {"platform": {"git": {"ref": {"branch": "main"}, "url": "https://git.example.com/platform", "timeout": "10m", "httpsKey": "(set)", "interval": "10m", "httpsUser": "ci"}, "scope": "cluster", "locked": false, "backend": "native", "suspend": false, "namespace": "flux-system", "readyTimeout": "10m", "kustomizations": {"apps": {"path": "./apps", "wait": true, "force": false, "prune": false, "timeout": "10m", "interval": "10m", "dependsOn": ["infra"]}, "infra": {"path": "./infra", "wait": true, "force": false, "prune": true, "timeout": "10m", "interval": "10m"}}}}, "labels": {}, "external": {"kubeconfig": "(set)"}, "deletionProtection": false}, "task": "create", "place": [], "scope": [["aks"], ["selfManaged"], ["external"], ["adopt"], ["gitops"]], "changed": [], "removed": [], "retired": [], "secrets": [{"id": "01a2b1ea-00e0-734d-baff-d075f768054b", "path": ["external", "kubeconfig"], "recipient": ""}, {"id": "01a2b1ea-0155-7371-9e4d-4843d7d4ca1f", "path": ["gitops", "platform", "git", "httpsKey"], "recipient": "https://git.example.com"}], "generation": 1, "confirmations": {}}	\N	succeeded	[{"name": "Install Flux", "error": null, "stage": 0, "state": null, "intent": {"gitops": {"step": "installFlux"}}, "status": "succeeded", "startedAt": "2026-12-26T10:33:53.627Z", "finishedAt": "2026-12-26T10:33:54.460Z"}, {"name": "Create Flux configuration platform", "error": null, "stage": 1, "state": null, "intent": {"gitops": {"name": "platform", "step": "apply", "paths": [[]], "whole": true}}, "status": "succeeded", "startedAt": "2026-12-26T10:33:54.487Z", "finishedAt": "2026-12-26T10:33:54.866Z"}, {"name": "Wait for Flux to sync platform", "error": null, "stage": 2, "state": null, "intent": {"gitops": {"name": "platform", "step": "awaitSync", "scope": [["aks"], ["selfManaged"], ["external"], ["adopt"], ["gitops"]]}}, "status": "succeeded", "startedAt": "2026-12-26T10:33:54.898Z", "finishedAt": "2026-12-26T10:33:55.051Z"}]	\N	{}	\N	f	2026-12-26 10:33:55.104263+00	f	1	f	2036-12-23 10:33:52.982795+00	admin	8ae5d76c-5900-4c9b-a7b6-2977b8cbc095	2026-12-26 10:33:52.543155+00	2026-12-26 10:33:52.982795+00	2026-12-26 10:33:55.132254+00
01a2b1ea-0fc9-7267-bcff-8b5932efc76c	12	1	01a2b1ea-0023-7459-98e9-87b50f453199	cluster.stop	stopped	default	{}	\N	\N	{"spec": {"aks": {"tags": {}, "network": {"plugin": "azure", "podCidr": "10.244.0.0/16", "pluginMode": "overlay", "serviceCidr": "10.0.0.0/16", "dnsServiceIp": "10.0.0.10"}, "location": "westeurope", "nodePools": {"system": {"mode": "system", "count": 3, "vmSize": "Standard_D4s_v5"}}, "resourceGroup": "stopped", "subscriptionId": "11111111-1111-1111-1111-111111111111", "kubernetesVersion": "1.33"}, "name": "stopped", "team": "default", "labels": {}, "deletionProtection": false}, "task": "stop", "place": [], "scope": [], "changed": [], "removed": [], "retired": [], "secrets": [], "generation": 2, "confirmations": {}}	\N	succeeded	[{"name": "Stop AKS cluster stopped", "error": null, "stage": 0, "state": null, "intent": {"aks": {"on": false, "step": "power"}}, "status": "succeeded", "startedAt": "2026-12-26T10:33:56.459Z", "finishedAt": "2026-12-26T10:33:56.676Z"}]	\N	{}	\N	f	2026-12-26 10:33:56.709391+00	f	3	f	2036-12-23 10:33:56.44191+00	admin	da961583-6137-43f1-b4e9-17319210cae4	2026-12-26 10:33:56.420413+00	2026-12-26 10:33:56.44191+00	2026-12-26 10:33:56.735784+00
01a2b1ea-18df-7079-af50-0b589c04bf84	18	1	01a2b1e9-fffe-7518-9677-106e6fc57c01	cluster.update	upgrading	default	{}	\N	\N	{"spec": {"aks": {"tags": {"queued": "behind"}, "network": {"plugin": "azure", "podCidr": "10.244.0.0/16", "pluginMode": "overlay", "serviceCidr": "10.0.0.0/16", "dnsServiceIp": "10.0.0.10"}, "location": "westeurope", "nodePools": {"system": {"mode": "system", "count": 3, "vmSize": "Standard_D4s_v5"}}, "resourceGroup": "upgrading", "subscriptionId": "11111111-1111-1111-1111-111111111111", "kubernetesVersion": "1.35"}, "name": "upgrading", "team": "default", "labels": {}, "deletionProtection": false}, "task": "update", "place": [], "scope": [["aks", "tags", "queued"]], "changed": [["aks", "tags", "queued"]], "removed": [], "retired": [], "secrets": [], "generation": 4, "confirmations": {"allowReplace": true, "confirmRemove": true}}	\N	queued	\N	\N	{}	\N	f	2026-12-26 10:33:58.729984+00	f	0	f	\N	admin	91d1b262-30df-4525-b963-407e942f269a	2026-12-26 10:33:58.729984+00	\N	\N
01a2b1ea-0062-739a-9748-0b7b0cc481d0	6	1	01a2b1ea-0045-7667-bf4b-1041741c9ec1	cluster.create	private	payments	{}	\N	\N	{"spec": {"aks": {"tags": {}, "tier": "standard", "entra": {"enabled": true, "azureRbac": true}, "network": {"plugin": "azure", "policy": "cilium", "podCidr": "10.244.0.0/16", "subnetId": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/spoke/providers/Microsoft.Network/virtualNetworks/spoke/subnets/routed", "dataplane": "cilium", "pluginMode": "overlay", "serviceCidr": "10.2.0.0/16", "dnsServiceIp": "10.2.0.10", "outboundType": "userDefinedRouting"}, "location": "westeurope", "apiServer": {"private": true, "privateDnsZoneId": "/subscriptions/22222222-2222-2222-2222-222222222222/resourceGroups/hub/providers/Microsoft.Network/privateDnsZones/privatelink.westeurope.azmk8s.io"}, "nodePools": {"work": {"mode": "user", "zones": ["1", "2", "3"], "vmSize": "Standard_D4s_v5", "maxSurge": "33%", "autoscaling": {"max": 20, "min": 3}}, "batch": {"mode": "user", "vmSize": "Standard_D4s_v5", "priority": "spot", "autoscaling": {"max": 50, "min": 0}}, "system": {"mode": "system", "count": 3, "zones": ["1", "2", "3"], "taints": ["CriticalAddonsOnly=true:NoSchedule"], "vmSize": "Standard_D4s_v5"}}, "monitoring": {"enabled": true, "workspaceId": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/DefaultResourceGroup-WEU/providers/Microsoft.OperationalInsights/workspaces/DefaultWorkspace-11111111-1111-1111-1111-111111111111-WEU"}, "oidcIssuer": true, "resourceGroup": "payments", "subscriptionId": "11111111-1111-1111-1111-111111111111", "upgradeChannel": "patch", "workloadIdentity": true}, "name": "private", "team": "payments", "labels": {}, "expiresAt": "2999-01-01T00:00:00.000Z", "deletionProtection": false}, "task": "create", "place": [], "scope": [["aks"], ["selfManaged"], ["external"], ["adopt"], ["gitops"]], "changed": [], "removed": [], "retired": [], "secrets": [], "generation": 1, "confirmations": {}}	\N	succeeded	[{"name": "Create resource group payments", "error": null, "stage": 0, "state": null, "intent": {"aks": {"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/payments", "step": "createGroup", "location": "westeurope"}}, "status": "succeeded", "startedAt": "2026-12-26T10:33:53.283Z", "finishedAt": "2026-12-26T10:33:53.454Z"}, {"name": "Create the cluster's identity", "error": null, "stage": 1, "state": null, "intent": {"aks": {"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/payments/providers/Microsoft.ManagedIdentity/userAssignedIdentities/private-741c9ec1", "step": "createIdentity"}}, "status": "succeeded", "startedAt": "2026-12-26T10:33:53.463Z", "finishedAt": "2026-12-26T10:33:53.723Z"}, {"name": "Give the cluster's identity Network Contributor on spoke", "error": null, "stage": 2, "state": null, "intent": {"aks": {"step": "grantRole", "grant": {"role": "networkContributor", "scope": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/spoke/providers/Microsoft.Network/virtualNetworks/spoke"}}}, "status": "succeeded", "startedAt": "2026-12-26T10:33:53.730Z", "finishedAt": "2026-12-26T10:33:54.024Z"}, {"name": "Give the cluster's identity Private DNS Zone Contributor on privatelink.westeurope.azmk8s.io", "error": null, "stage": 2, "state": null, "intent": {"aks": {"step": "grantRole", "grant": {"role": "privateDnsZoneContributor", "scope": "/subscriptions/22222222-2222-2222-2222-222222222222/resourceGroups/hub/providers/Microsoft.Network/privateDnsZones/privatelink.westeurope.azmk8s.io"}}}, "status": "succeeded", "startedAt": "2026-12-26T10:33:53.730Z", "finishedAt": "2026-12-26T10:33:53.980Z"}, {"name": "Create resource group DefaultResourceGroup-WEU", "error": null, "stage": 3, "state": null, "intent": {"aks": {"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/DefaultResourceGroup-WEU", "step": "createGroup", "location": "westeurope"}}, "status": "succeeded", "startedAt": "2026-12-26T10:33:54.056Z", "finishedAt": "2026-12-26T10:33:54.122Z"}, {"name": "Create Log Analytics workspace DefaultWorkspace-11111111-1111-1111-1111-111111111111-WEU", "error": null, "stage": 4, "state": null, "intent": {"aks": {"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/DefaultResourceGroup-WEU/providers/Microsoft.OperationalInsights/workspaces/DefaultWorkspace-11111111-1111-1111-1111-111111111111-WEU", "step": "createWorkspace", "region": "westeurope"}}, "status": "succeeded", "startedAt": "2026-12-26T10:33:54.163Z", "finishedAt": "2026-12-26T10:33:54.505Z"}, {"name": "Set up a data collection rule for DefaultWorkspace-11111111-1111-1111-1111-111111111111-WEU", "error": null, "stage": 5, "state": null, "intent": {"aks": {"step": "createCollectionRule", "region": "westeurope"}}, "status": "succeeded", "startedAt": "2026-12-26T10:33:54.536Z", "finishedAt": "2026-12-26T10:33:54.686Z"}, {"name": "Create AKS cluster private", "error": null, "stage": 6, "state": null, "intent": {"aks": {"step": "createCluster"}}, "status": "succeeded", "startedAt": "2026-12-26T10:33:54.693Z", "finishedAt": "2026-12-26T10:33:55.365Z"}, {"name": "Link the cluster to its data collection rule", "error": null, "stage": 7, "state": null, "intent": {"aks": {"rule": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/payments/providers/Microsoft.Insights/dataCollectionRules/MSCI-westeurope-private-741c9ec1", "step": "linkCollectionRule"}}, "status": "succeeded", "startedAt": "2026-12-26T10:33:55.372Z", "finishedAt": "2026-12-26T10:33:55.428Z"}]	\N	{}	\N	f	2026-12-26 10:33:55.442765+00	f	5	f	2036-12-23 10:33:52.789449+00	admin	2268a473-b2da-4b3f-a517-b0200432dae9	2026-12-26 10:33:52.451926+00	2026-12-26 10:33:52.789449+00	2026-12-26 10:33:55.462278+00
01a2b1ea-001e-7761-ba60-f1663bc0d433	4	1	01a2b1ea-0013-75c7-a89d-b0c67ccba4ed	cluster.create	staging-1	default	{}	\N	\N	{"spec": {"aks": {"tags": {}, "network": {"plugin": "azure", "podCidr": "10.244.0.0/16", "pluginMode": "overlay", "serviceCidr": "10.0.0.0/16", "dnsServiceIp": "10.0.0.10"}, "location": "westeurope", "nodePools": {"system": {"mode": "system", "count": 3, "vmSize": "Standard_D4s_v5"}}, "resourceGroup": "staging-1", "subscriptionId": "11111111-1111-1111-1111-111111111111"}, "name": "staging-1", "team": "default", "gitops": {"platform": {"git": {"ref": {"branch": "main"}, "url": "https://git.example.com/staging-1", "timeout": "10m", "interval": "10m"}, "scope": "cluster", "locked": false, "backend": "azure", "suspend": false, "namespace": "flux-system", "readyTimeout": "10m", "kustomizations": {"apps": {"path": "./apps", "wait": true, "force": false, "prune": false, "timeout": "10m", "interval": "10m", "dependsOn": ["infra"]}, "infra": {"path": "./infra", "wait": true, "force": false, "prune": true, "timeout": "10m", "interval": "10m"}}}}, "labels": {"env": "staging"}, "deletionProtection": false}, "task": "create", "place": [], "scope": [["aks"], ["selfManaged"], ["external"], ["adopt"], ["gitops"]], "changed": [], "removed": [], "retired": [], "secrets": [], "generation": 1, "confirmations": {}}	\N	succeeded	[{"name": "Create resource group staging-1", "error": null, "stage": 0, "state": null, "intent": {"aks": {"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/staging-1", "step": "createGroup", "location": "westeurope"}}, "status": "succeeded", "startedAt": "2026-12-26T10:33:53.174Z", "finishedAt": "2026-12-26T10:33:53.311Z"}, {"name": "Create AKS cluster staging-1", "error": null, "stage": 1, "state": null, "intent": {"aks": {"step": "createCluster"}}, "status": "succeeded", "startedAt": "2026-12-26T10:33:53.381Z", "finishedAt": "2026-12-26T10:33:54.344Z"}, {"name": "Install Azure's Flux extension", "error": null, "stage": 2, "state": null, "intent": {"gitops": {"name": "flux", "step": "installExtension"}}, "status": "succeeded", "startedAt": "2026-12-26T10:33:54.377Z", "finishedAt": "2026-12-26T10:33:54.808Z"}, {"name": "Create Flux configuration platform", "error": null, "stage": 3, "state": null, "intent": {"gitops": {"name": "platform", "step": "apply", "paths": [[]], "whole": true}}, "status": "succeeded", "startedAt": "2026-12-26T10:33:54.839Z", "finishedAt": "2026-12-26T10:33:55.209Z"}, {"name": "Wait for Flux to sync platform", "error": null, "stage": 4, "state": null, "intent": {"gitops": {"name": "platform", "step": "awaitSync", "scope": [["aks"], ["selfManaged"], ["external"], ["adopt"], ["gitops"]]}}, "status": "succeeded", "startedAt": "2026-12-26T10:33:55.229Z", "finishedAt": "2026-12-26T10:33:55.262Z"}]	\N	{}	\N	f	2026-12-26 10:33:55.306561+00	f	5	f	2036-12-23 10:33:52.477296+00	admin	4650c95a-3edd-4c8f-8d11-5bed594387b7	2026-12-26 10:33:52.400677+00	2026-12-26 10:33:52.477296+00	2026-12-26 10:33:55.339068+00
01a2b1ea-2089-7699-85c6-e23ab9bd3dfc	23	1	01a2b1ea-2081-7026-9c15-36445d65ff13	cluster.create	booting	default	{}	\N	\N	{"spec": {"name": "booting", "team": "default", "labels": {}, "selfManaged": {"tags": {}, "linux": {"adminUsername": "azureuser", "sshPublicKeys": ["ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAECAwQFBgcICQoLDA0ODxAREhMUFRYXGBkaGxwdHh8g"]}, "network": {"cidr": "10.0.0.0/16", "podCidr": "10.244.0.0/16", "subnets": {"nodes": {"cidr": "10.0.0.0/20", "type": "private"}}, "serviceCidr": "10.96.0.0/16"}, "location": "westeurope", "apiServer": {"allowedCidrs": ["203.0.113.0/24"], "loadBalancer": {"type": "public"}}, "nodePools": {"work": {"count": 2, "subnet": "nodes", "vmSize": "Standard_D4s_v5", "osDiskSizeGb": 128}}, "controlPlane": {"subnet": "nodes", "vmSize": "Standard_D4s_v5", "osDiskSizeGb": 128}, "resourceGroup": "booting", "subscriptionId": "11111111-1111-1111-1111-111111111111", "kubernetesVersion": "1.34.3"}, "deletionProtection": false}, "task": "create", "place": [], "scope": [["aks"], ["selfManaged"], ["external"], ["adopt"], ["gitops"]], "changed": [], "removed": [], "retired": [], "secrets": [], "generation": 1, "confirmations": {}}	\N	running	[{"name": "Create resource group booting", "error": null, "stage": 0, "state": null, "intent": {"selfManaged": {"step": "createGroup"}}, "status": "succeeded", "startedAt": "2026-12-26T10:34:00.935Z", "finishedAt": "2026-12-26T10:34:00.967Z"}, {"name": "Make the cluster's certificate authority", "error": null, "stage": 1, "state": null, "intent": {"selfManaged": {"step": "makeAuthority"}}, "status": "succeeded", "startedAt": "2026-12-26T10:34:00.975Z", "finishedAt": "2026-12-26T10:34:01.000Z"}, {"name": "Create the control plane's identity", "error": null, "stage": 2, "state": null, "intent": {"selfManaged": {"part": "identity", "step": "write"}}, "status": "succeeded", "startedAt": "2026-12-26T10:34:01.010Z", "finishedAt": "2026-12-26T10:34:01.157Z"}, {"name": "Create the machines' application security group", "error": null, "stage": 2, "state": null, "intent": {"selfManaged": {"part": "members", "step": "write"}}, "status": "succeeded", "startedAt": "2026-12-26T10:34:01.011Z", "finishedAt": "2026-12-26T10:34:01.257Z"}, {"name": "Create the outbound public IP", "error": null, "stage": 2, "state": null, "intent": {"selfManaged": {"part": "outboundAddress", "step": "write"}}, "status": "succeeded", "startedAt": "2026-12-26T10:34:01.011Z", "finishedAt": "2026-12-26T10:34:01.277Z"}, {"name": "Create the API's public IP", "error": null, "stage": 2, "state": null, "intent": {"selfManaged": {"part": "apiAddress", "step": "write"}}, "status": "succeeded", "startedAt": "2026-12-26T10:34:01.011Z", "finishedAt": "2026-12-26T10:34:01.295Z"}, {"name": "Create the NAT gateway", "error": null, "stage": 3, "state": null, "intent": {"selfManaged": {"part": "gateway", "step": "write"}}, "status": "succeeded", "startedAt": "2026-12-26T10:34:01.302Z", "finishedAt": "2026-12-26T10:34:01.734Z"}, {"name": "Create the nodes' security group", "error": null, "stage": 3, "state": null, "intent": {"selfManaged": {"part": "nodeRules", "step": "write"}}, "status": "succeeded", "startedAt": "2026-12-26T10:34:01.303Z", "finishedAt": "2026-12-26T10:34:01.742Z"}, {"name": "Create the control plane's security group", "error": null, "stage": 3, "state": null, "intent": {"selfManaged": {"part": "controlPlaneRules", "step": "write"}}, "status": "succeeded", "startedAt": "2026-12-26T10:34:01.303Z", "finishedAt": "2026-12-26T10:34:01.707Z"}, {"name": "Create the identity's Network Contributor role", "error": null, "stage": 3, "state": null, "intent": {"selfManaged": {"part": "networkRole", "step": "write"}}, "status": "succeeded", "startedAt": "2026-12-26T10:34:01.303Z", "finishedAt": "2026-12-26T10:34:01.572Z"}, {"name": "Create the identity's Virtual Machine Contributor role", "error": null, "stage": 3, "state": null, "intent": {"selfManaged": {"part": "machineRole", "step": "write"}}, "status": "succeeded", "startedAt": "2026-12-26T10:34:01.303Z", "finishedAt": "2026-12-26T10:34:01.548Z"}, {"name": "Create the virtual network", "error": null, "stage": 4, "state": null, "intent": {"selfManaged": {"part": "network", "step": "write"}}, "status": "succeeded", "startedAt": "2026-12-26T10:34:01.750Z", "finishedAt": "2026-12-26T10:34:01.956Z"}, {"name": "Create the API load balancer", "error": null, "stage": 5, "state": null, "intent": {"selfManaged": {"part": "balancer", "step": "write"}}, "status": "succeeded", "startedAt": "2026-12-26T10:34:01.969Z", "finishedAt": "2026-12-26T10:34:02.154Z"}, {"name": "Create the control plane's network interface", "error": null, "stage": 6, "state": null, "intent": {"selfManaged": {"part": "interface", "step": "write"}}, "status": "succeeded", "startedAt": "2026-12-26T10:34:02.159Z", "finishedAt": "2026-12-26T10:34:02.299Z"}, {"name": "Create the control plane's machine", "error": null, "stage": 7, "state": {"write": {"pause": {"until": "2026-12-26T10:34:02.358Z", "reason": "Azure is working on the control plane's machine"}, "phase": {"at": "2026-12-26T10:34:02.348Z", "name": "accepted", "askedAt": "2026-12-26T10:34:03.812Z", "operation": {"form": "status", "target": {"path": "/subscriptions/11111111-1111-1111-1111-111111111111/operationstatuses/01a2b1ea-26eb-728b-95f5-1f9b16379b5b", "query": "api-version=2024-03-01"}, "requestId": "b22182ce-241c-408f-a455-e579a2d2dde0", "subscription": "11111111-1111-1111-1111-111111111111"}, "abortTried": false}, "trouble": null, "registrations": 0, "failedAttempts": 0}, "beganAt": "2026-12-26T10:34:02.314Z", "troubleSince": null}, "intent": {"selfManaged": {"part": "machine", "step": "write"}}, "status": "running", "startedAt": "2026-12-26T10:34:02.309Z", "finishedAt": null}, {"name": "Wait for the API server", "error": null, "stage": 8, "state": null, "intent": {"selfManaged": {"step": "awaitApi"}}, "status": "pending", "startedAt": null, "finishedAt": null}, {"name": "Install the pod network and Azure's cloud provider", "error": null, "stage": 9, "state": null, "intent": {"selfManaged": {"step": "installAddons"}}, "status": "pending", "startedAt": null, "finishedAt": null}, {"name": "Issue a join token", "error": null, "stage": 10, "state": null, "intent": {"selfManaged": {"step": "issueToken"}}, "status": "pending", "startedAt": null, "finishedAt": null}, {"name": "Create pool work", "error": null, "stage": 11, "state": null, "intent": {"selfManaged": {"part": {"pool": "work"}, "step": "write"}}, "status": "pending", "startedAt": null, "finishedAt": null}, {"name": "Wait for the nodes to be Ready", "error": null, "stage": 12, "state": null, "intent": {"selfManaged": {"step": "awaitNodes", "pools": ["work"]}}, "status": "pending", "startedAt": null, "finishedAt": null}, {"name": "Read the cluster's state", "error": null, "stage": 13, "state": null, "intent": {"selfManaged": {"step": "look"}}, "status": "pending", "startedAt": null, "finishedAt": null}]	Azure is working on the control plane's machine	{"Fleetyard's own address must be in apiServer.allowedCidrs, or it cannot manage the cluster's nodes."}	\N	f	2026-12-26 10:34:03.887292+00	f	22	f	2036-12-23 10:34:00.73886+00	admin	80e9788e-8846-4c1e-ba32-96963a58490f	2026-12-26 10:34:00.70309+00	2026-12-26 10:34:00.73886+00	\N
01a2b1ea-2a71-77c3-8ebd-f31f60b0d993	25	1	01a2b1ea-2a6e-7005-bf49-69da7413e689	cluster.create	in-doubt	default	{}	\N	\N	{"spec": {"aks": {"tags": {}, "network": {"plugin": "azure", "podCidr": "10.244.0.0/16", "pluginMode": "overlay", "serviceCidr": "10.0.0.0/16", "dnsServiceIp": "10.0.0.10"}, "location": "westeurope", "nodePools": {"system": {"mode": "system", "count": 3, "vmSize": "Standard_D4s_v5"}}, "resourceGroup": "in-doubt", "subscriptionId": "11111111-1111-1111-1111-111111111111"}, "name": "in-doubt", "team": "default", "labels": {}, "deletionProtection": false}, "task": "create", "place": [], "scope": [["aks"], ["selfManaged"], ["external"], ["adopt"], ["gitops"]], "changed": [], "removed": [], "retired": [], "secrets": [], "generation": 1, "confirmations": {}}	\N	running	[{"name": "Create resource group in-doubt", "error": null, "stage": 0, "state": null, "intent": {"aks": {"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/in-doubt", "step": "createGroup", "location": "westeurope"}}, "status": "succeeded", "startedAt": "2026-12-26T10:34:03.417Z", "finishedAt": "2026-12-26T10:34:03.475Z"}, {"name": "Create AKS cluster in-doubt", "error": null, "stage": 1, "state": {"write": {"pause": null, "phase": {"at": "2026-12-26T10:34:03.617Z", "name": "sent", "wasBroken": false}, "trouble": null, "registrations": 0, "failedAttempts": 0}, "beganAt": null, "troubleSince": null}, "intent": {"aks": {"step": "createCluster"}}, "status": "running", "startedAt": "2026-12-26T10:34:03.485Z", "finishedAt": null}]	\N	{}	\N	f	2026-12-26 10:34:09.63021+00	t	1	f	2036-12-23 10:34:03.277269+00	admin	f610b74f-3f13-40c9-8574-9c0b586f9665	2026-12-26 10:34:03.245266+00	2026-12-26 10:34:03.277269+00	\N
01a2b1ea-27c3-72dc-b101-f6456e2cd4ea	24	1	01a2b1ea-00df-704f-85a4-6f35ab297d39	gitops.apply	external	default	{}	\N	\N	{"spec": {"name": "external", "team": "default", "gitops": {"platform": {"git": {"ref": {"branch": "next"}, "url": "https://git.example.com/platform", "timeout": "10m", "httpsKey": "(set)", "interval": "10m", "httpsUser": "ci"}, "scope": "cluster", "locked": false, "backend": "native", "suspend": false, "namespace": "flux-system", "readyTimeout": "10m", "kustomizations": {"apps": {"path": "./apps", "wait": true, "force": false, "prune": false, "timeout": "10m", "interval": "10m", "dependsOn": ["infra"]}, "infra": {"path": "./infra", "wait": true, "force": false, "prune": true, "timeout": "10m", "interval": "10m"}}}}, "labels": {}, "external": {"kubeconfig": "(set)"}, "deletionProtection": false}, "task": "applyGitops", "place": ["gitops", "platform"], "scope": [["gitops", "platform", "git", "ref", "branch"]], "changed": [["gitops", "platform", "git", "ref", "branch"]], "removed": [], "retired": [], "secrets": [{"id": "01a2b1ea-00e0-734d-baff-d075f768054b", "path": ["external", "kubeconfig"], "recipient": ""}, {"id": "01a2b1ea-0155-7371-9e4d-4843d7d4ca1f", "path": ["gitops", "platform", "git", "httpsKey"], "recipient": "https://git.example.com"}], "generation": 2, "confirmations": {}}	\N	running	[{"name": "Update Flux configuration platform", "error": null, "stage": 0, "state": null, "intent": {"gitops": {"name": "platform", "step": "apply", "paths": [["git", "ref"]], "whole": false}}, "status": "succeeded", "startedAt": "2026-12-26T10:34:02.719Z", "finishedAt": "2026-12-26T10:34:02.995Z"}, {"name": "Wait for Flux to sync platform", "error": null, "stage": 1, "state": {"write": {"pause": null, "phase": {"name": "unsent"}, "trouble": null, "registrations": 0, "failedAttempts": 0}, "beganAt": "2026-12-26T10:34:03.007Z", "troubleSince": null}, "intent": {"gitops": {"name": "platform", "step": "awaitSync", "scope": [["gitops", "platform", "git", "ref", "branch"]]}}, "status": "running", "startedAt": "2026-12-26T10:34:03.002Z", "finishedAt": null}]	Flux to sync platform. Source: Flux has not reported on this generation yet	{}	\N	f	2026-12-26 10:34:09.755287+00	t	5	f	2036-12-23 10:34:02.570017+00	admin	d5934a38-eb98-412e-a977-a46d31e7bd7f	2026-12-26 10:34:02.534816+00	2026-12-26 10:34:02.570017+00	\N
01a2b1ea-1ea2-702f-9540-85a62d20d711	22	1	01a2b1ea-00a9-74c9-a162-d9b5426c4ef4	cluster.update	own	default	{}	\N	\N	{"spec": {"name": "own", "team": "default", "labels": {}, "selfManaged": {"tags": {"cost-center": "42"}, "linux": {"adminUsername": "azureuser", "sshPublicKeys": ["ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAECAwQFBgcICQoLDA0ODxAREhMUFRYXGBkaGxwdHh8g"]}, "network": {"cidr": "10.0.0.0/16", "podCidr": "10.244.0.0/16", "subnets": {"nodes": {"cidr": "10.0.0.0/20", "type": "private"}}, "serviceCidr": "10.96.0.0/16"}, "location": "westeurope", "apiServer": {"allowedCidrs": ["203.0.113.0/24"], "loadBalancer": {"type": "public"}}, "nodePools": {"work": {"count": 1, "subnet": "nodes", "vmSize": "Standard_D4s_v5", "osDiskSizeGb": 128}}, "controlPlane": {"subnet": "nodes", "vmSize": "Standard_D4s_v5", "osDiskSizeGb": 128}, "resourceGroup": "own", "subscriptionId": "11111111-1111-1111-1111-111111111111", "kubernetesVersion": "1.34.3"}, "deletionProtection": false}, "task": "update", "place": [], "scope": [["selfManaged", "nodePools", "work", "count"]], "changed": [["selfManaged", "nodePools", "work", "count"]], "removed": [], "retired": [], "secrets": [], "generation": 2, "confirmations": {"confirmRemove": true}}	\N	running	[{"name": "Drain 1 of the nodes of pool work", "error": null, "stage": 0, "state": null, "intent": {"selfManaged": {"step": "drain", "nodes": ["pool-work-own-426c4ef4000001"]}}, "status": "succeeded", "startedAt": "2026-12-26T10:34:00.413Z", "finishedAt": "2026-12-26T10:34:00.512Z"}, {"name": "Shrink pool work", "error": null, "stage": 1, "state": {"write": {"pause": {"until": "2026-12-26T10:34:00.577Z", "reason": "Azure is working on pool work"}, "phase": {"at": "2026-12-26T10:34:00.567Z", "name": "accepted", "askedAt": "2026-12-26T10:34:03.684Z", "operation": {"form": "status", "target": {"path": "/subscriptions/11111111-1111-1111-1111-111111111111/operationstatuses/01a2b1ea-1ffa-76d6-b27f-ff82c55cbef2", "query": "api-version=2024-03-01"}, "requestId": "7d513314-d97e-4b6b-abab-fdd2ddec295f", "subscription": "11111111-1111-1111-1111-111111111111"}, "abortTried": false}, "trouble": null, "registrations": 0, "failedAttempts": 0}, "beganAt": "2026-12-26T10:34:00.527Z", "troubleSince": null}, "intent": {"selfManaged": {"pool": "work", "step": "shrink", "drained": ["pool-work-own-426c4ef4000001"], "instances": ["1"]}}, "status": "running", "startedAt": "2026-12-26T10:34:00.520Z", "finishedAt": null}, {"name": "Remove the old nodes of pool work from the cluster", "error": null, "stage": 2, "state": null, "intent": {"selfManaged": {"step": "forgetNodes", "nodes": ["pool-work-own-426c4ef4000001"]}}, "status": "pending", "startedAt": null, "finishedAt": null}, {"name": "Read the cluster's state", "error": null, "stage": 3, "state": null, "intent": {"selfManaged": {"step": "look"}}, "status": "pending", "startedAt": null, "finishedAt": null}]	Azure is working on pool work	{}	\N	f	2026-12-26 10:34:09.755287+00	t	40	f	2036-12-23 10:34:00.251076+00	admin	03ac2b87-48a0-4390-a6ba-0c2a4e6a4953	2026-12-26 10:34:00.152362+00	2026-12-26 10:34:00.251076+00	\N
01a2b1ea-1925-74f3-8dfd-89a99060c526	19	1	01a2b1ea-191e-7347-81f0-757a2b423d26	cluster.create	creating	default	{}	\N	\N	{"spec": {"aks": {"tags": {}, "network": {"plugin": "azure", "podCidr": "10.244.0.0/16", "pluginMode": "overlay", "serviceCidr": "10.0.0.0/16", "dnsServiceIp": "10.0.0.10"}, "location": "westeurope", "nodePools": {"system": {"mode": "system", "count": 3, "vmSize": "Standard_D4s_v5"}}, "resourceGroup": "creating", "subscriptionId": "11111111-1111-1111-1111-111111111111"}, "name": "creating", "team": "default", "gitops": {"platform": {"git": {"ref": {"branch": "main"}, "url": "https://git.example.com/creating", "timeout": "10m", "interval": "10m"}, "scope": "cluster", "locked": false, "backend": "azure", "suspend": false, "namespace": "flux-system", "readyTimeout": "10m", "kustomizations": {"apps": {"path": "./apps", "wait": true, "force": false, "prune": false, "timeout": "10m", "interval": "10m", "dependsOn": ["infra"]}, "infra": {"path": "./infra", "wait": true, "force": false, "prune": true, "timeout": "10m", "interval": "10m"}}}}, "labels": {"env": "creating"}, "deletionProtection": false}, "task": "create", "place": [], "scope": [["aks"], ["selfManaged"], ["external"], ["adopt"], ["gitops"]], "changed": [], "removed": [], "retired": [], "secrets": [], "generation": 1, "confirmations": {}}	\N	running	[{"name": "Create resource group creating", "error": null, "stage": 0, "state": null, "intent": {"aks": {"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/creating", "step": "createGroup", "location": "westeurope"}}, "status": "succeeded", "startedAt": "2026-12-26T10:33:59.014Z", "finishedAt": "2026-12-26T10:33:59.059Z"}, {"name": "Create AKS cluster creating", "error": null, "stage": 1, "state": {"write": {"pause": null, "phase": {"at": "2026-12-26T10:33:59.128Z", "name": "accepted", "askedAt": "2026-12-26T10:34:03.747Z", "operation": {"form": "status", "target": {"path": "/subscriptions/11111111-1111-1111-1111-111111111111/providers/Microsoft.ContainerService/locations/westeurope/operations/01a2b1ea-1a57-73ef-ac87-eb015d9acdd2", "query": "api-version=2025-03-01&s=simulated-signature"}, "requestId": "3a15ad0c-24f6-4f8c-8a49-ffbef9ba8783", "subscription": "11111111-1111-1111-1111-111111111111"}, "abortTried": false}, "trouble": null, "registrations": 0, "failedAttempts": 0}, "beganAt": null, "troubleSince": null}, "intent": {"aks": {"step": "createCluster"}}, "status": "running", "startedAt": "2026-12-26T10:33:59.063Z", "finishedAt": null}, {"name": "Install Azure's Flux extension", "error": null, "stage": 2, "state": null, "intent": {"gitops": {"name": "flux", "step": "installExtension"}}, "status": "pending", "startedAt": null, "finishedAt": null}, {"name": "Create Flux configuration platform", "error": null, "stage": 3, "state": null, "intent": {"gitops": {"name": "platform", "step": "apply", "paths": [[]], "whole": true}}, "status": "pending", "startedAt": null, "finishedAt": null}, {"name": "Wait for Flux to sync platform", "error": null, "stage": 4, "state": null, "intent": {"gitops": {"name": "platform", "step": "awaitSync", "scope": [["aks"], ["selfManaged"], ["external"], ["adopt"], ["gitops"]]}}, "status": "pending", "startedAt": null, "finishedAt": null}]	Azure is creating the cluster (usually 5 minutes)	{}	\N	f	2026-12-26 10:34:09.835188+00	t	53	f	2036-12-23 10:33:58.917315+00	admin	738b0b92-fbd6-4b74-9b4b-d306c9d7759f	2026-12-26 10:33:58.813215+00	2026-12-26 10:33:58.917315+00	\N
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
-- Data for Name: rollout_members; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.rollout_members (rollout, name, cluster_id, wave, status, reason, job, finished_at, mark, taken_over, earlier, later, ailing, look, soaked) FROM stdin;
01a2b1ea-1628-7707-8b3a-ce6ef989a7d5	prod-1	01a2b1ea-00b6-745c-8b1f-16f2e61f4270	1	pending	\N	\N	\N	2 ready	f	\N	\N	{}	\N	f
01a2b1ea-1628-7707-8b3a-ce6ef989a7d5	staging-1	01a2b1ea-0013-75c7-a89d-b0c67ccba4ed	0	succeeded	\N	01a2b1ea-16b8-74f5-9dcc-c10ef6bc6123	2026-12-26 10:33:58.426402+00	2 ready	f	01a2b1ea-16c2-72d5-a412-3374379b66a5	{"platform": {"git": {"ref": {"branch": "main"}, "url": "https://git.example.com/staging-1", "timeout": "10m", "httpsKey": "(set)", "interval": "10m", "httpsUser": "ci"}, "scope": "cluster", "locked": false, "backend": "azure", "suspend": false, "namespace": "flux-system", "readyTimeout": "10m", "kustomizations": {"apps": {"path": "./apps", "wait": true, "force": false, "prune": false, "timeout": "10m", "interval": "10m", "dependsOn": ["infra"]}, "infra": {"path": "./infra", "wait": true, "force": false, "prune": true, "timeout": "10m", "interval": "10m"}}}}	{}	\N	f
\.


--
-- Data for Name: rollouts; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.rollouts (id, name, teams, spec, sealed_change, sets, mandate, for_admins, phase, reason, rolls_back, paused_after, job, created_at) FROM stdin;
01a2b1ea-1628-7707-8b3a-ce6ef989a7d5	rotation	{*}	{"name": "rotation", "teams": ["*"], "waves": [{"name": "staging", "soak": null, "selector": "env=staging", "pauseAfter": true, "maxConcurrent": null}, {"name": "rest", "soak": null, "selector": {}, "pauseAfter": false, "maxConcurrent": null}], "change": {"gitopsPatch": {"platform": {"git": {"httpsKey": "(set)", "httpsUser": "ci"}}}}, "follow": false, "selector": "env", "maxFailures": 0}	01a2b1ea-1632-739c-9b40-520df22887b7	{gitops.platform}	{"caller": {"role": "admin", "actor": {"id": "key:01a2b1e9-fd02-75c8-b0e1-4ea9dc24b15a", "name": "admin", "requestId": "2bc32a20-4054-4833-8a47-0bc8caadf7f5", "requestedBy": null}, "teams": ["*"]}, "confirmPrune": false}	f	paused	Paused after wave staging.	f	0	01a2b1ea-1658-7646-95dd-5d5e8f96cba5	2026-12-26 10:33:58.06832+00
\.


--
-- Data for Name: secrets; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.secrets (id, owner, key_id, nonce, ciphertext) FROM stdin;
01a2b1ea-0056-7220-a341-09901a480315	01a2b1ea-0056-7220-a341-098f957bb5c5	885ac8af4873	\\xd9bff7c2c947cd54874518f0	\\xb9656fc0b3fc755a92925d01f87ad49a00a225c7fe73df41e6605347897ea619a01e
01a2b1ea-00e0-734d-baff-d075f768054b	01a2b1ea-00df-704f-85a4-6f35ab297d39	885ac8af4873	\\xe93e9ef4f98368ef6496e906	\\xa5c6ca59ee080f36fbc6268071ddce7ae8fe90d4f5f1b312b4727282157cc3f5ca2ac64ae4bc0506754f7fc3a568305c36b48d8fce469910f22346ba5a6639b67078a7da06e682dc147e5a5fe8813f37f10f5d711f59166aec6f5b4718d644b0e6b9f5d5e950d449dc449bc2a13d220a3678a34edbc441a732fcff4bffff6db1e259221629d81a99af541028df6bd0d542e8d0f1dcb48ff146a78b85a3fa6060dbcff0b676a56cbb9b826462ba14d8253dd200570d173101c90a710b9104dafc11cbbe5c76967ef1fcc3243ed184c4a6e2c5e05f7d32fb418a868d7840c92a413ad56681096b0e403c0466bd18e1cd9d0a9b895d0476ec56f65c02b0a8267995c217b7a2b22541464a446a64a265b2d4e7b9a34f95c37d0fac608f7f173db9115eacf879da4139a826e7c3632864c755ab714c
01a2b1ea-0155-7371-9e4d-4843d7d4ca1f	01a2b1ea-00df-704f-85a4-6f35ab297d39	885ac8af4873	\\x14151401ddb69122b20e57b9	\\x12332a82595e683eabfe8238ace8e4919ba839d7b6383078c603aff51e838087144d
01a2b1ea-05a0-74fe-8f80-60c40a444e98	01a2b1ea-00a9-74c9-a162-d9b5426c4ef4	885ac8af4873	\\xa285dda174a5afe780a4c848	\\x29e49c757ed3b62a3c33592ce0c3531a562c43568fd70fc12597b9eb8f3ef31c0a91bbd0188501b0eb2a1f27295c8f081359a70b7890e35398af01da5c1c5d94e5d6b1ff2cd489a67a37fbc7a1ec8fa4cbf9851710e2416f8f5f5f9f8d2c2ba7c0ccd98d0a573da6a053a4d09e3420a4082bb02cca1615a338493fc9b0c6c4305e47cb057f844169ded68da1244339946cea9c1a6be6eb3c9f0da7080b271d11f5f235cdbb868e6cc58098f90f311f437a8a31083676052a7e63fdb0fdeb44fffa525e94a166072d9986a933cd40e1e0fecb9e06c9a81de835e7a2546392a82a9a727d6370010a54956fcb97970b420fccf4f1bc2641f692880791ead3a712e27ba7144ada300d281c924d7d5d5b1fd2a1b8722308e59dccf1a3c0bc10aed2f048cc0f5223b1e79e30aa655251d05f3f6e60286029dd21d79a7aa0243841f72f13d477c4eb576dcfa3012e20d98189b05f1e76dbac25df639153221f0907915c3ded436ad19cdf13c0a72dc602a884e7608049447b67dc0fd788a28ba0a4f715e9e56808a68134394f44b6252f5dea94aaf974578646ff841e9c75f490019d4c449dec38aced44a7dd34564d20ef0f84ebe429ca2cbb760e9cc42800ff2d5174783795a3d77713afced6d8545b7e3e2520845b6e0cdcc0f21d409ad0c8821a4b786304b5be2a8055f08de462de6e558809dbe62057692331d877971395b31c647210a6169e9fc6f883494488fb8ee41dd10eada60c47c85ccdc1e818422a1cf4f02f415d84ae884d77bb0fb20588146ab4734e1c44ecf175fa39156017867504168b339b1b0dd24e07ffba6fc2709f78fe54df20067e184ffb2bdfa4fc2e58b55f37adf3ef02800c72764d1342300ce5fc9c0cc5d433edeede770956c13d1f552505056b94686aa98ebc08d5ed622dccab7c0b1c66fa785e572b16448211d19f2b773a927f1cbd7477e4cc9900a325baca1a71afc8166fd23b0d237627af53a8fd172783b103e92300e118572cd20f0f8c4fd39cb6cef887a0e41d96c7354cffaa97c1ec81e75c9234c3e54e35c7078c246400434e95e48f3fb5302c1ae743892d83c8b19141b0d6cd1c1b24a2f782083dd1f14dd0802d52a6e637bc264e1e6e7577264f389d4156f47f8a39a73f1fefc1f8a28b503f01b9f452368b6dd15a851c6664b14fd5b2352b871bf3467ad1bee51d09250e6fce55031875ed40c4fdf8dab8b67749e6dcb0dce8fef0245b16766649f9a9919b2d52f04eedfcbf36e963c55e98ebf1ce75f657124dca204eff83bbb3593ceec8c6c8a14a67ef6f4277baea5c448e90ff5037604f474887490a1b49065dc11571f29dba76bb45b48ed44bf7153b8331d8d91d010bd738ff25c4097ddcb5d267036d015b0eb965c6c1cc99789a3c275b50af3e43b3f19086
01a2b1ea-1140-7150-9a43-38f481afc11a	01a2b1ea-1140-7150-9a43-38f3b684c41d	885ac8af4873	\\xae47636673627d58bc9d4ec9	\\x0298795c51c2b432657e20a13dd6f5e80f8dfa8bf9368173a2ba7ed59222a5891c08a679d1babcd559fc13f7daa6bb4d7250b208c5f5e78623f46139bee3cb0cb88fcb8e83f44f8619a1952a6a5691deedbf496ccbe3926fa9a98df4a49e3813794387566cfefa8e759d918a43b3125c4239cd6e1a8453c3346b860e46782d3b92481b0428f4192c042c4cc5956c8eb64ef8ac397734df8b519a2c3bcdb2d109b5acf6f7109b69253a10a5f7decb98bbfa5869f63643f2aa66cda66aacacd5c1d3fecee69645890bfacc9c67563179d72802a0a67b16f927debfd47d7752c76c1df9fc8255939c65cfa136f70305ba25a13987a022ade0f6269fc5818b6fecd540988231820a2fc1f571090485d9cceaf1fa68f40acc83370d29ba930eb57cf754e68dd9bd703f1b46e886803b35ea820408f5
01a2b1ea-1632-739c-9b40-520df22887b7	01a2b1ea-1628-7707-8b3a-ce6ef989a7d5	885ac8af4873	\\x752d80b6edaa6fb35f798086	\\xba92af96fd14fd54d06a8787d008d6e64022bb2e6e0c4e5250633119ba47b7ad4295458dedc6e9796015435cbac266e70489d490dbfe34b1123ec9a9baf0b172807aca4716e7f2ddadc5ec52c22b210234430a5ff4caf43b9b24bbf1e0a02b0b871cd3f9201129
01a2b1ea-169f-7541-8f3c-fa1cfeb29559	01a2b1ea-0013-75c7-a89d-b0c67ccba4ed	885ac8af4873	\\xdfb7b99d9941ee1169d897a2	\\xb6e2e8d9e3602b27c11144062038a496144ae4ed2a554054065c149d99619c754a75
01a2b1ea-16c2-72d5-a412-3374379b66a5	01a2b1ea-1628-7707-8b3a-ce6ef989a7d5	885ac8af4873	\\xfa474f762dd5c894f4cf8aba	\\x218054f774bf70d2482318adce2b186e264e238b3c8c59a1183cbce2de13fb9705bb829943ee6dab4c6b1eed41503f6c79aa5d915dd8671feef056e8f1ad70c2bec2b2c4f8a12fb228ceabbebad7b6fd2fee8151b007416f1bc30c104084d6dd72ec1c8b93ac30f9424445fda322d477a32edf07230a614c1270a9b796a9044e7f246438646b21ec912a82c121969530649a811f2fad6ff2db4303c5427e36b570192cafe79282b23e33212a9f544106714ad02315c788b7b3b91ef755cc92820a2b28a89e44a55ef5d26c91725f55a99d1a7ebcfbc1275a237b0ab97619bae76bd321ca9883597ecae7b058e68cf9a5fbee2ae9f1b41da2eacf7513952c3b48d82c54f04835ceafeb69735d11d487834d25c181e9b573ad847135fc74dd846b7cbbe6326c10f451bf49f800faf89c306f5f231d237b7039dc9e59b017eb7f96f6881e9651a93ac450a3f5c606d171f8cfcffcb953bb244f144fcb74d86e017d2b1d035ac7e4e7e7602a4b65a0c3234b86a69c03019f7447ac19a3fe6b2ac6c4b08285cacb918a0cd6e2630e45678c15503a16eb1dc1bc6178acdc633e22148427ba566d9aa5511233c9191c2427c105d65ee86323196146985577d83b3d5aeeeff5a194c73014e0be2e414f9bdf5c7a2e2e388d1b1535599939bc3ad3d7128d4d6066dfae644700d5
01a2b1ea-21a3-7311-9ff2-d5d2493162a3	01a2b1ea-2081-7026-9c15-36445d65ff13	885ac8af4873	\\x3896eab06cfb091f2bf4d09d	\\x3ab31577a657694d2ddd86659a92c0914e076487713a093d6ada4df96dab7e94d7b69da5edd463c8c3723b17e2f515fb749b37718e86908cc311f4cca0df4bd71fec081f566ef9c2eef35cf9dc9b3da33198fc84e4cdf1008635ffaa5e3bef3da55cd96765419ea3a5ee5ce76358387709e2a3228b3ae932221306d03cd300224f0f9405c1da930e381e0df1193890fa5ab4971f82a2c873fecda689326d2faf7b9138cb1d0cd18893f098585a19013471934d577d271a50208afa433cef7295fd483a87f9dc990f8bac40421efd312dc99a25316431f3cc67551267c96336fb39ce1739468f4b1355819535197a4bb2c8b2bad1c6b0a8e69c7739e5ee1bea25ed68f5fb73d4bf40d196a70b9b0fa527183fe1492ff03ee61902d3e070e611da7d91fa4f032d805410c28c17e7edeabc89ebe685e04353045ba12030d6b7a195d273465b06f2f436eccf5a546fbdb90bdb41695942af2c5f4925d4a03449ce0032fa186ec1b4aefc339f24df8212061e3e5e22299f9ad728b5579bb8cdd6008865b498d36c54dc26319adc70bf1a53f76db7d29c6d158f7a808d2c1ef0590e07f6044ae1e53983ca342f717aa0e44f4d3dbf02a93d7d41531d0ee82ef778af9564bc4df3c089a3bd669090d2c1bf3a0f55e4372621db09d9d488ad89cfc7629d19f173f8cdfa75a9c0074caa6f9edf2c5111880165c7ba2eba6f14497d5d3e325261e7f366555a4d8c15a8413b4e61c4ae1995c57e4bbd43b5ff1c8396c4aae179263a8576057ac981a8759b0ce49fdeaa7b4add1afcfcc071456bc19942c3e7d02279df3170e3a0eaf772a9b122592215449bd9fc585fe872d00b4965be896025bd825a034de6f6d7fba763f49e26dc63a7eb2f6debd3c1d46d5ed2425277e31fb47271846dceb68f2129c03e4fbd528c5892599ca43d85af32e7e9eb3890897e81cdeefc5f8de9f7f2e3d66c496fe5638aa14043babab51cd25421579d9f38285b4eb2218cff32069cf8afd4c7828bae96746d3dddc261b5fae5a8b3e8ce725e694309116e37605e8b55d6c9e0e9e1769674e77f403f7d811ce330b7a71a75448f7cff277b2659282c22619bd9dabb6094c4ae9806d9fa598e98ba08f3ce345ecbcf9592f2ada09f2a058908d43460df6ff9041d14c096777e0a7fa676387691c961a84839a32ff34e01606a4e7b3513e719c696d6e69509a6cd7e546e00e5d5e2e8c9cb7f46fc03babf4c430828a3747830c5f4412e937fa5a8d896dcb720c194d8043c26310311f1f4e6be4e8eb2509606a294b2e21289a1ac2e9a553b9fbdec2b9d6527d0e283eba7070b55523b8d35744fdf0621f8ce84efc31e8b5720e4dfe8797417af2f57467d9a158d34469abfc8a970626b05316859deb62a16b64f66d5ba4e3a476d20e395f186
\.


--
-- Data for Name: webhook_endpoints; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.webhook_endpoints (name, events, target, disabled, seen_at) FROM stdin;
\.


--
-- Name: audit_id_seq; Type: SEQUENCE SET; Schema: public; Owner: -
--

SELECT pg_catalog.setval('public.audit_id_seq', 27, true);


--
-- Name: jobs_seq_seq; Type: SEQUENCE SET; Schema: public; Owner: -
--

SELECT pg_catalog.setval('public.jobs_seq_seq', 25, true);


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
-- Name: rollout_members rollout_members_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.rollout_members
    ADD CONSTRAINT rollout_members_pkey PRIMARY KEY (rollout, name);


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
-- Name: secrets secrets_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.secrets
    ADD CONSTRAINT secrets_pkey PRIMARY KEY (id);


--
-- Name: webhook_endpoints webhook_endpoints_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.webhook_endpoints
    ADD CONSTRAINT webhook_endpoints_pkey PRIMARY KEY (name);


--
-- Name: audit_by_cluster; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX audit_by_cluster ON public.audit USING btree (cluster_id);


--
-- Name: audit_by_cluster_name; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX audit_by_cluster_name ON public.audit USING btree (cluster, id);


--
-- Name: audit_by_time; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX audit_by_time ON public.audit USING brin (at);


--
-- Name: azure_watches_by_subscription; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX azure_watches_by_subscription ON public.azure_watches USING btree (subscription);


--
-- Name: clusters_by_label; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX clusters_by_label ON public.clusters USING gin (labels);


--
-- Name: clusters_by_source; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX clusters_by_source ON public.clusters USING btree (source) WHERE (source IS NOT NULL);


--
-- Name: clusters_by_team; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX clusters_by_team ON public.clusters USING btree (team, name);


--
-- Name: clusters_to_expire; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX clusters_to_expire ON public.clusters USING btree (((spec ->> 'expiresAt'::text)) COLLATE "C") WHERE (spec ? 'expiresAt'::text);


--
-- Name: clusters_to_visit; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX clusters_to_visit ON public.clusters USING btree (visited_at) WHERE is_visited;


--
-- Name: group_claims_by_group; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX group_claims_by_group ON public.group_claims USING btree (group_key, closing);


--
-- Name: idempotency_keys_by_job; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX idempotency_keys_by_job ON public.idempotency_keys USING btree (job_id);


--
-- Name: jobs_by_queue; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX jobs_by_queue ON public.jobs USING btree (queue, finished_at);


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

CREATE INDEX jobs_due ON public.jobs USING btree (run_at) WHERE (finished_at IS NULL);


--
-- Name: jobs_finished; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX jobs_finished ON public.jobs USING btree (finished_at) WHERE (finished_at IS NOT NULL);


--
-- Name: jobs_in_line; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX jobs_in_line ON public.jobs USING btree (queue, seq) WHERE (finished_at IS NULL);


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
-- Name: secrets_by_owner; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX secrets_by_owner ON public.secrets USING btree (owner);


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
-- Name: rollout_members rollout_members_rollout_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.rollout_members
    ADD CONSTRAINT rollout_members_rollout_fkey FOREIGN KEY (rollout) REFERENCES public.rollouts(id) ON DELETE CASCADE;


--
-- PostgreSQL database dump complete
--

