"""What an organiser does: create a tournament, enter players, start it, call it off."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import datetime
from typing import Any
from uuid import UUID

from django.db import transaction
from django.db.models import QuerySet

from games.engine.shuffle import new_seed
from games.models import Match
from games.services import bots, store
from games.services.matches import check_setup
from players.models import Account, Player
from players.refusals import Forbidden, Invalid, NoConsent, NotFound
from players.services.players import check_consent, find_players
from tournaments.models import Deals, Entry, Stage, Tournament, TournamentStatus
from tournaments.refusals import AlreadyEntered, TooFewEntrants, WrongStatus
from tournaments.services import results
from tournaments.services.nudges import request_advance

MOST_MATCHES = 1_000_000


def get_tournament(tournament_id: UUID, among: QuerySet[Tournament] | None = None) -> Tournament:
    try:
        return (Tournament.objects if among is None else among).get(pk=tournament_id)
    except Tournament.DoesNotExist:
        raise NotFound(f"There is no tournament {tournament_id}.") from None


@contextmanager
def locked(tournament_id: UUID) -> Iterator[Tournament]:
    with transaction.atomic():
        yield get_tournament(tournament_id, Tournament.objects.select_for_update(no_key=True))


def check_organiser(account: Account) -> None:
    if not account.may_organise:
        raise Forbidden("Only an organiser can create a tournament.")


@transaction.atomic
def create_tournament(
    organiser: Account,
    *,
    game: str,
    seats: int,
    options: Mapping[str, object] | None = None,
    entrants: Sequence[str] = (),
    seed: str | None = None,
    **settings: Any,
) -> Tournament:
    check_organiser(organiser)
    tournament = Tournament.objects.create(
        organiser=organiser,
        game=game,
        seats=seats,
        options=check_setup(game, options or {}, seats, seats_field="seats"),
        seed=seed or new_seed(),
        chosen_seed=bool(seed),
        **settings,
    )
    if twice := sorted({name for name in entrants if entrants.count(name) > 1}):
        raise Invalid({"entrants": [f"{name} is listed more than once." for name in twice]})
    players = find_players(entrants, field="entrants")
    _admit(organiser, tournament, [players[name] for name in entrants], field="entrants")
    return tournament


def enter(by: Account, tournament_id: UUID, name: str) -> Tournament:
    with locked(tournament_id) as tournament:
        player = find_players([name], field="player")[name]
        if not by.manages(tournament.organiser_id):
            if not tournament.open_entry:
                raise Forbidden("Only its organiser can enter players in this tournament.")
            if player.owner_id != by.pk:
                raise NoConsent(f"{player} is not your player.")
        _check_status(tournament, TournamentStatus.OPEN)
        if tournament.entries.filter(player=player).exists():
            raise AlreadyEntered(f"{player} is an entrant already.")
        _admit(by, tournament, [player], field="player")
    return tournament


def start(by: Account, tournament_id: UUID, now: datetime) -> Tournament:
    with locked(tournament_id) as tournament:
        _check_manager(by, tournament)
        _check_status(tournament, TournamentStatus.OPEN)
        if len(tournament.field) < tournament.seats:
            raise TooFewEntrants(
                f"A table takes {tournament.seats} entrants, and there are {len(tournament.field)}."
            )
        for entry in tournament.field:
            bots.check_unchanged(entry.player)
        tournament.status, tournament.started_at = TournamentStatus.RUNNING, now
        tournament.save()
        request_advance(tournament.pk)
    return tournament


def cancel(by: Account, tournament_id: UUID, now: datetime) -> Tournament:
    """Stop all play. Finished matches stay, and whole rotations count in the standings."""
    with locked(tournament_id) as tournament:
        _check_manager(by, tournament)
        _check_status(tournament, TournamentStatus.OPEN, TournamentStatus.RUNNING)
        tournament.rotation_set.filter(stage=Stage.WAITING).delete()
        matches = Match.objects.filter(tournament_id=tournament.pk)
        unfinished = list(matches.unfinished().locked().with_players())
        store.lock_accounts(entry.player.owner_id for entry in tournament.field)
        for match in unfinished:
            store.call_off(match, "cancelled", now)
        store.unseal(matches)
        results.collect(tournament)
        tournament.status, tournament.ended_at = TournamentStatus.CANCELLED, now
        tournament.save()
    return tournament


def _admit(by: Account, tournament: Tournament, players: Sequence[Player], *, field: str) -> None:
    deals_may_be_known = tournament.chosen_seed or tournament.deals == Deals.DUPLICATE
    for player in players:
        check_consent(by, player, inviting=True)
        bots.check_unchanged(player)
        if deals_may_be_known and not player.is_hosted and player.owner != tournament.organiser:
            fault = (
                f"{player} is a remote player that the organiser does not own, so it needs "
                "fresh deals from a seed that the server makes."
            )
            raise Invalid({field: [fault]})
    total = tournament.schedule(tournament.entries.count() + len(players)).total_matches()
    if total > MOST_MATCHES:
        fault = (
            f"That makes {total:,} matches, and the most is {MOST_MATCHES:,}. "
            "Use fewer entrants, seats or rotations."
        )
        raise Invalid({field: [fault]})
    Entry.objects.bulk_create(Entry(tournament=tournament, player=player) for player in players)
    tournament.total_matches = total
    tournament.save()


def _check_manager(by: Account, tournament: Tournament) -> None:
    if not by.manages(tournament.organiser_id):
        raise Forbidden("Only the tournament's organiser or an admin can do this.")


def _check_status(tournament: Tournament, *allowed: TournamentStatus) -> None:
    if tournament.status not in allowed:
        raise WrongStatus(f"The tournament is {tournament.status}, not {' or '.join(allowed)}.")
