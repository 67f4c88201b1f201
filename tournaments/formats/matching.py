"""Pairing a ranked list for two-seat tables, with the minimum number of rematches.

Among such pairings it takes the one that gives the bye to the first candidate, the leader its
nearest opponent, the next in the list its nearest, and so on. Only one pairing fits that
description, so a draw is the same under any version of the matching library.
"""

from collections import Counter
from collections.abc import Sequence
from importlib import import_module
from itertools import combinations

BYE = -1

Met = Counter[tuple[int, int]]
"""How often two entrants have met. Each pair is stored in both orders."""


def best_pairs(
    ranked: Sequence[int], met: Met, bye_candidates: Sequence[int]
) -> tuple[list[list[int]], list[int]]:
    """The tables, and the bye if the entrants are odd in number."""
    byes = list(bye_candidates[: len(ranked) % 2])
    tables = _greedy_pairs([entrant for entrant in ranked if entrant not in byes], met)
    # Matching is slow, so pair only the end of the list again, and extend that part while rematches
    # remain.
    reopened = 1
    while any(met[one, other] for one, other in tables) and reopened < len(tables):
        reopened *= 2
        entrants = {entrant for table in tables[-reopened:] for entrant in table}
        tables[-reopened:] = _match([e for e in ranked if e in entrants], met)
    if byes and any(met[one, other] for one, other in tables):
        (_, bye), *tables = _match([BYE, *ranked], met, bye_candidates)
        return tables, [bye]
    return tables, byes


def _greedy_pairs(ranked: Sequence[int], met: Met) -> list[list[int]]:
    """Pair each entrant in turn with the nearest opponent it has not met, or else the nearest."""
    waiting, tables = list(ranked), []
    while waiting:
        first = waiting.pop(0)
        unmet = next((n for n, other in enumerate(waiting) if not met[first, other]), 0)
        tables.append([first, waiting.pop(unmet)])
    return tables


def _match(ranked: Sequence[int], met: Met, bye_candidates: Sequence[int] = ()) -> list[list[int]]:
    """The minimum-cost pairing, where a cost has one digit for each position in the list.

    A position's digit is its opponent's position. Rematches are the most significant digit.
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
