from pathlib import Path

from weather_cli.stack.project import own_resources

PROJECT = Path(__file__).parents[2]


def broker_settings(folder):
    items = own_resources(PROJECT / folder)["Component", "pubsub"]["spec"]["metadata"]
    return {each["name"]: each["value"] for each in items if not each["name"].startswith("redis")}


def test_the_shared_broker_has_the_settings_that_keep_messages_from_being_lost():
    assert broker_settings("deploy/postgres") == broker_settings("components") != {}
