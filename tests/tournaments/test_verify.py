import copy
import json
import subprocess
import sys
from dataclasses import replace

import pytest

from games.engine.options import FlagOption
from games.engine.shuffle import seed_hash
from games.rules import GAMES
from tests.support.work import work
from tests.tournaments.cups import control, export, new_cup, remove, run_verify, verified


@pytest.fixture
def lines(organiser):
    cup = new_cup(organiser, "random", "greedy", "careful", format="swiss", rotations=2, seed="1")
    work()
    return export(organiser, cup)


def error(content):
    result = run_verify(content)
    assert (result.exit_code, result.stdout) == (1, ""), result.output
    (line,) = result.stderr.splitlines()
    return line


def changed(lines, path, value):
    lines = target = copy.deepcopy(lines)
    for step in path[:-1]:
        target = target[step]
    target[path[-1]] = value
    return lines


def paths(value, path=()):
    if isinstance(value, dict | list):
        for step in list(value) if isinstance(value, dict) else range(len(value))[:1]:
            yield (*path, step)
            yield from paths(value[step], (*path, step))


def test_any_change_to_an_export_is_named(lines):
    assert run_verify(lines).stdout.startswith("OK: 8 records")
    header, record = lines[0], lines[2]
    for path, value, cause in [
        ((2, "moves", 1), "play 9", "Line 3, match 0:0:0:1: Turn 1"),
        ((2, "moves"), record["moves"][:-1], "`result` is"),
        ((2, "seed"), "other", '`seed` is "other", but the tournament gives'),
        ((2, "seed_hash"), "0", "`seed_hash`"),
        ((2, "result", "places"), [7, 7], "but the moves give"),
        ((2, "players"), record["players"][::-1], "`players`"),
        ((2, "options", "target_score"), 41, "`options`"),
        ((2, "forfeits"), [{"seat": 0, "turn": 1}], "Turn 1"),
        ((0, "tournament", "seed"), "2", "Line 1: `seed_hash`"),
        ((0, "tournament", "deals"), "duplicate", "match 0:0:0:1: `seed`"),
        ((0, "tournament", "entrants"), ["random", "careful", "greedy"], "`players`"),
        ((0, "tournament", "rounds"), 1, "Line 6: The schedule has no such match"),
        ((0, "tournament", "progress", "finished"), 7, "`progress`"),
        ((0, "standings", 1, "wins"), 99, "Standings row 2"),
        ((0, "standings"), header["standings"][::-1], "Standings row 1"),
        ((0, "standings"), header["standings"][:-1], "Standings row 3 is missing"),
        ((0, "actions"), [{"action": "withdraw", "player": "random", "legs_closed": 9}], "actions"),
        ((0, "verdicts"), [], "verdicts"),
        ((0, "format"), 2, "this version reads 1"),
    ]:
        assert cause in error(changed(lines, path, value))


def test_a_seed_that_is_changed_with_its_hash_does_not_give_the_deals(lines):
    lines[0]["tournament"] |= {"seed": "2", "seed_hash": seed_hash("2")}
    assert "Line 2, match 0:0:0:0: `seed`" in error(lines)


def test_a_removed_or_repeated_match_is_named(lines):
    for gone in range(1, len(lines)):
        assert f"({lines[gone]['id']}) is missing" in error(lines[:gone] + lines[gone + 1 :])
    assert "Line 10: The schedule has no such match" in error([*lines, lines[-1]])


def test_a_disqualified_entrants_match_cannot_be_removed_either(organiser, lines):
    cup = lines[0]["tournament"]
    remove(organiser, cup, "random")
    header, first, *rest = export(organiser, cup)

    assert "random" in first["players"]
    assert "is missing" in error([header, *rest])


def test_nor_one_of_a_cancelled_tournament(organiser):
    organiser.new_player("me")
    cup = new_cup(organiser, "me", "random", "greedy")
    work()
    assert "still sealed" in error(export(organiser, cup))

    control(organiser, cup, "cancel")
    lines = export(organiser, cup)
    assert run_verify(lines).exit_code == 0
    assert "`progress`" in error(lines[:-1])


def test_a_value_of_any_wrong_kind_is_an_answer_and_not_a_crash(lines):
    for path in [(line, *path) for line in (0, 1) for path in paths(lines[line])]:
        for value in (None, -1, 10**30, "\ud800", [[]], {}):
            result = run_verify(changed(lines[:2], path, value))
            assert (result.exit_code, result.stderr.count("\n")) == (1, 1), (path, value)


def test_records_are_read_as_people_save_them(lines):
    one, two = lines[1:3]
    text = f"{json.dumps(one)}\n{json.dumps(two)}\n"
    for content, count in [
        (text, "2 records"),
        (text.replace("\n", "\r\n\r\n").encode("utf-8-sig"), "2 records"),
        (json.dumps([one, two], indent=2), "2 records"),
        (json.dumps(one, indent=2), "1 record"),
    ]:
        assert run_verify(content).stdout.startswith(f"OK: {count} and")
    assert "Line 2: `result`" in error([one, two | {"result": None}])


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "no record"),
        ("rank,player\n", "Line 1 is not JSON"),
        ('{"format": 1}', "`id` is missing"),
        ('{"format": 1, "format": 1}', "same key twice"),
        ("7", "must be an object"),
        (b"\x89PNG\xff", "not text"),
        pytest.param("[" * 100_000, "cannot be read", id="deep"),
    ],
)
def test_other_files_are_refused(content, cause):
    assert cause in error(content)


def test_the_command_needs_no_framework_and_reads_utf_16(lines, tmp_path):
    file = tmp_path / "export.jsonl"
    file.write_text("\n".join(map(json.dumps, lines)), "utf-16")

    command = [sys.executable, "-X", "importtime", "-m", "config", "verify", file]
    result = subprocess.run(command, capture_output=True, text=True, check=True)
    assert result.stdout.startswith("OK: 8 records")
    assert "tournaments.verification" in result.stderr
    assert "django" not in result.stderr


def test_exports_verify_once_the_game_has_gained_an_option(organiser, monkeypatch):
    cup = new_cup(organiser, "random", "greedy")
    work()
    before = export(organiser, cup)
    lama = GAMES["lama"]
    options = (*lama.options, FlagOption("house_rule", "", default=False))
    monkeypatch.setitem(GAMES, "lama", replace(lama, options=options))

    header, *records = verified(organiser, cup)
    assert header["tournament"]["options"] == records[0]["options"]
    assert run_verify(before).exit_code == run_verify([before[0], *records]).exit_code == 0
    records[0]["options"]["house_rule"] = True
    assert "`options`" in run_verify([before[0], *records]).output
