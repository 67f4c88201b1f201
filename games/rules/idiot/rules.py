"""What a move does."""

from collections import Counter
from typing import TypedDict

from games.engine.game import Result
from games.engine.options import Options
from games.engine.ranking import places
from games.engine.shuffle import shuffled
from games.rules.idiot.cards import BY_WORTH, DECK, NOT_PLAIN, WORTH, burns, by_worth, fitting
from games.rules.idiot.state import IdiotState

HAND_SIZE = 3
CARDS_PER_SEAT = 9
PLAIN_CARDS = sum(card not in NOT_PLAIN for card in DECK)


class IdiotEffects(TypedDict, total=False):
    turned: str
    picked_up: list[str]
    burned: list[str]
    drew: int
    place: int
    skipped: int


def start(seats: int, options: Options, seed: str) -> IdiotState:
    deck = shuffled(DECK, seed, deal=0)
    dealt = CARDS_PER_SEAT * seats
    shares = [deck[first : first + CARDS_PER_SEAT] for first in range(0, dealt, CARDS_PER_SEAT)]
    state = IdiotState(
        options=options,
        moves_left=options["move_limit"],
        face_down=[share[:3] for share in shares],
        face_up=[share[3:6] for share in shares],
        hands=[share[6:] for share in shares],
        known=[[] for _share in shares],
        stock=deck[dealt:],
    )
    if not options["swap"]:
        _find_leader(state)
    return state


def apply(state: IdiotState, move: str) -> IdiotEffects:
    seat = state.to_move
    assert seat is not None
    cards = move.split()
    verb = cards.pop(0)  # Unpacking with a star takes longer.
    effects: IdiotEffects = {}
    passes = False
    if verb == "faceup":
        _swap(state, seat, cards)
    else:
        if state.phase == "lead":
            state.floors = lead_floors(seat, cards[0], state.known)
            state.phase = "play"
        passes = not _take_turn(state, seat, verb, cards, effects)
        if state.stock and len(state.hands[seat]) < HAND_SIZE:
            _refill_hand(state, seat, effects)
        if not (state.hands[seat] or state.face_up[seat] or state.face_down[seat]):
            state.out.append(seat)
            effects["place"] = len(state.out)
            passes = True
    state.moves_left -= 1
    if (
        not state.moves_left
        or ("place" in effects and _one_seat_is_left(state))
        or ("burned" in effects and _nobody_can_go_out(state))
    ):
        state.to_move = None
    elif passes:
        state.to_move = following = _seat_after(state, seat)
        # Any move but a play leaves the pile empty, so its top card was played just now.
        if state.pile and state.pile[-1] == state.options["skip_card"]:
            effects["skipped"] = following
            state.to_move = _seat_after(state, following)
    return effects


def result(state: IdiotState) -> Result:
    keys = [
        (0, state.out.index(seat)) if seat in state.out else (1, state.cards_left(seat))
        for seat in range(len(state.hands))
    ]
    if _one_seat_is_left(state):
        reason = "completed"
    else:
        reason = "nobody_can_go_out" if _nobody_can_go_out(state) else "move_limit"
    return {"places": places(keys), "scores": None, "reason": reason}


def lead_floors(leader: int, led: str, known: list[list[str]]) -> list[list[str]]:
    """Lower bounds that a lead implies: no hand has a worse card, and no earlier seat an equal."""
    return [
        [BY_WORTH[WORTH[led] + (seat < leader)]] * (HAND_SIZE - len(seen))
        for seat, seen in enumerate(known)
    ]


def _swap(state: IdiotState, seat: int, chosen: list[str]) -> None:
    shown = Counter(state.face_up[seat])
    state.hands[seat] = list((shown + Counter(state.hands[seat]) - Counter(chosen)).elements())
    state.known[seat] = by_worth(list((shown - Counter(chosen)).elements()))
    state.face_up[seat] = chosen
    if seat + 1 < len(state.hands):
        state.to_move = seat + 1
    else:
        _find_leader(state)


def _find_leader(state: IdiotState) -> None:
    least = [min(WORTH[card] for card in hand) for hand in state.hands]
    state.phase = "lead"
    state.to_move = least.index(min(least))


def _take_turn(
    state: IdiotState, seat: int, verb: str, cards: list[str], effects: IdiotEffects
) -> bool:
    """Move the cards, and say whether the seat has earned another move."""
    if verb == "play":
        source = state.hands[seat] or state.face_up[seat]
        known, floors = state.known[seat], state.floors[seat]
        for card in cards:
            source.remove(card)
            if card in known:
                known.remove(card)
            elif floors and WORTH[card] >= WORTH[floors[-1]]:
                floors.pop()
        return _add_to_pile(state, cards, effects)
    if verb != "pickup":
        source = state.face_down[seat] if verb == "blind" else state.stock
        card = effects["turned"] = source.pop(0)
        barred = state.options["plain_finish"] and card in NOT_PLAIN and not state.cards_left(seat)
        if card in fitting(state.pile, state.options) and not barred:
            return _add_to_pile(state, [card], effects)
        state.pile.append(card)
    elif not state.pile:
        return False
    effects["picked_up"] = taken = by_worth(state.pile)
    state.hands[seat] += state.pile
    state.known[seat] = by_worth(state.known[seat] + taken)
    state.pile = []
    return False


def _add_to_pile(state: IdiotState, cards: list[str], effects: IdiotEffects) -> bool:
    state.pile += cards
    if burns(state.pile):
        effects["burned"] = by_worth(state.pile)
        state.burned = by_worth(state.burned + state.pile)
        state.pile = []
        return True
    return cards[0] == "2" and bool(state.options["two_plays_again"])


def _refill_hand(state: IdiotState, seat: int, effects: IdiotEffects) -> None:
    missing = HAND_SIZE - len(state.hands[seat])
    drawn = state.stock[:missing]
    del state.stock[:missing]
    state.hands[seat] += drawn
    effects["drew"] = len(drawn)


def _seat_after(state: IdiotState, seat: int) -> int:
    seat = (seat + 1) % len(state.hands)
    while seat in state.out:
        seat = (seat + 1) % len(state.hands)
    return seat


def _one_seat_is_left(state: IdiotState) -> bool:
    return len(state.out) == len(state.hands) - 1


def _nobody_can_go_out(state: IdiotState) -> bool:
    """Whether `plain_finish` is on and every card that it allows as a last card is burned."""
    if not state.options["plain_finish"]:
        return False
    return sum(card not in NOT_PLAIN for card in state.burned) == PLAIN_CARDS
