"""The server's scripts and styles, converted so that a browser can load them from disk.

A browser loads neither modules nor CSS mask images from `file:` URLs. So the modules are embedded
in one plain script, and the images in their style sheets.
"""

import json
import posixpath
import re
from importlib.resources import files
from pathlib import Path
from urllib.parse import quote

from games.pages.drawings import drawing_folders

APPS = [Path(str(files(app))) for app in ("config", "games", "tournaments")]
FOLDERS = ("games", "replay", "site", "tournaments")
LOADER = """const map = document.createElement("script");
map.type = "importmap";
map.textContent = JSON.stringify(%s);
document.head.append(map);
import("replay/match.js");
"""


def write_assets(folder: Path) -> None:
    modules = {}
    for name, file in _static_files().items():
        if file.suffix == ".js":
            modules[name] = _data_url("text/javascript", _importing_by_name(name, file))
        else:
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            content = _with_images(file).encode() if file.suffix == ".css" else file.read_bytes()
            (folder / name).write_bytes(content)
    (folder / "modules.js").write_text(LOADER % json.dumps({"imports": modules}))


def _static_files() -> dict[str, Path]:
    own = [(prefix, app / "static" / prefix) for app in APPS for prefix in FOLDERS]
    return {
        f"{prefix}/{file.relative_to(folder).as_posix()}": file
        for prefix, folder in [*own, *drawing_folders()]
        for file in sorted(folder.rglob("*"))
        if file.is_file() and not file.name.startswith(".")
    }


def _importing_by_name(name: str, module: Path) -> str:
    """The module's source with relative imports replaced, since a data URL has no base path."""

    def by_name(found: re.Match[str]) -> str:
        imported = posixpath.normpath(f"{name}/../{found[1]}")
        return f'from "{imported}"'

    return re.sub(r'from "(\.\.?/[^"]+)"', by_name, module.read_text("utf-8"))


def _with_images(sheet: Path) -> str:
    def inline(found: re.Match[str]) -> str:
        image = _data_url("image/svg+xml", (sheet.parent / found[1]).read_text("utf-8"))
        return f'url("{image}")'

    return re.sub(r'url\("([^":]+\.svg)"\)', inline, sheet.read_text("utf-8"))


def _data_url(media_type: str, text: str) -> str:
    return f"data:{media_type};charset=utf-8,{quote(text)}"
