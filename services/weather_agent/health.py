"""Whether a question asked now would be answered."""

from dataclasses import dataclass

from weather_agent.capacity import Capacity
from weather_agent.dapr.sidecar import Sidecar
from weather_agent.dapr.state import STORE
from weather_agent.errors import Outage
from weather_agent.loop.tool_apps import ToolApps
from weather_wire.stack import Health

PROBE_SECONDS = 1


@dataclass(frozen=True)
class HealthCheck:
    sidecar: Sidecar
    tools: ToolApps
    capacity: Capacity
    sample: bool

    async def __call__(self) -> Health:
        try:
            missing = await self._first_missing_part()
        except Outage:
            missing = "the agent's sidecar"
        return Health(ready=missing is None, waiting_for=missing, sample=self.sample)

    async def can_run_workflows(self) -> bool:
        return not await self._missing_for_workflows()

    async def _missing_for_workflows(self) -> str | None:
        metadata = await self.sidecar.metadata(PROBE_SECONDS)
        if not metadata.get("workflows", {}).get("connectedWorkers"):
            return "the workflow worker"
        if not metadata.get("actorRuntime", {}).get("hostReady"):
            return "Dapr's placement service"
        if not metadata.get("scheduler", {}).get("connected_addresses"):
            return "Dapr's scheduler, which takes 24 s to serve again if it was killed"
        return None

    async def _first_missing_part(self) -> str | None:
        if self.capacity.is_disk_full():
            return "room on the disk that holds the data folder"
        if missing := await self._missing_for_workflows():
            return missing
        if not (await self.sidecar.call(f"state/{STORE}/health", seconds=PROBE_SECONDS)).is_ok:
            return "the state store"
        # Other tools apps may come and go. Without the first, the usual questions cannot be answered.
        return (
            None
            if await self.tools.reaches(self.tools.first_app, PROBE_SECONDS)
            else f"the {self.tools.first_app} app"
        )
