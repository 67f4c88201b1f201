"""Telling a project's bot from its helpers, tests, build scripts and build output."""

import re
import zlib
from collections.abc import Iterator, Sequence
from pathlib import Path
from zipfile import BadZipFile, ZipFile

from games.bots.process.folders import kept_in
from games.bots.process.kinds import JAVASCRIPT, is_program, is_runnable, named_as_entry

SOURCE_FOLDER = "src"
LONGEST_MANIFEST = 1 << 20

_OTHER_FOLDERS = re.compile(r"tests?|target|build|cmake-build-.*|out|dist|gradle", re.IGNORECASE)
_TOOLS = re.compile(
    r"(gradlew|mvnw)(\.bat|\.cmd)?|(setup|conftest|test_.*|.*_test)\.py|.*\.config\.[cm]?js"
)
_SIGNS_OF_AN_ENTRY = {
    ".py": re.compile(rb"\bchoose\b|\bimport \*"),
    ".java": re.compile(rb"\bvoid\s+main\s*\("),
}


def contents_of(folder: Path) -> list[Path]:
    """What is directly in it, but for hidden files and npm's packages."""
    paths = kept_in(folder)
    return [path for path in paths if not (path.name[0] == "." or path.name == "node_modules")]


def sources_in(folder: Path) -> Iterator[Path]:
    """Its files at every depth, but for the folders of tests and of build output."""
    for path in contents_of(folder):
        if path.is_file():
            yield path
        elif path.is_dir() and not (path.is_symlink() or _OTHER_FOLDERS.fullmatch(path.name)):
            yield from sources_in(path)


def likely_entries(runnable: Sequence[Path]) -> list[Path]:
    """Those called bot or main, or else those that are neither a helper nor a tool."""
    return named_as_entry(runnable) or [file for file in runnable if _may_be_entry(file)]


def entry_below(folder: Path) -> Path | None:
    """The bot in `src`, or else in the only subfolder that has one. None if that is unclear."""
    by_subfolder: dict[str, list[Path]] = {}
    for file in filter(is_runnable, sources_in(folder)):
        is_source = file.suffix.lower() in (*_SIGNS_OF_AN_ENTRY, *JAVASCRIPT)
        if file.parent != folder and (is_source or named_as_entry([file])) and _may_be_entry(file):
            by_subfolder.setdefault(file.relative_to(folder).parts[0], []).append(file)
    if SOURCE_FOLDER in by_subfolder:
        by_subfolder = {SOURCE_FOLDER: by_subfolder[SOURCE_FOLDER]}
    found = [entry for group in by_subfolder.values() for entry in named_as_entry(group) or group]
    return found[0] if len(found) == 1 else None


def project_around(folder: Path, root: Path) -> Path:
    """The folder that has the `src` in which this one lies, or else this one."""
    parts = folder.relative_to(root).parts
    return root.joinpath(*parts[: parts.index(SOURCE_FOLDER)]) if SOURCE_FOLDER in parts else folder


def _may_be_entry(file: Path) -> bool:
    if _TOOLS.fullmatch(file.name):
        return False
    if file.suffix.lower() == ".jar":
        return _has_main_class(file)
    sign = _SIGNS_OF_AN_ENTRY.get(file.suffix.lower())
    return not sign or is_program(file) or bool(sign.search(file.read_bytes()))


def _has_main_class(jar: Path) -> bool:
    try:
        with ZipFile(jar) as archive, archive.open("META-INF/MANIFEST.MF") as manifest:
            return b"main-class:" in manifest.read(LONGEST_MANIFEST).lower()
    except (BadZipFile, KeyError, RuntimeError, zlib.error):
        return False
