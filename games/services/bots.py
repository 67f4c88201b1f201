"""The bots that this server can host: built-in ones, the operator's files and uploads."""

from collections.abc import Iterable, Mapping
from contextlib import AbstractContextManager, nullcontext
from functools import partial
from itertools import chain, count
from pathlib import Path
from typing import Any

from django.apps.registry import Apps
from django.conf import settings
from django.core.exceptions import FieldDoesNotExist

from games.bots.bot import BadBot, Bot
from games.bots.house import BUILT_INS, BuiltIn, built_in_called, built_ins_for, why_it_cannot_play
from games.bots.process.files import FileBot
from games.bots.process.folders import digest_of
from games.bots.process.packages import opened
from games.bots.process.pool import BotPool
from games.bots.process.sandbox.bot import file_bot
from games.engine.errors import BadOptions
from games.engine.game import AnyGame
from games.engine.options import clean_options, options_schema
from games.models.game import GameBoundModel
from games.refusals import BotChanged, NoVersion
from games.services import bot_files, sandboxes
from players.common.refusals import Invalid
from players.models import Account, Player, PlayerKind
from players.services.players import PinnedBot

pool = BotPool(settings.BOT_POOL_BYTES, idle_seconds=120)
"""This process's running bot files."""


def catalogue(game: AnyGame, account: Account | None) -> list[dict[str, Any]]:
    files = bot_files.open_to(account)
    return [
        {"name": name, "description": bot.description, "params": options_schema(bot.params)}
        for name in built_ins_for(game)
        if (bot := _built_in(name, files))
    ] + [
        {"name": name, "description": "A file on this server.", "params": options_schema(())}
        for name in files
    ]


def resolve(owner: Account, name: str | None, params: Mapping[str, object]) -> PinnedBot:
    """Pin every parameter, and a file's content. With no `name`, the player takes uploads."""
    try:
        if name is None:
            sandboxes.check_uploads_are_taken()
            return PinnedBot(PlayerKind.UPLOADED, "", clean_options((), params))
        if built_in := _built_in(name, bot_files.open_to(owner)):
            return PinnedBot(
                PlayerKind.BUILT_IN, name.lower(), clean_options(built_in.params, params)
            )
        file = _find_file(owner, name)
        return PinnedBot(
            PlayerKind.FILE, file.name, clean_options((), params), _digest_of_bot(owner, file)
        )
    except BadOptions as error:
        raise Invalid({"params": error.lines}) from None


def check_playable(player: Player) -> None:
    """It may read a whole folder, so call it before taking a lock."""
    if player.takes_uploads and not player.version:
        raise NoVersion(f"{player} has no upload that has passed its check.")
    if player.kind != PlayerKind.FILE:
        return
    file = bot_files.open_to(player.owner).get(player.bot)
    if file is None or digest_of(file) != player.bot_digest:
        raise BotChanged(
            f"The file {player.bot} has changed or gone since {player} was made from it. "
            "Put it back, or make a new player."
        )


def plays(player: Player, game: AnyGame) -> bool:
    """False for a built-in bot that would only repeat another's moves in this game."""
    return player.kind != PlayerKind.BUILT_IN or BUILT_INS[player.bot].plays(game)


def check_they_play(row: GameBoundModel, players: Iterable[Player], *, field: str) -> None:
    game = row.rules
    if unfit := {player.bot for player in players if not plays(player, game)}:
        raise Invalid({field: [str(why_it_cannot_play(bot, game)) for bot in sorted(unfit)]})


def borrow(
    player: Player, version: int | None, seconds: float | None = None
) -> AbstractContextManager[Bot]:
    """A hosted player's bot, for the length of a `with` block. `seconds` limits an upload.

    Only a competition gives `seconds`, so its matches never share a process with a challenge.
    """
    if version:
        new = partial(sandboxes.bot_of, player, version, seconds)
        return pool.borrow((player.pk, version, seconds), new)
    if player.kind == PlayerKind.FILE:
        return pool.borrow((player.pk, player.bot_digest, seconds), partial(_operators_bot, player))
    return nullcontext(BUILT_INS[player.bot].build(player.params))


def create_house_bots(apps: Apps | None = None, **_signal: Any) -> None:
    """Give each built-in bot a player. After a migration, `apps` has the models of that moment.

    Somebody may have taken a new bot's name before it came. It is then `NAME-2`, or the next free.
    """
    try:
        players = apps.get_model("players", "Player") if apps else Player
        players._meta.get_field("kind")
    except (FieldDoesNotExist, LookupError):
        return  # The database was migrated backwards.
    for bot, built_in in BUILT_INS.items():
        taken = players.objects.exclude(owner=None).filter(name__startswith=bot)
        names = chain([bot], (f"{bot}-{number}" for number in count(2)))
        players.objects.get_or_create(
            owner=None,
            kind=PlayerKind.BUILT_IN,
            bot=bot,
            defaults={
                "name": next(name for name in names if not taken.filter(name=name).exists()),
                "params": clean_options(built_in.params, {}),
            },
        )


def house_bots(game: AnyGame | None = None) -> list[Player]:
    """Those that play this game, or all."""
    house = Player.objects.filter(owner=None).order_by("pk")
    return [player for player in house if game is None or plays(player, game)]


def _built_in(name: str, files: dict[str, Path]) -> BuiltIn | None:
    return built_in_called(name, file_exists=bool(bot_files.called(name, files)))


def _operators_bot(player: Player) -> FileBot:
    if settings.BOTS_DIR is None:
        raise RuntimeError(f"{player} is a bot file, but this worker has no KORTBORD_BOTS_DIR.")
    path = bot_files.kept_for(player.owner).get(player.bot, settings.BOTS_DIR / player.bot)
    return file_bot(path, settings.BOT_SETTINGS, player.bot_digest)


def _digest_of_bot(owner: Account, file: Path) -> str:
    try:
        with opened(file):
            return digest_of(file)
    except BadBot as error:
        # The reason lists the operator's files.
        may_know = owner.is_superuser or file.name in bot_files.kept_for(owner)
        raise Invalid({"bot": [str(error) if may_know else f"{file.name} holds no bot."]}) from None


def _find_file(owner: Account, name: str) -> Path:
    files = bot_files.open_to(owner)
    if len(alike := bot_files.called(name, files)) == 1:
        return alike[0]
    choices = ", ".join([file.name for file in alike] or [*BUILT_INS, *files])
    raise Invalid({"bot": [f"{name!r} does not name one bot. Choose from: {choices}."]})
