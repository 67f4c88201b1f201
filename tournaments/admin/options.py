"""The part of a form that chooses a game and its options."""

from typing import Any

from django import forms

from games.engine.game import AnyGame
from games.pages.forms import option_field
from games.rules import GAMES, game_choices
from games.services.matches import LEAST_MATCH_SECONDS, MOST_MATCH_SECONDS
from players.pages.common import Form


class OptionsForm(Form):
    def __init__(self, game: AnyGame, data: Any, initial: dict[str, Any]) -> None:
        super().__init__(data, prefix=game.name, initial=initial)
        self.fields.update({option.name: option_field(option) for option in game.options})


def match_seconds_field(initial: float | None = None) -> forms.FloatField:
    return forms.FloatField(
        required=False,
        initial=initial,
        min_value=LEAST_MATCH_SECONDS,
        max_value=MOST_MATCH_SECONDS,
        label="Seconds for a match",
        help_text="Each bot's time bank for one whole match. Leave it empty for no bank.",
    )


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

    def remember_initial(self) -> None:
        super().remember_initial()
        for form in self.options.values():
            form.remember_initial()

    def changes(self) -> dict[str, Any]:
        """With the options, if any of them has changed."""
        changed, options = super().changes(), self.options[self.cleaned_data["game"]]
        if "game" in changed:
            changed["options"] = options.cleaned_data
        elif options.has_changed():
            changed["options"] = self.initial["options"] | options.changes()
        return changed

    def chosen_options(self) -> dict[str, Any] | None:
        """None unless all of the form is valid."""
        if self.is_valid() and (options := self.options[self.cleaned_data["game"]]).is_valid():
            return options.cleaned_data
        return None
