"""A real Chromium. A test module gets these fixtures by naming this one in `pytest_plugins`."""

import os
import shutil
from dataclasses import dataclass, field

import pytest
from playwright.sync_api import expect, sync_playwright

NAMES = ("chromium", "chromium-browser", "google-chrome")
NO_BACKGROUND_NETWORKING = (
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost",
)
# Each new window would load the address bar's own pages, which takes longer than most tests.
NO_ADDRESS_BAR = "--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup,WebUIOmniboxFullPopup"
PHONE = {"width": 360, "height": 720}
TIMEOUT_MS = 60_000  # only stops a hang; it tests no speed


@pytest.fixture(scope="module")
def browser():
    """One for a module, no longer: while Playwright's event loop runs, the ORM refuses to work."""
    executable = next(filter(None, map(shutil.which, NAMES)), None)
    if executable is None:
        give_up = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        give_up("The browser tests need Chromium on PATH (on Debian: apt-get install chromium).")
    expect.set_options(timeout=TIMEOUT_MS)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=executable, args=[*NO_BACKGROUND_NETWORKING, NO_ADDRESS_BAR]
        )


@dataclass
class ErrorCollector:
    """Collects what no page may do: log an error, throw, or call on another server."""

    origin: str
    faults: list = field(default_factory=list)
    expected: list = field(default_factory=list)
    """Parts of the errors that a test brings about on purpose."""

    def attach(self, context):
        context.on("console", self._console)
        context.on("weberror", lambda error: self.faults.append(f"uncaught: {error.error}"))
        context.on("request", self._request)

    def _console(self, message):
        if message.type == "error" and not any(part in message.text for part in self.expected):
            self.faults.append(f"console: {message.text} at {message.location['url']}")

    def _request(self, request):
        if not request.url.startswith((f"{self.origin}/", "data:", "blob:")):
            self.faults.append(f"outside request: {request.url}")


@pytest.fixture
def visit(browser, server):
    """Opens a path of the shared server as a new visitor. Keywords go to `new_context`.

    The test fails if any of its pages logged an error or made an outside request.
    """
    errors, contexts = ErrorCollector(server.url), []

    def visit(path, **options):
        context = browser.new_context(base_url=server.url, **options)
        contexts.append(context)
        context.set_default_timeout(TIMEOUT_MS)
        errors.attach(context)
        page = context.new_page()
        page.goto(path)
        return page

    visit.expected = errors.expected
    yield visit
    for context in contexts:
        context.close()
    assert errors.faults == []


def sign_in(page, username, password):
    """Fills in the sign-in form that the page shows, be it the public one or the admin's."""
    page.locator("[name=username]").fill(username)
    with page.expect_navigation():
        page.locator("[name=password]").fill(password)
        page.locator("[name=password]").press("Enter")


def fits(page):
    """Whether nothing sticks out to the side."""
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def is_on_screen(locator):
    """Whether all of it can be seen without scrolling, with nothing lying over its middle."""
    return locator.evaluate(
        """element => {
          const { left, top, right, bottom } = element.getBoundingClientRect();
          const there = document.elementFromPoint((left + right) / 2, (top + bottom) / 2);
          return top >= 0 && bottom <= innerHeight && element.contains(there);
        }"""
    )


def broken_words(page):
    """The words of ordinary length that are split over two lines."""
    return page.evaluate(
        """() => {
          const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
          const words = /(?<![\\w-])[a-z]{2,10}(?![\\w-])/gi;
          const broken = [];
          while (texts.nextNode()) {
            if (texts.currentNode.parentElement.closest("pre, code")) continue;
            for (const word of texts.currentNode.data.matchAll(words)) {
              const range = new Range();
              range.setStart(texts.currentNode, word.index);
              range.setEnd(texts.currentNode, word.index + word[0].length);
              if (range.getClientRects().length > 1) broken.push(word[0]);
            }
          }
          return broken;
        }"""
    )
