"""Forms for starting a match, or for taking an open seat in one."""

from collections.abc import Sequence
from typing import Any
from uuid import UUID

from django import forms
from django.db import transaction
from django.forms.utils import pretty_name
from django.utils.text import capfirst, slugify

from games.bots.house import usual_opponent
from games.engine.game import AnyGame
from games.engine.options import ChoiceOption, FlagOption, NumberOption, Option
from games.models import Match, Seek
from games.services import loading, matches, seeks
from games.services.bots import house_bots, plays
from players.models import Account, Player
from players.models.player import CAN_PLAY
from players.pages.common import Form, PlayerNameField
from players.services.caller import Caller
from players.services.players import create_player

OPEN_SEAT, ANYONE = "?", "*"  # no player's names
CLOCKS = {
    "": "No limit",
    "15": "15 seconds",
    "60": "1 minute",
    "300": "5 minutes",
    "86400": "1 day",
}
SEEK_SECONDS = 30


def seatable_players(account: Account) -> list[Player]:
    return list(account.players.filter(CAN_PLAY).order_by("pk"))


class SeatForm(Form):
    """Asks whom to play as. A person who has no player yet names one, and it is made."""

    def __init__(self, account: Account, own: Sequence[Player], *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        names = [player.name for player in own if not player.is_hosted]
        self.account, self.names = account, names
        self.hosted = [player for player in own if player.is_hosted]
        self.fields["player"] = (
            forms.ChoiceField(label="Play as", choices=[(name, name) for name in names])
            if names
            else PlayerNameField(label="Name your player", initial=slugify(account.username)[:40])
        )

    def _player(self) -> str:
        name: str = self.cleaned_data["player"]
        if not self.names:
            create_player(self.account, name)
        return name


class JoinForm(SeatForm):
    def join(self, match_id: UUID) -> None:
        with loading.locked(match_id):  # before a new player takes its account's lock
            matches.join(Caller(self.account), match_id, self._player())


class NewMatchForm(SeatForm):
    move_seconds = forms.TypedChoiceField(
        label="Time for a move", choices=CLOCKS, coerce=int, empty_value=None, required=False
    )
    listed = forms.BooleanField(
        label="List an open seat on the home page",
        required=False,
        help_text="Otherwise, only people who have the match's address can find it.",
    )

    def __init__(
        self, game: AnyGame, *args: Any, guests: Sequence[Player] = (), **kwargs: Any
    ) -> None:
        """`guests` are other people's players to offer as opponents."""
        super().__init__(*args, auto_id=f"{game.name}-%s", **kwargs)
        self.game = game
        offered = dict.fromkeys([*house_bots(), *self.hosted, *guests])
        self.bots = [bot.name for bot in offered if plays(bot, game)]
        self._seats = {
            f"seat_{n}": _seat_field(game, n, self.bots) for n in range(1, game.seats[-1])
        }
        self._options = {f"option_{option.name}": option for option in game.options}
        self.fields.update(self._seats)
        self.fields.update({name: option_field(option) for name, option in self._options.items()})

    def start_from(self, match: Match) -> None:
        """Offer this match's options and opponents again. A person's seat is left open."""
        names = match.player_names
        own = next((seat for seat, name in enumerate(names) if name in self.names), 0)
        others = (
            name if name in self.bots else OPEN_SEAT for name in names[own + 1 :] + names[:own]
        )
        self.initial = dict(zip(self._seats, others, strict=False))
        self.initial |= {f"option_{name}": value for name, value in match.options.items()}
        self.initial |= {"listed": match.listed, "move_seconds": f"{match.move_seconds or 0:g}"}
        if not (match.creator_id or match.tournament_id):
            self.initial["seat_1"] = ANYONE
        if self.names:
            self.initial["player"] = names[own]

    def further_seats(self) -> list[forms.BoundField]:
        return [self[name] for name in self._seats][1:]

    def options(self) -> list[forms.BoundField]:
        return [self[name] for name in self._options]

    @transaction.atomic
    def start(self) -> Match | Seek:
        data = self.cleaned_data
        others = [data[name] for name in self._seats if data[name]]
        options = {option.name: data[at] for at, option in self._options.items()}
        if ANYONE in others:
            return seeks.create(
                Caller(self.account),
                game=self.game.name,
                seats=1 + len(others),
                player=self._player(),
                options=options,
                move_seconds=data["move_seconds"] or seeks.USUAL_MOVE_SECONDS,
                ttl_seconds=SEEK_SECONDS,
                once=True,
            )
        return matches.create_match(
            self.account,
            game=self.game.name,
            players=[self._player(), *(None if name == OPEN_SEAT else name for name in others)],
            options=options,
            move_seconds=data["move_seconds"],
            listed=data["listed"],
        )


def _seat_field(game: AnyGame, seat: int, bots: Sequence[str]) -> forms.Field:
    needed = seat < game.seats[0]
    choices = [*((name, f"{name} (bot)") for name in bots), (OPEN_SEAT, "An open seat")]
    if seat == 1:
        choices.append((ANYONE, "Whoever is online"))
    return forms.ChoiceField(
        label="Against" if seat == 1 else f"Opponent {seat}",
        choices=choices if needed else [("", "Nobody"), *choices],
        required=needed,
        initial=usual_opponent(game) if needed else "",
    )


def option_field(option: Option) -> forms.Field:
    shared: dict[str, Any] = {
        "label": pretty_name(option.name),
        "initial": option.default,
        "help_text": capfirst(option.help.replace("`", "")),
    }
    match option:
        case FlagOption():
            return forms.BooleanField(required=False, **shared)
        case NumberOption():
            return forms.IntegerField(min_value=option.least, max_value=option.most, **shared)
        case ChoiceOption():
            return forms.ChoiceField(
                choices=[(choice, pretty_name(choice)) for choice in option.choices], **shared
            )
