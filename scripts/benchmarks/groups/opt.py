"""`opt` against mlir-opt, on 10, 100,000 and 1,000,000 ops."""

from pathlib import Path

import inputs
from measure import LARGE, PEER, PERMSCOPE, Command, Measure, in_turn, require, row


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


def rows() -> None:
    for dialect in ("tosa", "vector"):
        small, large = canonicalize(dialect, LARGE, 7), canonicalize(dialect, 10 * LARGE, 3)
        row(f"`opt`, {dialect}, ten times the ops", "", "",
            f"{large.seconds / small.seconds:.1f} times the time, "
            f"{large.megabytes / small.megabytes:.1f} times the memory")
    canonicalize("tosa", 10, 101)
