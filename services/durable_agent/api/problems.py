"""Every HTTP error as `application/problem+json`, or in OpenAI's shape on the routes for its clients."""

from http import HTTPStatus
from typing import Any

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from starlette.exceptions import HTTPException

from durable_agent.errors import (
    Conflict,
    NotFound,
    Outage,
    OverLimit,
    Overloaded,
    QueueFull,
    Refusal,
    explain,
)
from durable_agent.tools.errors import AskUser, ToolError, Unavailable

OPENAI_PATHS = ("/v1/chat/", "/v1/models")
_STATUS = {
    Conflict: 409,
    OverLimit: 422,
    QueueFull: 429,
    NotFound: 404,
    Overloaded: 429,
    Outage: 503,
    Unavailable: 503,
    ToolError: 422,
    Refusal: 422,
}


def openai_error(status: int, message: str, code: str | None = None) -> dict[str, Any]:
    kind = "server_error" if status >= 500 else "invalid_request_error"
    return {"error": {"message": message, "type": kind, "param": None, "code": code}}


def problem(path: str, status: int, detail: str, **more: object) -> JSONResponse:
    headers = {429: {"Retry-After": "5"}, 503: {"Retry-After": "1"}, 401: {"WWW-Authenticate": "Bearer"}}
    if path.startswith(OPENAI_PATHS):
        status = 400 if status == 422 else status
        return JSONResponse(openai_error(status, detail), status, headers.get(status))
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


async def _report(request: Request, error: Exception) -> JSONResponse:
    path = request.scope["path"]
    if isinstance(error, RequestValidationError):
        return problem(path, 422, explain(error.errors()))
    if isinstance(error, HTTPException):
        response = problem(path, error.status_code, error.detail)
        response.headers.update(error.headers or {})
        return response
    if isinstance(error, AskUser):
        return problem(path, 422, str(error), choices=error.choices)
    for kind, status in _STATUS.items():
        if isinstance(error, kind):
            return problem(path, status, str(error))
    return problem(path, 500, "Something went wrong inside the agent. Its log says what.")
