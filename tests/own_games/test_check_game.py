"""`kortbord check-game` names each kind of mistake."""

import pytest
from click.testing import CliRunner

from games.cli.check_game import check_game
from games.engine import validation
from tests.own_games.sources import RAISES_ON_THREE, TAKE, WHIST, with_fields

HEAP, MOVES = "heap=list(range(7))", "for n in (1, 2, 3) if n <= len(state.heap)]"
VIEW = '{"heap": list(state.heap)}'
RANDOM = {"import kortbord": "import collections, pathlib, random, kortbord"}
MISTAKES = {
    "is to move, but has no legal move": {MOVES: MOVES.replace("<=", "<")},
    "did not end within 10,000 moves": {TAKE: "    del state.heap[: int(move[-1]) - 1]\n"},
    "The result differs on replay": RANDOM
    | {
        HEAP: f"{HEAP}, luck=random.random()",
        "    winner: int": "    luck: float = 0\n    winner: int",
    },
    "gave another state when it was replayed": RANDOM
    | {TAKE: TAKE + "    state.heap = [random.random() for _ in state.heap]\n"},
    "field heap is not JSON, as it has a value of type tuple": {HEAP: "heap=[(1, 2)] * 7"},
    "field heap is not JSON, as it has a key that is not a str": {HEAP: "heap=[{1: 2}] * 7"},
    "type Counter": RANDOM | {HEAP: "heap=[collections.Counter()] * 7"},
    "The view is not JSON, as it has nan": {VIEW: '{"odds": float("nan")}'},
    "A view shares a list or a dict with the state": {VIEW: '{"heap": state.heap}'},
    "What apply returned shares a list": {
        "heap else None": "heap else None\n    return {'left': state.heap}"
    },
    "A view contains the seed": {HEAP: "heap=[seed] * 7"},
    "The view's key seat is Kortbord's own": {VIEW: '{"seat": 7}'},
    "must not have the keys turn, seat": {
        "heap else None": "heap else None\n    return {'seat': 1}"
    },
    "to_move must be a seat from 0 to 1": {"1 - state.to_move": "1 + state.to_move"},
    "places must have an int for each seat": {"[[1, 2], [2, 1]]": "[[1], [2]]"},
    "with single spaces between its words": {'f"take {n}"': 'f"take  {n}"'},
    "raised KeyError in apply (game.py, line 22)": RAISES_ON_THREE,
    "raised TypeError in <lambda>": with_fields("draw=lambda view: 'Seat ' + view['seat']"),
    "strategy returned an illegal move": with_fields("strategy=lambda view, legal: 'take 3'"),
    "A legal move is not in the encoding's moves": with_fields(
        "encoding=kortbord.Encoding(moves=('take 1',), fields=(), observe=lambda *_: [])"
    ),
    "the order of a set": {
        'f"take {n}" for n in (1, 2, 3)': 'f"{w} 1" for w in set("qwertyuiopasdfg") for n in [1]'
    },
    "make it a package": RANDOM
    | with_fields("rules=pathlib.Path(__file__).with_name('rules.md').read_text()"),
}


def check(*arguments):
    return CliRunner().invoke(check_game, [*map(str, arguments), "--matches", "15"])


@pytest.mark.parametrize("words", MISTAKES)
def test_it_names_the_mistake(game_file, words):
    file = game_file(MISTAKES[words])
    file.with_name("rules.md").write_text("Take the last stone.")

    result = check(file)

    assert (result.exit_code, words in result.stderr) == (1, True), result.output


@pytest.mark.parametrize(
    ("leak", "whose"),
    [
        ('"next": sorted(state.hands[0 if seat else 1])[:1]', "The view of the seat to move"),
        ('"all": None if seat is not None else sum(state.hands, [])', "A spectator's view"),
    ],
)
def test_imagine_exposes_a_view_that_changes_with_hidden_cards(game_file, leak, whose):
    line = '"tricks": list(state.tricks),'

    result = check(game_file({line: f"{line} {leak}"}, source=WHIST.read_text()))

    assert f"{whose} changes when imagine guesses what is hidden" in result.stderr


def test_a_function_that_never_returns_is_named(game_file, monkeypatch):
    monkeypatch.setattr(validation, "SECONDS_FOR_A_MOVE", 0.5)
    loop = "    while True:\n        try: sum(range(99))\n        except Exception: pass\n"
    loop = f"    try:\n        while True: pass\n    except: pass\n{loop}"

    result = check(game_file({TAKE: loop}))

    assert "The game did not return from apply (game.py" in result.stderr


@pytest.mark.slow
def test_correct_games_pass_and_are_told_their_house_bots(game_file):
    nim, whist = check(game_file()), check(WHIST)

    assert nim.stdout.splitlines()[1:] == [
        "Its house bots are: random, greedy.",
        "It has no imagine, so its views were not checked for hidden information.",
    ]
    assert "OK: version 1 of whist passed 15 matches" in whist.stdout
