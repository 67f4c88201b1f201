"""Idiot's house rules in a real browser."""

from playwright.sync_api import expect

from tests.support.api import ok
from tests.support.browser import PHONE, fits, is_on_screen

pytest_plugins = ["tests.support.browser"]

SEED = "house 505"  # Without a swap, seat 0 leads from 4 9 K, and seat 1 holds 9 J A.


def test_a_person_chooses_house_rules_and_the_table_explains_them(somebody):
    page = somebody()
    form = page.get_by_role("form", name="Play Idiot")
    form.get_by_text("More opponents and options").click()
    form.get_by_label("Low card").select_option("7")
    form.get_by_label("Plain finish").check()
    form.get_by_role("button").click()

    expect(page.locator(".felt-heading")).to_have_text("Low 7 · Plain finish")
    expect(page.locator("#sheet")).to_contain_text("the next card must be a 7 or lower")
    expect(page.locator("#sheet p")).to_have_count(2)


def test_the_table_shows_a_skipped_seat_and_the_card_that_counts(somebody, new_player):
    page, rival = somebody(viewport=PHONE), new_player()
    page.api.new_player(page.name)
    options = {"swap": False, "low_card": 4, "skip_card": 4, "clear_card": 9, "plain_finish": True}
    match = page.api.new_match(page.name, None, game="idiot", options=options, seed=SEED)
    ok(rival.post(f"matches/{match['id']}/join/", player=rival.name))
    page.goto(f"/matches/{match['id']}/")

    page.get_by_role("button", name="Play a 4").click()
    expect(page.locator("#log")).to_contain_text(f"played a 4. {rival.name} is skipped.")
    expect(page.locator("#commentary")).to_contain_text("Your turn. The 4 is the low card.")
    expect(page.locator(".near button.card")).to_have_count(1)
    page.get_by_role("button", name="Play a 9").click()

    expect(page.locator(".centre")).to_contain_text("Pile 2 · the 4 counts")
    assert fits(page)
    assert all(map(is_on_screen, page.locator(".controls button, .near .hand .card").all()))
