"""A series: a few challenges between an account's own bot and another, as a small tournament."""

from django.db import transaction

from games.engine.shuffle import new_seed
from games.models.game import rules_of
from games.services import bots, challenges
from players.common.refusals import Invalid, LimitReached
from players.common.statements import lock_rows
from players.models import Account, Player
from players.services.players import check_owner
from tournaments.models import Entry, Tournament
from tournaments.services import organising

MATCHES = 10
MOST_AT_ONCE = 3


def start(by: Account, own: Player, opponent: Player, game: str) -> Tournament:
    rules = rules_of(game)
    check_owner(by, own)
    if own == opponent:
        raise Invalid({"bot": ["A bot cannot play a series against itself."]})
    for player in (own, opponent):
        challenges.check_may_seat(by, player, rules)
        if not player.is_online:
            raise Invalid({"bot": [f"{player} is offline."]})
    seats = rules.seats[0]
    if seats > 2 and not opponent.is_hosted and opponent.owner != by:
        raise Invalid({"game": [f"{opponent} is a remote bot, so it cannot take several seats."]})
    series = Tournament(
        name=f"{own} against {opponent}",
        organiser=by,
        is_series=True,
        game=game,
        options={},
        format="round_robin" if seats == 2 else "balanced",
        seats=seats,
        rotations=max(1, MATCHES // seats // (1 + seats % 2)),
        seed=new_seed(),
    )
    organising.set_up_game(series)
    bots.check_they_play(series, (own, opponent), field="game")
    with transaction.atomic():
        lock_rows(Account.objects.filter(pk=by.pk))
        if by.tournaments.filter(is_series=True, ended_at=None).count() >= MOST_AT_ONCE:
            raise LimitReached(f"An account may run {MOST_AT_ONCE} series at once.")
        entries = (
            Entry(tournament=series, player=each, version=each.version) for each in (own, opponent)
        )
        organising.store_and_start(series, by, entries)
    return series
