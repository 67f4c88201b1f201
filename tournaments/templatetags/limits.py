"""Time limits in words."""

from datetime import timedelta

from django import template

from tournaments.models import Tournament

register = template.Library()


@register.filter
def time_limits(tournament: Tournament) -> str:
    """The limit for a move, and the time bank if there is one."""
    words = f"{tournament.seconds_for_a_move:g} s a move"
    return (
        f"{words} and {tournament.match_seconds:g} s a match" if tournament.match_seconds else words
    )


@register.filter
def duration_in_words(span: timedelta | float) -> str:
    seconds = span.total_seconds() if isinstance(span, timedelta) else span
    for unit, size in (("days", 86400), ("h", 3600), ("min", 60)):
        if seconds >= 2 * size:
            return f"{seconds / size:,.0f} {unit}"
    return f"{max(seconds, 1):.0f} s"
