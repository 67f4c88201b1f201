"""The starter kit: a zip with a starter bot, a script that plays it, and this server's library.

The library's packages `games` and `players` go inside a package `kortbord`, and their imports are
changed to match. So they cannot clash with a bot's own modules, and an editor finds them.
"""

import re
from collections.abc import Iterator, Mapping
from functools import cache
from io import BytesIO
from pathlib import Path
from pprint import pformat
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from django.conf import settings
from django.template.loader import render_to_string

import kortbord
from games.bots.house import built_ins_for
from games.bots.process.ignored import LIBRARY_MARK, is_ignored
from games.engine.game import AnyGame
from games.engine.options import Options, clean_options
from games.engine.referee import Referee
from games.rules import BUNDLED, LOCATIONS, locations_as_json

ROOT = Path(kortbord.__file__).parent
LIBRARY = (
    *(f"games/{name}/**/*" for name in ("arena", "bots", "engine", "learning", "library")),
    "games/rules/**/*.py",
    "games/rules/**/*.npz",
    "games/__init__.py",
    "players/__init__.py",
    *(
        f"players/common/{name}.py"
        for name in ("__init__", "documents", "platforms", "processes", "scratch", "text")
    ),
)
EXAMPLE_TURN = 5

_OWN_IMPORT = re.compile(rb"(?m)^( *from )(?=(?:games|players)\b)")
_LINK_TO_MANUAL = re.compile(r"\[([^]]+)\]\(\.\./[^)]+\)")


def starter_kit(
    game: AnyGame,
    *,
    name: str = "",
    seats: int | None = None,
    options: Mapping[str, object] | None = None,
    bot_seconds: float | None = None,
    match_seconds: float | None = None,
) -> bytes:
    """The zip for a competition's settings, or else for the game's and the server's defaults."""
    seats, all_options = seats or game.seats[0], clean_options(game.options, options or {})
    usual = settings.BOT_SETTINGS.seconds
    setup = {
        "game": game.name,
        "seats": seats,
        "options": dict(all_options),
        "bot_seconds": min(usual, bot_seconds or usual),
        "match_seconds": match_seconds,
    }
    view, legal_moves = example_turn(game, seats, all_options)
    context = {
        "title": name or game.title,
        "game": game,
        "setup": {key: pformat(value, sort_dicts=False, width=100) for key, value in setup.items()},
        "view": view,
        "legal_moves": legal_moves,
        "house_bots": built_ins_for(game),
        "rules": _LINK_TO_MANUAL.sub(r"\1", game.rules_text),
    }
    folder = f"{game.name}-kit"
    with ZipFile(packed := BytesIO(_library_in(folder)), "a") as archive:
        for file in ("README.md", "bot.py", "play.py", f"kortbord/{LIBRARY_MARK}"):
            text = render_to_string(f"games/kit/{Path(file).name}-tpl", context)
            _add(archive, f"{folder}/{file}", text.encode())
        for name, content in _game_files(game):
            _add(archive, f"{folder}/kortbord/games/rules/{name}", content)
    return packed.getvalue()


def example_turn(game: AnyGame, seats: int, options: Options) -> tuple[str, str]:
    """A real view and its legal moves, as Python's source."""
    referee = Referee.start(game, seats, options, "guide")
    for _ in range(0 if referee.to_move is None else EXAMPLE_TURN):
        ahead = referee.copy()
        ahead.play(ahead.legal_moves()[0])
        referee = referee if ahead.to_move is None else ahead
    fields = referee.view(referee.to_move).items()
    view = "".join(f"    {name!r}: {value!r},\n" for name, value in fields)
    return f"{{\n{view}}}", repr(referee.legal_moves())


def _game_files(game: AnyGame) -> Iterator[tuple[str, bytes]]:
    """The files of a game that does not come with Kortbord, and the file that locates them."""
    if not (location := LOCATIONS.get(game.name)):
        return
    bundled = location._replace(path=Path("bundled", location.path.name))
    yield BUNDLED.name, locations_as_json({game.name: bundled}).encode()
    for top in location.files_of(game):
        for file in sorted([top, *top.rglob("*")]):
            name = file.relative_to(top.parent)
            if file.is_file() and not any(map(is_ignored, name.parts[1:])):
                yield f"bundled/{name.as_posix()}", file.read_bytes()


@cache
def _library_in(folder: str) -> bytes:
    with ZipFile(packed := BytesIO(), "w") as archive:
        for name, file in _library_files():
            content = file.read_bytes()
            if file.suffix == ".py":
                content = _OWN_IMPORT.sub(rb"\1kortbord.", content)
            _add(archive, f"{folder}/kortbord/{name}", content)
    return packed.getvalue()


def _add(archive: ZipFile, name: str, content: bytes) -> None:
    """Add a file with a fixed date, so that the same settings give the same zip."""
    member = ZipInfo(name, date_time=(2020, 1, 1, 0, 0, 0))
    member.external_attr = 0o644 << 16
    archive.writestr(member, content, ZIP_DEFLATED)


def _library_files() -> Iterator[tuple[str, Path]]:
    yield "__init__.py", Path(kortbord.__file__)
    for file in sorted(file for pattern in LIBRARY for file in ROOT.glob(pattern)):
        name = file.relative_to(ROOT)
        if file.is_file() and not any(map(is_ignored, name.parts)):
            yield name.as_posix(), file
