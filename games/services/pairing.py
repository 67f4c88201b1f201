"""The job that turns seeks into matches."""

import json
import logging
import time
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import datetime
from functools import cache
from itertools import permutations
from random import Random
from typing import NamedTuple

from django.conf import settings
from django.db import InterfaceError, OperationalError, transaction
from django.db.models import OuterRef, Q, QuerySet, Subquery
from django.utils import timezone

from games.engine.options import clean_options
from games.engine.seek_pool import REPEAT_SECONDS, Seeker, choose_table
from games.engine.shuffle import new_seed
from games.models import Match, Queue, RatedMeetings, Seek
from games.services import bots, jobs, store
from players.common.refusals import Refusal
from players.common.statements import insert_rows, lock_rows, update_rows
from players.models import Player, PlayerKind, Rating, Version
from players.models.player import online_now
from players.services.ratings import MODEL

PAIR_SEEKS = "games.pair_seeks"
SEEKS_A_RUN = 20
"""How many of the longest waiting seeks get an opponent sought. It bounds the time of a run."""
PAUSE_SECONDS = 0.01
"""Between two commits. SQLite has no queue for its lock, so a move needs a gap to get it."""
RATED_MEETINGS_A_DAY = 20

SeekMatch = Seek.matches.through

logger = logging.getLogger(__name__)


class PairedPlayers(NamedTuple):
    players: list[Player]
    seeks: list[Seek]


def sweep() -> None:
    """Ask for the job, but only while a remote player or a person seeks."""
    if _online_seeks().filter(player__kind=PlayerKind.REMOTE).exists():
        jobs.request(PAIR_SEEKS, "all", Queue.LIVE, None)


def pair_seeks(_target: str, _lease: object) -> None:
    _note_endings()
    for table in PairingRun(timezone.now()).tables():
        try:
            _start(table)
        except (InterfaceError, OperationalError):
            raise
        except Exception:  # One game's failure must not stop the pairing for all the others.
            logger.exception("A match of %s from seeks could not start", table.seeks[0].game)
            failed = Seek.objects.filter(pk__in=[seek.pk for seek in table.seeks])
            failed.update(waiting_since=timezone.now())
        time.sleep(PAUSE_SECONDS)


def rival_of(player: Player) -> str:
    return f"account:{player.owner_id}" if player.owner_id else f"house:{player.pk}"


class PairingRun:
    """One run's view of the seeks. It takes no lock."""

    def __init__(self, now: datetime) -> None:
        self._now, self._rng = now, Random()
        self._house_bots = cache(bots.house_bots)
        self._running = Counter(SeekMatch.objects.values_list("seek", flat=True))
        self._counts = MatchCounts.now()
        active = Version.objects.filter(
            player=OuterRef("player"), number=OuterRef("player__version")
        )
        seeks = _online_seeks().annotate(games_played=Subquery(active.values("games_played")))
        self._seeks = list(seeks.select_related("player").order_by("waiting_since"))
        rated = Rating.objects.filter(Q(player__owner=None) | Q(player__in=seeks.values("player")))
        rows = rated.values_list("leaderboard", "player", "mu")
        self._skills = {(game, player): mu for game, player, mu in rows}

    def tables(self) -> Iterator[PairedPlayers]:
        """Each has a remote player or a person, and no player is at two of them."""
        free: dict[str, dict[int, tuple[Seeker, Seek]]] = defaultdict(dict)
        busy: dict[str, set[str]] = defaultdict(set)
        waiting = []
        for seek in filter(_can_play, self._seeks):
            kind = json.dumps([seek.game, seek.seats, seek.move_seconds, seek.complete_options])
            if self._is_free(seek):
                free[kind][seek.player_id] = self._seeker(seek.player, seek.game, seek), seek
                waiting += [] if seek.player.is_hosted else [(kind, seek)]
            elif not (seek.player.is_hosted or seek.once):
                busy[kind].add(rival_of(seek.player))
        for kind, seek in waiting[:SEEKS_A_RUN]:
            pool = free[kind]
            if seek.player_id in pool and (table := self._table_for(seek, pool, busy[kind])):
                yield table
                for seated in table.seeks:
                    self._counts.by_account[seated.player.owner_id] += 1
                    for player in self._no_longer_free(seated.player):
                        for each in free.values():
                            each.pop(player, None)

    def _no_longer_free(self, seated: Player) -> list[int]:
        if self._account_has_room(seated):
            return [seated.pk]
        return [seek.player_id for seek in self._seeks if seek.player.owner_id == seated.owner_id]

    def _table_for(
        self, seek: Seek, pool: dict[int, tuple[Seeker, Seek]], busy: set[str]
    ) -> PairedPlayers | None:
        house = {bot.pk: bot for bot in self._house_bots() if bots.plays(bot, seek.rules)}
        chosen = choose_table(
            pool[seek.player_id][0],
            seek.seats,
            [seeker for seeker, _ in pool.values()],
            busy,
            [self._seeker(bot, seek.game) for bot in house.values()],
            self._rng,
        )
        if chosen is None:
            return None
        players = [house.get(each.player) or pool[each.player][1].player for each in chosen]
        seeks = [pool[each.player][1] for each in chosen if each.player in pool]
        return PairedPlayers(players, seeks)

    def _is_free(self, seek: Seek) -> bool:
        """A bot must have polled since its last match ended, so a dead one loses no more."""
        player, ended = seek.player, seek.last_ended_at
        is_back = player.is_hosted or not ended or (player.polled_at or ended) > ended
        has_room = self._counts.by_player[player.pk] < player.max_matches
        has_room = has_room and self._account_has_room(player)
        return is_back and has_room and self._running[seek.pk] < seek.at_once

    def _account_has_room(self, player: Player) -> bool:
        held = {"OPEN_MATCHES": self._counts.by_account, "BOT_MATCHES": self._counts.left_to_bots}
        return all(held[name][player.owner_id] < settings.LIMITS[name] for name in held)

    def _seeker(self, player: Player, game: str, seek: Seek | None = None) -> Seeker:
        seeker = Seeker(player.pk, rival_of(player), self._skills.get((game, player.pk), MODEL.mu))
        if seek is None:
            return seeker
        waited = (self._now - seek.waiting_since).total_seconds()
        return seeker._replace(waited=waited, recent_rivals=seek.recent_rivals, is_person=seek.once)


def _online_seeks() -> QuerySet[Seek]:
    online = Q(once=True) | Q(player__in=Player.objects.filter(online_now()))
    return Seek.objects.unexpired().filter(online, at_once__gt=0, player__owner__is_active=True)


def _can_play(seek: Seek) -> bool:
    """False if its game has gone, or its bot has been replaced by one that cannot play that."""
    if seek.player.takes_uploads and seek.game not in (getattr(seek, "games_played", None) or ()):
        return False
    with suppress(Refusal):
        bots.check_playable(seek.player)
        return seek.has_rules
    return False


class MatchCounts(NamedTuple):
    """The unfinished matches that count against the limits."""

    by_player: Counter[int]
    """Without other accounts' challenges, or anyone could keep a bot from its seeks."""
    by_account: Counter[int | None]
    """Those that it has created or sought."""
    left_to_bots: Counter[int | None]
    """Those of an account's sought matches in which a seat has forfeited."""

    @classmethod
    def now(cls) -> "MatchCounts":
        seats = Match.objects.unfinished().values_list(
            *("pk", "creator", "tournament_id", "is_challenge", "forfeits"),
            *("seats__player", "seats__player__owner"),
        )
        players, accounts, left = set(), set(), set()
        for match, creator, tournament, is_challenge, forfeits, player, owner in seats:
            if not is_challenge or creator == owner:
                players.add((match, player))
            if not tournament:
                accounts.add((match, creator or owner))
            if forfeits and not (tournament or creator):
                left.add((match, owner))
        return cls(*(Counter(key for _match, key in pairs) for pairs in (players, accounts, left)))


@transaction.atomic
def _note_endings() -> None:
    ended = SeekMatch.objects.filter(match__ended_at__isnull=False).order_by("match__ended_at")
    if not (rows := list(ended.values_list("pk", "seek", "match__ended_at"))):
        return
    latest = {seek: ended_at for _, seek, ended_at in rows if ended_at}
    seeks = [
        Seek(pk=pk, last_ended_at=latest[pk], waiting_since=latest[pk])
        for pk in lock_rows(Seek.objects.filter(pk__in=latest))
    ]
    update_rows(seeks, ["last_ended_at", "waiting_since"])
    SeekMatch.objects.filter(pk__in=[pk for pk, _, _ in rows]).delete()


@transaction.atomic
def _start(table: PairedPlayers) -> None:
    """Start the match, unless one of its seeks was deleted or paired meanwhile."""
    stored = Seek.objects.filter(pk__in=[seek.pk for seek in table.seeks]).order_by("pk")
    current = stored.select_for_update().values_list("pk", "waiting_since")
    if set(current) != {(seek.pk, seek.waiting_since) for seek in table.seeks}:
        return
    match = _new_match(table)
    for seek in table.seeks:
        rivals = [rival_of(player) for player in table.players if player != seek.player]
        seek.recent_rivals = [*rivals, *seek.recent_rivals][: len(REPEAT_SECONDS)]
        seek.waiting_since = timezone.now()
    update_rows(table.seeks, ["recent_rivals", "waiting_since"])
    if any(seek.once for seek in table.seeks):
        stored.filter(once=True).update(at_once=0)
    insert_rows([SeekMatch(seek=seek, match=match) for seek in table.seeks])
    store.open_matches([match])


def _new_match(table: PairedPlayers) -> Match:
    seek = table.seeks[0]
    match = Match(
        game=seek.game,
        game_version=seek.game_version,
        options=seek.complete_options,
        move_seconds=seek.move_seconds,
        seed=new_seed(),
    )
    match.players = list(table.players)
    is_standard = match.options == clean_options(seek.rules.options, {})
    are_distinct = len(set(table.players)) == len(table.players)
    match.rated = is_standard and are_distinct and _count_meetings(seek.game, table.players)
    return match


def _count_meetings(game: str, players: Sequence[Player]) -> bool:
    """Count a rated match, unless one of its players has met a rival too often today."""
    today = {"day": timezone.localdate(), "game": game}
    pairs = [(own.pk, rival_of(other)) for own, other in permutations(players, 2) if own.owner_id]
    stored = RatedMeetings.objects.filter(
        player__in=players, rival__in=map(rival_of, players), **today
    )
    known = {(row.player_id, row.rival): row for row in stored}
    rows = [known.get((p, r)) or RatedMeetings(player_id=p, rival=r, **today) for p, r in pairs]
    if any(row.count >= RATED_MEETINGS_A_DAY for row in rows):
        return False
    for row in rows:
        row.count += 1
    update_rows([row for row in rows if row.pk], ["count"])
    insert_rows([row for row in rows if not row.pk])
    return True
