"""Every HTTP error as `application/problem+json`."""

from http import HTTPStatus

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from starlette.exceptions import HTTPException

from durable_agent.errors import Conflict, NotFound, Outage, OverLimit, Overloaded, QueueFull, explain
from durable_agent.tools.toolbox import AskUser, ToolError, Unavailable

_STATUS = {
    Conflict: 409,
    OverLimit: 422,
    QueueFull: 429,
    NotFound: 404,
    Overloaded: 429,
    Outage: 503,
    Unavailable: 503,
    ToolError: 422,
}


def problem(status: int, detail: str, **more: object) -> JSONResponse:
    headers = {429: {"Retry-After": "5"}, 503: {"Retry-After": "1"}, 401: {"WWW-Authenticate": "Bearer"}}
    return JSONResponse(
        {"type": "about:blank", "title": HTTPStatus(status).phrase, "status": status, "detail": detail}
        | more,
        status,
        headers.get(status),
        media_type="application/problem+json",
    )


def report_errors_as_problems(app: FastAPI) -> None:
    for kind in (*_STATUS, HTTPException, RequestValidationError, Exception):
        app.add_exception_handler(kind, _report)


async def _report(_: Request, error: Exception) -> JSONResponse:
    if isinstance(error, RequestValidationError):
        return problem(422, explain(error.errors()))
    if isinstance(error, HTTPException):
        response = problem(error.status_code, error.detail)
        response.headers.update(error.headers or {})
        return response
    if isinstance(error, AskUser):
        return problem(422, str(error), choices=error.choices)
    for kind, status in _STATUS.items():
        if isinstance(error, kind):
            return problem(status, str(error))
    return problem(500, "Something went wrong inside the agent. Its log says what.")
