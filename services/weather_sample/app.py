"""A gateway as WEATHER_UPSTREAM_URL expects one: `/HOST/PATH` stands for `https://HOST/PATH`."""

import asyncio
import time
from collections import Counter
from collections.abc import Callable

from fastapi import FastAPI, Request, Response
from pydantic_core import to_json

from weather_gazetteer import Gazetteer
from weather_sample import open_meteo
from weather_sample.scene import Scene
from weather_sample.switches import Switches

ROUTES: dict[str, Callable[[Scene], object]] = {
    "api.open-meteo.com/v1/forecast": open_meteo.forecast,
    "geocoding-api.open-meteo.com/v1/search": open_meteo.search,
}


def create_app(gazetteer: Gazetteer) -> FastAPI:
    app = FastAPI(openapi_url=None)
    switches = Switches()
    received = Counter[str]()

    @app.put("/switches")
    async def set_switches(wanted: Switches) -> Switches:
        """Replaces them all, and starts the count of requests again."""
        nonlocal switches
        switches = wanted
        received.clear()
        return switches

    @app.get("/requests")
    async def count_requests() -> dict[str, int]:
        return received

    @app.get("/{url:path}")
    async def answer(url: str, request: Request) -> Response:
        received[url] += 1
        for trouble in (each for each in switches.troubles if each.url in url):
            await asyncio.sleep(trouble.delay_seconds)
            if trouble.status:
                return Response("Switched off.", trouble.status)
        if url not in ROUTES:
            return _reply({"error": True, "reason": "Not Found"}, 404)
        try:
            return _reply(
                ROUTES[url](Scene(request.query_params, switches.now or time.time(), switches, gazetteer))
            )
        except (KeyError, ValueError) as error:
            return _reply({"error": True, "reason": str(error)}, 400)

    return app


def _reply(content: object, status: int = 200) -> Response:
    # The mark travels with the data, so that no setting can pass it off as real.
    return Response(to_json(content), status, {"X-Sample-Data": "true"}, "application/json")
