"""Input fields that matches and tournaments share."""

from typing import Any

from games.api.schema import OptionsField
from games.rules import GAMES
from players.common.api.inputs import Choice, Input, Number, Text


class GameName(Choice):
    def __init__(self, **kwargs: Any) -> None:
        super().__init__(list(GAMES), **kwargs)


class MoveSeconds(Number):
    def __init__(self, **kwargs: Any) -> None:
        super().__init__(required=False, min_value=0.1, max_value=7 * 24 * 3600, **kwargs)


class Setup(Input):
    game = GameName()
    options = OptionsField(required=False)
    seed = Text(
        required=False,
        allow_null=True,
        max_length=200,
        trim_whitespace=False,
        help_text="Decides every deal. Without one the server makes a secret 256-bit seed.",
    )
