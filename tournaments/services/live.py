"""Rotations with a remote player: a match is made when its players have room for it."""

from collections import Counter

from games.models import Match, MatchStatus, Seat
from games.services import interventions, store
from players.models import Player
from tournaments.models import Stage, Tournament
from tournaments.services import attendance
from tournaments.services.dealing import new_matches
from tournaments.services.queueing import request_advance

MATCHES_A_STEP = 50


def start_matches(tournament: Tournament) -> None:
    remote = {n: player for n, player in enumerate(tournament.players) if not player.is_hosted}
    if not remote:
        return
    room = _room_for_matches(remote)
    absent = attendance.absent_players(tournament)
    if absent and interventions.forfeit(tournament.matches, absent):
        # These endings wake a poll that is waiting, so a player that is only resigning is back
        # before it has lost the rest of its schedule.
        request_advance(tournament.pk)
        return
    missing = tournament.contest.course.gone | {n for n in remote if remote[n].pk in absent}
    if not missing and not any(spare > 0 for spare in room.values()):
        return

    starting: list[Match] = []
    live = tournament.rotation_set.filter(stage__in=[Stage.WAITING, Stage.PLAYING], batch=None)
    for rotation in live.order_by("pk"):
        present = (remote.keys() & rotation.entrants) - missing
        made = len(rotation.outcomes)
        spare = min([len(rotation.entrants) - made, *(room[entrant] for entrant in present)])
        if spare <= 0:
            continue
        for match in new_matches(tournament, rotation, missing)[made : made + spare]:
            starting.append(match)
            room.subtract(present)
        rotation.stage = Stage.PLAYING
        rotation.outcomes += [None] * spare
        rotation.save(update_fields=["stage", "outcomes"])
        if len(starting) >= MATCHES_A_STEP:
            break  # let go of the locks for a moment; the next step goes on from here
    if starting:
        request_advance(tournament.pk)
        store.open_matches(starting)


def _room_for_matches(remote: dict[int, Player]) -> Counter[int]:
    """How many more matches each entrant can take. The locks keep other tournaments waiting."""
    entrant = {player.pk: position for position, player in remote.items()}
    players = Player.objects.filter(pk__in=entrant).order_by("pk").select_for_update(no_key=True)
    room = Counter({entrant[pk]: most for pk, most in players.values_list("pk", "max_matches")})
    busy = Seat.objects.filter(
        player__in=entrant, match__status=MatchStatus.RUNNING, match__tournament_id__isnull=False
    )
    room.subtract(entrant[pk] for pk, _match in set(busy.values_list("player", "match")))
    return room
