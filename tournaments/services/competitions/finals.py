"""Starting the tournaments that give a competition's results.

The final ranks the bots. Evaluations measure them against each baseline, and measure a late entry
against the finalists. Each is a tournament of its own, so none can change another's result.
"""

from collections.abc import Sequence
from math import ceil
from typing import Any, NamedTuple

from games.engine.shuffle import new_seed
from players.models import Account, Player, Version
from tournaments.formats import BASELINE, LATE_ENTRY
from tournaments.formats.estimate import ANCHOR
from tournaments.formats.final import Final, in_short_rounds, plan_final, with_shared_seats
from tournaments.models import (
    Competition,
    CompetitionStatus,
    Entry,
    EntryStatus,
    Submission,
    Team,
    Tournament,
)
from tournaments.services import organising, statuses
from tournaments.services.competitions import baselines
from tournaments.services.competitions.standings import LadderStandings


class PinnedPlayer(NamedTuple):
    player: Player
    version: int | None


def start(competition: Competition, by: Account | None = None) -> None:
    """Start a locked competition's final, if it is due. The last check to end asks again."""
    is_due = competition.status == CompetitionStatus.FINAL and not competition.final_id
    awaited = Submission.objects.entered_in(competition).undecided("in_time_at")
    if not is_due or awaited.exists() or baselines.being_checked(competition).exists():
        return
    board = LadderStandings(competition)
    finalists = [PinnedPlayer(line.player, line.version) for line in board.lines if line.team]
    if not finalists:
        statuses.set_competition_status(competition, CompetitionStatus.FINISHED)
        return
    house = sorted(board.house_bots, key=lambda p: (p.name != ANCHOR, p.pk))
    format, plan = final_for(competition, len(finalists), len(house))
    fillers = [PinnedPlayer(bot, None) for bot in house[: plan.entrants - len(finalists)]]
    schedule = {"seats": plan.seats, "rotations": plan.rotations, "rounds": plan.rounds}
    competition.final = _begin(
        competition, by, "final", finalists + fillers, format=format, **schedule
    )
    competition.save()
    statuses.announce(competition.pk)
    _play_baselines(competition, by, finalists)


def start_late_entry(competition: Competition, team: Team) -> None:
    """Have the version that now counts for a team play what the finalists played, once."""
    if not (team.player and team.version):
        return
    entries = Entry.objects.filter(tournament__parent=competition, player=team.player)
    if entries.filter(version=team.version).exists():
        return
    late = PinnedPlayer(team.player, team.version)
    if (final := competition.final) and (opponents := _opponents(final, team.player)):
        matches = final.finished_matches * final.seats / len(final.players)
        rotations = max(1, ceil(matches / len(opponents) / final.seats))
        schedule = {"format": LATE_ENTRY, "seats": final.seats, "rotations": rotations}
        _begin(competition, None, "late entry", [late, *opponents], late_team=team, **schedule)
    _play_baselines(competition, None, [late], late_team=team)


def final_for(competition: Competition, members: int, house: int) -> Final:
    """The final of this many teams with a bot that works. House bots fill up a lone table."""
    seats = competition.ladder.seats
    if members + house < competition.ladder.fewest_seats:
        return with_shared_seats(members + house, seats, competition.final_rotations)
    final = plan_final(
        max(members, min(seats, members + house)), seats, competition.final_rotations
    )
    return in_short_rounds(final) if competition.final_minutes else final


def _play_baselines(
    competition: Competition, by: Account | None, bots: Sequence[PinnedPlayer], **fields: Any
) -> None:
    seats = competition.ladder.seats
    fields |= {"seats": seats, "rotations": ceil(competition.baseline_matches / seats)}
    for baseline in _pinned_baselines(competition):
        title = f"against {baseline.player}"
        _begin(competition, by, title, [baseline, *bots], format=BASELINE, **fields)


def _pinned_baselines(competition: Competition) -> list[PinnedPlayer]:
    """With the versions that the first bots played, whatever has been uploaded since."""
    entries = Entry.objects.filter(tournament__parent=competition, tournament__format=BASELINE)
    played = dict(entries.values_list("player", "version"))
    pinned = [
        PinnedPlayer(player, played.get(player.pk, player.version))
        for player in baselines.of(competition)
        if player.pk in played or (not played and baselines.can_play(competition, player))
    ]
    return list(filter(_has_code, pinned))


def _opponents(final: Tournament, late: Player) -> list[PinnedPlayer]:
    entries = (e for e in final.ordered_entries if e.status == EntryStatus.ACTIVE)
    others = (PinnedPlayer(e.player, e.version) for e in entries if e.player != late)
    return list(filter(_has_code, others))


def _has_code(bot: PinnedPlayer) -> bool:
    erased = Version.objects.filter(player=bot.player, number=bot.version or 0, is_erased=True)
    return not erased.exists()


def _begin(
    competition: Competition,
    by: Account | None,
    title: str,
    entrants: Sequence[PinnedPlayer],
    **fields: Any,
) -> Tournament:
    """Create and start one of its tournaments. `by` is None if a deadline is the cause."""
    ladder = competition.ladder
    tournament = Tournament(
        name=f"{ladder.name[: 98 - len(title)]}: {title}",
        parent=competition,
        organiser=ladder.organiser,
        game=ladder.game,
        game_version=ladder.game_version,
        fewest_seats=ladder.fewest_seats,
        options=ladder.options,
        bot_seconds=ladder.bot_seconds,
        match_seconds=ladder.match_seconds,
        minutes=competition.final_minutes,
        seed=new_seed(),
        **fields,
    )
    entries = (Entry(tournament=tournament, **each._asdict()) for each in entrants)
    organising.store_and_start(tournament, by, entries)
    return tournament
