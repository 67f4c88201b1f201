"""The forms for a tournament's settings and for a new entrant."""

from typing import Any

from django import forms
from django.forms import model_to_dict
from django.forms.utils import pretty_name

from players.common.refusals import Invalid
from players.models import Account
from players.services.players import enterable_by
from tournaments.admin.options import GameForm, match_seconds_field
from tournaments.formats import FORMATS
from tournaments.formats.gauntlet import Gauntlet
from tournaments.formats.limits import MOST_MATCHES, MOST_ROUNDS, size_fault
from tournaments.models import Deals, Tournament
from tournaments.services import editing
from tournaments.services.organising import create_tournament, set_up_game

WEEK_SECONDS = 7 * 24 * 3600


def invitable_names(account: Account) -> list[tuple[str, str]]:
    return [(name, name) for name in enterable_by(account, inviting=True)]


class ScheduleForm(GameForm):
    """The fields that decide how many matches there are."""

    format = forms.ChoiceField(choices=[(name, pretty_name(name)) for name in FORMATS])
    seats = forms.IntegerField(initial=2, min_value=1, label="Seats at a table")
    rotations = forms.IntegerField(
        required=False,
        min_value=1,
        max_value=MOST_MATCHES,
        label="Rotations at a table",
        help_text="In one rotation, each player takes each seat once. "
        f"Empty means 1, or up to {Gauntlet.default_rotations:,} in a gauntlet.",
    )
    rounds = forms.IntegerField(
        required=False,
        min_value=1,
        max_value=MOST_ROUNDS,
        help_text="Leave it empty to have it fit the number of entrants.",
    )

    formats_with_rounds = " ".join(name for name in FORMATS if FORMATS[name].has_rounds)

    def size(self, entrants: set[str]) -> str:
        """How many matches it comes to, or why that cannot be said."""
        try:
            data = self.data_or_refusal()
            given = {name: data[name] for name in ("game", "format", "seats", "rounds")}
            set_up_game(tournament := Tournament(**given, options={}))
        except Invalid as refusal:
            return refusal.in_words
        kind = FORMATS[given["format"]]
        tournament.rotations = self.cleaned_data["rotations"] or kind.default_rotations
        plan = tournament.plan(len(entrants))
        format = kind(plan)
        if plan.entrants < (fewest := format.fewest_entrants()):
            return f"It takes {fewest} entrants to start, and it has {plan.entrants}."
        at_most = "up to " if kind is Gauntlet else ""
        return size_fault(given["format"], plan) or (
            f"{plan.entrants} entrants will play {at_most}{format.total_matches():,} matches."
        )


class TournamentForm(ScheduleForm):
    name = forms.CharField(max_length=100)
    challenger = forms.ChoiceField(
        required=False, help_text="It is entered first, and meets each of the others."
    )
    entrants = forms.MultipleChoiceField(
        required=False,
        widget=forms.CheckboxSelectMultiple,
        help_text="The house bots, your own players, and those whose owners allow invitations.",
    )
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
    match_seconds = match_seconds_field()
    deals = forms.ChoiceField(
        choices=Deals.choices,
        help_text="Duplicate deals the same cards in each match of a rotation. "
        "An uploaded bot could then cheat, by passing the cards between its own seats. "
        "Choose fresh deals if you do not trust every author.",
    )
    seed = forms.CharField(
        required=False,
        max_length=200,
        strip=False,
        help_text="Leave it empty for a secret one. Whoever knows the seed knows the cards.",
    )
    rated = forms.BooleanField(required=False, help_text="The results move the game's leaderboard.")

    def offer(self, names: list[tuple[str, str]]) -> None:
        self.fields["entrants"].choices = names  # type: ignore[attr-defined]
        self.fields["challenger"].choices = [("", "The first entrant"), *names]  # type: ignore[attr-defined]

    def save(self, by: Account) -> Tournament | None:
        """None if that is refused, and the form then says why."""
        if (options := self.chosen_options()) is not None:
            with self.refusal_as_errors():
                return self._store(by, self.cleaned_data | {"options": options})
        return None

    def _store(self, by: Account, fields: dict[str, Any]) -> Tournament:
        raise NotImplementedError


class NewTournamentForm(TournamentForm):
    def __init__(self, account: Account, data: Any, like: Tournament | None) -> None:
        """With `like`, it starts from that one's settings and those entrants that it may invite."""
        super().__init__(data, _as_initial(like) if like else None)
        self.offer(offered := invitable_names(account))
        self.left_out = [n for n in self.initial.get("entrants", []) if (n, n) not in offered]

    def _store(self, by: Account, fields: dict[str, Any]) -> Tournament:
        names = filter(None, [fields.pop("challenger"), *fields.pop("entrants")])
        return create_tournament(by, entrants=list(dict.fromkeys(names)), **fields)


class EditTournamentForm(TournamentForm):
    """Entrants come and go on the tournament's page, so here they only count towards its size."""

    def __init__(self, tournament: Tournament, data: Any) -> None:
        super().__init__(data, _as_initial(tournament))
        self.tournament = tournament
        self.offer([(player.name, player.name) for player in tournament.players])
        self.fields["entrants"] = forms.Field(disabled=True, required=False)
        if tournament.chosen_seed:
            self.fields["seed"].help_text = "Leave it empty to keep the one that was chosen."
            self.fields["secret_seed"] = forms.BooleanField(
                required=False, label="Replace the chosen seed with a secret one"
            )
        self.remember_initial()

    def _store(self, by: Account, fields: dict[str, Any]) -> Tournament:
        fields = self.changes()
        if fields.pop("secret_seed", False):
            fields["seed"] = None
        return editing.edit(by, self.tournament.pk, **fields)


def _as_initial(tournament: Tournament) -> dict[str, Any]:
    return model_to_dict(tournament, exclude=["seed"]) | {
        "entrants": [player.name for player in tournament.players],
        "challenger": tournament.challenger and tournament.challenger.name,
    }
