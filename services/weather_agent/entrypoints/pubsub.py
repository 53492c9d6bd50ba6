"""Questions in and answers out by pub/sub."""

import logging
from dataclasses import dataclass
from typing import Any

from fastapi import FastAPI
from pydantic import Base64Bytes, BaseModel

from weather_agent.dapr.sidecar import Sidecar
from weather_agent.entrypoints.messages import Unreadable, read_message, trace_of
from weather_agent.errors import Outage, Refusal
from weather_agent.front_desk import FrontDesk
from weather_agent.store.ledger import Ledger
from weather_agent.store.records import Asked
from weather_common.serving import sidecar_facing_app
from weather_common.telemetry import span
from weather_wire import topics
from weather_wire.limits import BODY_BYTES
from weather_wire.questions import Rejection

log = logging.getLogger(__name__)


class RawMessage(BaseModel):
    data_base64: Base64Bytes = b""


@dataclass(frozen=True)
class Mailbox:
    desk: FrontDesk
    ledger: Ledger
    sidecar: Sidecar

    async def receive(self, message: bytes) -> None:
        """Returns once the message may be acknowledged. It never waits for the answer."""
        try:
            question, event = read_message(message)
        except Unreadable as refusal:
            return await self._reject(message, refusal, refusal.question_id)
        try:
            with span("accept", question.id, trace_of(message)):
                standing = await self.desk.accept(question, event)
        except Refusal as refusal:
            return await self._reject(message, refusal, question.id)
        # A redelivery needs nothing more. A new message under an old id is owed the answer too.
        if standing.record.asked.event != event:
            standing = await self.ledger.owe_publication(standing, event)
            if standing.record.answer:
                await self.sidecar.publish(topics.ANSWERS, standing.record.answer)
        return None

    async def publish_answer(self, asked: Asked) -> None:
        if record := await self.ledger.find(asked.key):
            with span("publish answer", asked.id, asked.traceparent):
                await self.sidecar.publish(topics.ANSWERS, record.answer)

    async def _reject(self, message: bytes, refusal: Refusal, question_id: str | None) -> None:
        # Not Dapr's dead letters, which carry no reason.
        text = message[:BODY_BYTES].decode(errors="replace")
        await self.sidecar.publish(
            topics.REJECTED, Rejection(reason=str(refusal), id=question_id, message=text)
        )


def create_subscriber(mailbox: Mailbox) -> FastAPI:
    app = sidecar_facing_app()

    @app.get("/dapr/subscribe")
    async def subscriptions() -> list[dict[str, Any]]:
        # Raw, or Dapr would drop a message that is not JSON before it could be read or rejected.
        subscription = {"topic": topics.QUESTIONS, "route": "/questions", "metadata": {"rawPayload": "true"}}
        return [{"pubsubname": topics.PUBSUB, **subscription}]

    @app.post("/questions")
    async def deliver(message: RawMessage) -> dict[str, str]:
        try:
            await mailbox.receive(message.data_base64)
        except Outage as outage:
            log.warning("A message stays with the broker: %s", outage)
            return {"status": "RETRY"}
        return {"status": "SUCCESS"}

    return app
