"""The commands are read from the manual, so it cannot drift from what works."""

import re
import subprocess

from tests.faults.services import postgres_programs
from tests.support.server import ROOT

IN_THE_CONTAINER = "docker compose exec -T postgres "


def run_documented(heading, server, env):
    manual = (ROOT / "docs/reference/deploying.md").read_text()
    commands = re.search(rf"### {heading}\n.*?```sh\n(.*?)```", manual, re.DOTALL)[1]
    script = commands.replace(IN_THE_CONTAINER, f"{postgres_programs()}/")
    subprocess.run(["sh", "-ec", script], cwd=server.folder, env=server.env | env, check=True)


def check_play_goes_on_from_a_backup(play, undisturbed, database, env):
    server = play.server
    play.reach_the_middle()
    held = play.south.hold_a_turn()
    run_documented(f"Back up {database}", server, env)
    play.south.play_on()
    assert play.finish() == undisturbed

    server.stop()
    run_documented(f"Restore {database}", server, env)
    server.start()
    play.struck()

    restored = play.south.api.match(held)
    for field in ("status", "turn", "view", "legal_moves"):
        assert restored[field] == held[field]
    play.seat_players()
    play.check(undisturbed)


def test_postgresql(play, undisturbed):
    env = play.server.postgres.client_env
    check_play_goes_on_from_a_backup(play, undisturbed, "PostgreSQL", env)


def test_sqlite(embedded_play, undisturbed):
    check_play_goes_on_from_a_backup(embedded_play, undisturbed, "SQLite", {})
