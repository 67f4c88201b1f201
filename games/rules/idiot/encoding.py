"""Idiot's numeric encoding. docs/reference/observations.md says what each field means.

The view already says which cards everyone saw go into each hand, so the history adds nothing.
"""

from collections.abc import Sequence
from functools import cache
from itertools import chain, combinations_with_replacement

from games.engine.encoding import Encoding, Field, for_each_rival, seats_after, steps
from games.engine.game import Event, View
from games.rules.idiot.cards import BY_WORTH, NO_HOUSE_RULES, WORTH, changes_what_fits, fitting

MOST_RIVALS = 4
RANKS, COPIES = len(BY_WORTH), 4
VARY_AFTER, VARY_EVERY = 200, 13

PLAYS = (
    *("play" + f" {card}" * size for card in BY_WORTH for size in range(1, COPIES + 1)),
    "blind",
    "chance",
    "pickup",
)
SWAPS = tuple(" ".join(["faceup", *cards]) for cards in combinations_with_replacement(BY_WORTH, 3))

SIZE_FIELDS = (Field("cards", 5), Field("many cards", most=20), Field("table cards", 6))
RIVAL_FIELDS = (
    Field("playing"),
    *SIZE_FIELDS,
    Field("known", RANKS, most=2),
    Field("face up", RANKS, most=2),
)
FIELDS = (
    Field("playable", RANKS),
    Field("spare", RANKS, most=3),
    Field("face up", RANKS, most=2),
    *SIZE_FIELDS,
    Field("fits", RANKS),
    Field("run", 3),
    Field("pile", RANKS, most=3),
    Field("pile size", 4),
    Field("large pile", most=20),
    Field("unseen", RANKS, most=COPIES),
    Field("stock", 4),
    Field("large stock", most=34),
    Field("answers", RANKS),
    Field("secrets", 3),
    Field("seats out", MOST_RIVALS),
    Field("phase", 2),
    Field("moves left", most=50),
    Field("two plays again"),
    *for_each_rival(RIVAL_FIELDS, MOST_RIVALS),
)

_EMPTY_SEAT = [0] * sum(field.size for field in RIVAL_FIELDS)


def observe(view: View, history: Sequence[Event]) -> list[int]:
    seat, hand, pile = view["seat"], view["hand"], view["pile"]
    known, face_up, sizes = view["known"], view["face_up"], view["hand_sizes"]
    others = seats_after(seat, len(sizes))
    rivals = [rival for rival in others if rival not in view["out"]]
    following = (rivals or others)[0]
    playable = _counts(hand or face_up[seat])
    unseen = [COPIES] * RANKS
    for card in chain(hand, pile, view["burned"], *face_up, *[known[rival] for rival in rivals]):
        unseen[WORTH[card]] -= 1
    replies = known[following] if sizes[following] else face_up[following]
    if changes_what_fits(view["options"]):
        fits, answers = _under_house_rules(view, replies)
    else:
        fits, answers = _fits(pile[-1] if pile else None), _answers(replies)
    numbers = [
        *map(bool, playable),
        *[count and count - 1 for count in playable],
        *_counts(face_up[seat]),
        *_sizes(view, seat),
        *fits,
        *steps(_run(pile), 3),
        *_counts(pile),
        *steps(len(pile), 4),
        len(pile),
        *unseen,
        *steps(view["stock"], 4),
        view["stock"],
        *answers,
        *steps(sizes[following] - len(known[following]), 3),
        *steps(len(view["out"]), MOST_RIVALS),
        view["phase"] == "swap",
        view["phase"] == "lead",
        min(view["moves_left"], 50),
        view["options"]["two_plays_again"],
    ]
    for rival in rivals:
        numbers += (1, *_sizes(view, rival), *_counts(known[rival]), *_counts(face_up[rival]))
    return numbers + _EMPTY_SEAT * (MOST_RIVALS - len(rivals))


def varies(view: View) -> bool:
    """True periodically in a long match, as two seats could exchange the same cards for ever."""
    turn: int = view["options"]["move_limit"] - view["moves_left"]
    return turn > VARY_AFTER and turn % VARY_EVERY == 0


def _counts(cards: list[str]) -> list[int]:
    counts = [0] * RANKS
    for card in cards:
        counts[WORTH[card]] += 1
    return counts


def _sizes(view: View, seat: int) -> tuple[int, ...]:
    in_hand = view["hand_sizes"][seat]
    on_table = len(view["face_up"][seat]) + view["face_down"][seat]
    return (*steps(in_hand, 5), in_hand, *steps(on_table, 6))


def _run(pile: list[str]) -> int:
    """How many equal cards lie on top."""
    run = 0
    while run < len(pile) and pile[-1 - run] == pile[-1]:
        run += 1
    return run


@cache
def _fits(top: str | None) -> tuple[int, ...]:
    return tuple(card in fitting([top] if top else [], NO_HOUSE_RULES) for card in BY_WORTH)


def _answers(cards: list[str]) -> tuple[int, ...]:
    """For each card, whether one of `cards` can be played on it. `cards` is sorted by worth."""
    return _answered_by(cards[-1]) if cards else (0,) * RANKS


@cache
def _answered_by(best: str) -> tuple[int, ...]:
    return tuple(best in fitting([card], NO_HOUSE_RULES) for card in BY_WORTH)


def _under_house_rules(view: View, replies: list[str]) -> tuple[tuple[int, ...], tuple[int, ...]]:
    """`_fits` and `_answers` when they depend on more than the top card and the best reply."""
    pile, options, held = view["pile"], view["options"], set(replies)
    allowed = fitting(pile, options)
    return (
        tuple(card in allowed for card in BY_WORTH),
        tuple(not held.isdisjoint(fitting([*pile, card], options)) for card in BY_WORTH),
    )


ENCODING = Encoding(
    moves=PLAYS + SWAPS,
    fields=FIELDS,
    observe=observe,
    reads_history=False,
    learnt=len(PLAYS),
    practice=(*[{}] * 8, {"swap": False}, {"two_plays_again": True}),
    varies=varies,
)
