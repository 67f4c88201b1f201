"""Joining and leaving a tournament."""

from collections import Counter
from collections.abc import Sequence
from datetime import datetime
from uuid import UUID

from games.services import bots, interventions
from players.common.refusals import Forbidden, Invalid, NotFound
from players.models import Account, Player
from players.refusals import NoConsent
from players.services.players import check_consent, find_players
from tournaments.formats import EVALUATIONS, FORMATS, LATE_ENTRY
from tournaments.formats.limits import size_fault
from tournaments.models import AuditAction, Deals, Entry, EntryStatus, Tournament, TournamentStatus
from tournaments.refusals import AlreadyEntered, WrongStatus
from tournaments.services import batches, dropping, results
from tournaments.services.access import check_manager, check_status, get_tournament, locked
from tournaments.services.queueing import request_advance


def enter(by: Account, tournament_id: UUID, name: str) -> Tournament:
    get_tournament(tournament_id)
    player = find_players([name], field="player")[name]
    bots.check_playable(player)
    with locked(tournament_id) as tournament:
        if not by.manages(tournament.organiser_id):
            if not tournament.open_entry:
                raise Forbidden("Only its organiser can enter players in this tournament.")
            if player.owner_id != by.pk:
                raise NoConsent(f"{player} is not your player.")
        check_status(tournament, TournamentStatus.OPEN)
        if tournament.entries.filter(player=player).exists():
            raise AlreadyEntered(f"{player} is an entrant already.")
        admit(by, tournament, [player], field="player")
        tournament.log.create(actor=by, action=AuditAction.ENTER, player=player)
    return tournament


def admit(by: Account, tournament: Tournament, players: Sequence[Player], *, field: str) -> None:
    """Add players to a locked, open tournament. What is wrong is a fault of the input's `field`."""
    for player in players:
        check_consent(by, player, inviting=True)
    _check_fit(
        tournament, [*Player.objects.filter(entries__tournament=tournament), *players], field
    )
    Entry.objects.bulk_create(Entry(tournament=tournament, player=player) for player in players)
    _resize(tournament)


def replace(by: Account, tournament: Tournament, players: Sequence[Player]) -> None:
    """Make these a locked, open tournament's entrants, in this order, under its new settings."""
    for player in set(players) - set(tournament.players):
        check_consent(by, player, inviting=True)
    _check_fit(tournament, players, "entrants")
    tournament.entries.all().delete()
    Entry.objects.bulk_create(Entry(tournament=tournament, player=player) for player in players)
    _resize(tournament)


def playable(names: Sequence[str]) -> list[Player]:
    """The players that are named as `entrants`. It may read bots' files, so hold no lock."""
    if twice := [name for name, times in Counter(names).items() if times > 1]:
        raise Invalid({"entrants": [f"{name} is listed more than once." for name in twice]})
    players = find_players(names, field="entrants")
    for player in players.values():
        bots.check_playable(player)
    return [players[name] for name in names]


def pin_versions(tournament: Tournament) -> None:
    """Hold each uploaded entrant to its active version, whatever is uploaded later."""
    uploaded = [entry for entry in tournament.ordered_entries if entry.player.takes_uploads]
    for entry in uploaded:
        entry.version = entry.player.version
    Entry.objects.bulk_update(uploaded, ["version"])


def remove(by: Account, tournament_id: UUID, name: str, now: datetime) -> Tournament:
    """Disqualify the player if it is the caller's tournament, and otherwise withdraw it."""
    act = disqualify if get_tournament(tournament_id).is_managed_by(by) else withdraw
    return act(by, tournament_id, name, now)


def withdraw(by: Account | None, tournament_id: UUID, name: str, now: datetime) -> Tournament:
    """Take the player out. Its results stand, and it forfeits the matches that are drawn.

    `by` is None if the server acts by itself.
    """
    with locked(tournament_id) as tournament:
        entry = _entry_of(tournament, name)
        if by and not by.manages(entry.player.owner_id):
            raise Forbidden(f"Only the owner of {entry.player} can withdraw it.")
        if tournament.parent_id:
            raise Forbidden("Nobody can withdraw from a final, as that would favour some rivals.")
        if entry.status == EntryStatus.ACTIVE:
            if tournament.is_over:
                raise WrongStatus(f"The tournament is {tournament.status}.")
            _log_leaving(by, tournament, entry, AuditAction.WITHDRAW, now)
            _leave(tournament, entry, EntryStatus.WITHDRAWN)
    return tournament


def disqualify(by: Account, tournament_id: UUID, name: str, now: datetime) -> Tournament:
    """Withdraw the player and drop its results. Cheating can come to light even after the end."""
    tournament = get_tournament(tournament_id)
    check_manager(by, tournament)
    if not may_disqualify(tournament, entry := _entry_of(tournament, name)):
        raise WrongStatus(f"This only measures {entry.player}. Disqualify it in the final.")
    tournament = _disqualify(by, tournament_id, name, now)
    if tournament.is_final:  # Late entries must have met the same opponents as the finalists.
        late = Tournament.objects.filter(parent=tournament.parent_id, format=LATE_ENTRY)
        for other in late.filter(entries__player__name=name.lower()):
            if not why_results_are_final(other):
                _disqualify(by, other.pk, name, now)
    return tournament


def may_disqualify(tournament: Tournament, entry: Entry) -> bool:
    """In an evaluation only a late entry can be, as the others' results are the final's."""
    if tournament.format == LATE_ENTRY:
        return entry == tournament.ordered_entries[0]
    return tournament.format not in EVALUATIONS


def _disqualify(by: Account, tournament_id: UUID, name: str, now: datetime) -> Tournament:
    with locked(tournament_id) as tournament:
        entry = _entry_of(tournament, name)
        if entry.status != EntryStatus.DISQUALIFIED:
            if reason := why_results_are_final(tournament):
                raise WrongStatus(reason)
            action = AuditAction.DISQUALIFY if tournament.started_at else AuditAction.REMOVE
            _log_leaving(by, tournament, entry, action, now)
            _leave(tournament, entry, EntryStatus.DISQUALIFIED)
    dropping.drop_some(tournament_id)  # the next step goes on with it, if there is much
    return tournament


def why_results_are_final(tournament: Tournament) -> str | None:
    if tournament.status == TournamentStatus.CANCELLED:
        return "The tournament is cancelled."
    if tournament.is_over and tournament.rated:
        return "The tournament is finished, and has changed the ratings."
    return None


def next_challenger(tournament: Tournament, leaving: str) -> Player | None:
    """Who takes over, if this player is the challenger of a gauntlet that has not started."""
    is_challenger = tournament.challenger and tournament.challenger.name == leaving.lower()
    is_open = tournament.status == TournamentStatus.OPEN
    return next(iter(tournament.players[1:]), None) if is_challenger and is_open else None


def _log_leaving(
    by: Account | None, tournament: Tournament, entry: Entry, action: AuditAction, now: datetime
) -> None:
    successor = next_challenger(tournament, entry.player.name)
    detail = f"{successor} is now the challenger." if successor else ""
    tournament.log.create(actor=by, action=action, player=entry.player, detail=detail, at=now)


def _entry_of(tournament: Tournament, name: str) -> Entry:
    for entry in tournament.ordered_entries:
        if entry.player.name == name.lower():
            return entry
    raise NotFound(f"There is no entrant named {name!r}.")


def _leave(tournament: Tournament, entry: Entry, status: EntryStatus) -> None:
    if tournament.status == TournamentStatus.OPEN:
        tournament.ordered_entries.remove(entry)
        entry.delete()
        _resize(tournament)
        return
    batches.interrupt_batches(tournament)
    disqualified = status == EntryStatus.DISQUALIFIED
    entry.status, entry.dropping = status, disqualified
    entry.save(update_fields=["status", "dropping"])
    entrant = tournament.ordered_entries.index(entry)
    tournament.state.draws.depart(entrant, disqualified=disqualified)
    results.store_state(tournament)
    tournament.save()
    request_advance(tournament.pk)
    interventions.forfeit(tournament.matches, [entry.player_id])


def _check_fit(tournament: Tournament, everyone: Sequence[Player], field: str) -> None:
    bots.check_they_play(tournament, everyone, field=field)
    fault = size_fault(tournament.format, tournament.plan(len(everyone)))
    if fault := fault or _fairness_fault(tournament, everyone):
        raise Invalid({field: [fault]})


def _resize(tournament: Tournament) -> None:
    plan = tournament.plan(tournament.entries.count())
    tournament.total_matches = FORMATS[tournament.format](plan).total_matches()
    tournament.save()


def _fairness_fault(tournament: Tournament, players: Sequence[Player]) -> str | None:
    remote = [player for player in players if not player.is_hosted]
    deals_may_be_known = tournament.chosen_seed or tournament.deals == Deals.DUPLICATE
    owned = Counter(player.owner_id for player in remote)
    for player in remote:
        if deals_may_be_known and player.owner_id != tournament.organiser_id:
            return (
                f"{player} is a remote player that the organiser does not own, so it needs "
                "fresh deals from a seed that the server makes."
            )
        if tournament.rated and owned[player.owner_id] > 1:
            names = " and ".join(each.name for each in remote if each.owner_id == player.owner_id)
            return f"A rated tournament takes one remote player from an account, not {names}."
    return None
