"""Settings from Dapr's secret stores."""

import os
from collections.abc import Iterable
from urllib.parse import quote

from durable_agent.dapr.sidecar import Sidecar
from durable_agent.errors import Outage, SetupError
from durable_agent.process.settings import Settings


async def read_secrets(sidecar: Sidecar, references: Iterable[str]) -> dict[str, str]:
    """The entries of each `store/name`, as variables. Some stores allow no `_` or capital in a name."""
    variables: dict[str, str] = {}
    for reference in references:
        store, _, name = reference.partition("/")
        response = await sidecar.call(f"secrets/{store}/{quote(name, safe='')}")
        if not response.is_ok or not (entries := response.json()):
            raise Outage(f"The secret {reference} cannot be read: {response.body.decode(errors='replace')}")
        variables |= {entry.upper().replace("-", "_"): value for entry, value in entries.items()}
    return variables


async def with_secrets(settings: Settings, sidecar: Sidecar) -> Settings:
    """Adds the secrets to this process's environment, where providers' keys are looked for too."""
    if not settings.secrets:
        return settings
    await sidecar.wait_until_up()
    try:
        os.environ.update(await read_secrets(sidecar, settings.secrets))
    except Outage as outage:
        raise SetupError(f"{settings.variable('secrets')}: {outage}") from None
    # Without the promise of secrets, an address beyond loopback is refused unless they did hold keys.
    complete = {name: value for name, value in os.environ.items() if name != settings.variable("secrets")}
    return settings.parse(complete).model_copy(update={"secrets": settings.secrets})
