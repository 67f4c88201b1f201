from typing import Any

from rest_framework import serializers

from players.common.api.inputs import Text
from players.models import NAME_PATTERN


class PlayerName(Text, serializers.RegexField):
    default_error_messages = {
        "invalid": "Use up to 40 letters a-z, digits, - and _, starting with a letter or a digit."
    }

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(f"^{NAME_PATTERN}$", **kwargs)

    def to_internal_value(self, data: Any) -> str:
        return super().to_internal_value(data).lower()
