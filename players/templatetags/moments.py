from datetime import UTC, datetime, timedelta

from django import template
from django.utils import timezone
from django.utils.dateformat import format as format_date
from django.utils.html import format_html
from django.utils.timesince import timeuntil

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
def time_left(until: datetime) -> str:
    """By the server's clock, as that is the one that counts."""
    if until - timezone.now() < timedelta(minutes=1):
        return "Less than a minute"
    return timeuntil(until)
