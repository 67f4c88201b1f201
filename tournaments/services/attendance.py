"""Marking remote entrants as absent when they stop answering, so that nobody waits for them."""

from collections.abc import Sequence

from games.models import Absence, Match
from tournaments.models import Entry, Tournament

FORFEITS_TO_BE_ABSENT = 3


def note_forfeits(tournament: Tournament, finished: Sequence[Match]) -> None:
    """Mark as absent whoever has forfeited too many in a row. Pass each finished match once."""
    if not finished:
        return
    remote = {
        entry.player_id: entry for entry in tournament.ordered_entries if not entry.player.is_hosted
    }
    absences = {a.player_id: a for a in Absence.objects.filter(tournament_id=tournament.pk)}
    before = {player_id: entry.forfeits_in_a_row for player_id, entry in remote.items()}
    for match in finished:
        seated = [player.pk if player else 0 for player in match.players]
        forfeited = {seated[forfeit["seat"]] for forfeit in match.forfeits}
        for player_id in remote.keys() & seated:
            if _excused(absences.get(player_id), match):
                continue
            entry = remote[player_id]
            entry.forfeits_in_a_row = entry.forfeits_in_a_row + 1 if player_id in forfeited else 0
            if entry.forfeits_in_a_row == FORFEITS_TO_BE_ABSENT:
                entry.forfeits_in_a_row = 0
                absences[player_id], _ = Absence.objects.update_or_create(
                    player_id=player_id, tournament_id=tournament.pk, defaults={"returned_at": None}
                )
    changed = [entry for pk, entry in remote.items() if entry.forfeits_in_a_row != before[pk]]
    Entry.objects.bulk_update(changed, ["forfeits_in_a_row"])


def absent_players(tournament: Tournament) -> set[int]:
    absences = Absence.objects.filter(tournament_id=tournament.pk, returned_at=None)
    return set(absences.values_list("player", flat=True))


def forget(tournament: Tournament) -> None:
    Absence.objects.filter(tournament_id=tournament.pk).delete()


def _excused(absence: Absence | None, match: Match) -> bool:
    """Whether the match began before the player returned. Its forfeit is then not counted."""
    return bool(absence and (not absence.returned_at or match.created_at < absence.returned_at))
