"""LAMA's numeric encoding. docs/reference/observations.md says what each field means.

Most fields index card values relative to the top discard, so that what a network learns about a 2
on a 1 also holds for a 5 on a 4.
"""

from collections.abc import Sequence

from games.engine.encoding import Encoding, Field, for_each_rival, seats_after, steps
from games.engine.game import Event, View
from games.engine.options import Options
from games.rules.lama.cards import CARDS, PINK, RING, SPECIAL, VALUE, penalty

MOST_RIVALS = 5
COPIES = 8
MEMORY = 4
"""The observation forgets that a seat lacked a value after the seat draws this many more cards."""
LEAD_OFFSET = 40
"""The encoding of a lead of zero. It is an offset, as no number may be negative."""

MOVES = (*(f"play {card}" for card in CARDS), "draw", "quit")
RIVAL_FIELDS = (
    Field("seated"),
    Field("playing"),
    Field("cards", 7),
    Field("draws", most=6),
    Field("lacks", 7, most=MEMORY),
    Field("black token"),
    Field("room", most=60),
    Field("last room", most=20),
    Field("lead", most=2 * LEAD_OFFSET),
)
FIELDS = (
    Field("top", 7),
    Field("held", 7),
    Field("ahead", 7 * 3),
    Field("special ahead", 7),
    Field("unseen ahead", 7, most=COPIES),
    Field("pink", 2),
    Field("cards", 10),
    Field("values", most=7),
    Field("points", most=30),
    Field("stock", most=43),
    Field("last stock", most=6),
    Field("tokens", 3),
    Field("room", most=60),
    Field("room after", most=30),
    Field("bust"),
    Field("quit"),
    Field("rivals playing", MOST_RIVALS),
    Field("shortest hand", 5),
    Field("least room", most=30),
    Field("mean lead", most=2 * LEAD_OFFSET),
    Field("played last"),
    Field("rounds left", 2),
    Field("options", 2),
    *for_each_rival(RIVAL_FIELDS, MOST_RIVALS),
)

_PLACE = {card: RING.index(value) for card, value in VALUE.items()}
_EMPTY_SEAT = [0] * sum(field.size for field in RIVAL_FIELDS)


def observe(view: View, history: Sequence[Event]) -> list[int]:
    seat, scores, sizes, has_quit = view["seat"], view["scores"], view["hand_sizes"], view["quit"]
    options, points = view["options"], penalty(view["hand"])
    target, total = options["target_score"], scores[seat] + points
    rivals = sorted(seats_after(seat, len(scores)), key=has_quit.__getitem__)
    playing = [sizes[rival] for rival in rivals if not has_quit[rival]]
    rooms = [max(0, target - scores[rival]) for rival in rivals]
    leads = [min(max(0, LEAD_OFFSET + scores[rival] - total), 2 * LEAD_OFFSET) for rival in rivals]
    numbers = [
        *_cards(view),
        points,
        view["stock"],
        view["stock"],
        scores[seat] >= 1,
        scores[seat] >= 10,
        scores[seat] >= 20,
        max(0, target - scores[seat]),
        max(0, target - total),
        total >= target,
        has_quit[seat],
        *steps(len(playing), MOST_RIVALS),
        *steps(min(playing, default=0), 5),
        min(rooms),
        sum(leads) // len(leads),
        view["last_played"] == seat,
        *steps(options["round_limit"] - view["round"], 2),
        options["edition"] == "party",
        options["next_starter"] == "last_turn",
    ]
    draws, lacks = _passes(view, history)
    for rival, room, lead in zip(rivals, rooms, leads, strict=True):
        numbers += (1, not has_quit[rival], *steps(sizes[rival], 7), draws[rival], *lacks[rival])
        numbers += (scores[rival] >= 10, room, room, lead)
    return numbers + _EMPTY_SEAT * (MOST_RIVALS - len(rivals))


def _cards(view: View) -> list[int]:
    """The fields from `top` to `values`."""
    hand, discards = view["hand"], view["discards"]
    top, held, unseen = _PLACE[discards[-1]], [0] * 7, [COPIES] * 7
    for card in hand:
        held[_PLACE[card]] += 1
    for card in hand + discards:
        unseen[_PLACE[card]] -= 1
    numbers: list[int] = [0] * 7
    numbers[top] = 1
    numbers += map(bool, held)
    for count in held[top:] + held[:top]:
        numbers += steps(count, 3)
    numbers += [SPECIAL[value] in hand for value in RING[top:] + RING[:top]]
    numbers += unseen[top:] + unseen[:top]
    numbers += (PINK in hand, PINK in discards, *steps(len(hand), 10), 7 - held.count(0))
    return numbers


def _passes(view: View, history: Sequence[Event]) -> tuple[list[int], list[list[int]]]:
    """By seat, its draws in this round, and how recently it drew or quit instead of each value."""
    discards = view["discards"]
    depth, top = len(discards) - 1, _PLACE[discards[-1]]
    draws = [0] * len(view["scores"])
    lacks = [[0] * 7 for _seat in draws]
    for event in reversed(history):
        if "round_end" in event:
            break
        if event["move"] not in ("draw", "quit"):
            depth -= 1
            continue
        seat = event["seat"]
        if (freshness := MEMORY - draws[seat]) > 0:
            lacked, same = lacks[seat], _PLACE[discards[depth]] - top
            lacked[same] = lacked[same] or freshness
            lacked[(same + 1) % 7] = lacked[(same + 1) % 7] or freshness
        draws[seat] += event["move"] == "draw"
    return draws, lacks


_PRACTICE: tuple[Options, ...] = (
    *[{}] * 12,
    {"next_starter": "last_turn"},
    {"target_score": 15},
    {"target_score": 70},
    {"round_limit": 2},
)

ENCODING = Encoding(
    moves=MOVES,
    fields=FIELDS,
    observe=observe,
    reads_history=True,
    learnt=len(MOVES),
    practice=tuple(
        {"edition": edition, **others}
        for edition in ("classic", "classic", "party")
        for others in _PRACTICE
    ),
)
