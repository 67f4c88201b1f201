"""Idiot, the Norwegian member of the Shithead family."""

from games.engine.game import Game
from games.engine.notation import Notation
from games.engine.options import FlagOption, NumberOption
from games.rules.idiot import cards, encoding, moves, rules, sampling, strategy, view
from games.rules.idiot.state import IdiotState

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
    ),
    notation=Notation(verbs=("faceup", "play", "blind", "chance", "pickup"), cards=cards.BY_WORTH),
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
)
