"""Recognises a `choose` function. `runner.py` uses this too, so it must run on Python 3.9."""

import inspect
import re
from collections.abc import Callable
from contextlib import suppress

Choose = Callable[..., object]

BINDS_CHOOSE = re.compile(
    # The bounds keep a search through one endless line from taking hours.
    rb"^(?:\xef\xbb\xbf)?(def choose\b|choose\s*[:=]|from +\S{1,200} +import .{0,500}\bchoose\b)",
    re.M,
)


def takes_history(choose: Choose) -> bool:
    """Whether it has a `history` with no default, beyond the three arguments that all get."""
    with suppress(TypeError, ValueError):
        stated = inspect.signature(choose)
        history = stated.parameters.get("history")
        stated.bind(None, None, None, history=None)
        inspect.signature(choose, follow_wrapped=False).bind(None, None, None, history=None)
        return history is not None and history.default is history.empty
    return False
