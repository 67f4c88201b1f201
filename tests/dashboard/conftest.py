import pytest

from tests.dashboard.browsing import signed_in


@pytest.fixture
def as_organiser(organiser):
    return signed_in("organiser")


@pytest.fixture
def as_admin(admin):
    return signed_in("admin")
