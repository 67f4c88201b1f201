import re

import pytest

from players.common.documents import BadFile
from players.models import NAME_PATTERN
from tests.support.api import ok
from tests.support.bots import PATIENT
from tests.support.server import ROOT
from tournaments.api.serializers import NewTournament
from tournaments.cli.entrants import BotWithParams, ExistingPlayer, bot_files, find_entrants
from tournaments.cli.screening import failing_to_load
from tournaments.cli.tournament_file import KEYS, TournamentFile, read_tournament_file

EXAMPLES = sorted(file for file in (ROOT / "examples/tournaments").iterdir() if file.is_file())


@pytest.fixture
def find(tmp_path):
    def find(*specs, files=(), temporary=True):
        for file in files:
            (tmp_path / file).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / file).touch()
        return find_entrants(
            TournamentFile({}, list(specs), tmp_path, False, 0), temporary=temporary
        )

    return find


def test_names_and_parameters_are_read_in_any_case(find):
    assert find("My-Bot", "GREEDY", "Search: Simulations=50", temporary=False) == [
        ExistingPlayer("my-bot"),
        ExistingPlayer("greedy"),
        BotWithParams(
            "search-simulations-50", "search:simulations=50", "search", {"simulations": 50}
        ),
    ]


def test_files_are_named_by_their_paths_and_entered_once(find):
    files = ["class/b/bot.py", "class/a/bot.py", "class/Zoë/bot.py", "class/.git/bot.py", "[x].py"]

    entrants = find("class\\b\\bot.py", "./class/*/bot.py", "[x].py", files=files)

    assert [(entrant.name, entrant.label) for entrant in entrants] == [
        ("class-b-bot", "class/b/bot.py"),
        ("class-zoe-bot", "class/Zoë/bot.py"),
        ("class-a-bot", "class/a/bot.py"),
        ("x", "[x].py"),
    ]


def test_awkward_paths_get_names_that_are_valid_distinct_and_stable(find):
    long = "x" * 50
    files = [
        "a-b.py",
        "a/b.py",
        "greedy.py",
        "李.py",
        "王.py",
        "_.py",
        f"{long}1.py",
        f"{long}2.py",
    ]

    names = {entrant.label: entrant.name for entrant in find("**/*.py", files=files)}

    assert len(set(names.values()) - {"greedy"}) == len(files)
    assert all(re.fullmatch(NAME_PATTERN, name) for name in names.values())
    assert {entrant.label: entrant.name for entrant in find(*reversed(files))} == names


@pytest.mark.parametrize(
    ("specs", "temporary", "complaint"),
    [
        (["gredy"], True, "'gredy'. Did you mean 'greedy'"),
        (["serch:simulations=5"], False, "Did you mean 'search'"),
        (["search:simulation=5"], False, "'simulation'. Did you mean 'simulations'"),
        (["search:simulations=0"], False, "from 1 to"),
        (["greedy", "Greedy"], False, "'Greedy' is among the entrants twice"),
        (["class/*.py"], True, "No bot file matches 'class/"),
        (["bot.py"], False, "only on the temporary server"),
    ],
)
def test_a_bad_entrant_is_named(find, specs, temporary, complaint):
    with pytest.raises(BadFile, match=complaint):
        find(*specs, temporary=temporary)


def test_a_file_takes_every_field_of_the_api():
    assert KEYS.keys() - {"enter_invitable", "entry_seconds"} == set(NewTournament().fields)


@pytest.mark.parametrize("file", EXAMPLES, ids=lambda file: file.name)
def test_an_example_loads_and_a_server_would_start_it(file, organiser):
    plan = read_tournament_file(file)
    entrants = find_entrants(plan, temporary=True)
    assert failing_to_load(bot_files(entrants), PATIENT) == {}
    for entrant in entrants:
        if not isinstance(entrant, ExistingPlayer):
            ok(organiser.post("players/", name=entrant.name, bot="greedy"), 201)

    started = organiser.new_tournament(*(entrant.name for entrant in entrants), **plan.fields)

    assert started["status"] == "running"


def test_each_students_folder_or_zip_is_a_hand_in_with_a_readable_name(find):
    long = "Åse-Marie Sætersdal Kjærgård_1234567_assignsubmission_file"
    files = [
        "handins/Søren Ærø/bot.py",
        "handins/Łukasz.zip",
        "handins/Дарья Щукина/main.js",
        f"handins/{long}/bot.py",
        "handins/__MACOSX/._x",
        "handins/desktop.ini",
    ]

    names = [entrant.name for entrant in find("handins/*", files=files)]

    assert names[0] == "handins-soren-aero"
    assert names[1].startswith("ase-marie-saetersdal-kjaergard_")
    assert names[2:] == ["handins-lukasz", "handins-darya-shchukina"]


def test_a_folder_is_not_entered_beside_the_files_in_it(find):
    entrants = find("class/**/*", files=["class/a/bot.py", "class/b.py"])
    assert [entrant.label for entrant in entrants] == ["class/a/bot.py", "class/b.py"]
