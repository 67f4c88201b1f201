"""The part of a form that chooses a game and its options."""

from typing import Any

from django import forms

from games.engine.game import AnyGame
from games.pages.forms import option_field
from games.rules import GAMES, game_choices
from players.pages.common import Form


class OptionsForm(Form):
    def __init__(self, game: AnyGame, data: Any, initial: dict[str, Any]) -> None:
        super().__init__(data, prefix=game.name, initial=initial)
        self.fields.update({option.name: option_field(option) for option in game.options})


class GameForm(Form):
    """It has an `OptionsForm` for each game, and the page shows that of the chosen one."""

    game = forms.ChoiceField(choices=game_choices)

    def __init__(self, data: Any = None, initial: dict[str, Any] | None = None) -> None:
        super().__init__(data, initial=initial)
        saved = {self.initial.get("game"): self.initial.get("options", {})}
        self.options = {
            name: OptionsForm(
                game, data if name == self.data.get("game") else None, saved.get(name, {})
            )
            for name, game in GAMES.items()
        }

    def chosen_options(self) -> dict[str, Any] | None:
        """None unless all of the form is valid."""
        if self.is_valid() and (options := self.options[self.cleaned_data["game"]]).is_valid():
            return options.cleaned_data
        return None
