"""How bot files are run."""

import math
import os
import shutil
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

from games.bots.bot import BadBot
from players.common.platforms import VENV_PYTHON

Echo = Callable[[str], None]
"""Is shown what a bot prints, as it arrives."""


@dataclass(frozen=True, kw_only=True)
class BotSettings:
    seconds: float = 5
    """The limit for a move."""
    load_seconds: float = 60
    python: str | None = None
    """The interpreter for Python bots, in place of Kortbord's and of any that a bot names."""
    params: Mapping[str, object] = field(default_factory=dict, hash=False)
    """The parameters that the bot is given with each request."""
    echo: Echo | None = None
    sandbox: bool = False
    memory_mb: int = 512
    """The limit in the sandbox."""
    packages: Path | None = None
    """A folder of Python packages that bots can import in the sandbox."""
    private: tuple[Path, ...] = ()
    """The sandbox is used only once it has been seen to keep a bot from these."""

    @classmethod
    def from_environment(
        cls, *, python: str | None = None, echo: Echo | None = None, sandbox: bool = False
    ) -> Self:
        if python and sandbox:
            raise BadBot("The sandbox has only Kortbord's own Python, so it takes no --python.")
        seconds = _positive("KORTBORD_BOT_SECONDS", cls.seconds, "seconds")
        python = python or os.environ.get("KORTBORD_BOT_PYTHON", "").strip()
        return cls(
            seconds=seconds,
            load_seconds=_positive(
                "KORTBORD_BOT_LOAD_SECONDS", max(cls.load_seconds, 2 * seconds), "seconds"
            ),
            python=find_python(python, Path()) if python else None,
            echo=echo,
            sandbox=sandbox,
            memory_mb=math.ceil(_positive("KORTBORD_BOT_MEMORY_MB", cls.memory_mb, "megabytes")),
            packages=_folder("KORTBORD_SANDBOX_PACKAGES"),
        )

    def as_environment(self) -> dict[str, str]:
        """The variables from which another process reads these settings."""
        return {
            "KORTBORD_BOT_SECONDS": str(self.seconds),
            "KORTBORD_BOT_LOAD_SECONDS": str(self.load_seconds),
            "KORTBORD_BOT_PYTHON": self.python or "",
            "KORTBORD_BOT_MEMORY_MB": str(self.memory_mb),
            "KORTBORD_SANDBOX_FILES": str(self.sandbox),
            "KORTBORD_SANDBOX_PACKAGES": str(self.packages or ""),
        }


def find_python(name: str, folder: Path) -> str:
    """An interpreter, from its path, its name on the PATH or its environment's folder."""
    path = folder.absolute() / os.path.expanduser(name)  # noqa: PTH111 (Path's can raise)
    for candidate in (str(path), str(path / VENV_PYTHON), *([] if "/" in name else [name])):
        if found := shutil.which(candidate):
            return found  # with its links, as following them would leave its environment
    raise BadBot(f"There is no Python at {name!r}. Give the path of its program.")


def _folder(variable: str) -> Path | None:
    if not (text := os.environ.get(variable, "").strip()):
        return None
    folder = Path(os.path.expanduser(text)).resolve()  # noqa: PTH111 (Path's can raise)
    if not folder.is_dir():
        raise BadBot(f"{variable} is {folder}, which is not a folder.")
    return folder


def _positive(variable: str, default: float, unit: str) -> float:
    text = os.environ.get(variable, "").strip()
    with suppress(ValueError):
        if 0 < (number := float(text or default)) < math.inf:
            return number
    raise BadBot(f"{variable} must be a positive number of {unit}, not {text!r}.")
