"""A match as a learner sees it: in observations, actions and scores."""

from numbers import Integral
from typing import Self

import numpy as np
from numpy.typing import NDArray

from games.bots.house.network import scaled
from games.engine.errors import BadGame, MalformedMove
from games.engine.game import Event
from games.engine.referee import Referee
from games.engine.scoring import score


class EncodedMatch:
    def __init__(self, referee: Referee) -> None:
        self.referee, self.encoding = referee, referee.game.require_encoding()
        self._history: list[Event] = []
        self._raise_game_error()

    def __reduce__(self) -> tuple[type[Self], tuple[Referee]]:
        return type(self), (self.referee,)

    def numbers(self, seat: int) -> bytes:
        """A seat's observation before scaling. It uses only the view and the public events."""
        self._raise_game_error()
        referee, history = self.referee, self._history
        if self.encoding.reads_history:
            history += map(referee.event, range(len(history), referee.turn))
        return bytes(self.encoding.observe(referee.view(seat), history))

    def observation(self, seat: int) -> NDArray[np.float32]:
        return scaled(self.encoding, self.numbers(seat))

    def legal_actions(self) -> list[int]:
        return [*map(self.encoding.actions.__getitem__, self.referee.legal_moves())]

    def mask(self, seat: int) -> NDArray[np.int8]:
        """1 for each action that the seat may take now."""
        mask = np.zeros(len(self.encoding.moves), np.int8)
        if seat == self.referee.to_move:
            mask[self.legal_actions()] = 1
        return mask

    def move_for(self, action: object) -> str:
        """Validate an action from the caller, and return its move."""
        if isinstance(action, np.ndarray) and action.size == 1:
            action = action.item()
        moves = self.encoding.moves
        if not isinstance(action, Integral) or not 0 <= int(action) < len(moves):
            raise MalformedMove(
                f"An action is a whole number from 0 to {len(moves) - 1}, not {action!r}."
            )
        return moves[int(action)]

    def play(self, action: int) -> None:
        self.referee.play(self.encoding.moves[action])
        self._raise_game_error()

    def scores(self) -> list[float]:
        """By seat, the share of its opponents that it beat. The match must be over."""
        result = self.referee.result()
        assert result is not None
        return [float(score(result["places"], seat)) for seat in range(self.referee.seats)]

    def rewards(self) -> list[float]:
        """The scores, scaled to the range -1 to 1 so that they sum to zero."""
        return [2 * each - 1 for each in self.scores()]

    def _raise_game_error(self) -> None:
        """A learner must not take a stopped match for a tie."""
        if error := self.referee.game_error:
            raise BadGame(str(error))
