"""Table rows that are the same for all of a competition's readers, apart from each one's own."""

from collections.abc import Callable, Sequence

from django.template.loader import render_to_string
from django.utils.safestring import SafeString, mark_safe

from tournaments.services.competitions.snapshots import Snapshot


def render_rows(
    snapshot: Snapshot,
    template: str,
    context_of: Callable[[str], dict[str, object]],
    players: Sequence[str],
    own: str | None,
) -> SafeString:
    """A row for each of these players. Each row is rendered once for the snapshot."""

    def row(player: str, is_own: bool) -> str:
        return snapshot.once(
            (template, player, is_own),
            lambda: render_to_string(template, context_of(player) | {"is_own": is_own}),
        )

    return mark_safe("".join(row(player, player == own) for player in players))
