"""The places of one call: the user's own names for them, and what is meant when none is named."""

from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property

from weather_common.languages import Language
from weather_common.toolbox import AskUser, ToolError
from weather_gazetteer import fold
from weather_tools.places.finder import Located, PlaceFinder
from weather_tools.side_by_side import side_by_side
from weather_wire.limits import PLACES
from weather_wire.questions import Place
from weather_wire.tools import Call


class UsersPlaces:
    def __init__(self, finder: PlaceFinder, call: Call, language: Language) -> None:
        self._finder = finder
        self._call = call
        self._language = language

    @cached_property
    def home(self) -> Place | None:
        with suppress(ToolError):
            if self._call.profile.home:
                return self._finder.find(self._call.profile.home, [], self._language).place
        return None

    def find(self, names: Sequence[str]) -> list[Located | ToolError]:
        if not names and self._call.surroundings:
            return [Located(place) for place in self._call.surroundings]
        around_home = [self.home] if self.home else []
        wanted: list[tuple[str, list[Place]]] = []
        for name in names or ["home"]:
            if self._language.means_home(name):
                wanted.append((self._call.profile.home or "", []))
            elif saved := self._saved(name):
                # A saved name means the same in every conversation.
                wanted += [(each, around_home) for each in saved]
            else:
                wanted.append((name, [*self._call.surroundings, *around_home]))
        if len(wanted) > PLACES:
            raise ToolError(self._language.say("place.too_many", limit=PLACES))
        return side_by_side(lambda each: self._find(*each), wanted)

    def _saved(self, name: str) -> list[str]:
        for label, saved in self._call.profile.places.items():
            if self._language.bare(label) == self._language.bare(name):
                return [saved] if isinstance(saved, str) else saved
        return []

    def _find(self, name: str, surroundings: list[Place]) -> Located | ToolError:
        if not fold(name):
            return AskUser(self._language.say("place.missing"))
        if self._language.means(name, "own_places"):  # or "work" would be some village of that name
            return AskUser(self._language.say("place.not_saved", name=name))
        try:
            return self._finder.find(name, surroundings, self._language)
        except ToolError as problem:
            return problem
