"""The cards: what goes on what, and what a hand costs."""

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
VALUE = {card: value for value in RING for card in (value, SPECIAL[value])}

POINTS = {value: 10 if value == LLAMA else int(value) for value in RING}
_CARD_POINTS = {card: POINTS[value] for card, value in VALUE.items()}
POINTS_FOR_PINK = 10  # on top of the llama that it counts as
TOKENS = {"classic": (10, 1), "party": (20, 10, 1)}


def _playable_on(top: str) -> tuple[str, ...]:
    same = VALUE[top]
    following = RING[(RING.index(same) + 1) % len(RING)]
    fitting = (same, SPECIAL[same], following, SPECIAL[following])
    return (*(card for card in fitting if card != PINK), PINK)


PLAYABLE_ON = {top: _playable_on(top) for top in CARDS}


def penalty(hand: list[str]) -> int:
    """A hand's penalty points. Each value counts once, and no two values have equal points."""
    points = sum({_CARD_POINTS[card] for card in hand})
    return points + POINTS_FOR_PINK if PINK in hand else points


def best_token(score: int, edition: str) -> int:
    """The points returned for going out. Tokens can be exchanged, so only the score matters."""
    for token in TOKENS[edition]:
        if token <= score:
            return token
    return 0
