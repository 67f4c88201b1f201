"""The ways in which a user types the rank of a house rule."""

import pytest

from games.bots.loading import parse_settings
from tests.rules.idiot.positions import dealt
from tournaments.cli.tournament_file import read_tournament_file


def test_on_the_command_line():
    options = dealt(**parse_settings(["low_card=7", "skip_card=none"])).options

    assert (options["low_card"], options["skip_card"]) == ("7", "none")


@pytest.mark.parametrize("rank", ["7", '"7"'])
@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("cup.toml", 'game = "idiot"\nentrants = ["greedy"]\n[options]\nlow_card = RANK'),
        ("cup.json", '{"game": "idiot", "entrants": ["greedy"], "options": {"low_card": RANK}}'),
    ],
)
def test_in_a_tournament_file(tmp_path, name, text, rank):
    (tmp_path / name).write_text(text.replace("RANK", rank))

    assert read_tournament_file(tmp_path / name).fields["options"]["low_card"] == "7"
