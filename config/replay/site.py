"""Writing the site's pages. Files are numbered, as a name in a record may be any text."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from django.conf import settings
from django.template import Context, Engine

from config.replay.assets import APPS, write_assets
from config.replay.payload import ReplayedBot, packed
from config.replay.reading import Overview
from config.replay.selection import Selection
from games.engine.game import Result
from games.engine.record import Record, has_lost
from games.engine.referee import Forfeit
from games.learning.review import can_review
from games.pages.drawings import drawing_of
from games.rules import game_of_record

LISTED_FIRST = 200


class ShownPlayer(NamedTuple):
    name: str
    display_name: str

    def __str__(self) -> str:
        return self.name


class ShownMatch(NamedTuple):
    """A record, with the attributes that the server's templates read from a stored match."""

    number: int
    record: Record
    players: list[ShownPlayer | None]
    turn: int
    forfeits: list[Forfeit]
    result: Result | None

    @property
    def seat_versions(self) -> list[int | None]:
        return self.record.get("versions") or [None] * len(self.players)


class Site:
    def __init__(self, folder: Path, overview: Overview, selection: Selection) -> None:
        self._folder, self._selection, self._templates = folder, selection, _templates()
        entrants = overview.get("tournament", {}).get("entrants", ())
        ranked = (row["player"] for row in overview["standings"])
        self._players = {
            name: ShownPlayer(name, overview["display_names"].get(name, ""))
            for name in sorted({*selection.names, *entrants, *ranked})
        }
        numbers = {name: number for number, name in enumerate(self._players, 1)}
        self._context = overview | {"player_numbers": numbers}
        self.matches = [self._shown(number, record) for number, record in selection.kept().items()]

    def write(self, replayed_bot: ReplayedBot | None, *, reviews: bool) -> Iterator[None]:
        """Write every file, and yield after each match's page."""
        write_assets(self._folder / "static")
        self._write_index()
        self._write_players()
        for match in self.matches:
            game = game_of_record(match.record)
            has_review = reviews and can_review(game, match.result)
            self._write(
                f"matches/{match.number}.html",
                "match",
                match=match,
                game=game,
                drawing=drawing_of(game),
                packed=packed(match.record, self._selection.player, replayed_bot, has_review),
                has_review=has_review,
                own_seats=self._own_seats(match.record),
                bot=replayed_bot and replayed_bot.name,
            )
            yield

    def _own_seats(self, record: Record) -> list[int]:
        own = self._selection.player
        return [seat for seat, name in enumerate(record["players"]) if own and name == own]

    def _shown(self, number: int, record: Record) -> ShownMatch:
        players = [self._players[name] if name else None for name in record["players"]]
        turn = len(record["moves"])
        return ShownMatch(number, record, players, turn, record["forfeits"], record["result"])

    def _write_index(self) -> None:
        chosen = self._selection
        counts = {"total": chosen.total, "wanted": chosen.wanted, "kept": len(self.matches)}
        listed = self.matches if chosen.player else self.matches[:LISTED_FIRST]
        self._write("index.html", "index", matches=listed, **counts)

    def _write_players(self) -> None:
        played = defaultdict(list)
        for match in self.matches:
            for name in filter(None, set(match.record["players"])):
                played[name, has_lost(match.record, name)].append(match)
        for name, number in self._context["player_numbers"].items():
            lists = {"lost": played[name, True], "others": played[name, False]}
            self._write(f"players/{number}.html", "player", player=self._players[name], **lists)

    def _write(self, path: str, template: str, **context: Any) -> None:
        whole = Context(self._context | context | {"root": "../" * path.count("/")})
        page = self._templates.get_template(f"replay/{template}.html").render(whole)
        (self._folder / path).parent.mkdir(exist_ok=True)
        (self._folder / path).write_text(page, "utf-8", errors="replace")


def _templates() -> Engine:
    if not settings.configured:
        settings.configure(USE_I18N=False)
    return Engine(
        dirs=[str(app / "templates") for app in APPS],
        builtins=["config.replay.tags"],
        libraries={
            "humanize": "django.contrib.humanize.templatetags.humanize",
            "matches": "games.templatetags.matches",
            "standings": "tournaments.templatetags.standings",
            "static": "config.replay.tags",
        },
    )
