import pytest

from games.bots import loading
from games.bots.bot import BadBot, SeatContext
from games.bots.house import BUILT_INS, BuiltIn
from games.bots.house.simple import greedy_bot
from games.bots.process.settings import BotSettings
from games.engine.options import ChoiceOption, FlagOption, NumberOption


def load_bot(spec):
    return loading.load_bot(spec, BotSettings.from_environment())


def running_bot(spec):
    return loading.running_bot(spec, BotSettings.from_environment())


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    params = (
        NumberOption("depth", "", default=1, least=1, most=9),
        FlagOption("bold", "", default=False),
        ChoiceOption("mood", "", ("calm", "wild")),
    )
    monkeypatch.setitem(BUILT_INS, "tuned", BuiltIn("Is its parameters.", dict, params))
    monkeypatch.delenv("KORTBORD_BOT_SECONDS", raising=False)
    monkeypatch.chdir(tmp_path)
    for name in ("bot.py", "v:2.py", "greedy", "notes.txt"):
        (tmp_path / name).write_text("choose = lambda *_: 'quit'\n")
    return tmp_path


def test_a_built_in_wins_over_a_file_of_its_name(folder):
    assert load_bot("greedy") is load_bot("Greedy") is greedy_bot
    assert load_bot("./greedy").path == folder / "greedy"


def test_parameters_are_typed():
    assert load_bot("tuned:depth=5, bold=True,mood=wild") == {
        "depth": 5,
        "bold": True,
        "mood": "wild",
    }


@pytest.mark.parametrize("spec", ["bot.py", "v:2.py", "~/bot.py"])
def test_a_file_plays(spec, folder, monkeypatch):
    monkeypatch.setenv("HOME", str(folder))
    monkeypatch.setenv("KORTBORD_BOT_SECONDS", "30")
    with running_bot(spec) as bot:
        assert bot({}, ["draw", "quit"], 0, SeatContext()) == "quit"


@pytest.mark.parametrize(
    ("spec", "expected"),
    [
        ("gready", r"'gready' is neither a file nor a built-in bot \(random, greedy"),
        ("", "neither a file nor a built-in"),
        pytest.param("x" * 5000, "neither a file nor a built-in", id="overlong"),
        ("notes.txt", "is not executable"),
        ("tuned:depth", "Write it as name=value"),
        ("tuned:depth=10", "depth: Must be a whole number from 1 to 9"),
        ("tuned:depth=1,depth=2", "depth: Given twice"),
        ("greedy:depth=1", "depth: Unknown name"),
    ],
)
def test_a_bad_spec_is_explained(spec, expected):
    with pytest.raises(BadBot, match=expected), running_bot(spec):
        pass


def test_the_time_limit_comes_from_the_environment(monkeypatch):
    assert load_bot("bot.py").settings.seconds == 5
    monkeypatch.setenv("KORTBORD_BOT_SECONDS", "0.5")
    assert load_bot("bot.py").settings.seconds == 0.5


@pytest.mark.parametrize("seconds", ["soon", "0", "-1", "nan", "inf", "2,5"])
def test_a_bad_time_limit_is_refused(seconds, monkeypatch):
    monkeypatch.setenv("KORTBORD_BOT_SECONDS", seconds)
    with pytest.raises(BadBot, match="KORTBORD_BOT_SECONDS must be"):
        load_bot("bot.py")
