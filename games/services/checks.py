"""The job that tries a new version, and makes it the active one if it plays."""

from django.db import transaction

from games.arena.trial import Trial, try_out
from games.rules import GAMES
from games.services import sandboxes
from games.services.leases import Lease
from players.common.statements import lock_rows
from players.models import Player, Version, VersionStatus
from players.services.versions import version_checked

CHECK_VERSION = "games.check_version"


def check_version(version_id: str, lease: Lease) -> None:
    version = Version.objects.select_related("player").get(pk=version_id)
    if version.status != VersionStatus.CHECKING:
        return
    trials = _try(version, lease)
    played = [game for game, trial in trials.items() if trial.fault is None]
    report = [_in_words(GAMES[game].title, trial) for game, trial in trials.items()]
    lost = [game for game in _played_so_far(version.player) if game in trials.keys() - played]
    passed = bool(played) and not lost
    if played and lost:
        report.append(
            f"The active version plays {_titles(lost)}, so this one must too, "
            "unless it is handed in for one game."
        )
    elif played and len(played) < len(trials):
        report.append(f"It plays only {_titles(played)}.")
    _store(version, passed, played, "\n\n".join(report))


def _try(version: Version, lease: Lease) -> dict[str, Trial]:
    """By game: the one that the version names, or else its competitions', or else each."""
    trials = {}
    seconds = min((setup["seconds"] for setup in version.setups.values()), default=None)
    with sandboxes.bot_of(version.player, version.number, seconds) as bot:
        for name in [version.game] if version.game else version.setups or GAMES:
            game = GAMES[name]
            setup = version.setups.get(name, {"seats": game.seats[0], "options": {}})
            trials[name] = try_out(bot, game, setup["seats"], setup["options"], lease.renew)
            if not trials[name].moves:
                break  # It cannot even be loaded.
    return trials


def _played_so_far(player: Player) -> list[str]:
    active = player.versions.filter(number=player.version or 0).first()
    return list(active.games_played) if active else []


def _in_words(title: str, trial: Trial) -> str:
    return trial.fault or f"It made {trial.moves} moves of {title} with no fault."


def _titles(games: list[str]) -> str:
    return " and ".join(GAMES[game].title for game in games)


@transaction.atomic
def _store(version: Version, passed: bool, played: list[str], report: str) -> None:
    player = Player.objects.filter(pk=version.player_id)
    lock_rows(player)
    status = VersionStatus.READY if passed else VersionStatus.FAILED
    unchecked = Version.objects.filter(pk=version.pk, status=VersionStatus.CHECKING)
    is_first = unchecked.update(status=status, games_played=played, report=report)
    # Checks may end in any order.
    later = version.player.versions.filter(number__gt=version.number, status=VersionStatus.READY)
    if is_first and passed and not later.exists():
        player.update(version=version.number)
    version.refresh_from_db(fields=["status", "games_played"])
    version_checked.send(Player, version=version)
