"""Deleting a competition that is over. Its names go at once, and a job removes the rest."""

from uuid import UUID

from django.db.models import Exists, F, OuterRef, Q, Value
from django.db.models.functions import Replace

from games.models import Seat
from games.services import jobs, uploads
from players.common.refusals import Forbidden
from players.common.statements import lock_rows
from players.models import Account, AccountAction, Player, Version
from tournaments.models import (
    AuditAction,
    AuditEntry,
    Competition,
    Entry,
    Submission,
    Tournament,
)
from tournaments.refusals import WrongStatus
from tournaments.services import purging
from tournaments.services.competitions import extensions
from tournaments.services.competitions.access import locked, tournaments_of
from tournaments.services.competitions.checking import CHECK_VERSION
from tournaments.services.queueing import ADVANCE, ADVANCE_COMPETITION

CONSEQUENCE = (
    "This permanently removes the competition with its members' names and ids, its results, its "
    "matches and the code that was handed in, unless that code is in use elsewhere. The members "
    "keep their accounts. Backups of this server, and files that people have downloaded, still "
    "hold all of it."
)


def may_delete(by: Account, competition: Competition) -> bool:
    return by.manages(competition.ladder.organiser_id)


def delete(by: Account, competition_id: UUID) -> None:
    with locked(competition_id) as competition:
        if not may_delete(by, competition):
            raise Forbidden("Only the competition's organiser or an admin can delete it.")
        _check_over(competition)
        ids = [competition.pk, *lock_rows(competition.tournaments.all())]
        _erase_code(competition)
        organiser = competition.ladder.organiser
        competition.delete()
        AuditEntry.objects.filter(tournament__in=ids).delete()
        Tournament.with_ladders.filter(pk__in=ids).update(deleted=True, name="")
        organiser.log.create(actor=by, action=AccountAction.DELETE, detail=str(competition_id))
        for task in (ADVANCE, ADVANCE_COMPETITION):
            jobs.cancel(task, ids)
        purging.request(organiser.pk)


def _check_over(competition: Competition) -> None:
    if not competition.is_over:
        raise WrongStatus("Only a competition that is over can be deleted. Cancel it first.")
    if extensions.are_pending(competition) or competition.tournaments.filter(ended_at=None):
        raise WrongStatus("An extension is still open, or some matches are still being played.")


def _erase_code(competition: Competition) -> None:
    """Erase the versions that were entered, also by removed members, unless they are in use."""
    players = competition.ladder.log.filter(action=AuditAction.ENTER).values("player")
    of_former_members = Version.objects.filter(
        player__in=players, readers=competition.ladder.organiser
    )
    entered = Version.objects.filter(
        Q(pk__in=Submission.objects.entered_in(competition).values("version"))
        | Q(pk__in=of_former_members.values("pk"))
        | Q(competition_id=competition.pk)
    )
    lock_rows(Player.objects.filter(pk__in=entered.values("player")))
    # The report of a version that was in several competitions names each of them.
    entered.update(report=Replace("report", Value(f"{competition}: "), Value("")))
    unused = list(entered.exclude(_in_use_outside(competition)).values_list("pk", flat=True))
    uploads.erase(Version.objects.filter(pk__in=unused))
    jobs.cancel(CHECK_VERSION, unused)


def _in_use_outside(competition: Competition) -> Q:
    """Whether a version is entered elsewhere, or is active in a player that plays elsewhere."""
    own, player = tournaments_of([competition.pk]), OuterRef("player")
    submitted = Submission.objects.filter(version=OuterRef("pk"))
    entries = Entry.objects.filter(tournament__deleted=False).exclude(tournament__in=own)
    plays_elsewhere = (
        Exists(entries.filter(player=player, version=None))
        | Exists(Seat.objects.filter(player=player, match__tournament_id=None))
        | Exists(Competition.objects.filter(baselines=player))
        | Q(player__invitable=True)
    )
    return (
        Exists(submitted.exclude(team__competition=competition))
        | Exists(entries.filter(player=player, version=OuterRef("number")))
        | (Q(number=F("player__version")) & plays_elsewhere)
    )
