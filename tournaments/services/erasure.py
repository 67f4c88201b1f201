"""Erasing an account. Its rows stay as placeholders, as other people's results refer to them."""

import re
import secrets

from django.db import transaction
from django.db.models import CharField, Exists, F, OuterRef, Q, QuerySet
from django.db.models.functions import Cast
from django.utils import timezone

from games.models import BotFault, Match, MatchStatus, Seek
from games.services import interventions, jobs, uploads
from players.common.statements import lock_rows
from players.models import Account, AccountAction, Player, PlayerKind, Version, VersionStatus
from tournaments.formats import BASELINE
from tournaments.models import (
    AuditAction,
    AuditEntry,
    Competition,
    Entry,
    EntryStatus,
    MoveSample,
    Rotation,
    Scoreboard,
    Stage,
    Submission,
    Tournament,
)
from tournaments.refusals import WrongStatus
from tournaments.services import entries, purging
from tournaments.services.competitions import ladder
from tournaments.services.competitions.checking import CHECK_VERSION
from tournaments.services.queueing import request_advance

CONSEQUENCE = (
    "This permanently removes the account's username, real names, student ids, keys, code and "
    "reports, and the names of its players. Its unfinished matches are forfeited. Results stay, "
    "with placeholders instead of the names. Backups of this server, and files that people have "
    "downloaded, still hold all of it."
)
NAMES_IN_THE_LOG = re.compile(r"(?:Entrants|Baselines): [^.]*|^\S+(?= is now the challenger)")


@transaction.atomic
def erase(account: Account, by: Account | None) -> None:
    """`by` is the account itself, or None for the operator."""
    versions = Version.objects.filter(author=account)
    affected = Player.objects.filter(Q(owner=account) | Q(pk__in=versions.values("player")))
    entered = Entry.objects.filter(player__in=affected).values("tournament")
    joined = account.memberships.values("competition")
    lock_rows(Tournament.with_ladders.filter(Q(pk__in=entered) | Q(pk__in=joined), is_ladder=True))
    lock_rows(Tournament.objects.filter(pk__in=entered, ended_at=None))
    lock_rows(waiting := Rotation.objects.filter(tournament__in=entered, stage=Stage.WAITING))
    lock_rows(affected)
    lock_rows(Seek.objects.filter(player__owner=account))
    _check_nobody_depends_on(account, affected)
    _stop_playing(account, affected, versions)
    _erase_code(versions, affected)
    _erase_names(account)
    account.log.create(actor=by, action=AccountAction.ERASE)
    for member in account.memberships.all():
        AuditEntry.objects.create(
            tournament_id=member.competition_id, actor=by, action=AuditAction.ERASE, member=account
        )
    # Cached standings have the old names, and a rotation's progress has its bots' faults.
    Scoreboard.objects.filter(tournament__in=entered).update(revision=F("revision") + 1)
    waiting.update(progress={})
    for competition in Competition.objects.filter(pk__in=entered, ladder__ended_at=None):
        ladder.schedule(competition)
        request_advance(competition.pk)
    purging.request(account.pk)


def _check_nobody_depends_on(account: Account, players: QuerySet[Player]) -> None:
    if own := account.tournaments.filter(ended_at=None).first():
        raise WrongStatus(f"The account organises {own}, which must end or be cancelled first.")
    in_finals = Entry.objects.filter(
        player__in=players,
        status=EntryStatus.ACTIVE,
        tournament__parent__isnull=False,
        tournament__ended_at=None,
    )
    if entry := in_finals.first():
        raise WrongStatus(
            f"{entry.player} is playing in {entry.tournament}. Wait until that has ended, "
            "because leaving now would change other people's results."
        )


def _stop_playing(
    account: Account, affected: QuerySet[Player], versions: QuerySet[Version]
) -> None:
    """Withdraw its players and its code from tournaments, and end their part in single matches."""
    unfinished = Tournament.objects.filter(ended_at=None, parent=None)
    leaving = Q(player__owner=account) | _names_one_of(versions)
    for entry in Entry.objects.filter(leaving, tournament__in=unfinished):
        entries.withdraw(None, entry.tournament_id, entry.player.name, timezone.now())
    Seek.objects.filter(player__owner=account).delete()
    players = list(affected.values_list("pk", flat=True))
    single = Match.objects.filter(tournament_id=None)
    waiting = single.filter(status=MatchStatus.WAITING)
    seated = waiting.filter(seats__player__in=players).values("pk")
    own = single.unfinished().filter(seats__player__in=players).only("game", "game_version")
    without_rules = [match.pk for match in own if not match.has_rules]  # A forfeit needs them.
    unstarted = Q(status=MatchStatus.WAITING) & (Q(creator=account) | Q(pk__in=seated))
    interventions.cancel(single.filter(unstarted | Q(pk__in=without_rules)))
    interventions.forfeit(single, players)


def _erase_code(versions: QuerySet[Version], players: QuerySet[Player]) -> None:
    """Where the final is still to come, an earlier version by a teammate counts instead."""
    submissions = Submission.objects.filter(version__in=versions)
    in_extension = Q(in_time_at=None, team__awaits_late_entry=True)
    to_come = Q(team__competition__final=None) | in_extension | Q(status=VersionStatus.CHECKING)
    submissions.filter(to_come).delete()
    submissions.update(report="")
    BotFault.objects.filter(player__in=players).delete()
    MoveSample.objects.filter(_names_one_of(versions)).delete()
    # If a teammate hands in the same code, an open ladder must not play it as the erased version.
    on_ladders = Entry.objects.filter(tournament__is_ladder=True, tournament__ended_at=None)
    on_ladders.filter(_names_one_of(versions)).update(fingerprint=Cast("version", CharField()))
    uploads.erase(versions)
    jobs.cancel(CHECK_VERSION, versions.values_list("pk", flat=True))


def _names_one_of(versions: QuerySet[Version]) -> Exists:
    """For rows that have a `player` and a `version` number."""
    return Exists(versions.filter(player=OuterRef("player"), number=OuterRef("version")))


def _erase_names(account: Account) -> None:
    for player in account.players.all():
        old, player.name = player.name, _placeholder()
        player.display_name, player.invitable, player.accepts_challenges = "", False, False
        if player.kind == PlayerKind.FILE:
            player.bot = player.name
        player.save()
        _replace_name(old, player.name)
    account.keys.all().delete()
    account.log.all().delete()
    account.assisting.clear()
    account.memberships.update(real_name="", student_id="")
    about_it = AuditEntry.objects.filter(member=account)
    about_it.update(private_detail="")
    account.username, account.is_erased, account.is_active = _placeholder(), True, False
    about_it.filter(action=AuditAction.REMOVE).update(detail=account.username)
    account.is_organiser = account.is_staff = account.is_superuser = False
    account.last_login = None
    account.set_unusable_password()
    account.save()


def _replace_name(old: str, new: str) -> None:
    """Replace a player's name in the texts that the server wrote with it."""
    whole_name = re.compile(rf"(?<![\w-]){re.escape(old)}(?![\w-])")
    for entry in AuditEntry.objects.filter(detail__contains=old):
        entry.detail = NAMES_IN_THE_LOG.sub(lambda part: whole_name.sub(new, part[0]), entry.detail)
        entry.save(update_fields=["detail"])
    for evaluation in Tournament.objects.filter(format=BASELINE, name__endswith=f" {old}"):
        evaluation.name = (evaluation.name.removesuffix(old) + new)[:100]
        evaluation.save(update_fields=["name"])
    for series in Tournament.objects.filter(is_series=True, name__contains=old):
        series.name = " against ".join(player.name for player in series.players)
        series.save(update_fields=["name"])


def _placeholder() -> str:
    return f"erased-{secrets.token_hex(4)}"
