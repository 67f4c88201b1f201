"""What an organiser does: create a tournament, start it, pause it, call it off."""

import logging
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from datetime import datetime
from typing import Any
from uuid import UUID

from games.engine.shuffle import new_seed
from games.services import bots, interventions, seeds
from games.services.matches import pin_game
from players.common.refusals import Forbidden, Invalid
from players.common.statements import lock_rows
from players.models import Account
from players.services.limits import room_for_one_more
from tournaments.formats import FORMATS
from tournaments.formats.swiss import Swiss
from tournaments.models import (
    AuditAction,
    Deals,
    Entry,
    Scoreboard,
    Stage,
    Tournament,
    TournamentStatus,
)
from tournaments.refusals import TooFewEntrants
from tournaments.services import attendance, batches, entries, results, statuses
from tournaments.services.access import check_manager, check_status, get_tournament, locked
from tournaments.services.queueing import request_advance

ALLOWED_WHEN = {
    AuditAction.START: [TournamentStatus.OPEN],
    AuditAction.PAUSE: [TournamentStatus.RUNNING],
    AuditAction.RESUME: [TournamentStatus.PAUSED],
    AuditAction.CANCEL: [TournamentStatus.OPEN, TournamentStatus.RUNNING, TournamentStatus.PAUSED],
}

logger = logging.getLogger(__name__)


def check_organiser(account: Account) -> None:
    if not account.may_organise:
        raise Forbidden("Only an organiser can create a tournament or a competition.")


def create_tournament(
    organiser: Account,
    *,
    game: str,
    format: str,
    seats: int,
    rotations: int | None = None,
    options: Mapping[str, object] | None = None,
    entrants: Sequence[str] = (),
    seed: str | None = None,
    **settings: Any,
) -> Tournament:
    check_organiser(organiser)
    tournament = Tournament(
        organiser=organiser,
        game=game,
        format=format,
        seats=seats,
        rotations=rotations or FORMATS[format].default_rotations,
        options=options or {},
        seed=seed or new_seed(),
        chosen_seed=bool(seed),
        **settings,
    )
    set_up_game(tournament)
    check_settings(tournament)
    players = entries.playable(entrants)
    with room_for_a_tournament(organiser):
        store_new(tournament, organiser)
        entries.admit(organiser, tournament, players, field="entrants")
    return tournament


def set_up_game(tournament: Tournament) -> None:
    """Check its seats and options, and hold it to the installed version of its game."""
    pin_game(tournament, tournament.seats, seats_field="seats")
    tournament.fewest_seats = tournament.rules.seats[0]


def room_for_a_tournament(organiser: Account) -> AbstractContextManager[None]:
    """A transaction in which it may open one more. An open competition counts as one."""
    unfinished = Tournament.with_ladders.filter(organiser=organiser, ended_at=None)
    return room_for_one_more(organiser, open_tournaments=unfinished)


def store_new(tournament: Tournament, by: Account | None) -> None:
    tournament.save(force_insert=True)
    Scoreboard.objects.create(tournament=tournament)
    tournament.log.create(actor=by, action=AuditAction.CREATE, at=tournament.created_at)


def store_and_start(tournament: Tournament, by: Account | None, entrants: Iterable[Entry]) -> None:
    """Store a tournament that is never open for entries, and start it. Call it in a transaction."""
    store_new(tournament, by)
    Entry.objects.bulk_create(entrants)
    _begin(tournament, tournament.created_at)
    tournament.save()
    tournament.log.create(actor=by, action=AuditAction.START, at=tournament.created_at)


def start(by: Account, tournament_id: UUID, now: datetime) -> Tournament:
    unlocked = get_tournament(tournament_id)
    if by.manages(unlocked.organiser_id) and unlocked.status == TournamentStatus.OPEN:
        for player in unlocked.players:
            bots.check_playable(player)
    with _doing(AuditAction.START, by, tournament_id, now) as tournament:
        bots.check_they_play(tournament, tournament.players, field="entrants")
        entries.pin_versions(tournament)
        _begin(tournament, now)
    return tournament


def _begin(tournament: Tournament, now: datetime) -> None:
    """Make the first draw of a locked, open tournament. The caller saves its row."""
    format, entered = tournament.state.format, len(tournament.ordered_entries)
    if entered < (fewest := format.fewest_entrants()):
        raise TooFewEntrants(f"It takes {fewest} entrants to start, and it has {entered}.")
    if isinstance(format, Swiss):
        tournament.rounds = format.rounds
    format.start()
    results.store_state(tournament)
    tournament.status, tournament.started_at = TournamentStatus.RUNNING, now
    request_advance(tournament.pk)


def pause(by: Account, tournament_id: UUID, now: datetime) -> Tournament:
    """Stop the clocks and the hosted bots, and start no match."""
    with _doing(AuditAction.PAUSE, by, tournament_id, now) as tournament:
        if tournament.is_series:
            raise Forbidden("A series cannot be paused, as that would keep its opponent busy.")
        _hold_play(tournament)
        interventions.set_paused(tournament.matches, True)
        results.collect(tournament)
        tournament.status = TournamentStatus.PAUSED
    return tournament


def resume(by: Account, tournament_id: UUID, now: datetime) -> Tournament:
    with _doing(AuditAction.RESUME, by, tournament_id, now) as tournament:
        batches.restart_batches(tournament)
        tournament.status = TournamentStatus.RUNNING
        request_advance(tournament.pk)
        interventions.set_paused(tournament.matches, False)
    return tournament


def cancel(by: Account | None, tournament_id: UUID, now: datetime) -> Tournament:
    """Stop all play. Finished matches stay, and whole rotations count in the standings."""
    with _doing(AuditAction.CANCEL, by, tournament_id, now) as tournament:
        _hold_play(tournament)
        tournament.rotation_set.filter(stage=Stage.WAITING).delete()
        interventions.cancel(tournament.matches)
        seeds.unseal(tournament.matches)
        results.collect(tournament)
        if results.leg_is_played(tournament):  # `verify` closes every whole leg, too
            results.close_leg(tournament)
            results.store_state(tournament)
        attendance.forget(tournament)
        tournament.status, tournament.ended_at = TournamentStatus.CANCELLED, now
    return tournament


@contextmanager
def _doing(
    act: AuditAction, by: Account | None, tournament_id: UUID, now: datetime
) -> Iterator[Tournament]:
    """Lock, check, save and log. `by` is None if the server acts by itself."""
    with locked(tournament_id) as tournament:
        if by:
            check_manager(by, tournament)
        check_status(tournament, *ALLOWED_WHEN[act])
        statuses.announce(tournament_id)  # first, as a clock should start last
        yield tournament
        tournament.save()
        tournament.log.create(actor=by, action=act, at=now)
        statuses.end_its_competition(tournament)
    logger.info("Tournament %s is %s", tournament.pk, tournament.status)


def _hold_play(tournament: Tournament) -> None:
    """Stop the batches, and lock all the matches that may change, at once and so in order."""
    batches.interrupt_batches(tournament)
    lock_rows(tournament.matches.filter(sealed=True))


def check_settings(tournament: Tournament) -> None:
    format = FORMATS[tournament.format]
    if tournament.rounds and not format.has_rounds:
        raise Invalid(
            {"rounds": [f"Only swiss takes a number of rounds, not {tournament.format}."]}
        )
    obstacles = {
        "a chosen seed": tournament.chosen_seed,
        "duplicate deals": tournament.deals == Deals.DUPLICATE,
        f"the {tournament.format} format": not format.may_be_rated,
    }
    faults = [f"A rated tournament cannot have {what}." for what, has in obstacles.items() if has]
    if tournament.rated and faults:
        raise Invalid({"rated": faults})
