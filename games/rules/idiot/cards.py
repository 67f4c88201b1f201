"""The cards: rank decides what fits, worth decides the order they are listed in."""

from collections.abc import Iterable

BY_RANK = ("2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "A")
BY_WORTH = ("3", "4", "5", "6", "7", "8", "9", "J", "Q", "K", "A", "2", "10")
RANK = {card: rank for rank, card in enumerate(BY_RANK)}
WORTH = {card: worth for worth, card in enumerate(BY_WORTH)}
DECK = tuple(card for card in BY_RANK for _suit in range(4))

_FITS_ON = {
    top: frozenset(card for card in BY_RANK if card in ("2", "10") or RANK[card] >= RANK[top])
    for top in BY_RANK
}
_ANY_CARD = frozenset(BY_RANK)


def fitting(pile: list[str]) -> frozenset[str]:
    """The cards that may go on this pile."""
    return _FITS_ON[pile[-1]] if pile else _ANY_CARD


def burns(pile: list[str]) -> bool:
    """Whether the play that has just topped this pile removes it from the game."""
    top = pile[-1]
    return top == "10" or pile[-4:].count(top) == 4


def by_worth(cards: Iterable[str]) -> list[str]:
    return sorted(cards, key=WORTH.__getitem__)
