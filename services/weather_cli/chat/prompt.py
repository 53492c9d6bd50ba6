"""The line that the user types on: editing, history, suggestions and the completion of commands."""

import os
from collections.abc import Iterator, Mapping
from pathlib import Path

from prompt_toolkit import PromptSession
from prompt_toolkit.auto_suggest import AutoSuggestFromHistory
from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document
from prompt_toolkit.history import FileHistory, History, InMemoryHistory
from prompt_toolkit.styles import Style

from durable_agent.local import remark

MARK = "› "
_STYLE = {
    "mark": "ansicyan bold",
    "completion-menu": "bg:default default",
    "completion-menu.meta.completion": "bg:default ansibrightblack",
    "completion-menu.completion.current": "bg:default ansicyan bold noreverse",
    "completion-menu.meta.completion.current": "bg:default ansicyan",
}


class _Commands(Completer):
    def __init__(self, meanings: Mapping[str, str]) -> None:
        self._meanings = meanings

    def get_completions(self, document: Document, complete_event: CompleteEvent) -> Iterator[Completion]:
        typed = document.text_before_cursor
        for name, meaning in self._meanings.items():
            if typed and name.startswith(typed):
                yield Completion(name, -len(typed), display_meta=meaning)


def open_prompt(history: Path, commands: Mapping[str, str]) -> PromptSession[str]:
    return PromptSession(
        [("class:mark", MARK)],
        history=_private_history(history),
        auto_suggest=AutoSuggestFromHistory(),
        completer=_Commands(commands),
        reserve_space_for_menu=len(commands) + 1,
        style=Style.from_dict(_STYLE),
        # The question is printed again as part of the conversation, and leaving leaves no trace.
        erase_when_done=True,
    )


def _private_history(path: Path) -> History:
    """Questions say where someone lives and when they are away."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
        os.close(os.open(path, os.O_WRONLY | os.O_CREAT, 0o600))
        path.chmod(0o600)
    except OSError as error:
        remark(f"What you type is not kept: {path}: {error.strerror}.")
        return InMemoryHistory()
    return FileHistory(path)
