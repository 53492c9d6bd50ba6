"""A chat-completions server that takes no time. It calls a tool unless it has been given a result."""

import asyncio
import json
import sys

from aiohttp import web

from tests.support.model import Prompt, calls, says

HOLD = "Think for a minute"


async def complete(request):
    prompt = Prompt(await request.json(), {})
    if prompt.questions[-1] == HOLD:
        await asyncio.sleep(60)
    has_result = prompt.tool_results or "Fetched ahead" in prompt.context
    reply = says("Here is the weather.") if has_result else calls(("get_weather", {"places": ["Lisbon"]}))
    return web.Response(text=json.dumps(reply), content_type="application/json")


if __name__ == "__main__":
    app = web.Application()
    app.router.add_post("/chat/completions", complete)
    web.run_app(app, host="127.0.0.1", port=int(sys.argv[1]), print=None, access_log=None)
