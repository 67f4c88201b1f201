"""Finding and importing the games that do not come with Kortbord. Their code is trusted."""

import hashlib
import os
import sys
import traceback
from collections.abc import Iterator
from importlib import import_module
from importlib.util import find_spec, module_from_spec, spec_from_file_location
from pathlib import Path
from typing import NamedTuple

from games.engine.errors import BadGame
from games.engine.game import AnyGame, Game

ENTRY_POINT_GROUP = "kortbord.games"


class GameLocation(NamedTuple):
    """Where a game's code is."""

    path: Path
    """A Python file, or the folder of a top-level package."""
    submodule: str = ""
    attribute: str = "GAME"

    def load(self) -> AnyGame:
        try:
            module = import_module(".".join(filter(None, [_import(self.path), self.submodule])))
        except (Exception, SystemExit) as error:
            raise BadGame(f"{self.path} could not be loaded. {self._describe(error)}") from None
        if not isinstance(game := getattr(module, self.attribute, None), Game):
            raise BadGame(f"{self.path} must define {self.attribute} = kortbord.Game(...).")
        for file in (game.rules, game.weights, game.drawing and game.drawing / "table.js"):
            if isinstance(file, Path) and not os.path.lexists(file):
                raise BadGame(f"{self.path} names the file {file}, which does not exist.")
        return game

    def files_of(self, game: AnyGame) -> list[Path]:
        """What a bot needs to play the game: its file or folder, and weights beside that."""
        weights = game.weights and game.weights.resolve()
        return [self.path, *([weights] if weights and weights.parent == self.path.parent else [])]

    def _describe(self, error: BaseException) -> str:
        frames = traceback.extract_tb(error.__traceback__)
        own = [frame for frame in frames if Path(frame.filename).is_relative_to(self.path)]
        where = f" ({Path(own[-1].filename).name}, line {own[-1].lineno})" if own else ""
        return f"{type(error).__name__}: {error}{where}"


def is_game_path(path: Path) -> bool:
    return os.path.isfile(path if path.suffix.lower() == ".py" else path / "__init__.py")  # noqa: PTH113 (Path's can raise)


def in_folder(folder: Path) -> Iterator[GameLocation]:
    """The folder's Python files and packages, but none whose name starts with . or _."""
    for path in sorted(folder.iterdir()):
        if is_game_path(path) and not path.name.startswith((".", "_")):
            yield GameLocation(path.resolve())


def entry_points() -> Iterator[GameLocation]:
    from importlib import metadata  # noqa: PLC0415 (it would slow down `import kortbord`)

    for entry in metadata.entry_points(group=ENTRY_POINT_GROUP):
        top, _, submodule = entry.module.partition(".")
        yield GameLocation(_installed_path(top) or Path(top), submodule, entry.attr or "GAME")


def _installed_path(name: str) -> Path | None:
    if not ((spec := find_spec(name)) and spec.origin):
        return None
    return Path(spec.origin).resolve().parent if spec.parent else Path(spec.origin).resolve()


def _import(path: Path) -> str:
    """Import a file or a package, without changing `sys.path`. Returns the module's name.

    A package gets its own name if that is free, so that it can import its modules by that name.
    Anything else gets a name that cannot hide another module.
    """
    name = path.name
    if not (path.is_dir() and name.isidentifier() and _installed_path(name) in (None, path)):
        name = f"_kortbord_game_{hashlib.sha256(os.fsencode(path)).hexdigest()[:12]}"
    if name not in sys.modules:
        file = path / "__init__.py" if path.is_dir() else path
        if not (spec := spec_from_file_location(name, file)):
            raise ImportError("It is neither a .py file nor a package.")
        sys.modules[name] = module = module_from_spec(spec)
        try:
            exec(compile(file.read_bytes(), file, "exec", dont_inherit=True), vars(module))
        except BaseException:
            del sys.modules[name]
            raise
    return name
