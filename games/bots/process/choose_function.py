"""Recognises a `choose` function. `runner.py` uses this too, so it must run on Python 3.9."""

import inspect
import re
from collections.abc import Callable
from contextlib import suppress

Choose = Callable[..., object]

EXTRAS = ("history", "clock", "params")
"""The arguments that `choose` gets only if it has a parameter of that name with no default."""
TAKES_NO_PARAMS = "It was given parameters, so choose needs a parameter params with no default."

BINDS_CHOOSE = re.compile(
    # The bounds keep a search through one endless line from taking hours.
    rb"^(?:\xef\xbb\xbf)?(def choose\b|choose\s*[:=]|from +\S{1,200} +import .{0,500}\bchoose\b)",
    re.M,
)


def takes(choose: Choose, name: str) -> bool:
    """Whether it has this parameter with no default, beyond the three arguments that all get."""
    with suppress(TypeError, ValueError):
        stated = inspect.signature(choose)
        parameter = stated.parameters.get(name)
        for signature in (stated, inspect.signature(choose, follow_wrapped=False)):
            signature.bind_partial(None, None, None, **{name: None})
        return parameter is not None and parameter.default is parameter.empty
    return False


def notes_on_defaults(choose: Choose) -> list[str]:
    """A note on each parameter, such as `history=None`, that its default keeps from being set."""
    with suppress(TypeError, ValueError):
        return [
            f"The parameter {name} of choose has a default value, so Kortbord never fills it in. "
            f"Remove the default to get the {name}."
            for name, parameter in inspect.signature(choose).parameters.items()
            if name in ("history", "clock") and parameter.default is not parameter.empty
        ]
    return []
