"""The README's commands, run as they are written."""

from tests.docs.pages import follow, read
from tests.support.bots import needs

pytestmark = [needs("curl"), needs("jq")]


def test_the_commands_print_what_the_readme_shows(server, checkout):
    server.start()

    shown, printed = follow(read("README.md"), checkout, server.env, server.url)

    assert printed == shown
    assert len(shown) == 6
