import re
from contextlib import suppress
from datetime import UTC, datetime, timedelta

from django import template
from django.utils import timezone
from django.utils.dateformat import format as format_date
from django.utils.html import escape, format_html
from django.utils.safestring import mark_safe
from django.utils.timesince import timeuntil

LOGGED_TIME = re.compile(r"\d\d? \w{3} \d{4}, \d\d:\d\d UTC")

register = template.Library()


@register.filter
def moment(at: datetime, with_zone: bool = False) -> str:
    """The one way that a time is shown. The page's script puts it in the reader's zone."""
    return format_html(
        '<local-time datetime="{}"{}>{} UTC</local-time>',
        at.isoformat(timespec="seconds"),
        " zone" if with_zone else "",
        format_date(at.astimezone(UTC), "j M Y, H:i"),
    )


@register.filter
def local_times(text: str) -> str:
    """Plain text in which each time, as a log writes it, is shown like every other time."""

    def replace(found: re.Match[str]) -> str:
        with suppress(ValueError):
            return moment(datetime.strptime(found[0], "%d %b %Y, %H:%M UTC").replace(tzinfo=UTC))
        return found[0]

    return mark_safe(LOGGED_TIME.sub(replace, escape(text)))


@register.filter
def time_left(until: datetime) -> str:
    """By the server's clock, as that is the one that counts."""
    if until - timezone.now() < timedelta(minutes=1):
        return "Less than a minute"
    return timeuntil(until)
