"""Taking figures and printing them."""

import time
from collections.abc import Callable, Sequence

import psutil


def cpu_seconds(process: psutil.Process) -> float:
    times = process.cpu_times()
    return times.user + times.system


def milliseconds(call: Callable[[], object]) -> float:
    started = time.perf_counter()
    call()
    return 1000 * (time.perf_counter() - started)


def percentile(values: Sequence[float], rank: int) -> float:
    return sorted(values)[len(values) * rank // 100]


def compare(what: str, ours: float, reference: float, unit: str, remark: str = "") -> None:
    figures = f"{ours:10,.2f} against {reference:10,.2f} {unit:10}"
    print(f"{what:52}{figures} ratio {ours / reference:5.2f}{remark}", flush=True)
