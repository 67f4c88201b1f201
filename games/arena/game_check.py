"""Looking for mistakes in a game, by playing seeded matches of it."""

import json
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import cycle, islice
from random import Random
from typing import Any

from games.bots.house.network import Network
from games.engine import validation
from games.engine.game import AnyGame, View
from games.engine.options import ChoiceOption, FlagOption, Option, Options
from games.engine.referee import Referee
from games.engine.replay import History
from games.engine.shuffle import seed_hash
from games.engine.snapshot import resume, snapshot
from games.engine.validation import ContractViolation, StoppedState, require
from games.engine.watchdog import time_limit

Policy = Callable[[list[str], Random], str]

POLICIES: tuple[Policy, ...] = (
    lambda legal, rng: rng.choice(legal),
    lambda legal, rng: legal[0] if rng.random() < 0.8 else rng.choice(legal),
    lambda legal, rng: rng.choice(legal),
    lambda legal, _rng: legal[0],
    lambda legal, _rng: legal[-1],
)
"""Bots that always choose alike find the endless matches that random ones leave by chance."""
EVERY_TURN_UNTIL, LATER_EVERY = 300, 50
"""In a long match, only some of the later positions get the slower checks."""


@dataclass
class CheckedMatch:
    referee: Referee
    problems: dict[str, int] = field(default_factory=dict)
    """Each mistake, with the first turn at which it showed."""

    def play(self, policy: Policy, rng: Random) -> "CheckedMatch":
        referee = self.referee
        while referee.to_move is not None:
            move = policy(legal := referee.legal_moves(), rng)
            is_checked = referee.turn < EVERY_TURN_UNTIL or referee.turn % LATER_EVERY == 0
            stored = resume(History.of(referee), snapshot(referee)) if is_checked else None
            if is_checked:
                self._run(_check_secrecy, _check_drawing, _check_bot_support, _check_imagine)
            # A replay requires a forced move to be the first, so it tests the moves' order.
            if move == legal[0] and not referee.strikes[referee.to_move]:
                referee.force()
            else:
                referee.play(move)
            if stored and not referee.game_error:
                self._run(partial(_check_stored, stored))
        if referee.game_error:
            self.problems[str(referee.game_error)] = referee.turn
        else:
            self._run(_check_secrecy, _check_drawing, _check_replay)
        return self

    def _run(self, *checks: Callable[[Referee], None]) -> None:
        for check in checks:
            try:
                check(self.referee)
            except Exception as error:
                self.problems.setdefault(str(StoppedState.after(error)), self.referee.turn)


def check_matches(
    game: AnyGame, count: int, seed: str, fixed: Mapping[str, object]
) -> Iterator[CheckedMatch]:
    """Play at each table size in turn. After some with the default options, the options vary."""
    if not game.validate:
        game = replace(game, validate=True)
    for number, seats in enumerate(islice(cycle(game.seats), count)):
        rng, lap = Random(f"{seed}:{number}"), number // len(game.seats)
        varied: Options = {option.name: _some_value(option, rng) for option in game.options}
        options = (varied if lap >= len(POLICIES) else {}) | dict(fixed)
        referee = Referee.start(game, seats, options, seed_hash(f"{seed}:{number}")[:16])
        yield CheckedMatch(referee).play(POLICIES[lap % len(POLICIES)], rng)


def _some_value(option: Option, rng: Random) -> object:
    if isinstance(option, FlagOption):
        return rng.random() < 0.5
    if isinstance(option, ChoiceOption):
        return rng.choice([option.default, rng.choice(option.choices)])
    return rng.choice([option.least, option.default, option.default, option.most])


def _views(referee: Referee) -> Iterator[View]:
    return map(referee.view, (None, *range(referee.seats)))


def _check_secrecy(referee: Referee) -> None:
    """Nothing that is given out leads back to the state or to the seed."""
    kept = _containers(list(referee.state_fields().values()))
    given: dict[str, Any] = {"A view": list(_views(referee))}
    if referee.turn > referee.first_event:
        given["What apply returned"] = referee.event(referee.turn - 1)
    for what, value in given.items():
        require(
            referee.seed not in json.dumps(value),
            f"{what} contains the seed, from which a bot could work out all that is hidden.",
        )
        require(
            kept.isdisjoint(_containers(value)),
            f"{what} shares a list or a dict with the state. Copy it, as in list(state.pile).",
        )


def _containers(value: Any) -> set[int]:
    """The identities of all the lists and dicts inside a value."""
    inside = value.values() if isinstance(value, dict) else value
    nested = [item for item in inside if isinstance(item, list | dict)]
    return set(map(id, nested)).union(*map(_containers, nested))


def _check_stored(stored: Referee, played: Referee) -> None:
    """A server stores the state's fields after each move, and plays on from those."""
    if played.moves[-1] in stored.legal_moves():
        stored.play(played.moves[-1])
    require(
        stored.state_fields() == played.state_fields(),
        "The same move gave another state when it was replayed. Take all chance from the seed, "
        "keep all that changes in the state's fields, and change it only in apply.",
    )


def _check_replay(referee: Referee) -> None:
    history = History.of(referee)
    again = history.start()
    for move in history.moves:
        if move in again.legal_moves():
            again.play(move)
    require(
        (again.state_fields(), again.result()) == (referee.state_fields(), referee.result()),
        "The result differs on replay. Take all chance from the seed, as kortbord.shuffled does.",
    )


def _check_drawing(referee: Referee) -> None:
    if draw := referee.game.draw:
        with time_limit(validation.SECONDS_FOR_A_MOVE):
            require(all(type(draw(v)) is str for v in _views(referee)), "draw must return a str.")


def _check_bot_support(referee: Referee) -> None:
    game, view, legal = referee.game, referee.view(referee.to_move), referee.legal_moves()
    with time_limit(validation.SECONDS_FOR_A_MOVE):
        require(game.strategy(view, legal.copy()) in legal, "strategy returned an illegal move.")
        if not (encoding := game.encoding):
            return
        require(set(legal) <= set(encoding.moves), "A legal move is not in the encoding's moves.")
        history = [*map(referee.event, range(referee.turn if encoding.reads_history else 0))]
        numbers = encoding.observe(view, history)
        require(
            len(numbers) == len(encoding.limits) and all(0 <= n <= 255 for n in numbers),
            f"observe must return {len(encoding.limits)} ints from 0 to 255, as its fields say.",
        )
    if game.weights and referee.turn == 0:
        network = Network.load(encoding, game.weights)
        shape = (len(network.layers[0][0]), len(network.layers[-1][1]) - 1)
        require(shape == (len(numbers), encoding.learnt), "The weights are for another encoding.")


def _check_imagine(referee: Referee) -> None:
    """A state in which only hidden things differ must look the same, also to a spectator."""
    game, seat = referee.game, referee.to_move
    if not game.imagine:
        return
    with time_limit(validation.SECONDS_FOR_A_MOVE):
        view = referee.view(seat)
        imagined = replace(referee, state=game.imagine(view, Random(referee.turn)))
        validation.validate_result(game, imagined.state, referee.seats)
        for whose, viewer in (("The view of the seat to move", seat), ("A spectator's view", None)):
            real, other = referee.view(viewer), imagined.view(viewer)
            if differing := [name for name in real if real[name] != other.get(name)]:
                raise ContractViolation(
                    f"{whose} changes when imagine guesses what is hidden. Either its field "
                    f"{differing[0]} reveals something hidden, or imagine does not keep that field."
                )
        require(imagined.legal_moves() == referee.legal_moves(), "imagine changes the legal moves.")
