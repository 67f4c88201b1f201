"""Looking into a file that was handed in, without running it."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from games.bots.bot import BadBot
from games.bots.process.archives import Unpacker
from games.bots.process.folders import digest_of, files_in
from games.bots.process.kinds import advice_on, is_runnable, is_zip
from games.bots.process.packages import opened
from players.common.scratch import scratch_folder

LONGEST_NAME = 200


class Digests(NamedTuple):
    digest: str
    """Of all its files and their names, however they were zipped."""
    fingerprint: str
    """Of the bot's own folder, whatever that is called. A lone file's is the same in a zip."""


def digests_of(name: str, content: bytes) -> Digests:
    """Raises `BadBot` unless it holds a bot."""
    if not name.isprintable() or "/" in name or len(name.encode()) > LONGEST_NAME:
        raise BadBot("Give the file a shorter, plainer name.")
    with scratch_folder() as folder:
        (file := folder / name).write_bytes(content)
        if is_zip(file):
            with opened(file) as package:
                own = list(files_in(package.folder))
                code = own[0] if len(own) == 1 else package.folder
                return Digests(digest_of(package.root or file), digest_of(code))
        if not is_runnable(file):
            kinds = "a .py, .js, .mjs, .java, .jar or .zip file, nor a Linux program"
            raise BadBot(advice_on(file) or f"{name} is neither {kinds}.")
        return Digests(digest := digest_of(file), digest)


def files_of(name: str, content: bytes) -> Iterator[tuple[str, Path]]:
    """The name and the place of each file that was handed in. They are gone after the last."""
    with scratch_folder() as folder, scratch_folder() as unzipped:
        (file := folder / name).write_bytes(content)
        if not is_zip(file):
            yield name, file
            return
        Unpacker().unpack(file, unzipped)
        yield from ((str(each.relative_to(unzipped)), each) for each in files_in(unzipped))
