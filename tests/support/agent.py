"""The front desk and the turns, on a store in memory and without Dapr. Tests take each turn themselves."""

from pathlib import Path

from tests.support.state import MemoryState
from tests.support.watching import Engine
from weather_agent.capacity import Capacity
from weather_agent.fair_limiter import FairLimiter
from weather_agent.front_desk import FrontDesk
from weather_agent.live.listeners import Listeners
from weather_agent.live.relay import Relay
from weather_agent.loop.deciding import Decider
from weather_agent.loop.groundwork import Groundwork
from weather_agent.loop.queueing import Queueing
from weather_agent.loop.turn import Turns
from weather_agent.loop.workflow import TurnOrder
from weather_agent.models.no_model import NoModel
from weather_agent.store.conversation_index import ConversationIndex
from weather_agent.store.conversations import Conversations
from weather_agent.store.jobs import question_ref
from weather_agent.store.ledger import Ledger
from weather_agent.store.open_work import OpenWork
from weather_wire.questions import Question


class NoTools:
    async def offered(self, called):
        return []


class Agent:
    """Two on one `state` stand for two replicas."""

    def __init__(self, reader, tools=None, state=None, most_seconds=60, decider=None, most_questions=1_000):
        self.state, self.engine, self.listeners = state or MemoryState(), Engine(), Listeners()
        self.index, self.conversations = ConversationIndex(self.state), Conversations(self.state)
        self.open_work, self.published = OpenWork(self.state), []
        self.ledger = ledger = Ledger(self.state, self.index, self.open_work)
        self.queueing = queueing = Queueing(ledger, self.engine, self.listeners)
        groundwork = Groundwork(self.conversations, reader, tools or NoTools(), self.listeners)
        self.relay = Relay(self.state, self.listeners, groundwork)
        capacity = Capacity(self.listeners, most_questions, Path("nowhere"))
        self.desk = FrontDesk(
            ledger, self.engine, queueing, groundwork, self.listeners, self.relay, reader, capacity
        )
        decider = decider or Decider(NoModel(), None, 5, FairLimiter(1))
        self.turns = Turns(ledger, queueing, groundwork, decider, self._publish, most_seconds)

    async def _publish(self, asked):
        self.published.append(asked.id)

    async def accept(self, text, **fields):
        return (await self.desk.accept(Question(text=text, **fields))).record.asked

    async def answer(self, text, **fields):
        """As the question stands after one turn."""
        asked = await self.accept(text, **fields)
        await self.turns.take(TurnOrder(question=question_ref(asked)))
        return await self.desk.answer_so_far(asked.user, asked.id)
