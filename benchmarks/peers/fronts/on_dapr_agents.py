"""dapr-agents, with its summary call off. Its tools go through service invocation, as ours do."""

import json
import os

import front
import requests
import uvloop
from dapr.ext.workflow import WorkflowRuntime
from dapr.ext.workflow.aio import DaprWorkflowClient
from dapr_agents import AgentRunner, AgentTool, DurableAgent, OpenAIChatClient
from dapr_agents.agents.configs import AgentMCPConfig, AgentStateConfig
from dapr_agents.storage.daprstores.stateservice import StateStoreService
from pydantic import BaseModel

# Its activities block a thread each, and the SDK's default of four more than the cores would starve them.
WORKERS = 128
INVOKE = f"http://127.0.0.1:{os.environ['DAPR_HTTP_PORT']}/v1.0/invoke/weather-tools/method"


class AnyArguments(BaseModel, extra="allow"):
    """The tools app checks them."""


class CatalogueTool(AgentTool):
    """Offers the catalogue's schema as it is, so that every agent sends the model the same one."""

    parameters: dict

    def to_function_call(self, format_type="openai", use_deprecated=False):
        function = {"name": self.name, "description": self.description, "parameters": self.parameters}
        return {"type": "function", "function": function}


def tool_for(spec, session):
    def run(**arguments):
        url = f"{INVOKE}/tools/{spec['name']}"
        return front.result_text(session.post(url, json=front.tool_request(arguments), timeout=60).json())

    described = {field: spec[field] for field in ("name", "description", "parameters")}
    return CatalogueTool(func=run, args_model=AnyArguments, **described)


def sidecar_session():
    session = requests.Session()
    session.trust_env = False
    session.headers["dapr-api-token"] = os.environ["DAPR_API_TOKEN"]
    session.mount("http://", requests.adapters.HTTPAdapter(pool_maxsize=WORKERS))
    return session


def start_agent():
    session = sidecar_session()
    agent = DurableAgent(
        name="weather",
        system_prompt=front.INSTRUCTIONS,
        llm=OpenAIChatClient(model=front.MODEL, base_url=front.MODEL_URL, api_key="none"),
        tools=[tool_for(spec, session) for spec in front.catalogue()],
        state=AgentStateConfig(store=StateStoreService(store_name="statestore")),
        mcp=AgentMCPConfig(enabled=False),
        runtime=WorkflowRuntime(maximum_thread_pool_workers=WORKERS),
    )
    agent.memory = None
    return AgentRunner().workflow(agent)


async def main():
    # Not the runner's own wait, which takes one of a few threads for each question.
    client = DaprWorkflowClient()

    async def answer(text):
        instance = await client.schedule_new_workflow("dapr.agents.weather.workflow", input={"task": text})
        state = await client.wait_for_workflow_completion(instance, timeout_in_seconds=120)
        return json.loads(state.serialized_output)["content"]

    await front.serve(answer)


if __name__ == "__main__":
    runner = start_agent()
    uvloop.run(main())
