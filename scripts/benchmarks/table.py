"""The rows of scripts/bench. Each checks that both sides did the same work."""

import json
import os
import re
import statistics
import sys
from collections.abc import Callable
from pathlib import Path

import inputs
from measure import Command, Measure, capture, duration, in_turn, require, seconds_of

PERMSCOPE = os.environ["PERMSCOPE"]
PROGRAMS = Path(os.environ["PERMSCOPE_BENCH_PROGRAMS"])
PEER = "mlir-opt-22"
LARGE = 100_000
RESUMED_STEPS = 10_000


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def advantage(ours: Measure, peer: Measure) -> str:
    return (f"{peer.seconds / ours.seconds:.1f} times faster, "
            f"{ours.megabytes / peer.megabytes:.2f} of the memory")


def our_canonicalizer(path: Path) -> Command:
    return [PERMSCOPE, "opt", path, "--patterns", "canonicalize"]


def canonicalize(dialect: str, ops: int, rounds: int) -> Measure:
    path = inputs.chain(dialect, ops)
    ours, peer = in_turn([our_canonicalizer(path), [PEER, "--canonicalize", path]], rounds)
    left = [each.output.read_bytes().count(b".transpose ") for each in (ours, peer)]
    require(left[0] == left[1], f"{path}: permscope leaves {left[0]} transposes, {PEER} {left[1]}")
    row(f"`opt`, {dialect}, {ops:,} ops ({left[0]:,} transposes stay)", ours, f"{PEER}: {peer}",
        advantage(ours, peer))
    return ours


def opt() -> None:
    for dialect in ("tosa", "vector"):
        small, large = canonicalize(dialect, LARGE, 7), canonicalize(dialect, 10 * LARGE, 3)
        row(f"`opt`, {dialect}, ten times the ops", "", "",
            f"{large.seconds / small.seconds:.1f} times the time, "
            f"{large.megabytes / small.megabytes:.1f} times the memory")


def small_file() -> None:
    canonicalize("tosa", 10, 101)


def hex_digits(text: str) -> list[str]:
    return re.findall(r'dense<"(0x[^"]*)"', text)


def fold() -> None:
    work = "fold a transposed iota of 12 million elements, and print it"
    path = inputs.transposed_iota()
    (ours,) = in_turn([[PERMSCOPE, "opt", path, "--fold-limit", "20000000", "--patterns",
                        "stablehlo.fold-iota,stablehlo.fold-constant"]], 7)
    python = os.environ.get("PERMSCOPE_JAX_PYTHON")
    if not python:
        row(work, ours, "not run: PERMSCOPE_JAX_PYTHON is not set", "")
        return
    times: list[float] = []
    for _ in range(3):
        done = capture([python, Path(__file__).with_name("jaxlib_fold.py"), path])
        times.append(float(done.stderr.split()[-1]))
    digits = hex_digits(ours.output.read_text())
    require(len(digits) == 1 and digits == hex_digits(done.stdout), "the folded constants differ")
    peer = statistics.median(times)
    row(work, ours, f"StableHLO's folder: {duration(peer)}", f"{peer / ours.seconds:.1f} times faster")


def kernel() -> None:
    cases = [line.split() for line in capture([PROGRAMS / "bench_transpose"]).stdout.splitlines()]
    ours, copies = ([float(case[column]) for case in cases] for column in (2, 3))
    ratios = [time / copy for time, copy in zip(ours, copies)]
    row(f"transpose 48 MB, {len(cases)} shapes of ranks 2 to 6, elements of 1 to 8 bytes",
        duration(statistics.median(ours)), f"memcpy: {duration(statistics.median(copies))}",
        f"median {statistics.median(ratios):.2f} times memcpy, worst {max(ratios):.1f}")


def key_times(ops: int) -> dict[str, dict[str, float]]:
    """Milliseconds, by kind of key and then by statistic."""
    times = json.loads(capture([PROGRAMS / "bench_keys", inputs.chain("tosa", ops).resolve()]).stdout)
    return {kind: each for kind, each in times.items() if kind != "first_frame"}


def keys() -> None:
    small, large = key_times(LARGE // 100), key_times(LARGE)
    for kind, times in large.items():
        row(f"key press to finished frame, {LARGE:,} ops: {kind}",
            f"median {times['median']:.2f} ms, 99th percentile {times['p99']:.2f} ms",
            f"at {LARGE // 100:,} ops: median {small[kind]['median']:.2f} ms",
            f"{times['median'] / small[kind]['median']:.1f} times the median")


def first_frame(work: str, path: Path, *arguments: str | Path) -> None:
    ours: list[float] = []
    peers: list[float] = []
    for _ in range(5):
        done = capture([PROGRAMS / "bench_keys", "--first-frame", *arguments])
        ours.append(json.loads(done.stdout)["first_frame"] / 1000)
        peers.append(seconds_of([PEER, path], Path("printed")))
    our, peer = statistics.median(ours), statistics.median(peers)
    row(work, duration(our), f"{PEER} reading and printing: {duration(peer)}",
        f"{peer / our:.1f} times sooner")


def start() -> None:
    path, database = inputs.chain("tosa", LARGE).resolve(), Path("resumed.db").resolve()
    first_frame(f"first frame, {LARGE:,} ops", path, path)
    made = capture([PERMSCOPE, "batch", path, "--db", database, "--session", "long", "-e",
                    f"step {RESUMED_STEPS}"])
    require(f"step {RESUMED_STEPS}:" in made.stderr, "the session to resume is too short")
    first_frame(f"`resume` of {RESUMED_STEPS:,} steps there", path, "resume", "long", "--db", database)


def explore() -> None:
    (ours,) = in_turn([[PERMSCOPE, "batch", inputs.transpose_run(16), "--patterns",
                        "vector.compose,vector.identity", "-e", "explore"]], 3)
    states = int(re.findall(r"(\d+) states", ours.output.read_text())[0])
    row(f"`explore`, 16 transposes in a row ({states:,} states)", ours, "",
        f"{states / ours.seconds:,.0f} states a second")


ROWS: dict[str, Callable[[], None]] = {
    "opt": opt, "small": small_file, "fold": fold, "kernel": kernel, "keys": keys,
    "start": start, "explore": explore}


def main() -> None:
    names = sys.argv[1:] or list(ROWS)
    require(set(names) <= set(ROWS), f"the rows are: {' '.join(ROWS)}")
    row("work", "permscope", "peer", "ratio")
    row(*["---"] * 4)
    for name in names:
        ROWS[name]()


if __name__ == "__main__":
    main()
