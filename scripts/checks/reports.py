"""The cases from bug reports reach their outcomes, and their rewrites get the right verdicts."""

import re
from dataclasses import dataclass

from support import corpus, program
from support.report import Report


@dataclass(frozen=True)
class Outcome:
    """The command to run, and how often each expression then matches the module."""

    command: str
    counts: dict[str, int]


OUTCOMES = {
    "gather-between": Outcome("best", {r"\.transpose": 0, r'stablehlo\.gather"?\(%x': 1}),
    "memref-view-strides": Outcome("run", {
        r"memref\.transpose": 1,
        r"%x \(d0, d1, d2, d3\) -> \(d2, d3, d1, d0\)": 1,
        r"memref\.copy .*strided<\[3, 1, 9, 27\]>": 1}),
    "onnx-matmul-batch-order": Outcome("best", {"Transpose": 0, r'MatMul"\(%a, %b\)': 1}),
    "pack-of-transpose": Outcome("run", {
        r"\.transpose": 0,
        r"pack %x outer_dims_perm = \[2, 3, 1, 0\] inner_dims_pos = \[0, 2\]": 1}),
    "ttir-sum-between": Outcome("best", {
        "permute|reshape": 0, r'sum"\(%x\)': 1, r"dim_arg = \[1 : i32, 2 : i32\]": 1,
        "multiply": 1}),
}
VERDICTS = {"right": 0, "wrong": 1}


def outcome_fault(name: str) -> str:
    if name not in OUTCOMES:
        return f"{name}: no outcome is recorded"
    outcome = OUTCOMES[name]
    text = corpus.without_comment_lines(corpus.read(corpus.case(f"reports/{name}")))
    result = program.batch(text, outcome.command, "verify", "check all", "print")
    if result.status:
        return f"{name}: {result.complaint()}"
    module = result.out[result.out.rindex("func.func"):]
    wrong = [f"{pattern} should match {count} times" for pattern, count in outcome.counts.items()
             if len(re.findall(pattern, module)) != count]
    return f"{name}: {', '.join(wrong)}" if wrong else ""


def verdict_fault(name: str, side: str) -> str:
    result = program.permscope("compare", corpus.case(f"reports/{name}"),
                               corpus.case(f"reports/{name}.{side}"))
    return "" if result.status == VERDICTS[side] else f"{name}.{side}: {result.complaint()}"


def main() -> None:
    report = Report()
    names = sorted(path.name.removesuffix(".right.mlir")
                   for path in (corpus.folder() / "cases" / "reports").glob("*.right.mlir"))
    report.tally("reports reach their outcome", len(names),
                 list(filter(None, map(outcome_fault, names))))
    faults = [verdict_fault(name, side) for name in names for side in VERDICTS]
    report.tally("right rewrites are called equal, and wrong ones different", len(faults),
                 list(filter(None, faults)))
    report.finish()


main()
