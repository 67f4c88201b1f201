"""What the tests of tournaments share."""

import json

from click.testing import CliRunner

from games.models import Job
from tests.support.api import ok, whole
from tests.support.work import deliver, work
from tournaments.cli.verify import verify
from tournaments.services.queueing import ADVANCE

SHORT = {"round_limit": 1}
"""LAMA options for a match of a dozen moves."""


def new_cup(organiser, *entrants, **fields):
    return organiser.new_tournament(*entrants, **{"options": SHORT} | fields)


def bots(owner, count, bot="random"):
    names = [f"{bot}-{number}" for number in range(count)]
    for name in names:
        owner.new_player(name, bot=bot)
    return names


def path(cup, rest=""):
    return f"tournaments/{cup['id']}/{rest}"


def control(api, cup, action):
    return ok(api.post(path(cup, f"{action}/")))


def remove(api, cup, name):
    response = api.delete(path(cup, f"entries/{name}/"))
    assert response.status_code == 204, response.content


def rows(api, cup):
    return {row["player"]: row for row in api.standings(cup)}


def running(api, cup, **query):
    return api.matches(tournament=cup["id"], status="running", **query)


def schedule_only():
    """Take the tournaments' next step, and play nothing."""
    for job in Job.objects.filter(task=ADVANCE):
        deliver(job)


def move_briefly(api, match):
    """Quit the round, if it is the caller's turn. That is the quickest way to play a match out."""
    if (match := api.match(match))["legal_moves"]:
        ok(api.move(match, "quit"))


def play_to_the_end(api, match):
    while api.match(match)["status"] == "running":
        move_briefly(api, match)
        work()


def play_out(*remote):
    """Work, and move for these clients, until nobody has anything to do."""
    work()
    while turns := [(api, match) for api in remote for match in ok(api.get("turns/"))["turns"]]:
        for api, match in turns:
            move_briefly(api, match)
        work()


def resign(api, match):
    ok(api.post(f"matches/{match['id']}/resign/"))
    work()


def export(api, cup):
    """The header, then the records."""
    return [json.loads(line) for line in whole(api.get(path(cup, "export.jsonl"))).splitlines()]


def run_verify(content):
    if isinstance(content, list):
        content = "".join(json.dumps(line) + "\n" for line in content)
    return CliRunner().invoke(verify, ["-"], input=content, catch_exceptions=False)


def verified(api, cup):
    lines = export(api, cup)
    result = run_verify(lines)
    assert result.exit_code == 0, result.output
    return lines
