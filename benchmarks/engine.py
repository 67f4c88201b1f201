"""The pure engine's speed beside OpenSpiel's `crazy_eights`: `python -m benchmarks.engine`.

Four seats play uniformly at random. Only a player's decision counts as a move, but the time
includes everything: starting a match, dealing, and OpenSpiel's chance nodes, one for each card
dealt or drawn.

How Python drives those chance nodes decides much of OpenSpiel's speed, so it runs twice: in the
quickest loop found for it, and in the usual one, which samples `chance_outcomes()`.
"""

import time
from collections.abc import Callable
from functools import partial
from random import Random
from statistics import median

import pyspiel

from games.engine.game import AnyGame
from games.engine.options import Options, clean_options
from games.engine.referee import Referee
from games.rules.idiot import IDIOT
from games.rules.lama import LAMA

SEATS = 4
ROUNDS = 101
SLICE_SECONDS = 0.03
"""Short, so that the sides of one ratio meet the same load from the rest of the machine."""

TABLES: dict[str, tuple[AnyGame, Options]] = {
    "LAMA classic": (LAMA, {}),
    "LAMA party": (LAMA, {"edition": "party"}),
    "Idiot": (IDIOT, {}),
}
CRAZY_EIGHTS = pyspiel.load_game("crazy_eights", {"players": SEATS})
CHANCE, TERMINAL = int(pyspiel.PlayerId.CHANCE), int(pyspiel.PlayerId.TERMINAL)
HEADER = """\
| game | views | moves a CPU-second | OpenSpiel, quickest | ratio | OpenSpiel, usual | ratio |
| --- | --- | --: | --: | --: | --: | --: |"""

Side = Callable[[Random], int]
"""Plays one match and says how many moves it had."""


def refereed(game: AnyGame, options: Options, rng: Random) -> int:
    """As real play goes: a view for every move, and every move checked and logged."""
    random = rng.random
    referee = Referee.start(game, SEATS, options, rng.randbytes(32).hex())
    while (seat := referee.to_move) is not None:
        referee.view(seat)
        legal = referee.legal_moves()
        referee.play(legal[int(random() * len(legal))])
    return referee.turn


def bare(game: AnyGame, options: Options, rng: Random) -> int:
    """As `search` drives the rules: no referee."""
    random, legal_moves, apply = rng.random, game.legal_moves, game.apply
    state = game.start(SEATS, clean_options(game.options, options), rng.randbytes(32).hex())
    moves = 0
    while state.to_move is not None:
        moves += 1
        legal = legal_moves(state)
        apply(state, legal[int(random() * len(legal))])
    return moves


def quickest_open_spiel(observe: bool, rng: Random) -> int:
    """Chance nodes take from a deck shuffled once, so that OpenSpiel need not list its cards."""
    random, state = rng.random, CRAZY_EIGHTS.new_initial_state()
    player_now, legal_actions = state.current_player, state.legal_actions
    observation, apply = state.observation_tensor, state.apply_action
    deck = sorted(range(52), key=lambda _card: random())
    apply(rng.choice(legal_actions()))  # who deals
    moves = 0
    while (player := player_now()) != TERMINAL:
        if player != CHANCE:
            moves += 1
            if observe:
                observation(player)
        elif deck:  # An eight turned up to start the pile goes back, and is drawn after these.
            apply(deck.pop())
            continue
        legal = legal_actions()
        apply(legal[int(random() * len(legal))])
    return moves


def usual_open_spiel(observe: bool, rng: Random) -> int:
    state, moves = CRAZY_EIGHTS.new_initial_state(), 0
    while not state.is_terminal():
        if state.is_chance_node():
            outcomes, odds = zip(*state.chance_outcomes(), strict=True)
            state.apply_action(rng.choices(outcomes, odds)[0])
        else:
            moves += 1
            if observe:
                state.observation_tensor()
            state.apply_action(rng.choice(state.legal_actions()))
    return moves


def rate(side: Side, rng: Random) -> float:
    """Moves a CPU-second, over one slice of whole matches."""
    moves, started = 0, time.process_time()
    while (seconds := time.process_time() - started) < SLICE_SECONDS:
        moves += side(rng) + side(rng) + side(rng)  # Reading this clock is a system call.
    return moves / seconds


def measure(*, views: bool) -> list[str]:
    """A row for each game. A ratio is the median of the ratios within each round of slices."""
    peers: dict[str, Side] = {
        "quickest": partial(quickest_open_spiel, views),
        "usual": partial(usual_open_spiel, views),
    }
    ours = {name: partial(refereed if views else bare, *table) for name, table in TABLES.items()}
    sides: dict[str, Side] = {**peers, **ours}
    rng = Random(0)
    rounds = [{name: rate(side, rng) for name, side in sides.items()} for _ in range(ROUNDS)]

    def speed(name: str) -> str:
        return f"{median(rates[name] for rates in rounds) / 1000:,.0f}k"

    def beside(name: str, peer: str) -> str:
        return f"{speed(peer)} | {median(rates[name] / rates[peer] for rates in rounds):.2f}"

    return [
        f"| {name} | {'yes' if views else 'no'} | {speed(name)} "
        f"| {beside(name, 'quickest')} | {beside(name, 'usual')} |"
        for name in ours
    ]


def main() -> None:
    print(HEADER)
    for views in (True, False):
        print(*measure(views=views), sep="\n", flush=True)


if __name__ == "__main__":
    main()
