"""Folding a large constant, against StableHLO's own folder."""

import os
import re
import statistics
from pathlib import Path

import inputs
from measure import PERMSCOPE, capture, duration, in_turn, require, row


def hex_digits(text: str) -> list[str]:
    return re.findall(r'dense<"(0x[^"]*)"', text)


def rows() -> None:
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
        done = capture([python, Path(__file__).parent.with_name("jaxlib_fold.py"), path])
        times.append(float(done.stderr.split()[-1]))
    digits = hex_digits(ours.output.read_text())
    require(len(digits) == 1 and digits == hex_digits(done.stdout), "the folded constants differ")
    peer = statistics.median(times)
    row(work, ours, f"StableHLO's folder: {duration(peer)}",
        f"{peer / ours.seconds:.1f} times faster")
