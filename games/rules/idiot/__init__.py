"""Idiot, the Norwegian member of the Shithead family."""

from pathlib import Path

from games.engine.game import Game
from games.engine.notation import Notation
from games.engine.options import ChoiceOption, FlagOption, NumberOption
from games.rules.idiot import cards, encoding, moves, rules, sampling, strategy, view
from games.rules.idiot.state import IdiotState

_RANK_CHOICES = (cards.NO_CARD, "3", "4", "5", "6", "7", "8", "9")

FOLDER = Path(__file__).parent

IDIOT = Game(
    name="idiot",
    title="Idiot",
    seats=range(2, 6),
    options=(
        FlagOption("swap", "Each seat chooses its face-up cards before play starts.", default=True),
        FlagOption(
            "two_plays_again", "Playing a 2 gives the same seat another move.", default=False
        ),
        NumberOption(
            "move_limit", "The most moves in a match.", default=1000, least=50, most=10_000
        ),
        ChoiceOption(
            "low_card",
            "After a card of this rank, the next card must be of that rank or lower, or a 10.",
            _RANK_CHOICES,
        ),
        ChoiceOption(
            "skip_card", "A card of this rank makes the next seat miss its turn.", _RANK_CHOICES
        ),
        ChoiceOption(
            "clear_card",
            "A card of this rank can be played on any card, and the card below it still counts.",
            _RANK_CHOICES,
        ),
        FlagOption("plain_finish", "Nobody may go out on a 2, a 10 or an ace.", default=False),
    ),
    notation=Notation(
        verbs=("faceup", "play", "blind", "chance", "pickup"), cards=cards.BY_WORTH, sort=True
    ),
    state_type=IdiotState,
    view_type=view.IdiotView,
    effects_type=rules.IdiotEffects,
    start=rules.start,
    legal_moves=moves.legal_moves,
    apply=rules.apply,
    view=view.view,
    result=rules.result,
    strategy=strategy.choose,
    imagine=sampling.imagine,
    encoding=encoding.ENCODING,
    rules=FOLDER / "rules.md",
    drawing=FOLDER / "drawing",
    weights=FOLDER / "weights.npz",
    validate=False,
)
