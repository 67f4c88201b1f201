import csv
import io
import re
from collections.abc import Mapping, Sequence

from tournaments.standings.shapes import Standing

CELL_THAT_RUNS = re.compile(r'(?:^|[;\t\r\n])(?=[\s"]*[=+\-@])')


def standings_csv(rows: Sequence[Standing], display_names: Mapping[str, str]) -> str:
    always = Standing.__required_keys__
    columns = [c for c in Standing.__annotations__ if c in always or (rows and c in rows[0])]
    text = io.StringIO()
    writer = csv.DictWriter(text, [*columns, "display_name"])
    writer.writeheader()
    for row in rows:
        cells = {**row, "display_name": display_names[row["player"]]}
        writer.writerow({column: _inert(value) for column, value in cells.items()})
    return text.getvalue()


def _inert(value: object) -> object:
    """Text that a spreadsheet would run gets the apostrophe that marks it as text."""
    if not isinstance(value, str):
        return value
    # Where the list separator is a semicolon or a tab, each of those starts a new cell.
    return CELL_THAT_RUNS.sub(r"\g<0>'", value)
