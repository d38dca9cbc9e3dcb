"""The time to the first frame, of a new session and of a resumed one."""

import json
import statistics
from pathlib import Path

import inputs
from measure import LARGE, PEER, PERMSCOPE, PROGRAMS, capture, duration, require, row, seconds_of

RESUMED_STEPS = 10_000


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


def rows() -> None:
    path, database = inputs.chain("tosa", LARGE).resolve(), Path("resumed.db").resolve()
    first_frame(f"first frame, {LARGE:,} ops", path, path)
    made = capture([PERMSCOPE, "batch", path, "--db", database, "--session", "long", "-e",
                    f"step {RESUMED_STEPS}"])
    require(f"step {RESUMED_STEPS}:" in made.stderr, "the session to resume is too short")
    first_frame(f"`resume` of {RESUMED_STEPS:,} steps there", path,
                "resume", "long", "--db", database)
