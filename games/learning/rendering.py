"""The `render_mode` of both environments."""

import json
import sys

from games.engine.frames import as_text
from games.engine.referee import Referee

RENDER_MODES = ["ansi", "human"]


def checked_mode(mode: str | None) -> str | None:
    if mode not in (None, *RENDER_MODES):
        raise ValueError(f"render_mode must be 'ansi', 'human' or None, not {mode!r}.")
    return mode


def render(referee: Referee, mode: str | None) -> str | None:
    """The table as a spectator sees it, drawn or in JSON. The mode `human` prints it instead."""
    view = referee.view(None)
    text = as_text(referee.game, view) or json.dumps(view)
    if mode != "human":
        return text
    sys.stdout.write(f"{text}\n")
    return None
