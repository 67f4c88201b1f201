"""Node 24 and JDK 25 in the sandbox."""

import pytest

from games.bots.bot import BotFailure, SeatContext
from tests.sandbox.playing import reasons_in_a_match

pytestmark = pytest.mark.usefixtures("newest")

HOLDING = """
if (!process.version.startsWith("v24.")) throw new Error(process.version);
require("readline").createInterface({ input: process.stdin }).on("line", () => {
  globalThis.kept ??= Array.from({ length: %d }, () => Buffer.alloc(2 ** 20, 1));
  console.log("quit");
});"""
LOOP = 'while (IO.readln() != null) IO.println("quit");'


def test_node_can_use_its_memory_and_no_more(start):
    assert reasons_in_a_match(start({"bot.js": HOLDING % 400})) == []
    with pytest.raises(BotFailure, match="512 MB of memory"):
        start({"bot.js": HOLDING % 1000})({"game": "lama"}, ["quit"], 0, SeatContext())


@pytest.mark.parametrize(
    "files",
    [
        {"Bot.java": f"void main() {{ {LOOP} }}"},
        {"Bot.java": f"class Bot {{ void main(String[] arguments) {{ {LOOP} }} }}"},
        {
            "src/main/java/App.java": "void main() { Player.play(); }",
            "src/main/java/Player.java": f"class Player {{ static void play() {{ {LOOP} }} }}",
            "src/test/java/AppTest.java": "import org.junit.Test;",
        },
    ],
    ids=["compact", "instance", "project"],
)
def test_java_needs_no_static_main(start, files):
    assert reasons_in_a_match(start(files)) == []
