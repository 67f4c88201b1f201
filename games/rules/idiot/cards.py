"""The cards: rank decides what fits, worth decides the order they are listed in."""

from functools import cache

from games.engine.options import Options

BY_RANK = ("2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "A")
BY_WORTH = ("3", "4", "5", "6", "7", "8", "9", "J", "Q", "K", "A", "2", "10")
RANK = {card: rank for rank, card in enumerate(BY_RANK)}
WORTH = {card: worth for worth, card in enumerate(BY_WORTH)}
DECK = tuple(card for card in BY_RANK for _suit in range(4))

NO_CARD = "none"
"""The value of `low_card`, `skip_card` or `clear_card` when that house rule is off."""

NO_HOUSE_RULES: Options = {
    "low_card": NO_CARD,
    "skip_card": NO_CARD,
    "clear_card": NO_CARD,
    "plain_finish": False,
}

NOT_PLAIN = ("A", "2", "10")
"""The cards that nobody may go out on under `plain_finish`."""

_worth_of = WORTH.__getitem__


@cache
def _fits_on(top: str, low: str = NO_CARD, clear: str = NO_CARD) -> tuple[str, ...]:
    in_order = BY_RANK[: RANK[top] + 1] if top == low else BY_RANK[RANK[top] :]
    return tuple(card for card in BY_WORTH if card in in_order or card in ("2", "10", clear))


_USUALLY_FITS_ON = {top: _fits_on(top) for top in BY_RANK}


def fitting(pile: list[str], options: Options) -> tuple[str, ...]:
    """The cards that may go on this pile, by worth."""
    if not pile:
        return BY_WORTH
    low, clear = options["low_card"], options["clear_card"]
    if low == clear == NO_CARD:
        return _USUALLY_FITS_ON[pile[-1]]
    for top in reversed(pile):
        if top != clear or top == low:
            return _fits_on(top, low, clear)
    return BY_WORTH


def changes_what_fits(options: Options) -> bool:
    """Whether `low_card` or `clear_card` is on. Views from older servers have neither option."""
    return bool(
        options.get("low_card", NO_CARD) != NO_CARD or options.get("clear_card", NO_CARD) != NO_CARD
    )


def burns(pile: list[str]) -> bool:
    """Whether the play that has just topped this pile removes it from the game."""
    top = pile[-1]
    return top == "10" or (len(pile) >= 4 and top == pile[-2] == pile[-3] == pile[-4])


def by_worth(cards: list[str]) -> list[str]:
    ordered = cards.copy()
    ordered.sort(key=_worth_of)  # For a few cards, `sorted` takes much longer.
    return ordered
