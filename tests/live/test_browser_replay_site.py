"""A site from `kortbord replay`, opened from disk and from a folder of a static host."""

import json
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from click.testing import CliRunner
from playwright.sync_api import expect

import kortbord
from config.cli.replay import replay
from tests.support.bots import write_files
from tests.support.browser import ErrorCollector

pytest_plugins = ["tests.support.browser"]
pytestmark = pytest.mark.xdist_group("server")  # beside the other tests that have a browser

LAST = "def choose(view, legal, rng):\n    print('<b>', len(legal))\n    return legal[-1]"


@pytest.fixture(params=["disk", "host"])
def address(request, tmp_path):
    if request.param == "disk":
        yield (tmp_path / "site").as_uri()
        return
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as host:
        threading.Thread(target=host.serve_forever, args=[0.01], daemon=True).start()
        yield f"http://127.0.0.1:{host.server_port}/site"
        host.shutdown()


def test_a_new_version_is_asked_about_a_lost_match(browser, address, tmp_path):
    records = kortbord.arena("idiot", ["greedy", "careful"], 4, "a").records
    write_files(tmp_path, {"records.json": json.dumps(records), "last.py": LAST})
    flags = [
        "--player",
        "greedy",
        "--lost",
        "--bot",
        tmp_path / "last.py",
        "--out",
        tmp_path / "site",
    ]
    assert CliRunner().invoke(replay, map(str, [tmp_path / "records.json", *flags])).exit_code == 0

    with browser.new_context() as context:
        (watch := ErrorCollector(address)).attach(context)
        page = context.new_page()
        page.goto(f"{address}/index.html")
        page.get_by_role("link", name="Replay").first.click()
        expect(page.locator("#table")).to_have_attribute("data-turn", "0")
        page.get_by_role("button", name="Next difference").click()
        expect(page.locator("#answer")).to_contain_text("where")
        expect(page.locator("#answer pre")).to_contain_text("<b>")
        page.locator("#doubts a").first.click()
        expect(page.locator("#doubt")).to_contain_text("where learned prefers")
        page.locator("#slider").press("End")
        expect(page.locator("#commentary")).to_contain_text("careful wins")
    assert watch.faults == []
