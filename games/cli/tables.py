from collections.abc import Mapping, Sequence

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from games.arena.timing import Timing, duration
from games.engine.scoring import ScoreRow

RANKED_BY = ("points", "buchholz", "rounds")
"""What some formats rank by before the score."""


def print_standings(title: str, rows: Sequence[ScoreRow]) -> None:
    table = Table(title=Text(title), title_justify="left", box=box.SIMPLE_HEAD)
    table.add_column("rank", justify="right")
    table.add_column("player", overflow="fold")
    deciding = [name for name in RANKED_BY if rows and name in rows[0]]
    for heading in (*deciding, "matches", "wins", "score", "95% interval"):
        table.add_column(heading, justify="right")
    for row in rows:
        table.add_row(
            str(row["rank"]),
            Text(row["player"]),
            *(f"{dict(row)[name]:.4g}" for name in deciding),
            str(row["matches"]),
            f"{row['wins']:.1f}",
            "-" if row["score"] is None else f"{row['score']:.3f}",
            "-" if row["low"] is None else f"{row['low']:.3f} to {row['high']:.3f}",
        )
    Console().print(table)


def print_timings(timings: Mapping[str, Timing], move_limit: float, bank: float | None) -> None:
    table = Table(box=box.SIMPLE_HEAD)
    table.add_column("time used by", overflow="fold")
    for heading in ("mean move", "slowest move", "slowest match"):
        table.add_column(heading, justify="right")
    for name, timing in timings.items():
        seconds = (timing.mean_move, timing.slowest_move, timing.slowest_match)
        table.add_row(Text(name), *map(duration, seconds))
    limits = (f"{move_limit:g} s", "none" if bank is None else f"{bank:g} s")
    table.add_row("limit for a bot file", "", *limits, style="italic")
    Console().print(table)
