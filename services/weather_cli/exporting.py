"""The `--csv` of the commands that can give a table."""

import sys
from collections.abc import Sequence

from durable_agent.local import remark, without_control_codes
from durable_agent.wire import Table, as_csv
from weather_cli.errors import Refused


def show_table(table: Table | None, otherwise: str, notes: Sequence[str] = ()) -> None:
    """Only the table goes to standard output, in UTF-8 whatever the locale."""
    if table is None:
        raise Refused(404, f"There is no table. {otherwise}".strip())
    # Without a byte order mark, Excel does not read the file as UTF-8.
    encoding = "utf-8" if sys.stdout.isatty() else "utf-8-sig"
    sys.stdout.buffer.write(without_control_codes(as_csv(table).replace("\r\n", "\n")).encode(encoding))
    sys.stdout.buffer.flush()
    for note in notes:
        remark(note)
