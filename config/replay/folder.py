"""The site's output folder. Other files in it are left unchanged."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from games.cli.interrupts import uninterrupted

PARTS = ("index.html", "matches", "players", "static")
MARK = "static/modules.js"


class FolderInUse(Exception):
    pass


@contextmanager
def replacing_site(folder: Path) -> Iterator[Path]:
    """Yield a temporary folder, whose content replaces the site in `folder` on success."""
    present = [folder / part for part in PARTS if (folder / part).exists()]
    if present and not (folder / MARK).is_file():
        raise FolderInUse(f"{present[0]} is not from an earlier replay. Choose another folder.")
    folder.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=".replay-", dir=folder) as name:
        (draft := Path(name) / "new").mkdir()
        yield draft
        with uninterrupted():
            for old in present:
                old.rename(Path(name) / old.name)
            for new in draft.iterdir():
                shutil.move(new, folder)
