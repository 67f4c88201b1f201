"""Formats played out with made-up results."""

import json
from random import Random

from games.engine.ranking import places
from tournaments.formats import FORMATS
from tournaments.formats.schedule import DRAW_RULES, DrawState, Plan


def begin(name, entrants, seats, rotations=1, draw_rules=DRAW_RULES, **plan):
    format = FORMATS[name](Plan(entrants=entrants, seats=seats, rotations=rotations, **plan))
    format.start(draw_rules)
    return format


def play_leg(format, key):
    """Places go by `key(entrant)`, the lowest first. Returns the rotations."""
    leg = format.draws.open_leg
    rotations = list(format.schedule(leg))
    results = [(m, [places([*map(key, lineup)]) for lineup in m.lineups()]) for m in rotations]
    format.finish_leg(leg, results)
    format.draws = DrawState.load(json.loads(json.dumps(format.draws.dump())))  # as if stored
    return rotations


def play(format, key):
    rotations = []
    while format.draws.open_leg:
        assert format.draws.closed < 200, "It never ends."
        rotations += play_leg(format, key)
    return rotations


def luck(seed):
    rng = Random(seed)
    return lambda _entrant: rng.randrange(4)


def ranking(format):
    return sorted(range(format.plan.entrants), key=format.rank_keys().__getitem__)
