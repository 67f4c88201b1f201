"""The job that checks a version: once for each competition that it is entered in, if any."""

from django.db import transaction

from games.models import GameMissing, Job, Priority, Queue
from games.services import checks, jobs
from games.services.checks import CheckResult, Setup
from games.services.leases import Lease
from players.common.statements import lock_rows
from players.models import Player, Version, VersionStatus
from tournaments.models import Submission, Team, Tournament
from tournaments.services.competitions import baselines
from tournaments.services.queueing import request_advance

CHECK_VERSION = "games.check_version"
CHECKING = VersionStatus.CHECKING


def request_check(version: Version) -> None:
    """Queue the check of a locked player's version. A competition's share of the workers pays."""
    account_id, member_id = version.player.owner_id, None
    if submission := version.submissions.filter(status=CHECKING).first():
        account_id = submission.team.competition.ladder.organiser_id
        member_id = version.player.owner_id
    jobs.request(
        CHECK_VERSION,
        version.pk,
        Queue.BULK,
        account_id,
        priority=Priority.HIGH,
        member_id=member_id,
    )
    prioritise(version.player)


def check_version(version_id: str, lease: Lease) -> None:
    version = Version.objects.select_related("player").get(pk=version_id)
    waiting = version.submissions.filter(status=CHECKING).order_by("team__competition")
    ladders = {
        each: each.team.competition.ladder
        for each in waiting.select_related("team__competition__ladder")
    }
    entered = {
        each: checks.check_in(_setup_of(ladder), version, lease)
        for each, ladder in ladders.items()
        if ladder.has_rules
    }
    overall = None
    if version.status == CHECKING and (entered or not ladders):
        overall = _combined(entered) if entered else checks.check_in_its_games(version, lease)
    with transaction.atomic():
        lock_rows(Player.objects.filter(pk=version.player_id))
        if overall:
            checks.store(version, overall)
        for submission, result in entered.items():
            waiting.filter(pk=submission.pk).update(status=result.status, report=result.report)
        prioritise(version.player)
        for submission in entered:
            request_advance(submission.team.competition_id)
        baselines.follow(version.player)
    for unchecked in ladders.keys() - entered.keys():  # The job waits for the game to come back.
        raise GameMissing(ladders[unchecked].why_rules_are_missing)


def prioritise(player: Player) -> None:
    """Have a locked player's newest version that could count checked before all its others."""
    submissions = Submission.objects.filter(version__player=player, status=CHECKING)
    newest = dict(submissions.undecided().reverse().values_list("team", "version")).values()
    others = set(submissions.values_list("version", flat=True)).difference(newest)
    for versions, priority in ((newest, Priority.HIGH), (others, Priority.LOW)):
        own = Job.objects.filter(task=CHECK_VERSION, target__in=list(map(str, versions)))
        own.update(priority=priority)


def stop_checks(team: Team) -> None:
    """Stop the checks that only this locked team's competition is waiting for."""
    elsewhere = Submission.objects.filter(status=CHECKING).exclude(team=team)
    waiting = team.submissions.filter(status=CHECKING).exclude(
        version__in=elsewhere.values("version")
    )
    versions = list(waiting.values_list("version", flat=True))
    report = "Its check was stopped, as the bot was removed from its competition."
    unchecked = Version.objects.filter(pk__in=versions, status=CHECKING)
    unchecked.update(status=VersionStatus.FAILED, report=report)
    jobs.cancel(CHECK_VERSION, versions)


def _setup_of(ladder: Tournament) -> Setup:
    return Setup(
        ladder.rules, ladder.seats, ladder.options, ladder.bot_seconds, ladder.match_seconds
    )


def _combined(entered: dict[Submission, CheckResult]) -> CheckResult:
    """A version is ready if it passed in any of its competitions."""
    if len(entered) == 1:
        return next(iter(entered.values()))
    games = sorted({game for result in entered.values() for game in result.games})
    reports = (f"{each.team.competition}: {result.report}" for each, result in entered.items())
    return CheckResult(bool(games), games, "\n\n".join(reports))
