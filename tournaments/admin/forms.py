"""The forms for a new tournament and a new entrant."""

from typing import Any

from django import forms
from django.db.models import Q
from django.forms.utils import pretty_name

from games.services.matches import check_setup
from players.admin.base import cleaned
from players.common.refusals import Invalid
from players.models import Account, Player
from players.pages.common import Form, PlayerNameField
from tournaments.admin.options import GameForm
from tournaments.formats import FORMATS
from tournaments.formats.gauntlet import Gauntlet
from tournaments.formats.limits import MOST_MATCHES, MOST_ROUNDS, size_fault
from tournaments.models import Deals, Tournament
from tournaments.services.organising import create_tournament

WEEK_SECONDS = 7 * 24 * 3600


def invitable_names(account: Account) -> list[tuple[str, str]]:
    players = Player.objects.filter(Q(owner=None) | Q(owner=account) | Q(invitable=True))
    return list(players.order_by("name").values_list("name", "name"))


class EntrantForm(Form):
    player = PlayerNameField()


class ScheduleForm(GameForm):
    """The fields that decide how many matches there are."""

    format = forms.ChoiceField(choices=[(name, pretty_name(name)) for name in FORMATS])
    seats = forms.IntegerField(initial=2, min_value=1, label="Seats at a table")
    rotations = forms.IntegerField(
        required=False,
        min_value=1,
        max_value=MOST_MATCHES,
        label="Rotations at a table",
        help_text="In one, each player takes each seat once. "
        f"Empty means 1, or up to {Gauntlet.default_rotations:,} in a gauntlet.",
    )
    rounds = forms.IntegerField(
        required=False,
        min_value=1,
        max_value=MOST_ROUNDS,
        help_text="Leave it empty to have it fit the number of entrants.",
    )
    challenger = forms.ChoiceField(
        required=False, help_text="It is entered first, and meets each of the others."
    )
    entrants = forms.MultipleChoiceField(
        required=False,
        widget=forms.CheckboxSelectMultiple,
        help_text="The house bots, your own players, and those whose owners allow invitations.",
    )

    formats_with_rounds = " ".join(name for name in FORMATS if FORMATS[name].has_rounds)

    def __init__(self, account: Account, data: Any = None, initial: Any = None) -> None:
        super().__init__(data, initial)
        self.account = account
        names = invitable_names(account)
        self.fields["entrants"].choices = names  # type: ignore[attr-defined]
        self.fields["challenger"].choices = [("", "The first entrant"), *names]  # type: ignore[attr-defined]

    def clean_entrants(self) -> list[str]:
        names = [self.cleaned_data.get("challenger"), *self.cleaned_data["entrants"]]
        return list(dict.fromkeys(filter(None, names)))

    def size(self) -> str:
        """How many matches it comes to, or why that cannot be said."""
        try:
            data = cleaned(self)
            given = {name: data[name] for name in ("game", "format", "seats", "rounds")}
            check_setup(given["game"], {}, given["seats"], seats_field="Seats")
        except Invalid as refusal:
            return refusal.detail
        kind = FORMATS[given["format"]]
        rotations = self.cleaned_data["rotations"] or kind.default_rotations
        plan = Tournament(**given, rotations=rotations).plan(len(self.cleaned_data["entrants"]))
        format = kind(plan)
        if plan.entrants < (fewest := format.fewest_entrants()):
            return f"It takes {fewest} entrants to start, and it has {plan.entrants}."
        at_most = "up to " if kind is Gauntlet else ""
        return size_fault(given["format"], plan) or (
            f"{plan.entrants} entrants will play {at_most}{format.total_matches():,} matches."
        )


class NewTournamentForm(ScheduleForm):
    name = forms.CharField(max_length=100)
    open_entry = forms.BooleanField(
        required=False, help_text="Until it starts, anyone may enter a player of their own."
    )
    move_seconds = forms.FloatField(
        initial=30,
        min_value=0.1,
        max_value=WEEK_SECONDS,
        label="Seconds for a move",
        help_text="When a remote player runs out of time, the server moves for it.",
    )
    deals = forms.ChoiceField(
        choices=Deals.choices,
        help_text="Duplicate deals the same cards in each match of a rotation.",
    )
    seed = forms.CharField(
        required=False,
        max_length=200,
        strip=False,
        help_text="Leave it empty for a secret one. Whoever knows the seed knows the cards.",
    )
    rated = forms.BooleanField(required=False, help_text="The results move the game's ladder.")

    def create(self) -> Tournament | None:
        """Create the tournament. None if that is refused, and the form then says why."""
        if (options := self.chosen_options()) is not None:
            fields = {name: self.cleaned_data[name] for name in self.fields if name != "challenger"}
            with self.refusal_as_errors():
                return create_tournament(self.account, options=options, **fields)
        return None
