"""The routes for running the agent: lists of questions, retrying, tokens and metrics."""

from datetime import date

from fastapi import APIRouter, Depends, Response

from durable_agent.api.access import ManagedUser, VisibleUser, require_operator
from durable_agent.errors import Refusal
from durable_agent.process.status import metrics_response
from durable_agent.questions.operations import Listed, QuestionOperations
from durable_agent.store.usage import DAYS_KEPT, UsageLedger, today
from durable_agent.wire import Answer, Interface
from durable_agent.wire.operations import QuestionList, UsageReport, UserUsage


def operation_routes(interface: Interface, operations: QuestionOperations, ledger: UsageLedger) -> APIRouter:
    routes = APIRouter(tags=["Operating"])

    @routes.get("/v1/questions")
    async def list_questions(status: Listed, user: VisibleUser, cursor: str | None = None) -> QuestionList:
        """The failed or the open questions, newest first. An operator sees everyone's."""
        return await operations.page(status, user, cursor)

    @routes.post("/v1/questions/{id:path}/retry", status_code=202, response_model=interface.answer)
    async def retry(id: str, user: ManagedUser, force: bool = False) -> Answer:
        """Asks a failed question again, under a new id. `force` allows a tool to act a second time."""
        return await operations.retry(user, id, force)

    @routes.get("/v1/usage")
    async def usage(user: VisibleUser, day: date | None = None) -> UsageReport:
        """The tokens spent on one day, by default today in UTC. An operator sees everyone's."""
        day = day or today()
        if (today() - day).days >= DAYS_KEPT:
            raise Refusal(f"day: counts are kept for {DAYS_KEPT} days.")
        users = [
            UserUsage(user=name, daily_tokens=ledger.cap_of(name), **spent.model_dump())
            for name, spent in sorted((await ledger.by_user(day)).items())
            if user in (None, name)
        ]
        return UsageReport(day=day, users=users)

    @routes.get("/metrics", response_class=Response, dependencies=[Depends(require_operator)])
    async def metrics() -> Response:
        """This replica's metrics, for Prometheus. With keys, only an operator may read them."""
        return metrics_response()

    return routes
