"""Deleting a competition that is over. Its names go at once, and a job removes the rest."""

import re
from uuid import UUID

from django.db.models import Exists, F, OuterRef, Q

from games.models import Match, Seat, Seek
from games.services import jobs, uploads
from players.common.refusals import Forbidden
from players.common.statements import lock_rows
from players.models import Account, AccountAction, Player, PlayerKind, Version
from tournaments.models import (
    AuditEntry,
    Competition,
    Entry,
    Submission,
    Tournament,
)
from tournaments.refusals import WrongStatus
from tournaments.services import purging
from tournaments.services.competitions.access import get_competition, locked, tournaments_of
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
    if not may_delete(by, competition := get_competition(competition_id)):
        raise Forbidden("Only the competition's organiser or an admin can delete it.")
    _check_over(competition)
    # This can read every seat of every member's bot, so it must come before the lock.
    seats = Seat.objects.filter(player__in=_players_of(competition), match__tournament_id=None)
    in_single_matches = set(seats.values_list("player", flat=True).distinct())
    with locked(competition_id) as competition:
        _check_over(competition)
        ids = [competition.pk, *lock_rows(competition.tournaments.all())]
        _erase_code(competition, in_single_matches)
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
    if not competition.is_all_played():
        raise WrongStatus("An extension is still open, or some matches are still being played.")


def _players_of(competition: Competition) -> list[int]:
    """Those of its members, also of former ones, and its uploaded baselines."""
    ladder = competition.ladder
    named = (competition.teams, ladder.entries, ladder.log)
    ids = {pk for rows in named for pk in rows.values_list("player", flat=True)}
    uploaded = Player.objects.filter(pk__in=ids - {None}, kind=PlayerKind.UPLOADED)
    return list(uploaded.values_list("pk", flat=True))


def _erase_code(competition: Competition, in_single_matches: set[int]) -> None:
    """Erase the versions that were handed in for it, unless they are in use elsewhere."""
    players = lock_rows(Player.objects.filter(pk__in=_players_of(competition)))
    for_it = Q(readers=competition.ladder.organiser) | Q(competition_id=competition.pk)
    entered = Version.objects.filter(for_it, player__in=players).distinct()
    in_use = _in_use_outside(competition, in_single_matches)
    unused = list(entered.exclude(in_use).values_list("pk", flat=True))
    uploads.erase(Version.objects.filter(pk__in=unused))
    jobs.cancel(CHECK_VERSION, unused)
    # The report of a version that was in several competitions has a paragraph for each.
    heading = re.compile(rf"(^|\n\n){re.escape(str(competition))}: ")
    for version in entered.filter(report__contains=f"{competition}: "):
        version.report = heading.sub(r"\1", version.report)
        version.save(update_fields=["report"])


def _in_use_outside(competition: Competition, in_single_matches: set[int]) -> Q:
    """Whether a version is entered elsewhere, or is active in a player that plays elsewhere."""
    own, player = tournaments_of([competition.pk]), OuterRef("player")
    submitted = Submission.objects.filter(version=OuterRef("pk"))
    entries = Entry.objects.filter(tournament__deleted=False).exclude(tournament__in=own)
    plays_elsewhere = (
        Q(player__in=in_single_matches)
        | Q(player__invitable=True)
        | Q(player__accepts_challenges=True)
        | Exists(Seek.objects.filter(player=player))
        | Exists(entries.filter(player=player, version=None))
        | Exists(Competition.objects.filter(baselines=player))
    )
    under_way = Match.objects.unfinished().filter(tournament_id=None)
    playing_now = Seat.objects.filter(match__in=under_way).values_list("player", flat=True)
    return (
        Exists(submitted.exclude(team__competition=competition))
        | Exists(entries.filter(player=player, version=OuterRef("number")))
        | (Q(number=F("player__version")) & plays_elsewhere)
        | Q(player__in=in_single_matches.intersection(playing_now))
    )
