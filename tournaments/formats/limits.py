from dataclasses import replace

from tournaments.formats import ALL_FORMATS
from tournaments.formats.schedule import Plan

MOST_MATCHES = 1_000_000
MOST_ENTRANTS = 1000
MOST_ROUNDS = 100


def size_fault(format: str, plan: Plan) -> str | None:
    """Why the schedule is too large, and what would fit. None if it is not."""
    if plan.entrants > MOST_ENTRANTS:
        return f"That makes {plan.entrants:,} entrants, and the most is {MOST_ENTRANTS:,}."
    total = ALL_FORMATS[format](plan).total_matches()
    if total <= MOST_MATCHES:
        return None
    return (
        f"That makes {total:,} matches, and the most is {MOST_MATCHES:,}. "
        f"What would fit: {', or '.join(_remedies(format, plan))}."
    )


def _remedies(format: str, plan: Plan) -> list[str]:
    remedies = []
    for other in ("swiss", "knockout"):
        total = ALL_FORMATS[other](plan).total_matches()
        if total <= MOST_MATCHES:
            remedies.append(f"{other} ({total:,} matches)")
    a_rotation = ALL_FORMATS[format](replace(plan, rotations=1)).total_matches()
    if rotations := MOST_MATCHES // a_rotation:
        remedies.append(
            f"{format.replace('_', ' ')} with {rotations:,} rotation{'s' * (rotations > 1)}"
        )
    return remedies or ["swiss with 1 rotation"]
