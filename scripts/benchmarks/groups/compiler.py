"""Stepping mlir-opt, in units of its own plain run."""

import json
import statistics
from pathlib import Path

import inputs
from measure import PEER, PERMSCOPE, PROGRAMS, capture, duration, in_turn, require, row

OPS = 10_000
ROUNDS = 3
CULPRIT = "ElideUnitDimsInMultiDimReduction"


def chain_with_fault() -> Path:
    """A masked reduction that MLIR 22 miscompiles stands two thirds of the way down."""
    _, *body, last, _ = inputs.chain("vector", OPS).read_text().splitlines()
    body.insert(OPS * 2 // 3,
                "  %sum = vector.mask %mask { vector.multi_reduction <add>, %column, %start [1]"
                " : vector<4x1xf32> to vector<4xf32> } : vector<4x1xi1> -> vector<4xf32>")
    kind = "vector<4x4x4x4xf32>"
    return inputs.written("fault", [
        f"func.func @main(%x: {kind}, %column: vector<4x1xf32>, %start: vector<4xf32>,"
        f" %mask: vector<4x1xi1>) -> ({kind}, vector<4xf32>) {{",
        *body, last.replace(" :", ", %sum :") + ", vector<4xf32>", "}"])


def rows() -> None:
    path = chain_with_fault().resolve()
    attached = [PERMSCOPE, "batch", str(path), "-e", f"attach {PEER} --canonicalize", "-e"]
    plain, values, count = in_turn([[PEER, "--canonicalize", path], [*attached, "bisect"],
                                    [*attached, f"bisect transposes <={OPS // 2}"]], ROUNDS)
    require(CULPRIT in values.output.read_text(), "bisect blames another pattern")
    screens = [json.loads(capture([PROGRAMS / "bench_debug", "debug", path, "--", PEER,
                                   "--canonicalize"]).stdout) for _ in range(ROUNDS)]

    def on_screen(moment: str) -> float:
        return statistics.median(float(each[moment]) for each in screens) / 1000

    for work, seconds in [("`debug`, first frame", on_screen("first_frame")),
                          ("`debug`, until the first rewrite shows", on_screen("first_rewrite")),
                          ("`debug`, a step that was fetched ahead", on_screen("step")),
                          ("`bisect`", values.seconds),
                          (f"`bisect transposes <={OPS // 2}`", count.seconds)]:
        row(f"{work}, {OPS:,} ops", duration(seconds), f"{PEER}: {duration(plain.seconds)}",
            f"{seconds / plain.seconds:.1f} plain runs")
