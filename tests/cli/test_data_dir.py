"""The record by which commands find a running stack."""

import fcntl
import json
import os

from weather_cli.stack.finding import DataDir
from weather_wire.stack import StackStatus


def status_with(pid):
    return StackStatus(url="http://127.0.0.1:1", broker=None, processes={"agent": pid})


def test_a_stack_is_found_even_as_it_replaces_its_record_and_not_once_it_has_ended(tmp_path, monkeypatch):
    data_dir = DataDir(tmp_path)
    held = [data_dir.write_status(status_with(1))]

    def restart_first(*arguments):
        monkeypatch.undo()
        held.append(data_dir.write_status(status_with(2)))
        os.close(held.pop(0))
        fcntl.flock(*arguments)

    monkeypatch.setattr(fcntl, "flock", restart_first)

    assert data_dir.status() == status_with(2)
    os.close(held.pop())
    assert data_dir.status() is None


def test_the_status_keeps_the_field_names_of_release_0_1_0():
    released = {
        "url": "http://127.0.0.1:1",
        "broker": None,
        "processes": {},
        "is_for_the_occasion": True,
        "sample_url": None,
    }

    status = StackStatus.model_validate(released)

    assert status.ephemeral
    assert json.loads(status.model_dump_json()).items() >= released.items()
