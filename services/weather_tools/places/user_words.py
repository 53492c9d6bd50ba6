"""The places of one call: the user's own names for them, and what is meant when none is named."""

from collections.abc import Sequence
from functools import cached_property

from durable_agent import AskUser, ToolError
from weather_gazetteer import fold
from weather_language import Language
from weather_tools.fetching.concurrency import map_concurrently
from weather_tools.places.finder import Located, PlaceFinder
from weather_wire.limits import PLACES
from weather_wire.questions import Place
from weather_wire.tools import Call


class UsersPlaces:
    def __init__(self, finder: PlaceFinder, call: Call, language: Language, is_about_sea: bool) -> None:
        self._finder = finder
        self._call = call
        self._language = language
        self._is_about_sea = is_about_sea

    @cached_property
    def home(self) -> Place | None:
        found = self._saved_places("home")[0] if self._call.profile.home else None
        return found.place if isinstance(found, Located) else None

    def count(self, name: str) -> int:
        """How many of the results of `find` a name accounts for."""
        return 1 if self._language.means_home(name) else len(self._saved(name)) or 1

    def find(self, names: Sequence[str]) -> list[Located | ToolError]:
        if not names and self._call.surroundings:
            return [Located(place) for place in self._call.surroundings]
        names = names or ["home"]
        saved = {name: self._saved(name) for name in names}
        if sum(len(saved[name]) or 1 for name in names) > PLACES:
            raise ToolError(self._language.say("place.too_many", limit=PLACES))
        written = self._written_places([name for name in names if not saved[name]])
        own = [name for name in saved if saved[name]]
        found = dict(zip(own, map_concurrently(self._saved_places, own), strict=True))
        return [each for name in names for each in found.get(name) or [written[name]]]

    def _written_places(self, names: list[str]) -> dict[str, Located | ToolError]:
        """Resolves the names together with those in the request's other calls, such as other watches."""
        elsewhere = [each for each in self._call.named_places[:PLACES] if names and not self._saved(each)]
        everywhere = list(dict.fromkeys([*names, *elsewhere]))
        watched = [each for each in self._call.watched_places if fold(each.name) in map(fold, names)]
        surroundings = [*self._call.surroundings, *watched, *filter(None, [self.home])]
        return dict(zip(everywhere, self._together(everywhere, surroundings, are_saved=False), strict=True))

    def _saved_places(self, name: str) -> list[Located | ToolError]:
        """Resolves a saved name without the conversation's places, so that it always means the same."""
        surroundings = [] if self._language.means_home(name) or not self.home else [self.home]
        return self._together(self._saved(name), surroundings, are_saved=True)

    def _saved(self, name: str) -> list[str]:
        if self._language.means_home(name):
            return [self._call.profile.home or ""]
        for label, saved in self._call.profile.places.items():
            if self._language.bare(label) == self._language.bare(name):
                return [saved] if isinstance(saved, str) else saved
        return []

    def _together(
        self, names: list[str], surroundings: list[Place], are_saved: bool
    ) -> list[Located | ToolError]:
        problems = {name: self._problem_with(name) for name in names}
        proper = [name for name in names if not problems[name]]
        found = iter(
            self._finder.find_together(proper, surroundings, self._language, are_saved, self._is_about_sea)
        )
        return [problems[name] or next(found) for name in names]

    def _problem_with(self, name: str) -> ToolError | None:
        if not fold(name):
            return AskUser(self._language.say("place.missing"))
        # Otherwise "work" would resolve to some village of that name.
        if self._language.means(name, "own_places"):
            return AskUser(self._language.say("place.not_saved", name=name))
        return None
