# An example of each successful reply, by the name of its schema. A test checks each against that schema.

Job: &job
  id: &job-id 01a2b1ce-0595-75ba-a80c-096709e666e7
  url: &job-url /jobs/01a2b1ce-0595-75ba-a80c-096709e666e7
  kind: cluster.create
  cluster: payments-dev
  rollout: null
  team: payments
  status: running
  done: false
  steps:
    - {name: Create resource group payments, status: succeeded, startedAt: &start "2026-12-01T10:03:18.824Z", finishedAt: &next "2026-12-01T10:03:19.834Z"}
    - {name: Create AKS cluster payments-dev, status: running, startedAt: *next, finishedAt: null}
  waitingFor: Azure is creating the cluster (usually 5 minutes)
  warnings: []
  warningDetails: []
  error: null
  cancelRequested: false
  held: false
  canceledBy: null
  retryOf: null
  retriedBy: null
  parent: null
  createdBy: portal
  requestedBy: null
  createdAt: *start
  startedAt: *start
  finishedAt: null

Hold:
  since: "2026-03-02T09:30:00Z"
  reason: The database was loaded from a backup.
  lastHeartbeatAt: "2026-03-02T02:00:00Z"
  jobs:
    - id: 0195560e-7c00-7000-8000-5f3a9c1d2e4b
      kind: cluster.delete
      subject: payments
      held: true
  expiries:
    - cluster: trial
      expiresAt: "2026-03-02T08:00:00Z"

Plan:
  steps:
    - action: update
      resource: /subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/payments/providers/Microsoft.ContainerService/managedClusters/payments-dev/agentPools/system
      summary: Update pool system
      changes: &changes [{path: aks.nodePools.system.count, from: 3, to: 5}]
      disruptive: false
  checks:
    - {name: quota, status: passed, code: null, detail: "The quota 'cores' has 88 vCPUs free, and 8 more are needed, surge included."}
  warnings: []
  warningDetails: []
  specChanges: *changes
  keptValues: []
  confirmations: []
  estimatedSeconds: 69
  demands: [{limit: maxNodes, scope: the team payments, needed: 2, lasting: 2, free: 17}]

Cluster: &cluster
  name: payments-dev
  team: payments
  labels: {env: staging}
  deletionProtection: false
  aks: &aks
    subscriptionId: &subscription 11111111-1111-1111-1111-111111111111
    resourceGroup: payments
    location: westeurope
    kubernetesVersion: "1.35"
    tags: {cost-center: "42"}
    nodePools:
      system: {vmSize: Standard_D4s_v5, count: 3, mode: system}
    network: {plugin: azure, pluginMode: overlay, podCidr: 10.244.0.0/16, serviceCidr: 10.0.0.0/16, dnsServiceIp: 10.0.0.10}
  status:
    phase: ready
    kubernetesVersion: 1.35.5
    endpoint: https://payments-dev-7464a232.hcp.westeurope.azmk8s.io:443
    oidcIssuerUrl: null
    resourceId: /subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/payments/providers/Microsoft.ContainerService/managedClusters/payments-dev
    nodePools:
      system: {count: 3, kubernetesVersion: 1.35.5, nodeImageVersion: AKSUbuntu-2204gen2containerd-202601.07.0}
    activeJob: null
    lastJob: {id: *job-id, url: *job-url, kind: cluster.create, status: succeeded, error: null}
    drift: []
    unmanaged: []
    upgrades: [1.36.2]
    support: {state: supported, version: "1.35", longTerm: false, endsAt: "2027-03-31T23:59:59.000Z"}
    cost: &cost {currency: USD, min: 519.9, max: 519.9, unknown: [], pending: false}
    gitops: {}
    problem: null
    problemJob: null
    observedAt: &later "2026-12-01T10:08:26.285Z"

ClusterSpec: {name: payments-dev, team: payments, labels: {env: staging}, deletionProtection: false, aks: *aks}

Overview:
  clusters: 42
  phases: {provisioning: 1, ready: 37, updating: 2, stopped: 1, deleting: 0, failed: 1, missing: 0}
  attention: {failed: 1, drifted: 3, supportEnding: 5, expiring: 2}

KustomizationView: &kustomization
  name: apps
  path: ./apps
  interval: 10m
  timeout: 10m
  prune: true
  force: false
  wait: true
  status: &applied
    compliance: compliant
    revision: &revision main@sha1:6d968def264a4fa8d5d9b4419114983f35cca7e6
    message: "Applied revision: main@sha1:6d968def264a4fa8d5d9b4419114983f35cca7e6"

ConfigurationView: &configuration
  name: platform
  managed: true
  backend: azure
  namespace: flux-system
  scope: cluster
  suspend: false
  locked: false
  readyTimeout: 10m
  git: {url: "https://git.example.com/platform", ref: {branch: main}, interval: 10m, timeout: 10m}
  kustomizations:
    apps: {path: ./apps, interval: 10m, timeout: 10m, prune: true, force: false, wait: true}
  status:
    compliance: compliant
    revision: *revision
    message: null
    source: {compliance: compliant, revision: *revision, message: stored artifact}
    kustomizations: {apps: *applied}
    publicKey: null
    observedAt: *later
    drift: []
    objects:
      - {kind: GitRepository, namespace: flux-system, name: platform, compliance: compliant, message: stored artifact}
      - {kind: Kustomization, namespace: flux-system, name: platform-apps, compliance: compliant, message: Applied revision}
      - kind: HelmRelease
        namespace: flux-system
        name: web
        compliance: compliant
        message: Helm install succeeded
        appliedBy: {namespace: flux-system, name: platform-apps}
        helmRelease:
          revision: 1
          chart: {namespace: flux-system, name: flux-system-web}
          failures: 0
          installFailures: 0
          upgradeFailures: 0
    objectsOmitted: 0

Rollout: &rollout
  name: platform-v42
  teams: [payments]
  selector: env in (prod,staging)
  change:
    gitopsPatch:
      platform: {git: {ref: {branch: null, tag: v42}}}
  waves:
    - {name: staging, selector: env=staging, maxConcurrent: null, soak: 30m, pauseAfter: true}
    - {name: rest, selector: {}, maxConcurrent: 5, soak: null, pauseAfter: false}
  maxFailures: 0
  follow: false
  status:
    phase: running
    state: running
    stillChanged: 1
    reason: null
    incomplete: false
    rollback: false
    caller: portal
    following: false
    job: 01a2b1ce-0ec1-742b-8f31-47844cb944b3
    counts: {succeeded: 1}
    waves: [{name: staging, maxConcurrent: 1, counts: {succeeded: 1}}, {name: rest, maxConcurrent: 5, counts: {}}]
    clustersOmitted: 0
    archived: false
    clusters:
      payments-dev: {wave: staging, status: succeeded, reason: null, job: 01a2b1ce-0ed7-71d3-a17e-a7acf3dff692}
    createdAt: *later

RolloutPlan:
  steps:
    - {action: update, resource: staging, summary: Change wave staging (1 cluster), changes: [], disruptive: false}
  checks: []
  warnings: []
  warningDetails: []
  specChanges: []
  keptValues: []
  confirmations: []
  estimatedSeconds: 1800
  demands: []
  waves: [{name: staging, clusters: [payments-dev], maxConcurrent: 1, guardsNothing: false}]
  skipped: {}
  wouldFail: {}
  unchecked: {}
  irreversible: {}

Template: &template
  name: standard
  description: A cluster for one team's services
  teams: ["*"]
  parameters: &parameters
    nodes: {type: integer, minimum: 1, maximum: 10, default: 3}
  settable: [labels.env]
  cluster:
    aks:
      subscriptionId: *subscription
      resourceGroup: "rg-{{ name }}"
      location: westeurope
      nodePools: {system: {count: "{{ parameters.nodes }}"}}
  version: 1
  parametersSchema:
    $schema: https://json-schema.org/draft/2020-12/schema
    type: object
    properties: *parameters
    required: []
    additionalProperties: false
  status: {createdAt: *start, createdBy: platform, clusters: 12}

TemplateOrPlan: *template

Team: &team
  name: payments
  policy: {locations: [westeurope], maxClusters: 10}
  reservedLabels: [tier]
  usage: {clusters: 1, nodes: 3}
  cost: *cost

AzureClusters:
  items:
    - resourceId: /subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/payments/providers/Microsoft.ContainerService/managedClusters/payments-dev
      name: payments-dev
      resourceGroup: payments
      location: westeurope
      tags: {cost-center: "42"}
      kubernetesVersion: 1.35.5
      state: running
      managedAs: payments-dev

Source: &source
  name: gke
  team: platform
  configConnector: {kubeconfig: (set), namespace: config-control, selector: {}}
  status: {clusters: 12, listedAt: *later, problem: null, warnings: [], warningDetails: []}

IssuedKey:
  <<: &key
    id: 01a2b1ce-1a94-7618-a3c9-472fc38fc2b0
    name: portal
    role: operator
    teams: [payments]
    createdAt: *start
    expiresAt: null
  key: fyk_…

Caller: {id: 01a2b1ce-1a94-7618-a3c9-472fc38fc2b0, name: portal, role: operator, teams: [payments]}

SignInMethods: {redirect: true}

KeptBackupsDetail:
  id: &deleted 01a2b1ce-2c41-7d05-9b1e-7f3a5c9d2e60
  cluster: research
  team: payments
  containerId: &container /subscriptions/11111111-1111-1111-1111-111111111111/resourceGroups/backups/providers/Microsoft.Storage/storageAccounts/etcdbackups/blobServices/default/containers/etcd-research-5c9d2e60
  deletedAt: *start
  orphaned: false
  available: [{name: 20261201T060000Z, takenAt: "2026-12-01T06:00:00.000Z", kubernetesVersion: 1.34.3}]
  document:
    name: research
    team: payments
    selfManaged:
      subscriptionId: *subscription
      resourceGroup: research
      location: westeurope
      linux: {sshPublicKeys: [ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAECAwQFBgcICQoLDA0ODxAREhMUFRYXGBkaGxwdHh8g]}
      restoreFrom: {containerId: *container}

Page_KeptBackups:
  items: [{id: *deleted, cluster: research, team: payments, containerId: *container, deletedAt: *start, orphaned: false}]
  nextCursor: null
  previousCursor: null

BackupKeys: {caCertificate: "-----BEGIN CERTIFICATE-----…", caKey: "…", encryptionKey: "…", archivePassword: "…"}

AvailableUpgrades:
  current: 1.35.5
  upgrades:
    - {version: 1.36.2, hops: [1.36.2], preview: false}
    - {version: 1.37.1, hops: [1.36.2, 1.37.1], preview: false}

Options:
  tiers: [free, standard, premium]
  kubernetesVersions: [{version: "1.35", patches: [1.35.4, 1.35.5], default: true, preview: false, longTermOnly: false}]
  vmSizes: [{name: Standard_D4s_v5, family: standardDSv5Family, vcpus: 4, memoryGb: 16, zones: ["1", "2", "3"]}]
  quotas: [{name: cores, limit: 100, free: 88}]

Converted:
  cluster: {name: payments-dev, team: payments, labels: {}, deletionProtection: false, aks: *aks}
  warnings: ["dockerBridgeCidr: dropped, since AKS no longer has it"]
  warningDetails: [{code: FieldDropped, message: "dockerBridgeCidr: dropped, since AKS no longer has it"}]

KopsConversion:
  cluster:
    name: shop-example-com
    selfManaged:
      subscriptionId: *subscription
      resourceGroup: shop.example.com
      location: westeurope
      kubernetesVersion: 1.34.3
      network: {cidr: 10.1.0.0/16, subnets: {main: {cidr: 10.1.0.0/20, type: private}}}
      controlPlane: {subnet: main, vmSize: Standard_D4s_v5}
      nodePools: {nodes: {count: 2, subnet: main, vmSize: Standard_D4s_v5}}
  warnings: ["metadata.name: became 'shop-example-com', since a name is one DNS label"]
  warningDetails: [{code: FieldChanged, message: "metadata.name: became 'shop-example-com', since a name is one DNS label"}]

SigImageConfig: &image
  SubscriptionID: 109a5e88-712a-48ae-9078-9ca8b3c81345
  ResourceGroup: AKS-Ubuntu
  Gallery: AKSUbuntu
  Definition: 2404gen2containerd
  Version: 202608.14.0

Images: {aks-ubuntu-containerd-24.04-gen2: *image}

NodeBootstrapping:
  CustomData: I2Nsb3VkLWNvbmZpZwp7IndyaXRlX2ZpbGVz…
  CSE: /opt/azure/containers/aks-node-controller provision-wait
  OSImageConfig: null
  SigImageConfig: *image

Health: {status: ok, version: 0.2.0}

Page_ApiKey: {items: [*key], nextCursor: null, previousCursor: null}
Page_Cluster: {items: [*cluster], nextCursor: null, previousCursor: null}
Page_ConfigurationView: {items: [*configuration], nextCursor: null, previousCursor: null}
Page_Job: {items: [*job], nextCursor: null, previousCursor: null}
Page_KustomizationView: {items: [*kustomization], nextCursor: null, previousCursor: null}
Page_Rollout: {items: [*rollout], nextCursor: null, previousCursor: null}
Page_Team: {items: [*team], nextCursor: null, previousCursor: null}
Page_Template: {items: [*template], nextCursor: null, previousCursor: null}
Page_Source: {items: [*source], nextCursor: null, previousCursor: null}
Page_AuditEntry:
  items:
    - id: 5
      at: *later
      action: cluster.kubeconfig
      caller: portal
      callerId: 01a2b1ce-1a94-7618-a3c9-472fc38fc2b0
      requestedBy: null
      requestId: cb422d2c-7a31-4bae-a59d-c14bff0a5244
      team: payments
      cluster: payments-dev
      job: null
      detail: {admin: false}
  nextCursor: null
  previousCursor: null
