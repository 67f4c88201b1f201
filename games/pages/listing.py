import re
from typing import Any

from django.core.paginator import Page, Paginator
from django.db.models import QuerySet
from django.http import HttpRequest

from games.models import Match
from games.models.match import MatchQuerySet

PAGE_SIZE = 30


def newest_matches() -> MatchQuerySet:
    """Enough of each match for a row in a list, and none of its secrets."""
    matches = Match.objects.findable().with_players().defer("seed", "snapshot", "moves")
    return matches.order_by("-created_at", "pk")


def page_of(request: HttpRequest, rows: QuerySet[Any]) -> Page[Any]:
    """The page that was asked for. Rows are counted only that far, as there may be millions."""
    asked = request.GET.get("page", "")
    number = int(asked) if re.fullmatch("[1-9][0-9]{0,8}", asked) else 1
    return Paginator(rows[: number * PAGE_SIZE + 1], PAGE_SIZE).get_page(number)
