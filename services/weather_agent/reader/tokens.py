"""A question as a row of words, each of which comes to be given a role."""

import re
import unicodedata
from dataclasses import dataclass

_NUMBER = r"[-+−]?\d{1,3}"
_TOKEN = re.compile(
    rf"""(?P<position>{_NUMBER}\.\d+°?\ ?[NS]?[,;\ ]\ ?{_NUMBER}\.\d+°?(?:\ ?[EW]\b)?
        | \b[A-Z]{{1,2}}\d[A-Z\d]?\ ?\d[A-Z][A-Z\d]\b)  # coordinates, or a British or Canadian postcode
    | (?:(?<![\w-])[-−])?\d+(?:[-–:./T]\d+|[ap]m[-–]\d+)*(?:st|nd|rd|th|[ap]\.?m\b\.?|-\w+)?
    | km/h | m/s | °\ ?[cf]\b | [ap]\.m\.?
    | [^\W\d]\.(?:\ ?[^\W\d]\.)+
    | [^\s\d!-/:-@\[-`{{-~¿¡“”«»°，？。…–—][^\s!-&(-,./:-@\[-`{{-~“”«»°，？。…–—]*
    | (?P<mark>[,;.?!°%&])(?:\s*(?P=mark))*  # a run of one mark says no more than the first""",
    re.VERBOSE | re.IGNORECASE,
)
# "We're" must not turn into "were".
_UNMARKED = re.compile(r"[\u0300-\u036f]|'(?!re$)")


@dataclass
class Token:
    text: str
    key: str
    """In lower case, without accents or apostrophes."""
    start: int
    end: int
    role: str | None = None
    value: str | None = None

    @property
    def is_word(self) -> bool:
        return self.key[:1].isalpha()


def as_key(text: str) -> str:
    return _UNMARKED.sub("", unicodedata.normalize("NFKD", text).casefold().replace("’", "'"))


def tokenize(text: str) -> list[Token]:
    return [
        Token(
            found["mark"] or found[0],
            as_key(found["mark"] or found[0]).replace(" ", ""),
            *found.span(),
            "position" if found["position"] else None,
        )
        for found in _TOKEN.finditer(text)
    ]
