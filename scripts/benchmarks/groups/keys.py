"""The time from a key press to the finished frame."""

import json

import inputs
from measure import LARGE, PROGRAMS, capture, row


def key_times(ops: int) -> dict[str, dict[str, float]]:
    """Milliseconds, by kind of key and then by statistic."""
    path = inputs.chain("tosa", ops).resolve()
    times = json.loads(capture([PROGRAMS / "bench_keys", path]).stdout)
    return {kind: each for kind, each in times.items() if kind != "first_frame"}


def rows() -> None:
    small, large = key_times(LARGE // 100), key_times(LARGE)
    for kind, times in large.items():
        row(f"key press to finished frame, {LARGE:,} ops: {kind}",
            f"median {times['median']:.2f} ms, 99th percentile {times['p99']:.2f} ms",
            f"at {LARGE // 100:,} ops: median {small[kind]['median']:.2f} ms",
            f"{times['median'] / small[kind]['median']:.1f} times the median")
