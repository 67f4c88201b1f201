"""Trying a new version in a few matches, and making it the active one if it plays."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from games.arena.trial import Trial, try_out
from games.bots.process.sandbox.limits import SandboxFault
from games.engine.game import AnyGame
from games.engine.options import Options
from games.models.game import rules_of
from games.rules import GAMES
from games.services import sandboxes
from games.services.leases import Lease
from players.common.text import printable
from players.models import Player, Version, VersionStatus

LONGEST_PRINTS = 2000


class Setup(NamedTuple):
    """How a check's matches are played."""

    game: AnyGame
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


class _FirstPrints:
    """The beginning of what a bot prints."""

    def __init__(self) -> None:
        self.text = ""

    def add(self, printed: str) -> None:
        self.text += printed[: LONGEST_PRINTS - len(self.text)]

    def in_words(self) -> str:
        is_cut = len(self.text) == LONGEST_PRINTS
        heading = f"The first {LONGEST_PRINTS:,} characters that it" if is_cut else "It"
        return f"{heading} printed:\n{printable(self.text.rstrip())}"


def check_in(setup: Setup, version: Version, lease: Lease) -> CheckResult:
    """Check a version with one competition's settings."""
    trials, report = _trials(version, [setup], lease)
    passed = trials[setup.game.name].fault is None
    return CheckResult(passed, [setup.game.name] if passed else [], "\n\n".join(report))


def check_in_its_games(version: Version, lease: Lease) -> CheckResult:
    """Check a version that is in no competition: in the game that it names, or else in each."""
    games = [rules_of(version.game)] if version.game else GAMES.values()
    setups = [Setup(game, game.seats[0], {}) for game in games]
    trials, report = _trials(version, setups, lease)
    played = [game for game, trial in trials.items() if trial.fault is None]
    played_so_far = version.player.games_of_active_version()
    lost = [game for game in played_so_far if game in trials.keys() - played]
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


def _trials(
    version: Version, setups: Sequence[Setup], lease: Lease
) -> tuple[dict[str, Trial], list[str]]:
    """The trials by game, and the paragraphs that describe them.

    The setups share one process, and so the first one's limit for a move.
    """
    trials, report, prints = {}, [], _FirstPrints()
    with sandboxes.bot_of(version.player, version.number, setups[0].bot_seconds) as bot:
        bot.settings = replace(bot.settings, echo=prints.add)
        for setup in setups:
            trials[setup.game.name] = trial = try_out(
                bot,
                setup.game,
                setup.seats,
                setup.options,
                lease.renew,
                match_seconds=setup.match_seconds,
            )
            if trial.missing_runtime and sandboxes.offers(trial.missing_runtime):
                raise SandboxFault(f"{trial.missing_runtime} is not installed on this worker.")
            report.append(_in_words(setup, trial, bot.settings.seconds))
            if not trial.moves:
                break  # It cannot even be loaded.
    report += bot.notes
    # The description of a failure already has what was printed just before it.
    if prints.text.strip() not in "".join(each.fault or "" for each in trials.values()):
        report.append(prints.in_words())
    return trials, report


def _in_words(setup: Setup, trial: Trial, move_limit: float) -> str:
    outcome = trial.fault or f"It made {trial.moves} moves of {setup.game.title} with no fault."
    if not trial.moves:
        return outcome
    return f"{outcome}\n{trial.timing.in_words(move_limit, setup.match_seconds)}"


def _titles(games: list[str]) -> str:
    return " and ".join(GAMES[game].title for game in games)
