"""What a chat client sends. Fields that only tune a model, such as `temperature`, are ignored."""

from typing import Annotated, Literal, NamedTuple

from pydantic import BaseModel, Field

from durable_agent.errors import Refusal

NO_REPLY = "(no reply)"


class ContentPart(BaseModel):
    type: str
    text: str = ""


class ChatMessage(BaseModel):
    role: str
    content: str | list[ContentPart] | None = None

    @property
    def parts(self) -> list[ContentPart]:
        return (
            [ContentPart(type="text", text=self.content)]
            if isinstance(self.content, str)
            else self.content or []
        )

    @property
    def text(self) -> str:
        # PostgreSQL cannot store NUL.
        return "\n".join(part.text for part in self.parts if part.text).replace("\0", " ").strip()


class ChatExchange(NamedTuple):
    question: str
    reply: str


class StreamOptions(BaseModel):
    include_usage: bool | None = None


class ResponseFormat(BaseModel):
    type: Literal["text"]


class ChatRequest(BaseModel):
    model: str
    messages: Annotated[list[ChatMessage], Field(min_length=1)]
    stream: bool | None = None
    stream_options: StreamOptions | None = None
    # These three would change the shape of the reply, so other values are refused and not ignored.
    n: Literal[1] | None = None
    response_format: ResponseFormat | None = None
    tool_choice: Literal["auto", "none"] | None = None

    @property
    def dialogue(self) -> list[ChatMessage]:
        """The agent has its own instructions and tools, so system and tool messages are left out."""
        return [message for message in self.messages if message.role in ("user", "assistant")]

    def question(self) -> str:
        if not self.dialogue or (last := self.dialogue[-1]).role != "user":
            raise Refusal("messages: the last message must be the user's.")
        if unreadable := [part.type for part in last.parts if part.type != "text"]:
            raise Refusal(f"messages: only text can be read, and not {unreadable[0]}.")
        return last.text

    def earlier(self) -> list[ChatExchange]:
        exchanges: list[ChatExchange] = []
        for message in (each for each in self.dialogue[:-1] if each.text):
            if message.role == "user":
                exchanges.append(ChatExchange(message.text, NO_REPLY))
            elif exchanges:
                exchanges[-1] = exchanges[-1]._replace(reply=message.text)
        return exchanges
