"""Seeded matches under all 1,024 combinations of the house rules, beside a second rule book.

`Model` restates docs/rules/idiot.md, and shares no code with the engine.
"""

from collections import Counter
from copy import deepcopy
from dataclasses import replace
from itertools import product
from random import Random

import pytest

from games.engine.referee import Referee
from games.rules.idiot import IDIOT

CHOICES = ["none", *"3456789"]
COMBINATIONS = [
    {"low_card": low, "skip_card": skip, "clear_card": clear, "plain_finish": plain}
    for low, skip, clear, plain in product(CHOICES, CHOICES, CHOICES, (False, True))
]
VALUE = {str(n): n for n in range(2, 11)} | {"J": 11, "Q": 12, "K": 13, "A": 14}
LISTED = [*"3456789JQKA2", "10"]
NOT_LAST = {"2", "10", "A"}


class Model:
    """The match from the lead on. `met` counts the special cases that have come up."""

    def __init__(self, state, met):
        state = deepcopy(state)
        self.rules, self.seat, self.moves_left = state.options, state.to_move, state.moves_left
        self.hands, self.up, self.down = state.hands, state.face_up, state.face_down
        self.stock, self.pile, self.out = state.stock, [], []
        self.leading, self.required, self.reason, self.met = True, None, None, met

    def held(self, seat):
        return self.hands[seat] + self.up[seat] + self.down[seat]

    def fits(self, card):
        if self.required is None or card in ("2", "10", self.rules["clear_card"]):
            return True
        if self.required == self.rules["low_card"]:
            return VALUE[card] <= VALUE[self.required]
        return VALUE[card] >= VALUE[self.required]

    def is_barred(self, cards):
        is_all = self.held(self.seat) == cards and not self.stock
        return self.rules["plain_finish"] and is_all and cards[0] in NOT_LAST

    def legal_moves(self):
        source = self.hands[self.seat] or self.up[self.seat]
        ranks = sorted(set(source), key=LISTED.index)
        moves = [
            " ".join(["play", *[card] * size])
            for card in (ranks[:1] if self.leading else ranks)
            for size in range(source.count(card), 0, -1)
            if self.fits(card) and not self.is_barred([card] * size)
        ]
        if self.leading:
            return moves
        others = {"blind": not source, "chance": self.stock, "pickup": self.pile}
        return moves + [move for move, allowed in others.items() if allowed] or ["pickup"]

    def take_cards(self, move):
        """The cards that the move puts on the pile, and whether they may stay there."""
        verb, *cards = move.split()
        if verb == "pickup":
            self.met["pass"] += not self.pile
            return [], False
        if verb == "play":
            source = self.hands[self.seat] or self.up[self.seat]
            for card in cards:
                source.remove(card)
            return cards, True
        source = self.stock if verb == "chance" else self.down[self.seat]
        barred = self.is_barred(source[:1])
        self.met["barred blind card"] += barred
        card = source.pop(0)
        return [card], self.fits(card) and not barred

    def play(self, move):
        """Make the move, and return the seat that it skips."""
        hand, again, skips = self.hands[self.seat], False, False
        cards, stays = self.take_cards(move)
        self.pile += cards
        if not stays:
            hand += self.pile
            self.pile, self.required = [], None
        elif cards[0] == "10" or self.pile[-4:] == [cards[0]] * 4:
            self.met["burned skip card"] += cards[0] == self.rules["skip_card"]
            self.pile, self.required, again = [], None, True
        else:
            if cards[0] != self.rules["clear_card"] or cards[0] == self.rules["low_card"]:
                self.required = cards[0]
            again = cards[0] == "2" and self.rules["two_plays_again"]
            skips = cards[0] == self.rules["skip_card"]
        while self.stock and len(hand) < 3:
            hand.append(self.stock.pop(0))
        if not self.held(self.seat):
            assert not (self.rules["plain_finish"] and cards[0] in NOT_LAST)
            self.met["out on a skip card"] += skips
            self.out.append(self.seat)
            again = False
        self.leading, self.moves_left = False, self.moves_left - 1
        return self.end_turn(again, skips)

    def end_turn(self, again, skips):
        seats = len(self.hands)
        after = [(self.seat + step) % seats for step in range(1, seats + 1)]
        waiting = [seat for seat in after if seat not in self.out]
        in_play = set(self.pile).union(self.stock, *self.hands, *self.up, *self.down)
        if len(waiting) == 1:
            self.reason = "completed"
        elif self.rules["plain_finish"] and in_play <= NOT_LAST:
            self.reason = "nobody_can_go_out"
        elif not self.moves_left:
            self.reason = "move_limit"
        if self.reason:
            self.seat = None
        elif not again:
            self.seat = waiting[skips]
            return waiting[0] if skips else None
        return None

    def places(self):
        left = [len(self.held(seat)) for seat in range(len(self.hands))]
        return [
            self.out.index(seat) + 1 if seat in self.out else 1 + sum(n < own for n in left)
            for seat, own in enumerate(left)
        ]


def check_match(house_rules, seed, met):
    rng = Random(seed)
    others = {"swap": rng.random() < 0.5, "two_plays_again": rng.random() < 0.5, "move_limit": 200}
    match = Referee.start(IDIOT, rng.randint(2, 5), house_rules | others, seed)
    while match.state.phase == "swap":
        match.play(rng.choice(match.legal_moves()))
    model = Model(match.state, met)

    while match.to_move is not None:
        legal = match.legal_moves()
        assert legal == model.legal_moves(), seed
        if rng.random() < 0.02:
            view = match.view(match.to_move)
            guess = replace(match, state=IDIOT.imagine(view, rng))
            assert (guess.view(match.to_move), guess.legal_moves()) == (view, legal), seed
        move = legal[0] if rng.random() < 0.9 else rng.choice(legal)
        assert match.play(move).get("skipped") == model.play(move), seed
        assert (match.to_move, match.state.pile) == (model.seat, model.pile), seed

    assert list(map(sorted, match.state.hands)) == list(map(sorted, model.hands)), seed
    assert match.result() == {"places": model.places(), "scores": None, "reason": model.reason}
    met[model.reason] += 1


@pytest.mark.parametrize("low_card", CHOICES)
def test_the_engine_agrees_with_the_model(low_card):
    met = Counter()

    for house_rules in COMBINATIONS:
        if house_rules["low_card"] == low_card:
            check_match(house_rules, str(house_rules), met)

    cases = {"completed", "pass", "barred blind card", "burned skip card", "out on a skip card"}
    assert cases <= set(+met)
