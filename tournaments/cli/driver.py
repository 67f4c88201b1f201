"""Taking a tournament from its creation to its end, over HTTP."""

import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import count, takewhile

from games.cli.output import progress
from games.client.errors import Refused
from games.client.transport import Json, Log, Transport
from players.common.text import one_line
from tournaments.cli.entrants import BotFile, BotWithParams, EntrantSpec, ExistingPlayer
from tournaments.cli.names import LONGEST_NAME

POLL_SECONDS = 0.5
ENTRY_POLL_SECONDS = 5
LONGEST_DISPLAY_NAME = 100


def path_of(tournament: Json) -> str:
    return f"tournaments/{tournament['id']}/"


def create(
    server: Transport, fields: Json, entrants: Sequence[EntrantSpec]
) -> tuple[Json, dict[str, str]]:
    """Create the tournament. Returns it, and each player's label in the file by player name.

    Players are permanent, so one is created for a built-in bot only after the server has accepted
    the tournament. The order of entry matters, so the entrants after that bot are also added later.
    """
    own = {player["name"]: player for player in server.each("players/", mine=True)}
    first = list(takewhile(lambda entrant: not isinstance(entrant, BotWithParams), entrants))
    later = entrants[len(first) :]
    for entrant in later:
        if isinstance(entrant, ExistingPlayer):
            server.get(f"players/{entrant.name}/")  # refuses a misspelt name
    labels = dict(_register(server, entrant, own) for entrant in first)
    tournament = server.post("tournaments/", **fields, entrants=list(labels))
    with _cancelled_if_refused(server, tournament):
        for name, label in (_register(server, entrant, own) for entrant in later):
            server.post(f"{path_of(tournament)}entries/", player=name)
            labels[name] = label
    return tournament, labels


def hold_entry_open(server: Transport, tournament: Json, seconds: float) -> None:
    """Wait for entries for this long, or until somebody starts or cancels it by hand."""
    closes = time.monotonic() + seconds
    while (left := closes - time.monotonic()) > 0 and _is_open(server, tournament):
        server.wait(min(left, ENTRY_POLL_SECONDS))


def enter_invitable(server: Transport, tournament: Json, log: Log) -> None:
    """Enter every invitable player, one at a time so that a refusal keeps out nobody else."""
    for player in server.each("players/", invitable=True):
        try:
            server.post(f"{path_of(tournament)}entries/", player=player["name"])
        except Refused as refusal:
            if not _is_open(server, tournament):
                return
            if refusal.code != "already_entered":
                log(one_line(f"Leaving out {player['name']}: {refusal.detail}"))


def start(server: Transport, tournament: Json) -> None:
    with _cancelled_if_refused(server, tournament):
        server.post(f"{path_of(tournament)}start/")


def follow(server: Transport, tournament: Json) -> Json:
    """Show the tournament's progress, and return the tournament once it is over."""
    with progress("matches") as show:
        while (tournament := server.get(path_of(tournament)))["ended_at"] is None:
            done, total = tournament["progress"]["finished"], tournament["progress"]["total"]
            show("Paused" if tournament["status"] == "paused" else "Playing", done, total)
            server.wait(POLL_SECONDS)
    return tournament


def cancel(server: Transport, tournament: Json) -> None:
    with suppress(Refused):  # It may have ended meanwhile.
        server.post(f"{path_of(tournament)}cancel/")


@contextmanager
def _cancelled_if_refused(server: Transport, tournament: Json) -> Iterator[None]:
    """Cancel the tournament if the block raises `Refused`, so that open ones do not accumulate.

    A tournament that somebody has started or cancelled by hand is left as it is.
    """
    try:
        yield
    except Refused:
        if _is_open(server, tournament):
            cancel(server, tournament)
            raise


def _is_open(server: Transport, tournament: Json) -> bool:
    return bool(server.get(path_of(tournament))["status"] == "open")


def _register(server: Transport, entrant: EntrantSpec, own: dict[str, Json]) -> tuple[str, str]:
    if isinstance(entrant, ExistingPlayer):
        return entrant.name, entrant.name
    return _host(server, entrant, own), entrant.label


def _host(server: Transport, entrant: BotWithParams | BotFile, own: dict[str, Json]) -> str:
    """The name of the organiser's player for this bot. It is created unless it already exists."""
    bot = {
        "bot": entrant.bot,
        "params": entrant.params if isinstance(entrant, BotWithParams) else {},
    }
    label = one_line(entrant.label, LONGEST_DISPLAY_NAME)
    name, suffixes = entrant.name, (f"-{number}" for number in count(2))
    while not bot.items() <= own.get(name, {}).items():
        try:
            own[name] = server.post("players/", name=name, display_name=label, **bot)
            break
        except Refused as refusal:
            if refusal.code != "name_taken":
                raise
        suffix = next(suffixes)
        name = entrant.name[: LONGEST_NAME - len(suffix)] + suffix
    return name
