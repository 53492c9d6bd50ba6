import os
import signal
from contextlib import closing

import pytest

from tests.support.chat import Chat
from tests.support.tools import Tools
from weather_agent.reader import WeatherReader
from weather_gazetteer import Gazetteer, ensure_index

# The tests talk only to servers of their own, on loopback.
os.environ["no_proxy"] = "127.0.0.1,localhost"
# Under `nohup` or `&` these are ignored, and the processes that tests send them to would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)
signal.signal(signal.SIGHUP, signal.SIG_DFL)


@pytest.fixture(scope="session")
def gazetteer():
    with closing(Gazetteer(ensure_index())) as opened:
        yield opened


@pytest.fixture
def tools(tmp_path, gazetteer):
    """At 09:00 UTC on Friday 8 January 2027."""
    with Tools(tmp_path, gazetteer) as running:
        yield running


@pytest.fixture(scope="session")
def reader(gazetteer):
    return WeatherReader(gazetteer)


@pytest.fixture
def chat(tools, reader):
    return Chat(tools, reader)
