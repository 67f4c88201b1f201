import pytest

from players.services import presence


@pytest.fixture(autouse=True)
def no_earlier_polls():
    presence._polled.clear()


@pytest.fixture
def bot(account):
    """Makes a remote player with an account of its own, which is its `owner`."""

    def bot(name, **fields):
        owner = account(name)
        player = owner.new_player(name, **fields)
        player.owner = owner
        return player

    return bot
