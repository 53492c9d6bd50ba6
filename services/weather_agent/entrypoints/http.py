"""The HTTP API."""

from importlib.metadata import version
from typing import Annotated

from fastapi import APIRouter, Depends, FastAPI, Query, Request, Response
from starlette.types import ASGIApp

from weather_agent.entrypoints.access import Access, NoOtherSites
from weather_agent.entrypoints.bodies import documented_body, read_body
from weather_agent.entrypoints.problems import report_errors_as_problems
from weather_agent.errors import NotFound
from weather_agent.front_desk import FrontDesk
from weather_agent.health import HealthCheck
from weather_agent.loop import answers
from weather_agent.store.conversation_index import CURSOR, ConversationIndex
from weather_agent.store.conversations import Conversations
from weather_agent.store.profiles import Profiles
from weather_common.settings import PROGRAM
from weather_wire.conversations import Conversation, ConversationList, Exchange
from weather_wire.profiles import Profile
from weather_wire.questions import Answer, Id, Question
from weather_wire.stack import Health


def create_api(
    desk: FrontDesk,
    conversations: Conversations,
    index: ConversationIndex,
    profiles: Profiles,
    health: HealthCheck,
    access: Access,
) -> ASGIApp:
    # FastAPI's reference pages load their scripts from another host.
    app = FastAPI(title="Weather agent", version=version(PROGRAM), docs_url=None, redoc_url=None)
    app.state.access = access
    report_errors_as_problems(app)
    app.include_router(_question_routes(desk, access))
    app.include_router(_conversation_routes(conversations, index))
    app.include_router(_profile_routes(profiles))

    @app.get("/healthz")
    async def healthz(response: Response) -> Health:
        """200 only when a question asked now would be answered."""
        report = await health()
        response.status_code = 200 if report.ready else 503
        return report

    return NoOtherSites(app, has_keys=bool(access.users_by_key))


async def _user(request: Request, user: Annotated[Id | None, Query()] = None) -> str:
    access: Access = request.app.state.access
    return access.user(request, user)


User = Annotated[str, Depends(_user)]


def _question_routes(desk: FrontDesk, access: Access) -> APIRouter:
    routes = APIRouter(prefix="/v1/questions")

    @routes.post("", openapi_extra=documented_body(Question))
    async def ask(request: Request, response: Response, user: User, wait: bool = True) -> Answer:
        """Waits for the answer. With `wait=false`, returns 202 as soon as the question is safe."""
        question = await read_body(request, Question)
        question.user = access.user(request, question.user or user)
        if wait:
            return await desk.ask(question)
        response.status_code = 202
        return answers.so_far(await desk.accept(question))

    # `path`, because an id made from a CloudEvent's source often has slashes.
    @routes.get("/{id:path}")
    async def get_answer(id: str, user: User) -> Answer:
        """The answer so far."""
        return await desk.answer_so_far(user, id)

    @routes.post("/{id:path}/cancel")
    async def cancel(id: str, user: User) -> Answer:
        """Ends a question that is not yet answered. The conversation goes on."""
        return await desk.cancel(user, id)

    return routes


def _conversation_routes(conversations: Conversations, index: ConversationIndex) -> APIRouter:
    routes = APIRouter(prefix="/v1/conversations")

    @routes.get("")
    async def list_conversations(
        user: User, cursor: Annotated[str | None, Query(pattern=CURSOR)] = None
    ) -> ConversationList:
        """Newest first."""
        return await index.newest(user, cursor)

    @routes.get("/{id:path}")
    async def get_conversation(
        id: str, user: User, cursor: Annotated[int | None, Query(ge=1)] = None
    ) -> Conversation:
        if not (page := await conversations.page(user, id, cursor)):
            raise NotFound(f"There is no conversation with the id {id}.")
        exchanges = [Exchange(question=each.record.asked.text, answer=answers.so_far(each)) for each in page]
        earlier = page[0].record.position
        return Conversation(id=id, exchanges=exchanges, next=str(earlier) if earlier else None)

    return routes


def _profile_routes(profiles: Profiles) -> APIRouter:
    routes = APIRouter(prefix="/v1/profile")

    @routes.get("", response_model_exclude_defaults=True)
    async def get_profile(user: User) -> Profile:
        return await profiles.get(user)

    @routes.put("", response_model_exclude_defaults=True, openapi_extra=documented_body(Profile))
    async def put_profile(request: Request, user: User) -> Profile:
        """Replaces the whole profile."""
        profile = await read_body(request, Profile)
        await profiles.change(user, lambda _: profile)
        return profile

    return routes
