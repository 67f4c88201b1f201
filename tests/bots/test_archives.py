"""Zips as systems make them, and as nobody should."""

import copy
import resource
import stat
import struct
import subprocess
import sys
import unicodedata
import zipfile
from random import Random

import pytest

from games.bots.bot import BadBot
from games.bots.process import archives
from games.bots.process.archives import MEGABYTE, MOST_BYTES, MOST_FILES, Unpacker
from tests.support.bots import DRAWS, moves_of, write_files, write_zip

CAP = 300 * MEGABYTE


def unpack(zip_file):
    (folder := zip_file.parent / "a/b/out").mkdir(parents=True, exist_ok=True)
    Unpacker().unpack(zip_file, folder)
    return folder


@pytest.mark.parametrize(
    "stored",
    [
        pytest.param("Søren\\blå.txt".encode("cp850"), id="windows"),
        pytest.param(unicodedata.normalize("NFD", "Søren/blå.txt").encode(), id="macos"),
    ],
)
def test_names_with_accents_and_no_mark(tmp_path, stored):
    blank = "x" * len(stored)
    opener = "open('Søren/blå.txt')\n"
    path = write_zip(tmp_path / "bot.zip", {blank: "", "bot.py": opener + DRAWS})
    path.write_bytes(path.read_bytes().replace(blank.encode(), stored))
    assert moves_of(path) == ["draw"]


@pytest.mark.parametrize(
    "name", ["../out.txt", "a/../../out.txt", "..\\out.txt", "/{}/out.txt", "C:\\out.txt"]
)
def test_nothing_lands_outside(tmp_path, name):
    path = write_zip(tmp_path / "bot.zip", {"bot.py": DRAWS, name.format(tmp_path): ""})
    with pytest.raises(BadBot, match="would land outside"):
        unpack(path)
    assert [file.name for file in tmp_path.rglob("*.*")] == ["bot.zip"]


def link(name):
    member = zipfile.ZipInfo(name)
    member.external_attr = (stat.S_IFLNK | 0o777) << 16
    return member


@pytest.mark.parametrize(
    "extras",
    [
        pytest.param({"/": ""}, id="dropbox"),
        pytest.param({link("node_modules/.bin/tsc"): "../typescript/bin/tsc"}, id="npm"),
        pytest.param({"pyvenv.cfg": "", link("lib64"): "lib", "bin/pip": ""}, id="environment"),
    ],
)
def test_what_tools_add_is_left_out(tmp_path, extras):
    folder = unpack(write_zip(tmp_path / "bot.zip", extras | {"bot.py": DRAWS}))
    assert {file.name for file in folder.iterdir()} - {"pyvenv.cfg"} == {"bot.py"}


def test_a_link_is_refused(tmp_path):
    with pytest.raises(BadBot, match="'data' in the zip is a link"):
        unpack(write_zip(tmp_path / "bot.zip", {link("data"): "..", "data/out.txt": ""}))


@pytest.mark.parametrize(
    ("files", "complaint"),
    [
        ({"a": "", "a/b": ""}, "a file and a folder of the same name"),
        ({"a/b": "", "a": ""}, "a file and a folder of the same name"),
        ({"a/" * 100 + "b": ""}, "too long"),
        ({"a" * 300: ""}, "too long"),
        ({".git/" + "\u0301\u0316" * 1000: ""}, "too long"),
        ({f"{n}/a/b/c/d": "" for n in range(MOST_FILES // 4)}, "more than 5,000 files"),
    ],
)
def test_an_impossible_tree_is_refused(tmp_path, files, complaint):
    with pytest.raises(BadBot, match=complaint):
        unpack(write_zip(tmp_path / "bot.zip", files))


def test_zips_within_zips_share_one_allowance(tmp_path, monkeypatch):
    monkeypatch.setattr(archives, "MOST_BYTES", 15_000)
    inner = write_zip(tmp_path / "inner.zip", {"bot.py": DRAWS + " " * 10_000})
    assert moves_of(inner) == ["draw"]
    write_files(tmp_path, {"outer.zip": {"inner.zip": inner.read_bytes(), "pad": " " * 10_000}})
    with pytest.raises(Exception, match="unpacks to more than"):
        moves_of(tmp_path / "outer.zip")


def test_damage_anywhere_is_a_clear_error(tmp_path):
    whole = write_zip(tmp_path / "bot.zip", {"bot.py": DRAWS * 9, "a/b": "c"}).read_bytes()
    rng, refused = Random(1), 0
    for position in range(len(whole)):
        damaged = bytearray(whole)
        damaged[position] ^= rng.randrange(1, 256)
        (path := tmp_path / str(position) / "bot.zip").parent.mkdir()
        path.write_bytes(damaged)
        try:
            unpack(path)
        except BadBot:
            refused += 1
    assert refused > len(whole) / 3


def write_zeros(path, size, compression=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(path, "w", compression, compresslevel=1) as z, z.open("a", "w") as file:
        file.writelines(bytes(MEGABYTE) for _ in range(size // MEGABYTE))


def honest_bomb(path):
    write_zeros(path, MOST_BYTES + MEGABYTE)


def lying_bomb(path):
    write_zeros(path, CAP + MEGABYTE)
    stated = struct.pack("<I", CAP + MEGABYTE)
    path.write_bytes(path.read_bytes().replace(stated, struct.pack("<I", 10)))


def bzip2_bomb(path):
    write_zeros(path, MEGABYTE, zipfile.ZIP_BZIP2)


def endless_list(path):
    content = write_zip(path, {"a": ""}).read_bytes()
    start, end, count = content.index(b"PK\1\2"), content.index(b"PK\5\6"), 400_000
    listing = content[start:end] * count
    ending = struct.pack("<4s4H2IH", b"PK\5\6", 0, 0, 1, 1, len(listing), start, 0)
    path.write_bytes(content[:start] + listing + ending)


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="macOS ignores the cap on memory")
@pytest.mark.parametrize(
    ("make", "complaint"),
    [
        (honest_bomb, "unpacks to more than 200 MB"),
        (lying_bomb, "is damaged"),
        (bzip2_bomb, "unusual compression"),
        (endless_list, "more than 5,000 files"),
    ],
)
def test_a_bomb_is_refused_under_a_cap_on_memory(tmp_path, make, complaint):
    make(tmp_path / "bot.zip")
    capped = f"import resource; resource.setrlimit({resource.RLIMIT_AS}, ({CAP // 2},) * 2)\n"
    script = capped + "import kortbord; kortbord.bot('bot.zip')"
    run = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True)
    assert complaint in run.stderr.decode().splitlines()[-1]


def test_files_that_share_their_bytes_are_refused(tmp_path):
    with zipfile.ZipFile(tmp_path / "bot.zip", "w") as archive:
        archive.writestr("a", Random(1).randbytes(5000))
        archive.filelist.append(twin := copy.copy(archive.filelist[0]))
        twin.filename = "b"
    with pytest.raises(BadBot, match="overlap"):
        unpack(tmp_path / "bot.zip")
