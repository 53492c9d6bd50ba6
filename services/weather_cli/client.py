"""A typed client of the HTTP API."""

from types import TracebackType
from typing import Any, Self
from urllib.parse import quote

import requests

from weather_wire.conversations import Conversation
from weather_wire.questions import Answer, Question
from weather_wire.stack import Health

CONNECT_SECONDS = 2


class Unreachable(Exception):
    """Nothing was lost: the same question, with the same id, can be sent again."""


class Refused(Exception):
    def __init__(self, status: int, detail: str) -> None:
        super().__init__(detail)
        self.status = status


class Client:
    def __init__(self, url: str, key: str | None = None) -> None:
        self.url = url
        self._session = requests.Session()
        self._session.trust_env = False  # no proxy, and no credentials from .netrc
        if key:
            self._session.headers["Authorization"] = f"Bearer {key}"

    def ask(self, question: Question, wait: bool = True) -> Answer:
        body = question.model_dump(mode="json", exclude_none=True)
        return Answer.model_validate(self._call("POST", "/v1/questions", json=body, params={"wait": wait}))

    def answer(self, question_id: str) -> Answer:
        return Answer.model_validate(self._call("GET", f"/v1/questions/{quote(question_id, safe='')}"))

    def cancel(self, question_id: str) -> Answer:
        return Answer.model_validate(
            self._call("POST", f"/v1/questions/{quote(question_id, safe='')}/cancel")
        )

    def conversation(self, conversation_id: str) -> Conversation:
        return Conversation.model_validate(
            self._call("GET", f"/v1/conversations/{quote(conversation_id, safe='')}")
        )

    def health(self) -> Health | None:
        """None if no weather agent answers there."""
        try:
            return Health.model_validate_json(self._session.get(f"{self.url}/healthz", timeout=5).content)
        except (requests.RequestException, ValueError):
            return None

    def _call(self, method: str, path: str, **options: Any) -> Any:
        try:
            response = self._session.request(
                method, self.url + path, timeout=(CONNECT_SECONDS, None), **options
            )
            content = response.json()
        except requests.RequestException as error:
            raise Unreachable(f"The agent at {self.url} cannot be reached.") from error
        if response.status_code == 503:
            raise Unreachable(content["detail"])
        if not response.ok:
            raise Refused(response.status_code, content["detail"])
        return content

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type | None, error: BaseException | None, trace: TracebackType | None) -> None:
        self._session.close()
