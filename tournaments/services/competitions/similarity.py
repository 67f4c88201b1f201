"""Telling which house bot or other entry each team's bot plays most like."""

import hashlib
from collections import defaultdict
from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

import numpy as np
from django.db.models import OuterRef, Q, Subquery
from numpy.typing import NDArray

from games.arena.positions import MatchSetup, SampleMatch
from games.models import Priority, Queue
from games.services import bots, jobs
from games.services.leases import Lease
from players.models import Player, VersionStatus
from tournaments.models import Competition, CompetitionStatus, MoveSample, PositionSet, Submission
from tournaments.services.competitions.standings import LadderStandings

SAMPLE_MOVES = "tournaments.sample_moves"
POSITIONS = 300
MOST_FAILURES = 30
"""After this many, a bot is asked no more. One that hangs would take too long."""
SUSPICIOUS_AGREEMENT = 0.8


class NearestBot(NamedTuple):
    player: str
    agreement: float
    """The share of the positions in which both chose the same move."""


class Similarity(NamedTuple):
    player: str
    house_bot: NearestBot | None
    entry: NearestBot | None
    same_code_as: list[str]

    @property
    def plays_like(self) -> str | None:
        return self._nearest.player if self._nearest else None

    @property
    def agreement(self) -> float | None:
        return self._nearest.agreement if self._nearest else None

    @property
    def is_flagged(self) -> bool:
        return bool(self.same_code_as) or (self.agreement or 0) >= SUSPICIOUS_AGREEMENT

    @property
    def _nearest(self) -> NearestBot | None:
        found = [each for each in (self.house_bot, self.entry) if each]
        return max(found, key=lambda each: each.agreement, default=None)


def request_samples(competition: Competition) -> None:
    """Have each bot of a locked competition asked about the positions, once."""
    board = LadderStandings(competition)
    entries = _entries(board)
    if not entries or competition.status == CompetitionStatus.CANCELLED:
        return
    wanted = [(player.pk, version) for player, version in entries]
    wanted += [(bot.pk, 0) for bot in board.house_bots]
    samples = competition.move_samples
    stored = set(samples.values_list("player", "version"))
    for player_id, version in wanted:
        if (player_id, version) not in stored:
            _request(samples.create(player_id=player_id, version=version))
    for sample in samples.filter(is_complete=False).select_related("player").defer("moves"):
        if (sample.player_id, sample.version) not in wanted:
            sample.delete()
        elif not competition.is_open:
            _request(sample)


def sample_moves(sample_id: str, lease: Lease) -> None:
    """The job: ask a bot about more matches' positions for one slice of time."""
    samples = MoveSample.objects.filter(pk=sample_id, is_complete=False)
    if not (sample := samples.select_related("competition__ladder", "player").first()):
        return
    ladder = sample.competition.ladder
    setup = MatchSetup(ladder.rules, ladder.seats, ladder.options)
    matches = _positions(sample.competition, setup)
    ends = accumulate(len(match.turns) for match in matches)
    rest = [match for match, end in zip(matches, ends, strict=True) if end > len(sample.moves)]
    limits = {"match_seconds": ladder.match_seconds, "on_wait": lease.renew}
    with bots.borrow(sample.player, sample.version, ladder.bot_seconds) as bot:
        while rest and sample.moves.count(None) < MOST_FAILURES:
            sample.moves += setup.answers(bot, rest.pop(0), **limits)
            if rest and not lease.has_time():
                samples.update(moves=sample.moves)
                _request(sample)
                return
    unasked = [None for match in rest for _turn in match.turns]
    samples.update(moves=sample.moves + unasked, is_complete=True)


def similarities(board: LadderStandings) -> list[Similarity]:
    """For each team's bot, the most alike first. The nearest bots are None until known."""
    entries, moves = _entries(board), _moves_by_player(board)
    if not all(bot.name in moves for bot in board.house_bots):
        moves = {}  # The nearest of only some bots would mislead.
    names, agreements = list(moves), _agreements(list(moves.values()))
    is_house = np.isin(names, [bot.name for bot in board.house_bots])
    same_code = _same_code(board)

    def nearest(name: str, among: NDArray[np.bool_]) -> NearestBot | None:
        shares = agreements[names.index(name)] * among if name in moves else np.zeros(0)
        if not shares.any():
            return None
        return NearestBot(names[shares.argmax()], round(float(shares.max()), 3))

    found = [
        Similarity(name, nearest(name, is_house), nearest(name, ~is_house), same_code.get(name, []))
        for name in (player.name for player, _ in entries)
    ]
    return sorted(found, key=lambda e: (not e.same_code_as, -(e.agreement or 0), e.player))


def _entries(board: LadderStandings) -> list[tuple[Player, int]]:
    """The teams' players, each with the version that counts, unless that was erased."""
    erased = Submission.objects.entered_in(board.competition).filter(version__is_erased=True)
    gone = set(erased.values_list("team", "version__number"))
    return [
        (team.player, team.version)
        for team in board.teams
        if team.player and team.version and (team.pk, team.version) not in gone
    ]


def _request(sample: MoveSample) -> None:
    """Every comparison needs the house bots' moves, and the results need all of them."""
    competition, owner_id = sample.competition, sample.player.owner_id
    organiser_id = competition.ladder.organiser_id
    priority = Priority.NORMAL if owner_id and competition.is_open else Priority.HIGH
    member_id = owner_id or organiser_id
    jobs.request(
        SAMPLE_MOVES, sample.pk, Queue.BULK, organiser_id, priority=priority, member_id=member_id
    )


def _positions(competition: Competition, setup: MatchSetup) -> list[SampleMatch]:
    """They follow from the ladder's secret seed, so no member can prepare answers to them."""
    if not (stored := PositionSet.objects.filter(competition=competition).first()):
        seed = hashlib.sha256(f"positions:{competition.ladder.seed}".encode()).hexdigest()
        chosen = {"matches": setup.choose_positions(seed, POSITIONS)}
        stored, _ = PositionSet.objects.get_or_create(chosen, competition=competition)
    return [SampleMatch(*match) for match in stored.matches]


def _moves_by_player(board: LadderStandings) -> dict[str, list[str | None]]:
    ready = Submission.objects.entered_in(board.competition).filter(
        team__player=OuterRef("player"), status=VersionStatus.READY
    )
    counts = Q(version=Subquery(ready.values("version__number")[:1]))
    samples = board.competition.move_samples.filter(Q(version=0) | counts, is_complete=True)
    return dict(samples.order_by("player").values_list("player__name", "moves"))


def _agreements(moves: Sequence[Sequence[str | None]]) -> NDArray[np.float64]:
    """For each pair of bots, the share of positions with the same legal move. 0 for itself."""
    codes: dict[str | None, int] = {None: 0}
    coded = np.array([[codes.setdefault(move, len(codes)) for move in each] for each in moves])
    shares = np.zeros((len(moves), len(moves)))
    for bot, own in enumerate(coded if coded.size else ()):
        shares[bot] = ((coded == own) & (own > 0)).mean(axis=1)
    np.fill_diagonal(shares, 0)
    return shares


def _same_code(board: LadderStandings) -> dict[str, list[str]]:
    """By player, the other players for which the same code counts."""
    ready = Submission.objects.entered_in(board.competition).filter(status=VersionStatus.READY)
    latest = dict(ready.reverse().values_list("team__player__name", "version__fingerprint"))
    players = defaultdict(set)
    for name, fingerprint in latest.items():
        players[fingerprint].add(name)
    return {name: sorted(players[fingerprint] - {name}) for name, fingerprint in latest.items()}
