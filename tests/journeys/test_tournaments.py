"""Following a tournament, and organising one."""

import re

from playwright.sync_api import expect

from tests.support.api import eventually, ok
from tests.support.browser import PHONE, broken_words, fits, is_on_screen
from tests.tournaments.cups import SHORT

pytest_plugins = ["tests.support.browser"]
HOUSE = ("greedy", "careful", "random")
NARROW = {"width": 320, "height": 720}


def played(server, *entrants, by=None, **fields):
    cup = (by or server.organiser).new_tournament(*entrants, options=SHORT, **fields)
    eventually(lambda: server.api.tournament(cup)["status"] == "finished")
    return cup


def in_dashboard(cup):
    return f"/admin/tournaments/tournament/{cup['id']}/change/"


def test_every_result_leads_to_its_matches(server, visit):
    cup = played(server, *HOUSE, format="knockout", rotations=3)
    winner = server.api.standings(cup)[0]["player"]
    page = visit(f"/tournaments/{cup['id']}/")
    expect(page.get_by_text(f"{winner} wins the tournament.")).to_be_visible()

    page.locator(".round", has_text="Final").get_by_role("link").click()
    expect(page.get_by_role("link", name="Replay")).to_have_count(6)
    page.get_by_label("Player").fill(winner)
    page.get_by_label("Outcome").select_option("won")
    page.get_by_role("button", name="Find").click()
    opponent = server.api.standings(cup)[1]["player"]
    won = server.api.matches(tournament=cup["id"], player=winner, opponent=opponent, outcome="won")
    expect(page).to_have_url(re.compile("outcome=won"))
    expect(page.get_by_role("link", name="Replay")).to_have_count(len(won))

    page.go_back()
    page.go_back()
    page.locator(".heat-map td a").first.click()
    expect(page.get_by_role("heading", level=1)).to_contain_text(f"Matches of {winner} against")
    page.goto(f"/tournaments/{played(server, 'random', 'careful', format='gauntlet')['id']}/")
    expect(page.locator("#verdicts")).to_contain_text("careful is stronger than random")
    page.locator("#verdicts").get_by_role("link").click()
    expect(page.get_by_role("link", name="Replay").first).to_be_visible()


def test_a_narrow_phone_breaks_no_name_and_cuts_none(server, somebody):
    page = somebody("/", "--organiser", viewport=NARROW)
    twins = [f"{page.name}-with-a-very-long-name-{n}" for n in (1, 2)]
    for name in twins:
        page.api.new_player(name, bot="greedy")
    cups = [
        played(
            server, *HOUSE, *twins, by=page.api, format=format, rated=format == "swiss", rotations=2
        )
        for format in ("swiss", "knockout", "round_robin", "gauntlet")
    ]
    match = server.api.matches(tournament=cups[0]["id"], player="careful")[0]
    paths = [
        "/",
        "/matches/",
        "/games/lama/leaderboard/",
        "/players/careful/",
        "/guide/",
        "/account/",
    ]
    paths += [f"/tournaments/{cup['id']}/" for cup in cups] + list(map(in_dashboard, cups))
    cut = """[...document.querySelectorAll("main *")].filter(each =>
      getComputedStyle(each).textOverflow == "ellipsis" && each.scrollWidth > each.clientWidth
      && each.localName != "select").length"""
    for path in [*paths, f"/matches/{match['id']}/?move=last"]:
        page.goto(path)
        page.locator("main, #content").first.wait_for()
        assert (path, broken_words(page), fits(page), page.evaluate(cut)) == (path, [], True, 0)


def test_a_member_enters_and_withdraws(server, somebody):
    cup = server.organiser.new_tournament("greedy", start=False, open_entry=True, move_seconds=600)
    page = somebody(f"/tournaments/{cup['id']}/")
    for suffix in "ab":
        page.api.new_player(page.name + suffix)
    page.get_by_label("Your player").select_option(name := f"{page.name}b")
    page.api.new_player(f"{page.name}c")
    expect(page.get_by_role("option")).to_have_count(3)
    page.get_by_role("button", name="Enter").dblclick()
    expect(page.get_by_role("status")).to_have_text(f"{name} is entered.")
    ok(server.organiser.post(f"tournaments/{cup['id']}/start/"))

    page.get_by_role("link", name=f"Withdraw {name}").click()
    page.get_by_role("button", name="Withdraw").dblclick()

    expect(page.locator("#summary .badge")).to_have_text("Finished")
    expect(page.locator("#standings")).to_contain_text("2 forfeited")
    expect(page.locator("#detail").get_by_text("Forfeited", exact=True)).to_have_count(2)


def test_a_person_is_warned_of_the_clocks_and_led_to_the_waiting_matches(server, somebody):
    cup = server.organiser.new_tournament("greedy", start=False, open_entry=True, move_seconds=600)
    page = somebody(f"/tournaments/{cup['id']}/", viewport=PHONE)
    page.api.new_player(page.name)
    expect(page.locator("#taking-part")).to_contain_text("your matches start together")
    page.get_by_role("button", name="Enter").click()
    expect(page.get_by_role("status")).to_have_text(f"{page.name} is entered.")

    ok(server.organiser.post(f"tournaments/{cup['id']}/start/"))

    expect(page.get_by_text("2 matches are waiting for your move.")).to_be_in_viewport()
    page.locator("#own-turns").get_by_role("link", name="Play").first.click()
    expect(page.locator("#commentary")).to_contain_text("Your turn")
    ok(server.organiser.post(f"tournaments/{cup['id']}/cancel/"))


def test_an_organiser_edits_a_gauntlet_and_runs_it_again(server, somebody):
    page = somebody("/admin/", "--organiser")
    cup = page.api.new_tournament(*HOUSE, format="gauntlet", start=False, options=SHORT)
    page.goto(in_dashboard(cup))
    page.get_by_role("link", name="Remove greedy").click()
    expect(page.get_by_text("It is the challenger, so careful takes its place.")).to_be_visible()
    page.get_by_role("link", name="Go back").click()

    page.get_by_role("link", name="Edit").click()
    page.get_by_label("Challenger").select_option("random")
    page.get_by_label("Rotations at a table").fill("8")
    expect(page.locator("output")).to_have_text("3 entrants will play up to 32 matches.")
    page.get_by_label("Rated").check()
    page.get_by_role("button", name="Save the tournament").click()
    expect(page.get_by_label("Rated")).to_be_focused()
    assert is_on_screen(page.locator(".kb-field .errorlist"))
    page.get_by_label("Rated").uncheck()
    page.context.clear_cookies(name="sessionid")
    page.get_by_role("button", name="Save the tournament").click()
    page.sign_in()
    expect(page.get_by_label("Rotations at a table")).to_have_value("8")
    page.get_by_role("button", name="Save the tournament").dblclick()
    expect(page.locator("#log")).to_contain_text("Rotations: 1000 → 8.")

    page.get_by_role("button", name="Start").dblclick()
    expect(page.locator("#progress")).to_contain_text("finished")
    expect(page.locator("#progress p", has_text="random")).to_have_count(2)
    page.get_by_role("link", name="Run it again").click()
    page.get_by_role("button", name="Create the tournament").dblclick()
    again = server.api.tournament({"id": page.locator("#log a").get_attribute("href")[-36:]})
    first = server.api.tournament(cup)
    same = ("name", "format", "rotations", "options")
    assert [again[key] for key in same] == [first[key] for key in same]
    assert (again["entrants"][0], again["status"]) == ("random", "open")


def test_the_dashboard_says_when_it_has_lost_its_session_or_its_server(server, somebody, visit):
    visit.expected.append("ERR_INTERNET_DISCONNECTED")
    page = somebody("/admin/", "--organiser")
    page.api.new_player(page.name)
    cup = page.api.new_tournament(page.name, "greedy", move_seconds=600)
    page.goto(in_dashboard(cup))
    page.context.set_offline(True)
    expect(page.get_by_role("alert")).to_contain_text("The server is not answering")
    page.context.set_offline(False)
    page.context.clear_cookies(name="sessionid")
    expect(page.get_by_role("alert")).to_contain_text("Your session has ended")

    page.get_by_role("button", name="Pause").click()
    page.sign_in()
    expect(page.get_by_text("Nothing was done. Press the button again.")).to_be_visible()
    page.get_by_role("button", name="Pause").click()
    expect(page.locator("#progress")).to_contain_text(f"it was waiting for {page.name}")


def test_workers_bot_faults_and_retry_with_real_rows(server, somebody):
    page = somebody("/admin/", "--admin")
    (server.folder / f"bots/{page.name}.py").write_text("def choose(*_): raise KeyError('<b>')")
    page.api.new_player(page.name, bot=f"{page.name}.py")
    page.api.new_match(page.name, "greedy", options=SHORT)
    expect(page.locator("#workers .kb-badge[data-status=alive]").nth(1)).to_be_visible()
    expect(page.locator("#workers [data-status=down]")).to_have_count(0)
    page.locator("#faults").get_by_role("link", name=f"{page.name}, turn 0").click()
    expect(page.locator("pre")).to_contain_text("KeyError: '<b>'")

    def in_shell(code):
        server.run("manage", "shell", "-c", code, check=True)

    # A job that a worker really fails at, for the last time: its target is no id.
    job = {"task": "games.unseal", "target": "mend me", "queue": "bulk", "attempts": 4}
    in_shell(f"Job.objects.create(**{job}, due_at='2020-01-01T00:00Z')")
    page.get_by_role("link", name="Dashboard").click()
    expect(page.locator("#parked")).to_contain_text("games.unseal")
    in_shell(f"Job.objects.filter(parked=True).update(target='{server.api.matches()[0]['id']}')")
    page.get_by_role("button", name="Retry").dblclick()
    expect(page.get_by_text("Jobs queued again: 1.")).to_be_visible()
    page.goto("/admin/games/job/?q=unseal")
    eventually(lambda: page.reload() and page.get_by_text("No jobs were found.").is_visible())
