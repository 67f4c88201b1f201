"""What a run tells its organiser: the standings and the bots' faults."""

import json
import sys
import textwrap
from collections.abc import Iterator, Mapping
from datetime import datetime
from io import TextIOWrapper
from itertools import islice, pairwise, takewhile

import click

from games.cli.tables import print_standings
from games.client.transport import Json, Transport
from games.engine.validation import GAME_ERROR
from players.common.text import one_line, printable
from tournaments.cli.driver import path_of

FAULTS_READ = 100
FAULTS_SHOWN = 3
"""How many of each bot's faults are described."""


def summarise(
    server: Transport, tournament: Json, labels: Mapping[str, str], left_out: Mapping[str, str]
) -> Json:
    """The server's standings, with each entrant's label and the entrants that were left out."""
    summary = server.get(f"{path_of(tournament)}standings/")
    for row in summary["standings"]:
        row["entrant"] = labels.get(row["player"], row["player"])
    disqualified = (labels.get(name, name) for name in tournament["disqualified"])
    reasons = {**left_out, **dict.fromkeys(disqualified, "It was disqualified.")}
    absent = [{"entrant": label, "reason": reason} for label, reason in reasons.items()]
    return {"tournament": tournament} | summary | {"left_out": absent}


def escape_unencodable_output() -> None:
    """Escape characters that stdout cannot encode, so that a name cannot stop the command."""
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")


def show(summary: Json, *, as_json: bool) -> None:
    if as_json:
        click.echo(json.dumps(summary, indent=2))
        return
    escape_unencodable_output()
    tournament, rows = summary["tournament"], summary["standings"]
    labels = {row["player"]: one_line(row["entrant"]) for row in rows}
    title = one_line(f"{tournament['name']}, {tournament['progress']['finished']} matches")
    print_standings(title, [row | {"player": labels[row["player"]]} for row in rows])
    for remark in _remarks(summary, labels):
        click.echo(remark)


def _remarks(summary: Json, labels: Mapping[str, str]) -> Iterator[str]:
    tournament, rows = summary["tournament"], summary["standings"]
    if any("points" in row or "rounds" in row for row in rows):
        yield f"Ranks follow the {tournament['format']} rounds, not the score."
    close = [f"{a['rank']} and {b['rank']}" for a, b in pairwise(rows) if a["close_to_next"]]
    if close and "verdicts" not in summary:
        yield f"Too close to tell apart: ranks {', '.join(close)}."
    never_played = [row["player"] for row in rows if 0 < row["matches"] == row["forfeits"]]
    for name in never_played:
        yield f"{labels[name]} forfeited every match, so its score says nothing of its play."
    if summary["left_out"]:
        yield f"Left out: {', '.join(one_line(row['entrant']) for row in summary['left_out'])}."
    for verdict in summary.get("verdicts", []):
        names = (tournament["entrants"][0], verdict["opponent"])
        first, other = (labels.get(name, name) for name in names)
        if set(names) & set(never_played):
            yield f"There is no verdict on {first} against {other}."
            continue
        relation = {"better": "is better than", "worse": "is worse than"}.get(
            verdict["verdict"], "cannot be told apart from"
        )
        yield f"{first} {relation} {other} after {verdict['matches']} matches."


def describe_faults(
    server: Transport, tournament: Json, labels: Mapping[str, str]
) -> Iterator[str]:
    """Describe the faults of the game and of the organiser's own bots. Others' are private."""
    if "game_version" in tournament:  # An older server has no such errors, and no such filter.
        stopped = server.each("matches/", tournament=tournament["id"], end_reason=GAME_ERROR)
        for match in islice(stopped, FAULTS_SHOWN):
            report = (match["view"] or {}).get(GAME_ERROR, "")
            yield printable(f"Match {match['id']} was stopped, and counts as a tie. {report}")
    for player in server.each("players/", mine=True):
        if player["kind"] == "hosted" and (name := player["name"]) in tournament["entrants"]:
            for fault in islice(_distinct_faults(server, tournament, name), FAULTS_SHOWN):
                who = one_line(labels.get(name, name))
                reason = textwrap.indent(fault["reason"].rstrip(), "    ")
                yield printable(
                    f"{who} had its move forced in match {fault['match']} "
                    f"at turn {fault['turn']}:\n{reason}"
                )


def _distinct_faults(server: Transport, tournament: Json, name: str) -> Iterator[Json]:
    began = datetime.fromisoformat(tournament["created_at"])
    latest = islice(server.each(f"players/{name}/faults/"), FAULTS_READ)
    seen = set()
    for fault in takewhile(lambda f: datetime.fromisoformat(f["created_at"]) >= began, latest):
        # The player may have been in other matches meanwhile.
        if fault["reason"] not in seen and _is_from(server, tournament, fault):
            seen.add(fault["reason"])
            yield fault


def _is_from(server: Transport, tournament: Json, fault: Json) -> bool:
    return bool(server.get(f"matches/{fault['match']}/")["tournament"] == tournament["id"])
