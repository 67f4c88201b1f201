"""The form that creates a competition or changes it."""

from datetime import datetime
from typing import Any

from django import forms
from django.forms import model_to_dict
from django.template.defaultfilters import pluralize

from games.services.matches import check_setup
from players.common.refusals import Invalid
from players.models import Account
from tournaments.admin.options import GameForm, match_seconds_field
from tournaments.formats.final import MATCHES_EACH, MOST_ROTATIONS
from tournaments.formats.limits import MOST_ENTRANTS
from tournaments.models import Competition, Tournament
from tournaments.models.competition import (
    LEAST_BOT_SECONDS,
    LEAST_FINAL_MINUTES,
    LONGEST_DESCRIPTION,
    MOST_FINAL_MINUTES,
)
from tournaments.services.competitions import organising
from tournaments.services.competitions.forecast import Forecast
from tournaments.templatetags.limits import duration_in_words

A_CLASS = 30
SUGGESTED_MATCH_SECONDS, SUGGESTED_FINAL_MINUTES = 5, 8 * 60


class DeadlineField(forms.DateTimeField):
    def to_python(self, value: Any) -> datetime | None:
        return super().to_python(organising.with_time_of_day(value))


class TextField(forms.CharField):
    """Text with line ends as they are stored, so that a browser's do not count as a change."""

    def to_python(self, value: Any) -> str:
        return str(super().to_python(value)).replace("\r\n", "\n")

    def has_changed(self, initial: Any, data: Any) -> bool:
        return self.to_python(initial) != self.to_python(data)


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
        help_text="In one rotation, each bot takes each seat once. "
        f"Leave it empty for about {MATCHES_EACH:,} matches per bot.",
    )

    bot_seconds = forms.FloatField(
        initial=organising.usual_seconds,
        min_value=LEAST_BOT_SECONDS,
        label="Seconds for a move",
        help_text="If a bot takes longer, the server moves for it.",
    )
    match_seconds = match_seconds_field(SUGGESTED_MATCH_SECONDS)
    final_minutes = forms.FloatField(
        required=False,
        initial=SUGGESTED_FINAL_MINUTES,
        min_value=LEAST_FINAL_MINUTES,
        max_value=MOST_FINAL_MINUTES,
        label="Minutes for the final",
        help_text="The final ends within this time. Leave it empty for no limit.",
    )

    def size(self) -> str:
        try:
            data = self.data_or_refusal()
            check_setup(data["game"], {}, data["seats"], seats_field="seats")
        except Invalid as refusal:
            return refusal.in_words
        bots = min(data["finalists"] or A_CLASS, data["max_members"])
        rules = {name: data[name] for name in ("game", "seats", "bot_seconds", "match_seconds")}
        competition = Competition(
            ladder=Tournament(**rules, options=self.chosen_options() or {}),
            final_rotations=data["final_rotations"],
            final_minutes=data["final_minutes"],
        )
        return forecast_in_words(Forecast(competition, bots))


class CompetitionForm(FinalForm):
    name = forms.CharField(max_length=100)
    description = TextField(
        required=False,
        max_length=LONGEST_DESCRIPTION,
        widget=forms.Textarea({"rows": 5}),
        help_text="Plain text, which anyone can read. Addresses become links.",
    )
    closes_at = DeadlineField(
        required=False,
        label="Deadline",
        widget=forms.DateTimeInput({"type": "datetime-local"}, "%Y-%m-%dT%H:%M"),
        help_text="In UTC. Leave it empty to close the competition yourself.",
    )

    def __init__(self, data: Any = None, competition: Competition | None = None) -> None:
        super().__init__(data, _as_initial(competition) if competition else None)
        self.competition = competition
        if competition:
            self.remember_initial()

    def save(self, by: Account) -> Competition | None:
        """None if that is refused, and the form then says why."""
        if (options := self.chosen_options()) is None:
            return None
        fields = self.changes() if self.competition else self.cleaned_data | {"options": options}
        fields.pop("finalists", None)
        with self.refusal_as_errors():
            if self.competition:
                return organising.edit(by, self.competition.pk, **fields)
            return organising.create_competition(by, **fields)
        return None


def forecast_in_words(forecast: Forecast) -> str:
    final, bots = forecast.final, f"{forecast.bots:,} bot{pluralize(forecast.bots)}"
    server = f"on this server, which has {forecast.workers} worker{pluralize(forecast.workers)}"
    if not (minutes := forecast.competition.final_minutes):
        kind = f"{final.plan.rounds} Swiss rounds" if final.plan.rounds else "a round robin"
        return (
            f"With {bots}, the final is {kind} of {final.matches:,} matches, "
            f"{final.matches_each:,} for each. If every bot uses all its time, they take about "
            f"{duration_in_words(forecast.worst_seconds)} {server}."
        )
    words = (
        f"With {bots}, each plays up to {final.matches_each:,} matches in the final. If every bot "
        f"uses all its time, each plays about {forecast.fewest_matches_each:,} {server}. "
        f"A score is then accurate to ±{forecast.margin * 100:.1f} percentage points."
    )
    if forecast.worst_round_seconds > 60 * minutes:
        first = duration_in_words(forecast.worst_round_seconds)
        words += f" The first round is always played, and could take {first}."
    return words


def _as_initial(competition: Competition) -> dict[str, Any]:
    """The deadline is cut to the minute, as its field is, so that it does not seem changed."""
    deadline = competition.closes_at and competition.closes_at.replace(second=0, microsecond=0)
    rules = model_to_dict(competition.ladder, organising.LADDER_FIELDS)
    return rules | model_to_dict(competition) | {"closes_at": deadline}
