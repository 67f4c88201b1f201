"""The cards: what goes on what, and what a hand costs."""

from collections.abc import Iterable

LLAMA = "llama"
PINK = "pink"
RING = ("1", "2", "3", "4", "5", "6", LLAMA)

# In the Party Edition, the eighth card of each value is a special one.
SPECIAL = {value: PINK if value == LLAMA else f"{value}+" for value in RING}
PLUS_CARDS = frozenset(SPECIAL.values()) - {PINK}

DECKS = {
    "classic": tuple(card for value in RING for card in [value] * 8),
    "party": tuple(card for value in RING for card in [value] * 7 + [SPECIAL[value]]),
}
CARDS = tuple(dict.fromkeys(DECKS["party"]))
DECK_ORDER = {card: position for position, card in enumerate(CARDS)}
VALUE = {card: value for value in RING for card in (value, SPECIAL[value])}

POINTS = {value: 10 if value == LLAMA else int(value) for value in RING}
POINTS_FOR_PINK = 10  # on top of the llama that it counts as
TOKENS = {"classic": (10, 1), "party": (20, 10, 1)}


def _playable_on(top: str) -> tuple[str, ...]:
    same = VALUE[top]
    following = RING[(RING.index(same) + 1) % len(RING)]
    fitting = (same, SPECIAL[same], following, SPECIAL[following])
    return (*(card for card in fitting if card != PINK), PINK)


PLAYABLE_ON = {top: _playable_on(top) for top in CARDS}


def penalty(hand: Iterable[str]) -> int:
    """Each value counts once, however many cards of it are held."""
    held = set(hand)
    points = sum(POINTS[value] for value in {VALUE[card] for card in held})
    return points + POINTS_FOR_PINK if PINK in held else points


def best_token(score: int, edition: str) -> int:
    """What going out gives back. Tokens exchange freely, so only the score matters."""
    return next((token for token in TOKENS[edition] if token <= score), 0)
