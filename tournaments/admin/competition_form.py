"""The form that creates a competition or changes it."""

from typing import Any

from django import forms
from django.forms import model_to_dict

from games.services.matches import check_setup
from players.common.refusals import Invalid
from players.models import Account
from tournaments.admin.options import GameForm
from tournaments.formats.final import MATCHES_EACH, MOST_ROTATIONS
from tournaments.formats.limits import MOST_ENTRANTS
from tournaments.models import Competition
from tournaments.models.competition import LEAST_BOT_SECONDS, LONGEST_DESCRIPTION
from tournaments.services.competitions import closing, organising

A_CLASS = 30


class FinalForm(GameForm):
    """The fields that decide how many matches the final has."""

    seats = forms.IntegerField(initial=2, min_value=1, label="Seats at a table")
    max_members = forms.IntegerField(
        initial=MOST_ENTRANTS, min_value=1, max_value=MOST_ENTRANTS, label="Most members"
    )
    finalists = forms.IntegerField(
        required=False,
        initial=A_CLASS,
        min_value=1,
        max_value=MOST_ENTRANTS,
        label="Bots that you expect",
        help_text="Only to work out the size of the final.",
    )
    final_rotations = forms.IntegerField(
        required=False,
        min_value=1,
        max_value=MOST_ROTATIONS,
        label="Rotations at a table",
        help_text="In one, each bot takes each seat once. "
        f"Empty aims at {MATCHES_EACH:,} matches a bot.",
    )

    def size(self) -> str:
        try:
            data = self.data_or_refusal()
            check_setup(data["game"], {}, data["seats"], seats_field="seats")
        except Invalid as refusal:
            return refusal.in_words
        bots = min(data["finalists"] or A_CLASS, data["max_members"])
        return final_in_words(bots, data["seats"], data["final_rotations"])


class CompetitionForm(FinalForm):
    name = forms.CharField(max_length=100)
    description = forms.CharField(
        required=False,
        max_length=LONGEST_DESCRIPTION,
        widget=forms.Textarea({"rows": 5}),
        help_text="Plain text, which anyone can read. Addresses become links.",
    )
    closes_at = forms.DateTimeField(
        required=False,
        label="Deadline",
        widget=forms.DateTimeInput({"type": "datetime-local"}, "%Y-%m-%dT%H:%M"),
        help_text="In UTC. Leave it empty to close the competition yourself.",
    )
    bot_seconds = forms.FloatField(
        initial=organising.usual_seconds,
        min_value=LEAST_BOT_SECONDS,
        label="Seconds for a move",
        help_text="A slower move is made by the server. Slow bots make the final slow.",
    )

    def __init__(self, data: Any = None, competition: Competition | None = None) -> None:
        super().__init__(data, _as_initial(competition) if competition else None)
        self.competition = competition

    def clean_description(self) -> str:
        return str(self.cleaned_data["description"]).replace("\r\n", "\n")

    def save(self, by: Account) -> Competition | None:
        """None if that is refused, and the form then says why."""
        if (options := self.chosen_options()) is None:
            return None
        names = self.changed_data if self.competition else self.fields
        fields = {name: self.cleaned_data[name] for name in names if name != "finalists"}
        with self.refusal_as_errors():
            if self.competition:
                return organising.edit(by, self.competition.pk, options=options, **fields)
            return organising.create_competition(by, options=options, **fields)
        return None


def final_in_words(bots: int, seats: int, rotations: int | None) -> str:
    final = closing.final_for(bots, seats, rotations)
    kind = "a round robin" if final.format == "round_robin" else f"{final.plan.rounds} Swiss rounds"
    return (
        f"With {bots:,} bot{'s' * (bots != 1)}, the final is {kind} of {final.matches:,} matches, "
        f"{final.matches_each:,} for each."
    )


def _as_initial(competition: Competition) -> dict[str, Any]:
    """The deadline is cut to the minute, as its field is, so that it does not seem changed."""
    deadline = competition.closes_at and competition.closes_at.replace(second=0, microsecond=0)
    rules = model_to_dict(competition.ladder, organising.LADDER_FIELDS)
    return rules | model_to_dict(competition) | {"closes_at": deadline}
