"""A link beside one version's figures lists that version's matches or faults only."""

import pytest

from games.models import BotFault
from tests.competitions.classes import DASHBOARD
from tests.competitions.test_staff import CRASHES_AT_A_TABLE
from tests.dashboard.browsing import signed_in
from tests.pages.reading import read
from tests.support.api import ok
from tests.support.work import work


def versions_in(matches):
    return {match.versions[match.player_names.index("ada")] for match in matches}


@pytest.mark.slow
def test_the_links_leave_out_other_versions(course, student):
    ada = student("ada", CRASHES_AT_A_TABLE)
    work()
    for _ in range(2):  # Version 3 is the same code as version 2, so it has that one's matches.
        ok(ada.upload("ada", f"{CRASHES_AT_A_TABLE}CHANGED = True"), 201)
        work()
    assert versions_in(fault.match for fault in BotFault.objects.all()) == {1, 2}
    client, teacher = signed_in("ada"), signed_in("organiser")

    links = read(client, f"/competitions/{course.id}/").values_of("href")
    links = [link for link in links if "/matches/?player=ada" in link]
    assert len(links) >= 2
    for link in links:
        assert versions_in(client.get(link).context["page_obj"]) == {2}

    links = read(teacher, f"{DASHBOARD}{course.id}/change/").values_of("href")
    (link,) = (link for link in links if "botfault" in link and "q=ada" in link)
    assert versions_in(fault.match for fault in teacher.get(link).context["cl"].queryset) == {2}
