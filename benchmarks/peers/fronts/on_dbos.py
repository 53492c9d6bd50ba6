"""pydantic-ai on DBOS. It has no sidecar, so its tools call the tools app directly."""

import sqlite3
from contextlib import closing

import aiohttp
import front
import uvloop
from dbos import DBOS
from pydantic_ai import Agent, Tool
from pydantic_ai.durable_exec.dbos import DBOSDurability
from pydantic_ai.models.openai import OpenAIChatModel
from pydantic_ai.providers.openai import OpenAIProvider

DATABASE = "dbos.db"
FULL = 2


def use_a_write_ahead_log():
    """As Dapr's store does. DBOS leaves SQLite's rollback journal on, which syncs more often."""
    with closing(sqlite3.connect(DATABASE)) as database:
        database.execute("PRAGMA journal_mode=WAL")
        if database.execute("PRAGMA synchronous").fetchone() != (FULL,):
            raise SystemExit("This build of SQLite does not sync every commit, as Dapr's does.")


def tool_for(spec, session):
    @DBOS.step(name=spec["name"])
    async def run(**arguments):
        async with session.post(f"/tools/{spec['name']}", json=front.tool_request(arguments)) as response:
            return front.result_text(await response.json())

    return Tool.from_schema(run, spec["name"], spec["description"], spec["parameters"])


async def main():
    use_a_write_ahead_log()
    DBOS(config={"name": "weather", "system_database_url": f"sqlite:///{DATABASE}", "log_level": "WARNING"})
    session = aiohttp.ClientSession(front.TOOLS_URL, headers=front.TOOLS_HEADERS, raise_for_status=True)
    agent = Agent(
        OpenAIChatModel(front.MODEL, provider=OpenAIProvider(base_url=front.MODEL_URL, api_key="none")),
        name="weather",
        instructions=front.INSTRUCTIONS,
        tools=[tool_for(spec, session) for spec in front.catalogue()],
        capabilities=[DBOSDurability()],
    )

    @DBOS.workflow()
    async def answer(text):
        return (await agent.run(text)).output

    DBOS.launch()
    await front.serve(answer)


if __name__ == "__main__":
    uvloop.run(main())
