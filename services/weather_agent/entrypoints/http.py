"""The HTTP API, put together from its routes."""

from collections.abc import Iterable
from importlib.metadata import version

from fastapi import APIRouter, Response
from starlette.types import ASGIApp

from weather_agent.entrypoints.access import Access, NoOtherSites
from weather_agent.entrypoints.openapi import DescribedApi
from weather_agent.entrypoints.problems import report_errors_as_problems
from weather_agent.health import HealthCheck
from weather_common.settings import PROGRAM
from weather_wire.stack import Health


def create_api(routers: Iterable[APIRouter], health: HealthCheck, access: Access) -> ASGIApp:
    # FastAPI's reference pages load their scripts from another host.
    app = DescribedApi(title="Weather agent", version=version(PROGRAM), docs_url=None, redoc_url=None)
    app.state.access = access
    report_errors_as_problems(app)
    for router in routers:
        app.include_router(router)

    @app.get("/healthz", tags=["Health"], responses={503: {"model": Health, "description": "Not ready"}})
    async def healthz(response: Response) -> Health:
        """200 only when a question asked now would be answered."""
        report = await health()
        response.status_code = 200 if report.ready else 503
        return report

    return NoOtherSites(app, has_keys=bool(access.users_by_key))
