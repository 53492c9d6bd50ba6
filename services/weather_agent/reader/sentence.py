"""One question with its words sorted into roles, and what can be read from them with no context."""

from weather_agent.reader.place_names import PlaceNames
from weather_agent.reader.reading import Reading
from weather_agent.reader.roles import assign_roles
from weather_agent.reader.tokens import Token, tokenize
from weather_agent.reader.vocabulary import Vocabulary
from weather_common.when import parse_when
from weather_gazetteer import Gazetteer

_TOPIC_ROLES = ("weather", "forecast", "measures", "checks", "picks")
# The figure that answers "How windy is it?", which asks for no yes or no.
_MEASURE_OF_CHECK = {"windy": "wind", "humid": "humidity", "cloudy": "cloud", "rain": "rain", "snow": "snow"}


class Sentence:
    def __init__(self, text: str, vocabulary: Vocabulary, gazetteer: Gazetteer, expects_place: bool) -> None:
        self.tokens = tokenize(text)
        assign_roles(text, self.tokens, vocabulary)
        self.places = PlaceNames(text, self.tokens, gazetteer, expects_place).find()

    def has(self, *roles: str) -> bool:
        return any(token.role in roles for token in self.tokens)

    def values(self, role: str) -> list[str]:
        return [token.value for token in self.tokens if token.role == role and token.value]

    @property
    def names_a_topic(self) -> bool:
        return self.has(*_TOPIC_ROLES)

    @property
    def unknown(self) -> list[Token]:
        return [token for token in self.tokens if token.role is None]

    @property
    def when(self) -> str | None:
        """Its time phrases as one, which fails to parse if they do not go together."""
        phrases = self.values("time")
        joined = (" ".join(phrases), " ".join(reversed(phrases)), " and ".join(phrases))
        return next((each for each in joined if parse_when(each)), joined[0]) or None

    def reading(self) -> Reading:
        check, measure, pick = (
            next(iter(self.values(role)), None) for role in ("checks", "measures", "picks")
        )
        limits = self._limits()
        if limits or not self._wants_yes_or_no() or pick:
            check, measure = None, measure or _MEASURE_OF_CHECK.get(check or "", check and "temperature")
        units = next(reversed(self.values("units")), None)
        topic = {"check": check, "measure": measure, "pick": pick, **limits}
        return Reading.model_validate({"places": self.places, "when": self.when, "units": units, **topic})

    def _wants_yes_or_no(self) -> bool:
        """ "Can you tell me how hot it is?" does not, and "Rain in Oslo?" does."""
        return not self.has("open") or any(token.key in ("if", "whether") for token in self.tokens)

    def _limits(self) -> dict[str, float]:
        limits = {}
        for token, following in zip(self.tokens, self.tokens[1:], strict=False):
            if token.role == "limits" and token.value:
                side = token.value
            if token.role == "limits" and following.role == "number" and following.value:
                limits[side] = float(following.value)
        return limits
