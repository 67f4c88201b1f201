"""Baselines: the fixed opponents against which a competition measures every bot."""

from collections.abc import Sequence

from django.db.models import QuerySet

from games.services import bots
from players.common.refusals import Invalid
from players.models import Account, Player, PlayerKind, Version, VersionStatus
from players.services.players import find_players
from tournaments.models import Competition
from tournaments.models.competition import MOST_BASELINES
from tournaments.services.queueing import request_advance


def named(names: Sequence[str]) -> list[Player]:
    """The players that are named as `baselines`. It may read bots' files, so hold no lock."""
    players = find_players(names, field="baselines").values()
    for player in players:
        if not player.takes_uploads:
            bots.check_playable(player)
    return sorted(players, key=lambda player: player.name)


def of(competition: Competition) -> list[Player]:
    return sorted(competition.baselines.all(), key=lambda player: player.name)


def offered_by(organiser: Account) -> list[Player]:
    """The house bots, and the organiser's hosted players."""
    own = organiser.players.filter(teams=None).exclude(kind=PlayerKind.REMOTE).order_by("name")
    return [*bots.house_bots(), *own]


def check(competition: Competition, players: Sequence[Player]) -> None:
    """Refuse unless these can be the locked competition's baselines."""
    if len(players) > MOST_BASELINES:
        raise Invalid({"baselines": [f"A competition has at most {MOST_BASELINES} baselines."]})
    bots.check_they_play(competition.ladder, players, field="baselines")
    current = of(competition)
    new = [player for player in players if player not in current]
    if faults := [fault for player in new if (fault := _fault(competition, player))]:
        raise Invalid({"baselines": faults})


def can_play(competition: Competition, baseline: Player) -> bool:
    """False for an upload whose active version, if it has one, has not played this game."""
    if not baseline.takes_uploads:
        return True
    return competition.ladder.game in baseline.games_of_active_version()


def being_checked(competition: Competition) -> QuerySet[Version]:
    return Version.objects.filter(player__baseline_in=competition, status=VersionStatus.CHECKING)


def follow(player: Player) -> None:
    """Have the competitions that have yet to pin this baseline use its active version."""
    for competition in player.baseline_in.filter(final=None, ended_at=None).order_by("pk"):
        request_advance(competition.pk)


def _fault(competition: Competition, player: Player) -> str | None:
    if player.owner_id not in (None, competition.ladder.organiser_id):
        return f"{player} is somebody else's player. A baseline must belong to the organiser."
    if not player.is_hosted:
        return f"{player} is a remote player, and a baseline must run on the server."
    if competition.teams.filter(player=player).exists():
        return f"{player} is a member's bot in this competition."
    is_being_checked = player.versions.filter(status=VersionStatus.CHECKING).exists()
    if not (is_being_checked or can_play(competition, player)):
        return f"{player} has no version that plays {competition.ladder.get_game_display()}."
    return None
