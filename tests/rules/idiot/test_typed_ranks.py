"""The ways in which a user types the rank of a house rule."""

import json

import pytest

from games.bots.loading import parse_settings
from tests.rules.idiot.positions import dealt
from tournaments.cli.tournament_file import read_tournament_file


def test_on_the_command_line():
    options = dealt(**parse_settings(["low_card=7", "skip_card=none"])).options

    assert (options["low_card"], options["skip_card"]) == ("7", "none")


@pytest.mark.parametrize("rank", [7, "7"])
def test_in_a_tournament_file(tmp_path, rank):
    cup = {"name": "Cup", "game": "idiot", "format": "round_robin", "seats": 2}
    cup["entrants"] = ["greedy", "random"]
    lines = [f"{key} = {json.dumps(value)}" for key, value in cup.items()]
    (tmp_path / "cup.toml").write_text("\n".join([*lines, "[options]", f"low_card = {rank!r}"]))
    (tmp_path / "cup.json").write_text(json.dumps(cup | {"options": {"low_card": rank}}))

    for name in ("cup.toml", "cup.json"):
        assert read_tournament_file(tmp_path / name).fields["options"]["low_card"] == "7"
