"""Rotations with a remote player. A match starts when its players are below `max_matches`."""

from collections import Counter
from collections.abc import Iterator

from django.db.models import QuerySet

from games.models import Match, MatchStatus, Seat
from games.services import challenges, interventions, store
from players.common.statements import lock_rows
from players.models import Player
from tournaments.models import Rotation, Stage, Tournament
from tournaments.services import attendance
from tournaments.services.dealing import new_matches
from tournaments.services.queueing import request_advance

MATCHES_A_STEP = 50


def start_matches(tournament: Tournament) -> None:
    """Start the matches whose players have capacity. Call it last, with the tournament locked."""
    if not (remote := _remote_entrants(tournament)):
        return
    # These locks keep other tournaments from using the same capacity.
    lock_rows(Player.objects.filter(pk__in=remote))
    absent = attendance.absent_players(tournament)
    if absent and interventions.forfeit(tournament.matches, absent):
        # Start nothing yet. These forfeits wake any waiting poll, so a player that was only
        # resigning is marked present again before it forfeits the rest of its schedule.
        request_advance(tournament.pk)
        return
    missing = _missing(tournament, remote, absent)
    starting: list[Match] = []
    for rotation, count in _with_room(tournament, remote, missing):
        made = len(rotation.outcomes)
        starting += new_matches(tournament, rotation, missing)[made : made + count]
        rotation.stage = Stage.PLAYING
        rotation.outcomes += [None] * count
        rotation.save(update_fields=["stage", "outcomes"])
        if len(starting) >= MATCHES_A_STEP:
            break  # release the locks briefly; the next step continues from here
    if starting:
        request_advance(tournament.pk)
        store.open_matches(starting)


def could_start_a_match(tournament: Tournament) -> bool:
    """Whether `start_matches` would start any. This takes no lock."""
    if not _unfinished_rotations(tournament).exists() or not (
        remote := _remote_entrants(tournament)
    ):
        return False
    missing = _missing(tournament, remote, attendance.absent_players(tournament))
    return any(_with_room(tournament, remote, missing))


def _unfinished_rotations(tournament: Tournament) -> QuerySet[Rotation]:
    return tournament.rotation_set.filter(stage__in=[Stage.WAITING, Stage.PLAYING], batch=None)


def _remote_entrants(tournament: Tournament) -> dict[int, int]:
    """Each remote entrant's number, by player id."""
    return {p.pk: entrant for entrant, p in enumerate(tournament.players) if not p.is_hosted}


def _missing(tournament: Tournament, remote: dict[int, int], absent: set[int]) -> set[int]:
    """The entrants whose matches are forfeited as they start."""
    return tournament.gone | {remote[player_id] for player_id in absent}


def _with_room(
    tournament: Tournament, remote: dict[int, int], missing: set[int]
) -> Iterator[tuple[Rotation, int]]:
    """The rotations that can start more matches, in schedule order, each with how many."""
    room = _room_for_matches(tournament, remote)
    if not missing and not any(spare > 0 for spare in room.values()):
        return
    for rotation in _unfinished_rotations(tournament).order_by("pk"):
        present = [entrant for entrant in set(rotation.entrants) - missing if entrant in room]
        unmade = len(rotation.entrants) - len(rotation.outcomes)
        if (count := min([unmade, *(room[entrant] for entrant in present)])) > 0:
            room.subtract(dict.fromkeys(present, count))
            yield rotation, count


def _room_for_matches(tournament: Tournament, remote: dict[int, int]) -> Counter[int]:
    """How many more matches each remote entrant can take. Challenges take no room from others."""
    if tournament.is_series:
        challenger = tournament.organiser_id
        return Counter({remote[pk]: challenges.room_for(challenger, pk) for pk in remote})
    limits = Player.objects.filter(pk__in=remote).values_list("pk", "max_matches")
    room = Counter({remote[pk]: most for pk, most in limits})
    busy = Seat.objects.filter(
        player__in=remote, match__status=MatchStatus.RUNNING, match__tournament_id__isnull=False
    ).filter(match__is_challenge=False)
    room.subtract(remote[pk] for pk, _match in set(busy.values_list("player", "match")))
    return room
