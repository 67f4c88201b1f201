"""
The deck has 24 cards: the ranks 1 to 8 in the suits C (clubs), H (hearts) and S (spades).
Each seat gets a hidden hand. The rest of the deck is not used.

1. Seat 0 leads the first trick with any card. A move is a card, such as `H7`.
2. Each other seat plays one card in turn. It must follow the suit that was led, if it can.
3. The highest spade wins the trick. Without a spade, the highest card of the led suit wins.
4. The winner leads the next trick. When the hands are empty, the most tricks win the match.

The view has your `hand`, all cards `played` so far as `[seat, card]`, and each seat's `tricks`.
"""

from dataclasses import dataclass
from random import Random
from typing import Any

import kortbord

DECK = [suit + rank for suit in "CHS" for rank in "12345678"]
TRUMP = "S"
MOST_SEATS = 4


@dataclass
class State:
    hands: list[list[str]]
    played: list[list[Any]]
    tricks: list[int]
    to_move: int | None


def start(seats: int, options: kortbord.Options, seed: str) -> State:
    deck, size = kortbord.shuffled(DECK, seed), options["hand_size"]
    hands = [sorted(deck[seat * size : (seat + 1) * size]) for seat in range(seats)]
    return State(hands, played=[], tricks=[0] * seats, to_move=0)


def open_trick(played: list[list[Any]], seats: int) -> list[list[Any]]:
    return played[len(played) - len(played) % seats :]


def best_of(trick: list[list[Any]]) -> list[Any]:
    led = trick[0][1][0]
    return max(trick, key=lambda play: (play[1][0] == TRUMP, play[1][0] == led, play[1]))


def legal_moves(state: State) -> list[str]:
    hand, trick = state.hands[state.to_move or 0], open_trick(state.played, len(state.hands))
    following = [card for card in hand if trick and card[0] == trick[0][1][0]]
    return following or list(hand)


def apply(state: State, move: str) -> dict[str, int] | None:
    seat, seats = state.to_move or 0, len(state.hands)
    state.hands[seat].remove(move)
    state.played.append([seat, move])
    if open_trick(state.played, seats):
        state.to_move = (seat + 1) % seats
        return None
    winner, _card = best_of(state.played[-seats:])
    state.tricks[winner] += 1
    state.to_move = winner if state.hands[winner] else None
    return {"trick_won_by_seat": winner}


def view(state: State, seat: int | None) -> kortbord.View:
    return {
        "hand": None if seat is None else list(state.hands[seat]),
        "played": [list(play) for play in state.played],
        "tricks": list(state.tricks),
    }


def result(state: State) -> dict[str, list[int]]:
    return {"places": kortbord.places([-won for won in state.tricks]), "scores": list(state.tricks)}


# All that follows is optional.


def draw(view: kortbord.View) -> str:
    seats, played = len(view["tricks"]), view["played"]
    trick = open_trick(played, seats)
    last = played[: len(played) - len(trick)][-seats:]
    lines = ["Seat  Tricks  Last trick  This trick"]
    for seat, won in enumerate(view["tricks"]):
        before, now = (dict(each).get(seat, "") for each in (last, trick))
        lines.append(f"{seat:4}  {won:6}  {before:>10}  {now:>10}")
    if view["hand"]:
        lines += ["", f"Hand of seat {view['seat']}: " + " ".join(view["hand"])]
    return "\n".join(lines)


def strategy(view: kortbord.View, legal_moves: list[str]) -> str:
    """Lead the highest card. Otherwise take the trick as cheaply as possible, or play low."""
    cheapest_first = sorted(legal_moves, key=lambda card: (card[0] == TRUMP, card[1]))
    if not (trick := open_trick(view["played"], len(view["tricks"]))):
        return max(legal_moves, key=lambda card: card[1])
    winning = (card for card in cheapest_first if best_of([*trick, [None, card]])[1] == card)
    return next(winning, cheapest_first[0])


def imagine(view: kortbord.View, rng: Random) -> State:
    """Deal the unseen cards at random. A better guess would note who has run out of a suit."""
    played = [list(play) for play in view["played"]]
    seen = {*view["hand"], *(card for _seat, card in played)}
    unseen = [card for card in DECK if card not in seen]
    rng.shuffle(unseen)
    hands = []
    for seat in range(len(view["tricks"])):
        size = view["options"]["hand_size"] - sum(who == seat for who, _card in played)
        is_own = seat == view["seat"]
        hands.append(list(view["hand"]) if is_own else sorted(unseen.pop() for _ in range(size)))
    return State(hands, played, list(view["tricks"]), view["to_move"])


def observe(view: kortbord.View, history: list[kortbord.Event]) -> list[int]:
    seats, played = len(view["tricks"]), view["played"]
    trick = open_trick(played, seats)
    groups = [view["hand"], *([card for _, card in each] for each in (played, trick, trick[:1]))]
    tricks = view["tricks"][view["seat"] :] + view["tricks"][: view["seat"]]
    cards = [int(card in group) for group in groups for card in DECK]
    return [*cards, *tricks, *[0] * (MOST_SEATS - seats), seats]


ENCODING = kortbord.Encoding(
    moves=tuple(DECK),
    fields=(
        *(kortbord.Field(name, len(DECK)) for name in ("hand", "played", "trick", "led")),
        kortbord.Field("tricks, from this seat on", MOST_SEATS, most=6),
        kortbord.Field("seats", most=MOST_SEATS),
    ),
    observe=observe,
)

GAME = kortbord.Game(
    name="whist",
    title="Mini whist",
    seats=range(2, MOST_SEATS + 1),
    options=(kortbord.NumberOption("hand_size", "The cards in a hand.", 6, least=1, most=6),),
    state_type=State,
    start=start,
    legal_moves=legal_moves,
    apply=apply,
    view=view,
    result=result,
    rules=__doc__,
    draw=draw,
    strategy=strategy,
    imagine=imagine,
    encoding=ENCODING,
)
