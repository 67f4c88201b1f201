from typing import Any

from django.core.exceptions import ValidationError
from django.db import DataError
from rest_framework import serializers
from rest_framework.exceptions import NotFound
from rest_framework.pagination import CursorPagination

from players.common.api.inputs import Input
from players.common.refusals import Invalid


class Pagination(CursorPagination):
    page_size = 100
    page_size_query_param = "limit"
    max_page_size = 500

    def get_ordering(self, request: Any, queryset: Any, view: Any) -> tuple[str, ...]:
        return tuple(queryset.query.order_by)

    def paginate_queryset(self, queryset: Any, request: Any, view: Any = None) -> list[Any] | None:
        try:
            return super().paginate_queryset(queryset, request, view)
        except (NotFound, ValidationError, ValueError, OverflowError, DataError):
            # A made-up cursor fails in many ways, as DRF hands it to the database unchecked.
            raise Invalid({"cursor": ["Not a cursor of this list. Follow `next`."]}) from None


class PageQuery(Input):
    cursor = serializers.CharField(required=False, help_text="From `next` or `previous`.")
    limit = serializers.IntegerField(
        required=False, min_value=1, help_text="Results a page: 100 unless given, 500 at most."
    )
