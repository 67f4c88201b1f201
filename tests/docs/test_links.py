"""Every relative link in the README and the manual leads to a file, and to a heading in it."""

import re

import pytest

from tests.docs.pages import CODE_BLOCK
from tests.support.server import ROOT

INDEX = ROOT / "docs/README.md"
MANUAL = sorted((ROOT / "docs").rglob("*.md"))
PAGES = [ROOT / "README.md", ROOT / "bots/README.md", *MANUAL]


def prose(page):
    return CODE_BLOCK.sub("", page.read_text())


def links(page):
    """The file and the anchor of each relative link and image."""
    for target in re.findall(r"\]\(([^)\s]+)", prose(page)):
        if not re.match(r"[a-z]+:", target):
            path, _, anchor = target.partition("#")
            yield (page.parent / path).resolve() if path else page, anchor


def anchors(page):
    """The anchors that GitHub makes from the page's headings."""
    headings = re.findall(r"(?m)^#+ (.+)", prose(page))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def broken_links(page):
    return [
        (file.name, anchor)
        for file, anchor in links(page)
        if not file.exists() or (anchor and anchor not in anchors(file))
    ]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_no_link_is_broken(page):
    assert broken_links(page) == []


def test_a_missing_file_image_or_heading_is_found(checkout):
    page = checkout / "page.md"
    page.write_text("# A bot's `view`\n[a](#a-bots-view) [b](#view) [c](gone.md) ![d](gone.png)\n")

    assert broken_links(page) == [("page.md", "view"), ("gone.md", ""), ("gone.png", "")]


def test_the_index_lists_every_page():
    assert set(MANUAL) - {file for file, _ in links(INDEX)} == {INDEX}


def test_every_image_is_used():
    linked = {file for page in PAGES for file, _ in links(page)}
    assert set((ROOT / "docs/images").glob("*.png")) - linked == set()
