"""Drives the simulator at the given URL with Microsoft's own SDK."""

import sys

from azure.core.exceptions import HttpResponseError, ResourceNotFoundError
from azure.core.pipeline.policies import SansIOHTTPPolicy
from azure.mgmt.containerservice import ContainerServiceClient
from azure.mgmt.resource.resources import ResourceManagementClient


class SimulatorToken(SansIOHTTPPolicy):
    """The SDK's own bearer policy refuses plain HTTP."""

    def on_request(self, request):
        request.http_request.headers["Authorization"] = "Bearer simulator"


def error_from(call):
    try:
        call()
    except HttpResponseError as error:
        return error
    raise AssertionError("the call should have been refused")


def cluster(vm_size="Standard_D4ds_v5"):
    pool = {"name": "main", "mode": "System", "count": 2, "vmSize": vm_size}
    return {
        "location": "North Europe",
        "tags": {"stage": "Dev/Test"},
        "identity": {"type": "SystemAssigned"},
        "properties": {"dnsPrefix": "sdk", "agentPoolProfiles": [pool]},
    }


def main(url):
    options = {
        "credential": object(),
        "subscription_id": "22222222-2222-2222-2222-222222222222",
        "base_url": url,
        "authentication_policy": SimulatorToken(),
        "use_env_settings": False,
        "polling_interval": 0.1,
    }
    groups = ResourceManagementClient(**options).resource_groups
    clusters = ContainerServiceClient(**options).managed_clusters
    groups.create_or_update("sdk", {"location": "northeurope"})
    assert groups.check_existence("sdk")

    refusal = error_from(lambda: clusters.begin_create_or_update("sdk", "bad", cluster("X")))
    assert refusal.error.code == "VMSizeNotSupported"
    pollers = [clusters.begin_create_or_update("sdk", name, cluster()) for name in ("one", "two")]
    assert [poller.result().provisioning_state for poller in pollers] == ["Succeeded"] * 2

    one = clusters.get("sdk", "one")
    assert (one.location, one.tags) == ("northeurope", {"stage": "Dev/Test"})
    assert (one.current_kubernetes_version, one.agent_pool_profiles[0].count) == ("1.35.5", 2)
    assert [item.name for item in clusters.list()] == ["one", "two"]
    assert [item.name for item in clusters.list_by_resource_group("sdk")] == ["one", "two"]
    kubeconfig = clusters.list_cluster_user_credentials("sdk", "one").kubeconfigs[0].value
    assert one.resource_uid.encode() in kubeconfig

    clusters.begin_delete("sdk", "one").result()
    assert isinstance(error_from(lambda: clusters.get("sdk", "one")), ResourceNotFoundError)
    groups.begin_delete("sdk").result()
    assert not groups.check_existence("sdk")


if __name__ == "__main__":
    main(sys.argv[1])
