from contextlib import nullcontext
from datetime import UTC, datetime, timedelta

from django.utils import timezone

from config.dashboard.chart import SPANS, finished_over_time
from config.models import WorkerHeartbeat
from games.models import Job, Match, Outage
from players.models import Account
from tests.dashboard.browsing import at, listing, park, press, read
from tests.support.work import let_time_pass, work
from tests.tournaments.cups import control, new_cup, remove
from tournaments.admin.progress import progress_of
from tournaments.models import Entry, Tournament
from tournaments.services import organising, pace


def test_it_names_the_player_that_holds_a_tournament_up(as_organiser, organiser):
    organiser.new_player("sleepy")
    cup = new_cup(organiser, "sleepy", "greedy", "random", move_seconds=3600)
    work()
    Match.objects.unfinished().update(deadline=timezone.now() + timedelta(minutes=20))
    page = read(as_organiser, "/admin/")
    assert "2 of 6" in page
    assert "Waiting for sleepy: its move in 4 matches, for up to 40 min." in page
    assert "If sleepy stays silent, its present matches alone take up to 2 h more" in page
    control(organiser, cup, "pause")
    assert "When it was paused, it was waiting for sleepy: its move in 4" in read(
        as_organiser, "/admin/"
    )


def test_and_one_that_another_tournament_keeps_busy(as_organiser, organiser):
    organiser.new_player("busy", max_matches=1)
    new_cup(organiser, "busy", "greedy")
    work()
    second = new_cup(organiser, "busy", "random")
    work()
    assert "Waiting for busy: it has no room, with 1 match in" in read(as_organiser, at(second))


def test_and_the_hosted_bot_that_thinks_longest(as_organiser, organiser, monkeypatch):
    clock = [0]

    def taking(seconds):
        def bot(view, legal_moves, seed):
            clock[0] += seconds
            return legal_moves[0]

        return bot

    costs = {"random": 0, "greedy": 9, "careful": 0.001}
    monkeypatch.setattr("games.bots.bot.perf_counter", lambda: clock[0])
    monkeypatch.setattr(
        "games.services.bots.borrow", lambda player, *_: nullcontext(taking(costs[player.name]))
    )
    organiser.new_player("sleepy")  # keeps the tournament running
    cup = new_cup(organiser, "sleepy", *costs, move_seconds=3600)
    work()
    assert "Slowest hosted bot: greedy, with 100% of their" in read(as_organiser, "/admin/")

    thought = dict(Entry.objects.values_list("player__name", "seconds_thought"))
    assert thought["random"] == thought["sleepy"] == 0
    movers = [
        match.player_names[event["seat"]]
        for match in Match.objects.exclude(seats__player__name="sleepy").with_players()
        for event in match.history().events()
    ]
    assert thought["greedy"] == 9 * movers.count("greedy")

    remove(organiser, cup, "greedy")
    assert "Slowest hosted bot: careful" in read(as_organiser, at(cup))


def test_time_left_follows_the_pace_and_leaves_pauses_and_outages_out(organiser):
    new_cup(organiser, "random", "greedy", rotations=50, start=False)
    cup, start = Tournament.objects.get(), timezone.now()
    for service, minute in ((organising.start, 0), (organising.pause, 4), (organising.resume, 54)):
        service(cup.organiser, cup.pk, start + timedelta(minutes=minute))
    Tournament.objects.update(finished_matches=25)
    for since, until in [(30, 56), (58, 598)]:
        Outage.objects.create(
            start=start + timedelta(minutes=since), end=start + timedelta(minutes=until)
        )
    (progress,) = progress_of(Tournament.objects.all(), start + timedelta(minutes=602))
    assert progress.time_left == "30 min"


def test_the_chart_puts_each_match_in_its_bar(organiser, admin):
    new_cup(organiser, "random", "greedy", start=False)
    cup, now = Tournament.objects.get(), datetime(2030, 1, 2, 12, 30, tzinfo=UTC)
    for minutes in (0, 30, 30, 31, 24 * 60):
        ended_at = now - timedelta(minutes=minutes)
        pace.add_finished(cup, 10, ended_at)
        single = admin.new_match("random", "greedy")
        work()
        Match.objects.filter(pk=single["id"]).update(ended_at=ended_at)

    def bars(name):
        return finished_over_time(Account.objects.get(username=name), SPANS["day"], now).bars

    assert [bar.matches for bar in bars("organiser")] == [0] * 22 + [10, 30]
    assert [bar.matches for bar in bars("admin")] == [0] * 22 + [11, 33]
    assert bars("admin")[-1].start == now.replace(minute=0)


def test_and_counts_what_a_tournament_plays_once(organiser):
    organiser.new_player("leaver")
    cup = new_cup(organiser, "random", "greedy", "leaver", rotations=2)
    work()
    organiser.delete(f"tournaments/{cup['id']}/entries/leaver/")
    work()
    chart = finished_over_time(Account.objects.get(), SPANS["hour"], timezone.now())
    assert chart.total == Match.objects.count() == 12


def test_it_says_whether_workers_are_alive_and_what_waits(as_organiser, organiser):
    new_cup(organiser, "random", "greedy")
    page = read(as_organiser, "/admin/")
    assert "1 waiting" in page
    assert page.count("No worker has been heard from. down") == 2
    WorkerHeartbeat.objects.create(queue="live", at=timezone.now() + timedelta(hours=1))
    assert read(as_organiser, "/admin/").count("No worker has been heard from.") == 1


def test_it_says_for_whom_the_server_moved(as_admin, owner):
    match = owner.new_match("north", "south", move_seconds=1)
    let_time_pass(2)
    assert f"1 for {match['players'][match['to_move']]}" in read(as_admin, "/admin/")


def test_parked_jobs_can_be_retried_singly_or_together(as_admin):
    one, *rest = (park("Its worker died or hung each time.", target) for target in "123")
    assert "Its worker died or hung each time. Retry" in read(as_admin, "/admin/")
    assert press(as_admin, at(one, "retry")) == "success: Jobs queued again: 1."
    assert Job.objects.filter(parked=True).count() == 2
    press(as_admin, listing(Job), action="retry_selected", _selected_action=[j.pk for j in rest])
    assert not Job.objects.filter(parked=True).exists()
