from playwright.sync_api import expect

from tests.support.api import ok

pytest_plugins = ["tests.support.browser"]

MARKUP = "<img src=x onerror=alert(1)>"


def test_a_tournaments_page_updates_itself(visit, server):
    cup = server.organiser.new_tournament(
        "greedy", "careful", start=False, name=MARKUP, rotations=2, options={"round_limit": 1}
    )
    page = visit(f"/tournaments/{cup['id']}/", viewport={"width": 375, "height": 700})
    expect(page.get_by_role("heading", name="Entrants")).to_be_visible()

    ok(server.organiser.post(f"tournaments/{cup['id']}/start/"))

    expect(page.locator("#summary .badge")).to_have_text("Finished")
    ranked = [row["player"] for row in server.api.standings(cup)]
    expect(page.locator("#standings tbody th")).to_have_text(ranked)
    expect(page.get_by_role("heading", level=1)).to_have_text(MARKUP)
    assert page.evaluate("document.documentElement.scrollWidth") == 375
