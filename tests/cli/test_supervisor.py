import os
import signal
import sys

from tests.support.waiting import eventually
from weather_cli.stack.home import Home
from weather_cli.stack.ports import Ports
from weather_cli.stack.supervisor import Part, Supervisor

CLOSES_ITS_PORT_AND_RUNS_ON = """
import socket, sys, time
with socket.create_server(("127.0.0.1", int(sys.argv[1]))) as server:
    server.accept()[0].close()
time.sleep(600)
"""


def test_a_part_that_closes_its_port_and_runs_on_is_killed_and_restarted(tmp_path):
    home, port = Home(tmp_path), Ports().take()
    part = Part("hung", [sys.executable, "-c", CLOSES_ITS_PORT_AND_RUNS_ON, str(port)], os.environ, port=port)
    claim = home.claim()
    supervisor = Supervisor([part], home, claim)
    try:
        supervisor.tend()
        first = supervisor.pids["hung"]
        (death,) = eventually(supervisor.tend)
        assert (death.name, death.code) == ("hung", -signal.SIGKILL)
        eventually(lambda: not supervisor.tend() and supervisor.pids.get("hung", first) != first)
    finally:
        supervisor.stop()
        os.close(claim)
