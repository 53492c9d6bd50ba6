"""Times as people write them.

The agent's reader uses this grammar to find the time in a question, and the tools use it to turn those
words into periods on a place's own clock.
"""

from weather_language.when.days import AmbiguousDate
from weather_language.when.phrases import NOW, When, parse_when
from weather_language.when.words import is_time_word

__all__ = ["NOW", "AmbiguousDate", "When", "is_time_word", "parse_when"]
