import pytest

from players.models import Player
from tests.competitions.classes import Class
from tournaments.formats import matchmaking
from tournaments.services.competitions import similarity


@pytest.fixture
def short_ladder(db, monkeypatch):
    """One that is content with a few dozen matches a bot, and has no slow house bot."""
    Player.objects.filter(name="search").delete()
    monkeypatch.setattr(matchmaking, "MOST_MATCHES", 40)
    monkeypatch.setattr(similarity, "POSITIONS", 10)


@pytest.fixture
def course(uploads, organiser, short_ladder):
    return Class(organiser)


@pytest.fixture
def student(course, account):
    """Makes a member, whose player has the account's name."""
    return lambda name, code=None, **fields: course.join(account(name), name, code, **fields)
