"""Starter kits for tests."""

import io
import zipfile

OWN_MODULES = {
    "games.py": "BEST = 'careful'\n",
    "players.py": "import kortbord, games\nchoose = kortbord.bot(games.BEST)\n",
    "bot.py": "import players\nchoose = lambda *turn: players.choose(*turn)\n",
}


def unpacked(kit, folder):
    """The one folder that the kit holds."""
    with zipfile.ZipFile(io.BytesIO(kit)) as archive:
        archive.extractall(folder)
    (only,) = folder.iterdir()
    return only
