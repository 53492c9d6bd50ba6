"""The `?format=csv` of the routes that can give a table."""

from typing import Annotated, Any, Literal

from fastapi import Query, Response

from durable_agent.errors import NotFound
from durable_agent.wire.tables import Table, as_csv

Format = Annotated[Literal["json", "csv"], Query(description="`csv` gives the table alone")]
CSV_CONTENT: dict[int | str, dict[str, Any]] = {200: {"content": {"text/csv": {}}}}


def csv_reply(table: Table | None, otherwise: str, name: str) -> Response:
    if table is None:
        raise NotFound(f"There is no table. {otherwise}".strip())
    # Without a byte order mark, Excel does not read the file as UTF-8.
    return Response(
        as_csv(table).encode("utf-8-sig"),
        media_type="text/csv",
        headers={"Content-Disposition": f'attachment; filename="{name}.csv"'},
    )
