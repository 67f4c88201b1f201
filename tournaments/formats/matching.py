"""Pairing a ranked list at two seats, with as few rematches as any pairing has.

Of such pairings it takes the one that gives the bye to the first candidate, the leader its nearest
opponent, the next in the list its nearest, and so on. Only one pairing fits that description, so a
draw comes out the same under any version of the matching library.
"""

from collections import Counter
from collections.abc import Sequence
from importlib import import_module
from itertools import combinations

BYE = -1

Met = Counter[tuple[int, int]]
"""How often two entrants have met, under both orders of the two."""


def best_pairs(
    ranked: Sequence[int], met: Met, bye_candidates: Sequence[int]
) -> tuple[list[list[int]], list[int]]:
    """The tables, and the bye if the entrants are odd in number."""
    byes = list(bye_candidates[: len(ranked) % 2])
    tables = _nearest_strangers([entrant for entrant in ranked if entrant not in byes], met)
    # Matching is slow, so it is given only the end of the list, and more until that is enough.
    reopened = 1
    while any(met[one, other] for one, other in tables) and reopened < len(tables):
        reopened *= 2
        entrants = {entrant for table in tables[-reopened:] for entrant in table}
        tables[-reopened:] = _match([e for e in ranked if e in entrants], met)
    if byes and any(met[one, other] for one, other in tables):
        (_, bye), *tables = _match([BYE, *ranked], met, bye_candidates)
        return tables, [bye]
    return tables, byes


def _nearest_strangers(ranked: Sequence[int], met: Met) -> list[list[int]]:
    """Give each in turn the nearest opponent that it has not met, or else simply the nearest."""
    waiting, tables = list(ranked), []
    while waiting:
        first = waiting.pop(0)
        stranger = next((n for n, other in enumerate(waiting) if not met[first, other]), 0)
        tables.append([first, waiting.pop(stranger)])
    return tables


def _match(ranked: Sequence[int], met: Met, bye_candidates: Sequence[int] = ()) -> list[list[int]]:
    """The cheapest pairing, where a cost is a number with one digit for each place in the list.

    A place's digit says how far down its opponent is. Rematches are a digit above all of those.
    """
    networkx = import_module("networkx")  # slow to import, and few draws need it
    size, graph = len(ranked), networkx.Graph()
    for high, low in combinations(range(size), 2):
        if ranked[high] != BYE:
            digit = low
        elif ranked[low] in bye_candidates:
            digit = bye_candidates.index(ranked[low])
        else:
            continue
        cost = met[ranked[high], ranked[low]] * size**size + digit * size ** (size - 1 - high)
        graph.add_edge(high, low, weight=cost)
    pairs = sorted(sorted(pair) for pair in networkx.min_weight_matching(graph))
    return [[ranked[high], ranked[low]] for high, low in pairs]
