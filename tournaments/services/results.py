"""Counting finished rotations into the standings, each exactly once."""

from games.engine.scoring import Tally
from games.engine.seating import seatings
from games.models import Match, MatchStatus
from games.services import store
from tournaments.models import Entry, Rotation, Stage, Tournament


def collect(tournament: Tournament) -> None:
    """Bring a locked tournament's tallies and its `finished_matches` up to date."""
    in_unfinished_rotations = _settle_live_rotations(tournament)
    played = list(tournament.rotation_set.filter(stage=Stage.PLAYED))
    tallies = {entry.player_id: Tally.load(entry.tally) for entry in tournament.field}
    for rotation in played:
        _count(rotation, tallies)
    changed = [e for e in tournament.field if e.tally != tallies[e.player_id].dump()]
    for entry in changed:
        entry.tally = tallies[entry.player_id].dump()
    Entry.objects.bulk_update(changed, ["tally"])
    Rotation.objects.filter(pk__in=[rotation.pk for rotation in played]).update(stage=Stage.COUNTED)
    counted = sum(tally.matches for tally in tallies.values()) // tournament.seats
    tournament.finished_matches = counted + in_unfinished_rotations


def _settle_live_rotations(tournament: Tournament) -> int:
    """Mark those whose matches are all over, and say how many have finished in the others."""
    playing = {r: r.match_ids() for r in tournament.rotation_set.filter(stage=Stage.PLAYING)}
    finished = Match.objects.filter(status=MatchStatus.FINISHED).only("result")
    done = finished.in_bulk([match_id for ids in playing.values() for match_id in ids])
    for rotation, match_ids in playing.items():
        if all(match_id in done for match_id in match_ids):
            rotation.stage = Stage.PLAYED
            rotation.places = [done.pop(match_id).result["places"] for match_id in match_ids]
            rotation.save(update_fields=["stage", "places"])
            store.unseal(Match.objects.filter(pk__in=match_ids))
    return len(done)


def _count(rotation: Rotation, tallies: dict[int, Tally]) -> None:
    matches = list(
        zip(seatings(rotation.player_ids, rotation.number), rotation.places, strict=True)
    )
    for player_id in rotation.player_ids:
        tallies[player_id].add_rotation(
            [(places, lineup.index(player_id)) for lineup, places in matches]
        )
