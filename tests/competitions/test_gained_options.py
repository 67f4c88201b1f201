"""Rows that were stored before Idiot had its house rules."""

from games.models import Match
from games.rules.idiot.cards import NO_HOUSE_RULES
from tests.competitions.classes import Class
from tests.support.api import ok
from tournaments.models import Tournament

OLD = {"swap": True, "two_plays_again": False, "move_limit": 50}


def test_a_competition_accepts_its_own_options_back(uploads, organiser, account):
    course = Class(organiser, game="idiot", options=OLD)
    course.join(account("ada"), "ada", "def choose(view, legal, rng):\n    return legal[0]\n")
    Tournament._base_manager.update(options=OLD)

    assert course.edit(options=course.now()["options"])["options"] == OLD | NO_HOUSE_RULES


def test_a_match_shows_all_options_and_goes_on(organiser):
    organiser.new_player("north")
    match = organiser.new_match("north", "north", game="idiot", options=OLD)
    Match.objects.update(options=OLD)

    assert organiser.match(match)["options"] == OLD | NO_HOUSE_RULES
    assert ok(organiser.move(match))["turn"] == 1
