"""A question that ends without an answer says so in the asker's language."""

from functools import partial

import pytest

from tests.support.model_calls import ASKED
from weather_agent.loop import answers
from weather_agent.loop.transcript import Transcript
from weather_wire.profiles import Profile


@pytest.mark.parametrize(
    ("ending", "words"),
    [
        (answers.without_tools, "Ninguna aplicación"),
        (answers.out_of_turns, "0 turnos"),
        (partial(answers.overdue, seconds=30), "terminar en 30 s"),
        (answers.broken, "Algo ha fallado"),
        (answers.cancelled, "Cancelada."),
    ],
)
def test_in_spanish(reader, ending, words):
    asked = ASKED.model_copy(update={"text": "¿Lloverá mañana en Sevilla?"})

    assert words in ending(Transcript(asked, plan=reader.read(asked, [], Profile()))).text
