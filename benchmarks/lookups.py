"""What the two shared look-ups gain for moves over HTTP."""

from contextlib import ExitStack
from functools import partial

from benchmarks.baseline import alternate, compare_rounds
from benchmarks.deployment import deployed
from benchmarks.remote_bots import Bot, Crowd

OPTIMISATIONS = ["shared key look-ups", "turn summaries"]
ROUNDS = 3


def measure(production: bool) -> None:
    with ExitStack() as stack:
        deployments = [
            stack.enter_context(deployed(production=production, BENCHMARK_WITHOUT=name))
            for name in ["", *OPTIMISATIONS]
        ]
        for bots in (16, 128):
            sides = [
                partial(Crowd(each, bots).moves_a_second, Bot.over_http) for each in deployments
            ]
            with_both, *others = alternate(sides, ROUNDS)
            for name, without in zip(OPTIMISATIONS, others, strict=True):
                compare_rounds(
                    f"{bots} bots, with and without {name}", with_both, without, "a second"
                )


def main() -> None:
    for production in (False, True):
        print("Production" if production else "Embedded")
        measure(production)


if __name__ == "__main__":
    main()
