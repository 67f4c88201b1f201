"""Trying a new version in a few matches, and making it the active one if it plays."""

from collections.abc import Sequence
from typing import NamedTuple

from games.arena.trial import Trial, try_out
from games.bots.process.sandbox.limits import SandboxFault
from games.engine.options import Options
from games.rules import GAMES
from games.services import sandboxes
from games.services.leases import Lease
from players.models import Player, Version, VersionStatus


class Setup(NamedTuple):
    """How a check's matches are played."""

    game: str
    seats: int
    options: Options
    bot_seconds: float | None = None
    match_seconds: float | None = None


class CheckResult(NamedTuple):
    passed: bool
    games: list[str]
    """Those in which the version had no fault."""
    report: str

    @property
    def status(self) -> VersionStatus:
        return VersionStatus.READY if self.passed else VersionStatus.FAILED


def check_in(setup: Setup, version: Version, lease: Lease) -> CheckResult:
    """Check a version with one competition's settings."""
    [trial] = _trials(version, [setup], lease).values()
    passed = trial.fault is None
    return CheckResult(passed, [setup.game] if passed else [], _in_words(setup.game, trial))


def check_in_its_games(version: Version, lease: Lease) -> CheckResult:
    """Check a version that is in no competition: in the game that it names, or else in each."""
    games = [version.game] if version.game else GAMES
    trials = _trials(version, [Setup(game, GAMES[game].seats[0], {}) for game in games], lease)
    played = [game for game, trial in trials.items() if trial.fault is None]
    report = [_in_words(game, trial) for game, trial in trials.items()]
    lost = [game for game in _played_so_far(version.player) if game in trials.keys() - played]
    if played and lost:
        report.append(
            f"The active version plays {_titles(lost)}, so this one must too, "
            "unless it is handed in for one game."
        )
    elif played and len(played) < len(trials):
        report.append(f"It plays only {_titles(played)}.")
    return CheckResult(bool(played) and not lost, played, "\n\n".join(report))


def store(version: Version, result: CheckResult) -> None:
    """Store the result for a locked player, unless the version already has one."""
    unchecked = Version.objects.filter(pk=version.pk, status=VersionStatus.CHECKING)
    is_first = unchecked.update(
        status=result.status, games_played=result.games, report=result.report
    )
    # Checks may end in any order, and the owner's latest choice must hold.
    player = version.player
    player.refresh_from_db(fields=["version_chosen_at"])
    later = player.versions.filter(number__gt=version.number, status=VersionStatus.READY)
    if is_first and result.passed and not version.is_overruled and not later.exists():
        Player.objects.filter(pk=player.pk).update(version=version.number)


def _trials(version: Version, setups: Sequence[Setup], lease: Lease) -> dict[str, Trial]:
    """By game. The setups share one process, and so the first one's limit for a move."""
    trials = {}
    with sandboxes.bot_of(version.player, version.number, setups[0].bot_seconds) as bot:
        for setup in setups:
            trials[setup.game] = trial = try_out(
                bot,
                GAMES[setup.game],
                setup.seats,
                setup.options,
                lease.renew,
                match_seconds=setup.match_seconds,
            )
            if trial.missing_runtime and sandboxes.offers(trial.missing_runtime):
                raise SandboxFault(f"{trial.missing_runtime} is not installed on this worker.")
            if not trial.moves:
                break  # It cannot even be loaded.
    return trials


def _played_so_far(player: Player) -> list[str]:
    active = player.versions.filter(number=player.version or 0).first()
    return list(active.games_played) if active else []


def _in_words(game: str, trial: Trial) -> str:
    return trial.fault or f"It made {trial.moves} moves of {GAMES[game].title} with no fault."


def _titles(games: list[str]) -> str:
    return " and ".join(GAMES[game].title for game in games)
