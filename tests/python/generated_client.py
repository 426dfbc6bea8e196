"""Creates a cluster with the client that openapi-python-client made from the document."""

import sys
from uuid import UUID

from fleetyard_client import AuthenticatedClient
from fleetyard_client.api.clusters import create_cluster, list_clusters
from fleetyard_client.api.jobs import get_job
from fleetyard_client.models import (
    AksSpec,
    Cluster,
    ClusterSpec,
    Identity,
    Job,
    JobStatus,
    Phase,
    Plan,
    Problem,
)

url, key, identity = sys.argv[1:]
client = AuthenticatedClient(base_url=url, token=key, raise_on_unexpected_status=True)
aks = AksSpec(
    subscription_id=UUID("11111111-1111-1111-1111-111111111111"),
    resource_group="generated",
    location="westeurope",
    identity=Identity(user_assigned_id=identity),
)
spec = ClusterSpec(name="generated", aks=aks)

plan = create_cluster.sync(client=client, body=spec, dry_run=True)
assert isinstance(plan, Plan) and plan.steps, plan

job = create_cluster.sync(client=client, body=spec, idempotency_key="one")
assert isinstance(job, Job), job
while not job.done:
    job = get_job.sync(job.id, client=client, wait=60)
assert job.status is JobStatus.SUCCEEDED, job

(cluster,) = list_clusters.sync(client=client).items
assert isinstance(cluster, Cluster) and cluster.status.phase is Phase.READY, cluster

refusal = create_cluster.sync(client=client, body=spec)
assert isinstance(refusal, Problem) and refusal.code == "NameTaken", refusal
