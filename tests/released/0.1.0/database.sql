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
1	initial	2024-12-26 11:11:00.320336+00	t	\\xa441a3536846a2fbfa840bafc1fee5f0286f7616d3a9736d58a11ea0ab463f333f1392c30fdedc32d4f60fdb36db3016	59738123
\.


--
-- Data for Name: api_keys; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.api_keys (id, name, role, teams, secret_hash, created_at, expires_at) FROM stdin;
019402a9-a763-7003-892f-29103ade63ad	admin	admin	{*}	\\x7cd5bc0d739142f117bec60b3683849ee7db1384f1aa5c1fb1f054179f45148e	2024-12-26 11:11:00.45181+00	\N
\.


--
-- Data for Name: audit; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.audit (id, at, caller_id, caller_name, requested_by, request_id, action, team, cluster_id, cluster, job_id, detail) FROM stdin;
1	2024-12-26 11:11:00.45181+00	test	test	\N	\N	apiKey.create	\N	\N	\N	\N	{"id": "019402a9-a763-7003-892f-29103ade63ad", "name": "admin", "role": "admin", "teams": ["*"], "createdAt": "2024-12-26T11:11:00.451Z", "expiresAt": null}
2	2024-12-26 11:11:00.926239+00	key:019402a9-a763-7003-892f-29103ade63ad	admin	\N	f59788fb-fd63-49f8-ac0b-4794b42d5e99	cluster.create	default	019402a9-a93f-7608-b417-97305089f23f	prod-1	019402a9-a942-7275-a1d0-77643fc81dbe	{"spec": {"aks": {"tags": {}, "network": {"plugin": "azure", "podCidr": "10.244.0.0/16", "pluginMode": "overlay", "serviceCidr": "10.0.0.0/16", "dnsServiceIp": "10.0.0.10"}, "location": "westeurope", "nodePools": {"system": {"mode": "system", "count": 3, "vmSize": "Standard_D4s_v5"}}, "resourceGroup": "prod-1", "subscriptionId": "11111111-1111-1111-1111-111111111111"}, "name": "prod-1", "team": "default", "gitops": {"platform": {"git": {"ref": {"branch": "main"}, "url": "https://git.example.com/prod-1", "timeout": "10m", "interval": "10m"}, "scope": "cluster", "locked": false, "backend": "azure", "suspend": false, "namespace": "flux-system", "readyTimeout": "10m", "kustomizations": {"apps": {"path": "./apps", "wait": true, "force": false, "prune": false, "timeout": "10m", "interval": "10m", "dependsOn": ["infra"]}, "infra": {"path": "./infra", "wait": true, "force": false, "prune": true, "timeout": "10m", "interval": "10m"}}}}, "labels": {"env": "prod"}, "deletionProtection": false}, "changed": []}
3	2024-12-26 11:11:00.923093+00	key:019402a9-a763-7003-892f-29103ade63ad	admin	\N	fefa347f-ee62-45b0-ad26-e97e731bc2df	cluster.create	payments	019402a9-a93c-740e-a96d-65f0b95ab7bd	private	019402a9-a93f-7608-b417-9731aa7910ac	{"spec": {"aks": {"tags": {}, "tier": "standard", "entra": {"enabled": true, "azureRbac": true}, "network": {"plugin": "azure", "policy": "cilium", "podCidr": "10.244.0.0/16", "subnetId": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/spoke/providers/Microsoft.Network/virtualNetworks/spoke/subnets/routed", "dataplane": "cilium", "pluginMode": "overlay", "serviceCidr": "10.2.0.0/16", "dnsServiceIp": "10.2.0.10", "outboundType": "userDefinedRouting"}, "location": "westeurope", "apiServer": {"private": true, "privateDnsZoneId": "/subscriptions/22222222-2222-2222-2222-222222222222/resourceGroups/hub/providers/Microsoft.Network/privateDnsZones/privatelink.westeurope.azmk8s.io"}, "nodePools": {"work": {"mode": "user", "zones": ["1", "2", "3"], "vmSize": "Standard_D4s_v5", "maxSurge": "33%", "autoscaling": {"max": 20, "min": 3}}, "batch": {"mode": "user", "vmSize": "Standard_D4s_v5", "priority": "spot", "autoscaling": {"max": 50, "min": 0}}, "system": {"mode": "system", "count": 3, "zones": ["1", "2", "3"], "taints": ["CriticalAddonsOnly=true:NoSchedule"], "vmSize": "Standard_D4s_v5"}}, "monitoring": {"enabled": true, "workspaceId": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/DefaultResourceGroup-WEU/providers/Microsoft.OperationalInsights/workspaces/DefaultWorkspace-11111111-1111-1111-1111-111111111111-WEU"}, "oidcIssuer": true, "resourceGroup": "payments", "subscriptionId": "11111111-1111-1111-1111-111111111111", "upgradeChannel": "patch", "workloadIdentity": true}, "name": "private", "team": "payments", "labels": {}, "expiresAt": "2999-01-01T00:00:00.000Z", "deletionProtection": false}, "changed": []}
4	2024-12-26 11:11:00.923172+00	key:019402a9-a763-7003-892f-29103ade63ad	admin	\N	b240c9b8-33a8-403f-b19d-64e173dd7274	cluster.adopt	default	019402a9-a93b-76ca-b5c8-67895b435bcf	adopted	019402a9-a949-77db-8104-7525933b14fc	{"spec": {"name": "adopted", "team": "default", "adopt": {"resourceId": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/adopted/providers/Microsoft.ContainerService/managedClusters/adopted"}, "labels": {}, "deletionProtection": false}, "changed": []}
5	2024-12-26 11:11:00.929662+00	key:019402a9-a763-7003-892f-29103ade63ad	admin	\N	668fdcf4-bfdf-4471-a784-0c47f91a01ce	cluster.create	default	019402a9-a947-706b-a603-2afdac0569c6	upgrading	019402a9-a954-752d-8d98-8c15ed3543d9	{"spec": {"aks": {"tags": {}, "network": {"plugin": "azure", "podCidr": "10.244.0.0/16", "pluginMode": "overlay", "serviceCidr": "10.0.0.0/16", "dnsServiceIp": "10.0.0.10"}, "location": "westeurope", "nodePools": {"system": {"mode": "system", "count": 3, "vmSize": "Standard_D4s_v5"}}, "resourceGroup": "upgrading", "subscriptionId": "11111111-1111-1111-1111-111111111111"}, "name": "upgrading", "team": "default", "labels": {}, "deletionProtection": false}, "changed": []}
6	2024-12-26 11:11:00.935042+00	key:019402a9-a763-7003-892f-29103ade63ad	admin	\N	7ec3516c-604f-4332-ae30-79c0910d61ff	cluster.create	default	019402a9-a947-706b-a603-2afebfc40ebe	stopped	019402a9-a95d-7496-95c4-dcdca1ab2ff4	{"spec": {"aks": {"tags": {}, "network": {"plugin": "azure", "podCidr": "10.244.0.0/16", "pluginMode": "overlay", "serviceCidr": "10.0.0.0/16", "dnsServiceIp": "10.0.0.10"}, "location": "westeurope", "nodePools": {"system": {"mode": "system", "count": 3, "vmSize": "Standard_D4s_v5"}}, "resourceGroup": "stopped", "subscriptionId": "11111111-1111-1111-1111-111111111111"}, "name": "stopped", "team": "default", "labels": {}, "deletionProtection": false}, "changed": []}
7	2024-12-26 11:11:00.952141+00	key:019402a9-a763-7003-892f-29103ade63ad	admin	\N	203b9775-ccb3-450c-a9d1-370eb1092629	cluster.create	default	019402a9-a959-71d9-a549-3ada9809959f	staging-1	019402a9-a95c-7261-bd4d-3d73a8f9fa4a	{"spec": {"aks": {"tags": {}, "network": {"plugin": "azure", "podCidr": "10.244.0.0/16", "pluginMode": "overlay", "serviceCidr": "10.0.0.0/16", "dnsServiceIp": "10.0.0.10"}, "location": "westeurope", "nodePools": {"system": {"mode": "system", "count": 3, "vmSize": "Standard_D4s_v5"}}, "resourceGroup": "staging-1", "subscriptionId": "11111111-1111-1111-1111-111111111111"}, "name": "staging-1", "team": "default", "gitops": {"platform": {"git": {"ref": {"branch": "main"}, "url": "https://git.example.com/staging-1", "timeout": "10m", "interval": "10m"}, "scope": "cluster", "locked": false, "backend": "azure", "suspend": false, "namespace": "flux-system", "readyTimeout": "10m", "kustomizations": {"apps": {"path": "./apps", "wait": true, "force": false, "prune": false, "timeout": "10m", "interval": "10m", "dependsOn": ["infra"]}, "infra": {"path": "./infra", "wait": true, "force": false, "prune": true, "timeout": "10m", "interval": "10m"}}}}, "labels": {"env": "staging"}, "deletionProtection": false}, "changed": []}
8	2024-12-26 11:11:00.963631+00	key:019402a9-a763-7003-892f-29103ade63ad	admin	\N	30af59f1-822b-41b0-834a-e00f0c40a0f0	cluster.create	default	019402a9-a966-771a-9010-459e9b5ef31f	replacing	019402a9-a969-7044-8f42-32445b3307cc	{"spec": {"aks": {"tags": {}, "network": {"plugin": "azure", "podCidr": "10.244.0.0/16", "pluginMode": "overlay", "serviceCidr": "10.0.0.0/16", "dnsServiceIp": "10.0.0.10"}, "location": "westeurope", "nodePools": {"system": {"mode": "system", "count": 3, "vmSize": "Standard_D4s_v5"}}, "resourceGroup": "replacing", "subscriptionId": "11111111-1111-1111-1111-111111111111"}, "name": "replacing", "team": "default", "labels": {}, "deletionProtection": false}, "changed": []}
13	2024-12-26 11:11:02.719672+00	key:019402a9-a763-7003-892f-29103ade63ad	admin	\N	de2291c0-7351-4597-98ed-69facd7421c2	cluster.stop	default	019402a9-a947-706b-a603-2afebfc40ebe	stopped	019402a9-b041-736c-9084-73b6ca6ff41d	{"task": "stop", "canceled": []}
9	2024-12-26 11:11:00.934905+00	key:019402a9-a763-7003-892f-29103ade63ad	admin	\N	d5232e3b-2203-4580-b51f-cc3a6aea8e44	cluster.create	default	019402a9-a949-77db-8104-752674139f83	own	019402a9-a952-700d-b929-063d4693da67	{"spec": {"name": "own", "team": "default", "labels": {}, "selfManaged": {"tags": {"cost-center": "42"}, "linux": {"adminUsername": "azureuser", "sshPublicKeys": ["ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAECAwQFBgcICQoLDA0ODxAREhMUFRYXGBkaGxwdHh8g"]}, "network": {"cidr": "10.0.0.0/16", "podCidr": "10.244.0.0/16", "subnets": {"nodes": {"cidr": "10.0.0.0/20", "type": "private"}}, "serviceCidr": "10.96.0.0/16"}, "location": "westeurope", "apiServer": {"allowedCidrs": ["203.0.113.0/24"], "loadBalancer": {"type": "public"}}, "nodePools": {"work": {"count": 2, "subnet": "nodes", "vmSize": "Standard_D4s_v5", "osDiskSizeGb": 128}}, "controlPlane": {"subnet": "nodes", "vmSize": "Standard_D4s_v5", "osDiskSizeGb": 128}, "resourceGroup": "own", "subscriptionId": "11111111-1111-1111-1111-111111111111", "kubernetesVersion": "1.34.3"}, "deletionProtection": false}, "changed": []}
10	2024-12-26 11:11:00.972617+00	key:019402a9-a763-7003-892f-29103ade63ad	admin	\N	6d37c93a-169b-45c8-b7ea-b69da4521c6c	cluster.create	default	019402a9-a9af-75a1-b9ab-ad81a6ff3e2c	deleting	019402a9-a9c1-7393-b5df-8208d14eb4c3	{"spec": {"aks": {"tags": {}, "network": {"plugin": "azure", "podCidr": "10.244.0.0/16", "pluginMode": "overlay", "serviceCidr": "10.0.0.0/16", "dnsServiceIp": "10.0.0.10"}, "location": "westeurope", "nodePools": {"system": {"mode": "system", "count": 3, "vmSize": "Standard_D4s_v5"}}, "resourceGroup": "deleting", "subscriptionId": "11111111-1111-1111-1111-111111111111"}, "name": "deleting", "team": "default", "labels": {}, "deletionProtection": false}, "changed": []}
11	2024-12-26 11:11:00.967786+00	key:019402a9-a763-7003-892f-29103ade63ad	admin	\N	80b27022-5997-482a-91c3-d811e08b271b	cluster.create	default	019402a9-a969-7044-8f42-3242dacdc44d	external	019402a9-a9ca-7292-94f7-c52d6d808157	{"spec": {"name": "external", "team": "default", "gitops": {"platform": {"git": {"ref": {"branch": "main"}, "url": "https://git.example.com/platform", "timeout": "10m", "httpsKey": "(set)", "interval": "10m", "httpsUser": "ci"}, "scope": "cluster", "locked": false, "backend": "native", "suspend": false, "namespace": "flux-system", "readyTimeout": "10m", "kustomizations": {"apps": {"path": "./apps", "wait": true, "force": false, "prune": false, "timeout": "10m", "interval": "10m", "dependsOn": ["infra"]}, "infra": {"path": "./infra", "wait": true, "force": false, "prune": true, "timeout": "10m", "interval": "10m"}}}}, "labels": {}, "external": {"kubeconfig": "(set)"}, "deletionProtection": false}, "changed": []}
12	2024-12-26 11:11:00.973447+00	key:019402a9-a763-7003-892f-29103ade63ad	admin	\N	42c04415-002c-495a-85c7-c7dd3b39e1c8	cluster.create	default	019402a9-a972-7733-b6cd-9ff4eeb0adb2	arc	019402a9-a9ca-7292-94f7-c52ef44a63aa	{"spec": {"name": "arc", "team": "default", "gitops": {"platform": {"git": {"ref": {"branch": "main"}, "url": "https://git.example.com/platform", "timeout": "10m", "httpsKey": "(set)", "interval": "10m", "httpsUser": "ci"}, "scope": "cluster", "locked": false, "backend": "azure", "suspend": false, "namespace": "flux-system", "readyTimeout": "10m", "kustomizations": {"apps": {"path": "./apps", "wait": true, "force": false, "prune": false, "timeout": "10m", "interval": "10m", "dependsOn": ["infra"]}, "infra": {"path": "./infra", "wait": true, "force": false, "prune": true, "timeout": "10m", "interval": "10m"}}}}, "labels": {}, "external": {"arcResourceId": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/arc/providers/Microsoft.Kubernetes/connectedClusters/arc"}, "deletionProtection": false}, "changed": []}
15	2024-12-26 11:11:02.964864+00	source gke	source gke	\N	\N	cluster.discover	platform	eba47e9c-2059-8fcb-9d3a-cbdd1a03a26e	found.gke	\N	{"spec": {"name": "found.gke", "team": "platform", "labels": {"cloud": "google"}, "discovered": {"name": "found", "source": "gke", "namespace": "config-control"}, "deletionProtection": false}}
20	2024-12-26 11:11:04.2767+00	key:019402a9-a763-7003-892f-29103ade63ad	admin	\N	38886a96-e75c-4cdd-9aa1-98c0bbaae42b	cluster.update	default	019402a9-a947-706b-a603-2afdac0569c6	upgrading	019402a9-b65e-732e-8299-48d0dab7894c	{"spec": {"aks": {"tags": {"queued": "behind"}, "network": {"plugin": "azure", "podCidr": "10.244.0.0/16", "pluginMode": "overlay", "serviceCidr": "10.0.0.0/16", "dnsServiceIp": "10.0.0.10"}, "location": "westeurope", "nodePools": {"system": {"mode": "system", "count": 3, "vmSize": "Standard_D4s_v5"}}, "resourceGroup": "upgrading", "subscriptionId": "11111111-1111-1111-1111-111111111111", "kubernetesVersion": "1.35"}, "name": "upgrading", "team": "default", "labels": {}, "deletionProtection": false}, "changed": [["aks", "tags", "queued"]]}
24	2024-12-26 11:11:05.142702+00	key:019402a9-a763-7003-892f-29103ade63ad	admin	\N	9ff3c069-eed5-4d8d-aacd-de21c2cc8106	cluster.update	default	019402a9-a949-77db-8104-752674139f83	own	019402a9-b9c5-76ef-87e4-d9126abd79af	{"spec": {"name": "own", "team": "default", "labels": {}, "selfManaged": {"tags": {"cost-center": "42"}, "linux": {"adminUsername": "azureuser", "sshPublicKeys": ["ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAECAwQFBgcICQoLDA0ODxAREhMUFRYXGBkaGxwdHh8g"]}, "network": {"cidr": "10.0.0.0/16", "podCidr": "10.244.0.0/16", "subnets": {"nodes": {"cidr": "10.0.0.0/20", "type": "private"}}, "serviceCidr": "10.96.0.0/16"}, "location": "westeurope", "apiServer": {"allowedCidrs": ["203.0.113.0/24"], "loadBalancer": {"type": "public"}}, "nodePools": {"work": {"count": 1, "subnet": "nodes", "vmSize": "Standard_D4s_v5", "osDiskSizeGb": 128}}, "controlPlane": {"subnet": "nodes", "vmSize": "Standard_D4s_v5", "osDiskSizeGb": 128}, "resourceGroup": "own", "subscriptionId": "11111111-1111-1111-1111-111111111111", "kubernetesVersion": "1.34.3"}, "deletionProtection": false}, "changed": [["selfManaged", "nodePools", "work", "count"]]}
14	2024-12-26 11:11:02.928277+00	key:019402a9-a763-7003-892f-29103ade63ad	admin	\N	56345ba9-bcd9-4bcb-b9ce-1e0442c6beed	clusterSource.put	\N	\N	\N	\N	{"name": "gke", "team": "platform", "configConnector": {"selector": {}, "namespace": "config-control", "kubeconfig": "(set)"}}
16	2024-12-26 11:11:03.03687+00	key:019402a9-a763-7003-892f-29103ade63ad	admin	\N	d024cccb-720a-4d89-afb7-7b964a1bee58	cluster.create	default	019402a9-b17d-741f-b458-a37aa128c07d	failed	019402a9-b17f-7305-a711-4deaf43abb3d	{"spec": {"aks": {"tags": {}, "network": {"plugin": "azure", "podCidr": "10.244.0.0/16", "pluginMode": "overlay", "serviceCidr": "10.0.0.0/16", "dnsServiceIp": "10.0.0.10"}, "location": "westeurope", "nodePools": {"system": {"mode": "system", "count": 3, "vmSize": "Standard_D4s_v5"}}, "resourceGroup": "failed", "subscriptionId": "11111111-1111-1111-1111-111111111111"}, "name": "failed", "team": "default", "labels": {}, "deletionProtection": false}, "changed": []}
22	2024-12-26 11:11:04.513825+00	key:019402a9-a763-7003-892f-29103ade63ad	admin	\N	b6ad9b08-df89-48a0-8138-7c27b2bb872f	cluster.update	default	019402a9-a966-771a-9010-459e9b5ef31f	replacing	019402a9-b748-7043-a102-12380eb680cf	{"spec": {"aks": {"tags": {}, "network": {"plugin": "azure", "podCidr": "10.244.0.0/16", "pluginMode": "overlay", "serviceCidr": "10.0.0.0/16", "dnsServiceIp": "10.0.0.10"}, "location": "westeurope", "nodePools": {"system": {"mode": "system", "count": 3, "vmSize": "Standard_D8s_v5"}}, "resourceGroup": "replacing", "subscriptionId": "11111111-1111-1111-1111-111111111111", "kubernetesVersion": "1.33"}, "name": "replacing", "team": "default", "labels": {}, "deletionProtection": false}, "changed": [["aks", "nodePools", "system", "vmSize"]]}
17	2024-12-26 11:11:03.925852+00	key:019402a9-a763-7003-892f-29103ade63ad	admin	\N	39847b73-0321-4f21-a920-df2ec0091617	rollout.start	\N	\N	\N	019402a9-b50d-77a8-ad4a-5f7039eb68a3	{"spec": {"name": "rotation", "teams": ["*"], "waves": [{"name": "staging", "soak": null, "selector": "env=staging", "pauseAfter": true, "maxConcurrent": null}, {"name": "rest", "soak": null, "selector": {}, "pauseAfter": false, "maxConcurrent": null}], "change": {"gitopsPatch": {"platform": {"git": {"httpsKey": "(set)", "httpsUser": "ci"}}}}, "follow": false, "selector": "env", "maxFailures": 0}, "rollout": "rotation"}
18	2024-12-26 11:11:03.964935+00	key:019402a9-a763-7003-892f-29103ade63ad	admin	\N	39847b73-0321-4f21-a920-df2ec0091617	gitops.apply	default	019402a9-a959-71d9-a549-3ada9809959f	staging-1	019402a9-b52c-7534-9d60-9c885b12cde6	{"changed": [["gitops", "platform", "git", "httpsKey"], ["gitops", "platform", "git", "httpsUser"]], "rollout": "rotation"}
19	2024-12-26 11:11:04.179174+00	key:019402a9-a763-7003-892f-29103ade63ad	admin	\N	fe17a7ef-2f91-44f2-a4a4-3c571621bb7f	cluster.update	default	019402a9-a947-706b-a603-2afdac0569c6	upgrading	019402a9-b5fd-73b8-be8f-84ad59bb5fa7	{"spec": {"aks": {"tags": {}, "network": {"plugin": "azure", "podCidr": "10.244.0.0/16", "pluginMode": "overlay", "serviceCidr": "10.0.0.0/16", "dnsServiceIp": "10.0.0.10"}, "location": "westeurope", "nodePools": {"system": {"mode": "system", "count": 3, "vmSize": "Standard_D4s_v5"}}, "resourceGroup": "upgrading", "subscriptionId": "11111111-1111-1111-1111-111111111111", "kubernetesVersion": "1.35"}, "name": "upgrading", "team": "default", "labels": {}, "deletionProtection": false}, "changed": [["aks", "kubernetesVersion"]]}
21	2024-12-26 11:11:04.323722+00	key:019402a9-a763-7003-892f-29103ade63ad	admin	\N	b876a3d9-5ee1-4926-a0f9-cd0cf4b657b7	cluster.create	default	019402a9-b685-7597-a57a-b3aae67b9fae	creating	019402a9-b689-718c-9180-690f8f2dd3ba	{"spec": {"aks": {"tags": {}, "network": {"plugin": "azure", "podCidr": "10.244.0.0/16", "pluginMode": "overlay", "serviceCidr": "10.0.0.0/16", "dnsServiceIp": "10.0.0.10"}, "location": "westeurope", "nodePools": {"system": {"mode": "system", "count": 3, "vmSize": "Standard_D4s_v5"}}, "resourceGroup": "creating", "subscriptionId": "11111111-1111-1111-1111-111111111111"}, "name": "creating", "team": "default", "gitops": {"platform": {"git": {"ref": {"branch": "main"}, "url": "https://git.example.com/creating", "timeout": "10m", "interval": "10m"}, "scope": "cluster", "locked": false, "backend": "azure", "suspend": false, "namespace": "flux-system", "readyTimeout": "10m", "kustomizations": {"apps": {"path": "./apps", "wait": true, "force": false, "prune": false, "timeout": "10m", "interval": "10m", "dependsOn": ["infra"]}, "infra": {"path": "./infra", "wait": true, "force": false, "prune": true, "timeout": "10m", "interval": "10m"}}}}, "labels": {"env": "creating"}, "deletionProtection": false}, "changed": []}
25	2024-12-26 11:11:05.487734+00	key:019402a9-a763-7003-892f-29103ade63ad	admin	\N	1f71b97a-520f-4a9e-9f0c-46ec0725443d	cluster.create	default	019402a9-bb10-7499-b622-9f7d8bf27f1c	booting	019402a9-bb12-7500-b75e-a5940f883658	{"spec": {"name": "booting", "team": "default", "labels": {}, "selfManaged": {"tags": {}, "linux": {"adminUsername": "azureuser", "sshPublicKeys": ["ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAECAwQFBgcICQoLDA0ODxAREhMUFRYXGBkaGxwdHh8g"]}, "network": {"cidr": "10.0.0.0/16", "podCidr": "10.244.0.0/16", "subnets": {"nodes": {"cidr": "10.0.0.0/20", "type": "private"}}, "serviceCidr": "10.96.0.0/16"}, "location": "westeurope", "apiServer": {"allowedCidrs": ["203.0.113.0/24"], "loadBalancer": {"type": "public"}}, "nodePools": {"work": {"count": 2, "subnet": "nodes", "vmSize": "Standard_D4s_v5", "osDiskSizeGb": 128}}, "controlPlane": {"subnet": "nodes", "vmSize": "Standard_D4s_v5", "osDiskSizeGb": 128}, "resourceGroup": "booting", "subscriptionId": "11111111-1111-1111-1111-111111111111", "kubernetesVersion": "1.34.3"}, "deletionProtection": false}, "changed": []}
27	2024-12-26 11:11:06.999643+00	key:019402a9-a763-7003-892f-29103ade63ad	admin	\N	53c910ed-ad37-4dc0-9d4a-73d585f1a29b	cluster.create	default	019402a9-c0f8-7245-9976-a89f88e8989f	in-doubt	019402a9-c0fa-77fe-bc2f-e68442d22ca1	{"spec": {"aks": {"tags": {}, "network": {"plugin": "azure", "podCidr": "10.244.0.0/16", "pluginMode": "overlay", "serviceCidr": "10.0.0.0/16", "dnsServiceIp": "10.0.0.10"}, "location": "westeurope", "nodePools": {"system": {"mode": "system", "count": 3, "vmSize": "Standard_D4s_v5"}}, "resourceGroup": "in-doubt", "subscriptionId": "11111111-1111-1111-1111-111111111111"}, "name": "in-doubt", "team": "default", "labels": {}, "deletionProtection": false}, "changed": []}
23	2024-12-26 11:11:04.904785+00	key:019402a9-a763-7003-892f-29103ade63ad	admin	\N	460caa99-e00d-4a46-ad08-6adc6d8b64e5	cluster.delete	default	019402a9-a9af-75a1-b9ab-ad81a6ff3e2c	deleting	019402a9-b8cf-7054-87a3-8a3ce913e3f5	{"task": "delete", "canceled": []}
26	2024-12-26 11:11:06.51587+00	key:019402a9-a763-7003-892f-29103ade63ad	admin	\N	d71084d2-034f-4096-91e2-0092ffe6abdc	gitops.apply	default	019402a9-a969-7044-8f42-3242dacdc44d	external	019402a9-bf20-73f1-9dcb-5edbb7db32ed	{"path": "gitops.platform", "spec": {"git": {"ref": {"branch": "next"}, "url": "https://git.example.com/platform", "timeout": "10m", "httpsKey": "(set)", "interval": "10m", "httpsUser": "ci"}, "scope": "cluster", "locked": false, "backend": "native", "suspend": false, "namespace": "flux-system", "readyTimeout": "10m", "kustomizations": {"apps": {"path": "./apps", "wait": true, "force": false, "prune": false, "timeout": "10m", "interval": "10m", "dependsOn": ["infra"]}, "infra": {"path": "./infra", "wait": true, "force": false, "prune": true, "timeout": "10m", "interval": "10m"}}}, "changed": [["gitops", "platform", "git", "ref", "branch"]]}
\.


--
-- Data for Name: azure_budget; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.azure_budget (bucket, full_at, blocked_until) FROM stdin;
get /subscriptions/11111111-1111-1111-1111-111111111111/resourcegroups/stopped/providers/microsoft.containerservice/managedclusters/stopped	2024-12-26 11:11:02.882529+00	2024-12-26 11:11:01.195043+00
reads 11111111-1111-1111-1111-111111111111	2024-12-26 11:11:07.390862+00	2024-12-26 11:11:01.13793+00
get /subscriptions/11111111-1111-1111-1111-111111111111/resourcegroups/prod-1/providers/microsoft.containerservice/managedclusters/prod-1	2024-12-26 11:11:01.443979+00	2024-12-26 11:11:01.157096+00
put /subscriptions/11111111-1111-1111-1111-111111111111/resourcegroups/failed/providers/microsoft.containerservice/managedclusters/failed	2024-12-26 11:11:03.148961+00	2024-12-26 11:11:03.073961+00
put /subscriptions/11111111-1111-1111-1111-111111111111/resourcegroups/replacing/providers/microsoft.containerservice/managedclusters/replacing/agentpools/tmp9890f3d4	2024-12-26 11:11:04.640188+00	2024-12-26 11:11:04.565188+00
get /subscriptions/11111111-1111-1111-1111-111111111111/resourcegroups/upgrading/providers/microsoft.containerservice/managedclusters/upgrading	2024-12-26 11:11:04.222097+00	2024-12-26 11:11:01.158037+00
put /subscriptions/11111111-1111-1111-1111-111111111111/resourcegroups/staging-1/providers/microsoft.containerservice/managedclusters/staging-1	2024-12-26 11:11:01.558287+00	2024-12-26 11:11:01.483287+00
writes 22222222-2222-2222-2222-222222222222	2024-12-26 11:11:01.636797+00	2024-12-26 11:11:01.636672+00
get /subscriptions/11111111-1111-1111-1111-111111111111/resourcegroups/staging-1/providers/microsoft.containerservice/managedclusters/staging-1	2024-12-26 11:11:03.995634+00	2024-12-26 11:11:01.159929+00
status 11111111-1111-1111-1111-111111111111 westeurope	2024-12-26 11:11:07.027308+00	2024-12-26 11:11:02.871753+00
put /subscriptions/11111111-1111-1111-1111-111111111111/resourcegroups/deleting/providers/microsoft.containerservice/managedclusters/deleting	2024-12-26 11:11:01.614096+00	2024-12-26 11:11:01.539096+00
get /subscriptions/11111111-1111-1111-1111-111111111111/resourcegroups/payments/providers/microsoft.containerservice/managedclusters/private	2024-12-26 11:11:01.938535+00	2024-12-26 11:11:01.177685+00
put /subscriptions/11111111-1111-1111-1111-111111111111/resourcegroups/upgrading/providers/microsoft.containerservice/managedclusters/upgrading	2024-12-26 11:11:04.295011+00	2024-12-26 11:11:01.477193+00
get /subscriptions/11111111-1111-1111-1111-111111111111/resourcegroups/replacing/providers/microsoft.containerservice/managedclusters/replacing	2024-12-26 11:11:04.76253+00	2024-12-26 11:11:01.185302+00
put /subscriptions/11111111-1111-1111-1111-111111111111/resourcegroups/stopped/providers/microsoft.containerservice/managedclusters/stopped	2024-12-26 11:11:01.519848+00	2024-12-26 11:11:01.444848+00
put /subscriptions/11111111-1111-1111-1111-111111111111/resourcegroups/creating/providers/microsoft.containerservice/managedclusters/creating	2024-12-26 11:11:04.503801+00	2024-12-26 11:11:04.428801+00
get /subscriptions/11111111-1111-1111-1111-111111111111/resourcegroups/deleting/providers/microsoft.containerservice/managedclusters/deleting	2024-12-26 11:11:04.958269+00	2024-12-26 11:11:01.265833+00
reads 22222222-2222-2222-2222-222222222222	2024-12-26 11:11:01.647785+00	2024-12-26 11:11:01.328968+00
writes 11111111-1111-1111-1111-111111111111	2024-12-26 11:11:07.224671+00	2024-12-26 11:11:01.350298+00
put /subscriptions/11111111-1111-1111-1111-111111111111/resourcegroups/prod-1/providers/microsoft.containerservice/managedclusters/prod-1	2024-12-26 11:11:01.504376+00	2024-12-26 11:11:01.429376+00
put /subscriptions/11111111-1111-1111-1111-111111111111/resourcegroups/replacing/providers/microsoft.containerservice/managedclusters/replacing	2024-12-26 11:11:01.564865+00	2024-12-26 11:11:01.489865+00
list /subscriptions/11111111-1111-1111-1111-111111111111	2024-12-26 11:11:07.380636+00	2024-12-26 11:11:01.540813+00
put /subscriptions/11111111-1111-1111-1111-111111111111/resourcegroups/payments/providers/microsoft.containerservice/managedclusters/private	2024-12-26 11:11:02.011541+00	2024-12-26 11:11:01.936541+00
get /subscriptions/11111111-1111-1111-1111-111111111111/resourcegroups/failed/providers/microsoft.containerservice/managedclusters/failed	2024-12-26 11:11:03.885972+00	2024-12-26 11:11:03.049836+00
deletes 11111111-1111-1111-1111-111111111111	2024-12-26 11:11:04.956684+00	2024-12-26 11:11:04.760149+00
get /subscriptions/11111111-1111-1111-1111-111111111111/resourcegroups/in-doubt/providers/microsoft.containerservice/managedclusters/in-doubt	2024-12-26 11:11:07.229383+00	2024-12-26 11:11:07.038534+00
get /subscriptions/11111111-1111-1111-1111-111111111111/resourcegroups/adopted/providers/microsoft.containerservice/managedclusters/adopted	2024-12-26 11:11:01.270288+00	2024-12-26 11:11:01.139163+00
get /subscriptions/11111111-1111-1111-1111-111111111111/resourcegroups/creating/providers/microsoft.containerservice/managedclusters/creating	2024-12-26 11:11:04.430756+00	2024-12-26 11:11:04.35493+00
other 11111111-1111-1111-1111-111111111111	2024-12-26 11:11:07.08869+00	2024-12-26 11:11:01.209225+00
put /subscriptions/11111111-1111-1111-1111-111111111111/resourcegroups/in-doubt/providers/microsoft.containerservice/managedclusters/in-doubt	2024-12-26 11:11:07.299022+00	2024-12-26 11:11:07.224022+00
\.


--
-- Data for Name: azure_sweeps; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.azure_sweeps (subscription, due_at, pages) FROM stdin;
11111111-1111-1111-1111-111111111111	2024-12-26 11:11:15.367066+00	1
\.


--
-- Data for Name: azure_watches; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.azure_watches (resource_key, subscription, watcher, since, ripe_at, renewed_at, sighting, resource, seen_at) FROM stdin;
/subscriptions/11111111-1111-1111-1111-111111111111/resourcegroups/upgrading/providers/microsoft.containerservice/managedclusters/upgrading	11111111-1111-1111-1111-111111111111	019402a9-b5fd-73b8-be8f-84ad59bb5fa7	2024-12-26 11:11:04.236755+00	2024-12-26 11:11:04.236755+00	2024-12-26 11:11:07.373576+00	busy	\N	2024-12-26 11:11:07.360641+00
/subscriptions/11111111-1111-1111-1111-111111111111/resourcegroups/creating/providers/microsoft.containerservice/managedclusters/creating	11111111-1111-1111-1111-111111111111	019402a9-b689-718c-9180-690f8f2dd3ba	2024-12-26 11:11:04.446636+00	2024-12-26 11:11:04.566636+00	2024-12-26 11:11:07.38278+00	busy	\N	2024-12-26 11:11:07.360641+00
/subscriptions/11111111-1111-1111-1111-111111111111/resourcegroups/deleting/providers/microsoft.containerservice/managedclusters/deleting	11111111-1111-1111-1111-111111111111	019402a9-b8cf-7054-87a3-8a3ce913e3f5	2024-12-26 11:11:04.985898+00	2024-12-26 11:11:04.985898+00	2024-12-26 11:11:07.354451+00	busy	\N	2024-12-26 11:11:07.360641+00
/subscriptions/11111111-1111-1111-1111-111111111111/resourcegroups/replacing/providers/microsoft.containerservice/managedclusters/replacing	11111111-1111-1111-1111-111111111111	019402a9-b748-7043-a102-12380eb680cf	2024-12-26 11:11:04.781273+00	2024-12-26 11:11:04.781273+00	2024-12-26 11:11:07.354947+00	busy	\N	2024-12-26 11:11:07.360641+00
\.


--
-- Data for Name: cluster_sources; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.cluster_sources (id, name, spec, secrets, generation, due_at, listed_at, problem, warnings) FROM stdin;
019402a9-b113-7711-9ea7-b46ef2158c2d	gke	{"name": "gke", "team": "platform", "configConnector": {"selector": {}, "namespace": "config-control", "kubeconfig": "(set)"}}	[{"id": "019402a9-b113-7711-9ea7-b46f85289f4f", "path": ["configConnector", "kubeconfig"], "recipient": ""}]	1	2024-12-26 11:12:03.740181+00	2024-12-26 11:11:03.883992+00	\N	{}
\.


--
-- Data for Name: clusters; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.clusters (id, name, team, spec, secrets, generation, resource_key, owned, aks, observed, observed_at, gitops, self_managed, problem, visited_at, route_digest, expiry_noticed, expiry_acted, drift_noticed, idle_phase, created_at) FROM stdin;
019402a9-a947-706b-a603-2afdac0569c6	upgrading	default	{"aks": {"tags": {"queued": "behind"}, "network": {"plugin": "azure", "podCidr": "10.244.0.0/16", "pluginMode": "overlay", "serviceCidr": "10.0.0.0/16", "dnsServiceIp": "10.0.0.10"}, "location": "westeurope", "nodePools": {"system": {"mode": "system", "count": 3, "vmSize": "Standard_D4s_v5"}}, "resourceGroup": "upgrading", "subscriptionId": "11111111-1111-1111-1111-111111111111", "kubernetesVersion": "1.35"}, "name": "upgrading", "team": "default", "labels": {}, "deletionProtection": false}	[]	4	/subscriptions/11111111-1111-1111-1111-111111111111/resourcegroups/upgrading/providers/microsoft.containerservice/managedclusters/upgrading	t	{"made": [], "retired": [], "interrupted": {}}	{"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourcegroups/upgrading/providers/Microsoft.ContainerService/managedClusters/upgrading", "sku": {"name": "Base", "tier": "Free"}, "eTag": "023ce12b-1b98-4f53-a4ee-75122b78a8ca", "kind": "Base", "name": "upgrading", "tags": {"fleetyard-cluster-id": "019402a9-a947-706b-a603-2afdac0569c6"}, "type": "Microsoft.ContainerService/ManagedClusters", "identity": {"type": "SystemAssigned", "tenantId": "00000000-0000-0000-0000-000000000000", "principalId": "d83ac606-e010-4142-b38b-0f1ba46577fc"}, "location": "westeurope", "properties": {"fqdn": "upgrading-8a3cea23.hcp.westeurope.azmk8s.invalid", "dnsPrefix": "upgrading", "enableRBAC": true, "powerState": {"code": "Running"}, "resourceUID": "7f254697b4ff05bc1b315e62", "supportPlan": "KubernetesOfficial", "maxAgentPools": 100, "networkProfile": {"podCidr": "10.244.0.0/16", "serviceCidr": "10.0.0.0/16", "dnsServiceIP": "10.0.0.10", "outboundType": "loadBalancer", "networkPlugin": "azure", "networkPolicy": "none", "loadBalancerSku": "standard", "networkDataplane": "azure", "networkPluginMode": "overlay"}, "securityProfile": {}, "agentPoolProfiles": [{"eTag": "ee261d51-9cfe-4150-a900-545b48d23bf5", "mode": "System", "name": "system", "type": "VirtualMachineScaleSets", "count": 3, "osSKU": "Ubuntu", "osType": "Linux", "vmSize": "Standard_D4s_v5", "maxPods": 30, "osDiskType": "Managed", "powerState": {"code": "Running"}, "osDiskSizeGB": 128, "scaleDownMode": "Delete", "upgradeSettings": {"maxSurge": "10%", "maxUnavailable": "0"}, "nodeImageVersion": "AKSUbuntu-2204gen2containerd-202601.07.0", "enableAutoScaling": false, "provisioningState": "Succeeded", "orchestratorVersion": "1.33", "currentOrchestratorVersion": "1.33.5"}], "kubernetesVersion": "1.34.2", "nodeResourceGroup": "MC_upgrading_upgrading_westeurope", "oidcIssuerProfile": {"enabled": false}, "provisioningState": "Upgrading", "autoUpgradeProfile": {"nodeOSUpgradeChannel": "NodeImage"}, "servicePrincipalProfile": {"clientId": "msi"}, "currentKubernetesVersion": "1.33.5"}}	2024-12-26 11:11:04.237546+00	{}	{}	\N	2024-12-26 11:11:00.929662+00	\N	\N	\N	[]	ready	2024-12-26 11:11:00.929662+00
eba47e9c-2059-8fcb-9d3a-cbdd1a03a26e	found.gke	platform	{"name": "found.gke", "team": "platform", "labels": {"cloud": "google"}, "discovered": {"name": "found", "source": "gke", "namespace": "config-control"}, "deletionProtection": false}	[]	1	\N	t	{}	\N	2024-12-26 11:11:03.014503+00	{}	{}	{"code": "CaCertificateMissing", "hint": "Check the ContainerCluster's status in the management cluster; Config Connector fills this in once the cluster exists.", "step": null, "message": "The ContainerCluster has no masterAuth.clusterCaCertificate, in status.observedState or in spec.", "azureRequestId": null}	2024-12-26 11:11:02.964864+00	35aeeb52-20d9-812b-be3b-7d38e4f07818	\N	\N	[]	failed	2024-12-26 11:11:02.964864+00
019402a9-c0f8-7245-9976-a89f88e8989f	in-doubt	default	{"aks": {"tags": {}, "network": {"plugin": "azure", "podCidr": "10.244.0.0/16", "pluginMode": "overlay", "serviceCidr": "10.0.0.0/16", "dnsServiceIp": "10.0.0.10"}, "location": "westeurope", "nodePools": {"system": {"mode": "system", "count": 3, "vmSize": "Standard_D4s_v5"}}, "resourceGroup": "in-doubt", "subscriptionId": "11111111-1111-1111-1111-111111111111"}, "name": "in-doubt", "team": "default", "labels": {}, "deletionProtection": false}	[]	1	/subscriptions/11111111-1111-1111-1111-111111111111/resourcegroups/in-doubt/providers/microsoft.containerservice/managedclusters/in-doubt	t	{}	\N	\N	{}	{}	\N	2024-12-26 11:11:06.999643+00	\N	\N	\N	[]	failed	2024-12-26 11:11:06.999643+00
019402a9-a9af-75a1-b9ab-ad81a6ff3e2c	deleting	default	{"aks": {"tags": {}, "network": {"plugin": "azure", "podCidr": "10.244.0.0/16", "pluginMode": "overlay", "serviceCidr": "10.0.0.0/16", "dnsServiceIp": "10.0.0.10"}, "location": "westeurope", "nodePools": {"system": {"mode": "system", "count": 3, "vmSize": "Standard_D4s_v5"}}, "resourceGroup": "deleting", "subscriptionId": "11111111-1111-1111-1111-111111111111", "kubernetesVersion": "1.33"}, "name": "deleting", "team": "default", "labels": {}, "deletionProtection": false}	[]	2	/subscriptions/11111111-1111-1111-1111-111111111111/resourcegroups/deleting/providers/microsoft.containerservice/managedclusters/deleting	t	{}	{"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourcegroups/deleting/providers/Microsoft.ContainerService/managedClusters/deleting", "sku": {"name": "Base", "tier": "Free"}, "eTag": "db726281-858f-41ca-8b7b-147dbcbc9759", "kind": "Base", "name": "deleting", "tags": {"fleetyard-cluster-id": "019402a9-a9af-75a1-b9ab-ad81a6ff3e2c"}, "type": "Microsoft.ContainerService/ManagedClusters", "identity": {"type": "SystemAssigned", "tenantId": "00000000-0000-0000-0000-000000000000", "principalId": "23d0ed54-7c04-48dd-bdbe-8648fee5f4c4"}, "location": "westeurope", "properties": {"fqdn": "deleting-c7a6a65a.hcp.westeurope.azmk8s.invalid", "dnsPrefix": "deleting", "enableRBAC": true, "powerState": {"code": "Running"}, "resourceUID": "abf2493ebbab99442879b3ab", "supportPlan": "KubernetesOfficial", "maxAgentPools": 100, "networkProfile": {"podCidr": "10.244.0.0/16", "serviceCidr": "10.0.0.0/16", "dnsServiceIP": "10.0.0.10", "outboundType": "loadBalancer", "networkPlugin": "azure", "networkPolicy": "none", "loadBalancerSku": "standard", "networkDataplane": "azure", "networkPluginMode": "overlay"}, "securityProfile": {}, "agentPoolProfiles": [{"eTag": "a31c0d1b-5e3b-4214-b7d9-70a40f2df985", "mode": "System", "name": "system", "type": "VirtualMachineScaleSets", "count": 3, "osSKU": "Ubuntu", "osType": "Linux", "vmSize": "Standard_D4s_v5", "maxPods": 30, "osDiskType": "Managed", "powerState": {"code": "Running"}, "osDiskSizeGB": 128, "scaleDownMode": "Delete", "upgradeSettings": {"maxSurge": "10%", "maxUnavailable": "0"}, "nodeImageVersion": "AKSUbuntu-2204gen2containerd-202601.07.0", "enableAutoScaling": false, "provisioningState": "Succeeded", "orchestratorVersion": "1.33", "currentOrchestratorVersion": "1.33.5"}], "kubernetesVersion": "1.33", "nodeResourceGroup": "MC_deleting_deleting_westeurope", "oidcIssuerProfile": {"enabled": false}, "provisioningState": "Succeeded", "autoUpgradeProfile": {"nodeOSUpgradeChannel": "NodeImage"}, "servicePrincipalProfile": {"clientId": "msi"}, "currentKubernetesVersion": "1.33.5"}}	2024-12-26 11:11:04.965047+00	{}	{}	\N	2024-12-26 11:11:00.972617+00	\N	\N	\N	[]	ready	2024-12-26 11:11:00.972617+00
019402a9-a93b-76ca-b5c8-67895b435bcf	adopted	default	{"aks": {"tags": {}, "network": {"plugin": "azure", "podCidr": "10.244.0.0/16", "pluginMode": "overlay", "serviceCidr": "10.0.0.0/16", "dnsServiceIp": "10.0.0.10"}, "location": "westeurope", "dnsPrefix": "theirs", "nodePools": {"main": {"mode": "system", "count": 2, "osSku": "ubuntu", "vmSize": "Standard_D4s_v5", "maxPods": 30, "maxSurge": "10%", "osDiskSizeGb": 128}}, "resourceGroup": "adopted", "subscriptionId": "11111111-1111-1111-1111-111111111111", "kubernetesVersion": "1.33"}, "name": "adopted", "team": "default", "labels": {}, "deletionProtection": false}	[]	2	/subscriptions/11111111-1111-1111-1111-111111111111/resourcegroups/adopted/providers/microsoft.containerservice/managedclusters/adopted	t	{"made": [], "retired": [], "interrupted": {}}	{"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourcegroups/adopted/providers/Microsoft.ContainerService/managedClusters/adopted", "sku": {"name": "Base", "tier": "Free"}, "eTag": "e506b9d1-277c-4478-bd7e-4c3dde725ef9", "kind": "Base", "name": "adopted", "type": "Microsoft.ContainerService/ManagedClusters", "identity": {"type": "SystemAssigned", "tenantId": "00000000-0000-0000-0000-000000000000", "principalId": "bb95bd8c-37cd-4e5c-8051-246df78d472c"}, "location": "westeurope", "properties": {"fqdn": "theirs-d7a889ea.hcp.westeurope.azmk8s.invalid", "dnsPrefix": "theirs", "enableRBAC": true, "powerState": {"code": "Running"}, "resourceUID": "231345e1b4f5a8ab09e2ec5c", "supportPlan": "KubernetesOfficial", "maxAgentPools": 100, "networkProfile": {"podCidr": "10.244.0.0/16", "serviceCidr": "10.0.0.0/16", "dnsServiceIP": "10.0.0.10", "outboundType": "loadBalancer", "networkPlugin": "azure", "networkPolicy": "none", "loadBalancerSku": "standard", "networkDataplane": "azure", "networkPluginMode": "overlay"}, "securityProfile": {}, "agentPoolProfiles": [{"eTag": "74cffe62-2dbc-41bf-881e-9274b7eef158", "mode": "System", "name": "main", "type": "VirtualMachineScaleSets", "count": 2, "osSKU": "Ubuntu", "osType": "Linux", "vmSize": "Standard_D4s_v5", "maxPods": 30, "osDiskType": "Managed", "powerState": {"code": "Running"}, "osDiskSizeGB": 128, "scaleDownMode": "Delete", "upgradeSettings": {"maxSurge": "10%", "maxUnavailable": "0"}, "nodeImageVersion": "AKSUbuntu-2204gen2containerd-202601.07.0", "provisioningState": "Succeeded", "orchestratorVersion": "1.33", "currentOrchestratorVersion": "1.33.5"}], "kubernetesVersion": "1.33", "nodeResourceGroup": "MC_adopted_adopted_westeurope", "oidcIssuerProfile": {"enabled": false}, "provisioningState": "Succeeded", "autoUpgradeProfile": {"nodeOSUpgradeChannel": "NodeImage"}, "servicePrincipalProfile": {"clientId": "msi"}, "currentKubernetesVersion": "1.33.5"}}	2024-12-26 11:11:01.293789+00	{}	{}	\N	2024-12-26 11:11:00.923172+00	\N	\N	\N	[]	ready	2024-12-26 11:11:00.923172+00
019402a9-a966-771a-9010-459e9b5ef31f	replacing	default	{"aks": {"tags": {}, "network": {"plugin": "azure", "podCidr": "10.244.0.0/16", "pluginMode": "overlay", "serviceCidr": "10.0.0.0/16", "dnsServiceIp": "10.0.0.10"}, "location": "westeurope", "nodePools": {"system": {"mode": "system", "count": 3, "vmSize": "Standard_D8s_v5"}}, "resourceGroup": "replacing", "subscriptionId": "11111111-1111-1111-1111-111111111111", "kubernetesVersion": "1.33"}, "name": "replacing", "team": "default", "labels": {}, "deletionProtection": false}	[]	3	/subscriptions/11111111-1111-1111-1111-111111111111/resourcegroups/replacing/providers/microsoft.containerservice/managedclusters/replacing	t	{"made": [], "retired": [], "interrupted": {}}	{"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourcegroups/replacing/providers/Microsoft.ContainerService/managedClusters/replacing", "sku": {"name": "Base", "tier": "Free"}, "eTag": "785c0b2c-d273-4d63-aaf5-571684719696", "kind": "Base", "name": "replacing", "tags": {"fleetyard-cluster-id": "019402a9-a966-771a-9010-459e9b5ef31f"}, "type": "Microsoft.ContainerService/ManagedClusters", "identity": {"type": "SystemAssigned", "tenantId": "00000000-0000-0000-0000-000000000000", "principalId": "14f2cd19-ab34-4125-8b2d-420fb0fb1b60"}, "location": "westeurope", "properties": {"fqdn": "replacing-b9775a95.hcp.westeurope.azmk8s.invalid", "dnsPrefix": "replacing", "enableRBAC": true, "powerState": {"code": "Running"}, "resourceUID": "42ca439fbd02b998fd2b8269", "supportPlan": "KubernetesOfficial", "maxAgentPools": 100, "networkProfile": {"podCidr": "10.244.0.0/16", "serviceCidr": "10.0.0.0/16", "dnsServiceIP": "10.0.0.10", "outboundType": "loadBalancer", "networkPlugin": "azure", "networkPolicy": "none", "loadBalancerSku": "standard", "networkDataplane": "azure", "networkPluginMode": "overlay"}, "securityProfile": {}, "agentPoolProfiles": [{"eTag": "2bad54a9-b649-40b1-873a-eee9263416c7", "mode": "System", "name": "system", "type": "VirtualMachineScaleSets", "count": 3, "osSKU": "Ubuntu", "osType": "Linux", "vmSize": "Standard_D4s_v5", "maxPods": 30, "osDiskType": "Managed", "powerState": {"code": "Running"}, "osDiskSizeGB": 128, "scaleDownMode": "Delete", "upgradeSettings": {"maxSurge": "10%", "maxUnavailable": "0"}, "nodeImageVersion": "AKSUbuntu-2204gen2containerd-202601.07.0", "enableAutoScaling": false, "provisioningState": "Succeeded", "orchestratorVersion": "1.33", "currentOrchestratorVersion": "1.33.5"}, {"eTag": "be0d3525-4d1b-44d3-a7ec-c2ba462b97d3", "mode": "System", "name": "tmp9890f3d4", "type": "VirtualMachineScaleSets", "count": 3, "osSKU": "Ubuntu", "osType": "Linux", "vmSize": "Standard_D8s_v5", "maxPods": 30, "osDiskType": "Managed", "powerState": {"code": "Running"}, "osDiskSizeGB": 128, "scaleDownMode": "Delete", "upgradeSettings": {"maxSurge": "10%", "maxUnavailable": "0"}, "nodeImageVersion": "AKSUbuntu-2204gen2containerd-202601.07.0", "enableAutoScaling": false, "provisioningState": "Succeeded", "orchestratorVersion": "1.33.5", "currentOrchestratorVersion": "1.33.5"}], "kubernetesVersion": "1.33", "nodeResourceGroup": "MC_replacing_replacing_westeurope", "oidcIssuerProfile": {"enabled": false}, "provisioningState": "Succeeded", "autoUpgradeProfile": {"nodeOSUpgradeChannel": "NodeImage"}, "servicePrincipalProfile": {"clientId": "msi"}, "currentKubernetesVersion": "1.33.5"}}	2024-12-26 11:11:04.768762+00	{}	{}	\N	2024-12-26 11:11:00.963631+00	\N	\N	\N	[]	ready	2024-12-26 11:11:00.963631+00
019402a9-a972-7733-b6cd-9ff4eeb0adb2	arc	default	{"name": "arc", "team": "default", "gitops": {"platform": {"git": {"ref": {"branch": "main"}, "url": "https://git.example.com/platform", "timeout": "10m", "httpsKey": "(set)", "interval": "10m", "httpsUser": "ci"}, "scope": "cluster", "locked": false, "backend": "azure", "suspend": false, "namespace": "flux-system", "readyTimeout": "10m", "kustomizations": {"apps": {"path": "./apps", "wait": true, "force": false, "prune": false, "timeout": "10m", "interval": "10m", "dependsOn": ["infra"]}, "infra": {"path": "./infra", "wait": true, "force": false, "prune": true, "timeout": "10m", "interval": "10m"}}}}, "labels": {}, "external": {"arcResourceId": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/arc/providers/Microsoft.Kubernetes/connectedClusters/arc"}, "deletionProtection": false}	[{"id": "019402a9-a972-7733-b6cd-9ff587c27d39", "path": ["gitops", "platform", "git", "httpsKey"], "recipient": "https://git.example.com"}]	1	/subscriptions/11111111-1111-1111-1111-111111111111/resourcegroups/arc/providers/microsoft.kubernetes/connectedclusters/arc	t	{"made": [], "retired": [], "interrupted": {}}	{"kubernetesVersion": "1.33.5"}	2024-12-26 11:11:01.31026+00	{"platform": {"seen": {"shape": {"git": {"ref": {"branch": "main"}, "url": "https://git.example.com/platform", "timeout": "10m", "interval": "10m", "httpsUser": "ci"}, "suspend": false, "kustomizations": {"apps": {"path": "./apps", "wait": true, "force": false, "prune": false, "timeout": "10m", "interval": "10m", "dependsOn": ["infra"]}, "infra": {"path": "./infra", "wait": true, "force": false, "prune": true, "timeout": "10m", "interval": "10m"}}}, "broken": false, "status": {"source": {"message": "stored artifact for revision main@sha1:6d968def264a4fa8d5d9b4419114983f35cca7e6", "revision": "main@sha1:6d968def264a4fa8d5d9b4419114983f35cca7e6", "compliance": "compliant"}, "message": null, "revision": "main@sha1:6d968def264a4fa8d5d9b4419114983f35cca7e6", "publicKey": null, "compliance": "compliant", "observedAt": "2024-12-26T11:11:01.771Z", "kustomizations": {"apps": {"message": "Applied revision: main@sha1:6d968def264a4fa8d5d9b4419114983f35cca7e6", "revision": "main@sha1:6d968def264a4fa8d5d9b4419114983f35cca7e6", "compliance": "compliant"}, "infra": {"message": "Applied revision: main@sha1:6d968def264a4fa8d5d9b4419114983f35cca7e6", "revision": "main@sha1:6d968def264a4fa8d5d9b4419114983f35cca7e6", "compliance": "compliant"}}}}, "scope": "cluster", "locked": false, "backend": "azure", "secrets": [{"id": "019402a9-a972-7733-b6cd-9ff587c27d39", "path": ["gitops", "platform", "git", "httpsKey"], "recipient": "https://git.example.com"}], "namespace": "flux-system", "syncRequest": null, "kustomizations": ["apps", "infra"]}}	{}	\N	2024-12-26 11:11:00.973447+00	\N	\N	\N	[]	ready	2024-12-26 11:11:00.973447+00
019402a9-a93f-7608-b417-97305089f23f	prod-1	default	{"aks": {"tags": {}, "network": {"plugin": "azure", "podCidr": "10.244.0.0/16", "pluginMode": "overlay", "serviceCidr": "10.0.0.0/16", "dnsServiceIp": "10.0.0.10"}, "location": "westeurope", "nodePools": {"system": {"mode": "system", "count": 3, "vmSize": "Standard_D4s_v5"}}, "resourceGroup": "prod-1", "subscriptionId": "11111111-1111-1111-1111-111111111111", "kubernetesVersion": "1.33"}, "name": "prod-1", "team": "default", "gitops": {"platform": {"git": {"ref": {"branch": "main"}, "url": "https://git.example.com/prod-1", "timeout": "10m", "interval": "10m"}, "scope": "cluster", "locked": false, "backend": "azure", "suspend": false, "namespace": "flux-system", "readyTimeout": "10m", "kustomizations": {"apps": {"path": "./apps", "wait": true, "force": false, "prune": false, "timeout": "10m", "interval": "10m", "dependsOn": ["infra"]}, "infra": {"path": "./infra", "wait": true, "force": false, "prune": true, "timeout": "10m", "interval": "10m"}}}}, "labels": {"env": "prod"}, "deletionProtection": false}	[]	2	/subscriptions/11111111-1111-1111-1111-111111111111/resourcegroups/prod-1/providers/microsoft.containerservice/managedclusters/prod-1	t	{}	{"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourcegroups/prod-1/providers/Microsoft.ContainerService/managedClusters/prod-1", "sku": {"name": "Base", "tier": "Free"}, "eTag": "1f533258-b2ab-4e54-9f59-93ad5b826587", "kind": "Base", "name": "prod-1", "tags": {"fleetyard-cluster-id": "019402a9-a93f-7608-b417-97305089f23f"}, "type": "Microsoft.ContainerService/ManagedClusters", "identity": {"type": "SystemAssigned", "tenantId": "00000000-0000-0000-0000-000000000000", "principalId": "d0a653f9-ae7b-42c7-821b-7097e47b2a5f"}, "location": "westeurope", "properties": {"fqdn": "prod-1-99aa2338.hcp.westeurope.azmk8s.invalid", "dnsPrefix": "prod-1", "enableRBAC": true, "powerState": {"code": "Running"}, "resourceUID": "bf604718bf349d5946ce73bd", "supportPlan": "KubernetesOfficial", "maxAgentPools": 100, "networkProfile": {"podCidr": "10.244.0.0/16", "serviceCidr": "10.0.0.0/16", "dnsServiceIP": "10.0.0.10", "outboundType": "loadBalancer", "networkPlugin": "azure", "networkPolicy": "none", "loadBalancerSku": "standard", "networkDataplane": "azure", "networkPluginMode": "overlay"}, "securityProfile": {}, "agentPoolProfiles": [{"eTag": "b96d228e-9bdc-42f1-98c5-ceda2ca7942f", "mode": "System", "name": "system", "type": "VirtualMachineScaleSets", "count": 3, "osSKU": "Ubuntu", "osType": "Linux", "vmSize": "Standard_D4s_v5", "maxPods": 30, "osDiskType": "Managed", "powerState": {"code": "Running"}, "osDiskSizeGB": 128, "scaleDownMode": "Delete", "upgradeSettings": {"maxSurge": "10%", "maxUnavailable": "0"}, "nodeImageVersion": "AKSUbuntu-2204gen2containerd-202601.07.0", "enableAutoScaling": false, "provisioningState": "Succeeded", "orchestratorVersion": "1.33", "currentOrchestratorVersion": "1.33.5"}], "kubernetesVersion": "1.33", "nodeResourceGroup": "MC_prod-1_prod-1_westeurope", "oidcIssuerProfile": {"enabled": false}, "provisioningState": "Succeeded", "autoUpgradeProfile": {"nodeOSUpgradeChannel": "NodeImage"}, "servicePrincipalProfile": {"clientId": "msi"}, "currentKubernetesVersion": "1.33.5"}}	2024-12-26 11:11:01.866+00	{"platform": {"seen": {"shape": {"git": {"ref": {"branch": "main"}, "url": "https://git.example.com/prod-1", "timeout": "10m", "interval": "10m"}, "suspend": false, "kustomizations": {"apps": {"path": "./apps", "wait": true, "force": false, "prune": false, "timeout": "10m", "interval": "10m", "dependsOn": ["infra"]}, "infra": {"path": "./infra", "wait": true, "force": false, "prune": true, "timeout": "10m", "interval": "10m"}}}, "broken": false, "status": {"source": {"message": "stored artifact for revision main@sha1:dfba15e01652b356d368d19d27f26b358e9b8381", "revision": "main@sha1:dfba15e01652b356d368d19d27f26b358e9b8381", "compliance": "compliant"}, "message": null, "revision": "main@sha1:dfba15e01652b356d368d19d27f26b358e9b8381", "publicKey": null, "compliance": "compliant", "observedAt": "2024-12-26T11:11:02.171Z", "kustomizations": {"apps": {"message": "Applied revision: main@sha1:dfba15e01652b356d368d19d27f26b358e9b8381", "revision": "main@sha1:dfba15e01652b356d368d19d27f26b358e9b8381", "compliance": "compliant"}, "infra": {"message": "Applied revision: main@sha1:dfba15e01652b356d368d19d27f26b358e9b8381", "revision": "main@sha1:dfba15e01652b356d368d19d27f26b358e9b8381", "compliance": "compliant"}}}}, "scope": "cluster", "locked": false, "backend": "azure", "secrets": [], "namespace": "flux-system", "syncRequest": null, "kustomizations": ["apps", "infra"]}}	{}	\N	2024-12-26 11:11:00.926239+00	\N	\N	\N	[]	ready	2024-12-26 11:11:00.926239+00
019402a9-b685-7597-a57a-b3aae67b9fae	creating	default	{"aks": {"tags": {}, "network": {"plugin": "azure", "podCidr": "10.244.0.0/16", "pluginMode": "overlay", "serviceCidr": "10.0.0.0/16", "dnsServiceIp": "10.0.0.10"}, "location": "westeurope", "nodePools": {"system": {"mode": "system", "count": 3, "vmSize": "Standard_D4s_v5"}}, "resourceGroup": "creating", "subscriptionId": "11111111-1111-1111-1111-111111111111"}, "name": "creating", "team": "default", "gitops": {"platform": {"git": {"ref": {"branch": "main"}, "url": "https://git.example.com/creating", "timeout": "10m", "interval": "10m"}, "scope": "cluster", "locked": false, "backend": "azure", "suspend": false, "namespace": "flux-system", "readyTimeout": "10m", "kustomizations": {"apps": {"path": "./apps", "wait": true, "force": false, "prune": false, "timeout": "10m", "interval": "10m", "dependsOn": ["infra"]}, "infra": {"path": "./infra", "wait": true, "force": false, "prune": true, "timeout": "10m", "interval": "10m"}}}}, "labels": {"env": "creating"}, "deletionProtection": false}	[]	1	/subscriptions/11111111-1111-1111-1111-111111111111/resourcegroups/creating/providers/microsoft.containerservice/managedclusters/creating	t	{}	{"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourcegroups/creating/providers/Microsoft.ContainerService/managedClusters/creating", "sku": {"name": "Base", "tier": "Free"}, "eTag": "d8ee7432-6539-428a-a279-86258c40df64", "kind": "Base", "name": "creating", "tags": {"fleetyard-cluster-id": "019402a9-b685-7597-a57a-b3aae67b9fae"}, "type": "Microsoft.ContainerService/ManagedClusters", "identity": {"type": "SystemAssigned", "tenantId": "00000000-0000-0000-0000-000000000000", "principalId": "04441616-43fd-4738-8f8f-38ba61e9bbbe"}, "location": "westeurope", "properties": {"fqdn": "creating-50b9af51.hcp.westeurope.azmk8s.invalid", "dnsPrefix": "creating", "enableRBAC": true, "powerState": {"code": "Running"}, "resourceUID": "28df476c892d9f36fbeee974", "supportPlan": "KubernetesOfficial", "maxAgentPools": 100, "networkProfile": {"podCidr": "10.244.0.0/16", "serviceCidr": "10.0.0.0/16", "dnsServiceIP": "10.0.0.10", "outboundType": "loadBalancer", "networkPlugin": "azure", "networkPolicy": "none", "loadBalancerSku": "standard", "networkDataplane": "azure", "networkPluginMode": "overlay"}, "securityProfile": {}, "agentPoolProfiles": [{"eTag": "4ebc47d6-2a79-4369-b6c1-7e2562b40c77", "mode": "System", "name": "system", "type": "VirtualMachineScaleSets", "count": 3, "osSKU": "Ubuntu", "osType": "Linux", "vmSize": "Standard_D4s_v5", "maxPods": 30, "osDiskType": "Managed", "powerState": {"code": "Running"}, "osDiskSizeGB": 128, "scaleDownMode": "Delete", "upgradeSettings": {"maxSurge": "10%", "maxUnavailable": "0"}, "nodeImageVersion": "AKSUbuntu-2204gen2containerd-202601.07.0", "enableAutoScaling": false, "provisioningState": "Creating", "orchestratorVersion": "1.33", "currentOrchestratorVersion": "1.33.5"}], "kubernetesVersion": "1.33", "nodeResourceGroup": "MC_creating_creating_westeurope", "oidcIssuerProfile": {"enabled": false}, "provisioningState": "Creating", "autoUpgradeProfile": {"nodeOSUpgradeChannel": "NodeImage"}, "servicePrincipalProfile": {"clientId": "msi"}, "currentKubernetesVersion": "1.33.5"}}	2024-12-26 11:11:04.448184+00	{}	{}	\N	2024-12-26 11:11:04.323722+00	\N	\N	\N	[]	failed	2024-12-26 11:11:04.323722+00
019402a9-a959-71d9-a549-3ada9809959f	staging-1	default	{"aks": {"tags": {}, "network": {"plugin": "azure", "podCidr": "10.244.0.0/16", "pluginMode": "overlay", "serviceCidr": "10.0.0.0/16", "dnsServiceIp": "10.0.0.10"}, "location": "westeurope", "nodePools": {"system": {"mode": "system", "count": 3, "vmSize": "Standard_D4s_v5"}}, "resourceGroup": "staging-1", "subscriptionId": "11111111-1111-1111-1111-111111111111", "kubernetesVersion": "1.33"}, "name": "staging-1", "team": "default", "gitops": {"platform": {"git": {"ref": {"branch": "main"}, "url": "https://git.example.com/staging-1", "timeout": "10m", "httpsKey": "(set)", "interval": "10m", "httpsUser": "ci"}, "scope": "cluster", "locked": false, "backend": "azure", "suspend": false, "namespace": "flux-system", "readyTimeout": "10m", "kustomizations": {"apps": {"path": "./apps", "wait": true, "force": false, "prune": false, "timeout": "10m", "interval": "10m", "dependsOn": ["infra"]}, "infra": {"path": "./infra", "wait": true, "force": false, "prune": true, "timeout": "10m", "interval": "10m"}}}}, "labels": {"env": "staging"}, "deletionProtection": false}	[{"id": "019402a9-b527-7397-b567-6d71ce1dcd4b", "path": ["gitops", "platform", "git", "httpsKey"], "recipient": "https://git.example.com"}]	3	/subscriptions/11111111-1111-1111-1111-111111111111/resourcegroups/staging-1/providers/microsoft.containerservice/managedclusters/staging-1	t	{"made": [], "retired": [], "interrupted": {}}	{"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourcegroups/staging-1/providers/Microsoft.ContainerService/managedClusters/staging-1", "sku": {"name": "Base", "tier": "Free"}, "eTag": "01a11a61-a5f2-4161-b543-963c5d07403c", "kind": "Base", "name": "staging-1", "tags": {"fleetyard-cluster-id": "019402a9-a959-71d9-a549-3ada9809959f"}, "type": "Microsoft.ContainerService/ManagedClusters", "identity": {"type": "SystemAssigned", "tenantId": "00000000-0000-0000-0000-000000000000", "principalId": "b464d388-47a5-4662-8773-f39bed84fce8"}, "location": "westeurope", "properties": {"fqdn": "staging-1-1a039585.hcp.westeurope.azmk8s.invalid", "dnsPrefix": "staging-1", "enableRBAC": true, "powerState": {"code": "Running"}, "resourceUID": "0cc84793b2f8588e9684590e", "supportPlan": "KubernetesOfficial", "maxAgentPools": 100, "networkProfile": {"podCidr": "10.244.0.0/16", "serviceCidr": "10.0.0.0/16", "dnsServiceIP": "10.0.0.10", "outboundType": "loadBalancer", "networkPlugin": "azure", "networkPolicy": "none", "loadBalancerSku": "standard", "networkDataplane": "azure", "networkPluginMode": "overlay"}, "securityProfile": {}, "agentPoolProfiles": [{"eTag": "dc3fd810-6041-49d4-8f23-95b35e58229b", "mode": "System", "name": "system", "type": "VirtualMachineScaleSets", "count": 3, "osSKU": "Ubuntu", "osType": "Linux", "vmSize": "Standard_D4s_v5", "maxPods": 30, "osDiskType": "Managed", "powerState": {"code": "Running"}, "osDiskSizeGB": 128, "scaleDownMode": "Delete", "upgradeSettings": {"maxSurge": "10%", "maxUnavailable": "0"}, "nodeImageVersion": "AKSUbuntu-2204gen2containerd-202601.07.0", "enableAutoScaling": false, "provisioningState": "Succeeded", "orchestratorVersion": "1.33", "currentOrchestratorVersion": "1.33.5"}], "kubernetesVersion": "1.33", "nodeResourceGroup": "MC_staging-1_staging-1_westeurope", "oidcIssuerProfile": {"enabled": false}, "provisioningState": "Succeeded", "autoUpgradeProfile": {"nodeOSUpgradeChannel": "NodeImage"}, "servicePrincipalProfile": {"clientId": "msi"}, "currentKubernetesVersion": "1.33.5"}}	2024-12-26 11:11:04.002822+00	{"platform": {"seen": {"shape": {"git": {"ref": {"branch": "main"}, "url": "https://git.example.com/staging-1", "timeout": "10m", "interval": "10m", "httpsUser": "ci"}, "suspend": false, "kustomizations": {"apps": {"path": "./apps", "wait": true, "force": false, "prune": false, "timeout": "10m", "interval": "10m", "dependsOn": ["infra"]}, "infra": {"path": "./infra", "wait": true, "force": false, "prune": true, "timeout": "10m", "interval": "10m"}}}, "broken": false, "status": {"source": {"message": "stored artifact for revision main@sha1:84ed4cd7a2e1f39025b0ca6f1aadfb7a32381552", "revision": "main@sha1:84ed4cd7a2e1f39025b0ca6f1aadfb7a32381552", "compliance": "compliant"}, "message": null, "revision": "main@sha1:84ed4cd7a2e1f39025b0ca6f1aadfb7a32381552", "publicKey": null, "compliance": "compliant", "observedAt": "2024-12-26T11:11:04.108Z", "kustomizations": {"apps": {"message": "Applied revision: main@sha1:84ed4cd7a2e1f39025b0ca6f1aadfb7a32381552", "revision": "main@sha1:84ed4cd7a2e1f39025b0ca6f1aadfb7a32381552", "compliance": "compliant"}, "infra": {"message": "Applied revision: main@sha1:84ed4cd7a2e1f39025b0ca6f1aadfb7a32381552", "revision": "main@sha1:84ed4cd7a2e1f39025b0ca6f1aadfb7a32381552", "compliance": "compliant"}}}}, "scope": "cluster", "locked": false, "backend": "azure", "secrets": [{"id": "019402a9-b527-7397-b567-6d71ce1dcd4b", "path": ["gitops", "platform", "git", "httpsKey"], "recipient": "https://git.example.com"}], "namespace": "flux-system", "syncRequest": null, "kustomizations": ["apps", "infra"]}}	{}	\N	2024-12-26 11:11:00.952141+00	\N	\N	\N	[]	ready	2024-12-26 11:11:00.952141+00
019402a9-a947-706b-a603-2afebfc40ebe	stopped	default	{"aks": {"tags": {}, "network": {"plugin": "azure", "podCidr": "10.244.0.0/16", "pluginMode": "overlay", "serviceCidr": "10.0.0.0/16", "dnsServiceIp": "10.0.0.10"}, "location": "westeurope", "nodePools": {"system": {"mode": "system", "count": 3, "vmSize": "Standard_D4s_v5"}}, "resourceGroup": "stopped", "subscriptionId": "11111111-1111-1111-1111-111111111111", "kubernetesVersion": "1.33"}, "name": "stopped", "team": "default", "labels": {}, "deletionProtection": false}	[]	2	/subscriptions/11111111-1111-1111-1111-111111111111/resourcegroups/stopped/providers/microsoft.containerservice/managedclusters/stopped	t	{}	{"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourcegroups/stopped/providers/Microsoft.ContainerService/managedClusters/stopped", "sku": {"name": "Base", "tier": "Free"}, "eTag": "9e6dba21-354c-43ee-8d5b-917dfe9446e0", "kind": "Base", "name": "stopped", "tags": {"fleetyard-cluster-id": "019402a9-a947-706b-a603-2afebfc40ebe"}, "type": "Microsoft.ContainerService/ManagedClusters", "identity": {"type": "SystemAssigned", "tenantId": "00000000-0000-0000-0000-000000000000", "principalId": "2240b2a0-1486-4509-9157-c6156b55b21c"}, "location": "westeurope", "properties": {"fqdn": "stopped-440977a8.hcp.westeurope.azmk8s.invalid", "dnsPrefix": "stopped", "enableRBAC": true, "powerState": {"code": "Stopped"}, "resourceUID": "7e174b69babbe51d152d2fb6", "supportPlan": "KubernetesOfficial", "maxAgentPools": 100, "networkProfile": {"podCidr": "10.244.0.0/16", "serviceCidr": "10.0.0.0/16", "dnsServiceIP": "10.0.0.10", "outboundType": "loadBalancer", "networkPlugin": "azure", "networkPolicy": "none", "loadBalancerSku": "standard", "networkDataplane": "azure", "networkPluginMode": "overlay"}, "securityProfile": {}, "agentPoolProfiles": [{"eTag": "a951230d-5879-4cbc-a175-efac2a1ac725", "mode": "System", "name": "system", "type": "VirtualMachineScaleSets", "count": 3, "osSKU": "Ubuntu", "osType": "Linux", "vmSize": "Standard_D4s_v5", "maxPods": 30, "osDiskType": "Managed", "powerState": {"code": "Running"}, "osDiskSizeGB": 128, "scaleDownMode": "Delete", "upgradeSettings": {"maxSurge": "10%", "maxUnavailable": "0"}, "nodeImageVersion": "AKSUbuntu-2204gen2containerd-202601.07.0", "enableAutoScaling": false, "provisioningState": "Succeeded", "orchestratorVersion": "1.33", "currentOrchestratorVersion": "1.33.5"}], "kubernetesVersion": "1.33", "nodeResourceGroup": "MC_stopped_stopped_westeurope", "oidcIssuerProfile": {"enabled": false}, "provisioningState": "Succeeded", "autoUpgradeProfile": {"nodeOSUpgradeChannel": "NodeImage"}, "servicePrincipalProfile": {"clientId": "msi"}, "currentKubernetesVersion": "1.33.5"}}	2024-12-26 11:11:02.88677+00	{}	{}	\N	2024-12-26 11:11:00.935042+00	\N	\N	\N	[]	stopped	2024-12-26 11:11:00.935042+00
019402a9-a949-77db-8104-752674139f83	own	default	{"name": "own", "team": "default", "labels": {}, "selfManaged": {"tags": {"cost-center": "42"}, "linux": {"adminUsername": "azureuser", "sshPublicKeys": ["ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAECAwQFBgcICQoLDA0ODxAREhMUFRYXGBkaGxwdHh8g"]}, "network": {"cidr": "10.0.0.0/16", "podCidr": "10.244.0.0/16", "subnets": {"nodes": {"cidr": "10.0.0.0/20", "type": "private"}}, "serviceCidr": "10.96.0.0/16"}, "location": "westeurope", "apiServer": {"allowedCidrs": ["203.0.113.0/24"], "loadBalancer": {"type": "public"}}, "nodePools": {"work": {"count": 1, "subnet": "nodes", "vmSize": "Standard_D4s_v5", "osDiskSizeGb": 128}}, "controlPlane": {"subnet": "nodes", "vmSize": "Standard_D4s_v5", "osDiskSizeGb": 128}, "resourceGroup": "own", "subscriptionId": "11111111-1111-1111-1111-111111111111", "kubernetesVersion": "1.34.3"}, "deletionProtection": false}	[]	2	\N	t	{"made": [], "retired": [], "interrupted": {}}	{"api": {"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/own/providers/Microsoft.Network/loadBalancers/api-own-74139f83", "sku": {"name": "Standard"}, "etag": "W/\\"468b0121-ad87-4b50-bc4b-d2c6aa464327\\"", "name": "api-own-74139f83", "tags": {"cost-center": "42", "fleetyard-cluster-id": "019402a9-a949-77db-8104-752674139f83"}, "type": "Microsoft.Network/loadBalancers", "location": "westeurope", "properties": {"probes": [{"name": "api", "properties": {"port": 443, "protocol": "Tcp", "intervalInSeconds": 5}}], "provisioningState": "Succeeded", "loadBalancingRules": [{"name": "api", "properties": {"probe": {"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/own/providers/Microsoft.Network/loadBalancers/api-own-74139f83/probes/api"}, "protocol": "Tcp", "backendPort": 443, "frontendPort": 443, "enableFloatingIP": false, "backendAddressPool": {"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/own/providers/Microsoft.Network/loadBalancers/api-own-74139f83/backendAddressPools/api"}, "idleTimeoutInMinutes": 30, "frontendIPConfiguration": {"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/own/providers/Microsoft.Network/loadBalancers/api-own-74139f83/frontendIPConfigurations/api"}}}], "backendAddressPools": [{"name": "api"}], "frontendIPConfigurations": [{"name": "api", "properties": {"publicIPAddress": {"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/own/providers/Microsoft.Network/publicIPAddresses/api-ip-own-74139f83"}}}]}}, "api-ip": {"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/own/providers/Microsoft.Network/publicIPAddresses/api-ip-own-74139f83", "sku": {"name": "Standard"}, "etag": "W/\\"ed423603-86d7-4586-b796-77f00ec1f8d8\\"", "name": "api-ip-own-74139f83", "tags": {"cost-center": "42", "fleetyard-cluster-id": "019402a9-a949-77db-8104-752674139f83"}, "type": "Microsoft.Network/publicIPAddresses", "location": "westeurope", "properties": {"ipAddress": "198.18.0.4", "provisioningState": "Succeeded", "publicIPAddressVersion": "IPv4", "publicIPAllocationMethod": "Static"}}, "members": {"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/own/providers/Microsoft.Network/applicationSecurityGroups/members-own-74139f83", "etag": "W/\\"ba467f58-41ba-43cd-a221-daf51acf72ad\\"", "name": "members-own-74139f83", "tags": {"cost-center": "42", "fleetyard-cluster-id": "019402a9-a949-77db-8104-752674139f83"}, "type": "Microsoft.Network/applicationSecurityGroups", "location": "westeurope", "properties": {"provisioningState": "Succeeded"}}, "network": {"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/own/providers/Microsoft.Network/virtualNetworks/network-own-74139f83", "etag": "W/\\"e18e7752-0282-4771-aa58-cb8e07e6e904\\"", "name": "network-own-74139f83", "tags": {"cost-center": "42", "fleetyard-cluster-id": "019402a9-a949-77db-8104-752674139f83"}, "type": "Microsoft.Network/virtualNetworks", "location": "westeurope", "properties": {"subnets": [{"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/own/providers/Microsoft.Network/virtualNetworks/network-own-74139f83/subnets/nodes", "name": "nodes", "properties": {"natGateway": {"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/own/providers/Microsoft.Network/natGateways/outbound-own-74139f83"}, "addressPrefix": "10.0.0.0/20", "ipConfigurations": []}}], "addressSpace": {"addressPrefixes": ["10.0.0.0/16"]}, "provisioningState": "Succeeded"}}, "identity": {"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/own/providers/Microsoft.ManagedIdentity/userAssignedIdentities/identity-own-74139f83", "name": "identity-own-74139f83", "tags": {"cost-center": "42", "fleetyard-cluster-id": "019402a9-a949-77db-8104-752674139f83"}, "type": "Microsoft.ManagedIdentity/userAssignedIdentities", "location": "westeurope", "properties": {"clientId": "09baeaae-3b12-406d-9d66-8995bc543c0a", "tenantId": "00000000-0000-0000-0000-000000000000", "principalId": "f6aed01a-d4de-4eaa-9ecc-51ade8ffbe2f", "provisioningState": "Succeeded"}}, "outbound": {"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/own/providers/Microsoft.Network/natGateways/outbound-own-74139f83", "sku": {"name": "Standard"}, "etag": "W/\\"09cf483e-903d-4712-a69e-dc983afd1601\\"", "name": "outbound-own-74139f83", "tags": {"cost-center": "42", "fleetyard-cluster-id": "019402a9-a949-77db-8104-752674139f83"}, "type": "Microsoft.Network/natGateways", "location": "westeurope", "properties": {"provisioningState": "Succeeded", "publicIpAddresses": [{"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/own/providers/Microsoft.Network/publicIPAddresses/outbound-ip-own-74139f83"}]}}, "nodes-nsg": {"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/own/providers/Microsoft.Network/networkSecurityGroups/nodes-nsg-own-74139f83", "etag": "W/\\"c795fa28-ccf1-438e-a31b-e1ea21955d19\\"", "name": "nodes-nsg-own-74139f83", "tags": {"cost-center": "42", "fleetyard-cluster-id": "019402a9-a949-77db-8104-752674139f83"}, "type": "Microsoft.Network/networkSecurityGroups", "location": "westeurope", "properties": {"securityRules": [{"name": "AllowMembers", "properties": {"access": "Allow", "priority": 4094, "protocol": "*", "direction": "Inbound", "sourcePortRange": "*", "destinationPortRange": "*", "destinationAddressPrefix": "*", "sourceApplicationSecurityGroups": [{"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/own/providers/Microsoft.Network/applicationSecurityGroups/members-own-74139f83"}]}}, {"name": "AllowAzureLoadBalancer", "properties": {"access": "Allow", "priority": 4095, "protocol": "*", "direction": "Inbound", "sourcePortRange": "*", "sourceAddressPrefix": "AzureLoadBalancer", "destinationPortRange": "*", "destinationAddressPrefix": "*"}}, {"name": "DenyAll", "properties": {"access": "Deny", "priority": 4096, "protocol": "*", "direction": "Inbound", "sourcePortRange": "*", "sourceAddressPrefix": "*", "destinationPortRange": "*", "destinationAddressPrefix": "*"}}], "provisioningState": "Succeeded"}}, "pool-work": {"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/own/providers/Microsoft.Compute/virtualMachineScaleSets/pool-work-own-74139f83", "sku": {"name": "Standard_D4s_v5", "capacity": 2}, "etag": "W/\\"713c6a90-f317-444e-96ab-e53e2e57688c\\"", "name": "pool-work-own-74139f83", "tags": {"cost-center": "42", "fleetyard-cluster-id": "019402a9-a949-77db-8104-752674139f83"}, "type": "Microsoft.Compute/virtualMachineScaleSets", "location": "westeurope", "properties": {"overprovision": false, "upgradePolicy": {"mode": "Manual"}, "orchestrationMode": "Uniform", "provisioningState": "Succeeded", "virtualMachineProfile": {"osProfile": {"adminUsername": "azureuser", "computerNamePrefix": "pool-work-own-74139f83", "linuxConfiguration": {"ssh": {"publicKeys": [{"path": "/home/azureuser/.ssh/authorized_keys", "keyData": "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAECAwQFBgcICQoLDA0ODxAREhMUFRYXGBkaGxwdHh8g"}]}, "disablePasswordAuthentication": true}}, "networkProfile": {"networkInterfaceConfigurations": [{"name": "primary", "properties": {"primary": true, "ipConfigurations": [{"name": "primary", "properties": {"subnet": {"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/own/providers/Microsoft.Network/virtualNetworks/network-own-74139f83/subnets/nodes"}, "primary": true, "applicationSecurityGroups": [{"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/own/providers/Microsoft.Network/applicationSecurityGroups/members-own-74139f83"}]}}], "networkSecurityGroup": {"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/own/providers/Microsoft.Network/networkSecurityGroups/nodes-nsg-own-74139f83"}}}]}, "storageProfile": {"osDisk": {"caching": "ReadWrite", "diskSizeGB": 128, "managedDisk": {"storageAccountType": "Premium_LRS"}, "createOption": "FromImage"}, "imageReference": {"sku": "server", "offer": "ubuntu-24_04-lts", "version": "latest", "publisher": "Canonical"}}, "diagnosticsProfile": {"bootDiagnostics": {"enabled": true}}}}}, "outbound-ip": {"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/own/providers/Microsoft.Network/publicIPAddresses/outbound-ip-own-74139f83", "sku": {"name": "Standard"}, "etag": "W/\\"2c89ca8f-616e-4ac0-81e8-020d11eec867\\"", "name": "outbound-ip-own-74139f83", "tags": {"cost-center": "42", "fleetyard-cluster-id": "019402a9-a949-77db-8104-752674139f83"}, "type": "Microsoft.Network/publicIPAddresses", "location": "westeurope", "properties": {"ipAddress": "198.18.0.5", "provisioningState": "Succeeded", "publicIPAddressVersion": "IPv4", "publicIPAllocationMethod": "Static"}}, "machine-role": {"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/own/providers/Microsoft.Authorization/roleAssignments/c0471ee7-3ef2-8b16-aabc-64f9daec474b", "name": "c0471ee7-3ef2-8b16-aabc-64f9daec474b", "type": "Microsoft.Authorization/roleAssignments", "properties": {"scope": "/subscriptions/11111111-1111-1111-1111-111111111111/resourcegroups/own", "principalId": "f6aed01a-d4de-4eaa-9ecc-51ade8ffbe2f", "principalType": "ServicePrincipal", "roleDefinitionId": "/subscriptions/11111111-1111-1111-1111-111111111111/providers/Microsoft.Authorization/roleDefinitions/9980e02c-c2be-4d73-94e8-173b1dc7cf3c", "provisioningState": "Succeeded"}}, "network-role": {"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/own/providers/Microsoft.Authorization/roleAssignments/5cca084b-f2cc-8791-84b7-806971313d93", "name": "5cca084b-f2cc-8791-84b7-806971313d93", "type": "Microsoft.Authorization/roleAssignments", "properties": {"scope": "/subscriptions/11111111-1111-1111-1111-111111111111/resourcegroups/own", "principalId": "f6aed01a-d4de-4eaa-9ecc-51ade8ffbe2f", "principalType": "ServicePrincipal", "roleDefinitionId": "/subscriptions/11111111-1111-1111-1111-111111111111/providers/Microsoft.Authorization/roleDefinitions/4d97b98b-1d4f-4787-a291-c67834d212e7", "provisioningState": "Succeeded"}}, "control-plane": {"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/own/providers/Microsoft.Compute/virtualMachines/control-plane-own-74139f83", "etag": "W/\\"e83e7ac9-81b0-4bb6-950f-51a1d57ad34e\\"", "name": "control-plane-own-74139f83", "tags": {"cost-center": "42", "fleetyard-cluster-id": "019402a9-a949-77db-8104-752674139f83"}, "type": "Microsoft.Compute/virtualMachines", "identity": {"type": "UserAssigned", "userAssignedIdentities": {"/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/own/providers/Microsoft.ManagedIdentity/userAssignedIdentities/identity-own-74139f83": {}}}, "location": "westeurope", "properties": {"osProfile": {"computerName": "control-plane-own-74139f83", "adminUsername": "azureuser", "linuxConfiguration": {"ssh": {"publicKeys": [{"path": "/home/azureuser/.ssh/authorized_keys", "keyData": "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAECAwQFBgcICQoLDA0ODxAREhMUFRYXGBkaGxwdHh8g"}]}, "disablePasswordAuthentication": true}}, "networkProfile": {"networkInterfaces": [{"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/own/providers/Microsoft.Network/networkInterfaces/control-plane-nic-own-74139f83"}]}, "storageProfile": {"osDisk": {"name": "control-plane-own-74139f83", "caching": "ReadWrite", "diskSizeGB": 128, "managedDisk": {"storageAccountType": "Premium_LRS"}, "createOption": "FromImage", "deleteOption": "Delete"}, "imageReference": {"sku": "server", "offer": "ubuntu-24_04-lts", "version": "latest", "publisher": "Canonical"}}, "hardwareProfile": {"vmSize": "Standard_D4s_v5"}, "provisioningState": "Succeeded", "diagnosticsProfile": {"bootDiagnostics": {"enabled": true}}}}, "control-plane-nic": {"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/own/providers/Microsoft.Network/networkInterfaces/control-plane-nic-own-74139f83", "etag": "W/\\"27a155da-b4d4-4e2a-9b14-6fc7f665199e\\"", "name": "control-plane-nic-own-74139f83", "tags": {"cost-center": "42", "fleetyard-cluster-id": "019402a9-a949-77db-8104-752674139f83"}, "type": "Microsoft.Network/networkInterfaces", "location": "westeurope", "properties": {"ipConfigurations": [{"name": "primary", "properties": {"subnet": {"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/own/providers/Microsoft.Network/virtualNetworks/network-own-74139f83/subnets/nodes"}, "privateIPAddress": "10.0.0.4", "applicationSecurityGroups": [{"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/own/providers/Microsoft.Network/applicationSecurityGroups/members-own-74139f83"}], "privateIPAllocationMethod": "Dynamic", "loadBalancerBackendAddressPools": [{"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/own/providers/Microsoft.Network/loadBalancers/api-own-74139f83/backendAddressPools/api"}]}}], "provisioningState": "Succeeded", "networkSecurityGroup": {"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/own/providers/Microsoft.Network/networkSecurityGroups/control-plane-nsg-own-74139f83"}}}, "control-plane-nsg": {"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/own/providers/Microsoft.Network/networkSecurityGroups/control-plane-nsg-own-74139f83", "etag": "W/\\"9ad312d4-e48e-4e48-b0fc-a1afaa2c4c51\\"", "name": "control-plane-nsg-own-74139f83", "tags": {"cost-center": "42", "fleetyard-cluster-id": "019402a9-a949-77db-8104-752674139f83"}, "type": "Microsoft.Network/networkSecurityGroups", "location": "westeurope", "properties": {"securityRules": [{"name": "AllowKubernetesAPI", "properties": {"access": "Allow", "priority": 200, "protocol": "Tcp", "direction": "Inbound", "sourcePortRange": "*", "destinationPortRange": "443", "sourceAddressPrefixes": ["203.0.113.0/24"], "destinationAddressPrefix": "*"}}, {"name": "DenyNodesToEtcd", "properties": {"access": "Deny", "priority": 300, "protocol": "Tcp", "direction": "Inbound", "sourcePortRange": "*", "destinationPortRange": "2379-2381", "destinationAddressPrefix": "*", "sourceApplicationSecurityGroups": [{"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/own/providers/Microsoft.Network/applicationSecurityGroups/members-own-74139f83"}]}}, {"name": "AllowNodesToKubernetesAPI", "properties": {"access": "Allow", "priority": 210, "protocol": "Tcp", "direction": "Inbound", "sourcePortRange": "*", "sourceAddressPrefix": "198.18.0.5", "destinationPortRange": "443", "destinationAddressPrefix": "*"}}, {"name": "AllowMembers", "properties": {"access": "Allow", "priority": 4094, "protocol": "*", "direction": "Inbound", "sourcePortRange": "*", "destinationPortRange": "*", "destinationAddressPrefix": "*", "sourceApplicationSecurityGroups": [{"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/own/providers/Microsoft.Network/applicationSecurityGroups/members-own-74139f83"}]}}, {"name": "AllowAzureLoadBalancer", "properties": {"access": "Allow", "priority": 4095, "protocol": "*", "direction": "Inbound", "sourcePortRange": "*", "sourceAddressPrefix": "AzureLoadBalancer", "destinationPortRange": "*", "destinationAddressPrefix": "*"}}, {"name": "DenyAll", "properties": {"access": "Deny", "priority": 4096, "protocol": "*", "direction": "Inbound", "sourcePortRange": "*", "sourceAddressPrefix": "*", "destinationPortRange": "*", "destinationAddressPrefix": "*"}}], "provisioningState": "Succeeded"}}}	2024-12-26 11:11:05.27145+00	{}	{"tags": ["cost-center"], "pools": {"work": {"count": 2, "subnet": "nodes", "vmSize": "Standard_D4s_v5", "osDiskSizeGb": 128}}, "isBuilt": true, "authority": "019402a9-ab59-7024-b280-06106aa50440"}	\N	2024-12-26 11:11:00.934905+00	\N	\N	\N	[]	ready	2024-12-26 11:11:00.934905+00
019402a9-a93c-740e-a96d-65f0b95ab7bd	private	payments	{"aks": {"tags": {}, "tier": "standard", "entra": {"enabled": true, "azureRbac": true}, "network": {"plugin": "azure", "policy": "cilium", "podCidr": "10.244.0.0/16", "subnetId": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/spoke/providers/Microsoft.Network/virtualNetworks/spoke/subnets/routed", "dataplane": "cilium", "pluginMode": "overlay", "serviceCidr": "10.2.0.0/16", "dnsServiceIp": "10.2.0.10", "outboundType": "userDefinedRouting"}, "location": "westeurope", "apiServer": {"private": true, "privateDnsZoneId": "/subscriptions/22222222-2222-2222-2222-222222222222/resourceGroups/hub/providers/Microsoft.Network/privateDnsZones/privatelink.westeurope.azmk8s.io"}, "nodePools": {"work": {"mode": "user", "zones": ["1", "2", "3"], "vmSize": "Standard_D4s_v5", "maxSurge": "33%", "autoscaling": {"max": 20, "min": 3}}, "batch": {"mode": "user", "vmSize": "Standard_D4s_v5", "priority": "spot", "autoscaling": {"max": 50, "min": 0}}, "system": {"mode": "system", "count": 3, "zones": ["1", "2", "3"], "taints": ["CriticalAddonsOnly=true:NoSchedule"], "vmSize": "Standard_D4s_v5"}}, "monitoring": {"enabled": true, "workspaceId": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/DefaultResourceGroup-WEU/providers/Microsoft.OperationalInsights/workspaces/DefaultWorkspace-11111111-1111-1111-1111-111111111111-WEU"}, "oidcIssuer": true, "resourceGroup": "payments", "subscriptionId": "11111111-1111-1111-1111-111111111111", "upgradeChannel": "patch", "workloadIdentity": true, "kubernetesVersion": "1.33"}, "name": "private", "team": "payments", "labels": {}, "expiresAt": "2999-01-01T00:00:00.000Z", "deletionProtection": false}	[]	2	/subscriptions/11111111-1111-1111-1111-111111111111/resourcegroups/payments/providers/microsoft.containerservice/managedclusters/private	t	{"made": ["/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/payments/providers/Microsoft.ManagedIdentity/userAssignedIdentities/private-b95ab7bd", "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/spoke/providers/Microsoft.Network/virtualNetworks/spoke/providers/Microsoft.Authorization/roleAssignments/edfbdc21-d16d-8d32-b62a-ea4a20968d03", "/subscriptions/22222222-2222-2222-2222-222222222222/resourceGroups/hub/providers/Microsoft.Network/privateDnsZones/privatelink.westeurope.azmk8s.io/providers/Microsoft.Authorization/roleAssignments/e7bc6541-0ba7-852e-ba07-81c7409cc209", "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/payments/providers/Microsoft.Insights/dataCollectionRules/MSCI-westeurope-private-b95ab7bd", "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/payments/providers/Microsoft.ContainerService/managedClusters/private/providers/Microsoft.Insights/dataCollectionRuleAssociations/ContainerInsightsExtension"], "retired": [], "interrupted": {}}	{"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourcegroups/payments/providers/Microsoft.ContainerService/managedClusters/private", "sku": {"name": "Base", "tier": "Standard"}, "eTag": "20efb39e-1462-4c47-abcc-aeb3186c20b9", "kind": "Base", "name": "private", "tags": {"fleetyard-cluster-id": "019402a9-a93c-740e-a96d-65f0b95ab7bd"}, "type": "Microsoft.ContainerService/ManagedClusters", "identity": {"type": "UserAssigned", "userAssignedIdentities": {"/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/payments/providers/Microsoft.ManagedIdentity/userAssignedIdentities/private-b95ab7bd": {}}}, "location": "westeurope", "properties": {"fqdn": "private-d64e6ef8.hcp.westeurope.azmk8s.invalid", "dnsPrefix": "private", "aadProfile": {"managed": true, "tenantID": "00000000-0000-0000-0000-000000000000", "enableAzureRBAC": true}, "enableRBAC": true, "powerState": {"code": "Running"}, "privateFQDN": "private-d64e6ef8.privatelink.westeurope.azmk8s.invalid", "resourceUID": "69004308a11c60a3fd6c17a4", "supportPlan": "KubernetesOfficial", "addonProfiles": {"omsagent": {"config": {"useAADAuth": "true", "logAnalyticsWorkspaceResourceID": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/DefaultResourceGroup-WEU/providers/Microsoft.OperationalInsights/workspaces/DefaultWorkspace-11111111-1111-1111-1111-111111111111-WEU"}, "enabled": true}}, "maxAgentPools": 100, "networkProfile": {"podCidr": "10.244.0.0/16", "serviceCidr": "10.2.0.0/16", "dnsServiceIP": "10.2.0.10", "outboundType": "userDefinedRouting", "networkPlugin": "azure", "networkPolicy": "cilium", "loadBalancerSku": "standard", "networkDataplane": "cilium", "networkPluginMode": "overlay"}, "securityProfile": {"workloadIdentity": {"enabled": true}}, "agentPoolProfiles": [{"eTag": "9026b59c-fd05-461f-b1c5-ae4308c8688d", "mode": "System", "name": "system", "type": "VirtualMachineScaleSets", "count": 3, "osSKU": "Ubuntu", "osType": "Linux", "vmSize": "Standard_D4s_v5", "maxPods": 30, "nodeTaints": ["CriticalAddonsOnly=true:NoSchedule"], "osDiskType": "Managed", "powerState": {"code": "Running"}, "osDiskSizeGB": 128, "vnetSubnetID": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/spoke/providers/Microsoft.Network/virtualNetworks/spoke/subnets/routed", "scaleDownMode": "Delete", "upgradeSettings": {"maxSurge": "10%", "maxUnavailable": "0"}, "nodeImageVersion": "AKSUbuntu-2204gen2containerd-202601.07.0", "availabilityZones": ["1", "2", "3"], "enableAutoScaling": false, "provisioningState": "Succeeded", "orchestratorVersion": "1.33", "currentOrchestratorVersion": "1.33.5"}, {"eTag": "bcee62a5-d3f5-4ed2-9084-e5db094ed7d3", "mode": "User", "name": "batch", "type": "VirtualMachineScaleSets", "count": 0, "osSKU": "Ubuntu", "osType": "Linux", "vmSize": "Standard_D4s_v5", "maxPods": 30, "maxCount": 50, "minCount": 0, "nodeLabels": {"kubernetes.azure.com/scalesetpriority": "spot"}, "nodeTaints": ["kubernetes.azure.com/scalesetpriority=spot:NoSchedule"], "osDiskType": "Managed", "powerState": {"code": "Running"}, "osDiskSizeGB": 128, "spotMaxPrice": -1, "vnetSubnetID": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/spoke/providers/Microsoft.Network/virtualNetworks/spoke/subnets/routed", "scaleDownMode": "Delete", "upgradeSettings": {}, "nodeImageVersion": "AKSUbuntu-2204gen2containerd-202601.07.0", "scaleSetPriority": "Spot", "enableAutoScaling": true, "provisioningState": "Succeeded", "orchestratorVersion": "1.33", "scaleSetEvictionPolicy": "Delete", "currentOrchestratorVersion": "1.33.5"}, {"eTag": "cd80843e-2f4d-4297-ae6a-77b2fe83b4d9", "mode": "User", "name": "work", "type": "VirtualMachineScaleSets", "count": 3, "osSKU": "Ubuntu", "osType": "Linux", "vmSize": "Standard_D4s_v5", "maxPods": 30, "maxCount": 20, "minCount": 3, "osDiskType": "Managed", "powerState": {"code": "Running"}, "osDiskSizeGB": 128, "vnetSubnetID": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/spoke/providers/Microsoft.Network/virtualNetworks/spoke/subnets/routed", "scaleDownMode": "Delete", "upgradeSettings": {"maxSurge": "33%", "maxUnavailable": "0"}, "nodeImageVersion": "AKSUbuntu-2204gen2containerd-202601.07.0", "availabilityZones": ["1", "2", "3"], "enableAutoScaling": true, "provisioningState": "Succeeded", "orchestratorVersion": "1.33", "currentOrchestratorVersion": "1.33.5"}], "kubernetesVersion": "1.33", "nodeResourceGroup": "MC_payments_private_westeurope", "oidcIssuerProfile": {"enabled": true, "issuerURL": "https://westeurope.oic.prod-aks.azure.invalid/00000000-0000-0000-0000-000000000000/69004308a11c60a3fd6c17a4/"}, "provisioningState": "Succeeded", "autoUpgradeProfile": {"upgradeChannel": "patch", "nodeOSUpgradeChannel": "NodeImage"}, "apiServerAccessProfile": {"privateDNSZone": "/subscriptions/22222222-2222-2222-2222-222222222222/resourceGroups/hub/providers/Microsoft.Network/privateDnsZones/privatelink.westeurope.azmk8s.io", "enablePrivateCluster": true}, "servicePrincipalProfile": {"clientId": "msi"}, "currentKubernetesVersion": "1.33.5"}}	2024-12-26 11:11:02.423557+00	{}	{}	\N	2024-12-26 11:11:00.923093+00	\N	\N	\N	[]	ready	2024-12-26 11:11:00.923093+00
019402a9-b17d-741f-b458-a37aa128c07d	failed	default	{"aks": {"tags": {}, "network": {"plugin": "azure", "podCidr": "10.244.0.0/16", "pluginMode": "overlay", "serviceCidr": "10.0.0.0/16", "dnsServiceIp": "10.0.0.10"}, "location": "westeurope", "nodePools": {"system": {"mode": "system", "count": 3, "vmSize": "Standard_D4s_v5"}}, "resourceGroup": "failed", "subscriptionId": "11111111-1111-1111-1111-111111111111", "kubernetesVersion": "1.33"}, "name": "failed", "team": "default", "labels": {}, "deletionProtection": false}	[]	2	/subscriptions/11111111-1111-1111-1111-111111111111/resourcegroups/failed/providers/microsoft.containerservice/managedclusters/failed	t	{"made": [], "retired": [], "interrupted": {"": {"job": "019402a9-b17f-7305-a711-4deaf43abb3d", "paths": [["aks"]]}}}	{"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourcegroups/failed/providers/Microsoft.ContainerService/managedClusters/failed", "sku": {"name": "Base", "tier": "Free"}, "eTag": "524a346e-df94-46ee-9180-8bd8d75c270a", "kind": "Base", "name": "failed", "tags": {"fleetyard-cluster-id": "019402a9-b17d-741f-b458-a37aa128c07d"}, "type": "Microsoft.ContainerService/ManagedClusters", "identity": {"type": "SystemAssigned", "tenantId": "00000000-0000-0000-0000-000000000000", "principalId": "ea8b0ddc-7c6e-4f57-a539-b897e4764b84"}, "location": "westeurope", "properties": {"fqdn": "failed-9cd1c767.hcp.westeurope.azmk8s.invalid", "status": {"provisioningError": {"code": "Broken"}}, "dnsPrefix": "failed", "enableRBAC": true, "powerState": {"code": "Running"}, "resourceUID": "4b1141c785815401066a0f23", "supportPlan": "KubernetesOfficial", "maxAgentPools": 100, "networkProfile": {"podCidr": "10.244.0.0/16", "serviceCidr": "10.0.0.0/16", "dnsServiceIP": "10.0.0.10", "outboundType": "loadBalancer", "networkPlugin": "azure", "networkPolicy": "none", "loadBalancerSku": "standard", "networkDataplane": "azure", "networkPluginMode": "overlay"}, "securityProfile": {}, "agentPoolProfiles": [{"eTag": "fb92ae7b-4fce-4fdc-9f53-4a681bcc9e63", "mode": "System", "name": "system", "type": "VirtualMachineScaleSets", "count": 3, "osSKU": "Ubuntu", "osType": "Linux", "vmSize": "Standard_D4s_v5", "maxPods": 30, "osDiskType": "Managed", "powerState": {"code": "Running"}, "osDiskSizeGB": 128, "scaleDownMode": "Delete", "upgradeSettings": {"maxSurge": "10%", "maxUnavailable": "0"}, "nodeImageVersion": "AKSUbuntu-2204gen2containerd-202601.07.0", "enableAutoScaling": false, "provisioningState": "Failed", "orchestratorVersion": "1.33", "currentOrchestratorVersion": "1.33.5"}], "kubernetesVersion": "1.33", "nodeResourceGroup": "MC_failed_failed_westeurope", "oidcIssuerProfile": {"enabled": false}, "provisioningState": "Failed", "autoUpgradeProfile": {"nodeOSUpgradeChannel": "NodeImage"}, "servicePrincipalProfile": {"clientId": "msi"}, "currentKubernetesVersion": "1.33.5"}}	2024-12-26 11:11:03.891267+00	{}	{}	\N	2024-12-26 11:11:03.03687+00	\N	\N	\N	[]	failed	2024-12-26 11:11:03.03687+00
019402a9-bb10-7499-b622-9f7d8bf27f1c	booting	default	{"name": "booting", "team": "default", "labels": {}, "selfManaged": {"tags": {}, "linux": {"adminUsername": "azureuser", "sshPublicKeys": ["ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAECAwQFBgcICQoLDA0ODxAREhMUFRYXGBkaGxwdHh8g"]}, "network": {"cidr": "10.0.0.0/16", "podCidr": "10.244.0.0/16", "subnets": {"nodes": {"cidr": "10.0.0.0/20", "type": "private"}}, "serviceCidr": "10.96.0.0/16"}, "location": "westeurope", "apiServer": {"allowedCidrs": ["203.0.113.0/24"], "loadBalancer": {"type": "public"}}, "nodePools": {"work": {"count": 2, "subnet": "nodes", "vmSize": "Standard_D4s_v5", "osDiskSizeGb": 128}}, "controlPlane": {"subnet": "nodes", "vmSize": "Standard_D4s_v5", "osDiskSizeGb": 128}, "resourceGroup": "booting", "subscriptionId": "11111111-1111-1111-1111-111111111111", "kubernetesVersion": "1.34.3"}, "deletionProtection": false}	[]	1	\N	t	{}	{"api": {"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/booting/providers/Microsoft.Network/loadBalancers/api-booting-8bf27f1c", "sku": {"name": "Standard"}, "etag": "W/\\"907e7ce2-3259-460e-baa3-18d2ab3bdf58\\"", "name": "api-booting-8bf27f1c", "tags": {"fleetyard-cluster-id": "019402a9-bb10-7499-b622-9f7d8bf27f1c"}, "type": "Microsoft.Network/loadBalancers", "location": "westeurope", "properties": {"probes": [{"name": "api", "properties": {"port": 443, "protocol": "Tcp", "intervalInSeconds": 5}}], "provisioningState": "Succeeded", "loadBalancingRules": [{"name": "api", "properties": {"probe": {"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/booting/providers/Microsoft.Network/loadBalancers/api-booting-8bf27f1c/probes/api"}, "protocol": "Tcp", "backendPort": 443, "frontendPort": 443, "enableFloatingIP": false, "backendAddressPool": {"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/booting/providers/Microsoft.Network/loadBalancers/api-booting-8bf27f1c/backendAddressPools/api"}, "idleTimeoutInMinutes": 30, "frontendIPConfiguration": {"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/booting/providers/Microsoft.Network/loadBalancers/api-booting-8bf27f1c/frontendIPConfigurations/api"}}}], "backendAddressPools": [{"name": "api"}], "frontendIPConfigurations": [{"name": "api", "properties": {"publicIPAddress": {"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/booting/providers/Microsoft.Network/publicIPAddresses/api-ip-booting-8bf27f1c"}}}]}}, "api-ip": {"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/booting/providers/Microsoft.Network/publicIPAddresses/api-ip-booting-8bf27f1c", "sku": {"name": "Standard"}, "etag": "W/\\"4aaaa227-5e16-4704-aed3-17081ae73a61\\"", "name": "api-ip-booting-8bf27f1c", "tags": {"fleetyard-cluster-id": "019402a9-bb10-7499-b622-9f7d8bf27f1c"}, "type": "Microsoft.Network/publicIPAddresses", "location": "westeurope", "properties": {"ipAddress": "198.18.0.7", "provisioningState": "Succeeded", "publicIPAddressVersion": "IPv4", "publicIPAllocationMethod": "Static"}}, "members": {"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/booting/providers/Microsoft.Network/applicationSecurityGroups/members-booting-8bf27f1c", "etag": "W/\\"9bfeb65b-a545-4ce4-86ab-8df8c206df4c\\"", "name": "members-booting-8bf27f1c", "tags": {"fleetyard-cluster-id": "019402a9-bb10-7499-b622-9f7d8bf27f1c"}, "type": "Microsoft.Network/applicationSecurityGroups", "location": "westeurope", "properties": {"provisioningState": "Succeeded"}}, "network": {"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/booting/providers/Microsoft.Network/virtualNetworks/network-booting-8bf27f1c", "etag": "W/\\"ca1a4601-63e8-41fd-87a3-604776331403\\"", "name": "network-booting-8bf27f1c", "tags": {"fleetyard-cluster-id": "019402a9-bb10-7499-b622-9f7d8bf27f1c"}, "type": "Microsoft.Network/virtualNetworks", "location": "westeurope", "properties": {"subnets": [{"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/booting/providers/Microsoft.Network/virtualNetworks/network-booting-8bf27f1c/subnets/nodes", "name": "nodes", "properties": {"natGateway": {"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/booting/providers/Microsoft.Network/natGateways/outbound-booting-8bf27f1c"}, "addressPrefix": "10.0.0.0/20", "ipConfigurations": []}}], "addressSpace": {"addressPrefixes": ["10.0.0.0/16"]}, "provisioningState": "Succeeded"}}, "identity": {"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/booting/providers/Microsoft.ManagedIdentity/userAssignedIdentities/identity-booting-8bf27f1c", "name": "identity-booting-8bf27f1c", "tags": {"fleetyard-cluster-id": "019402a9-bb10-7499-b622-9f7d8bf27f1c"}, "type": "Microsoft.ManagedIdentity/userAssignedIdentities", "location": "westeurope", "properties": {"clientId": "6c4d9be5-17ac-43bd-b71f-b7c4d8eca93d", "tenantId": "00000000-0000-0000-0000-000000000000", "principalId": "3a348383-bfca-4bb9-8216-b12558f8c0b5", "provisioningState": "Succeeded"}}, "outbound": {"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/booting/providers/Microsoft.Network/natGateways/outbound-booting-8bf27f1c", "sku": {"name": "Standard"}, "etag": "W/\\"17c5b0cb-e02a-48f9-b7d4-01c30061d040\\"", "name": "outbound-booting-8bf27f1c", "tags": {"fleetyard-cluster-id": "019402a9-bb10-7499-b622-9f7d8bf27f1c"}, "type": "Microsoft.Network/natGateways", "location": "westeurope", "properties": {"provisioningState": "Succeeded", "publicIpAddresses": [{"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/booting/providers/Microsoft.Network/publicIPAddresses/outbound-ip-booting-8bf27f1c"}]}}, "nodes-nsg": {"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/booting/providers/Microsoft.Network/networkSecurityGroups/nodes-nsg-booting-8bf27f1c", "etag": "W/\\"0596fd64-8f1e-4243-b808-d7c91dadb90c\\"", "name": "nodes-nsg-booting-8bf27f1c", "tags": {"fleetyard-cluster-id": "019402a9-bb10-7499-b622-9f7d8bf27f1c"}, "type": "Microsoft.Network/networkSecurityGroups", "location": "westeurope", "properties": {"securityRules": [{"name": "AllowMembers", "properties": {"access": "Allow", "priority": 4094, "protocol": "*", "direction": "Inbound", "sourcePortRange": "*", "destinationPortRange": "*", "destinationAddressPrefix": "*", "sourceApplicationSecurityGroups": [{"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/booting/providers/Microsoft.Network/applicationSecurityGroups/members-booting-8bf27f1c"}]}}, {"name": "AllowAzureLoadBalancer", "properties": {"access": "Allow", "priority": 4095, "protocol": "*", "direction": "Inbound", "sourcePortRange": "*", "sourceAddressPrefix": "AzureLoadBalancer", "destinationPortRange": "*", "destinationAddressPrefix": "*"}}, {"name": "DenyAll", "properties": {"access": "Deny", "priority": 4096, "protocol": "*", "direction": "Inbound", "sourcePortRange": "*", "sourceAddressPrefix": "*", "destinationPortRange": "*", "destinationAddressPrefix": "*"}}], "provisioningState": "Succeeded"}}, "outbound-ip": {"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/booting/providers/Microsoft.Network/publicIPAddresses/outbound-ip-booting-8bf27f1c", "sku": {"name": "Standard"}, "etag": "W/\\"ddc95c86-080f-442f-9aa6-c32d505cd3b8\\"", "name": "outbound-ip-booting-8bf27f1c", "tags": {"fleetyard-cluster-id": "019402a9-bb10-7499-b622-9f7d8bf27f1c"}, "type": "Microsoft.Network/publicIPAddresses", "location": "westeurope", "properties": {"ipAddress": "198.18.0.6", "provisioningState": "Succeeded", "publicIPAddressVersion": "IPv4", "publicIPAllocationMethod": "Static"}}, "machine-role": {"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/booting/providers/Microsoft.Authorization/roleAssignments/87402749-790f-8a1d-a2e2-af22320a29c0", "name": "87402749-790f-8a1d-a2e2-af22320a29c0", "type": "Microsoft.Authorization/roleAssignments", "properties": {"scope": "/subscriptions/11111111-1111-1111-1111-111111111111/resourcegroups/booting", "principalId": "3a348383-bfca-4bb9-8216-b12558f8c0b5", "principalType": "ServicePrincipal", "roleDefinitionId": "/subscriptions/11111111-1111-1111-1111-111111111111/providers/Microsoft.Authorization/roleDefinitions/9980e02c-c2be-4d73-94e8-173b1dc7cf3c", "provisioningState": "Succeeded"}}, "network-role": {"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/booting/providers/Microsoft.Authorization/roleAssignments/c8126b9e-ac82-8f1e-bf0b-822ecc60a72f", "name": "c8126b9e-ac82-8f1e-bf0b-822ecc60a72f", "type": "Microsoft.Authorization/roleAssignments", "properties": {"scope": "/subscriptions/11111111-1111-1111-1111-111111111111/resourcegroups/booting", "principalId": "3a348383-bfca-4bb9-8216-b12558f8c0b5", "principalType": "ServicePrincipal", "roleDefinitionId": "/subscriptions/11111111-1111-1111-1111-111111111111/providers/Microsoft.Authorization/roleDefinitions/4d97b98b-1d4f-4787-a291-c67834d212e7", "provisioningState": "Succeeded"}}, "control-plane": {"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/booting/providers/Microsoft.Compute/virtualMachines/control-plane-booting-8bf27f1c", "etag": "W/\\"95615302-3923-4052-966e-8bbc54a1c320\\"", "name": "control-plane-booting-8bf27f1c", "tags": {"fleetyard-cluster-id": "019402a9-bb10-7499-b622-9f7d8bf27f1c"}, "type": "Microsoft.Compute/virtualMachines", "identity": {"type": "UserAssigned", "userAssignedIdentities": {"/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/booting/providers/Microsoft.ManagedIdentity/userAssignedIdentities/identity-booting-8bf27f1c": {}}}, "location": "westeurope", "properties": {"osProfile": {"computerName": "control-plane-booting-8bf27f1c", "adminUsername": "azureuser", "linuxConfiguration": {"ssh": {"publicKeys": [{"path": "/home/azureuser/.ssh/authorized_keys", "keyData": "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAECAwQFBgcICQoLDA0ODxAREhMUFRYXGBkaGxwdHh8g"}]}, "disablePasswordAuthentication": true}}, "networkProfile": {"networkInterfaces": [{"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/booting/providers/Microsoft.Network/networkInterfaces/control-plane-nic-booting-8bf27f1c"}]}, "storageProfile": {"osDisk": {"name": "control-plane-booting-8bf27f1c", "caching": "ReadWrite", "diskSizeGB": 128, "managedDisk": {"storageAccountType": "Premium_LRS"}, "createOption": "FromImage", "deleteOption": "Delete"}, "imageReference": {"sku": "server", "offer": "ubuntu-24_04-lts", "version": "latest", "publisher": "Canonical"}}, "hardwareProfile": {"vmSize": "Standard_D4s_v5"}, "provisioningState": "Updating", "diagnosticsProfile": {"bootDiagnostics": {"enabled": true}}}}, "control-plane-nic": {"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/booting/providers/Microsoft.Network/networkInterfaces/control-plane-nic-booting-8bf27f1c", "etag": "W/\\"65174396-ccbe-42c8-8952-ea0d74dcb30c\\"", "name": "control-plane-nic-booting-8bf27f1c", "tags": {"fleetyard-cluster-id": "019402a9-bb10-7499-b622-9f7d8bf27f1c"}, "type": "Microsoft.Network/networkInterfaces", "location": "westeurope", "properties": {"ipConfigurations": [{"name": "primary", "properties": {"subnet": {"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/booting/providers/Microsoft.Network/virtualNetworks/network-booting-8bf27f1c/subnets/nodes"}, "privateIPAddress": "10.0.0.4", "applicationSecurityGroups": [{"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/booting/providers/Microsoft.Network/applicationSecurityGroups/members-booting-8bf27f1c"}], "privateIPAllocationMethod": "Dynamic", "loadBalancerBackendAddressPools": [{"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/booting/providers/Microsoft.Network/loadBalancers/api-booting-8bf27f1c/backendAddressPools/api"}]}}], "provisioningState": "Succeeded", "networkSecurityGroup": {"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/booting/providers/Microsoft.Network/networkSecurityGroups/control-plane-nsg-booting-8bf27f1c"}}}, "control-plane-nsg": {"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/booting/providers/Microsoft.Network/networkSecurityGroups/control-plane-nsg-booting-8bf27f1c", "etag": "W/\\"b711212e-de11-4c4b-a105-b26e32622c73\\"", "name": "control-plane-nsg-booting-8bf27f1c", "tags": {"fleetyard-cluster-id": "019402a9-bb10-7499-b622-9f7d8bf27f1c"}, "type": "Microsoft.Network/networkSecurityGroups", "location": "westeurope", "properties": {"securityRules": [{"name": "AllowKubernetesAPI", "properties": {"access": "Allow", "priority": 200, "protocol": "Tcp", "direction": "Inbound", "sourcePortRange": "*", "destinationPortRange": "443", "sourceAddressPrefixes": ["203.0.113.0/24"], "destinationAddressPrefix": "*"}}, {"name": "DenyNodesToEtcd", "properties": {"access": "Deny", "priority": 300, "protocol": "Tcp", "direction": "Inbound", "sourcePortRange": "*", "destinationPortRange": "2379-2381", "destinationAddressPrefix": "*", "sourceApplicationSecurityGroups": [{"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/booting/providers/Microsoft.Network/applicationSecurityGroups/members-booting-8bf27f1c"}]}}, {"name": "AllowNodesToKubernetesAPI", "properties": {"access": "Allow", "priority": 210, "protocol": "Tcp", "direction": "Inbound", "sourcePortRange": "*", "sourceAddressPrefix": "198.18.0.6", "destinationPortRange": "443", "destinationAddressPrefix": "*"}}, {"name": "AllowMembers", "properties": {"access": "Allow", "priority": 4094, "protocol": "*", "direction": "Inbound", "sourcePortRange": "*", "destinationPortRange": "*", "destinationAddressPrefix": "*", "sourceApplicationSecurityGroups": [{"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/booting/providers/Microsoft.Network/applicationSecurityGroups/members-booting-8bf27f1c"}]}}, {"name": "AllowAzureLoadBalancer", "properties": {"access": "Allow", "priority": 4095, "protocol": "*", "direction": "Inbound", "sourcePortRange": "*", "sourceAddressPrefix": "AzureLoadBalancer", "destinationPortRange": "*", "destinationAddressPrefix": "*"}}, {"name": "DenyAll", "properties": {"access": "Deny", "priority": 4096, "protocol": "*", "direction": "Inbound", "sourcePortRange": "*", "sourceAddressPrefix": "*", "destinationPortRange": "*", "destinationAddressPrefix": "*"}}], "provisioningState": "Succeeded"}}}	2024-12-26 11:11:05.602126+00	{}	{"tags": [], "pools": {}, "isBuilt": false, "authority": "019402a9-bbb2-7504-8bf3-a6327e179f04"}	\N	2024-12-26 11:11:05.487734+00	\N	\N	\N	[]	failed	2024-12-26 11:11:05.487734+00
019402a9-a969-7044-8f42-3242dacdc44d	external	default	{"name": "external", "team": "default", "gitops": {"platform": {"git": {"ref": {"branch": "next"}, "url": "https://git.example.com/platform", "timeout": "10m", "httpsKey": "(set)", "interval": "10m", "httpsUser": "ci"}, "scope": "cluster", "locked": false, "backend": "native", "suspend": false, "namespace": "flux-system", "readyTimeout": "10m", "kustomizations": {"apps": {"path": "./apps", "wait": true, "force": false, "prune": false, "timeout": "10m", "interval": "10m", "dependsOn": ["infra"]}, "infra": {"path": "./infra", "wait": true, "force": false, "prune": true, "timeout": "10m", "interval": "10m"}}}}, "labels": {}, "external": {"kubeconfig": "(set)"}, "deletionProtection": false}	[{"id": "019402a9-a969-7044-8f42-3243046b201b", "path": ["external", "kubeconfig"], "recipient": ""}, {"id": "019402a9-a9b4-77c7-9e76-dd19053ba36f", "path": ["gitops", "platform", "git", "httpsKey"], "recipient": "https://git.example.com"}]	2	\N	t	{"made": [], "retired": [], "interrupted": {}}	{"endpoint": "http://127.0.0.1:28471/_simulator/kubernetes/42854d789536ff56607c24ac", "kubernetesVersion": "1.33.5"}	2024-12-26 11:11:01.306149+00	{"platform": {"seen": {"shape": {"git": {"ref": {"branch": "next"}, "url": "https://git.example.com/platform", "timeout": "10m", "interval": "10m", "httpsUser": "ci"}, "suspend": false, "kustomizations": {"apps": {"path": "./apps", "wait": true, "force": false, "prune": false, "timeout": "10m", "interval": "10m", "dependsOn": ["infra"]}, "infra": {"path": "./infra", "wait": true, "force": false, "prune": true, "timeout": "10m", "interval": "10m"}}}, "broken": false, "status": {"source": {"message": null, "revision": "main@sha1:6d968def264a4fa8d5d9b4419114983f35cca7e6", "compliance": "pending"}, "message": "Source: Flux has not reported on this generation yet", "revision": "main@sha1:6d968def264a4fa8d5d9b4419114983f35cca7e6", "publicKey": null, "compliance": "pending", "observedAt": "2024-12-26T11:11:06.809Z", "kustomizations": {"apps": {"message": "Applied revision: main@sha1:6d968def264a4fa8d5d9b4419114983f35cca7e6", "revision": "main@sha1:6d968def264a4fa8d5d9b4419114983f35cca7e6", "compliance": "pending"}, "infra": {"message": "Applied revision: main@sha1:6d968def264a4fa8d5d9b4419114983f35cca7e6", "revision": "main@sha1:6d968def264a4fa8d5d9b4419114983f35cca7e6", "compliance": "pending"}}}}, "scope": "cluster", "locked": false, "backend": "native", "secrets": [{"id": "019402a9-a9b4-77c7-9e76-dd19053ba36f", "path": ["gitops", "platform", "git", "httpsKey"], "recipient": "https://git.example.com"}], "namespace": "flux-system", "syncRequest": null, "kustomizations": ["apps", "infra"]}}	{}	\N	2024-12-26 11:11:00.967786+00	\N	\N	\N	[]	ready	2024-12-26 11:11:00.967786+00
\.


--
-- Data for Name: group_claims; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.group_claims (cluster_id, group_key, group_id, closing) FROM stdin;
019402a9-a949-77db-8104-752674139f83	/subscriptions/11111111-1111-1111-1111-111111111111/resourcegroups/own	/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/own	f
019402a9-a93b-76ca-b5c8-67895b435bcf	/subscriptions/11111111-1111-1111-1111-111111111111/resourcegroups/adopted	/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/adopted	f
019402a9-a93c-740e-a96d-65f0b95ab7bd	/subscriptions/11111111-1111-1111-1111-111111111111/resourcegroups/payments	/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/payments	f
019402a9-a947-706b-a603-2afdac0569c6	/subscriptions/11111111-1111-1111-1111-111111111111/resourcegroups/upgrading	/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/upgrading	f
019402a9-a966-771a-9010-459e9b5ef31f	/subscriptions/11111111-1111-1111-1111-111111111111/resourcegroups/replacing	/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/replacing	f
019402a9-a93f-7608-b417-97305089f23f	/subscriptions/11111111-1111-1111-1111-111111111111/resourcegroups/prod-1	/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/prod-1	f
019402a9-a947-706b-a603-2afebfc40ebe	/subscriptions/11111111-1111-1111-1111-111111111111/resourcegroups/stopped	/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/stopped	f
019402a9-a959-71d9-a549-3ada9809959f	/subscriptions/11111111-1111-1111-1111-111111111111/resourcegroups/staging-1	/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/staging-1	f
019402a9-a9af-75a1-b9ab-ad81a6ff3e2c	/subscriptions/11111111-1111-1111-1111-111111111111/resourcegroups/deleting	/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/deleting	f
019402a9-b17d-741f-b458-a37aa128c07d	/subscriptions/11111111-1111-1111-1111-111111111111/resourcegroups/failed	/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/failed	f
019402a9-b685-7597-a57a-b3aae67b9fae	/subscriptions/11111111-1111-1111-1111-111111111111/resourcegroups/creating	/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/creating	f
019402a9-bb10-7499-b622-9f7d8bf27f1c	/subscriptions/11111111-1111-1111-1111-111111111111/resourcegroups/booting	/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/booting	f
019402a9-c0f8-7245-9976-a89f88e8989f	/subscriptions/11111111-1111-1111-1111-111111111111/resourcegroups/in-doubt	/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/in-doubt	f
\.


--
-- Data for Name: idempotency_keys; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.idempotency_keys (caller, key, fingerprint, job_id, created_at) FROM stdin;
key:019402a9-a763-7003-892f-29103ade63ad	one	\\x46bac49476c9fbe505aa21800e0c80b783e39a02e0b970e3169cd55f0b7ab7f5	019402a9-b5fd-73b8-be8f-84ad59bb5fa7	2024-12-26 11:11:04.179174+00
\.


--
-- Data for Name: installation; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.installation (singleton, id, format) FROM stdin;
t	c96d0081-0d7c-46f0-93a6-869e217257d4	1
\.


--
-- Data for Name: jobs; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.jobs (id, seq, format, queue, kind, subject, team, other_teams, rollout, parent, input, retry_of, status, steps, waiting_for, warnings, error, cancel_requested, run_at, leased, epoch, woken, deadline, created_by, request_id, created_at, started_at, finished_at) FROM stdin;
019402a9-a95c-7261-bd4d-3d73a8f9fa4a	6	1	019402a9-a959-71d9-a549-3ada9809959f	cluster.create	staging-1	default	{}	\N	\N	{"spec": {"aks": {"tags": {}, "network": {"plugin": "azure", "podCidr": "10.244.0.0/16", "pluginMode": "overlay", "serviceCidr": "10.0.0.0/16", "dnsServiceIp": "10.0.0.10"}, "location": "westeurope", "nodePools": {"system": {"mode": "system", "count": 3, "vmSize": "Standard_D4s_v5"}}, "resourceGroup": "staging-1", "subscriptionId": "11111111-1111-1111-1111-111111111111"}, "name": "staging-1", "team": "default", "gitops": {"platform": {"git": {"ref": {"branch": "main"}, "url": "https://git.example.com/staging-1", "timeout": "10m", "interval": "10m"}, "scope": "cluster", "locked": false, "backend": "azure", "suspend": false, "namespace": "flux-system", "readyTimeout": "10m", "kustomizations": {"apps": {"path": "./apps", "wait": true, "force": false, "prune": false, "timeout": "10m", "interval": "10m", "dependsOn": ["infra"]}, "infra": {"path": "./infra", "wait": true, "force": false, "prune": true, "timeout": "10m", "interval": "10m"}}}}, "labels": {"env": "staging"}, "deletionProtection": false}, "task": "create", "place": [], "scope": [["aks"], ["selfManaged"], ["external"], ["adopt"], ["gitops"]], "changed": [], "removed": [], "retired": [], "secrets": [], "generation": 1, "confirmations": {}}	\N	succeeded	[{"name": "Create resource group staging-1", "error": null, "stage": 0, "state": null, "intent": {"aks": {"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/staging-1", "step": "createGroup", "location": "westeurope"}}, "status": "succeeded", "startedAt": "2024-12-26T11:11:01.342Z", "finishedAt": "2024-12-26T11:11:01.444Z"}, {"name": "Create AKS cluster staging-1", "error": null, "stage": 1, "state": null, "intent": {"aks": {"step": "createCluster"}}, "status": "succeeded", "startedAt": "2024-12-26T11:11:01.464Z", "finishedAt": "2024-12-26T11:11:01.991Z"}, {"name": "Install Azure's Flux extension", "error": null, "stage": 2, "state": null, "intent": {"gitops": {"name": "flux", "step": "installExtension"}}, "status": "succeeded", "startedAt": "2024-12-26T11:11:02.001Z", "finishedAt": "2024-12-26T11:11:02.077Z"}, {"name": "Create Flux configuration platform", "error": null, "stage": 3, "state": null, "intent": {"gitops": {"name": "platform", "step": "apply", "paths": [[]], "whole": true}}, "status": "succeeded", "startedAt": "2024-12-26T11:11:02.080Z", "finishedAt": "2024-12-26T11:11:02.158Z"}, {"name": "Wait for Flux to sync platform", "error": null, "stage": 4, "state": null, "intent": {"gitops": {"name": "platform", "step": "awaitSync", "scope": [["aks"], ["selfManaged"], ["external"], ["adopt"], ["gitops"]]}}, "status": "succeeded", "startedAt": "2024-12-26T11:11:02.163Z", "finishedAt": "2024-12-26T11:11:02.210Z"}]	\N	{}	\N	f	2024-12-26 11:11:02.213623+00	f	9	f	2999-01-01 00:00:00+00	admin	203b9775-ccb3-450c-a9d1-370eb1092629	2024-12-26 11:11:00.952141+00	2024-12-26 11:11:01.068928+00	2024-12-26 11:11:02.217042+00
019402a9-b65e-732e-8299-48d0dab7894c	18	1	019402a9-a947-706b-a603-2afdac0569c6	cluster.update	upgrading	default	{}	\N	\N	{"spec": {"aks": {"tags": {"queued": "behind"}, "network": {"plugin": "azure", "podCidr": "10.244.0.0/16", "pluginMode": "overlay", "serviceCidr": "10.0.0.0/16", "dnsServiceIp": "10.0.0.10"}, "location": "westeurope", "nodePools": {"system": {"mode": "system", "count": 3, "vmSize": "Standard_D4s_v5"}}, "resourceGroup": "upgrading", "subscriptionId": "11111111-1111-1111-1111-111111111111", "kubernetesVersion": "1.35"}, "name": "upgrading", "team": "default", "labels": {}, "deletionProtection": false}, "task": "update", "place": [], "scope": [["aks", "tags", "queued"]], "changed": [["aks", "tags", "queued"]], "removed": [], "retired": [], "secrets": [], "generation": 4, "confirmations": {"allowReplace": true, "confirmRemove": true}}	\N	queued	\N	\N	{}	\N	f	2024-12-26 11:11:04.2767+00	f	0	f	\N	admin	38886a96-e75c-4cdd-9aa1-98c0bbaae42b	2024-12-26 11:11:04.2767+00	\N	\N
019402a9-b041-736c-9084-73b6ca6ff41d	12	1	019402a9-a947-706b-a603-2afebfc40ebe	cluster.stop	stopped	default	{}	\N	\N	{"spec": {"aks": {"tags": {}, "network": {"plugin": "azure", "podCidr": "10.244.0.0/16", "pluginMode": "overlay", "serviceCidr": "10.0.0.0/16", "dnsServiceIp": "10.0.0.10"}, "location": "westeurope", "nodePools": {"system": {"mode": "system", "count": 3, "vmSize": "Standard_D4s_v5"}}, "resourceGroup": "stopped", "subscriptionId": "11111111-1111-1111-1111-111111111111", "kubernetesVersion": "1.33"}, "name": "stopped", "team": "default", "labels": {}, "deletionProtection": false}, "task": "stop", "place": [], "scope": [], "changed": [], "removed": [], "retired": [], "secrets": [], "generation": 2, "confirmations": {}}	\N	succeeded	[{"name": "Stop AKS cluster stopped", "error": null, "stage": 0, "state": null, "intent": {"aks": {"on": false, "step": "power"}}, "status": "succeeded", "startedAt": "2024-12-26T11:11:02.737Z", "finishedAt": "2024-12-26T11:11:02.890Z"}]	\N	{}	\N	f	2024-12-26 11:11:02.899252+00	f	4	f	2999-01-01 00:00:00+00	admin	de2291c0-7351-4597-98ed-69facd7421c2	2024-12-26 11:11:02.719672+00	2024-12-26 11:11:02.725342+00	2024-12-26 11:11:02.905456+00
019402a9-b9c5-76ef-87e4-d9126abd79af	22	1	019402a9-a949-77db-8104-752674139f83	cluster.update	own	default	{}	\N	\N	{"spec": {"name": "own", "team": "default", "labels": {}, "selfManaged": {"tags": {"cost-center": "42"}, "linux": {"adminUsername": "azureuser", "sshPublicKeys": ["ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAECAwQFBgcICQoLDA0ODxAREhMUFRYXGBkaGxwdHh8g"]}, "network": {"cidr": "10.0.0.0/16", "podCidr": "10.244.0.0/16", "subnets": {"nodes": {"cidr": "10.0.0.0/20", "type": "private"}}, "serviceCidr": "10.96.0.0/16"}, "location": "westeurope", "apiServer": {"allowedCidrs": ["203.0.113.0/24"], "loadBalancer": {"type": "public"}}, "nodePools": {"work": {"count": 1, "subnet": "nodes", "vmSize": "Standard_D4s_v5", "osDiskSizeGb": 128}}, "controlPlane": {"subnet": "nodes", "vmSize": "Standard_D4s_v5", "osDiskSizeGb": 128}, "resourceGroup": "own", "subscriptionId": "11111111-1111-1111-1111-111111111111", "kubernetesVersion": "1.34.3"}, "deletionProtection": false}, "task": "update", "place": [], "scope": [["selfManaged", "nodePools", "work", "count"]], "changed": [["selfManaged", "nodePools", "work", "count"]], "removed": [], "retired": [], "secrets": [], "generation": 2, "confirmations": {"confirmRemove": true}}	\N	running	[{"name": "Drain 1 of the nodes of pool work", "error": null, "stage": 0, "state": null, "intent": {"selfManaged": {"step": "drain", "nodes": ["pool-work-own-74139f83000001"]}}, "status": "succeeded", "startedAt": "2024-12-26T11:11:05.279Z", "finishedAt": "2024-12-26T11:11:05.331Z"}, {"name": "Shrink pool work", "error": null, "stage": 1, "state": {"write": {"pause": {"until": "2024-12-26T11:11:05.376Z", "reason": "Azure is working on pool work"}, "phase": {"at": "2024-12-26T11:11:05.366Z", "name": "accepted", "askedAt": "2024-12-26T11:11:07.345Z", "operation": {"form": "status", "target": {"path": "/subscriptions/11111111-1111-1111-1111-111111111111/operationstatuses/019402a9-ba95-7335-8230-b3d740abbfda", "query": "api-version=2024-03-01"}, "requestId": "2d41c348-71d8-4a3d-8ddd-326461c39cfa", "subscription": "11111111-1111-1111-1111-111111111111"}, "abortTried": false}, "trouble": null, "registrations": 0, "failedAttempts": 0}, "beganAt": "2024-12-26T11:11:05.337Z", "troubleSince": null}, "intent": {"selfManaged": {"pool": "work", "step": "shrink", "drained": ["pool-work-own-74139f83000001"], "instances": ["1"]}}, "status": "running", "startedAt": "2024-12-26T11:11:05.333Z", "finishedAt": null}, {"name": "Remove the old nodes of pool work from the cluster", "error": null, "stage": 2, "state": null, "intent": {"selfManaged": {"step": "forgetNodes", "nodes": ["pool-work-own-74139f83000001"]}}, "status": "pending", "startedAt": null, "finishedAt": null}, {"name": "Read the cluster's state", "error": null, "stage": 3, "state": null, "intent": {"selfManaged": {"step": "look"}}, "status": "pending", "startedAt": null, "finishedAt": null}]	Azure is working on pool work	{}	\N	f	2024-12-26 11:11:13.395105+00	t	33	f	2999-01-01 00:00:00+00	admin	9ff3c069-eed5-4d8d-aacd-de21c2cc8106	2024-12-26 11:11:05.142702+00	2024-12-26 11:11:05.165148+00	\N
019402a9-bb12-7500-b75e-a5940f883658	23	1	019402a9-bb10-7499-b622-9f7d8bf27f1c	cluster.create	booting	default	{}	\N	\N	{"spec": {"name": "booting", "team": "default", "labels": {}, "selfManaged": {"tags": {}, "linux": {"adminUsername": "azureuser", "sshPublicKeys": ["ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAECAwQFBgcICQoLDA0ODxAREhMUFRYXGBkaGxwdHh8g"]}, "network": {"cidr": "10.0.0.0/16", "podCidr": "10.244.0.0/16", "subnets": {"nodes": {"cidr": "10.0.0.0/20", "type": "private"}}, "serviceCidr": "10.96.0.0/16"}, "location": "westeurope", "apiServer": {"allowedCidrs": ["203.0.113.0/24"], "loadBalancer": {"type": "public"}}, "nodePools": {"work": {"count": 2, "subnet": "nodes", "vmSize": "Standard_D4s_v5", "osDiskSizeGb": 128}}, "controlPlane": {"subnet": "nodes", "vmSize": "Standard_D4s_v5", "osDiskSizeGb": 128}, "resourceGroup": "booting", "subscriptionId": "11111111-1111-1111-1111-111111111111", "kubernetesVersion": "1.34.3"}, "deletionProtection": false}, "task": "create", "place": [], "scope": [["aks"], ["selfManaged"], ["external"], ["adopt"], ["gitops"]], "changed": [], "removed": [], "retired": [], "secrets": [], "generation": 1, "confirmations": {}}	\N	running	[{"name": "Create resource group booting", "error": null, "stage": 0, "state": null, "intent": {"selfManaged": {"step": "createGroup"}}, "status": "succeeded", "startedAt": "2024-12-26T11:11:05.607Z", "finishedAt": "2024-12-26T11:11:05.625Z"}, {"name": "Make the cluster's certificate authority", "error": null, "stage": 1, "state": null, "intent": {"selfManaged": {"step": "makeAuthority"}}, "status": "succeeded", "startedAt": "2024-12-26T11:11:05.631Z", "finishedAt": "2024-12-26T11:11:05.657Z"}, {"name": "Create the control plane's identity", "error": null, "stage": 2, "state": null, "intent": {"selfManaged": {"part": "identity", "step": "write"}}, "status": "succeeded", "startedAt": "2024-12-26T11:11:05.663Z", "finishedAt": "2024-12-26T11:11:05.756Z"}, {"name": "Create the machines' application security group", "error": null, "stage": 2, "state": null, "intent": {"selfManaged": {"part": "members", "step": "write"}}, "status": "succeeded", "startedAt": "2024-12-26T11:11:05.663Z", "finishedAt": "2024-12-26T11:11:05.840Z"}, {"name": "Create the outbound public IP", "error": null, "stage": 2, "state": null, "intent": {"selfManaged": {"part": "outboundAddress", "step": "write"}}, "status": "succeeded", "startedAt": "2024-12-26T11:11:05.663Z", "finishedAt": "2024-12-26T11:11:05.832Z"}, {"name": "Create the API's public IP", "error": null, "stage": 2, "state": null, "intent": {"selfManaged": {"part": "apiAddress", "step": "write"}}, "status": "succeeded", "startedAt": "2024-12-26T11:11:05.663Z", "finishedAt": "2024-12-26T11:11:05.852Z"}, {"name": "Create the NAT gateway", "error": null, "stage": 3, "state": null, "intent": {"selfManaged": {"part": "gateway", "step": "write"}}, "status": "succeeded", "startedAt": "2024-12-26T11:11:05.858Z", "finishedAt": "2024-12-26T11:11:06.065Z"}, {"name": "Create the nodes' security group", "error": null, "stage": 3, "state": null, "intent": {"selfManaged": {"part": "nodeRules", "step": "write"}}, "status": "succeeded", "startedAt": "2024-12-26T11:11:05.858Z", "finishedAt": "2024-12-26T11:11:06.082Z"}, {"name": "Create the control plane's security group", "error": null, "stage": 3, "state": null, "intent": {"selfManaged": {"part": "controlPlaneRules", "step": "write"}}, "status": "succeeded", "startedAt": "2024-12-26T11:11:05.858Z", "finishedAt": "2024-12-26T11:11:06.078Z"}, {"name": "Create the identity's Network Contributor role", "error": null, "stage": 3, "state": null, "intent": {"selfManaged": {"part": "networkRole", "step": "write"}}, "status": "succeeded", "startedAt": "2024-12-26T11:11:05.858Z", "finishedAt": "2024-12-26T11:11:05.999Z"}, {"name": "Create the identity's Virtual Machine Contributor role", "error": null, "stage": 3, "state": null, "intent": {"selfManaged": {"part": "machineRole", "step": "write"}}, "status": "succeeded", "startedAt": "2024-12-26T11:11:05.858Z", "finishedAt": "2024-12-26T11:11:06.007Z"}, {"name": "Create the virtual network", "error": null, "stage": 4, "state": null, "intent": {"selfManaged": {"part": "network", "step": "write"}}, "status": "succeeded", "startedAt": "2024-12-26T11:11:06.085Z", "finishedAt": "2024-12-26T11:11:06.175Z"}, {"name": "Create the API load balancer", "error": null, "stage": 5, "state": null, "intent": {"selfManaged": {"part": "balancer", "step": "write"}}, "status": "succeeded", "startedAt": "2024-12-26T11:11:06.181Z", "finishedAt": "2024-12-26T11:11:06.274Z"}, {"name": "Create the control plane's network interface", "error": null, "stage": 6, "state": null, "intent": {"selfManaged": {"part": "interface", "step": "write"}}, "status": "succeeded", "startedAt": "2024-12-26T11:11:06.280Z", "finishedAt": "2024-12-26T11:11:06.378Z"}, {"name": "Create the control plane's machine", "error": null, "stage": 7, "state": {"write": {"pause": {"until": "2024-12-26T11:11:06.439Z", "reason": "Azure is working on the control plane's machine"}, "phase": {"at": "2024-12-26T11:11:06.428Z", "name": "accepted", "askedAt": "2024-12-26T11:11:07.392Z", "operation": {"form": "status", "target": {"path": "/subscriptions/11111111-1111-1111-1111-111111111111/operationstatuses/019402a9-bebc-7303-9cf5-6a89b64546d3", "query": "api-version=2024-03-01"}, "requestId": "2ccc194a-b3dc-4e50-aeee-16e8559b41c5", "subscription": "11111111-1111-1111-1111-111111111111"}, "abortTried": false}, "trouble": null, "registrations": 0, "failedAttempts": 0}, "beganAt": "2024-12-26T11:11:06.391Z", "troubleSince": null}, "intent": {"selfManaged": {"part": "machine", "step": "write"}}, "status": "running", "startedAt": "2024-12-26T11:11:06.383Z", "finishedAt": null}, {"name": "Wait for the API server", "error": null, "stage": 8, "state": null, "intent": {"selfManaged": {"step": "awaitApi"}}, "status": "pending", "startedAt": null, "finishedAt": null}, {"name": "Install the pod network and Azure's cloud provider", "error": null, "stage": 9, "state": null, "intent": {"selfManaged": {"step": "installAddons"}}, "status": "pending", "startedAt": null, "finishedAt": null}, {"name": "Issue a join token", "error": null, "stage": 10, "state": null, "intent": {"selfManaged": {"step": "issueToken"}}, "status": "pending", "startedAt": null, "finishedAt": null}, {"name": "Create pool work", "error": null, "stage": 11, "state": null, "intent": {"selfManaged": {"part": {"pool": "work"}, "step": "write"}}, "status": "pending", "startedAt": null, "finishedAt": null}, {"name": "Wait for the nodes to be Ready", "error": null, "stage": 12, "state": null, "intent": {"selfManaged": {"step": "awaitNodes", "pools": ["work"]}}, "status": "pending", "startedAt": null, "finishedAt": null}, {"name": "Read the cluster's state", "error": null, "stage": 13, "state": null, "intent": {"selfManaged": {"step": "look"}}, "status": "pending", "startedAt": null, "finishedAt": null}]	Azure is working on the control plane's machine	{"Fleetyard's own address must be in apiServer.allowedCidrs, or it cannot manage the cluster's nodes."}	\N	f	2024-12-26 11:11:07.427101+00	f	19	f	2999-01-01 00:00:00+00	admin	1f71b97a-520f-4a9e-9f0c-46ec0725443d	2024-12-26 11:11:05.487734+00	2024-12-26 11:11:05.501912+00	\N
019402a9-b52c-7534-9d60-9c885b12cde6	16	1	019402a9-a959-71d9-a549-3ada9809959f	gitops.apply	staging-1	default	{}	rotation	019402a9-b50d-77a8-ad4a-5f7039eb68a3	{"spec": {"aks": {"tags": {}, "network": {"plugin": "azure", "podCidr": "10.244.0.0/16", "pluginMode": "overlay", "serviceCidr": "10.0.0.0/16", "dnsServiceIp": "10.0.0.10"}, "location": "westeurope", "nodePools": {"system": {"mode": "system", "count": 3, "vmSize": "Standard_D4s_v5"}}, "resourceGroup": "staging-1", "subscriptionId": "11111111-1111-1111-1111-111111111111", "kubernetesVersion": "1.33"}, "name": "staging-1", "team": "default", "gitops": {"platform": {"git": {"ref": {"branch": "main"}, "url": "https://git.example.com/staging-1", "timeout": "10m", "httpsKey": "(set)", "interval": "10m", "httpsUser": "ci"}, "scope": "cluster", "locked": false, "backend": "azure", "suspend": false, "namespace": "flux-system", "readyTimeout": "10m", "kustomizations": {"apps": {"path": "./apps", "wait": true, "force": false, "prune": false, "timeout": "10m", "interval": "10m", "dependsOn": ["infra"]}, "infra": {"path": "./infra", "wait": true, "force": false, "prune": true, "timeout": "10m", "interval": "10m"}}}}, "labels": {"env": "staging"}, "deletionProtection": false}, "task": "applyGitops", "place": [], "scope": [["gitops", "platform", "git", "httpsKey"], ["gitops", "platform", "git", "httpsUser"]], "changed": [["gitops", "platform", "git", "httpsKey"], ["gitops", "platform", "git", "httpsUser"]], "removed": [], "retired": [], "secrets": [{"id": "019402a9-b527-7397-b567-6d71ce1dcd4b", "path": ["gitops", "platform", "git", "httpsKey"], "recipient": "https://git.example.com"}], "generation": 3, "confirmations": {}}	\N	succeeded	[{"name": "Update Flux configuration platform", "error": null, "stage": 0, "state": null, "intent": {"gitops": {"name": "platform", "step": "apply", "paths": [["git", "httpsUser"], ["git", "httpsKey"]], "whole": false}}, "status": "succeeded", "startedAt": "2024-12-26T11:11:04.007Z", "finishedAt": "2024-12-26T11:11:04.077Z"}, {"name": "Wait for Flux to sync platform", "error": null, "stage": 1, "state": null, "intent": {"gitops": {"name": "platform", "step": "awaitSync", "scope": [["gitops", "platform", "git", "httpsKey"], ["gitops", "platform", "git", "httpsUser"]]}}, "status": "succeeded", "startedAt": "2024-12-26T11:11:04.079Z", "finishedAt": "2024-12-26T11:11:04.111Z"}]	\N	{}	\N	f	2024-12-26 11:11:04.115817+00	f	4	f	2999-01-01 00:00:00+00	admin	39847b73-0321-4f21-a920-df2ec0091617	2024-12-26 11:11:03.964935+00	2024-12-26 11:11:03.986855+00	2024-12-26 11:11:04.132374+00
019402a9-a954-752d-8d98-8c15ed3543d9	4	1	019402a9-a947-706b-a603-2afdac0569c6	cluster.create	upgrading	default	{}	\N	\N	{"spec": {"aks": {"tags": {}, "network": {"plugin": "azure", "podCidr": "10.244.0.0/16", "pluginMode": "overlay", "serviceCidr": "10.0.0.0/16", "dnsServiceIp": "10.0.0.10"}, "location": "westeurope", "nodePools": {"system": {"mode": "system", "count": 3, "vmSize": "Standard_D4s_v5"}}, "resourceGroup": "upgrading", "subscriptionId": "11111111-1111-1111-1111-111111111111"}, "name": "upgrading", "team": "default", "labels": {}, "deletionProtection": false}, "task": "create", "place": [], "scope": [["aks"], ["selfManaged"], ["external"], ["adopt"], ["gitops"]], "changed": [], "removed": [], "retired": [], "secrets": [], "generation": 1, "confirmations": {}}	\N	succeeded	[{"name": "Create resource group upgrading", "error": null, "stage": 0, "state": null, "intent": {"aks": {"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/upgrading", "step": "createGroup", "location": "westeurope"}}, "status": "succeeded", "startedAt": "2024-12-26T11:11:01.332Z", "finishedAt": "2024-12-26T11:11:01.414Z"}, {"name": "Create AKS cluster upgrading", "error": null, "stage": 1, "state": null, "intent": {"aks": {"step": "createCluster"}}, "status": "succeeded", "startedAt": "2024-12-26T11:11:01.451Z", "finishedAt": "2024-12-26T11:11:01.959Z"}]	\N	{}	\N	f	2024-12-26 11:11:01.988044+00	f	5	f	2999-01-01 00:00:00+00	admin	668fdcf4-bfdf-4471-a784-0c47f91a01ce	2024-12-26 11:11:00.929662+00	2024-12-26 11:11:01.068928+00	2024-12-26 11:11:02.003467+00
019402a9-a95d-7496-95c4-dcdca1ab2ff4	7	1	019402a9-a947-706b-a603-2afebfc40ebe	cluster.create	stopped	default	{}	\N	\N	{"spec": {"aks": {"tags": {}, "network": {"plugin": "azure", "podCidr": "10.244.0.0/16", "pluginMode": "overlay", "serviceCidr": "10.0.0.0/16", "dnsServiceIp": "10.0.0.10"}, "location": "westeurope", "nodePools": {"system": {"mode": "system", "count": 3, "vmSize": "Standard_D4s_v5"}}, "resourceGroup": "stopped", "subscriptionId": "11111111-1111-1111-1111-111111111111"}, "name": "stopped", "team": "default", "labels": {}, "deletionProtection": false}, "task": "create", "place": [], "scope": [["aks"], ["selfManaged"], ["external"], ["adopt"], ["gitops"]], "changed": [], "removed": [], "retired": [], "secrets": [], "generation": 1, "confirmations": {}}	\N	succeeded	[{"name": "Create resource group stopped", "error": null, "stage": 0, "state": null, "intent": {"aks": {"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/stopped", "step": "createGroup", "location": "westeurope"}}, "status": "succeeded", "startedAt": "2024-12-26T11:11:01.336Z", "finishedAt": "2024-12-26T11:11:01.420Z"}, {"name": "Create AKS cluster stopped", "error": null, "stage": 1, "state": null, "intent": {"aks": {"step": "createCluster"}}, "status": "succeeded", "startedAt": "2024-12-26T11:11:01.435Z", "finishedAt": "2024-12-26T11:11:01.993Z"}]	\N	{}	\N	f	2024-12-26 11:11:02.011765+00	f	7	f	2999-01-01 00:00:00+00	admin	7ec3516c-604f-4332-ae30-79c0910d61ff	2024-12-26 11:11:00.935042+00	2024-12-26 11:11:01.068928+00	2024-12-26 11:11:02.029044+00
019402a9-a9c1-7393-b5df-8208d14eb4c3	9	1	019402a9-a9af-75a1-b9ab-ad81a6ff3e2c	cluster.create	deleting	default	{}	\N	\N	{"spec": {"aks": {"tags": {}, "network": {"plugin": "azure", "podCidr": "10.244.0.0/16", "pluginMode": "overlay", "serviceCidr": "10.0.0.0/16", "dnsServiceIp": "10.0.0.10"}, "location": "westeurope", "nodePools": {"system": {"mode": "system", "count": 3, "vmSize": "Standard_D4s_v5"}}, "resourceGroup": "deleting", "subscriptionId": "11111111-1111-1111-1111-111111111111"}, "name": "deleting", "team": "default", "labels": {}, "deletionProtection": false}, "task": "create", "place": [], "scope": [["aks"], ["selfManaged"], ["external"], ["adopt"], ["gitops"]], "changed": [], "removed": [], "retired": [], "secrets": [], "generation": 1, "confirmations": {}}	\N	succeeded	[{"name": "Create resource group deleting", "error": null, "stage": 0, "state": null, "intent": {"aks": {"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/deleting", "step": "createGroup", "location": "westeurope"}}, "status": "succeeded", "startedAt": "2024-12-26T11:11:01.392Z", "finishedAt": "2024-12-26T11:11:01.493Z"}, {"name": "Create AKS cluster deleting", "error": null, "stage": 1, "state": null, "intent": {"aks": {"step": "createCluster"}}, "status": "succeeded", "startedAt": "2024-12-26T11:11:01.515Z", "finishedAt": "2024-12-26T11:11:02.204Z"}]	\N	{}	\N	f	2024-12-26 11:11:02.218584+00	f	8	t	2999-01-01 00:00:00+00	admin	6d37c93a-169b-45c8-b7ea-b69da4521c6c	2024-12-26 11:11:00.972617+00	2024-12-26 11:11:01.129329+00	2024-12-26 11:11:02.221562+00
019402a9-b17f-7305-a711-4deaf43abb3d	14	1	019402a9-b17d-741f-b458-a37aa128c07d	cluster.create	failed	default	{}	\N	\N	{"spec": {"aks": {"tags": {}, "network": {"plugin": "azure", "podCidr": "10.244.0.0/16", "pluginMode": "overlay", "serviceCidr": "10.0.0.0/16", "dnsServiceIp": "10.0.0.10"}, "location": "westeurope", "nodePools": {"system": {"mode": "system", "count": 3, "vmSize": "Standard_D4s_v5"}}, "resourceGroup": "failed", "subscriptionId": "11111111-1111-1111-1111-111111111111"}, "name": "failed", "team": "default", "labels": {}, "deletionProtection": false}, "task": "create", "place": [], "scope": [["aks"], ["selfManaged"], ["external"], ["adopt"], ["gitops"]], "changed": [], "removed": [], "retired": [], "secrets": [], "generation": 1, "confirmations": {}}	\N	failed	[{"name": "Create resource group failed", "error": null, "stage": 0, "state": null, "intent": {"aks": {"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/failed", "step": "createGroup", "location": "westeurope"}}, "status": "succeeded", "startedAt": "2024-12-26T11:11:03.061Z", "finishedAt": "2024-12-26T11:11:03.070Z"}, {"name": "Create AKS cluster failed", "error": {"code": "Broken", "hint": "Retry the job. If it fails again, give Azure support the request id.", "step": "Create AKS cluster failed", "message": "OperationFailed", "azureRequestId": "988bf7cf-4d51-455c-baf3-9bb63fa963d5"}, "stage": 1, "state": null, "intent": {"aks": {"step": "createCluster"}}, "status": "failed", "startedAt": "2024-12-26T11:11:03.072Z", "finishedAt": "2024-12-26T11:11:03.750Z"}]	\N	{}	{"code": "Broken", "hint": "Retry the job. If it fails again, give Azure support the request id.", "step": "Create AKS cluster failed", "message": "OperationFailed", "azureRequestId": "988bf7cf-4d51-455c-baf3-9bb63fa963d5"}	f	2024-12-26 11:11:03.903427+00	f	8	f	2999-01-01 00:00:00+00	admin	d024cccb-720a-4d89-afb7-7b964a1bee58	2024-12-26 11:11:03.03687+00	2024-12-26 11:11:03.045237+00	2024-12-26 11:11:03.907184+00
019402a9-b50d-77a8-ad4a-5f7039eb68a3	15	1	019402a9-b4f6-777b-bc20-14e7a95bfc57	rollout.run	rotation	*	{}	rotation	\N	{}	\N	running	[{"name": "Change wave staging (1 cluster)", "error": null, "stage": 0, "state": null, "intent": {"step": "wave", "index": 0}, "status": "running", "startedAt": "2024-12-26T11:11:03.963Z", "finishedAt": null}, {"name": "Change wave rest (1 cluster)", "error": null, "stage": 1, "state": null, "intent": {"step": "wave", "index": 1}, "status": "pending", "startedAt": null, "finishedAt": null}]	Someone to resume the rollout. Paused after wave staging.	{}	\N	f	2024-12-26 11:11:34.144661+00	f	2	f	2999-01-01 00:00:00+00	admin	39847b73-0321-4f21-a920-df2ec0091617	2024-12-26 11:11:03.925852+00	2024-12-26 11:11:03.956554+00	\N
019402a9-a93f-7608-b417-9731aa7910ac	1	1	019402a9-a93c-740e-a96d-65f0b95ab7bd	cluster.create	private	payments	{}	\N	\N	{"spec": {"aks": {"tags": {}, "tier": "standard", "entra": {"enabled": true, "azureRbac": true}, "network": {"plugin": "azure", "policy": "cilium", "podCidr": "10.244.0.0/16", "subnetId": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/spoke/providers/Microsoft.Network/virtualNetworks/spoke/subnets/routed", "dataplane": "cilium", "pluginMode": "overlay", "serviceCidr": "10.2.0.0/16", "dnsServiceIp": "10.2.0.10", "outboundType": "userDefinedRouting"}, "location": "westeurope", "apiServer": {"private": true, "privateDnsZoneId": "/subscriptions/22222222-2222-2222-2222-222222222222/resourceGroups/hub/providers/Microsoft.Network/privateDnsZones/privatelink.westeurope.azmk8s.io"}, "nodePools": {"work": {"mode": "user", "zones": ["1", "2", "3"], "vmSize": "Standard_D4s_v5", "maxSurge": "33%", "autoscaling": {"max": 20, "min": 3}}, "batch": {"mode": "user", "vmSize": "Standard_D4s_v5", "priority": "spot", "autoscaling": {"max": 50, "min": 0}}, "system": {"mode": "system", "count": 3, "zones": ["1", "2", "3"], "taints": ["CriticalAddonsOnly=true:NoSchedule"], "vmSize": "Standard_D4s_v5"}}, "monitoring": {"enabled": true, "workspaceId": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/DefaultResourceGroup-WEU/providers/Microsoft.OperationalInsights/workspaces/DefaultWorkspace-11111111-1111-1111-1111-111111111111-WEU"}, "oidcIssuer": true, "resourceGroup": "payments", "subscriptionId": "11111111-1111-1111-1111-111111111111", "upgradeChannel": "patch", "workloadIdentity": true}, "name": "private", "team": "payments", "labels": {}, "expiresAt": "2999-01-01T00:00:00.000Z", "deletionProtection": false}, "task": "create", "place": [], "scope": [["aks"], ["selfManaged"], ["external"], ["adopt"], ["gitops"]], "changed": [], "removed": [], "retired": [], "secrets": [], "generation": 1, "confirmations": {}}	\N	succeeded	[{"name": "Create resource group payments", "error": null, "stage": 0, "state": null, "intent": {"aks": {"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/payments", "step": "createGroup", "location": "westeurope"}}, "status": "succeeded", "startedAt": "2024-12-26T11:11:01.360Z", "finishedAt": "2024-12-26T11:11:01.424Z"}, {"name": "Create the cluster's identity", "error": null, "stage": 1, "state": null, "intent": {"aks": {"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/payments/providers/Microsoft.ManagedIdentity/userAssignedIdentities/private-b95ab7bd", "step": "createIdentity"}}, "status": "succeeded", "startedAt": "2024-12-26T11:11:01.483Z", "finishedAt": "2024-12-26T11:11:01.580Z"}, {"name": "Give the cluster's identity Network Contributor on spoke", "error": null, "stage": 2, "state": null, "intent": {"aks": {"step": "grantRole", "grant": {"role": "networkContributor", "scope": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/spoke/providers/Microsoft.Network/virtualNetworks/spoke"}}}, "status": "succeeded", "startedAt": "2024-12-26T11:11:01.587Z", "finishedAt": "2024-12-26T11:11:01.667Z"}, {"name": "Give the cluster's identity Private DNS Zone Contributor on privatelink.westeurope.azmk8s.io", "error": null, "stage": 2, "state": null, "intent": {"aks": {"step": "grantRole", "grant": {"role": "privateDnsZoneContributor", "scope": "/subscriptions/22222222-2222-2222-2222-222222222222/resourceGroups/hub/providers/Microsoft.Network/privateDnsZones/privatelink.westeurope.azmk8s.io"}}}, "status": "succeeded", "startedAt": "2024-12-26T11:11:01.587Z", "finishedAt": "2024-12-26T11:11:01.678Z"}, {"name": "Create resource group DefaultResourceGroup-WEU", "error": null, "stage": 3, "state": null, "intent": {"aks": {"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/DefaultResourceGroup-WEU", "step": "createGroup", "location": "westeurope"}}, "status": "succeeded", "startedAt": "2024-12-26T11:11:01.692Z", "finishedAt": "2024-12-26T11:11:01.727Z"}, {"name": "Create Log Analytics workspace DefaultWorkspace-11111111-1111-1111-1111-111111111111-WEU", "error": null, "stage": 4, "state": null, "intent": {"aks": {"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/DefaultResourceGroup-WEU/providers/Microsoft.OperationalInsights/workspaces/DefaultWorkspace-11111111-1111-1111-1111-111111111111-WEU", "step": "createWorkspace", "region": "westeurope"}}, "status": "succeeded", "startedAt": "2024-12-26T11:11:01.733Z", "finishedAt": "2024-12-26T11:11:01.842Z"}, {"name": "Set up a data collection rule for DefaultWorkspace-11111111-1111-1111-1111-111111111111-WEU", "error": null, "stage": 5, "state": null, "intent": {"aks": {"step": "createCollectionRule", "region": "westeurope"}}, "status": "succeeded", "startedAt": "2024-12-26T11:11:01.855Z", "finishedAt": "2024-12-26T11:11:01.905Z"}, {"name": "Create AKS cluster private", "error": null, "stage": 6, "state": null, "intent": {"aks": {"step": "createCluster"}}, "status": "succeeded", "startedAt": "2024-12-26T11:11:01.932Z", "finishedAt": "2024-12-26T11:11:02.427Z"}, {"name": "Link the cluster to its data collection rule", "error": null, "stage": 7, "state": null, "intent": {"aks": {"rule": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/payments/providers/Microsoft.Insights/dataCollectionRules/MSCI-westeurope-private-b95ab7bd", "step": "linkCollectionRule"}}, "status": "succeeded", "startedAt": "2024-12-26T11:11:02.430Z", "finishedAt": "2024-12-26T11:11:02.456Z"}]	\N	{}	\N	f	2024-12-26 11:11:02.46613+00	f	8	f	2999-01-01 00:00:00+00	admin	fefa347f-ee62-45b0-ad26-e97e731bc2df	2024-12-26 11:11:00.923093+00	2024-12-26 11:11:01.068928+00	2024-12-26 11:11:02.475177+00
019402a9-a942-7275-a1d0-77643fc81dbe	2	1	019402a9-a93f-7608-b417-97305089f23f	cluster.create	prod-1	default	{}	\N	\N	{"spec": {"aks": {"tags": {}, "network": {"plugin": "azure", "podCidr": "10.244.0.0/16", "pluginMode": "overlay", "serviceCidr": "10.0.0.0/16", "dnsServiceIp": "10.0.0.10"}, "location": "westeurope", "nodePools": {"system": {"mode": "system", "count": 3, "vmSize": "Standard_D4s_v5"}}, "resourceGroup": "prod-1", "subscriptionId": "11111111-1111-1111-1111-111111111111"}, "name": "prod-1", "team": "default", "gitops": {"platform": {"git": {"ref": {"branch": "main"}, "url": "https://git.example.com/prod-1", "timeout": "10m", "interval": "10m"}, "scope": "cluster", "locked": false, "backend": "azure", "suspend": false, "namespace": "flux-system", "readyTimeout": "10m", "kustomizations": {"apps": {"path": "./apps", "wait": true, "force": false, "prune": false, "timeout": "10m", "interval": "10m", "dependsOn": ["infra"]}, "infra": {"path": "./infra", "wait": true, "force": false, "prune": true, "timeout": "10m", "interval": "10m"}}}}, "labels": {"env": "prod"}, "deletionProtection": false}, "task": "create", "place": [], "scope": [["aks"], ["selfManaged"], ["external"], ["adopt"], ["gitops"]], "changed": [], "removed": [], "retired": [], "secrets": [], "generation": 1, "confirmations": {}}	\N	succeeded	[{"name": "Create resource group prod-1", "error": null, "stage": 0, "state": null, "intent": {"aks": {"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/prod-1", "step": "createGroup", "location": "westeurope"}}, "status": "succeeded", "startedAt": "2024-12-26T11:11:01.357Z", "finishedAt": "2024-12-26T11:11:01.419Z"}, {"name": "Create AKS cluster prod-1", "error": null, "stage": 1, "state": null, "intent": {"aks": {"step": "createCluster"}}, "status": "succeeded", "startedAt": "2024-12-26T11:11:01.422Z", "finishedAt": "2024-12-26T11:11:01.878Z"}, {"name": "Install Azure's Flux extension", "error": null, "stage": 2, "state": null, "intent": {"gitops": {"name": "flux", "step": "installExtension"}}, "status": "succeeded", "startedAt": "2024-12-26T11:11:01.888Z", "finishedAt": "2024-12-26T11:11:01.993Z"}, {"name": "Create Flux configuration platform", "error": null, "stage": 3, "state": null, "intent": {"gitops": {"name": "platform", "step": "apply", "paths": [[]], "whole": true}}, "status": "succeeded", "startedAt": "2024-12-26T11:11:02.005Z", "finishedAt": "2024-12-26T11:11:02.124Z"}, {"name": "Wait for Flux to sync platform", "error": null, "stage": 4, "state": null, "intent": {"gitops": {"name": "platform", "step": "awaitSync", "scope": [["aks"], ["selfManaged"], ["external"], ["adopt"], ["gitops"]]}}, "status": "succeeded", "startedAt": "2024-12-26T11:11:02.132Z", "finishedAt": "2024-12-26T11:11:02.172Z"}]	\N	{}	\N	f	2024-12-26 11:11:02.185106+00	f	9	f	2999-01-01 00:00:00+00	admin	f59788fb-fd63-49f8-ac0b-4794b42d5e99	2024-12-26 11:11:00.926239+00	2024-12-26 11:11:01.068928+00	2024-12-26 11:11:02.192676+00
019402a9-a9ca-7292-94f7-c52d6d808157	11	1	019402a9-a969-7044-8f42-3242dacdc44d	cluster.create	external	default	{}	\N	\N	{"spec": {"name": "external", "team": "default", "gitops": {"platform": {"git": {"ref": {"branch": "main"}, "url": "https://git.example.com/platform", "timeout": "10m", "httpsKey": "(set)", "interval": "10m", "httpsUser": "ci"}, "scope": "cluster", "locked": false, "backend": "native", "suspend": false, "namespace": "flux-system", "readyTimeout": "10m", "kustomizations": {"apps": {"path": "./apps", "wait": true, "force": false, "prune": false, "timeout": "10m", "interval": "10m", "dependsOn": ["infra"]}, "infra": {"path": "./infra", "wait": true, "force": false, "prune": true, "timeout": "10m", "interval": "10m"}}}}, "labels": {}, "external": {"kubeconfig": "(set)"}, "deletionProtection": false}, "task": "create", "place": [], "scope": [["aks"], ["selfManaged"], ["external"], ["adopt"], ["gitops"]], "changed": [], "removed": [], "retired": [], "secrets": [{"id": "019402a9-a969-7044-8f42-3243046b201b", "path": ["external", "kubeconfig"], "recipient": ""}, {"id": "019402a9-a9b4-77c7-9e76-dd19053ba36f", "path": ["gitops", "platform", "git", "httpsKey"], "recipient": "https://git.example.com"}], "generation": 1, "confirmations": {}}	\N	succeeded	[{"name": "Install Flux", "error": null, "stage": 0, "state": null, "intent": {"gitops": {"step": "installFlux"}}, "status": "succeeded", "startedAt": "2024-12-26T11:11:01.343Z", "finishedAt": "2024-12-26T11:11:01.594Z"}, {"name": "Create Flux configuration platform", "error": null, "stage": 1, "state": null, "intent": {"gitops": {"name": "platform", "step": "apply", "paths": [[]], "whole": true}}, "status": "succeeded", "startedAt": "2024-12-26T11:11:01.611Z", "finishedAt": "2024-12-26T11:11:01.863Z"}, {"name": "Wait for Flux to sync platform", "error": null, "stage": 2, "state": null, "intent": {"gitops": {"name": "platform", "step": "awaitSync", "scope": [["aks"], ["selfManaged"], ["external"], ["adopt"], ["gitops"]]}}, "status": "succeeded", "startedAt": "2024-12-26T11:11:01.874Z", "finishedAt": "2024-12-26T11:11:01.943Z"}]	\N	{}	\N	f	2024-12-26 11:11:01.970684+00	f	1	f	2999-01-01 00:00:00+00	admin	80b27022-5997-482a-91c3-d811e08b271b	2024-12-26 11:11:00.967786+00	2024-12-26 11:11:01.129329+00	2024-12-26 11:11:01.992411+00
019402a9-a952-700d-b929-063d4693da67	5	1	019402a9-a949-77db-8104-752674139f83	cluster.create	own	default	{}	\N	\N	{"spec": {"name": "own", "team": "default", "labels": {}, "selfManaged": {"tags": {"cost-center": "42"}, "linux": {"adminUsername": "azureuser", "sshPublicKeys": ["ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAECAwQFBgcICQoLDA0ODxAREhMUFRYXGBkaGxwdHh8g"]}, "network": {"cidr": "10.0.0.0/16", "podCidr": "10.244.0.0/16", "subnets": {"nodes": {"cidr": "10.0.0.0/20", "type": "private"}}, "serviceCidr": "10.96.0.0/16"}, "location": "westeurope", "apiServer": {"allowedCidrs": ["203.0.113.0/24"], "loadBalancer": {"type": "public"}}, "nodePools": {"work": {"count": 2, "subnet": "nodes", "vmSize": "Standard_D4s_v5", "osDiskSizeGb": 128}}, "controlPlane": {"subnet": "nodes", "vmSize": "Standard_D4s_v5", "osDiskSizeGb": 128}, "resourceGroup": "own", "subscriptionId": "11111111-1111-1111-1111-111111111111", "kubernetesVersion": "1.34.3"}, "deletionProtection": false}, "task": "create", "place": [], "scope": [["aks"], ["selfManaged"], ["external"], ["adopt"], ["gitops"]], "changed": [], "removed": [], "retired": [], "secrets": [], "generation": 1, "confirmations": {}}	\N	succeeded	[{"name": "Create resource group own", "error": null, "stage": 0, "state": null, "intent": {"selfManaged": {"step": "createGroup"}}, "status": "succeeded", "startedAt": "2024-12-26T11:11:01.371Z", "finishedAt": "2024-12-26T11:11:01.442Z"}, {"name": "Make the cluster's certificate authority", "error": null, "stage": 1, "state": null, "intent": {"selfManaged": {"step": "makeAuthority"}}, "status": "succeeded", "startedAt": "2024-12-26T11:11:01.457Z", "finishedAt": "2024-12-26T11:11:01.475Z"}, {"name": "Create the control plane's identity", "error": null, "stage": 2, "state": null, "intent": {"selfManaged": {"part": "identity", "step": "write"}}, "status": "succeeded", "startedAt": "2024-12-26T11:11:01.492Z", "finishedAt": "2024-12-26T11:11:01.703Z"}, {"name": "Create the machines' application security group", "error": null, "stage": 2, "state": null, "intent": {"selfManaged": {"part": "members", "step": "write"}}, "status": "succeeded", "startedAt": "2024-12-26T11:11:01.492Z", "finishedAt": "2024-12-26T11:11:01.799Z"}, {"name": "Create the outbound public IP", "error": null, "stage": 2, "state": null, "intent": {"selfManaged": {"part": "outboundAddress", "step": "write"}}, "status": "succeeded", "startedAt": "2024-12-26T11:11:01.492Z", "finishedAt": "2024-12-26T11:11:01.791Z"}, {"name": "Create the API's public IP", "error": null, "stage": 2, "state": null, "intent": {"selfManaged": {"part": "apiAddress", "step": "write"}}, "status": "succeeded", "startedAt": "2024-12-26T11:11:01.492Z", "finishedAt": "2024-12-26T11:11:01.785Z"}, {"name": "Create the NAT gateway", "error": null, "stage": 3, "state": null, "intent": {"selfManaged": {"part": "gateway", "step": "write"}}, "status": "succeeded", "startedAt": "2024-12-26T11:11:01.810Z", "finishedAt": "2024-12-26T11:11:02.073Z"}, {"name": "Create the nodes' security group", "error": null, "stage": 3, "state": null, "intent": {"selfManaged": {"part": "nodeRules", "step": "write"}}, "status": "succeeded", "startedAt": "2024-12-26T11:11:01.810Z", "finishedAt": "2024-12-26T11:11:02.067Z"}, {"name": "Create the control plane's security group", "error": null, "stage": 3, "state": null, "intent": {"selfManaged": {"part": "controlPlaneRules", "step": "write"}}, "status": "succeeded", "startedAt": "2024-12-26T11:11:01.810Z", "finishedAt": "2024-12-26T11:11:02.060Z"}, {"name": "Create the identity's Network Contributor role", "error": null, "stage": 3, "state": null, "intent": {"selfManaged": {"part": "networkRole", "step": "write"}}, "status": "succeeded", "startedAt": "2024-12-26T11:11:01.810Z", "finishedAt": "2024-12-26T11:11:01.904Z"}, {"name": "Create the identity's Virtual Machine Contributor role", "error": null, "stage": 3, "state": null, "intent": {"selfManaged": {"part": "machineRole", "step": "write"}}, "status": "succeeded", "startedAt": "2024-12-26T11:11:01.810Z", "finishedAt": "2024-12-26T11:11:01.983Z"}, {"name": "Create the virtual network", "error": null, "stage": 4, "state": null, "intent": {"selfManaged": {"part": "network", "step": "write"}}, "status": "succeeded", "startedAt": "2024-12-26T11:11:02.077Z", "finishedAt": "2024-12-26T11:11:02.148Z"}, {"name": "Create the API load balancer", "error": null, "stage": 5, "state": null, "intent": {"selfManaged": {"part": "balancer", "step": "write"}}, "status": "succeeded", "startedAt": "2024-12-26T11:11:02.155Z", "finishedAt": "2024-12-26T11:11:02.226Z"}, {"name": "Create the control plane's network interface", "error": null, "stage": 6, "state": null, "intent": {"selfManaged": {"part": "interface", "step": "write"}}, "status": "succeeded", "startedAt": "2024-12-26T11:11:02.228Z", "finishedAt": "2024-12-26T11:11:02.291Z"}, {"name": "Create the control plane's machine", "error": null, "stage": 7, "state": null, "intent": {"selfManaged": {"part": "machine", "step": "write"}}, "status": "succeeded", "startedAt": "2024-12-26T11:11:02.294Z", "finishedAt": "2024-12-26T11:11:02.376Z"}, {"name": "Wait for the API server", "error": null, "stage": 8, "state": null, "intent": {"selfManaged": {"step": "awaitApi"}}, "status": "succeeded", "startedAt": "2024-12-26T11:11:02.383Z", "finishedAt": "2024-12-26T11:11:02.398Z"}, {"name": "Install the pod network and Azure's cloud provider", "error": null, "stage": 9, "state": null, "intent": {"selfManaged": {"step": "installAddons"}}, "status": "succeeded", "startedAt": "2024-12-26T11:11:02.400Z", "finishedAt": "2024-12-26T11:11:02.555Z"}, {"name": "Issue a join token", "error": null, "stage": 10, "state": null, "intent": {"selfManaged": {"step": "issueToken"}}, "status": "succeeded", "startedAt": "2024-12-26T11:11:02.559Z", "finishedAt": "2024-12-26T11:11:02.569Z"}, {"name": "Create pool work", "error": null, "stage": 11, "state": null, "intent": {"selfManaged": {"part": {"pool": "work"}, "step": "write"}}, "status": "succeeded", "startedAt": "2024-12-26T11:11:02.573Z", "finishedAt": "2024-12-26T11:11:02.632Z"}, {"name": "Wait for the nodes to be Ready", "error": null, "stage": 12, "state": null, "intent": {"selfManaged": {"step": "awaitNodes", "pools": ["work"]}}, "status": "succeeded", "startedAt": "2024-12-26T11:11:02.636Z", "finishedAt": "2024-12-26T11:11:02.658Z"}, {"name": "Read the cluster's state", "error": null, "stage": 13, "state": null, "intent": {"selfManaged": {"step": "look"}}, "status": "succeeded", "startedAt": "2024-12-26T11:11:02.661Z", "finishedAt": "2024-12-26T11:11:02.700Z"}]	\N	{"Fleetyard's own address must be in apiServer.allowedCidrs, or it cannot manage the cluster's nodes."}	\N	f	2024-12-26 11:11:02.70561+00	f	8	f	2999-01-01 00:00:00+00	admin	d5232e3b-2203-4580-b51f-cc3a6aea8e44	2024-12-26 11:11:00.934905+00	2024-12-26 11:11:01.068928+00	2024-12-26 11:11:02.710141+00
019402a9-b13a-7424-9448-6299602b93a5	13	1	eba47e9c-2059-8fcb-9d3a-cbdd1a03a26e	cluster.refresh	found.gke	platform	{}	\N	\N	{"spec": {"name": "found.gke", "team": "platform", "labels": {"cloud": "google"}, "discovered": {"name": "found", "source": "gke", "namespace": "config-control"}, "deletionProtection": false}, "task": "refresh", "place": [], "scope": [], "changed": [], "removed": [], "retired": [], "secrets": [], "generation": 1, "confirmations": {}}	\N	failed	\N	\N	{}	{"code": "CaCertificateMissing", "hint": "Check the ContainerCluster's status in the management cluster; Config Connector fills this in once the cluster exists.", "step": null, "message": "The ContainerCluster has no masterAuth.clusterCaCertificate, in status.observedState or in spec.", "azureRequestId": null}	f	2024-12-26 11:11:03.016793+00	f	1	f	2999-01-01 00:00:00+00	source gke	\N	2024-12-26 11:11:02.964864+00	2024-12-26 11:11:02.97289+00	2024-12-26 11:11:03.019941+00
019402a9-b689-718c-9180-690f8f2dd3ba	19	1	019402a9-b685-7597-a57a-b3aae67b9fae	cluster.create	creating	default	{}	\N	\N	{"spec": {"aks": {"tags": {}, "network": {"plugin": "azure", "podCidr": "10.244.0.0/16", "pluginMode": "overlay", "serviceCidr": "10.0.0.0/16", "dnsServiceIp": "10.0.0.10"}, "location": "westeurope", "nodePools": {"system": {"mode": "system", "count": 3, "vmSize": "Standard_D4s_v5"}}, "resourceGroup": "creating", "subscriptionId": "11111111-1111-1111-1111-111111111111"}, "name": "creating", "team": "default", "gitops": {"platform": {"git": {"ref": {"branch": "main"}, "url": "https://git.example.com/creating", "timeout": "10m", "interval": "10m"}, "scope": "cluster", "locked": false, "backend": "azure", "suspend": false, "namespace": "flux-system", "readyTimeout": "10m", "kustomizations": {"apps": {"path": "./apps", "wait": true, "force": false, "prune": false, "timeout": "10m", "interval": "10m", "dependsOn": ["infra"]}, "infra": {"path": "./infra", "wait": true, "force": false, "prune": true, "timeout": "10m", "interval": "10m"}}}}, "labels": {"env": "creating"}, "deletionProtection": false}, "task": "create", "place": [], "scope": [["aks"], ["selfManaged"], ["external"], ["adopt"], ["gitops"]], "changed": [], "removed": [], "retired": [], "secrets": [], "generation": 1, "confirmations": {}}	\N	running	[{"name": "Create resource group creating", "error": null, "stage": 0, "state": null, "intent": {"aks": {"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/creating", "step": "createGroup", "location": "westeurope"}}, "status": "succeeded", "startedAt": "2024-12-26T11:11:04.410Z", "finishedAt": "2024-12-26T11:11:04.423Z"}, {"name": "Create AKS cluster creating", "error": null, "stage": 1, "state": {"write": {"pause": null, "phase": {"at": "2024-12-26T11:11:04.445Z", "name": "accepted", "askedAt": "2024-12-26T11:11:07.036Z", "operation": {"form": "status", "target": {"path": "/subscriptions/11111111-1111-1111-1111-111111111111/providers/Microsoft.ContainerService/locations/westeurope/operations/019402a9-b6fb-7048-b935-5267571909d3", "query": "api-version=2025-03-01&s=simulated-signature"}, "requestId": "22f769b4-c2c4-4b33-9d55-d4cbd742d2c9", "subscription": "11111111-1111-1111-1111-111111111111"}, "abortTried": false}, "trouble": null, "registrations": 0, "failedAttempts": 0}, "beganAt": null, "troubleSince": null}, "intent": {"aks": {"step": "createCluster"}}, "status": "running", "startedAt": "2024-12-26T11:11:04.425Z", "finishedAt": null}, {"name": "Install Azure's Flux extension", "error": null, "stage": 2, "state": null, "intent": {"gitops": {"name": "flux", "step": "installExtension"}}, "status": "pending", "startedAt": null, "finishedAt": null}, {"name": "Create Flux configuration platform", "error": null, "stage": 3, "state": null, "intent": {"gitops": {"name": "platform", "step": "apply", "paths": [[]], "whole": true}}, "status": "pending", "startedAt": null, "finishedAt": null}, {"name": "Wait for Flux to sync platform", "error": null, "stage": 4, "state": null, "intent": {"gitops": {"name": "platform", "step": "awaitSync", "scope": [["aks"], ["selfManaged"], ["external"], ["adopt"], ["gitops"]]}}, "status": "pending", "startedAt": null, "finishedAt": null}]	Azure is creating the cluster (usually 5 minutes)	{}	\N	f	2024-12-26 11:11:07.45276+00	f	37	f	2999-01-01 00:00:00+00	admin	b876a3d9-5ee1-4926-a0f9-cd0cf4b657b7	2024-12-26 11:11:04.323722+00	2024-12-26 11:11:04.342939+00	\N
019402a9-c0fa-77fe-bc2f-e68442d22ca1	25	1	019402a9-c0f8-7245-9976-a89f88e8989f	cluster.create	in-doubt	default	{}	\N	\N	{"spec": {"aks": {"tags": {}, "network": {"plugin": "azure", "podCidr": "10.244.0.0/16", "pluginMode": "overlay", "serviceCidr": "10.0.0.0/16", "dnsServiceIp": "10.0.0.10"}, "location": "westeurope", "nodePools": {"system": {"mode": "system", "count": 3, "vmSize": "Standard_D4s_v5"}}, "resourceGroup": "in-doubt", "subscriptionId": "11111111-1111-1111-1111-111111111111"}, "name": "in-doubt", "team": "default", "labels": {}, "deletionProtection": false}, "task": "create", "place": [], "scope": [["aks"], ["selfManaged"], ["external"], ["adopt"], ["gitops"]], "changed": [], "removed": [], "retired": [], "secrets": [], "generation": 1, "confirmations": {}}	\N	running	[{"name": "Create resource group in-doubt", "error": null, "stage": 0, "state": null, "intent": {"aks": {"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/in-doubt", "step": "createGroup", "location": "westeurope"}}, "status": "succeeded", "startedAt": "2024-12-26T11:11:07.141Z", "finishedAt": "2024-12-26T11:11:07.197Z"}, {"name": "Create AKS cluster in-doubt", "error": null, "stage": 1, "state": {"write": {"pause": null, "phase": {"at": "2024-12-26T11:11:07.256Z", "name": "sent", "wasBroken": false}, "trouble": null, "registrations": 0, "failedAttempts": 0}, "beganAt": null, "troubleSince": null}, "intent": {"aks": {"step": "createCluster"}}, "status": "running", "startedAt": "2024-12-26T11:11:07.213Z", "finishedAt": null}]	\N	{}	\N	f	2024-12-26 11:11:13.265531+00	t	1	f	2999-01-01 00:00:00+00	admin	53c910ed-ad37-4dc0-9d4a-73d585f1a29b	2024-12-26 11:11:06.999643+00	2024-12-26 11:11:07.014645+00	\N
019402a9-b748-7043-a102-12380eb680cf	20	1	019402a9-a966-771a-9010-459e9b5ef31f	cluster.update	replacing	default	{}	\N	\N	{"spec": {"aks": {"tags": {}, "network": {"plugin": "azure", "podCidr": "10.244.0.0/16", "pluginMode": "overlay", "serviceCidr": "10.0.0.0/16", "dnsServiceIp": "10.0.0.10"}, "location": "westeurope", "nodePools": {"system": {"mode": "system", "count": 3, "vmSize": "Standard_D8s_v5"}}, "resourceGroup": "replacing", "subscriptionId": "11111111-1111-1111-1111-111111111111", "kubernetesVersion": "1.33"}, "name": "replacing", "team": "default", "labels": {}, "deletionProtection": false}, "task": "update", "place": [], "scope": [["aks", "nodePools", "system", "vmSize"]], "changed": [["aks", "nodePools", "system", "vmSize"]], "removed": [], "retired": [], "secrets": [], "generation": 3, "confirmations": {"allowReplace": true, "confirmRemove": true}}	\N	running	[{"name": "Add the temporary pool for system", "error": null, "stage": 0, "state": null, "intent": {"aks": {"pool": "system", "step": "addStandIn"}}, "status": "succeeded", "startedAt": "2024-12-26T11:11:04.562Z", "finishedAt": "2024-12-26T11:11:04.754Z"}, {"name": "Drain and delete the old pool system", "error": null, "stage": 1, "state": {"write": {"pause": null, "phase": {"at": "2024-12-26T11:11:04.777Z", "name": "accepted", "askedAt": "2024-12-26T11:11:06.768Z", "operation": {"form": "status", "target": {"path": "/subscriptions/11111111-1111-1111-1111-111111111111/providers/Microsoft.ContainerService/locations/westeurope/operations/019402a9-b848-76be-84e0-ad5136d611a1", "query": "api-version=2025-03-01&s=simulated-signature"}, "requestId": "41c19b99-ffab-466a-8aed-8880e2c36c73", "subscription": "11111111-1111-1111-1111-111111111111"}, "abortTried": false}, "trouble": null, "registrations": 0, "failedAttempts": 0}, "beganAt": null, "troubleSince": null}, "intent": {"aks": {"pool": "system", "step": "deletePool", "replacing": true}}, "status": "running", "startedAt": "2024-12-26T11:11:04.756Z", "finishedAt": null}, {"name": "Add pool system", "error": null, "stage": 2, "state": null, "intent": {"aks": {"pool": "system", "step": "addPool", "keepCount": true}}, "status": "pending", "startedAt": null, "finishedAt": null}, {"name": "Drain and delete the temporary pool for system", "error": null, "stage": 3, "state": null, "intent": {"aks": {"pool": "system", "step": "deleteStandIn"}}, "status": "pending", "startedAt": null, "finishedAt": null}]	Azure is draining and deleting the pool system	{}	\N	f	2024-12-26 11:11:07.423332+00	f	36	f	2999-01-01 00:00:00+00	admin	b6ad9b08-df89-48a0-8138-7c27b2bb872f	2024-12-26 11:11:04.513825+00	2024-12-26 11:11:04.527084+00	\N
019402a9-a949-77db-8104-7525933b14fc	3	1	019402a9-a93b-76ca-b5c8-67895b435bcf	cluster.adopt	adopted	default	{}	\N	\N	{"spec": {"name": "adopted", "team": "default", "adopt": {"resourceId": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/adopted/providers/Microsoft.ContainerService/managedClusters/adopted"}, "labels": {}, "deletionProtection": false}, "task": {"adopt": {"protect": false}}, "place": [], "scope": [["aks"], ["selfManaged"], ["external"], ["adopt"], ["gitops"]], "changed": [], "removed": [], "retired": [], "secrets": [], "generation": 1, "confirmations": {}}	\N	succeeded	[{"name": "Adopt AKS cluster adopted", "error": null, "stage": 0, "state": null, "intent": {"adopt": {"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/adopted/providers/Microsoft.ContainerService/managedClusters/adopted"}}, "status": "succeeded", "startedAt": "2024-12-26T11:11:01.262Z", "finishedAt": "2024-12-26T11:11:01.314Z"}, {"name": "Import its Flux configurations", "error": null, "stage": 1, "state": null, "intent": "importGitops", "status": "succeeded", "startedAt": "2024-12-26T11:11:01.349Z", "finishedAt": "2024-12-26T11:11:01.408Z"}]	\N	{}	\N	f	2024-12-26 11:11:01.454949+00	f	1	f	2999-01-01 00:00:00+00	admin	b240c9b8-33a8-403f-b19d-64e173dd7274	2024-12-26 11:11:00.923172+00	2024-12-26 11:11:01.068928+00	2024-12-26 11:11:01.478042+00
019402a9-b8cf-7054-87a3-8a3ce913e3f5	21	1	019402a9-a9af-75a1-b9ab-ad81a6ff3e2c	cluster.delete	deleting	default	{}	\N	\N	{"spec": {"aks": {"tags": {}, "network": {"plugin": "azure", "podCidr": "10.244.0.0/16", "pluginMode": "overlay", "serviceCidr": "10.0.0.0/16", "dnsServiceIp": "10.0.0.10"}, "location": "westeurope", "nodePools": {"system": {"mode": "system", "count": 3, "vmSize": "Standard_D4s_v5"}}, "resourceGroup": "deleting", "subscriptionId": "11111111-1111-1111-1111-111111111111", "kubernetesVersion": "1.33"}, "name": "deleting", "team": "default", "labels": {}, "deletionProtection": false}, "task": "delete", "place": [], "scope": [], "changed": [], "removed": [], "retired": [], "secrets": [], "generation": 2, "confirmations": {}}	\N	running	[{"name": "Delete AKS cluster deleting, and with it the resource group MC_deleting_deleting_westeurope: the nodes, the load balancers and the volumes' disks", "error": null, "stage": 0, "state": {"write": {"pause": null, "phase": {"at": "2024-12-26T11:11:04.982Z", "name": "accepted", "askedAt": "2024-12-26T11:11:07.048Z", "operation": {"form": "status", "target": {"path": "/subscriptions/11111111-1111-1111-1111-111111111111/providers/Microsoft.ContainerService/locations/westeurope/operations/019402a9-b918-734f-baa9-aa1f0a6b7cfd", "query": "api-version=2025-03-01&s=simulated-signature"}, "requestId": "b24f84ee-94e8-4a61-aa02-2c3f8e21281b", "subscription": "11111111-1111-1111-1111-111111111111"}, "abortTried": false}, "trouble": null, "registrations": 0, "failedAttempts": 0}, "beganAt": null, "troubleSince": null}, "intent": {"aks": {"step": "deleteCluster"}}, "status": "running", "startedAt": "2024-12-26T11:11:04.950Z", "finishedAt": null}, {"name": "Delete resource group deleting, if it is empty", "error": null, "stage": 1, "state": null, "intent": {"aks": {"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/deleting", "step": "deleteGroup"}}, "status": "pending", "startedAt": null, "finishedAt": null}]	Azure is deleting the cluster (usually 3 minutes)	{}	\N	f	2024-12-26 11:11:07.422402+00	f	31	f	2999-01-01 00:00:00+00	admin	460caa99-e00d-4a46-ad08-6adc6d8b64e5	2024-12-26 11:11:04.904785+00	2024-12-26 11:11:04.91704+00	\N
019402a9-a9ca-7292-94f7-c52ef44a63aa	10	1	019402a9-a972-7733-b6cd-9ff4eeb0adb2	cluster.create	arc	default	{}	\N	\N	{"spec": {"name": "arc", "team": "default", "gitops": {"platform": {"git": {"ref": {"branch": "main"}, "url": "https://git.example.com/platform", "timeout": "10m", "httpsKey": "(set)", "interval": "10m", "httpsUser": "ci"}, "scope": "cluster", "locked": false, "backend": "azure", "suspend": false, "namespace": "flux-system", "readyTimeout": "10m", "kustomizations": {"apps": {"path": "./apps", "wait": true, "force": false, "prune": false, "timeout": "10m", "interval": "10m", "dependsOn": ["infra"]}, "infra": {"path": "./infra", "wait": true, "force": false, "prune": true, "timeout": "10m", "interval": "10m"}}}}, "labels": {}, "external": {"arcResourceId": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/arc/providers/Microsoft.Kubernetes/connectedClusters/arc"}, "deletionProtection": false}, "task": "create", "place": [], "scope": [["aks"], ["selfManaged"], ["external"], ["adopt"], ["gitops"]], "changed": [], "removed": [], "retired": [], "secrets": [{"id": "019402a9-a972-7733-b6cd-9ff587c27d39", "path": ["gitops", "platform", "git", "httpsKey"], "recipient": "https://git.example.com"}], "generation": 1, "confirmations": {}}	\N	succeeded	[{"name": "Install Azure's Flux extension", "error": null, "stage": 0, "state": null, "intent": {"gitops": {"name": "flux", "step": "installExtension"}}, "status": "succeeded", "startedAt": "2024-12-26T11:11:01.339Z", "finishedAt": "2024-12-26T11:11:01.569Z"}, {"name": "Create Flux configuration platform", "error": null, "stage": 1, "state": null, "intent": {"gitops": {"name": "platform", "step": "apply", "paths": [[]], "whole": true}}, "status": "succeeded", "startedAt": "2024-12-26T11:11:01.586Z", "finishedAt": "2024-12-26T11:11:01.774Z"}, {"name": "Wait for Flux to sync platform", "error": null, "stage": 2, "state": null, "intent": {"gitops": {"name": "platform", "step": "awaitSync", "scope": [["aks"], ["selfManaged"], ["external"], ["adopt"], ["gitops"]]}}, "status": "succeeded", "startedAt": "2024-12-26T11:11:01.779Z", "finishedAt": "2024-12-26T11:11:01.805Z"}, {"name": "Import its Flux configurations", "error": null, "stage": 3, "state": null, "intent": "importGitops", "status": "succeeded", "startedAt": "2024-12-26T11:11:01.820Z", "finishedAt": "2024-12-26T11:11:01.892Z"}]	\N	{}	\N	f	2024-12-26 11:11:01.91979+00	f	3	f	2999-01-01 00:00:00+00	admin	42c04415-002c-495a-85c7-c7dd3b39e1c8	2024-12-26 11:11:00.973447+00	2024-12-26 11:11:01.129329+00	2024-12-26 11:11:01.942202+00
019402a9-a969-7044-8f42-32445b3307cc	8	1	019402a9-a966-771a-9010-459e9b5ef31f	cluster.create	replacing	default	{}	\N	\N	{"spec": {"aks": {"tags": {}, "network": {"plugin": "azure", "podCidr": "10.244.0.0/16", "pluginMode": "overlay", "serviceCidr": "10.0.0.0/16", "dnsServiceIp": "10.0.0.10"}, "location": "westeurope", "nodePools": {"system": {"mode": "system", "count": 3, "vmSize": "Standard_D4s_v5"}}, "resourceGroup": "replacing", "subscriptionId": "11111111-1111-1111-1111-111111111111"}, "name": "replacing", "team": "default", "labels": {}, "deletionProtection": false}, "task": "create", "place": [], "scope": [["aks"], ["selfManaged"], ["external"], ["adopt"], ["gitops"]], "changed": [], "removed": [], "retired": [], "secrets": [], "generation": 1, "confirmations": {}}	\N	succeeded	[{"name": "Create resource group replacing", "error": null, "stage": 0, "state": null, "intent": {"aks": {"id": "/subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/replacing", "step": "createGroup", "location": "westeurope"}}, "status": "succeeded", "startedAt": "2024-12-26T11:11:01.353Z", "finishedAt": "2024-12-26T11:11:01.471Z"}, {"name": "Create AKS cluster replacing", "error": null, "stage": 1, "state": null, "intent": {"aks": {"step": "createCluster"}}, "status": "succeeded", "startedAt": "2024-12-26T11:11:01.483Z", "finishedAt": "2024-12-26T11:11:01.987Z"}]	\N	{}	\N	f	2024-12-26 11:11:02.000924+00	f	6	f	2999-01-01 00:00:00+00	admin	30af59f1-822b-41b0-834a-e00f0c40a0f0	2024-12-26 11:11:00.963631+00	2024-12-26 11:11:01.068928+00	2024-12-26 11:11:02.014977+00
019402a9-bf20-73f1-9dcb-5edbb7db32ed	24	1	019402a9-a969-7044-8f42-3242dacdc44d	gitops.apply	external	default	{}	\N	\N	{"spec": {"name": "external", "team": "default", "gitops": {"platform": {"git": {"ref": {"branch": "next"}, "url": "https://git.example.com/platform", "timeout": "10m", "httpsKey": "(set)", "interval": "10m", "httpsUser": "ci"}, "scope": "cluster", "locked": false, "backend": "native", "suspend": false, "namespace": "flux-system", "readyTimeout": "10m", "kustomizations": {"apps": {"path": "./apps", "wait": true, "force": false, "prune": false, "timeout": "10m", "interval": "10m", "dependsOn": ["infra"]}, "infra": {"path": "./infra", "wait": true, "force": false, "prune": true, "timeout": "10m", "interval": "10m"}}}}, "labels": {}, "external": {"kubeconfig": "(set)"}, "deletionProtection": false}, "task": "applyGitops", "place": ["gitops", "platform"], "scope": [["gitops", "platform", "git", "ref", "branch"]], "changed": [["gitops", "platform", "git", "ref", "branch"]], "removed": [], "retired": [], "secrets": [{"id": "019402a9-a969-7044-8f42-3243046b201b", "path": ["external", "kubeconfig"], "recipient": ""}, {"id": "019402a9-a9b4-77c7-9e76-dd19053ba36f", "path": ["gitops", "platform", "git", "httpsKey"], "recipient": "https://git.example.com"}], "generation": 2, "confirmations": {}}	\N	running	[{"name": "Update Flux configuration platform", "error": null, "stage": 0, "state": null, "intent": {"gitops": {"name": "platform", "step": "apply", "paths": [["git", "ref"]], "whole": false}}, "status": "succeeded", "startedAt": "2024-12-26T11:11:06.645Z", "finishedAt": "2024-12-26T11:11:06.814Z"}, {"name": "Wait for Flux to sync platform", "error": null, "stage": 1, "state": {"write": {"pause": null, "phase": {"name": "unsent"}, "trouble": null, "registrations": 0, "failedAttempts": 0}, "beganAt": "2024-12-26T11:11:06.826Z", "troubleSince": null}, "intent": {"gitops": {"name": "platform", "step": "awaitSync", "scope": [["gitops", "platform", "git", "ref", "branch"]]}}, "status": "running", "startedAt": "2024-12-26T11:11:06.820Z", "finishedAt": null}]	Flux to sync platform. Source: Flux has not reported on this generation yet	{}	\N	f	2024-12-26 11:11:07.433077+00	f	5	f	2999-01-01 00:00:00+00	admin	d71084d2-034f-4096-91e2-0092ffe6abdc	2024-12-26 11:11:06.51587+00	2024-12-26 11:11:06.545212+00	\N
019402a9-b5fd-73b8-be8f-84ad59bb5fa7	17	1	019402a9-a947-706b-a603-2afdac0569c6	cluster.update	upgrading	default	{}	\N	\N	{"spec": {"aks": {"tags": {}, "network": {"plugin": "azure", "podCidr": "10.244.0.0/16", "pluginMode": "overlay", "serviceCidr": "10.0.0.0/16", "dnsServiceIp": "10.0.0.10"}, "location": "westeurope", "nodePools": {"system": {"mode": "system", "count": 3, "vmSize": "Standard_D4s_v5"}}, "resourceGroup": "upgrading", "subscriptionId": "11111111-1111-1111-1111-111111111111", "kubernetesVersion": "1.35"}, "name": "upgrading", "team": "default", "labels": {}, "deletionProtection": false}, "task": "update", "place": [], "scope": [["aks", "kubernetesVersion"]], "changed": [["aks", "kubernetesVersion"]], "removed": [], "retired": [], "secrets": [], "generation": 3, "confirmations": {}}	\N	running	[{"name": "Upgrade the control plane to 1.34.2", "error": null, "stage": 0, "state": {"write": {"pause": null, "phase": {"at": "2024-12-26T11:11:04.235Z", "name": "accepted", "askedAt": "2024-12-26T11:11:06.845Z", "operation": {"form": "status", "target": {"path": "/subscriptions/11111111-1111-1111-1111-111111111111/providers/Microsoft.ContainerService/locations/westeurope/operations/019402a9-b629-775e-a559-d1b291ae02f3", "query": "api-version=2025-03-01&s=simulated-signature"}, "requestId": "1abfe09e-35bb-40fd-9b80-6036e83bbcfc", "subscription": "11111111-1111-1111-1111-111111111111"}, "abortTried": false}, "trouble": null, "registrations": 0, "failedAttempts": 0}, "beganAt": null, "troubleSince": null}, "intent": {"aks": {"to": "1.34.2", "step": "upgradeControlPlane"}}, "status": "running", "startedAt": "2024-12-26T11:11:04.217Z", "finishedAt": null}, {"name": "Upgrade pool system to 1.34.2", "error": null, "stage": 1, "state": null, "intent": {"aks": {"to": "1.34.2", "pool": "system", "step": "upgradePool"}}, "status": "pending", "startedAt": null, "finishedAt": null}, {"name": "Upgrade the control plane to 1.35.1", "error": null, "stage": 2, "state": null, "intent": {"aks": {"to": "1.35.1", "step": "upgradeControlPlane"}}, "status": "pending", "startedAt": null, "finishedAt": null}, {"name": "Upgrade pool system to 1.35.1", "error": null, "stage": 3, "state": null, "intent": {"aks": {"to": "1.35.1", "pool": "system", "step": "upgradePool"}}, "status": "pending", "startedAt": null, "finishedAt": null}]	Azure is upgrading the control plane to 1.34.2	{}	\N	f	2024-12-26 11:11:07.434697+00	f	41	f	2999-01-01 00:00:00+00	admin	fe17a7ef-2f91-44f2-a4a4-3c571621bb7f	2024-12-26 11:11:04.179174+00	2024-12-26 11:11:04.194121+00	\N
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
019402a9-b4f6-777b-bc20-14e7a95bfc57	prod-1	019402a9-a93f-7608-b417-97305089f23f	1	pending	\N	\N	\N	2 ready	f	\N	\N	{}	\N	f
019402a9-b4f6-777b-bc20-14e7a95bfc57	staging-1	019402a9-a959-71d9-a549-3ada9809959f	0	succeeded	\N	019402a9-b52c-7534-9d60-9c885b12cde6	2024-12-26 11:11:04.115817+00	2 ready	f	019402a9-b52f-704a-825f-d46bcce0930b	{"platform": {"git": {"ref": {"branch": "main"}, "url": "https://git.example.com/staging-1", "timeout": "10m", "httpsKey": "(set)", "interval": "10m", "httpsUser": "ci"}, "scope": "cluster", "locked": false, "backend": "azure", "suspend": false, "namespace": "flux-system", "readyTimeout": "10m", "kustomizations": {"apps": {"path": "./apps", "wait": true, "force": false, "prune": false, "timeout": "10m", "interval": "10m", "dependsOn": ["infra"]}, "infra": {"path": "./infra", "wait": true, "force": false, "prune": true, "timeout": "10m", "interval": "10m"}}}}	{}	\N	f
\.


--
-- Data for Name: rollouts; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.rollouts (id, name, teams, spec, sealed_change, sets, mandate, for_admins, phase, reason, rolls_back, paused_after, job, created_at) FROM stdin;
019402a9-b4f6-777b-bc20-14e7a95bfc57	rotation	{*}	{"name": "rotation", "teams": ["*"], "waves": [{"name": "staging", "soak": null, "selector": "env=staging", "pauseAfter": true, "maxConcurrent": null}, {"name": "rest", "soak": null, "selector": {}, "pauseAfter": false, "maxConcurrent": null}], "change": {"gitopsPatch": {"platform": {"git": {"httpsKey": "(set)", "httpsUser": "ci"}}}}, "follow": false, "selector": "env", "maxFailures": 0}	019402a9-b4ff-72ba-9c8d-abb1e4df6aa8	{gitops.platform}	{"caller": {"role": "admin", "actor": {"id": "key:019402a9-a763-7003-892f-29103ade63ad", "name": "admin", "requestId": "39847b73-0321-4f21-a920-df2ec0091617", "requestedBy": null}, "teams": ["*"]}, "confirmPrune": false}	f	paused	Paused after wave staging.	f	0	019402a9-b50d-77a8-ad4a-5f7039eb68a3	2024-12-26 11:11:03.936961+00
\.


--
-- Data for Name: secrets; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.secrets (id, owner, key_id, nonce, ciphertext) FROM stdin;
019402a9-a969-7044-8f42-3243046b201b	019402a9-a969-7044-8f42-3242dacdc44d	885ac8af4873	\\x15ff546bc392d7406e8ace81	\\xf0ae57e5771b7b036294ee6cec51fa694d1b3e72a49df87320ff7190eb3fa1671d5697839a724620b5096b3f88b20fc712c64873fe015951613fdb878be56bb43caae1d0861217863379ed91fe2672e542d627badfa9854f3c38eab5fff2d3e6ef1764df4ae4372599a22d759cf07acab526b6e34feb2ea596f3c1ce579042bf6f2ea8a7ab758cabbcdefbb2c771498f4adeb6bd093c0552dc205e9a14f483a007acf770accc2a61334a9b8e7eeaa1b941fe48df41eb7cdefc29c21ac1deb82155ddf51189bba928d802085977566f5739ec402b440131b306fae098adb2a794a727b3d21451a5661cf4d3634c7ec5663d3e0855a7c1906af789909f57fbb129edbca072571fc630b985588994a523892d55012741ff3ee8533beb7a256c2e51edee4bd19f3cf0882eefe2fb19e1cf72120de7
019402a9-a9b4-77c7-9e76-dd19053ba36f	019402a9-a969-7044-8f42-3242dacdc44d	885ac8af4873	\\xdbaf434b705f8fea74ac200c	\\x3d4a5259b2423d9d86b4608659137dfa810d4440eb9430be31a8a0e9021daf3a832d
019402a9-a972-7733-b6cd-9ff587c27d39	019402a9-a972-7733-b6cd-9ff4eeb0adb2	885ac8af4873	\\x15f78810521190a7082e62ca	\\x08de83a4061719e3dda65e1e1aeb98c0261d9939519a44fd011efef324a8a3c7a991
019402a9-ab59-7024-b280-06106aa50440	019402a9-a949-77db-8104-752674139f83	885ac8af4873	\\x6e1ba2faa293f6cf37505d84	\\xcafafb422e655b50c1977b06a08cf343158b6cbecc4e24fb6f368a541286b9f97143c0e61ca40f4224aa135ec6bc0f8be59b072773501a7bcb02162d107c551b1e48aa5560a0c68ad2efa85d050d9b5cc0b9aefd2d97a3b95377205da13ddc35940ff821b4eac5d01b3ea0d39c995bae64752f709c3c7410d01c10ea06d79ff720e18639fbf34fc926597d6ffa76c623634ac8415977f7f6047d026526f8bc9aa6674d78444211258d60ddd8f7821ab4104ec17be8442d202e30380f3ee46f6e2016deb8ae0eebe93ad6b0922f58b0783c96f3050c4deb7083399ba37ee4aa423ea223f04842be606e9f69d224f923c7b1e9ad67f146e408c07178b4fa3d58b882159350c052ffee90d9be67f3741b7255683e0f3e3885db62e3e6888e968a6c110e3001354e6a41db1e260edec64920f0d891f9ac619f1ec1a4f342f6cad5cb30717bad84ededdf34155259c65d486aff8ce07b30495cff6b958b752ad32e41dbc82d3c577083d19e34cf03bd60c3c5bb9ef81f28f0590eaf37702c91643a696eafb1e9f77aa3cf678ecd1b1c620cc2884538b89fa9e734029753be2198ba2a08e90221efbb33f9c6059fa25467a1d8eb691dfa8cc55ac7b2ce0de23cf88a12c990e46f6db85b8c733951c92bd6ffe06c2e390bb5b60b9ecf81496bccbc3966654ad259b84ba4c88a39f034a244103aebecae21dff8fb9d484e0274b211048bce4800840cd84b6989deab2d006d184409970fceb67fe470ff8f390c7b571201ee4ed645d2ea041dee6779255f9f0c4a33e91c520fed2b128fc76cd2066af550d198adbd067433dcc960632b552bb3589609e4d19e80a3b82ff4d87d125036acd75149b73dd7675acc40be4fb5afa734562290f3402c813dfcb0ce8c9d9fbb717298fee50e2f818c77bf80d031b9d841d10c22641667c21b5cf732000b5088355997ddea1f6928cdb379b305747bcc3d16be924fb0796e4082fb945ccc2b07864b40f941181c61d16f59fd16cdd209c97224bac5e1dc7d883762f9f3a65f0306d211d7b516f1aba2a9bbfa8a156f7dd309b63fea49d6a0214222e969503a270fa74ab423f189cc7c86a9cf38f700a1eca504af20f3bff0b1b55ff017f0942e084a5163776cc3d084d6d4c493b03de7e0090a06beb0a48da5779b21a2cae6d2d13c7d2c365ea3d4950316adde2e677ef811be440ad1e59f0845ddf7a43c973e805549a5cdd8ab3501acfa856aa30fed581bb6d8bd0805acd81f4298652803bd9146ca7cddfba078c6510a9ccbd763fc1b0ddae15161765e8f7b0974b80a9139940f3d7f7c1956aae2786d16b6097767d5c2296d8c63fa28aea32683fdba1683528b8fb1676b42c03fd61ecfacf8e33c15e03498ba15970e3b8e94130be903310abab1f98a5fbe5d602fcb0ff883
019402a9-b113-7711-9ea7-b46f85289f4f	019402a9-b113-7711-9ea7-b46ef2158c2d	885ac8af4873	\\x0ae14b5436011ad1f1589e4b	\\x6926c0e558fc6d3f78398a1d00e1532a870d5d535038c7d7722b10126b3cc600ce13d3e38b8ef402716af1bf378fb1471d85c372bcd19cea1525734e9c8c47ab63506a2b666ac82cbe75f86c17d847d078fdba3cf849f7e43b651da1221e27728fe1694a3353b3f446903f426f119287d4591f53e220c24764273f26c8d947727f92b56617501b1c9c5db36b62de37de00130fbd3dab3fe1e61a59080d264fb6d10d29b9c0e295eacd8972f667190fad59547035c9266504d3056efad80bb61386067c889beba0952321c532ac99f4d4705a501fafcab896876df9c1012e896e89fbe19bebdc4989fbf44e2722f3e9fd22aec05dd900258f92d3b14e62dea6c39ca29c94bbc638c2286bf4d041b8a705ee05f2d4b5c88925bea31d2e8d6585a4dee3bca7c80495b9ba3135b76f71e3974cd687
019402a9-b4ff-72ba-9c8d-abb1e4df6aa8	019402a9-b4f6-777b-bc20-14e7a95bfc57	885ac8af4873	\\x00275be19cce3191dce255c4	\\x9571ca54ab601de918d17e5b94f4f88cf6fb0be33ce51046a5639b82a3c8c198fddffb65ae5ab2bc8c5914744b2c9ae160bdefa11caed357356dd26e58d824235deb4c1b56992500fcbbf2dadf3e25e81c1878a449a6558cbc51c3f0493d29143d61ce654f8fb3
019402a9-b527-7397-b567-6d71ce1dcd4b	019402a9-a959-71d9-a549-3ada9809959f	885ac8af4873	\\x55558bbaf6f73d9bb176f769	\\x991e4e4afbc2e5bd3c35ee57eba324fa0a8db0661ad58a3bf308a378a793262903fc
019402a9-b52f-704a-825f-d46bcce0930b	019402a9-b4f6-777b-bc20-14e7a95bfc57	885ac8af4873	\\xbc7adf661dfbb216bfcacc9b	\\x13238e39e70f23d8b28b6914891a25d1d4bcc00667707469bdf96ece5e70ab59eeea7afdd19f8b3b82ed8e87864ee78fe9093477d404bb55c05468070fda1a70c32f65600ffcea72f9cf1a5dcc87896c4e2cd4fc63e4434193bb99f7dcc4610ef8b30b632b1ff7e77868f211ffe778e03857818bd6c2b113a3f60dc716729963c305b8beabed4fdf9491e5b50ba6c94a550296f1e76437f57582c1f9451d1b71035740bd53ae3d6c3fa06b2a3db4078ac8aff2b350294404aa6ca1ac7a2cc4a6c7cb029daeae0609fdc2f417914df66dae11fedfd722a762886bdbf040d18c152d0752a3b9b90130c26150454b8ca52fc4f9238f45ccacec95bb46588337af92683264e6d0fc58909293031de8fac23e2881f0a4a76c053369ba9768c2a507000cd9bd2527fe2385877f61460a686dd1e843c62008ce478b3bed5f72d3c88a66b242ea34edc63eaba98a4a2b3175177c00b243a5312f3095919c152aaaba7624fd0dd8f7fae82e3271fc5431a12e263998b07465d5b066b98e085ece114f5e520276aa33383a671ac47cbba9ea1d0265117f1d40e65680b88d8c475c40ac79e2715e308da48cc3a2d90f36b5bc7cdf7bc53ee1c68ffb1cd6ea421821aea7fbf12be78a888f712a73784724884c3ad78760f3abddeb66cd71c327703273c6ce94decd296822a18f24dc
019402a9-bbb2-7504-8bf3-a6327e179f04	019402a9-bb10-7499-b622-9f7d8bf27f1c	885ac8af4873	\\xd576e1f0418ff0b79f62e2e1	\\x5d8c4fb70dd1ddb6b470fcd00cd9b25ced46eefa3b99759c48be6fbcbd86104367c3506a5ca8b68e52ccbb8b1f854481637c52dbad5c6b394653c197f672a63add60d51c2eb666cd1f08a7ca20462766580f96de0c0fc5c78b622cbbbfc3f02dd645c5f5ec16b16a93684bd88d6b2133e4147cf11a952611703d40e10d2ca62ef5c58542b26869a98d890238fe7ad90847238f013c1e2c21279394de23a3dd5f20506284ff244078e66604ef097e0b9124f0bdee869a6298f5e4aed31822509298adfdaff877680d1ed076d120dbfd1b2aa5bca6af454e77dfa5c09fc69fea79329d9f19313b363a32bd1af309adcfa4a9cc7f08f34ae1b76c85f60c33b699f6fe79bc7ec26f327ef0fc3b4d0c29154563def515be3928709bd507d421603390b161947bb6a09990fff70431f275905073bd3c47067a3d7f5aeb33e421c3887bc80b01289f6ac029e6b19e367610c35dea6f932d8ad24fa75d9bce836f5425f438f143cdf5facc1d5bb22a1edb78f23355c19752d9a52788cb561e4d51e5d1442b4f964b927e337bb5dd48031678b4dc9d7143349fe8b69c2b7cfa216999be19f5ed275ee9a8ad8071ce130071080fa7f24f15f41af80f2a71ff1792cfa26b6d11b0eb8b300396ce36973b2ea4719a5f4c3e6abfb6038030861c54f9e8d478c184be00dfd996fb322de9099c8b47b9d8af45fbb4b29748507e632c0426ebf246cabf73359865814734a46d14bb359403847585fa9539e7f58d6634680a013576041f7002b5cbc7d68a52f2ec5c1c13c12cf35318322bcb3e737d2005d7645091a1a68631d8122d34efbc4440e1caf94397486cfa307fa9e846291f4502ad32f4f344a536db40f714713f1ae752bd28c41d3a5d278ec3e89c78c29656d643792ddaf9f56880799e215a5bc70b2a7229b4adae9783e291fc02a7d7eab58ce1aaf593e855668ccdb1ebbae4801a87e69d82e9fb9cdb59f29448e4ec2fbe4438cb42f2af23f6287f55d3a3a5e982395ceeac284e691b02c3bde982c7097ded2964b0b595b305c44344e4ee5ea81edc9fa22e676febff6b6fb1952ce387b994957ab1979656a074f68a00a210da3c592604a9c2f7f22f639b241817153f65a5873a1aa91aa9def46dae7543b1190fd66926eea736128d87b6278662dd1927e241be6ca2440f3f1766a39919f599dd292b7c4635db14ef60391ae80e0131f50b349436302af66c3b211d7c8ad97d6c4adc2413ec3b0d2aede1f5e5e6dc0978761749f9577c6d26de5025580d514fe4fcaaf05ce91dfbb76f233dd06f57ed7be8c2ba6151644251c247358d1d881bb41826382110edd9ff3aac99c3fc436ab7f40ac0efe73b16e8081619a437f31bd073b09414589363e3d7ff8624f10ac8215505ea2c36d3919daa1fcc86303f9e655f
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

