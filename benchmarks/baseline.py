"""Earlier code, which the benchmarks that compare with it run beside today's."""

import subprocess
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks.figures import compare


def first_release() -> AbstractContextManager[dict[str, str]]:
    return code_at("2ddfbc8")


@contextmanager
def code_at(commit: str) -> Iterator[dict[str, str]]:
    """The environment in which `kortbord` is that commit, on today's Python and packages."""
    with TemporaryDirectory() as folder:
        archive = subprocess.check_output(["git", "archive", commit], cwd=Path(__file__).parents[1])
        subprocess.run(["tar", "-x", "-C", folder], input=archive, check=True)
        yield {"PYTHONPATH": folder}


def alternate(sides: Sequence[Callable[[], float]], rounds: int) -> list[Sequence[float]]:
    """Each side's figures, from rounds in which they take turns."""
    return list(zip(*([side() for side in sides] for _ in range(rounds)), strict=True))


def compare_rounds(what: str, ours: Sequence[float], theirs: Sequence[float], unit: str) -> None:
    """Print the medians and their ratio, with the range of the rounds' own ratios."""
    ratios = [one / other for one, other in zip(ours, theirs, strict=True)]
    spread = f" ({min(ratios):.2f} to {max(ratios):.2f})"
    compare(what, median(ours), median(theirs), unit, spread)
