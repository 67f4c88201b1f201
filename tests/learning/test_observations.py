"""What a seat observes, and the table of actions."""

import hashlib
import re
from random import Random

import numpy as np
import pytest

import kortbord
from games.engine.encoding import VERSION
from games.engine.options import NumberOption
from games.engine.referee import Referee
from games.learning.encoded_match import EncodedMatch
from games.rules import GAMES
from tests.rules.contract import positions, rearranged, variants
from tests.support.server import ROOT
from tests.toy_game import TOY

TABLES = [
    pytest.param(game, seats, variant, id="-".join(map(str, (name, seats, *variant.values()))))
    for name, game in GAMES.items()
    for seats in game.seats
    for variant in variants(game)
]
DIGESTS = {
    (1, "lama"): "31e04d21f67615dc",
    (1, "idiot"): "3472213ab5441821",
}
"""Trained models rest on these, so add a version and never change one."""


@pytest.mark.parametrize(("game", "seats", "variant"), TABLES)
def test_rearranging_hidden_cards_changes_no_observation(game, seats, variant):
    rng, differed = Random(seats), False
    table = EncodedMatch(Referee.start(game, seats, variant, "hidden"))
    for match in positions(table.referee, rng):
        if match.to_move is None or rng.random() < 0.15:
            for seat in {match.to_move or 0, rng.randrange(seats)}:
                other = EncodedMatch(rearranged(match, seat, rng))
                differed |= other.referee.state.hands != match.state.hands
                assert np.array_equal(other.observation(seat), table.observation(seat))
                assert np.array_equal(other.mask(seat), table.mask(seat))
    assert differed


@pytest.mark.parametrize(("game", "seats", "variant"), TABLES)
def test_every_position_can_be_encoded_even_at_the_highest_limits(game, seats, variant):
    limits = {each.name: each.most for each in game.options if isinstance(each, NumberOption)}
    table, rng = EncodedMatch(Referee.start(game, seats, variant | limits, "limits")), Random(seats)
    for match in positions(table.referee, rng):
        actions = table.legal_actions()
        assert len({action < game.encoding.learnt for action in actions}) <= 1
        assert len(table.numbers(rng.randrange(seats))) == len(game.encoding.limits)
        assert [game.encoding.moves[action] for action in actions] == match.legal_moves()


@pytest.mark.parametrize("game", GAMES.values(), ids=GAMES)
def test_a_version_of_the_layout_never_changes(game):
    digest = hashlib.sha256(" ".join(kortbord.moves(game.name)).encode())
    for seats, variant in zip((2, 3, 4, game.seats[-1]), variants(game)[:4], strict=True):
        table = EncodedMatch(Referee.start(game, seats, variant, "layout"))
        for match in positions(table.referee, Random(0)):
            digest.update(table.observation(match.to_move or 0).astype("<f4").tobytes())
    assert digest.hexdigest()[:16] == DIGESTS[VERSION, game.name]


@pytest.mark.parametrize("game", GAMES.values(), ids=GAMES)
def test_the_manual_lists_every_field_in_order(game):
    manual = (ROOT / "docs/reference/observations.md").read_text()
    section = manual.split(f"## {game.title}\n")[1].split("\n## ")[0]
    listed = re.findall(r"^\| (\d+) \| `(.+?)` \| (\d+) \| (\d+) \|", section, re.MULTILINE)
    fields, start = [], 0
    for name, size, most in game.encoding.fields:
        if not re.match("rival [2-9]", name):
            fields.append((str(start), name, str(size), str(most)))
        start += size
    assert listed == fields
    assert f"{start} numbers and {len(game.encoding.moves)} actions" in section


def test_in_lama_a_draw_shows_what_a_rival_lacks():
    match = kortbord.new_match("lama", seed="example")
    match.play("draw")
    view, fields = match.view(1), GAMES["lama"].encoding.fields
    names = np.repeat([field.name for field in fields], [field.size for field in fields])

    lacks = kortbord.encode(view, match.history)[names == "rival 1 lacks"]

    assert lacks.tolist() == [1, 1, 0, 0, 0, 0, 0]
    assert not kortbord.encode(view, [])[names == "rival 1 lacks"].any()


@pytest.mark.parametrize(
    ("changes", "history", "cause"),
    [
        ({"seat": None}, [], "spectator"),
        ({"hand": ["joker"]}, [], "No position of LAMA"),
        ({}, [{"move": "play 1"}] * 3 + [{"seat": 9, "move": "draw"}], "No position of LAMA"),
        ({}, None, "No position of LAMA"),
    ],
)
def test_what_cannot_be_encoded_is_explained(changes, history, cause):
    with pytest.raises(kortbord.BadView, match=cause):
        kortbord.encode(kortbord.new_match("lama").view(0) | changes, history)


def test_another_version_and_a_game_without_an_encoding_are_refused(monkeypatch):
    with pytest.raises(ValueError, match="version 1 of the layout, not 2"):
        kortbord.encode(kortbord.new_match("lama").view(0), [], version=2)
    monkeypatch.setitem(GAMES, TOY.name, TOY)
    for call in (kortbord.moves, kortbord.env):
        with pytest.raises(kortbord.UnknownGame, match="Toy has no encoding"):
            call(TOY.name)
