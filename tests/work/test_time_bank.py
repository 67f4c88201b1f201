"""A hosted seat's time bank lasts for its match, however many jobs play that."""

from collections import defaultdict
from itertools import pairwise

import pytest

from games.models import Job
from games.services import bots, leases
from tests.support.work import deliver, work
from tests.tournaments.cups import control, new_cup, play_out, schedule_only, verified
from tournaments.models import Rotation, Tournament
from tournaments.services import batches
from tournaments.services.queueing import PLAY_BATCH

BANK = 50
SLEEPER = """
import time

def choose(view, legal_moves, rng, clock):
    with open("_banks", "a") as banks:
        print(view["seat"], clock["match"], file=banks)
    time.sleep(0.03)
    return legal_moves[0]
"""


@pytest.fixture
def cup_against(organiser, settings, tmp_path, monkeypatch):
    """Makes a tournament of two matches with a bank, in which each job makes one move."""
    settings.BOTS_DIR = tmp_path
    (tmp_path / "sleeper.py").write_text(SLEEPER)
    organiser.new_player("sleeper", bot="sleeper.py")
    monkeypatch.setattr(leases, "SLICE_SECONDS", 0)
    monkeypatch.setattr(batches.BatchRun, "_keep_going", lambda self: False)

    def cup_against(rival):
        cup = new_cup(organiser, "sleeper", rival, seed="a", start=False)
        Tournament.objects.update(match_seconds=BANK)
        return control(organiser, cup, "start")

    yield cup_against
    bots.pool.close()


def check_banks(folder):
    """Each match's bank began full, and fell with every move."""
    by_match = defaultdict(list)
    for line in (folder / "_banks").read_text().splitlines():
        seat, left = line.split()
        by_match[seat].append(float(left))
    assert [banks[0] for banks in by_match.values()] == [BANK, BANK]
    for banks in by_match.values():
        assert len(banks) > 1
        assert all(before > after for before, after in pairwise(banks))


def test_it_survives_a_suspended_rotation(organiser, cup_against, tmp_path):
    cup = cup_against("greedy")
    work()
    check_banks(tmp_path)
    assert [match["match_seconds"] for match in organiser.matches(tournament=cup["id"])] == [
        BANK
    ] * 2


def test_it_survives_a_remote_players_turns(organiser, cup_against, tmp_path):
    organiser.new_player("remote")
    cup_against("remote")
    play_out(organiser)
    check_banks(tmp_path)


def test_progress_that_was_stored_without_it_resumes(organiser, cup_against):
    cup = cup_against("greedy")
    schedule_only()
    deliver(Job.objects.get(task=PLAY_BATCH))
    rotation = Rotation.objects.get()
    del rotation.progress["time_used"]
    rotation.save()
    work()
    assert len(verified(organiser, cup)[1:]) == 2
