"""/v1/conversations"""

from typing import Annotated

from fastapi import APIRouter, Query

from weather_agent.entrypoints.access import User
from weather_agent.erasing.eraser import Eraser
from weather_agent.errors import NotFound
from weather_agent.loop import answers
from weather_agent.store.conversation_index import CURSOR, ConversationIndex
from weather_agent.store.conversations import Conversations
from weather_wire.conversations import Conversation, ConversationList, Exchange


def conversation_routes(conversations: Conversations, index: ConversationIndex, eraser: Eraser) -> APIRouter:
    routes = APIRouter(prefix="/v1/conversations", tags=["Conversations"])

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
        """Its newest exchanges, oldest first."""
        if not (page := await conversations.page(user, id, cursor)):
            raise NotFound(f"There is no conversation with the id {id}.")
        exchanges = [Exchange(question=each.record.asked.text, answer=answers.so_far(each)) for each in page]
        earlier = page[0].record.position
        return Conversation(id=id, exchanges=exchanges, next=str(earlier) if earlier else None)

    @routes.delete("/{id:path}", status_code=204)
    async def erase_conversation(id: str, user: User) -> None:
        """Erases its questions, answers and workflow histories. Those still waiting are cancelled."""
        await eraser.erase(user, id)

    return routes
