"""The cards: rank decides what fits, worth decides the order they are listed in."""

BY_RANK = ("2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "A")
BY_WORTH = ("3", "4", "5", "6", "7", "8", "9", "J", "Q", "K", "A", "2", "10")
RANK = {card: rank for rank, card in enumerate(BY_RANK)}
WORTH = {card: worth for worth, card in enumerate(BY_WORTH)}
DECK = tuple(card for card in BY_RANK for _suit in range(4))

_FITS_ON = {
    top: tuple(card for card in BY_WORTH if card in ("2", "10") or RANK[card] >= RANK[top])
    for top in BY_RANK
}
_worth_of = WORTH.__getitem__


def fitting(pile: list[str]) -> tuple[str, ...]:
    """The cards that may go on this pile, by worth."""
    return _FITS_ON[pile[-1]] if pile else BY_WORTH


def burns(pile: list[str]) -> bool:
    """Whether the play that has just topped this pile removes it from the game."""
    top = pile[-1]
    return top == "10" or pile[-4:].count(top) == 4


def by_worth(cards: list[str]) -> list[str]:
    ordered = cards.copy()
    ordered.sort(key=_worth_of)  # For a few cards, `sorted` takes much longer.
    return ordered
