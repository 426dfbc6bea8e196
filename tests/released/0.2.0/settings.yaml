# A value for each setting of this release, except those that name a file or sign in to Postgres.
listen: 127.0.0.1:8080
publicUrl: https://fleetyard.example.com
database: {url: "postgres://postgres.invalid/fleetyard", maxConnections: 10}
jobs: {concurrency: 8, deadline: 6h}
observer: {interval: 10m}
sources:
  interval: 2m
  inCluster: {enabled: false, url: "https://kubernetes.example.com", directory: service-account}
prices: {enabled: false}
google: {stsUrl: "https://sts.example.com", iamUrl: "https://iam.example.com"}
oidc:
  issuers: ["https://issuer.example.com"]
  audiences: [fleetyard]
  groupsClaim: teams
  rolesClaim: rights
  signIn: {clientId: console, clientSecret: secret, issuer: "https://issuer.example.com", scopes: [openid, profile]}
  grants:
    - {group: reviewers, role: planner, teams: ["*"]}
    - {appRole: Fleetyard.Admin, role: admin}
    - {group: payments, role: operator, teams: [payments]}
    - {subject: auditor, role: viewer, teams: ["*"]}
policy:
  reservedLabels: [ring]
  teams:
    "*": {}
    payments:
      subscriptions: [11111111-1111-1111-1111-111111111111]
      resourceGroups: [payments-*]
      mayReferTo: [/subscriptions/22222222-2222-2222-2222-222222222222/resourceGroups/hub]
      locations: [westeurope]
      vmSizes: [Standard_D*_v5]
      maxClusters: 10
      maxNodes: 100
      requiredTags: [cost-center]
      requireEntra: true
      tiers: [free, standard]
      minKubernetesVersion: "1.34"
      requiredLabels: [env]
      requireTemplate: true
      byLabel:
        - {selector: env=prod, requireDeletionProtection: true, requirePrivateApiServer: true}
        - {selector: env=dev, maxLifetime: 30d}
webhooks:
  portal:
    url: https://portal.example.com/hooks
    events: [
      job.succeeded, job.failed, job.canceled, job.held, cluster.drifted, cluster.expiring, cluster.expired, cluster.supportEnding,
      cluster.supportEnded, rollout.halted, rollout.paused, rollout.incomplete, hold.started, expiry.held,
    ]
    secrets: [whsec_bm90IHNlY3JldCwgbm90IHNlY3JldCwgbm90IHNlY3I=]
api:
  rateLimit: {perSecond: 10, burst: 100}
  corsOrigins: ["https://portal.example.com"]
expiry: {notice: 12h}
retention: {jobs: 60d, audit: 100d, idempotencyKeys: 1d, rollouts: 120d}
secrets:
  keys: [bm90IHNlY3JldCwgbm90IHNlY3JldCwgbm90IHNlY3I=]
bootstrap: {requireAuth: true}
gitops:
  fluxManifest: {url: "https://manifests.example.com/flux.yaml", sha256: aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa}
  extension: {version: 1.16.0, releaseTrain: stable}
selfManaged:
  cniManifest: {url: "https://manifests.example.com/cni.yaml", sha256: bbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbb}
  cloudControllerImage: images.example.com/controller:v1
  cloudNodeImage: images.example.com/node:v1
  diskDriverRepository: images.example.com/disk
  networkPolicyImage: images.example.com/policy:v1
log: {format: text, level: warn}
azure:
  simulator: {url: "http://127.0.0.1:8090", speed: 60}
  profiles:
    main: {credential: workloadIdentity, tenantId: 22222222-2222-2222-2222-222222222222, clientId: main, tokenFile: token, subscriptions: "*"}
    gov: {credential: clientSecret, cloud: usGovernment, tenantId: 22222222-2222-2222-2222-222222222222, clientId: gov, clientSecret: secret, subscriptions: [33333333-3333-3333-3333-333333333333]}
    china: {credential: managedIdentity, cloud: china, clientId: china, subscriptions: [44444444-4444-4444-4444-444444444444]}
    own: {credential: azureCli, cloud: public, tenantId: 22222222-2222-2222-2222-222222222222, subscriptions: [55555555-5555-5555-5555-555555555555]}
