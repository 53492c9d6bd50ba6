import os
from contextlib import closing

import pytest

from weather_gazetteer import Gazetteer, ensure_index

# The tests talk only to servers of their own, on loopback.
os.environ["no_proxy"] = "127.0.0.1,localhost"


@pytest.fixture(scope="session")
def gazetteer():
    with closing(Gazetteer(ensure_index())) as opened:
        yield opened
