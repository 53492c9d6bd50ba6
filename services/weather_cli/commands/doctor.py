"""`weather doctor`"""

from collections.abc import Iterator

from durable_agent.extensions import SetupError
from weather_cli.connecting import Connection
from weather_cli.diagnosis import Finding
from weather_cli.diagnosis.in_use import check_health, check_use
from weather_cli.diagnosis.set_up import (
    MEND_SETTING,
    check_addresses,
    check_data,
    check_programs,
    check_repairs,
    check_settings,
    check_stored_files,
)
from weather_cli.drawing.text import BAD, DOUBTFUL, GOOD, Paragraph, open_console, styled
from weather_cli.errors import Unreachable
from weather_cli.stack.finding import find_stack

_MARKS = {"ok": ("✓", GOOD), "note": ("!", DOUBTFUL), "fault": ("✗", BAD)}


def doctor(sample: bool) -> int:
    console, faults = open_console(), 0
    for finding in _findings(sample):
        faults += finding.level == "fault"
        body = styled(finding.text, (f"\n{finding.fix}" if finding.fix else "", "bold"))
        console.print(Paragraph(body, styled(_MARKS[finding.level], f" {finding.subject:<10}")))
    console.print(f"\n{faults} to fix." if faults else "\nNothing is wrong.")
    return 1 if faults else 0


def _findings(sample: bool) -> Iterator[Finding]:
    try:
        connection = Connection(sample)
    except SetupError as error:
        yield Finding("fault", "Settings", str(error), MEND_SETTING)
        return
    settings = connection.settings
    running = find_stack(settings, sample)
    lasts = bool(running and not running.ephemeral)
    data = check_data(connection.data_dir)
    files = check_stored_files(connection.data_dir) if data.level == "ok" and not running else ()
    needs = [*check_settings(settings), data, *files, *check_programs(settings)]
    yield from needs
    if not lasts and not sample:
        yield from check_addresses(settings)
    if running or all(each.level != "fault" for each in needs):
        yield from _by_trying(connection, lasts)
    yield from check_repairs(connection.data_dir)


def _by_trying(connection: Connection, lasts: bool) -> Iterator[Finding]:
    with connection:
        try:
            client = connection.persist(lambda client: client)
            yield (health := check_health(client, connection.data_dir, lasts))
            if health.level == "ok":
                yield from check_use(client, connection, lasts)
        except (SetupError, Unreachable) as error:
            yield Finding("fault", "Stack", str(error), f"The logs are in {connection.data_dir.logs}")
