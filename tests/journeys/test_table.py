"""The match page in a real browser: watching, playing by clicking, and replaying."""

import re
import uuid

import pytest
from playwright.sync_api import expect

from tests.support.api import eventually, ok
from tests.support.browser import PHONE, is_on_screen

pytest_plugins = ["tests.support.browser"]

PLUS_SEED = "plus 4"  # The first seat can play one plus card.
LAPTOP = {"width": 1366, "height": 650}
MOVE = "#table button[data-move]:enabled"


@pytest.fixture
def signed_in(somebody):
    return somebody()


def start(page, title, **options):
    form = page.get_by_role("form", name=f"Play {title}")
    form.get_by_label("Against").select_option("greedy")
    form.get_by_text("More opponents and options").click()
    for name, value in options.items():
        form.locator(f"[name=option_{name}]").fill(str(value))
    form.get_by_role("button").click()


def play_to_the_end(page, server):
    """Clicks the first card that can be played, or else a button. Returns the match's record."""
    on_offer = page.locator("#table button:enabled, #slider").first
    while on_offer.get_attribute("id") != "slider":
        cards = page.locator(".near button.card")
        if cards.count():
            cards.first.click()
            if (how_many := page.locator("[data-next]")).count():
                how_many.first.click()
        else:
            page.locator(MOVE).first.click()
    expect(page.locator("#commentary")).to_contain_text(re.compile("wins|share the win"))
    record = server.api.record({"id": page.locator("#match").get_attribute("data-id")})
    assert (record["forced"], record["forfeits"]) == ([], [])
    return record


def names_of_cards(page, seat):
    cards = page.locator(f"[data-seat='{seat}'] .hand:not(.hidden) .card")
    return cards.evaluate_all("cards => cards.map(card => card.ariaLabel)")


def at_turn(page, turn):
    expect(page.locator("#table")).to_have_attribute("data-turn", str(turn))


def test_a_person_plays_lama_to_its_end(signed_in, server):
    start(signed_in, "LAMA", round_limit=1)

    record = play_to_the_end(signed_in, server)

    totals = signed_in.locator("#sheet tfoot td")
    expect(totals).to_have_text([str(score) for score in record["result"]["scores"]])


def test_a_person_plays_idiot_to_its_end(signed_in, server):
    start(signed_in, "Idiot", move_limit=50)
    lay = signed_in.get_by_role("button", name="Lay these face up")
    chosen = []
    for position in (0, 1, 5):
        expect(lay).to_be_disabled()
        card = signed_in.locator(f"[data-key='{position}']")
        chosen.append(card.locator(".pip").inner_text())
        card.press("Space")
    signed_in.keyboard.press("Enter")  # the third card sends the focus to the button

    record = play_to_the_end(signed_in, server)

    assert sorted(record["moves"][0].split()[1:]) == sorted(chosen)


def test_a_person_joins_an_open_seat_while_a_visitor_watches(signed_in, visit, server, new_player):
    host = new_player()
    match = server.organiser.new_match(host.name, None)
    visitor = visit(f"/matches/{match['id']}/")
    expect(visitor.locator("#commentary")).to_have_text("Waiting for players.")

    signed_in.reload()
    signed_in.get_by_role("row", name=host.name).get_by_role("link", name="Join").click()
    signed_in.get_by_role("button", name="Join the match").click()
    expect(signed_in.locator("#commentary")).to_have_text(f"{host.name} starts.")
    ok(host.move(host.match(match), "draw"))

    expect(visitor.locator("#commentary")).to_have_text(f"{host.name} drew a card.")
    expect(visitor.get_by_role("img", name="7 hidden cards")).to_be_visible()
    assert names_of_cards(visitor, 0) == names_of_cards(visitor, 1) == []
    expect(signed_in.locator("#commentary")).to_contain_text("Your turn")
    assert (len(names_of_cards(signed_in, 0)), len(names_of_cards(signed_in, 1))) == (0, 6)

    signed_in.get_by_text("Resign").click()
    signed_in.get_by_role("button", name="Give up my seat").click()
    visitor.wait_for_url("**?move=*")  # The live page says who won too, just before it leaves.
    expect(visitor.locator("#commentary")).to_contain_text(f"{host.name} wins.")
    assert len(names_of_cards(visitor, 0)) == 7


def test_a_visitor_steps_through_a_replay(visit, server, new_player):
    player = new_player()
    setup = {"seed": "replay", "options": {"target_score": 100}}
    dealt = server.organiser.new_match(player.name, "greedy", "greedy", **setup)
    ok(server.organiser.post(f"matches/{dealt['id']}/cancel/"))
    match = server.organiser.new_match("greedy", "greedy", "greedy", **setup)
    eventually(lambda: server.api.match(match)["seed"])
    last = server.api.match(match)["turn"]
    assert last > 200, "It must reach into a second reel."

    page = visit(f"/matches/{match['id']}/")
    at_turn(page, 0)
    assert names_of_cards(page, 0) == dealt["view"]["hand"]
    assert len(names_of_cards(page, 1)) == len(names_of_cards(page, 2)) == 6

    page.get_by_role("button", name="Next move").click()
    at_turn(page, 1)
    for key, turn in [("ArrowRight", 2), ("ArrowRight", 3), ("ArrowLeft", 2)]:
        page.keyboard.press(key)
        at_turn(page, turn)
    page.get_by_role("slider").fill(str(last))
    expect(page.locator("#commentary")).to_contain_text(re.compile("wins|share the win"))
    page.get_by_role("button", name="Previous move").click()
    expect(page).to_have_url(re.compile(rf"\?move={last - 1}$"))

    page.reload()
    at_turn(page, last - 1)
    page.get_by_role("button", name="Play", exact=True).click()
    at_turn(page, last)


def test_the_plain_drawing_is_enough_to_play_with(signed_in):
    # The server has no third game, so LAMA stands in for one.
    signed_in.route(
        "**/lama-drawing/table.js",
        lambda route: route.continue_(url=route.request.url.replace("lama-drawing", "plain")),
    )
    start(signed_in, "LAMA")

    signed_in.get_by_role("button", name="draw", exact=True).click()

    expect(signed_in.locator("#log li").last).to_contain_text("chose “draw”")
    expect(signed_in.locator(".plain-view")).to_contain_text("Discards")


def seated_at(somebody, *opponents, viewport=None, **setup):
    """A person's page, at a match in which it has the first seat."""
    page = somebody(**{"viewport": viewport} if viewport else {})
    page.api.new_player(page.name)
    page.match = page.api.new_match(page.name, *opponents, **setup)
    page.goto(f"/matches/{page.match['id']}/")
    return page


def test_the_others_moves_come_one_by_one_and_the_rounds_end_is_held(somebody):
    page = seated_at(somebody, "careful", "careful", seed="held")
    page.evaluate(
        """() => new MutationObserver(() => (window.seen ??= new Set()).add(+table.dataset.turn))
          .observe(table, { childList: true })"""
    )
    page.get_by_role("button", name="Quit the round").dblclick()
    page.wait_for_function("window.seen?.has(4)")
    assert page.evaluate("[...seen].filter(Boolean)")[:4] == [1, 2, 3, 4]
    page.get_by_role("button", name="Skip").dblclick()

    events = ok(page.api.get(f"matches/{page.match['id']}/events/"))["events"]
    last = next(event for event in events if "round_end" in event)
    end = last["round_end"]
    expect(page.locator("#table")).to_contain_text("The end of round 1")
    assert [names_of_cards(page, seat) for seat in range(3)] == end["hands"]
    expect(page.locator("[data-seat='0'] .cost")).to_have_text(f"Costs {end['points'][0]}")
    expect(page.locator("#players th a")).to_have_text([page.name, "careful 1", "careful 2"])
    page.get_by_role("button", name="Next round").dblclick()
    expect(page.locator("#commentary")).to_contain_text("Your turn")
    expect(page.locator("[data-seat='0']")).not_to_contain_text("quit the round")
    assert [e["move"] for e in events if e["seat"] == 0] == ["quit"]
    assert page.api.match(page.match)["turn"] == len(events)

    page.get_by_text("Resign").click()
    page.get_by_role("button", name="Give up my seat").dblclick()
    page.wait_for_url("**move=*")
    page.locator("#slider, #onward:visible").first.wait_for()
    eventually(lambda: page.api.match(page.match)["seed"])
    page.goto(f"/matches/{page.match['id']}/?move={last['turn']}")
    at_turn(page, last["turn"])
    page.keyboard.press("ArrowRight")
    page.wait_for_url("**held")
    page.reload()
    expect(page.locator("#table")).to_contain_text("The end of round 1")
    assert [names_of_cards(page, seat) for seat in range(3)] == end["hands"]
    page.keyboard.press("ArrowRight")
    expect(page.locator("#table")).to_contain_text("Round 2")


def test_a_running_clock_is_not_spent_on_watching(somebody):
    page = seated_at(somebody, "careful", "careful", seed="held", move_seconds=600)
    page.get_by_role("button", name="Quit the round").click()
    expect(page.locator("#commentary")).to_contain_text("Your turn. Round 1 is over")
    expect(page.get_by_role("heading", name="How round 1 ended")).to_be_visible()


def test_a_second_enter_or_click_makes_no_move_in_the_next_turn(somebody):
    page = seated_at(somebody, "greedy", seed="twice", move_seconds=600)
    draw = page.get_by_role("button", name="Draw a card")
    expect(draw).to_be_enabled()
    draw.press("Enter")
    at_turn(page, 2)
    expect(draw).to_be_enabled()
    page.keyboard.press("Enter")
    draw.dblclick(delay=150)
    at_turn(page, 4)
    expect(draw).to_be_enabled()
    assert page.api.match(page.match)["turn"] == 4


def test_a_plus_card_and_the_party_edition_are_explained(somebody):
    page = seated_at(somebody, "greedy", seed=PLUS_SEED, options={"edition": "party"})
    expect(page.locator("#table")).to_contain_text("Party Edition")
    page.get_by_role("button", name=re.compile("Play . plus")).click()
    expect(page.locator("#commentary")).to_contain_text("A plus card gives another turn.")


def out_of_sight(page, selector):
    shown = page.locator(selector).all()
    assert len(shown) >= 4
    return [each.inner_text() for each in shown if not is_on_screen(each)]


def play_until(page, is_reached, preferred):
    """Makes the person's moves through the API, and then shows the position."""
    while True:
        (match,) = eventually(lambda: ok(page.api.get("turns/"))["turns"])
        if is_reached(match["view"]):
            break
        legal = match["legal_moves"]
        ok(page.api.move(match, next((move for move in preferred if move in legal), legal[0])))
    page.reload()
    expect(page.locator("#commentary")).to_contain_text("Your turn")


@pytest.mark.parametrize(
    ("game", "opponents"), [("lama", 1), ("lama", 5), ("idiot", 1), ("idiot", 3)]
)
def test_a_small_screen_shows_the_buttons_the_hand_and_the_scores(somebody, game, opponents):
    page = seated_at(somebody, *["greedy"] * opponents, game=game)
    expect(page.locator("#commentary")).to_contain_text("Your turn")
    for screen in (PHONE, LAPTOP, {"width": 1440, "height": 780}):
        page.set_viewport_size(screen)
        assert out_of_sight(page, ".controls button, .score, .near .hand .card") == [], screen


def test_no_button_covers_a_large_hand(somebody):
    page = seated_at(somebody, "greedy", game="idiot", seed="large")
    play_until(page, lambda view: len(view["hand"]) >= 20, ["pickup", "chance"])

    for screen in (PHONE, LAPTOP):
        page.set_viewport_size(screen)
        assert out_of_sight(page, ".controls button, .near .hand .card") == [], screen
    page.set_viewport_size({"width": 360, "height": 400})
    hand, buttons = (page.locator(part).bounding_box() for part in (".near", ".controls"))
    assert buttons["y"] >= hand["y"] + hand["height"]
    page.evaluate("scrollTo(0, 0)")
    page.locator(".near .hand [aria-pressed]").first.dispatch_event("click")
    expect(page.locator("[data-next]").first).to_be_in_viewport()


@pytest.mark.parametrize("seats", [4, 6])
def test_a_phone_shows_every_number_of_the_score_sheet_in_full(somebody, seats):
    page = seated_at(somebody, *["greedy"] * (seats - 1), seed="sheet", viewport=PHONE)
    play_until(page, lambda view: view["round"] == 2, ["quit"])

    sheet = page.get_by_role("group", name="Scores by round")
    assert sheet.evaluate("sheet => sheet.scrollWidth <= sheet.clientWidth")
    lines = """cells => cells.map(cell => {
      const text = new Range();
      text.selectNodeContents(cell);
      return text.getClientRects().length;
    })"""
    assert sheet.locator("td").evaluate_all(lines) == [1] * 2 * seats


def test_resigning_shows_the_end_and_play_again_remembers(somebody):
    page = seated_at(somebody, "random", options={"edition": "party", "target_score": 25})
    page.get_by_role("button", name="Draw a card").click()
    expect(page.locator("#log li").last).to_contain_text("drew a card")
    page.get_by_text("Resign").click()
    page.get_by_role("button", name="Give up my seat").click()
    expect(page.locator("#commentary")).to_have_text(f"random wins. {page.name} resigned.")
    expect(page.locator("#permalink")).to_have_text(re.compile(r"Move (\d+) of \1"))

    page.get_by_role("link", name="Play again").click()
    page.get_by_role("button", name="Play LAMA").dblclick()
    expect(page.locator("#table")).to_contain_text("Party Edition · Round 1 · to 25")
    page.go_back()
    page.get_by_role("button", name="Play LAMA").click()
    expect(page.locator("#commentary")).to_contain_text("Your turn")
    matches = page.api.matches(player=page.name, status="running")
    assert [match["players"] for match in matches] == [[page.name, "random"]] * 2


def test_a_friend_signs_up_joins_and_leaves(somebody, visit):
    host = seated_at(somebody, None, None)
    friend = visit(host.url)
    friend.get_by_role("link", name="Sign in to join").click()
    friend.get_by_role("link", name="Sign up").click()
    friend.get_by_label("Username").fill(name := f"friend-{uuid.uuid4().hex[:8]}")
    for label in ("Password", "The password again"):
        friend.get_by_label(label, exact=True).fill("long enough")
    friend.get_by_role("button", name="Create the account").dblclick()
    expect(friend).to_have_url(host.url)
    friend.reload()
    friend.get_by_role("button", name="Join the match").dblclick()
    expect(host.locator("#players")).to_contain_text(name)

    friend.get_by_role("button", name="Leave the match").click()

    expect(host.locator("#players")).not_to_contain_text(name)
    assert host.api.match(host.match)["players"] == [host.name, None, None]


def test_a_table_that_has_lost_its_session_or_its_server_says_so(somebody, visit):
    visit.expected += ["status of 401", "ERR_INTERNET_DISCONNECTED"]
    page = seated_at(somebody, "greedy")
    draw = page.get_by_role("button", name="Draw a card")
    expect(draw).to_be_enabled()
    page.context.set_offline(True)
    draw.click()
    expect(page.locator("#trouble")).to_have_text("The server is not answering.")
    page.context.set_offline(False)

    page.context.clear_cookies(name="sessionid")
    draw.click()
    page.get_by_role("link", name="Sign in again").click()
    page.sign_in()
    draw.click()
    at_turn(page, 2)


def test_a_resumed_clock_ends_the_hold(somebody, server, new_player):
    page, rival = somebody(), new_player()
    page.api.new_player(page.name, invitable=True)
    cup = server.organiser.new_tournament(page.name, rival.name, move_seconds=600)
    match = eventually(lambda: ok(page.api.get("turns/"))["turns"])[0]
    ok(server.organiser.post(f"tournaments/{cup['id']}/pause/"))
    page.goto(f"/matches/{match['id']}/")
    page.get_by_role("button", name="Quit the round").click()
    at_turn(page, 1)
    ok(rival.move(rival.match(match), "quit"))
    expect(page.get_by_role("button", name="Next round")).to_be_visible()

    ok(server.organiser.post(f"tournaments/{cup['id']}/resume/"))

    expect(page.locator("#commentary")).to_contain_text("Your turn")
