"""The opinion of `learned` on a finished match. The browser's tests show it."""

from dataclasses import replace
from random import Random

import pytest

import kortbord
from games.bots.house.network import Network
from games.engine.record import history_of
from games.engine.referee import Referee
from games.engine.replay import History
from games.learning import review as reviewing
from games.learning.encoded_match import EncodedMatch
from games.learning.review import QUESTIONED_MOVES_PER_SEAT, review
from games.models import Match, StoredReview
from games.rules import GAMES
from players.models import Account
from tests.pages.reading import read
from tests.support.api import ok
from tests.support.work import work
from tests.toy_game import TOY

every_game = pytest.mark.parametrize("game", GAMES)


def played(game, *bots, **options):
    return history_of(kortbord.arena(game, bots, 1, "reviewed", options).records[0], GAMES[game])


def fetch(client, match):
    """The server's answer, once a worker has done what the first request asked for."""
    client.get(path := f"/matches/{match['id']}/review/")
    work()
    return client.get(path)


def is_shown(client, match):
    """Whether the page has room for a review, which must be when one can be fetched."""
    has_room = "review" in read(client, f"/matches/{match['id']}/").values_of("id")
    assert fetch(client, match).status_code == (200 if has_room else 404)
    return has_room


@pytest.fixture
def asked(monkeypatch):
    """The arguments of each judgement that a network makes."""
    calls, evaluate = [], Network.evaluate

    def noting(network, view, legal_moves, history):
        calls.append((view, legal_moves, list(history)))
        return evaluate(network, view, legal_moves, history)

    monkeypatch.setattr(Network, "evaluate", noting)
    return calls


@every_game
def test_it_doubts_only_moves_that_learned_would_not_have_made(game):
    history = played(game, "learned", "random")
    events, choose = list(history.events()), kortbord.bot("learned")

    own, rival = review(history)["seats"]

    assert own["doubts"] == []
    assert 0 < len(rival["doubts"]) <= QUESTIONED_MOVES_PER_SEAT
    for doubt in rival["doubts"]:
        turn, then = doubt["turn"], history.until(doubt["turn"]).replay()
        preferred = choose(then.view(1), then.legal_moves(), Random(0), events[:turn])
        assert history.moves[turn] != preferred == doubt["preferred"]


@every_game
def test_each_turn_is_judged_by_what_its_seat_could_see(game, asked):
    history = played(game, "careful", "greedy", "greedy")

    seats = review(history)["seats"]

    referee, events = history.start(), list(history.events())
    for turn, question in zip(range(len(events)), asked, strict=True):
        assert question == (referee.view(referee.to_move), referee.legal_moves(), events[:turn])
        referee.play(history.moves[turn])
    for seat, score in enumerate(EncodedMatch(referee).scores()):
        *own, last = seats[seat]["prospects"]
        assert {events[turn]["seat"] for turn, _ in own} == {seat}
        assert all(0 <= prospects <= 1 for _, prospects in own)
        assert last == (len(events), score)


def test_forced_moves_are_not_doubted_and_a_seat_that_left_is_not_judged():
    referee = Referee.start(GAMES["lama"], 3, {"target_score": 200}, "forfeit")
    for _ in range(9):
        referee.play("quit")
    referee.forfeit(2)
    while referee.to_move is not None:
        referee.force()
        referee.play_forfeited_seats()

    seats = review(History.of(referee))["seats"]

    doubted = [doubt["turn"] for seat in seats for doubt in seat["doubts"]]
    assert doubted
    assert max(doubted) < 9
    assert [mark for mark in seats[2]["prospects"] if mark[0] >= 9] == [(referee.turn, 0)]


def test_a_record_that_spells_its_moves_another_way_gets_the_same_review():
    history = played("lama", "random", "greedy")
    assert review(replace(history, moves=[m.upper() for m in history.moves])) == review(history)


def test_of_a_long_match_only_the_end_is_judged(asked):
    history = played("lama", *["careful"] * 6, target_score=200)
    assert len(history.moves) > reviewing.MOST_TURNS

    judged = review(history)

    assert len(asked) == reviewing.MOST_TURNS == len(history.moves) - judged["first"]


def test_a_server_starts_a_long_review_from_a_checkpoint(owner, client, monkeypatch):
    match = owner.new_match(*["greedy"] * 4, seed="long", options={"target_score": 200})
    work()
    monkeypatch.setattr(reviewing, "MOST_TURNS", 50)
    whole = review(Match.objects.get().history())
    assert whole["first"] > 400
    ok(fetch(client, match))  # The first review makes the checkpoints.
    StoredReview.objects.all().delete()
    moves, play = [], Referee.play
    monkeypatch.setattr(Referee, "play", lambda self, move: moves.append(move) or play(self, move))

    served = ok(fetch(client, match))

    assert 50 <= len(moves) <= 150
    for theirs, ours in zip(served["seats"], whole["seats"], strict=True):
        assert [*map(tuple, theirs["prospects"])] == ours["prospects"]


def test_there_is_none_until_a_match_is_finished_and_unsealed(owner, admin, client):
    live = owner.new_match("north", "south", seed="shared")
    sealed = owner.new_match("greedy", "greedy", seed="shared", options={"round_limit": 1})
    waiting = owner.new_match("north", None)
    work()
    assert owner.match(sealed)["status"] == "finished"

    for account in (None, *Account.objects.all()):
        if account:
            client.force_login(account)
        assert not any(is_shown(client, match) for match in (live, sealed, waiting))

    ok(owner.post(f"matches/{live['id']}/cancel/"))
    assert (is_shown(client, live), is_shown(client, sealed)) == (False, True)


@every_game
def test_a_match_that_was_resigned_before_a_move_has_one(owner, client, game):
    match = owner.new_match("north", "south", game=game)
    ok(owner.north.post(f"matches/{match['id']}/resign/"))
    seats = ok(fetch(client, match))["seats"]
    assert seats == [{"prospects": [[0, score]], "doubts": []} for score in (0, 1)]


def test_a_game_without_a_network_has_none(owner, client, monkeypatch):
    monkeypatch.setitem(GAMES, TOY.name, TOY)
    match = owner.new_match("random", "greedy", game=TOY.name)
    work()
    assert (owner.match(match)["status"], is_shown(client, match)) == ("finished", False)
