"""The transposing kernel, against memcpy."""

import statistics

from measure import PROGRAMS, capture, duration, row


def rows() -> None:
    cases = [line.split() for line in capture([PROGRAMS / "bench_transpose"]).stdout.splitlines()]
    ours, copies = ([float(case[column]) for case in cases] for column in (2, 3))
    ratios = [time / copy for time, copy in zip(ours, copies)]
    row(f"transpose 48 MB, {len(cases)} shapes of ranks 2 to 6, elements of 1 to 8 bytes",
        duration(statistics.median(ours)), f"memcpy: {duration(statistics.median(copies))}",
        f"median {statistics.median(ratios):.2f} times memcpy, worst {max(ratios):.1f}")
