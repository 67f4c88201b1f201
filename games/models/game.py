"""What matches and tournaments store about their game."""

from django.db import models

from games.engine.errors import UnknownGame
from games.engine.game import AnyGame
from games.engine.options import Options
from games.rules import GAMES, game_choices, get_game
from players.common.refusals import Refusal


class GameMissing(Refusal):
    """This needs the rules of a game that has been removed, or has another version now."""

    status, code = 409, "game_missing"


def rules_of(game: str, version: int | None = None) -> AnyGame:
    try:
        return get_game(game, version)
    except UnknownGame as error:
        raise GameMissing(str(error)) from None


class GameBoundModel(models.Model):
    """A row that outlasts its game. Only `rules` needs the game to be installed."""

    game = models.CharField(max_length=40, choices=game_choices)
    game_version = models.PositiveIntegerField(default=1)
    options = models.JSONField()

    class Meta:
        abstract = True

    @property
    def rules(self) -> AnyGame:
        return rules_of(self.game, self.game_version)

    @property
    def has_rules(self) -> bool:
        return self.game in GAMES and GAMES[self.game].version == self.game_version

    @property
    def why_rules_are_missing(self) -> str | None:
        try:
            rules_of(self.game, self.game_version)
        except GameMissing as refusal:
            return refusal.detail
        return None

    @property
    def complete_options(self) -> Options:
        """Its options, and the default of any that the game has gained since it was created."""
        known = self.rules.options if self.has_rules else ()
        stored: Options = self.options
        return {option.name: option.default for option in known} | stored
