"""/v1/conversations"""

from typing import Annotated, Any

from fastapi import APIRouter, Query

from durable_agent.api.access import User
from durable_agent.errors import NotFound
from durable_agent.questions.service import QuestionService
from durable_agent.retention.eraser import Eraser
from durable_agent.store.conversation_index import CURSOR
from durable_agent.store.conversations import Conversations
from durable_agent.wire import Interface
from durable_agent.wire.conversations import Conversation, ConversationList


def conversation_routes(
    interface: Interface, questions: QuestionService, conversations: Conversations, eraser: Eraser
) -> APIRouter:
    routes = APIRouter(prefix="/v1/conversations", tags=["Conversations"])
    conversation_type: type[Conversation[Any]] = Conversation[interface.answer]  # type: ignore[name-defined]

    @routes.get("")
    async def list_conversations(
        user: User, cursor: Annotated[str | None, Query(pattern=CURSOR)] = None
    ) -> ConversationList:
        """Those that started last come first."""
        page = await eraser.index.newest(user, cursor)
        times = await conversations.last_asked(user, [each.id for each in page.conversations])
        for summary, moment in zip(page.conversations, times, strict=True):
            summary.last_asked_at = moment
        return page

    @routes.get("/{id:path}", response_model=conversation_type)
    async def get_conversation(
        id: str, user: User, cursor: Annotated[int | None, Query(ge=1)] = None
    ) -> Conversation[Any]:
        """Its newest exchanges, oldest first."""
        if not (page := await conversations.page(user, id, cursor)):
            raise NotFound(f"There is no conversation with the id {id}.")
        exchanges = [{"question": each.record.asked.text, "answer": questions.so_far(each)} for each in page]
        earlier = page[0].record.position
        return conversation_type(id=id, exchanges=exchanges, next=str(earlier) if earlier else None)

    @routes.delete("/{id:path}", status_code=204)
    async def erase_conversation(id: str, user: User) -> None:
        """Erases its questions, answers and workflow histories. Those still waiting are cancelled."""
        await eraser.erase(user, id)

    return routes
