from playwright.sync_api import expect

from tests.support.api import ok
from tests.support.browser import sign_in

pytest_plugins = ["tests.support.browser"]

NAME = "<b>Autumn</b> cup"


def test_an_organiser_creates_a_tournament_starts_it_and_sees_it_finish(server, visit):
    server.account("dashboard-organiser", "--organiser", "--password", "correct horse")
    page = visit("/admin/login/")
    sign_in(page, "dashboard-organiser", "correct horse")
    page.get_by_role("link", name="New tournament").click()

    page.get_by_label("Name", exact=True).fill(NAME)
    page.get_by_label("Game", exact=True).select_option("idiot")
    expect(page.get_by_label("Round limit")).to_be_hidden()
    page.get_by_label("Game", exact=True).select_option("lama")
    page.get_by_label("Round limit").fill("1")
    page.get_by_label("Rotations at a table").fill("2")
    for bot in ("random", "greedy", "careful"):
        page.get_by_role("checkbox", name=bot, exact=True).check()
    expect(page.locator("output")).to_have_text("3 entrants will play 12 matches.")
    page.get_by_role("button", name="Create the tournament").click()

    page.get_by_role("button", name="Start").press("Enter")
    expect(page.locator("#progress")).to_contain_text("finished")
    expect(page.locator("#progress")).to_contain_text("12 of 12")
    tournament = ok(server.api.get(f"tournaments/{page.url.split('/')[-3]}/"))
    assert (tournament["name"], tournament["options"]["round_limit"]) == (NAME, 1)

    page.get_by_role("link", name="Dashboard").click()
    expect(page.locator("#chart")).to_contain_text("12 in the last hour")
    expect(page.get_by_role("link", name=NAME)).to_be_visible()


def test_its_menus_and_filters_open_by_keyboard(server, visit):
    server.account("keyboard-organiser", "--organiser", "--password", "correct horse")
    page = visit("/admin/games/match/", viewport={"width": 800, "height": 800})
    sign_in(page, "keyboard-organiser", "correct horse")

    page.get_by_role("button", name="Filters").press("Enter")
    page.get_by_role("link", name="With a forfeit").press("Enter")
    expect(page.get_by_text("No matches were found.")).to_be_visible()

    page.get_by_role("button", name="Menu").press("Enter")
    page.get_by_role("button", name="keyboard-organiser").press(" ")
    expect(page.get_by_role("button", name="Log out")).to_be_visible()
