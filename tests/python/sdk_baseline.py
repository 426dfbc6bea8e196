"""Creates clusters on the simulator as Microsoft's SDK does by default: a poller for each.

Arguments are the simulator's URL, its speed, and how many. It prints when each create was seen to
succeed, or null where the SDK gave up.
"""

import asyncio
import json
import sys
import time

import aiohttp
from azure.core.exceptions import AzureError
from azure.core.pipeline.transport import AioHttpTransport
from azure.mgmt.containerservice.aio import ContainerServiceClient
from azure.mgmt.resource.resources.aio import ResourceManagementClient

from sdk_lifecycle import SimulatorToken, cluster


async def main(url, speed, count):
    class InAzuresTime(AioHttpTransport):
        """Polls and retries both sleep through the transport."""

        async def sleep(self, duration):
            await asyncio.sleep(duration / speed)

    async with aiohttp.ClientSession(auto_decompress=False) as session:
        options = {
            "credential": object(),
            "subscription_id": "11111111-1111-1111-1111-111111111111",
            "base_url": url,
            "authentication_policy": SimulatorToken(),
            "transport": InAzuresTime(session=session, session_owner=False),
        }
        groups = ResourceManagementClient(**options).resource_groups
        await groups.create_or_update("fleet", {"location": "northeurope"})
        clusters = ContainerServiceClient(**options).managed_clusters

        async def create(name):
            try:
                poller = await clusters.begin_create_or_update("fleet", name, cluster())
                await poller.result()
            except AzureError:
                return name, None
            return name, time.time()

        done = await asyncio.gather(*(create(f"c{number}") for number in range(count)))
        print(json.dumps(dict(done)))


if __name__ == "__main__":
    asyncio.run(main(sys.argv[1], float(sys.argv[2]), int(sys.argv[3])))
