"""Making, joining and calling off matches."""

from collections.abc import Mapping, Sequence
from uuid import UUID

from django.db import transaction
from django.db.models import Exists, OuterRef, Q

from games.engine.errors import BadOptions, BadSeatCount
from games.engine.options import clean_options
from games.engine.record import RECORD_FORMAT, Record
from games.engine.shuffle import new_seed, seed_hash
from games.models import Match, MatchStatus, Seat
from games.models.game import GameBoundModel, rules_of
from games.models.match import MatchQuerySet
from games.refusals import NoOpenSeat, NotCancellable, NotSeated, RecordSealed
from games.services import bots, challenges, loading, store
from players.common.refusals import Forbidden, Invalid
from players.models import Account, Player, PlayerKind
from players.services.caller import Caller
from players.services.limits import check_room
from players.services.players import check_consent, find_players

LEAST_MATCH_SECONDS, MOST_MATCH_SECONDS = 0.01, 24 * 3600
HOSTED = [kind for kind in PlayerKind if kind != PlayerKind.REMOTE]


def pin_game(row: GameBoundModel, seats: int, *, seats_field: str) -> None:
    """Give the row its game's installed version and complete options, if it can be played so."""
    rules = rules_of(row.game)
    try:
        rules.check_seats(seats)
        row.game_version, row.options = rules.version, clean_options(rules.options, row.options)
    except BadSeatCount as error:
        raise Invalid({seats_field: [str(error)]}) from None
    except BadOptions as error:
        raise Invalid({"options": error.lines}) from None


def create_match(
    creator: Account,
    *,
    game: str,
    players: Sequence[str | None],
    options: Mapping[str, object] | None = None,
    seed: str | None = None,
    move_seconds: float | None = None,
    listed: bool = True,
) -> Match:
    match = Match(
        creator=creator,
        game=game,
        options=options or {},
        seed=seed or new_seed(),
        chosen_seed=bool(seed),
        move_seconds=move_seconds,
        listed=listed,
    )
    pin_game(match, len(players), seats_field="players")
    named = find_players(filter(None, players), field="players")
    for player in named.values():
        challenges.check_may_seat(creator, player, match.rules)
    bots.check_they_play(match, named.values(), field="players")
    match.players = [named[name] if name else None for name in players]
    held = {"open_matches": Match.objects.filter(creator=creator).unfinished()}
    if _bots_could_play_on(match.players):
        held["bot_matches"] = _left_to_bots(creator)
    with transaction.atomic():
        challenges.admit(creator, match)
        check_room(creator, **held)
        store.open_matches([match])
    return match


def join(caller: Caller, match_id: UUID, name: str) -> Match:
    """Put a player in the first open seat."""
    player = find_players([name], field="player")[name]
    if not caller.plays_as(player):
        check_consent(caller.manager(), player)
        bots.check_playable(player)
    with loading.locked(match_id) as match:
        if match.status != MatchStatus.WAITING:
            raise NoOpenSeat(f"The match is {match.status}, so it has no open seat.")
        bots.check_they_play(match, [player], field="player")
        seated = [*match.players, player]
        seated.remove(None)
        if _bots_could_play_on(seated) and match.creator:
            check_room(match.creator, bot_matches=_left_to_bots(match.creator))
        store.take_open_seat(match, player)
    return match


def leave(caller: Caller, match_id: UUID) -> Match:
    """Give back the seats of the caller's players, before the match starts."""
    with loading.locked(match_id) as match:
        own = [p.pk for p in match.players if p and (caller.plays_as(p) or caller.owns(p))]
        if not own:
            raise NotSeated("You hold no seat in this match.")
        if match.status != MatchStatus.WAITING:
            raise NotCancellable(f"The match is {match.status}, so it is too late to leave it.")
        store.vacate_seats(match, own)
    return match


def cancel(by: Account, match_id: UUID) -> Match:
    with loading.locked(match_id) as match:
        if match.tournament_id:
            raise Forbidden("A tournament's match is only cancelled with its tournament.")
        if not by.manages(match.creator_id):
            raise Forbidden("Only the match's creator can cancel it.")
        if match.status == MatchStatus.FINISHED:
            raise NotCancellable("The match has finished.")
        owners = {player.owner_id for player in match.players if player} - {None, by.pk}
        can_go_on = match.status == MatchStatus.RUNNING and match.has_rules
        if can_go_on and owners and not by.is_superuser:
            raise NotCancellable("The match has started with somebody else's player. Resign it.")
        if not match.is_over:
            store.cancel([match], "cancelled")
    return match


def get_record(match: Match) -> Record:
    if not match.is_over:
        raise RecordSealed("The record is sealed until the match is over.")
    if match.sealed:
        raise RecordSealed("The record is sealed until every match with the same seed is over.")
    # From the stored fields and not from a referee, so that it needs no rules.
    whole: Record = {
        "format": RECORD_FORMAT,
        "id": str(match.pk),
        "game": match.game,
        "game_version": match.game_version,
        "options": match.complete_options,
        "players": match.player_names,
        "seed": match.seed,
        "seed_hash": seed_hash(match.seed),
        "moves": match.moves,
        "forced": match.forced,
        "forfeits": match.forfeits,
        "result": match.result,
    }
    if match.versions:
        whole["versions"] = match.versions
    return whole


def _bots_could_play_on(players: Sequence[Player | None]) -> bool:
    """Whether the match would start now, and would go on if all its remote seats forfeited."""
    return all(players) and sum(player.is_hosted for player in players if player) > 1


def _left_to_bots(creator: Account) -> MatchQuerySet:
    """The creator's matches that wait for a bot, and have no remote seat or have lost one."""
    remote_seats = Seat.objects.filter(match=OuterRef("pk"), player__kind=PlayerKind.REMOTE)
    waiting = Match.objects.filter(creator=creator).unfinished().filter(mover__kind__in=HOSTED)
    return waiting.filter(~Exists(remote_seats) | ~Q(forfeits=[]))
