"""LAMA, by Reiner Knizia, and its Party Edition."""

from pathlib import Path

from games.engine.game import Game
from games.engine.notation import Notation
from games.engine.options import ChoiceOption, NumberOption
from games.rules.lama import cards, encoding, rules, sampling, strategy, view
from games.rules.lama.state import LamaState

FOLDER = Path(__file__).parent

LAMA = Game(
    name="lama",
    title="LAMA",
    seats=range(2, 7),
    options=(
        ChoiceOption(
            "edition", "`party` adds plus cards and the pink llama.", ("classic", "party")
        ),
        NumberOption(
            "target_score", "The score that ends the match.", default=40, least=1, most=200
        ),
        ChoiceOption(
            "next_starter",
            "Who starts the next round: the last seat to play a card, or the last to move.",
            ("last_played", "last_turn"),
        ),
        NumberOption("round_limit", "The most rounds in a match.", default=200, least=1, most=1000),
    ),
    notation=Notation(verbs=("play", "draw", "quit"), cards=cards.CARDS, aliases={"lama": "llama"}),
    state_type=LamaState,
    view_type=view.LamaView,
    effects_type=rules.LamaEffects,
    start=rules.start,
    legal_moves=rules.legal_moves,
    apply=rules.apply,
    view=view.view,
    result=rules.result,
    strategy=strategy.choose,
    imagine=sampling.imagine,
    encoding=encoding.ENCODING,
    conceal=rules.conceal,
    rules=FOLDER / "rules.md",
    drawing=FOLDER / "drawing",
    weights=FOLDER / "weights.npz",
    validate=False,
)
