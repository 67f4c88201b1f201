"""Input fields that matches and tournaments share."""

from typing import Any

from games.api.schema import OptionsField
from games.rules import GAMES
from games.services.matches import LEAST_MATCH_SECONDS, MOST_MATCH_SECONDS
from players.common.api.inputs import Choice, Input, Number, Text


class GameName(Choice):
    def __init__(self, **kwargs: Any) -> None:
        super().__init__(list(GAMES), **kwargs)


class MoveSeconds(Number):
    def __init__(self, **kwargs: Any) -> None:
        super().__init__(required=False, min_value=0.1, max_value=7 * 24 * 3600, **kwargs)


class MatchSeconds(Number):
    def __init__(self) -> None:
        super().__init__(
            required=False,
            allow_null=True,
            min_value=LEAST_MATCH_SECONDS,
            max_value=MOST_MATCH_SECONDS,
            help_text="Each hosted seat's time bank for one match. Null means no bank.",
        )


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
