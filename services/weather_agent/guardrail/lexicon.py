"""The words by which claims are recognised, with one file for each language in `words/`."""

import re
import tomllib
import unicodedata
from collections import Counter, defaultdict
from functools import cache, cached_property, lru_cache
from importlib.resources import files
from itertools import chain

from babel import Locale

from weather_agent.guardrail.prefixes import prefixes_of

UNKNOWN = "und"
# These replace \b, which finds no word boundaries in scripts that have no spaces.
START, END = r"(?<![a-zß-ÿœ])", r"(?![a-zß-ÿœ])"
_WORD = re.compile(r"[a-zß-ÿœ]+")
_LONGEST_PREFIX = 12
# Languages whose frequent words are single characters.
_UNSPACED, _UNSPACED_CHARACTER = ("ja", "ko", "zh"), re.compile("[\u3000-\uffff]")
_FOLDER = files(__package__).joinpath("words")
_NOTHING = "(?!)"
_PLAIN_CHARACTERS = dict(zip("−–‑〜’、", "----',", strict=True)) | dict.fromkeys("*_`", "")


class Lexicon:
    def __init__(self, code: str) -> None:
        content = tomllib.loads(_FOLDER.joinpath(f"{code}.toml").read_text("utf-8"))
        self.code = code
        self._words: dict[str, str] = content.pop("words")
        ending = f"(?:{self._words['joined'].replace(', ', '|')})?" if "joined" in self._words else ""
        self._words["weekday"] = ", ".join(each + ending for each in calendar_names(code, "days"))
        self.sentences: dict[str, str] = content
        self._listed = cache(lambda kind: frozenset(self._words.get(kind, "").split(", ")))
        self.pattern = cache(self._pattern)
        self.any_of, self.named = cache(self._any_of), cache(self._named)
        self.kinds_in, self._kinds_of = lru_cache(256)(self._kinds_in), lru_cache(8_192)(self._kinds_of_token)

    def _pattern(self, template: str) -> re.Pattern[str]:
        """`<snow>` in the template stands for this language's words of that name."""
        return re.compile(re.sub(r"(?<!\?P)<(\w+)>", self._expand, template))

    def _any_of(self, *kinds: str) -> re.Pattern[str]:
        """Matches a whole word of any of these kinds."""
        return self.pattern(f"{START}(?:{'|'.join(f'<{kind}>' for kind in kinds)}){END}")

    def _named(self, *kinds: str) -> re.Pattern[str]:
        """Like `any_of`, and a match's `lastgroup` is its kind."""
        return self.pattern(f"{START}(?:{'|'.join(f'(?P<{kind}><{kind}>)' for kind in kinds)}){END}")

    def _kinds_in(self, text: str) -> frozenset[str]:
        """A prefilter: returns the word kinds that may occur in the text. No other kind can match."""
        return self._kinds_of("").union(*map(self._kinds_of, text.split()))

    def _kinds_of_token(self, token: str) -> frozenset[str]:
        """The word kinds that may start in this token. The empty token gives those with no known prefix."""
        words = [f"{each} " for each in _WORD.findall(token)]
        prefixes = (
            [word[:length] for word in words for length in range(1, _LONGEST_PREFIX + 1)] if token else [""]
        )
        return frozenset(kind for each in prefixes for kind in self._kinds_by_prefix.get(each, ()))

    @cached_property
    def _kinds_by_prefix(self) -> dict[str, list[str]]:
        kinds = defaultdict(list)
        for kind, patterns in self._words.items():
            for prefix in prefixes_of(patterns.replace(", ", "|")):
                kinds[prefix[:_LONGEST_PREFIX]].append(kind)
        return kinds

    def find(self, kind: str, text: str) -> re.Match[str] | None:
        return self.any_of(kind).search(text) if kind in self.kinds_in(text) else None

    def find_all(self, kind: str, text: str) -> list[re.Match[str]]:
        return list(self.any_of(kind).finditer(text)) if kind in self.kinds_in(text) else []

    def has(self, kind: str, text: str) -> bool:
        return kind in self.kinds_in(text) and self.any_of(kind).search(text) is not None

    def may_have(self, text: str, *kinds: str) -> bool:
        """A quick test, with which to skip a pattern that needs a word of one of these kinds."""
        return not self.kinds_in(text).isdisjoint(kinds)

    def count(self, word: str) -> int:
        """The value of "3" or "three", and 0 for any other word."""
        names = self._words.get("counts", "").split(", ")
        return int(word) if word.isdecimal() else names.index(word) + 1 if word in names else 0

    def lists(self, kind: str, word: str) -> bool:
        """Whether a list of plain words has this one, perhaps without a regular English ending."""
        return not self._listed(kind).isdisjoint(_stems(word))

    def knows(self, kind: str) -> bool:
        return kind in self._words

    def _expand(self, name: re.Match[str]) -> str:
        return f"(?:{self._words.get(name[1], _NOTHING).replace(', ', '|')})"


def _stems(word: str) -> set[str]:
    """The word, and each one that it could be a form of. Comparatives are left whole, as they make claims."""
    stem = re.sub("(?:s|ed|ing)$", "", word)
    if stem == word:
        return {word}
    return {word, stem, f"{stem}e", re.sub("ie?$", "y", stem), re.sub(r"(.)\1$|e$", r"\1", stem)}


@cache
def lexicons() -> dict[str, Lexicon]:
    """English comes first, so that it wins a tie."""
    codes = sorted(each.name.removesuffix(".toml") for each in _FOLDER.iterdir())
    return {code: Lexicon(code) for code in ["en", *codes]}


def lexicon(code: str) -> Lexicon:
    return lexicons().get(code) or lexicons()["en"]


@lru_cache(maxsize=256)  # Each step of a turn asks this of the same few texts.
def language_of(text: str, default: str) -> str:
    """Detects the language from its common words. A short text with too few of them gets the default."""
    text = plain(text[:600])
    scores = Counter(chain.from_iterable(map(_languages_with, _WORD.findall(text))))
    if _UNSPACED_CHARACTER.search(text):
        scores.update({code: len(lexicon(code).find_all("common", text)) for code in _UNSPACED})
    most = max(scores.values(), default=0)
    best = default if scores[default] == most else next(code for code in lexicons() if scores[code] == most)
    words = len(re.findall(r"[^\W\d]{2,}", text))
    if words >= 8 and scores[best] < words / 10:
        return UNKNOWN
    return best if scores[best] > 1 else default


@lru_cache(maxsize=8_192)
def _languages_with(word: str) -> list[str]:
    return [code for code, each in lexicons().items() if each.any_of("common").fullmatch(word)]


def plain(text: str) -> str:
    """In lower case, with no Markdown, and with one way of writing a minus and an apostrophe."""
    lowered = unicodedata.normalize("NFKC", text.replace("º", "°")).lower().replace("—", " ; ")
    for written, simpler in _PLAIN_CHARACTERS.items():
        lowered = lowered.replace(written, simpler)  # Several times quicker than `str.translate`.
    return lowered


def words_of(text: str) -> list[str]:
    return re.findall(r"[^\W\d_]{2,}", text)


@cache
def calendar_names(code: str, kind: str) -> dict[str, int]:
    """Weekday or month names. Abbreviations are used only in English, as elsewhere they are common words."""
    forms = getattr(Locale(code), kind)["format"]
    widths = ("wide", "abbreviated") if code == "en" else ("wide",)
    return {plain(name): number for width in widths for number, name in forms[width].items()}
